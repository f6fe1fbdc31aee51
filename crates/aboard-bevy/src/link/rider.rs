//! A game's write to the `Transform` of a character, a crate or a body.

use aboard::{FrameId, Object, Pose};
use aboard_engine::{Relocation, Write};

use super::{Edit, Move};
use crate::convert::unscaled;

impl Edit<'_> {
    /// Where the game has put a rider that is in `frame`.
    pub(crate) fn relocation(&self, rider: Object, frame: FrameId) -> Option<Relocation> {
        let Move { from, is_teleport, drawn_on } = self.moved?;
        let [old, new] = [from, self.placement].map(|placement| placement.without_scale().drawn().pose);
        if self.placement.frame != FrameId::WORLD {
            return Some(Relocation::Teleport { frame: self.placement.frame, pose: new });
        }
        let is_teleport = is_teleport || from.frame != FrameId::WORLD;
        Write { old, new, drawn_on, is_teleport }.relocation(&*self.world, rider, frame)
    }

    /// A pose in metres in a frame, as the core's teleports take it.
    pub(crate) fn before_scale(&self, frame: FrameId, pose: Pose) -> Result<Pose, aboard::Error> {
        Ok(unscaled(pose, self.world.frame(frame)?.scale()))
    }
}
