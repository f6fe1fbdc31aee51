//! Finds who is in each trigger at the end of a tick, and who passed through one.

use super::World;
use crate::space::frame::Drive;
use crate::{Event, Object, Role, VolumeId};

impl World {
    pub(crate) fn update_triggers(&mut self) {
        if !self.cache.index.has(Role::Trigger) && self.state.overlaps.is_empty() {
            return;
        }
        let mut touched = std::mem::take(&mut self.cache.touched_triggers);
        let scene = self.scene();
        for (who, rider, form, layers) in self.state.riders() {
            let route = (rider.frame, rider.before.position, rider.now.position);
            scene.triggers_met(
                route,
                form.reach(),
                || form.body(&rider.now),
                layers,
                |volume, inside| {
                    let frame = scene.stage.volumes[volume].volume.placement.frame;
                    let is_worn = scene.stage.frames.character_carrying(frame).is_some_and(|id| who == id.into());
                    if !is_worn && !matches!(scene.stage.frames[frame].drive, Drive::Crate(id) if who == id.into()) {
                        touched.push((volume, who, inside));
                    }
                },
            );
        }
        for &body in self.state.bodies.nodes.keys() {
            let detours = self.cache.bodies.detours_of(body);
            for limb in [body].into_iter().chain(scene.stage.frames.limbs(body)) {
                scene.triggers_swept((body, limb), detours, |volume, inside| {
                    touched.push((volume, body.into(), inside))
                });
            }
        }
        // Of a body's frames, one may be inside and another may have passed.
        touched.sort_unstable_by_key(|&(volume, who, inside)| (volume, who, !inside));
        touched.dedup_by_key(|&mut (volume, who, _)| (volume, who));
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
