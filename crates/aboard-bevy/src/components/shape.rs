//! Shapes, and their way to and from Bevy's meshes.

use std::sync::Arc;

use aboard::voxel::Grid;
use aboard::{FieldId, Outline, SolidId, VolumeId};
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::link::{Edit, Trouble};
use crate::{AboardError, AboardWorld, Field, Solid, ToAboard, ToBevy, Volume};

/// A shape about its entity's origin.
///
/// Bevy's `Cuboid`, `Sphere`, `Capsule3d` and `Cylinder` convert to it, and so does an [`aboard::Shape`] such as a
/// height field.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Cuboid {
        /// Metres from side to side, along each axis.
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// Metres.
        radius: f32,
    },
    /// A capsule along Y.
    Capsule {
        /// Metres.
        radius: f32,
        /// Metres from end to end.
        height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Metres.
        radius: f32,
        /// Metres from end to end.
        height: f32,
    },
    /// The triangles of the entity's own `Mesh3d`, solid from both sides. It waits for the asset, and follows it.
    Mesh,
    /// The convex hull of the entity's own `Mesh3d`.
    Hull,
    /// A mesh, a hull or a height field that is already built.
    Triangles(Triangles),
    /// A grid of blocks, for a [`Solid`] only.
    Voxels {
        /// What it starts with.
        blocks: Blocks,
        /// Metres along a block's edge.
        cell: f32,
    },
}

/// See [`Shape::Triangles`]. Clones share their data.
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq)]
pub struct Triangles(aboard::Shape);

impl PartialEq for Triangles {
    fn eq(&self, other: &Self) -> bool {
        match (self.0.outline(), other.0.outline()) {
            (Outline::Triangles { vertices: a, .. }, Outline::Triangles { vertices: b, .. }) if std::ptr::eq(a, b) => {
                true
            }
            (a, b) => a == b,
        }
    }
}

/// The blocks that a [`Shape::Voxels`] starts with. Edits go to the world's copy: see [`aboard::World::set_block`].
#[derive(Clone, Debug, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq)]
pub struct Blocks(pub(crate) Arc<Grid>);

impl From<Grid> for Blocks {
    fn from(grid: Grid) -> Self {
        Self(Arc::new(grid))
    }
}

impl PartialEq for Blocks {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Default for Shape {
    fn default() -> Self {
        Self::Cuboid { size: Vec3::ONE }
    }
}

impl From<Cuboid> for Shape {
    fn from(cuboid: Cuboid) -> Self {
        Self::Cuboid { size: cuboid.size() }
    }
}

impl From<Sphere> for Shape {
    fn from(Sphere { radius }: Sphere) -> Self {
        Self::Sphere { radius }
    }
}

impl From<Capsule3d> for Shape {
    fn from(Capsule3d { radius, half_length }: Capsule3d) -> Self {
        Self::Capsule { radius, height: 2.0 * (half_length + radius) }
    }
}

impl From<Cylinder> for Shape {
    fn from(Cylinder { radius, half_height }: Cylinder) -> Self {
        Self::Cylinder { radius, height: 2.0 * half_height }
    }
}

impl From<aboard::Shape> for Shape {
    fn from(shape: aboard::Shape) -> Self {
        match shape.outline() {
            Outline::Cuboid { size } => Self::Cuboid { size: size.to_bevy() },
            Outline::Sphere { radius } => Self::Sphere { radius: radius as f32 },
            Outline::Capsule { radius, height } => Self::Capsule { radius: radius as f32, height: height as f32 },
            Outline::Cylinder { radius, height } => Self::Cylinder { radius: radius as f32, height: height as f32 },
            _ => Self::Triangles(Triangles(shape)),
        }
    }
}

impl Shape {
    /// The triangles of a mesh that need not be drawn.
    ///
    /// # Errors
    /// If it is not made of triangles, its data has gone to the GPU, or the core refuses its numbers.
    pub fn from_mesh(mesh: &Mesh) -> Result<Self, AboardError> {
        surface(mesh).map(Self::from)
    }

    /// The convex hull of a mesh that need not be drawn.
    ///
    /// # Errors
    /// If it encloses no volume, its data has gone to the GPU, or the core refuses its numbers.
    pub fn hull_from_mesh(mesh: &Mesh) -> Result<Self, AboardError> {
        hull(mesh).map(Self::from)
    }

    /// A mesh to draw it with; none for voxels, which the plugin draws, and for shapes that come from a `Mesh3d`.
    pub fn mesh(&self) -> Option<Mesh> {
        Some(match *self {
            Self::Cuboid { size } => Cuboid::from_size(size).into(),
            Self::Sphere { radius } => Sphere::new(radius).mesh().uv(64, 32),
            Self::Capsule { radius, height } => Capsule3d::new(radius, height - 2.0 * radius).into(),
            Self::Cylinder { radius, height } => Cylinder::new(radius, height).mesh().resolution(64).into(),
            Self::Triangles(Triangles(ref shape)) => {
                let Outline::Triangles { vertices, triangles } = shape.outline() else { return None };
                let corner = |&index: &u32| vertices.get(index as usize).map(|vertex| vertex.to_bevy());
                let positions: Vec<Vec3> = triangles.as_flattened().iter().map(corner).collect::<Option<_>>()?;
                // Bevy reads back the triangles only of a mesh that has indices.
                let indices = Indices::U32((0..positions.len() as u32).collect());
                Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
                    .with_computed_flat_normals()
                    .with_inserted_indices(indices)
            }
            Self::Mesh | Self::Hull | Self::Voxels { .. } => return None,
        })
    }

