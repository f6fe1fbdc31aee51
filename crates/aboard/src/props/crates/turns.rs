//! Which crates are stepped in a tick, and in what order. One at rest gets no turn unless something moves near it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;

use super::CrateNode;
use crate::props::Props;
use crate::space::collision::{Bounds, swept_bounds};
use crate::space::frame::{Drive, Frames, Moment};
use crate::space::id::Id;
use crate::space::scene::{SURROUNDINGS, Scene};
use crate::space::tolerances::WAKE_MARGIN;
use crate::{CrateId, FrameId};

/// Depth in the tree of frames, and then height.
type Rank = (usize, i64, CrateId);

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    /// It is at rest, as far as is known.
    Spared,
    Waiting,
    /// Or it is not this world's to step.
    Taken,
}

#[derive(Default)]
pub(crate) struct CrateCache {
    queue: BinaryHeap<Reverse<Rank>>,
    /// By the crate's index.
    turns: Vec<Turn>,
    spared: usize,
}

impl CrateCache {
    pub(super) fn next_turn(&mut self) -> Option<CrateId> {
        self.queue.pop().map(|Reverse((.., id))| id)
    }

    pub(super) fn is_waiting(&self, id: CrateId) -> bool {
        self.turns[id.index() as usize] == Turn::Waiting
    }

    /// False if it was not waiting.
    pub(super) fn take_turn(&mut self, id: CrateId) -> bool {
        std::mem::replace(&mut self.turns[id.index() as usize], Turn::Taken) == Turn::Waiting
    }

    fn give_turn(&mut self, id: CrateId, node: &CrateNode, frames: &Frames) {
        let micrometres = node.rider.now.position.dot(node.rider.now.up) * 1e6;
        self.turns[id.index() as usize] = Turn::Waiting;
        self.queue.push(Reverse((frames.lineage(node.frame).count(), micrometres as i64, id)));
    }
}

impl Props<'_> {
    pub(super) fn queue_restless_crates(&mut self) {
        self.cache.turns.clear();
        self.cache.turns.resize(self.crates.slot_count(), Turn::Taken);
        self.cache.spared = 0;
        self.scene.index.reset_summaries(self.scene.stage.frames.nodes.slot_count());
        let scene = self.scene.view();
        for (id, node) in self.crates.iter() {
            if !self.steps_crate(id) {
                continue;
            }
            if is_plainly_left_alone(node, &scene) {
                self.cache.turns[id.index() as usize] = Turn::Spared;
                self.cache.spared += 1;
            } else {
                self.cache.give_turn(id, node, &scene.stage.frames);
            }
        }
        self.scene.index.reset_summaries(0);
        // Where a crate in flight was a tick ago says nothing about where it is. It makes way when its turn comes.
        for node in
            self.cache.queue.iter().map(|turn| &self.crates[turn.0.2]).filter(|node| node.rider.ground.is_none())
        {
            self.scene.stage.frames.set_suspended(node.frame, true);
        }
    }

    /// For after the crate that is `frame` has had its turn.
    pub(super) fn queue_crates_near(&mut self, frame: FrameId) {
        let stage = &*self.scene.stage;
        if self.cache.spared == 0 || stage.frames[frame].anchor != frame {
            return;
        }
        let carried = if stage.frames[frame].children.is_empty() { Vec::new() } else { stage.frames.subtree(frame) };
        for moved in std::iter::once(frame).chain(carried.into_iter().skip(1)) {
            let Some(solids) = stage.solids.of(moved) else { continue };
            let region = swept_bounds(&stage.frames[moved], &solids.bounds).padded(2.0 * WAKE_MARGIN);
            self.scene.index.visit_frames(
                stage,
                Moment::END,
                |bounds| bounds.overlaps(&region),
                |near| {
                    if let Drive::Crate(id) = stage.frames[near].drive
                        && self.cache.turns[id.index() as usize] == Turn::Spared
                    {
                        self.cache.spared -= 1;
                        self.cache.give_turn(id, &self.crates[id], &stage.frames);
                    }
                },
            );
        }
    }
}

/// Whether its tick would find it at rest, where its frame's summary is enough to tell.
#[inline]
fn is_plainly_left_alone(node: &CrateNode, scene: &Scene) -> bool {
    let (rider, frames) = (&node.rider, &scene.stage.frames);
    let is_idle = rider.resting
        && !rider.placed
        && node.holder.is_none()
        && rider.interior.is_none()
        && rider.before == rider.now;
    let is_plain_box = || {
        node.form().reach() < 0.45 * SURROUNDINGS
            && scene.stage.solids.members(node.frame).len() == 1
            && frames[node.frame].children.iter().all(|&child| frames[child].is_simulated())
    };
    // Else a deck that tilts may lay it flat.
    let keeps_its_up = || !frames[rider.frame].moved() || DVec3::AXES.iter().any(|&axis| rider.now.stands_along(axis));
    let is_calm = || {
        let calm = scene.summary(rider.frame).filter(|summary| summary.is_calm_at(rider.now.position));
        calm.and_then(|summary| rider.uniform_gravity(summary, 0.0)).is_some_and(|(_, up)| rider.now.stands_along(up))
    };
    is_idle && is_plain_box() && keeps_its_up() && is_calm()
}
