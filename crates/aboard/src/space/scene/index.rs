//! Finds the frames and zones near a place in the world.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::summary::FrameSummary;
use super::{Change, Stage};
use crate::space::collision::{Aabb, Bounds, SweptTree, swept_bounds};
use crate::space::frame::Moment;
use crate::space::id::Id;
use crate::space::zone::Role;
use crate::{FieldId, FrameId, SolidId, VolumeId};

/// So few changes are quicker to go through than to build a tree of.
const FEW_CHANGES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Zone {
    Field(FieldId),
    Volume(VolumeId),
    /// A grid with liquid in it.
    Liquid(SolidId),
}

/// How far the index is behind the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Lag {
    None,
    /// The game has moved a frame. The last tick is still as indexed.
    Poses,
    #[default]
    Things,
}

#[derive(Default)]
pub(crate) struct Index {
    lag: Lag,
    /// By the frame's index.
    frames: SweptTree,
    /// Likewise, each frame that has solids and their bounds there: kept side by side, since every tick reads them all.
    solid_frames: Vec<Option<(FrameId, Aabb)>>,
    solid_frame_count: usize,
    /// How many of them were put in the tree one by one, which makes a worse tree than building it does.
    inserted: usize,
    /// The first `indexed_changes` of the stage's changes.
    changes: SweptTree,
    indexed_changes: usize,
    stale_zones: bool,
    /// By the place in `zone_list`, which has each zone's frame and its bounds there.
    zones: SweptTree,
    zone_list: Vec<(Zone, FrameId, Aabb)>,
    zones_by_frame: BTreeMap<FrameId, Vec<u32>>,
    boundless_fields: Vec<FieldId>,
    ground_gravity: BTreeMap<FrameId, FieldId>,
    roles: [bool; 4],
    /// Some interior lets its frame's acceleration through.
    felt: bool,
    /// By the frame's index; each is filled by the first character that asks.
    summaries: Vec<OnceLock<FrameSummary>>,
}

impl Index {
    pub fn note_new_things(&mut self) {
        self.lag = Lag::Things;
        self.forget_changes();
    }

    pub fn note_moved_frame(&mut self) {
        self.lag = self.lag.max(Lag::Poses);
    }

    pub fn note_new_zones(&mut self) {
        self.stale_zones = true;
    }

    pub fn forget_changes(&mut self) {
        self.indexed_changes = 0;
    }

    /// Takes in an edit to the solids of one frame.
    pub fn update_frame(&mut self, stage: &Stage, frame: FrameId) {
        if self.lag == Lag::Things {
            return;
        }
        let leaf = frame.index();
        if self.solid_frames.len() <= leaf as usize {
            self.solid_frames.resize(leaf as usize + 1, None);
        }
        let new = stage.solids.of(frame).map(|solids| (frame, solids.bounds));
        let old = std::mem::replace(&mut self.solid_frames[leaf as usize], new);
        self.solid_frame_count = self.solid_frame_count + usize::from(new.is_some()) - usize::from(old.is_some());
        self.inserted += usize::from(new.is_some() && old.is_none());
        match new {
            Some((_, bounds)) => self.frames.update_one(leaf, swept_bounds(&stage.frames[frame], &bounds)),
            None => self.frames.remove(leaf),
        }
    }

    /// Takes in an edit to a solid of `frame` that may be, or have been, a grid with liquid in it.
    pub fn update_liquid(&mut self, stage: &Stage, id: SolidId, frame: FrameId) {
        let known = self.zones_of(frame).find(|&(zone, _)| zone == Zone::Liquid(id)).map(|(_, bounds)| bounds);
        let wet = stage.solids.nodes.get(id).filter(|node| node.solid.grid().is_some_and(|grid| grid.has_liquid()));
        self.stale_zones |= known != wet.map(|node| node.measure());
    }

    /// Takes in what was added and removed.
    pub fn refresh(&mut self, stage: &Stage) {
        if self.lag == Lag::Things {
            self.rebuild(stage);
            self.lag = Lag::Poses;
        } else if self.stale_zones {
            self.rebuild_zones(stage);
        }
    }

