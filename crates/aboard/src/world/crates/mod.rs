//! Adding, reading, changing and removing crates.

mod edit;
mod view;

use aboard_math::Pose;

pub use self::edit::CrateMut;
pub use self::view::CrateRef;
use crate::kinematic::Place;
use crate::props::CrateNode;
use crate::space::placement::Placement;
use crate::{Crate, CrateId, Error, FrameId, World};

impl World {
    /// Adds a crate.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn add_crate(&mut self, new: Crate) -> Result<CrateId, Error> {
        self.props_between_ticks().add_crate(new)
    }

    /// Removes a crate. Its holder lets go, and what stood on it falls.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_crate(&mut self, id: CrateId) -> Result<(), Error> {
        let CrateNode { frame, holder, .. } = *self.state.crates.find(id)?;
        holder.into_iter().for_each(|holder| self.props_between_ticks().interrupt(holder));
        self.state.crates.remove(id)?;
        self.state.stage.record_thing(id);
        self.remove_subtree(frame);
        Ok(())
    }

    /// Puts a crate's centre at a pose in a frame, at rest there. What stands on it goes along; its holder lets go.
    ///
    /// # Errors
    /// [`Error::Stale`]; [`Error::Cycle`] if the crate carries that frame; [`Error::Invalid`] naming the value.
    pub fn teleport_crate(&mut self, id: CrateId, frame: FrameId, pose: Pose) -> Result<(), Error> {
        let CrateNode { frame: own, holder, .. } = *self.state.crates.find(id)?;
        let place = Place::new(self.state.stage.rigid_pose(Placement { frame, pose, user_id: 0 })?);
        if self.state.stage.frames.is_within(frame, own) {
            return Err(Error::Cycle { frame: own, parent: frame });
        }
        holder.into_iter().for_each(|holder| self.props_between_ticks().interrupt(holder));
        self.scene_mut().note_frame_changed(own);
        self.state.crates[id].rider.teleport(frame, place);
        self.props().place_crate(id);
        self.scene_mut().note_frame_changed(own);
        Ok(())
    }
}
