//! The record of what has changed, and where. What is near a change wakes, and the world's readers are told of it.

use aboard_math::Pose;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{BlockChange, Scene, SceneMut, Stage};
use crate::space::check;
use crate::space::collision::{Aabb, Bounds};
use crate::space::frame::Span;
use crate::space::tolerances::WAKE_MARGIN;
use crate::{Error, FrameId, Object, SolidId};

/// With more changes than this between two ticks, all counts as changed: looking them up would cost more than waking.
const MAX_CHANGES: usize = 4096;

/// Something that was added, removed, edited or teleported.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub what: Object,
    /// The corners of a box of the world around it, as the last tick left its frame.
    low: DVec3,
    high: DVec3,
}

impl Change {
    pub fn region(&self) -> Aabb {
        Aabb { mins: self.low, maxs: self.high }
    }

    pub fn check(&self) -> Result<(), Error> {
        check::stored("change", &[self.low, self.high])
    }
}

impl Stage {
    pub fn has_changes(&self) -> bool {
        self.all_changed || !self.changes.is_empty()
    }

    pub fn clear_changes(&mut self) {
        self.all_changed = false;
        self.changes.clear();
    }

    /// Records that a thing was added or removed, or may have been edited.
    #[inline]
    pub fn record_thing(&mut self, what: impl Into<Object>) {
        let what = what.into();
        self.readers.tell(|changes| {
            changes.things.insert(what);
        });
    }

    /// Records where it was. `bounds` are in the coordinates of a frame that has `pose`. Without any, it reaches everywhere.
    fn record_region(&mut self, what: Object, pose: &Pose, bounds: Option<Aabb>) {
        match bounds {
            Some(bounds) if !self.all_changed && self.changes.len() < MAX_CHANGES => {
                let region = bounds.placed(pose).padded(WAKE_MARGIN);
                self.changes.push(Change { what, low: region.mins, high: region.maxs });
            }
            _ => {
                self.all_changed = true;
                self.changes.clear();
            }
        }
    }

    /// Records the solids and zones of `root` and of all below it, at the poses that `pose_of` picks from their spans.
    pub fn record_subtree(&mut self, root: FrameId, pose_of: fn(&Span) -> Pose) {
        let mut found = Vec::new();
        for id in self.frames.subtree(root) {
            found.extend(self.solids.of(id).map(|solids| (Object::from(id), id, Some(solids.bounds))));
        }
        let fields = self.fields.iter().map(|(id, it)| (id.into(), it.field.placement.frame, it.region.bounds()));
        let volumes = self.volumes.iter().map(|(id, it)| (id.into(), it.volume.placement.frame, it.region.bounds()));
        found.extend(fields.chain(volumes).filter(|&(_, frame, _)| self.frames.is_within(frame, root)));
        for (what, frame, bounds) in found {
            let pose = pose_of(&self.frames[frame].span);
            self.record_region(what, &pose, bounds);
        }
    }
}

impl SceneMut<'_> {
    /// For a change that has no one place, or is too tangled to locate.
    pub fn note_all_changed(&mut self) {
        self.stage.all_changed = true;
        self.stage.changes.clear();
        self.index.note_new_things();
    }

    /// For after a solid of `frame` was added, removed or edited within `bounds`.
    pub fn note_solid_changed(&mut self, id: SolidId, frame: FrameId, bounds: Aabb) {
        self.stage.record_thing(id);
        self.note_solid_region(id, frame, bounds);
    }

    /// For after blocks were set.
    pub fn note_blocks_changed(&mut self, change: BlockChange) {
        let node = &self.stage.solids.nodes[change.grid];
        let (frame, bounds) = (node.frame(), node.bounds_of_cells(change.min, change.max));
        self.note_solid_region(change.grid, frame, bounds);
        self.stage.readers.tell(|changes| changes.blocks.push(change.clone()));
    }

    fn note_solid_region(&mut self, id: SolidId, frame: FrameId, bounds: Aabb) {
        let stage = &mut *self.stage;
        let pose = stage.frames[frame].span.to;
        stage.record_region(id.into(), &pose, Some(bounds));
        self.index.update_frame(stage, frame);
        self.index.update_liquid(stage, id, frame);
    }

    /// For after a field or a volume of `frame` was added, removed or edited.
    pub fn note_zone_changed(&mut self, what: Object, frame: FrameId, bounds: Option<Aabb>) {
        let stage = &mut *self.stage;
        let pose = stage.frames[frame].span.to;
        stage.record_thing(what);
        stage.record_region(what, &pose, bounds);
        self.index.note_new_zones();
    }

    /// For after the game has moved a rider to within `reach` of a point of a frame, where it may overlap something.
    pub fn note_rider_moved(&mut self, what: Object, frame: FrameId, point: DVec3, reach: f64) {
        let pose = self.stage.frames[frame].span.to;
        self.stage.record_region(what, &pose, Some(Aabb::new(point, point).padded(reach)));
    }

    /// Wakes what is near a frame and all that it carries. A teleport calls it both before and after.
    pub fn note_frame_changed(&mut self, root: FrameId) {
        self.stage.record_thing(root);
        self.stage.record_subtree(root, |span| span.to);
    }

    /// Makes the move of a frame since the last tick a teleport.
    pub fn erase_motion(&mut self, root: FrameId) {
        self.note_frame_changed(root);
        let stage = &mut *self.stage;
        stage.frames.forget_motion(root, stage.tick_rate);
        self.index.follow(stage, root);
        self.note_frame_changed(root);
    }
}

impl Scene<'_> {
    /// Whether anything has changed within `reach` of a point of a frame.
    #[inline]
    pub fn has_changed_near(&self, frame: FrameId, point: DVec3, reach: f64) -> bool {
        if self.stage.changes.is_empty() {
            return self.stage.all_changed;
        }
        // Whoever is stepped between two ticks starts where the last one ended.
        let span = &self.stage.frames[frame].span;
        let (from, to) = (span.from.point(point), span.to.point(point));
        let region = Aabb::new(from.min(to), from.max(to)).padded(reach);
        self.index.changes_in(self.stage, region).next().is_some()
    }
}
