//! Changing a solid in place.

use std::sync::Arc;

use crate::space::collision::Substance;
use crate::{Error, IntoVector, Layers, Pose, Shape, Solid, SolidId, World};

/// A solid, for changing. From [`World::solid_mut`].
///
/// It keeps its handle, and whoever stands on it stays there. A change holds at once, and setting what is already there
/// does nothing. A new pose or size carries nobody: what moves should be a [`Frame`](crate::Frame). Whoever it then
/// overlaps finds the nearest room.
///
/// # Errors
/// A value that is not finite or in range is [`Error::Invalid`], which names it.
#[derive(Debug)]
pub struct SolidMut<'a> {
    world: &'a mut World,
    id: SolidId,
}

impl World {
    /// A solid, for changing.
    ///
    /// # Errors
    /// [`Error::Stale`], or [`Error::Simulated`] for a crate's own.
    pub fn solid_mut(&mut self, id: SolidId) -> Result<SolidMut<'_>, Error> {
        if self.state.stage.solids.nodes.find(id)?.owner.is_some() {
            return Err(Error::Simulated(id.into()));
        }
        Ok(SolidMut { world: self, id })
    }

    /// Changes a solid that is known to exist. It stays on its frame.
    pub(crate) fn edit_solid(&mut self, id: SolidId, change: impl FnOnce(&mut Solid)) -> Result<(), Error> {
        let stage = &mut self.state.stage;
        let node = &stage.solids.nodes[id];
        let (frame, old_bounds) = (node.frame(), node.measure());
        let mut solid = node.solid.clone();
        change(&mut solid);
        let solid = solid.on(frame).checked()?;
        if solid.is_same_but_for_blocks(&node.solid) {
            return Ok(());
        }
        Arc::make_mut(&mut stage.solids).replace(id, solid, stage.frames[frame].scale);
        let new_bounds = stage.solids.nodes[id].measure();
        self.scene_mut().note_solid_changed(id, frame, old_bounds);
        self.scene_mut().note_solid_changed(id, frame, new_bounds);
        Ok(())
    }
}

impl SolidMut<'_> {
    /// Gives it another shape. A grid loses its blocks.
    pub fn set_shape(&mut self, shape: Shape) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.substance = Substance::Shape(shape))
    }

    /// Puts it at a pose in its frame, in metres before the frame's scale.
    pub fn set_local_pose(&mut self, pose: Pose) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.placement.pose = pose)
    }

    /// Sets its own [scale](Solid::scaled).
    pub fn set_local_scale(&mut self, scale: impl IntoVector) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.scale = scale.into_vector())
    }

    /// Sets the layers that it is in.
    pub fn set_layers(&mut self, layers: Layers) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.layers = layers)
    }

    /// Sets whether it is [one-way](Solid::one_way).
    pub fn set_one_way(&mut self, one_way: bool) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.one_way = one_way)
    }

    /// Sets whether it is [for queries only](Solid::query_only).
    pub fn set_query_only(&mut self, query_only: bool) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.query_only = query_only)
    }

    /// Sets its [surface velocity](Solid::surface_velocity), in metres a second.
    pub fn set_surface_velocity(&mut self, velocity: impl IntoVector) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.surface_velocity = velocity.into_vector())
    }

    /// Sets its [grip](Solid::grip).
    pub fn set_grip(&mut self, grip: f64) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.grip = grip)
    }

    /// Sets its [tag](Solid::tagged), or takes it away.
    pub fn set_tag(&mut self, tag: Option<&str>) -> Result<(), Error> {
        self.world.edit_solid(self.id, |solid| solid.tag = tag.map(Into::into))
    }
}
