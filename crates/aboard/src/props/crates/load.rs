//! Keeps a crate from carrying its load into solids, which its own move knows nothing of.

use crate::character::Mode;
use crate::kinematic::Rider;
use crate::props::Props;
use crate::space::frame::{Drive, Frames};
use crate::space::tolerances::TOPPLED_COS;
use crate::{CrateId, Event, FrameId, Object};

impl Props<'_> {
    /// Passes to a crate's own carrier whoever that crate must not carry through this tick, and so on down a stack.
    pub(super) fn shed_loads(&mut self) {
        for index in 0..self.characters.slot_count() as u32 {
            while let Some((id, node)) = self.characters.at_index(index)
                && node.own.enabled
                && node.own.is_stepped()
                && !matches!(node.own.mode, Mode::Pilot(_))
                && let Some(base) = self.unfit_base(node.rider.frame)
            {
                let (rider, base) = (&mut self.characters[id].rider, &self.crates[base].rider);
                self.events.push(drop_off(id.into(), rider, base, &self.scene.stage.frames));
            }
        }
        for index in 0..self.crates.slot_count() as u32 {
            while let Some((id, node)) = self.crates.at_index(index)
                && self.steps_crate(id)
                && let Some(base) = self.unfit_base(node.rider.frame)
            {
                let (base, rider) = (self.crates[base].rider.clone(), &mut self.crates[id].rider);
                // It has not moved in this tick yet.
                rider.before = rider.now;
                self.events.push(drop_off(id.into(), rider, &base, &self.scene.stage.frames));
                self.place_crate(id);
            }
        }
    }

    /// The crate that is `frame`, if it would swing its load through the floor as it turns to a new up.
    fn unfit_base(&mut self, frame: FrameId) -> Option<CrateId> {
        let Drive::Crate(id) = self.scene.stage.frames[frame].drive else { return None };
        self.with_crate(id, |ride| ride.rider.now.up.dot(ride.sweep.up) < TOPPLED_COS).then_some(id)
    }
}

fn drop_off(who: Object, rider: &mut Rider, base: &Rider, frames: &Frames) -> Event {
    let (from, to) = (rider.frame, base.frame);
    rider.change_frame(to, frames);
    (rider.ground, rider.velocity) = (None, rider.velocity + base.velocity);
    Event::ChangedFrame { who, from, to }
}
