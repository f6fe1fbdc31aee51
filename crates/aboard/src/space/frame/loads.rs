//! Crates and bodies that characters carry. A load stays in its carrier's frame, and is put in its hands once it has moved.

use aboard_math::Pose;
use serde::{Deserialize, Serialize};

use super::Frames;
use crate::space::check;
use crate::{CharacterId, Error, FrameId};

/// On the frame that a load is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Carry {
    pub by: CharacterId,
    /// Kilograms.
    pub mass: f64,
    /// The game has handed it over, so no button need be held.
    pub is_given: bool,
    /// From the carrier's feet: where the game wants it, if anywhere; and where it was before and after the last move.
    pub hold: Option<Pose>,
    pub offsets: [Pose; 2],
    /// Where those feet were then. Online, a character does not move in every tick.
    pub feet: Pose,
    /// How it is turned there if the game does not say.
    pub rotation: glam::DQuat,
    /// The counts of the carrier's teleports, and of the load's.
    pub teleports: [u32; 2],
}

impl Carry {
    pub fn check(&self) -> Result<(), Error> {
        check::range("mass", self.mass, 0.0, check::MAX_MASS)?;
        let ([before, now], turn) = (self.offsets, Pose { rotation: self.rotation, ..Pose::IDENTITY });
        check::stored_poses("load", &[before, now, self.feet, self.hold.unwrap_or_default(), turn])
    }

    /// Whether a peer that knows of one need not hear of the other.
    pub fn is_alike(&self, other: &Self) -> bool {
        (self.by, self.hold, self.rotation) == (other.by, other.hold, other.rotation)
    }
}

impl Frames {
    /// In order of carrier.
    pub fn loads(&self) -> &[(CharacterId, FrameId)] {
        &self.loads
    }

    #[inline]
    pub fn load_of(&self, character: CharacterId) -> Option<(FrameId, &Carry)> {
        let (_, frame) = self.loads[self.loads.binary_search_by_key(&character, |load| load.0).ok()?];
        Some((frame, self[frame].carry.as_deref()?))
    }

    /// Whether a frame is a load, or is on one.
    #[inline]
    pub fn is_in_hand(&self, frame: FrameId) -> bool {
        !self.loads.is_empty() && self.lineage(frame).any(|id| self[id].carry.is_some())
    }

    /// Returns what it had.
    pub fn set_carry(&mut self, frame: FrameId, carry: Option<Carry>) -> Option<Carry> {
        self.loads.retain(|load| load.1 != frame);
        self.loads.extend(carry.as_ref().map(|carry| (carry.by, frame)));
        self.loads.sort_unstable();
        std::mem::replace(&mut self[frame].carry, carry.map(Box::new)).map(|old| *old)
    }

    pub fn forget_removed_loads(&mut self) {
        self.loads.retain(|load| self.nodes.get(load.1).is_some());
    }

    pub fn list_loads(&mut self) {
        self.loads = self.nodes.iter().filter_map(|(id, node)| Some((node.carry.as_ref()?.by, id))).collect();
        self.loads.sort_unstable();
    }
}
