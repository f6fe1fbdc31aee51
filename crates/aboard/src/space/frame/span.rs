//! How frames went through the last tick, and where they were during it.

use std::sync::{Mutex, PoisonError};

use aboard_math::{Pose, rotation};
use glam::DVec3;

use super::{Drive, Frames, Moment, Span};
use crate::FrameId;
use crate::space::arena::Slot;
use crate::space::id::Id;
use crate::space::threads;

/// Frames in a batch: enough to be worth a thread's waking.
const BATCH: usize = 512;

impl Frames {
    #[inline]
    pub fn pose_at(&self, id: FrameId, moment: Moment) -> Pose {
        let node = &self[id];
        match moment {
            Moment::Now => node.pose,
            Moment::Tick(0.0) => node.span.from,
            Moment::Tick(fraction) if fraction < 1.0 && node.moved() => self.pose_between(id, fraction),
            Moment::Tick(_) => node.span.to,
        }
    }

    /// Each link is blended within its parent, so a frame on a turning one follows the arc.
    fn pose_between(&self, id: FrameId, fraction: f64) -> Pose {
        // What hangs below an absolute rotation is in the world's axes, and those above only move it.
        let (mut below, mut upright) = (Pose::IDENTITY, None::<Pose>);
        for node in self.lineage(id).map(|id| &self[id]) {
            if !node.moved() || node.absolute.position {
                below = node.span.from.blend(node.span.to, fraction) * below;
                break;
            }
            let link = node.relative_span.from.blend(node.relative_span.to, fraction);
            if node.absolute.rotation {
                let turn = rotation::slerp(node.span.from.rotation, node.span.to.rotation, fraction);
                upright = Some(stack(Pose::new(DVec3::ZERO, turn) * below, upright));
                below = Pose::at(link.position);
            } else {
                below = link * below;
            }
        }
        stack(below, upright)
    }

    /// The pose of `id` in the coordinates of `base`.
    #[inline]
    pub fn pose_in(&self, id: FrameId, base: FrameId, moment: Moment) -> Pose {
        if id == base { Pose::IDENTITY } else { self.pose_at(id, moment).relative_to(self.pose_at(base, moment)) }
    }

    /// Starts `tick`, and moves every scripted and driven frame through it. Returns those whose keyframes cut to
    /// a new pose: the caller erases that motion.
    pub fn advance(&mut self, tick: u64, tick_rate: f64) -> Vec<FrameId> {
        let cut = Mutex::new(Vec::new());
        let Some((Slot { value: Some(world), .. }, others)) = self.nodes.slots_mut().split_first_mut() else {
            return Vec::new();
        };
        world.begin_tick();
        threads::for_each_batch(others, BATCH, |first, slots| {
            for (index, slot) in (first as u32 + 1..).zip(slots) {
                let id = FrameId::new(index, slot.generation);
                let Some(node) = slot.value.as_mut().filter(|node| !node.is_parked()) else { continue };
                node.begin_tick();
                if let Drive::Script(script) = &node.drive {
                    if script.cuts_at(tick, tick_rate) {
                        cut.lock().unwrap_or_else(PoisonError::into_inner).push(id);
                    }
                    node.set_local_pose(script.pose(tick, tick_rate));
                }
                if node.parent == FrameId::WORLD {
                    node.conclude(id, node.derived(world), world.carrier(), tick_rate);
                }
            }
        });
        for place in 0..self[FrameId::WORLD].children.len() {
            let outermost = self[FrameId::WORLD].children[place];
            for place in 0..self[outermost].children.len() {
                self.conclude(self[outermost].children[place], tick_rate);
            }
        }
        let mut cut = cut.into_inner().unwrap_or_else(PoisonError::into_inner);
        cut.sort_unstable_by_key(|id| id.index());
        cut
    }

    /// Makes the present local poses under `root` the end of the tick.
    pub fn conclude(&mut self, root: FrameId, tick_rate: f64) {
        self.walk(root, |frames, id| {
            let parent = &frames[frames[id].parent];
            let (derived, carrier) = (frames[id].derived(parent), parent.carrier());
            frames[id].conclude(id, derived, carrier, tick_rate);
        });
    }

    /// Makes it as if `root` had been at its present local pose all through the last tick, and counts a teleport.
    pub fn forget_motion(&mut self, root: FrameId, tick_rate: f64) {
        self[root].teleports = self[root].teleports.wrapping_add(1);
        self.erase_motion(root, tick_rate);
    }

    pub fn erase_motion(&mut self, root: FrameId, tick_rate: f64) {
        let node = &mut self[root];
        (node.span, node.relative_span) = (Span::still(node.pose), Span::still(node.relative));
        self.walk(root, |frames, id| {
            frames[id].age = 0;
            frames.carry_span(id, tick_rate);
        });
    }

    /// Puts a crate's or a body's frame where simulation took it, in the rigid coordinates of `parent`. A move that
    /// the game has made above or below it since the last tick is left for the next.
    pub fn place(&mut self, id: FrameId, parent: FrameId, span: Span, tick_rate: f64) {
        self.relink(id, parent);
        self[id].set_local_pose(span.to);
        self[id].relative_span = span;
        self.walk(id, |frames, id| {
            frames.derive(id);
            frames.carry_span(id, tick_rate);
        });
    }

    /// Makes it as if a frame, which a new scale took from `old` within its parent, had always been there.
    pub fn absorb_shift(&mut self, id: FrameId, old: Pose, tick_rate: f64) {
        let (new, Span { from, to }) = (self[id].relative, self[id].relative_span);
        let turn = new.rotation * old.rotation.conjugate();
        let shifted = |pose: Pose| match pose == old {
            true => new,
            false => Pose::new(pose.position + new.position - old.position, rotation::compose(turn, pose.rotation)),
        };
        self[id].relative_span = Span { from: shifted(from), to: shifted(to) };
        self.carry_span(id, tick_rate);
    }

    /// Works out how a frame went through the world from how it went through its parent.
    pub(super) fn carry_span(&mut self, id: FrameId, tick_rate: f64) {
        let parent = self[self[id].parent].span;
        let node = &mut self[id];
        node.span = Span {
            from: node.with_absolute_parts(parent.from * node.relative_span.from, node.span.from),
            to: node.with_absolute_parts(parent.to * node.relative_span.to, node.span.to),
        };
        if node.has_absolute_pose() {
            node.relative_span = node.span.relative_to(parent);
        }
        self.measure(id, tick_rate);
    }

    pub fn measure(&mut self, id: FrameId, tick_rate: f64) {
        let parent = self[self[id].parent].carrier();
        self[id].measure(id, parent, tick_rate);
    }
}

/// `upright`, if there is one, moved but not turned by `base`.
fn stack(base: Pose, upright: Option<Pose>) -> Pose {
    upright.map_or(base, |upright| Pose { position: base.position + upright.position, ..upright })
}
