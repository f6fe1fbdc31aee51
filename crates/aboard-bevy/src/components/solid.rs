//! Solids.

use aboard::voxel::Grid;
use aboard::{Layers, SolidId};
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::{Change, Edit, Known, Part, Trouble, Whereabouts, placed};
use crate::{AboardError, Shape, ToAboard, ToBevy};

/// Something that blocks, fixed to the [`Frame`](crate::Frame) on its entity or the nearest above, or else to the world.
///
/// A change holds at once, but a new `Transform` carries nobody: what moves should be a frame.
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
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility))]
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

    /// A grid with other blocks or another cell is a new solid. With only another cell, it keeps its edits.
    fn reshape(&self, change: &Change<Self>, id: &mut SolidId, edit: &mut Edit) -> Result<(), Trouble> {
        let Shape::Voxels { blocks, cell } = &self.shape else {
            let shape = self.shape.build(edit)?;
            return Ok(edit.world.solid_mut(*id)?.set_shape(shape)?);
        };
        let has_same_blocks =
            matches!(change, Change::From(Self { shape: Shape::Voxels { blocks: old, .. }, .. }) if old == blocks);
        let edited = edit.world.solid(*id)?.grid().filter(|_| has_same_blocks && edit.site.shear.is_none());
        let solid = edited.map(|grid| aboard::Solid::voxels(grid.clone(), (*cell).into()));
        let new = self.add_as(solid.map_or_else(|| self.substance(edit), Ok)?, edit)?;
        edit.replace(id, new)
    }

    fn substance(&self, edit: &mut Edit) -> Result<aboard::Solid, Trouble> {
        Ok(match &self.shape {
            Shape::Voxels { .. } if edit.site.shear.is_some() => {
                let cause = "is made of voxels, and is sheared: it is turned below a parent whose scale is uneven";
                return Err(AboardError::Shape(cause.into()).into());
            }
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

    fn update(&self, change: Change<Self>, id: &mut SolidId, edit: &mut Edit) -> Result<(), Trouble> {
        edit.pass_to_frame(self, id, edit.world.solid(*id)?.frame())?;
        let is_reshaped = change.has(self, |it| &it.shape) || edit.is_shear_new();
        let reshaped = if is_reshaped { self.reshape(&change, id, edit) } else { Ok(()) };
        let placed = edit.place(|world, site| {
            let mut solid = world.solid_mut(*id)?;
            solid.set_local_pose(site.pose).and(solid.set_local_scale(site.scale))
        });
        let mut solid = edit.world.solid_mut(*id)?;
        let outcomes = [
            placed,
            change.set(self, |it| &it.layers, |&layers| solid.set_layers(Layers(layers))),
            change.set(self, |it| &it.one_way, |&one_way| solid.set_one_way(one_way)),
            change.set(self, |it| &it.query_only, |&query_only| solid.set_query_only(query_only)),
            change.set(self, |it| &it.surface_velocity, |velocity| solid.set_surface_velocity(velocity.to_aboard())),
            change.set(self, |it| &it.grip, |&grip| solid.set_grip(grip.into())),
            change.set(self, |it| &it.tag, |tag| solid.set_tag(Some(tag.as_str()).filter(|tag| !tag.is_empty()))),
        ];
        reshaped.and(outcomes.into_iter().try_for_each(|outcome| Ok(outcome?)))
    }

    fn read(world: &crate::AboardWorld, id: SolidId, known: Known<Self>) -> Option<(Self, Whereabouts)> {
        let (solid, known_shape) = (world.solid(id).ok()?, known.part.map(|known| &known.shape));
        let shape = match (solid.shape(), known_shape) {
            (Some(shape), _) => Shape::read(shape, known_shape, known.is_sheared()),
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
        Some((part, Whereabouts { frame: solid.frame(), pose: solid.local_pose(), scale: Some(solid.scale()) }))
    }
}
