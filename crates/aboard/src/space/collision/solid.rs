//! The definition of a solid.

use std::sync::Arc;

use aboard_math::IntoVector;
use aboard_voxel::Grid;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::space::check;
use crate::space::placement::{Placement, placement_methods};
use crate::{Error, Layers, Shape};

/// Something that blocks. It is fixed to its frame: to move it, move the frame.
///
/// ```
/// # use aboard::{Solid, World};
/// let mut world = World::default();
/// let ice = Solid::cuboid([10.0, 1.0, 10.0]).at([0.0, -0.5, 0.0]).grip(0.05).tagged("ice");
/// world.add_solid(ice)?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "collider", alias = "StaticBody3D", alias = "collision shape")]
pub struct Solid {
    pub(crate) substance: Substance,
    pub(crate) placement: Placement,
    pub(crate) scale: DVec3,
    pub(crate) layers: Layers,
    pub(crate) one_way: bool,
    pub(crate) surface_velocity: DVec3,
    pub(crate) grip: f64,
    pub(crate) tag: Option<Arc<str>>,
    #[serde(default)]
    pub(crate) query_only: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Substance {
    Shape(Shape),
    Voxels { grid: Arc<Grid>, cell: f64 },
}

impl Substance {
    pub fn is_same_but_for_blocks(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(a), Self::Shape(b)) => a.is_same(b),
            (Self::Voxels { cell: a, .. }, Self::Voxels { cell: b, .. }) => a == b,
            _ => false,
        }
    }
}

impl Solid {
    /// A solid of any shape.
    pub fn new(shape: Shape) -> Self {
        Self::of(Substance::Shape(shape))
    }

    /// A box of this full size, in metres.
    pub fn cuboid(size: impl IntoVector) -> Self {
        Self::new(Shape::cuboid(size))
    }

    /// A ball of this radius, in metres.
    pub fn sphere(radius: f64) -> Self {
        Self::new(Shape::sphere(radius))
    }

    /// A capsule along Y; `height` is the whole of it, in metres.
    pub fn capsule(radius: f64, height: f64) -> Self {
        Self::new(Shape::capsule(radius, height))
    }

    /// A cylinder along Y; `height` is the whole of it, in metres.
    pub fn cylinder(radius: f64, height: f64) -> Self {
        Self::new(Shape::cylinder(radius, height))
    }

    /// Blocks with edges of `cell` metres; cell `[0, 0, 0]` has its lowest corner at the solid's position. Change
    /// them with [`World::set_block`](crate::World::set_block).
    pub fn voxels(grid: Grid, cell: f64) -> Self {
        Self::of(Substance::Voxels { grid: Arc::new(grid), cell })
    }

    fn of(substance: Substance) -> Self {
        Self {
            substance,
            placement: Placement::default(),
            scale: DVec3::ONE,
            layers: Layers::FIRST,
            one_way: false,
            surface_velocity: DVec3::ZERO,
            grip: 1.0,
            tag: None,
            query_only: false,
        }
    }

    placement_methods!();

    /// Its scale along its own axes, which may be negative. An unevenly scaled round shape becomes a hull.
    #[must_use]
    pub fn scaled(mut self, scale: impl IntoVector) -> Self {
        self.scale = scale.into_vector();
        self
    }

    /// The layers that it is in.
    #[must_use]
    pub fn layers(mut self, layers: Layers) -> Self {
        self.layers = layers;
        self
    }

    /// Whether it blocks characters and crates only when they come down on its +Y side.
    #[must_use]
    pub fn one_way(mut self, one_way: bool) -> Self {
        self.one_way = one_way;
        self
    }

    /// Whether it blocks nothing, and only rays, sweeps and overlaps meet it: a hit box.
    #[doc(alias = "hitbox", alias = "hurtbox")]
    #[must_use]
    pub fn query_only(mut self, query_only: bool) -> Self {
        self.query_only = query_only;
        self
    }

    /// Makes it a conveyor: whatever stands on it is carried at this many metres a second, in the solid's own axes.
    #[must_use]
    pub fn surface_velocity(mut self, velocity: impl IntoVector) -> Self {
        self.surface_velocity = velocity.into_vector();
        self
    }

    /// What starting and stopping on it are multiplied by: 1 by default, about 0.05 for ice.
    #[must_use]
    pub fn grip(mut self, grip: f64) -> Self {
        self.grip = grip;
        self
    }

    /// A word for its surface, which hits and grounds give back: for footsteps and decals.
    #[must_use]
    pub fn tagged(mut self, tag: impl Into<Arc<str>>) -> Self {
        self.tag = Some(tag.into());
        self
    }

    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        match &self.substance {
            Substance::Shape(shape) => shape.check()?,
            Substance::Voxels { cell, .. } => drop(check::range("cell", *cell, 0.01, 1e4)?),
        }
        self.placement = self.placement.checked()?;
        check::scale(self.scale)?;
        check::vector("surface_velocity", self.surface_velocity, check::MAX_SPEED)?;
        check::range("grip", self.grip, 0.0, 100.0)?;
        self.tag.as_deref().map_or(Ok(()), |tag| check::text("tag", tag))?;
        Ok(self)
    }

    /// The layers that it is in for all that it could block.
    #[inline]
    pub(crate) fn blocking_layers(&self) -> Layers {
        if self.query_only { Layers::NONE } else { self.layers }
    }

    pub(crate) fn is_same_but_for_blocks(&self, other: &Self) -> bool {
        let Self { substance, placement, scale, layers, one_way, surface_velocity, grip, tag, query_only } = other;
        self.substance.is_same_but_for_blocks(substance)
            && (&self.placement, &self.scale, &self.tag) == (placement, scale, tag)
            && (self.layers, self.one_way, self.query_only) == (*layers, *one_way, *query_only)
            && (self.surface_velocity, self.grip) == (*surface_velocity, *grip)
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        match &self.substance {
            Substance::Voxels { grid, .. } => Some(grid),
            Substance::Shape(_) => None,
        }
    }
}
