//! Solids.

use aboard::voxel::Grid;
use aboard::{Layers, SolidId};
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::{Edit, Part, Site, Trouble, placed};
use crate::{Shape, ToAboard, ToBevy};

/// Something that blocks, fixed to the [`Frame`](crate::Frame) on its entity or the nearest above, or else to the world.
///
/// Changing it or its `Transform` builds it anew and carries nobody: what moves should be a frame.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// # fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
/// commands.spawn(Solid::cuboid([10.0, 1.0, 10.0]).grip(0.05).tag("ice"));
/// commands.spawn((Solid::new(Shape::Mesh), Mesh3d(meshes.add(Torus::new(4.0, 6.0)))));
/// # }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Solid {
    /// Its shape, which the `Transform`'s scale stretches.
    pub shape: Shape,
    /// The layers that it is in, one a bit; the lowest by default.
    pub layers: u32,
    /// Whether it blocks only those that come down on its +Y side.
    pub one_way: bool,
    /// Whether it blocks nothing, and only queries meet it: a hit box.
    pub query_only: bool,
    /// Metres a second, in its own axes, that it carries whatever stands on it: a conveyor.
    pub surface_velocity: Vec3,
    /// What starting and stopping on it are multiplied by: 1 by default, about 0.05 for ice.
    pub grip: f32,
    /// A word for its surface, for footsteps and decals; empty for none.
    pub tag: String,
}

impl Default for Solid {
    fn default() -> Self {
        Self::new(Shape::default())
    }
}

impl Solid {
    /// A solid of any shape, such as one of Bevy's primitives.
    pub fn new(shape: impl Into<Shape>) -> Self {
        let (shape, layers) = (shape.into(), Layers::FIRST.0);
        Self {
            shape,
            layers,
            one_way: false,
            query_only: false,
            surface_velocity: Vec3::ZERO,
            grip: 1.0,
            tag: String::new(),
        }
    }

    /// A box of this full size, in metres.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        Self::new(Shape::Cuboid { size: size.into() })
    }

    /// A ball of this radius, in metres.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Shape::Sphere { radius })
    }

    /// A capsule along Y; `height` is the whole of it, in metres.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(Shape::Capsule { radius, height })
    }

    /// A cylinder along Y; `height` is the whole of it, in metres.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(Shape::Cylinder { radius, height })
    }

    /// Blocks with edges of `cell` metres, which the plugin also draws. Cell `[0, 0, 0]` begins at the entity's origin.
    pub fn voxels(grid: Grid, cell: f32) -> Self {
        Self::new(Shape::Voxels { blocks: grid.into(), cell })
    }

    setters!(layers: u32, one_way: bool, query_only: bool, surface_velocity: impl Into<Vec3>, grip: f32, tag: impl Into<String>);

    fn add_as(&self, solid: aboard::Solid, edit: &mut Edit) -> Result<SolidId, Trouble> {
        let solid = placed!(solid, edit)
            .scaled(edit.site.scale)
            .layers(Layers(self.layers))
            .one_way(self.one_way)
            .query_only(self.query_only)
            .surface_velocity(self.surface_velocity.to_aboard())
            .grip(self.grip.into());
        Ok(edit.world.add_solid(if self.tag.is_empty() { solid } else { solid.tagged(self.tag.as_str()) })?)
    }

    fn substance(&self, edit: &mut Edit) -> Result<aboard::Solid, Trouble> {
        Ok(match &self.shape {
            Shape::Voxels { blocks, cell } => aboard::Solid::voxels(Grid::clone(&blocks.0), (*cell).into()),
            shape => aboard::Solid::new(shape.build(edit)?),
        })
    }
}

impl Part for Solid {
    type Id = SolidId;

    fn add(&self, edit: &mut Edit) -> Result<SolidId, Trouble> {
        self.add_as(self.substance(edit)?, edit)
    }

    /// A grid keeps its edits and a mesh its tree.
    fn update(&self, old: Option<&Self>, id: SolidId, edit: &mut Edit) -> Result<SolidId, Trouble> {
        let present = edit.world.solid(id)?;
        let kept = match (old.map(|old| &old.shape), &self.shape) {
            (Some(Shape::Voxels { blocks: old, .. }), Shape::Voxels { blocks, cell }) if old == blocks => {
                present.grid().map(|grid| aboard::Solid::voxels(grid.clone(), (*cell).into()))
            }
            (Some(old), new) if old == new => present.shape().cloned().map(aboard::Solid::new),
            _ => None,
        };
        let new = self.add_as(kept.map_or_else(|| self.substance(edit), Ok)?, edit)?;
        edit.world.remove_solid(id)?;
        Ok(new)
    }

    fn read(world: &aboard::World, id: SolidId, known: Option<&Self>) -> Option<(Self, Site)> {
        let (solid, known) = (world.solid(id).ok()?, known.map(|known| &known.shape));
        let shape = match (solid.shape(), known) {
            (Some(shape), _) => Shape::read(shape, known),
            (None, Some(Shape::Voxels { blocks, .. })) => {
                Shape::Voxels { blocks: blocks.clone(), cell: solid.cell_size()? as f32 }
            }
            (None, _) => Shape::Voxels { blocks: solid.grid()?.clone().into(), cell: solid.cell_size()? as f32 },
        };
        let part = Self {
            shape,
            layers: solid.layers().0,
            one_way: solid.is_one_way(),
            query_only: solid.is_query_only(),
            surface_velocity: solid.surface_velocity().to_bevy(),
            grip: solid.grip() as f32,
            tag: solid.tag().unwrap_or_default().into(),
        };
        Some((part, Site::baked(world, solid.frame(), solid.local_pose(), Some(solid.scale()))?))
    }
}
