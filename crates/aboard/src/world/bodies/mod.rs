//! Making, reading and acting on rigid bodies.

mod edit;
mod view;

pub use self::edit::BodyMut;
pub use self::view::BodyRef;
use super::World;
use crate::{Body, Error, FrameId};

impl World {
    /// Makes a frame that has solids a rigid body, where it is. It loses its scripted motion, socket and absolute
    /// parts, and from now on its parent is whichever frame carries it.
    ///
    /// # Errors
    /// [`Error::Massless`] if it has no solid, or only empty grids; [`Error::Invalid`] naming the value;
    /// [`Error::Fixed`]; [`Error::Simulated`] if it is a crate's or already a body; [`Error::Stale`].
    pub fn add_body(&mut self, frame: FrameId, body: Body) -> Result<(), Error> {
        self.frame_mut(frame)?.check_movable()?;
        self.state.stage.frames.check_rideable(frame)?;
        self.dynamics_between_ticks().add_body(frame, body)
    }

    /// Makes a body a plain frame again, at rest in the frame that carries it. To remove it altogether, use
    /// [`remove_frame`](Self::remove_frame).
    ///
    /// # Errors
    /// [`Error::NotBody`] or [`Error::Stale`].
    pub fn remove_body(&mut self, frame: FrameId) -> Result<(), Error> {
        self.body(frame)?;
        self.dynamics_between_ticks().remove_body(frame)
    }
}
