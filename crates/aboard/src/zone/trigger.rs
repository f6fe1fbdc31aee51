//! Finds who is in each trigger at the end of a tick, and who passed through one.

use glam::DVec3;

use super::{Role, VolumeNode};
use crate::collision::{Aabb, Body, Bounds, SLOP, swept_bounds};
use crate::frame::{Drive, Moment};
use crate::movement::{Form, Rider};
use crate::world::{Scene, Zone};
use crate::{Event, FrameId, Layers, Object, VolumeId, World};

/// Metres of overlap that count, so that whoever rests against a trigger does not flicker in it.
const DEPTH: f64 = SLOP / 2.0;

impl World {
    pub(crate) fn update_triggers(&mut self) {
        if !self.cache.index.has(Role::Trigger) && self.state.overlaps.is_empty() {
            return;
        }
        let mut touched = std::mem::take(&mut self.cache.touched_triggers);
        let scene = self.scene();
        for (who, rider, form, layers) in self.state.riders() {
            scene.triggers_met(rider, form, layers, |volume, inside| {
                let carrier = &scene.stage.frames[scene.stage.volumes[volume].volume.placement.frame];
                if !matches!(carrier.drive, Drive::Crate(id) if who == id.into()) {
                    touched.push((volume, who, inside));
                }
            });
        }
        for &body in self.state.bodies.nodes.keys() {
            scene.triggers_around(body, |volume| touched.push((volume, body.into(), true)));
        }
        touched.sort_unstable();
        let (before, events) = (&mut self.state.overlaps, &mut self.events);
        for &(volume, who) in before.iter() {
            if touched.binary_search(&(volume, who, true)).is_err() {
                events.push(Event::Exited { who, volume });
            }
        }
        for &(volume, who, inside) in touched.iter().filter(|new| before.binary_search(&(new.0, new.1)).is_err()) {
            events.push(Event::Entered { who, volume });
            events.extend((!inside).then_some(Event::Exited { who, volume }));
        }
        before.clear();
        before.extend(touched.drain(..).filter(|met| met.2).map(|met: (VolumeId, Object, bool)| (met.0, met.1)));
        self.cache.touched_triggers = touched;
    }
}

impl Scene<'_> {
    /// Reports each trigger that a frame's solids end the tick in, but for those that it carries.
    fn triggers_around(&self, frame: FrameId, mut report: impl FnMut(VolumeId)) {
        let (frames, solids) = (&self.stage.frames, &self.stage.solids);
        let Some(own) = solids.of(frame) else { return };
        for zone in self.index.zones_in(own.bounds.placed(&frames[frame].span.to)) {
            let Zone::Volume(id) = zone else { continue };
            let VolumeNode { volume, region } = &self.stage.volumes[id];
            let applies = volume.role == Role::Trigger && !frames.is_within(volume.placement.frame, frame);
            let Some(shape) = region.shape.as_ref().filter(|_| applies) else { continue };
            let trigger = Body::new(shape.placed(&frames.pose_in(volume.placement.frame, frame, Moment::END)));
            let mut inside = false;
            let near = own.near(|bounds| bounds.overlaps(&trigger.bounds)).map(|id| &solids.nodes[id]);
            for node in near.filter(|node| volume.mask.meets(node.solid.layers)) {
                node.parts_in(&trigger.bounds, |part| {
                    inside = inside || trigger.is_within(-DEPTH, DVec3::ZERO, &node.primitive(part));
                });
            }
            if inside {
                report(id);
            }
        }
    }

    /// Reports each trigger that the rider touched in this tick, and whether it ended there.
    fn triggers_met(&self, rider: &Rider, form: Form, layers: Layers, mut report: impl FnMut(VolumeId, bool)) {
        let (frames, start, end) = (&self.stage.frames, rider.before.position, rider.now.position);
        let route = Aabb::new(start.min(end), start.max(end)).padded(form.reach());
        for zone in self.index.zones_in(swept_bounds(&frames[rider.frame], &route)) {
            let Zone::Volume(id) = zone else { continue };
            let node = &self.stage.volumes[id];
            let (Role::Trigger, true, Some(shape)) =
                (node.volume.role, node.volume.mask.meets(layers), &node.region.shape)
            else {
                continue;
            };
            let [from, to] =
                [Moment::START, Moment::END].map(|at| frames.pose_in(node.volume.placement.frame, rider.frame, at));
            let (body, shape) = (form.body(&rider.now), shape.placed(&to));
            if body.is_within(-DEPTH, end, &shape) {
                report(id, true);
                continue;
            }
            // Where it began, as the trigger saw it. One that began inside was told of then.
            let began = to.point(from.inverse_point(start));
            if began != end
                && !body.is_within(-DEPTH, began, &shape)
                && body.cast(end, began - end, &shape, body.separation(end, &shape)).is_some()
            {
                report(id, false);
            }
        }
    }
}
