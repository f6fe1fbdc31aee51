//! A summary of what is around one frame in a tick, worked out once for all its riders.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::{Scene, Zone};
use crate::space::collision::{Aabb, Bounds, swept_bounds};
use crate::space::frame::Moment;
use crate::space::tolerances::BOUNDS_MARGIN;
use crate::space::zone::{Gravity, Role};
use crate::{FieldId, FrameId};

/// Metres around a frame's solids that are searched for other frames: more than a usual rider's height.
pub(crate) const SURROUNDINGS: f64 = 2.5;

const EVERYWHERE: Aabb = Aabb { mins: DVec3::MIN, maxs: DVec3::MAX };

/// A few boxes that cover all that was added.
#[derive(Clone, Default)]
struct Cover(ArrayVec<Aabb, 4>);

impl Cover {
    fn add(&mut self, bounds: Aabb) {
        if self.0.try_push(bounds).is_ok() {
            return;
        }
        let distance = |known: &Aabb| known.center().distance_squared(bounds.center());
        if let Some(nearest) = self.0.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            *nearest = nearest.union(&bounds);
        }
    }

    #[inline]
    fn overlaps(&self, region: &Aabb) -> bool {
        self.0.iter().any(|bounds| bounds.overlaps(region))
    }
}

/// All is in the frame's coordinates.
#[derive(Clone)]
pub(crate) struct FrameSummary {
    /// The world's gravity and its up, unless it has none.
    world_gravity: Option<(Gravity, DVec3)>,
    /// The region whose fields are known, if the world has any, and where they are.
    surveyed: Option<Aabb>,
    fields: Cover,
    /// No other frame's solids come into this region.
    pub vacant: Aabb,
    /// Where a change, or solids or water that move against the frame, may wake a rider.
    unsettled: Cover,
    /// All that can touch the feet of a rider in this region was looked at. One outside it has lost its ground.
    watched: Aabb,
}

impl FrameSummary {
    /// Gravity and up for a rider whose centre is within `reach` of its position, if no field can have a say.
    #[inline]
    pub fn uniform_gravity(
        &self,
        position: DVec3,
        reach: f64,
        held_field: Option<FieldId>,
    ) -> Option<(Gravity, DVec3)> {
        let Some(surveyed) = &self.surveyed else { return self.world_gravity };
        let region = Aabb::new(position, position).padded(reach);
        let clear = held_field.is_none() && surveyed.encloses(&region) && !self.fields.overlaps(&region);
        self.world_gravity.filter(|_| clear)
    }

    /// Whether nothing can wake a rider that stands at `position` and is less tall than the surroundings.
    #[inline]
    pub fn is_calm_at(&self, position: DVec3) -> bool {
        let point = Aabb::new(position, position);
        self.watched.encloses(&point) && !self.unsettled.overlaps(&point)
    }
}

impl Scene<'_> {
    /// Only while no frame moves: as the characters do, and before the crates do.
    #[inline]
    pub fn summary(&self, frame: FrameId) -> Option<&FrameSummary> {
        Some(self.index.summary_slot(frame)?.get_or_init(|| self.summarise(frame)))
    }

    fn summarise(&self, frame: FrameId) -> FrameSummary {
        let pull = self.world_gravity(frame);
        let mut summary = FrameSummary {
            world_gravity: pull.up().map(|up| (pull, up)),
            surveyed: (!self.stage.fields.is_empty()).then(Aabb::new_invalid),
            fields: Cover::default(),
            vacant: Aabb::new_invalid(),
            unsettled: Cover::default(),
            watched: Aabb::new_invalid(),
        };
        if let Some(own) = self.stage.solids.of(frame) {
            summary.watched = own.bounds.padded(SURROUNDINGS / 2.0);
            self.survey(frame, own.bounds.padded(SURROUNDINGS), &mut summary);
        }
        summary
    }

    fn survey(&self, frame: FrameId, around: Aabb, summary: &mut FrameSummary) {
        let (stage, node) = (self.stage, &self.stage.frames[frame]);
        let swept = swept_bounds(node, &around);
        let from_world = node.span.from.inverse();
        let near = |in_world: &Aabb| in_world.placed(&from_world).padded(SURROUNDINGS);
        // If both move, a box of the world does not say where in this frame the other passes.
        let passing = |other: FrameId, own: &Aabb| {
            if node.moved() { EVERYWHERE } else { near(&swept_bounds(&stage.frames[other], own)) }
        };

        let mut alone = true;
        self.index.visit_frames(
            stage,
            Moment::END,
            |bounds| bounds.overlaps(&swept),
            |other| {
                alone &= other == frame;
                if let Some(solids) = stage.solids.of(other).filter(|_| !stage.frames.move_together(other, frame)) {
                    summary.unsettled.add(passing(other, &solids.bounds));
                }
            },
        );
        if alone {
            summary.vacant = around;
        }
        if stage.all_changed {
            summary.unsettled.add(EVERYWHERE);
        }
        for change in self.index.changes_in(stage, swept) {
            summary.unsettled.add(near(&change.region()));
        }
        if summary.surveyed.is_some() && self.index.boundless_fields().is_empty() {
            summary.surveyed = Some(around);
        }
        for (zone, owner, bounds) in self.index.placed_zones_in(swept) {
            match zone {
                Zone::Field(_) => {
                    let pose = stage.frames.pose_in(owner, frame, Moment::START);
                    summary.fields.add(bounds.placed(&pose).padded(BOUNDS_MARGIN));
                }
                Zone::Volume(id) if stage.volumes[id].volume.role != Role::Water => {}
                Zone::Volume(id) if stage.volumes[id].has_waves() => summary.unsettled.add(passing(owner, &bounds)),
                _ if stage.frames.move_together(owner, frame) => {}
                _ => summary.unsettled.add(passing(owner, &bounds)),
            }
        }
    }
}
