//! The tick.

use super::Scene;
use crate::arena::Slot;
use crate::character::{self, CharacterNode};
use crate::id::Id;
use crate::movement::{Nearby, Scratch};
use crate::replica::Phase;
use crate::{CharacterId, World};

/// Characters in a batch: enough to be worth a thread's waking, few enough to share out evenly.
const BATCH: usize = 64;

impl World {
    /// Advances by one tick. Edits have already applied; the rest happens in this order.
    pub fn step(&mut self) {
        self.step_with(|_, _| ());
    }

    /// `place_puppets` moves what another peer simulates.
    pub(crate) fn step_with(&mut self, mut place_puppets: impl FnMut(&mut Self, Phase)) {
        self.begin_tick();
        self.move_frames();
        place_puppets(self, Phase::Frames);
        self.move_bodies();
        place_puppets(self, Phase::Riders);
        self.steer_chasers();
        self.act_on_buttons();
        self.move_crates();
        self.move_characters();
        self.part_characters(None);
        self.check_grips();
        self.press_on_bodies(None, 0);
        self.update_triggers();
        self.state.stage.clear_changes();
        self.cache.index.forget_changes();
    }

    fn begin_tick(&mut self) {
        self.state.tick = self.state.tick.wrapping_add(1);
        self.events.clear();
        self.events.append(&mut self.state.pending_events);
        self.writes.clear();
        self.writes.append(&mut self.state.pending_writes);
    }

    fn move_frames(&mut self) {
        let stage = &mut self.state.stage;
        for cut in stage.frames.advance(self.state.tick, stage.tick_rate) {
            stage.record_subtree(cut, |span| span.from);
            stage.frames.erase_motion(cut, stage.tick_rate);
            stage.record_subtree(cut, |span| span.to);
            self.cache.index.follow(stage, cut);
        }
        self.cache.index.advance(stage);
        self.hold_back_crushers();
    }

    /// Seats and grips have one taker each, so they are settled in order of id.
    fn act_on_buttons(&mut self) {
        if self.state.seats.is_empty() && self.state.crates.is_empty() {
            return;
        }
        for index in 0..self.state.characters.slot_count() as u32 {
            if let Some((id, _)) = self.state.characters.at_index(index).filter(|(_, node)| !node.own.puppet) {
                self.update_seat(id);
                self.update_grip(id);
            }
        }
    }

    fn move_crates(&mut self) {
        if !self.state.crates.is_empty() {
            self.gather_crowd();
            self.step_crates();
            self.scrape_loads();
        }
    }

    /// Each character moves, and changes frame, seeing the others where they stood before.
    fn move_characters(&mut self) {
        self.gather_crowd();
        let (slots, cache) = (self.state.characters.slots_mut(), &mut self.cache);
        cache.nearby.resize_with(slots.len(), Nearby::default);
        cache.batches.resize_with(slots.len().div_ceil(BATCH), Scratch::default);
        cache.index.reset_outlooks(self.state.stage.frames.nodes.slot_count());
        let scene = Scene { stage: &self.state.stage, index: &cache.index, crowd: &cache.crowd };
        for_each_batch(slots, &mut cache.nearby, &mut cache.batches, |(batch, ((slots, nearby), scratch))| {
            for (index, (slot, nearby)) in ((batch * BATCH) as u32..).zip(slots.iter_mut().zip(nearby)) {
                if let Some(node) = slot.value.as_mut().filter(|node| !node.own.puppet) {
                    character::step(CharacterId::new(index, slot.generation), node, scene, scratch, nearby);
                }
            }
        });
        cache.index.reset_outlooks(0);
        for scratch in &mut cache.batches {
            self.events.append(&mut scratch.events);
            cache.pairs.append(&mut scratch.pairs);
        }
    }

    fn check_grips(&mut self) {
        for index in 0..self.state.crates.slot_count() as u32 {
            let holder = self.state.crates.at_index(index).and_then(|(_, node)| node.holder);
            if let Some(holder) = holder.filter(|&holder| !self.state.characters[holder].own.puppet) {
                self.check_grip(holder);
            }
        }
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
