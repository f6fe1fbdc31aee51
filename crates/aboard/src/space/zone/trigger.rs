//! The triggers that a shape or a frame's solids touch in a tick.

use glam::DVec3;

use super::{Role, VolumeNode};
use crate::space::collision::{Aabb, Body, Bounds, Corridor, swept_bounds};
use crate::space::frame::Moment;
use crate::space::scene::{Scene, Zone};
use crate::space::tolerances::TRIGGER_DEPTH;
use crate::{FrameId, Layers, VolumeId};

/// A body that was turned aside within the last tick.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "bodies"), expect(dead_code))]
pub(crate) struct Detour {
    pub body: FrameId,
    /// The share of the tick at which it was, and how far it then was from its frame's straight way, in the world.
    pub share: f64,
    pub offset: DVec3,
}

impl Scene<'_> {
    /// Reports each trigger that the solids of one of a body's frames touched in this tick, and whether they ended
    /// there. The triggers that the body carries are left out.
    pub fn triggers_swept(
        &self,
        (body, frame): (FrameId, FrameId),
        detours: &[Detour],
        mut report: impl FnMut(VolumeId, bool),
    ) {
        let frames = &self.stage.frames;
        let Some(own) = self.stage.solids.of(frame) else { return };
        let aside = detours.iter().fold(0.0, |most, detour| detour.offset.length().max(most));
        for zone in self.index.zones_in(swept_bounds(&frames[frame], &own.bounds).padded(aside)) {
            let Zone::Volume(id) = zone else { continue };
            let VolumeNode { volume, region, .. } = &self.stage.volumes[id];
            let applies = volume.role == Role::Trigger && !frames.is_within(volume.placement.frame, body);
            let Some(shape) = region.shape.as_ref().filter(|_| applies) else { continue };
            let end = frames.pose_in(volume.placement.frame, frame, Moment::END);
            let trigger = Body::new(shape.placed(&end));
            if self.is_met((frame, volume.mask), &trigger, DVec3::ZERO, DVec3::ZERO) {
                report(id, true);
                continue;
            }
            // The solids stay where they ended, and the trigger makes up for where it saw them before.
            let middle = own.bounds.center();
            let trigger_at = |share: f64, offset: DVec3| {
                let then = frames.pose_at(frame, Moment::Tick(share)).point(middle) + offset;
                middle - end.point(frames.pose_at(volume.placement.frame, Moment::Tick(share)).inverse_point(then))
            };
            let is_still = detours.is_empty() && frames.move_together(frame, volume.placement.frame);
            let mut stops = detours.iter().rev().map(|it| (it.share, it.offset)).chain([(0.0, DVec3::ZERO)]);
            let mut from = DVec3::ZERO;
            let mut passes = |(share, offset)| {
                let to = trigger_at(share, offset);
                self.is_met((frame, volume.mask), &trigger, std::mem::replace(&mut from, to), to)
            };
            if !is_still && stops.any(&mut passes) {
                report(id, false);
            }
        }
    }

    /// Whether a trigger meets a frame's solids on the way between two offsets in that frame.
    fn is_met(&self, (frame, mask): (FrameId, Layers), trigger: &Body, from: DVec3, to: DVec3) -> bool {
        let (solids, corridor) =
            (&self.stage.solids, Corridor { start: trigger.bounds.moved(from), travel: to - from });
        let near = solids.of(frame).into_iter().flat_map(|own| own.near(|bounds| corridor.touches(bounds)));
        near.map(|id| &solids.nodes[id]).filter(|node| mask.meets(node.solid.blocking_layers())).any(|node| {
            let mut met = false;
            node.parts_along(&corridor, |part| {
                let part = node.primitive(part);
                let is_passed = || trigger.cast(from, to - from, &part, trigger.separation(from, &part)).is_some();
                met = met || if from == to { trigger.is_within(-TRIGGER_DEPTH, from, &part) } else { is_passed() };
                1.0
            });
            met
        })
    }

    /// Reports each trigger that a shape touched as it went from `start` to `end` in this tick, and whether it ended there.
    pub fn triggers_met(
        &self,
        (frame, start, end): (FrameId, DVec3, DVec3),
        reach: f64,
        body: impl Fn() -> Body,
        layers: Layers,
        mut report: impl FnMut(VolumeId, bool),
    ) {
        let frames = &self.stage.frames;
        let route = Aabb::new(start.min(end), start.max(end)).padded(reach);
        for zone in self.index.zones_in(swept_bounds(&frames[frame], &route)) {
            let Zone::Volume(id) = zone else { continue };
            let node = &self.stage.volumes[id];
            let (Role::Trigger, true, Some(shape)) =
                (node.volume.role, node.volume.mask.meets(layers), &node.region.shape)
            else {
                continue;
            };
            let [from, to] =
                [Moment::START, Moment::END].map(|at| frames.pose_in(node.volume.placement.frame, frame, at));
            let (body, shape) = (body(), shape.placed(&to));
            if body.is_within(-TRIGGER_DEPTH, end, &shape) {
                report(id, true);
                continue;
            }
            // Where it began, as the trigger saw it. One that began inside was told of then.
            let began = to.point(from.inverse_point(start));
            if began != end
                && !body.is_within(-TRIGGER_DEPTH, began, &shape)
                && body.cast(end, began - end, &shape, body.separation(end, &shape)).is_some()
            {
                report(id, false);
            }
        }
    }
}
