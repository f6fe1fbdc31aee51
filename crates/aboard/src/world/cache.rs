//! All that is not state. Clearing it changes no bit of any result.

use super::Stage;
use super::index::Index;
use crate::bodies::BodyCache;
use crate::character::CharacterNode;
use crate::chase::ChaseCache;
use crate::id::Id;
use crate::movement::{Crowd, Nearby, Scratch};
use crate::{CharacterId, CrateId, Event, FrameId, Object, VolumeId, World};

/// What a mover may read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub stage: &'a Stage,
    pub index: &'a Index,
    pub crowd: &'a Crowd,
}

#[derive(Default)]
pub(crate) struct Cache {
    pub index: Index,
    pub crowd: Crowd,
    /// By the character's index.
    pub nearby: Vec<Nearby>,
    /// One for each batch of characters.
    pub batches: Vec<Scratch>,
    /// For whatever moves outside those batches.
    spare: (Scratch, Nearby),
    pub pairs: Vec<(CharacterId, CharacterId)>,
    pub crate_order: Vec<(usize, f64, CrateId)>,
    /// By the crate's index: it has yet to move in this tick.
    pub crates_waiting: Vec<bool>,
    pub touched_triggers: Vec<(VolumeId, Object, bool)>,
    pub chase: ChaseCache,
    pub bodies: BodyCache,
}

impl Cache {
    pub fn spare<'a>(&'a mut self, stage: &'a Stage) -> (Scene<'a>, (&'a mut Scratch, &'a mut Nearby)) {
        (Scene { stage, index: &self.index, crowd: &self.crowd }, (&mut self.spare.0, &mut self.spare.1))
    }

    /// The same, with what a character has already gathered.
    pub fn buffers_of<'a>(
        &'a mut self,
        id: CharacterId,
        stage: &'a Stage,
    ) -> (Scene<'a>, (&'a mut Scratch, &'a mut Nearby)) {
        let nearby = self.nearby.get_mut(id.index() as usize).unwrap_or(&mut self.spare.1);
        (Scene { stage, index: &self.index, crowd: &self.crowd }, (&mut self.spare.0, nearby))
    }

    /// Hands on the events and pairs that were noted outside the batches.
    pub fn publish(&mut self, events: &mut Vec<Event>) {
        events.append(&mut self.spare.0.events);
        self.pairs.append(&mut self.spare.0.pairs);
    }

    /// See [`Scratch::in_flight`].
    pub fn crates_in_flight(&mut self) -> &mut Vec<FrameId> {
        &mut self.spare.0.in_flight
    }

    pub fn forget_gathered(&mut self) {
        self.nearby.iter_mut().chain([&mut self.spare.1]).for_each(Nearby::forget);
    }
}

impl World {
    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene { stage: &self.state.stage, index: &self.cache.index, crowd: &self.cache.crowd }
    }

    /// For moving things between ticks.
    pub(crate) fn refresh_index(&mut self) {
        self.cache.index.refresh(&self.state.stage);
    }

    /// Notes where the characters are going, before the world steps them.
    pub(crate) fn gather_crowd(&mut self) {
        self.gather_crowd_where(|node| node.own.puppet);
    }

    /// The same, if anything can meet one, given which of them have already made this tick's move.
    pub(crate) fn gather_crowd_where(&mut self, has_moved: impl Fn(&CharacterNode) -> bool) {
        let (characters, frames) = (&self.state.characters, &self.state.stage.frames);
        let everyone = !self.state.crates.is_empty();
        let met = || characters.iter().filter(|(_, node)| node.own.enabled && (everyone || node.own.settings.crowd));
        if met().nth(usize::from(!everyone)).is_none() {
            return self.cache.crowd.clear();
        }
        let dt = 1.0 / self.state.stage.tick_rate;
        let members = met().map(|(id, node)| (node.member(id, has_moved(node), dt), &frames[node.rider.frame].span));
        self.cache.crowd.rebuild(characters.len(), members);
    }
}
