//! The characters' part of a tick.

use super::{CharacterNode, Characters, Moves, step};
use crate::kinematic::{Buffers, Crowd, Nearby, Scratch, Workspace};
use crate::space::arena::Slot;
use crate::space::id::Id;
use crate::space::scene::{SceneMut, Stage};
use crate::{CharacterId, Event};

/// Characters in a batch: enough to be worth a thread's waking, few enough to share out evenly.
const BATCH: usize = 64;

/// All that moving the characters reads and changes.
pub(crate) struct CharacterSystem<'a> {
    pub scene: SceneMut<'a>,
    pub characters: &'a mut Characters,
    pub buffers: &'a mut Buffers,
    pub moves: &'a Moves,
    pub events: &'a mut Vec<Event>,
}

impl Characters {
    /// Notes where those that can be met are going, given which have already made this tick's move. Unless `everyone` is
    /// wanted, that is only those that block each other.
    pub fn gather_crowd(
        &self,
        crowd: &mut Crowd,
        stage: &Stage,
        everyone: bool,
        has_moved: impl Fn(&CharacterNode) -> bool,
    ) {
        let met = || self.iter().filter(|(_, node)| node.own.enabled && (everyone || node.own.settings.crowd));
        if met().nth(usize::from(!everyone)).is_none() {
            return crowd.clear();
        }
        let dt = 1.0 / stage.tick_rate;
        let members =
            met().map(|(id, node)| (node.member(id, has_moved(node), dt), &stage.frames[node.rider.frame].span));
        crowd.rebuild(self.len(), members);
    }
}

impl CharacterSystem<'_> {
    /// Each character moves, and changes frame, seeing the others on the courses that the crowd has for them.
    pub fn move_all(&mut self) {
        let Buffers { crowd, nearby, batches, reports, .. } = &mut *self.buffers;
        let slots = self.characters.slots_mut();
        nearby.resize_with(slots.len(), Nearby::default);
        batches.resize_with(slots.len().div_ceil(BATCH), Scratch::default);
        self.scene.index.reset_summaries(self.scene.stage.frames.nodes.slot_count());
        let scene = self.scene.view();
        for_each_batch(slots, nearby, batches, |(batch, ((slots, nearby), scratch))| {
            for place in 0..slots.len() {
                let id = CharacterId::new((batch * BATCH + place) as u32, slots[place].generation);
                let Some(node) = slots[place].value.as_mut().filter(|node| node.own.is_stepped()) else { continue };
                if let Some(next) = nearby.get(place + 1).filter(|_| !node.rider.resting) {
                    next.prefetch();
                }
                step(id, node, scene, self.moves, Workspace { crowd, scratch, nearby: &mut nearby[place] });
            }
        });
        self.scene.index.reset_summaries(0);
        for scratch in batches {
            self.events.append(&mut scratch.events);
            reports.take_from(&mut scratch.reports);
        }
    }

    /// The same for one character alone.
    pub fn move_one(&mut self, id: CharacterId) {
        step(id, &mut self.characters[id], self.scene.view(), self.moves, self.buffers.of(id));
        self.buffers.publish(self.events);
    }
}

type Batch<'a> = (usize, ((&'a mut [Slot<CharacterNode>], &'a mut [Nearby]), &'a mut Scratch));

fn for_each_batch(
    slots: &mut [Slot<CharacterNode>],
    nearby: &mut [Nearby],
    scratch: &mut [Scratch],
    work: impl Fn(Batch) + Sync,
) {
    #[cfg(feature = "parallel")]
    if scratch.len() > 1 && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let batches = slots.par_chunks_mut(BATCH).zip(nearby.par_chunks_mut(BATCH)).zip(scratch);
        return batches.enumerate().with_max_len(1).for_each(&work);
    }
    slots.chunks_mut(BATCH).zip(nearby.chunks_mut(BATCH)).zip(scratch).enumerate().for_each(work);
}
