//! All that is not state. Clearing it changes no bit of any result.

use super::World;
use crate::agents::ChaseCache;
use crate::character::CharacterNode;
use crate::dynamics::BodyCache;
use crate::kinematic::Buffers;
use crate::props::CrateCache;
use crate::space::query::CapsuleIndex;
use crate::space::scene::Index;
use crate::{Object, VolumeId};

#[derive(Default)]
pub(crate) struct Cache {
    pub index: Index,
    pub capsules: CapsuleIndex,
    pub buffers: Buffers,
    pub crates: CrateCache,
    pub bodies: BodyCache,
    pub chase: ChaseCache,
    pub touched_triggers: Vec<(VolumeId, Object, bool)>,
    /// The count of removals when the data of removed things was last dropped.
    pub removals_swept: Option<u64>,
}

impl World {
    /// For moving things between ticks.
    pub(crate) fn refresh_index(&mut self) {
        self.cache.index.refresh(&self.state.stage);
    }

    /// Notes where the characters are going, before the world steps them.
    pub(super) fn gather_crowd(&mut self) {
        self.gather_crowd_where(|node| !node.own.is_stepped());
    }

    /// The same, given which of them have already made this tick's move.
    pub(super) fn gather_crowd_where(&mut self, has_moved: impl Fn(&CharacterNode) -> bool) {
        // Crates meet every character, even one that blocks no other.
        let everyone = !self.state.crates.is_empty();
        self.state.characters.gather_crowd(&mut self.cache.buffers.crowd, &self.state.stage, everyone, has_moved);
    }
}
