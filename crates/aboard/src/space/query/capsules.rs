//! Where queries find characters, which are no part of the scene.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock};

use crate::space::collision::{Aabb, Bounds, Corridor, Primitive, swept_bounds};
use crate::space::edits::Edits;
use crate::space::frame::{Frames, Moment};
use crate::space::trees::PackedTree;
use crate::{CharacterId, FrameId, Layers};

/// Building the tree costs about as much as so many searches from end to end. A game that asks less often never pays for it.
const SCANS_A_BUILD: u32 = 4;
/// Among so few a search from end to end is the quicker.
const FEW: u32 = 4;

/// A character, as a query meets it.
pub(crate) struct Capsule {
    pub id: CharacterId,
    pub layers: Layers,
    pub frame: FrameId,
    /// In that frame.
    pub shape: Primitive,
}

/// The characters, by their slots.
pub(crate) trait CapsuleSource: Sync {
    fn slots(&self) -> u32;

    fn edited_slots(&self) -> &Edits;

    /// Its frame, and its bounds there all through the last tick. None if queries meet nothing in that slot.
    fn whereabouts(&self, slot: u32) -> Option<(FrameId, Aabb)>;

    fn capsule(&self, slot: u32, moment: Moment) -> Option<Capsule>;

    /// The frame and the user id of one that was met.
    fn describe(&self, id: CharacterId) -> (FrameId, u64);
}

/// A tree of the characters. It is a cache, built by the queries that need it.
#[derive(Default)]
pub(crate) struct CapsuleIndex {
    built: RwLock<Option<Built>>,
    /// Since it was last built.
    scans: AtomicU32,
}

struct Built {
    tree: PackedTree,
    /// The counts of edits then.
    of_characters: u64,
    of_frames: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Capsules<'a> {
    pub source: &'a dyn CapsuleSource,
    pub index: &'a CapsuleIndex,
}

impl CapsuleIndex {
    /// For when all have moved.
    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

impl Capsules<'_> {
    /// Visits, once each, those that may touch a corridor of the world. `visit` answers with the fraction beyond which it wants none.
    pub(super) fn visit(
        &self,
        frames: &Frames,
        moment: Moment,
        corridor: &Corridor,
        visit: &mut dyn FnMut(Capsule) -> f64,
    ) {
        let (slabs, mut nearest) = (corridor.slabs(), 1.0);
        let mut try_slot = |slot: u32| {
            let bounds = self.source.whereabouts(slot).map(|(frame, own)| match frame {
                FrameId::WORLD => own,
                _ => own.placed(&frames.pose_at(frame, moment)),
            });
            if bounds.is_some_and(|bounds| slabs.touches_within(nearest, &bounds)) {
                nearest = self.source.capsule(slot, moment).map_or(nearest, &mut *visit);
            }
            nearest
        };
        if self.source.slots() > FEW {
            if self.visit_by_tree(frames, corridor, &mut try_slot) {
                return;
            }
            if self.index.scans.fetch_add(1, Ordering::Relaxed) >= SCANS_A_BUILD {
                self.build(frames);
            }
        }
        (0..self.source.slots()).for_each(|slot| _ = try_slot(slot));
    }

    /// False if there is no tree that is new enough.
    fn visit_by_tree(&self, frames: &Frames, corridor: &Corridor, visit: &mut impl FnMut(u32) -> f64) -> bool {
        let Ok(built) = self.index.built.try_read() else { return false };
        let built = built.as_ref().filter(|built| built.of_frames == frames.nodes.edits().count());
        let Some((built, edited)) =
            built.and_then(|it| Some((it, self.source.edited_slots().since(it.of_characters)?)))
        else {
            return false;
        };
        let mut nearest = 1.0;
        for (place, slot) in edited.clone().enumerate() {
            if !edited.clone().take(place).any(|earlier| earlier == slot) {
                nearest = visit(slot);
            }
        }
        built.tree.visit_along(corridor, |slot| {
            if !edited.clone().any(|it| it == slot) {
                nearest = visit(slot);
            }
            nearest
        });
        true
    }

    fn build(&self, frames: &Frames) {
        self.index.scans.store(0, Ordering::Relaxed);
        let in_world = |(frame, own): (FrameId, Aabb)| match frame {
            FrameId::WORLD => own,
            _ => swept_bounds(&frames[frame], &own).union(&own.placed(&frames[frame].pose)),
        };
        let bounds: Vec<Option<Aabb>> =
            (0..self.source.slots()).map(|slot| self.source.whereabouts(slot).map(in_world)).collect();
        let slots = (0..self.source.slots()).filter(|&slot| bounds[slot as usize].is_some());
        let tree = PackedTree::new(slots, |slot| bounds[slot as usize].unwrap_or(Aabb::new_invalid()), 1);
        let (of_characters, of_frames) = (self.source.edited_slots().count(), frames.nodes.edits().count());
        *self.index.built.write().unwrap_or_else(PoisonError::into_inner) =
            Some(Built { tree, of_characters, of_frames });
    }
}
