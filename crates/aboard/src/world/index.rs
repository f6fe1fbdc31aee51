//! Finds the frames and zones near a place in the world.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::Stage;
use super::outlook::Outlook;
use crate::collision::{Aabb, Bounds, SweptTree, swept_bounds};
use crate::frame::Moment;
use crate::id::Id;
use crate::zone::Role;
use crate::{FieldId, FrameId, SolidId, VolumeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// By the place in `solid_frames`, which lists the frames that have solids, in order.
    frames: SweptTree,
    solid_frames: Vec<FrameId>,
    /// Of each one's solids, in its own coordinates: kept side by side, since every tick reads them all.
    solid_bounds: Vec<Aabb>,
    /// By the place in `zone_list`, which has each zone's frame and its bounds there.
    zones: SweptTree,
    zone_list: Vec<(Zone, FrameId, Aabb)>,
    zones_by_frame: BTreeMap<FrameId, Vec<u32>>,
    boundless_fields: Vec<FieldId>,
    ground_gravity: BTreeMap<FrameId, FieldId>,
    roles: [bool; 4],
    /// By the frame's index; each is filled by the first character that asks.
    outlooks: Vec<OnceLock<Outlook>>,
}

impl Index {
    pub fn note_new_things(&mut self) {
        self.lag = Lag::Things;
    }

    pub fn note_moved_frame(&mut self) {
        self.lag = self.lag.max(Lag::Poses);
    }

    /// Takes in what was added and removed.
    pub fn refresh(&mut self, stage: &Stage) {
        if self.lag == Lag::Things {
            self.rebuild(stage);
            self.lag = Lag::Poses;
        }
    }

    /// Takes in a new tick's motion.
    pub fn advance(&mut self, stage: &Stage) {
        if self.lag == Lag::Things {
            self.rebuild(stage);
        } else {
            let stirred = |frame: FrameId| stage.frames[frame].stirred();
            let moved = (0..).zip(self.solid_frames.iter().zip(&self.solid_bounds)).filter(|leaf| stirred(*leaf.1.0));
            self.frames.update(moved.map(|(leaf, (&id, own))| (leaf, swept_bounds(&stage.frames[id], own))));
            self.zones
                .update(zone_leaves(&self.zone_list, stage).filter(|leaf| stirred(self.zone_list[leaf.0 as usize].1)));
        }
        self.lag = Lag::None;
    }

    /// Takes in a change to the tick's motion of `root` and all below it.
    pub fn follow(&mut self, stage: &mut Stage, root: FrameId) {
        if self.lag == Lag::Things {
            return;
        }
        let solids = &stage.solids;
        stage.frames.walk(root, |frames, id| {
            if let (Some(own), Ok(leaf)) = (solids.of(id), self.solid_frames.binary_search(&id)) {
                self.frames.update_one(leaf as u32, swept_bounds(&frames[id], &own.bounds));
            }
            for &leaf in self.zones_by_frame.get(&id).into_iter().flatten() {
                self.zones.update_one(leaf, swept_bounds(&frames[id], &self.zone_list[leaf as usize].2));
            }
        });
    }

    fn rebuild(&mut self, stage: &Stage) {
        let solid_frames = || stage.frames.nodes.ids().filter(|&id| stage.solids.of(id).is_some());
        self.solid_bounds.clear();
        self.solid_bounds.extend(solid_frames().filter_map(|id| Some(stage.solids.of(id)?.bounds)));
        let swept = solid_frames().zip(&self.solid_bounds).map(|(id, own)| swept_bounds(&stage.frames[id], own));
        if solid_frames().eq(self.solid_frames.iter().copied()) {
            // As after a rollback or a dug block. The old tree is nearly right, and refitting it is much cheaper.
            self.frames.update((0..).zip(swept));
        } else {
            self.solid_frames.clear();
            self.solid_frames.extend(solid_frames());
            self.frames.rebuild(swept);
        }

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
        self.zones.rebuild(zone_leaves(&self.zone_list, stage).map(|leaf| leaf.1));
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
            self.frames.near(near).for_each(|leaf| visit(self.solid_frames[leaf as usize]));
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

    /// Makes empty room for this many frames' outlooks.
    pub fn reset_outlooks(&mut self, frames: usize) {
        self.outlooks.clear();
        self.outlooks.resize_with(frames, OnceLock::new);
    }

    #[inline]
    pub(super) fn outlook_slot(&self, frame: FrameId) -> Option<&OnceLock<Outlook>> {
        self.outlooks.get(frame.index() as usize)
    }

    #[inline]
    pub fn has_solids_only_on(&self, frame: FrameId) -> bool {
        self.solid_frames.iter().take(2).all(|&id| id == frame)
    }

    #[inline]
    pub fn zones_in(&self, region: Aabb) -> impl Iterator<Item = Zone> {
        self.zones.near(move |bounds| bounds.overlaps(&region)).map(|leaf| self.zone_list[leaf as usize].0)
    }

    #[inline]
    pub fn has(&self, role: Role) -> bool {
        self.roles[role as usize]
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