    /// The core's shape, if it needs no entity.
    pub(crate) fn to_core(&self) -> Result<aboard::Shape, AboardError> {
        Ok(match *self {
            Self::Cuboid { size } => aboard::Shape::cuboid(size.to_aboard()),
            Self::Sphere { radius } => aboard::Shape::sphere(radius.into()),
            Self::Capsule { radius, height } => aboard::Shape::capsule(radius.into(), height.into()),
            Self::Cylinder { radius, height } => aboard::Shape::cylinder(radius.into(), height.into()),
            Self::Triangles(Triangles(ref shape)) => shape.clone(),
            Self::Mesh | Self::Hull => return Err(AboardError::Shape("needs a Mesh3d on its entity".into())),
            Self::Voxels { .. } => return Err(AboardError::Shape("is made of voxels, as only a solid can be".into())),
        })
    }

    pub(crate) fn build(&self, edit: &mut Edit) -> Result<aboard::Shape, Trouble> {
        let Some(Mesh3d(handle)) = edit.ecs.get(edit.entity).filter(|_| self.needs_mesh()) else {
            return Ok(self.to_core()?);
        };
        let key = (handle.id(), *self == Self::Hull);
        if let Some(shape) = edit.shapes.get(&key) {
            return Ok(shape.clone());
        }
        let Some(mesh) = edit.ecs.get_resource::<Assets<Mesh>>().and_then(|meshes| meshes.get(handle)) else {
            let failed = edit.ecs.get_resource::<AssetServer>().is_some_and(|it| it.load_state(handle).is_failed());
            return Err(if failed { AboardError::Shape("did not load".into()).into() } else { Trouble::NotYet });
        };
        let shape = if key.1 { hull(mesh) } else { surface(mesh) }?;
        edit.shapes.insert(key, shape.clone());
        Ok(shape)
    }

    /// The shape for one of the core's, which may have been built from `known`.
    pub(crate) fn read(shape: &aboard::Shape, known: Option<&Self>) -> Self {
        known.filter(|known| known.needs_mesh()).cloned().unwrap_or_else(|| shape.clone().into())
    }

    fn needs_mesh(&self) -> bool {
        matches!(self, Self::Mesh | Self::Hull)
    }
}

fn positions(mesh: &Mesh) -> Result<&[[f32; 3]], AboardError> {
    let unreadable = |error| AboardError::Shape(format!("comes from a mesh that cannot be read: {error}"));
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?;
    positions.as_float3().ok_or_else(|| AboardError::Shape("comes from a mesh with no 3D positions".into()))
}

fn hull(mesh: &Mesh) -> Result<aboard::Shape, AboardError> {
    Ok(aboard::Shape::hull(positions(mesh)?.iter().copied())?)
}

fn surface(mesh: &Mesh) -> Result<aboard::Shape, AboardError> {
    let positions = positions(mesh)?;
    let indices: Vec<u32> = match mesh.indices() {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangles: Vec<[u32; 3]> = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => indices.array_windows().copied().collect(),
        other => return Err(AboardError::Shape(format!("comes from a mesh that is a {other:?}, not triangles"))),
    };
    Ok(aboard::Shape::mesh(positions.iter().copied(), triangles)?)
}

type Shaped<'a> = (Entity, Ref<'a, Mesh3d>, AnyOf<(&'a Solid, &'a Field, &'a Volume)>);

/// Rebuilds shapes whose mesh was edited, reloaded or swapped.
pub(crate) fn watch_meshes(
    mut world: ResMut<AboardWorld>,
    mut events: MessageReader<AssetEvent<Mesh>>,
    shaped: Query<Shaped>,
) {
    let modified = |event: &AssetEvent<Mesh>| if let AssetEvent::Modified { id } = *event { Some(id) } else { None };
    let modified: HashSet<_> = events.read().filter_map(modified).collect();
    for (entity, mesh, (solid, field, volume)) in &shaped {
        if !mesh.is_changed() && !modified.contains(&mesh.id()) {
            continue;
        }
        // A mesh that came with its component has only just been used.
        let built = mesh.is_added() && world.links.objects(entity).next().is_some();
        if solid.is_some_and(|solid| solid.shape.needs_mesh()) && !built {
            world.links.invalidate::<SolidId>(entity);
        }
        if field.is_some_and(|field| field.within.as_ref().is_some_and(Shape::needs_mesh)) && !built {
            world.links.invalidate::<FieldId>(entity);
        }
        if volume.is_some_and(|volume| volume.shape.needs_mesh()) && !built {
            world.links.invalidate::<VolumeId>(entity);
        }
    }
}