    /// Takes in a new tick's motion.
    pub fn advance(&mut self, stage: &Stage) {
        if self.inserted > FEW_CHANGES.max(self.solid_frame_count / 2) {
            self.solid_frames.clear();
            self.lag = Lag::Things;
        }
        let rebuilt = self.lag == Lag::Things;
        self.refresh(stage);
        if !rebuilt {
            self.refit(stage);
        }
        self.lag = Lag::None;
        self.indexed_changes = if stage.changes.len() > FEW_CHANGES { stage.changes.len() } else { 0 };
        if self.indexed_changes > 0 {
            self.changes.rebuild((0..).zip(stage.changes.iter().map(Change::region)));
        }
    }

    /// Takes in a change to the tick's motion of any frames. For more than a few it is quicker than following each.
    pub fn refit(&mut self, stage: &Stage) {
        let stirred = |frame: FrameId| stage.frames[frame].stirred();
        let moved = self.solid_frames.iter().flatten().filter(|(id, _)| stirred(*id));
        self.frames.update(moved.map(|(id, own)| (id.index(), swept_bounds(&stage.frames[*id], own))));
        self.zones
            .update(zone_leaves(&self.zone_list, stage).filter(|leaf| stirred(self.zone_list[leaf.0 as usize].1)));
    }

    /// Takes in a change to the tick's motion of `root` and all below it.
    pub fn follow(&mut self, stage: &mut Stage, root: FrameId) {
        if self.lag == Lag::Things {
            return;
        }
        stage.frames.walk(root, |frames, id| {
            if let Some(Some((_, own))) = self.solid_frames.get(id.index() as usize) {
                self.frames.update_one(id.index(), swept_bounds(&frames[id], own));
            }
            for &leaf in self.zones_by_frame.get(&id).into_iter().flatten() {
                self.zones.update_one(leaf, swept_bounds(&frames[id], &self.zone_list[leaf as usize].2));
            }
        });
    }

    fn rebuild(&mut self, stage: &Stage) {
        let solid_frames = || stage.frames.nodes.ids().filter_map(|id| Some((id, stage.solids.of(id)?.bounds)));
        let swept = solid_frames().map(|(id, own)| (id.index(), swept_bounds(&stage.frames[id], &own)));
        if solid_frames().map(|(id, _)| id).eq(self.solid_frames.iter().flatten().map(|(id, _)| *id)) {
            // As after a rollback. The old tree is nearly right, and refitting it is much cheaper.
            self.frames.update(swept);
        } else {
            self.frames.rebuild(swept);
            self.inserted = 0;
        }
        self.solid_frames.clear();
        self.solid_frames.resize(stage.frames.nodes.slot_count(), None);
        solid_frames().for_each(|(id, own)| self.solid_frames[id.index() as usize] = Some((id, own)));
        self.solid_frame_count = self.solid_frames.iter().flatten().count();
        self.rebuild_zones(stage);
    }

    fn rebuild_zones(&mut self, stage: &Stage) {
        self.stale_zones = false;
        self.zone_list.clear();
        (self.boundless_fields, self.ground_gravity, self.zones_by_frame, self.roles) = Default::default();
        for (id, node) in stage.fields.iter() {
            let frame = node.field.placement.frame;
            match &node.region.shape {
                _ if node.field.on_touch => drop(self.ground_gravity.entry(frame).or_insert(id)),
                Some(shape) => self.zone_list.push((Zone::Field(id), frame, shape.bounds())),
                None => self.boundless_fields.push(id),
            }
        }
        self.felt = stage.volumes.iter().any(|(_, node)| node.volume.felt > 0.0);
        for (id, node) in stage.volumes.iter() {
            self.roles[node.volume.role as usize] = true;
            self.zone_list.extend(
                node.region.shape.iter().map(|shape| (Zone::Volume(id), node.volume.placement.frame, shape.bounds())),
            );
        }
        for (id, node) in
            stage.solids.nodes.iter().filter(|(_, node)| node.solid.grid().is_some_and(|grid| grid.has_liquid()))
        {
            self.roles[Role::Water as usize] = true;
            self.zone_list.push((Zone::Liquid(id), node.frame(), node.measure()));
        }
        for (leaf, zone) in (0..).zip(&self.zone_list) {
            self.zones_by_frame.entry(zone.1).or_default().push(leaf);
        }
        self.zones.rebuild(zone_leaves(&self.zone_list, stage));
    }

