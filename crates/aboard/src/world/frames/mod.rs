//! Adding, reading, changing and removing frames.

mod attach;
mod edit;
mod playback;
mod sweep;
mod view;

pub use self::attach::Keep;
pub use self::edit::FrameMut;
pub use self::view::FrameRef;
use super::World;
use crate::space::frame::Drive;
use crate::{Error, Frame, FrameId};

impl World {
    /// Adds a frame.
    ///
    /// # Errors
    /// [`Error::Stale`] for its parent, [`Error::UnknownSocket`], or [`Error::Invalid`] naming the value.
    pub fn add_frame(&mut self, frame: Frame) -> Result<FrameId, Error> {
        self.state.stage.add_frame(frame, self.state.tick)
    }

    /// Removes a frame with the frames, solids, fields, volumes and seats on it. Characters and crates aboard are set
    /// free with the pose and velocity that they have in the world.
    ///
    /// # Errors
    /// [`Error::Stale`]; [`Error::Fixed`] for the world; [`Error::Simulated`] for a crate's frame.
    pub fn remove_frame(&mut self, id: FrameId) -> Result<(), Error> {
        match self.state.stage.frames.nodes.find(id)?.drive {
            _ if id == FrameId::WORLD => return Err(Error::Fixed(id)),
            Drive::Crate(_) => return Err(Error::Simulated(id.into())),
            _ => self.remove_subtree(id),
        }
        Ok(())
    }
}
