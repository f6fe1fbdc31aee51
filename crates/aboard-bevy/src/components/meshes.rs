//! Shapes to and from Bevy's meshes.

use aboard::{FieldId, Outline, SolidId, VolumeId};
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::shape::Triangles;
use crate::link::{Edit, Edited, Trouble, Watched};
use crate::{AboardError, AboardWorld, Field, Shape, Solid, ToBevy, Volume};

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

    /// For a shape that is that of its entity's `Mesh3d`; none if that has none.
    pub(super) fn of_entity(&self, edit: &mut Edit) -> Option<Result<aboard::Shape, Trouble>> {
        let Mesh3d(handle) = edit.ecs.get(edit.entity)?;
        let key = (handle.id(), *self == Self::Hull);
        if let Some(shape) = edit.shapes.0.get(&key) {
            return Some(Ok(shape.clone()));
        }
        let Some(mesh) = edit.ecs.get_resource::<Assets<Mesh>>().and_then(|meshes| meshes.get(handle)) else {
            let failed = edit.ecs.get_resource::<AssetServer>().is_some_and(|it| it.load_state(handle).is_failed());
            return Some(Err(if failed { AboardError::Shape("did not load".into()).into() } else { Trouble::NotYet }));
        };
        let shape = if key.1 { hull(mesh) } else { surface(mesh) };
        Some(shape.map(|shape| edit.shapes.0.entry(key).or_insert(shape).clone()).map_err(Trouble::from))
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
    (shaped, swapped): (Query<Shaped>, Edited<Mesh3d, With<Watched>>),
) {
    let modified = |event: &AssetEvent<Mesh>| if let AssetEvent::Modified { id } = *event { Some(id) } else { None };
    let modified: HashSet<_> = events.read().filter_map(modified).collect();
    let mut stale = Vec::new();
    swapped.for_each(|entity, _| stale.push(entity));
    if !modified.is_empty() {
        stale.extend(shaped.iter().filter(|(_, mesh, _)| modified.contains(&mesh.id())).map(|(entity, ..)| entity));
    }
    for (entity, mesh, (solid, field, volume)) in shaped.iter_many(stale) {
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