    /// Visits the frames whose solids' bounds pass `near`, in no promised order.
    #[inline]
    pub fn visit_frames(
        &self,
        stage: &Stage,
        moment: Moment,
        near: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(FrameId),
    ) {
        if self.lag == Lag::None || (self.lag == Lag::Poses && moment != Moment::Now) {
            self.frames.near(near).filter_map(|leaf| self.solid_frames[leaf as usize]).for_each(|(id, _)| visit(id));
            return;
        }
        for (id, node) in stage.frames.nodes.iter() {
            let bounds =
                |own: &Aabb| if moment == Moment::Now { own.placed(&node.pose) } else { swept_bounds(node, own) };
            if stage.solids.of(id).is_some_and(|own| near(&bounds(&own.bounds))) {
                visit(id);
            }
        }
    }

    /// Makes empty room for this many frames' summaries.
    pub fn reset_summaries(&mut self, frames: usize) {
        self.summaries.clear();
        self.summaries.resize_with(frames, OnceLock::new);
    }

    #[inline]
    pub(super) fn summary_slot(&self, frame: FrameId) -> Option<&OnceLock<FrameSummary>> {
        self.summaries.get(frame.index() as usize)
    }

    #[inline]
    pub fn has_solids_only_on(&self, frame: FrameId) -> bool {
        let own = matches!(self.solid_frames.get(frame.index() as usize), Some(Some(_)));
        self.solid_frame_count == usize::from(own)
    }

    #[inline]
    pub fn zones_in(&self, region: Aabb) -> impl Iterator<Item = Zone> {
        self.zones.near(move |bounds| bounds.overlaps(&region)).map(|leaf| self.zone_list[leaf as usize].0)
    }

    /// The same, each with its frame and its bounds there.
    pub fn placed_zones_in(&self, region: Aabb) -> impl Iterator<Item = (Zone, FrameId, Aabb)> {
        self.zones.near(move |bounds| bounds.overlaps(&region)).map(|leaf| self.zone_list[leaf as usize])
    }

    /// The changes that overlap a region of the world, in no promised order.
    pub fn changes_in<'a>(&'a self, stage: &'a Stage, region: Aabb) -> impl Iterator<Item = &'a Change> {
        let tree = (self.indexed_changes > 0).then(|| self.changes.near(move |bounds| bounds.overlaps(&region)));
        let later = stage.changes.iter().skip(self.indexed_changes);
        let indexed = tree.into_iter().flatten().filter_map(|leaf| stage.changes.get(leaf as usize));
        indexed.chain(later.filter(move |change| change.region().overlaps(&region)))
    }

    #[inline]
    pub fn has(&self, role: Role) -> bool {
        self.roles[role as usize]
    }

    #[cfg(feature = "bodies")]
    pub fn has_felt_interior(&self) -> bool {
        self.felt
    }

    /// The zones of one frame, each with its bounds there.
    pub fn zones_of(&self, frame: FrameId) -> impl Iterator<Item = (Zone, Aabb)> {
        let leaves = self.zones_by_frame.get(&frame).into_iter().flatten();
        leaves.map(|&leaf| self.zone_list[leaf as usize]).map(|(zone, _, bounds)| (zone, bounds))
    }

    pub fn boundless_fields(&self) -> &[FieldId] {
        &self.boundless_fields
    }

    #[inline]
    pub fn has_ground_gravity(&self) -> bool {
        !self.ground_gravity.is_empty()
    }

    pub fn ground_gravity(&self, frame: FrameId) -> Option<FieldId> {
        self.ground_gravity.get(&frame).copied()
    }
}

fn zone_leaves(zones: &[(Zone, FrameId, Aabb)], stage: &Stage) -> impl Iterator<Item = (u32, Aabb)> {
    (0..).zip(zones).map(|(leaf, (_, frame, bounds))| (leaf, swept_bounds(&stage.frames[*frame], bounds)))
}
