//! The calls of a [`Mover`] that need the world.

use super::World;
use crate::space::frame::Moment;
use crate::{Contact, Error, Ground, IntoVector, Mover, Pose};

impl World {
    /// Moves a [`Mover`] through the last tick by `displacement`: metres, in the axes of its frame. On the ground, a
    /// displacement with any part along up leaves it; one without walks along it.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn move_by(&mut self, mover: &mut Mover, displacement: impl IntoVector) -> Result<(), Error> {
        self.refresh_index();
        let (scene, workspace) = self.spare_workspace();
        mover.move_by(scene, workspace, displacement.into_vector())
    }
}

impl Mover {
    /// The pose of its centre in the world for drawing: `alpha` runs from 0 to 1 through the last tick.
    ///
    /// # Errors
    /// [`Error::Stale`] if its frame was removed.
    pub fn pose_at(&self, world: &World, alpha: f64) -> Result<Pose, Error> {
        let local = self.rider.local_pose_at(Moment::drawn(alpha), |place| self.centre(place));
        Ok(world.frame(self.frame())?.pose_at(alpha) * local)
    }

    /// What it stands on.
    pub fn ground<'a>(&self, world: &'a World) -> Option<Ground<'a>> {
        world.frame(self.frame()).ok().and_then(|_| self.rider.public_ground(&world.state.stage))
    }

    /// What was in the way of the last move.
    pub fn contacts(&self, world: &World) -> impl Iterator<Item = Contact> + use<'_> {
        world.frame(self.frame()).ok().map(|_| self.rider.public_contacts(&world.state.stage)).into_iter().flatten()
    }
}
