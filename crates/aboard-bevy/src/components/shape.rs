//! Shapes.

use std::sync::Arc;

use aboard::Outline;
use aboard::voxel::Grid;
use aboard_engine::sheared;
use bevy::prelude::*;

use crate::link::{Edit, Trouble};
use crate::{AboardError, ToAboard, ToBevy};

/// Shapes built from meshes in one pass, so that instances share them. The flag is for a hull.
#[derive(Default)]
pub(crate) struct BuiltShapes(
    #[cfg(feature = "meshes")] pub(super) bevy::platform::collections::HashMap<(AssetId<Mesh>, bool), aboard::Shape>,
);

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
    /// A grid of blocks, for a [`Solid`](crate::prelude::Solid) only.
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
pub struct Triangles(pub(super) aboard::Shape);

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

    /// As its entity is drawn, but for the pose and the scale.
    pub(crate) fn build(&self, edit: &mut Edit) -> Result<aboard::Shape, Trouble> {
        let of_entity = self.needs_mesh().then(|| self.of_entity(edit)).flatten();
        let shape = of_entity.unwrap_or_else(|| Ok(self.to_core()?))?;
        Ok(edit.site.shear.map_or(Ok(shape.clone()), |shear| sheared(&shape, shear))?)
    }

    #[cfg(not(feature = "meshes"))]
    fn of_entity(&self, _: &mut Edit) -> Option<Result<aboard::Shape, Trouble>> {
        Some(Err(AboardError::Shape("needs the Cargo feature `meshes`".into()).into()))
    }

    /// The shape for one of the core's, which may have been built from `known`.
    pub(crate) fn read(shape: &aboard::Shape, known: Option<&Self>, is_sheared: bool) -> Self {
        let is_built = matches!(shape.outline(), Outline::Triangles { .. });
        known
            .filter(|known| is_built && (known.needs_mesh() || is_sheared))
            .cloned()
            .unwrap_or_else(|| shape.clone().into())
    }

    pub(super) fn needs_mesh(&self) -> bool {
        matches!(self, Self::Mesh | Self::Hull)
    }
}
