//! Crates, grips and triggers.

mod grips;
mod pushing;
mod riding;
mod rooms;
mod terrain;
mod triggers;

use aboard::glam::DVec3;
use aboard::{CharacterId, Crate, CrateId, Event, Frame, Input, Motion, Release, Rotator, Solid, State};

use crate::support::*;
use crate::yard::{Yard, toward};

const PUSH: [f64; 3] = [1.0, 0.0, 0.0];
const PULL: [f64; 3] = [-1.0, 0.0, 0.0];

fn gripping(direction: [f64; 3]) -> Input {
    toward(direction).grabbing(true)
}

fn releases(events: &[Event]) -> Vec<Release> {
    events
        .iter()
        .filter_map(|event| if let Event::Released { reason, .. } = event { Some(*reason) } else { None })
        .collect()
}

impl Yard {
    #[track_caller]
    fn grab(&mut self, who: CharacterId) -> CrateId {
        self.hold(who, gripping([0.0; 3]), 0.3);
        self.view(who).held_crate().expect("no grip")
    }

    /// A crate on the origin, held from x = -1.
    #[track_caller]
    fn held_cube(&mut self) -> (CharacterId, CrateId) {
        self.cube([0.0, 0.5, 0.0]);
        let holder = self.person([-1.0, 0.0, 0.0]);
        (holder, self.grab(holder))
    }

    /// The crate's centre after each tick, in all of which the grip lasts and keeps its level gap.
    #[track_caller]
    fn haul(&mut self, who: CharacterId, direction: [f64; 3], seconds: f64) -> Vec<DVec3> {
        let held = self.view(who).held_crate().unwrap();
        let gap = |yard: &Self| (yard.centre(held) - yard.feet(who)).with_y(0.0);
        let first = gap(self);
        self.world.set_input(who, gripping(direction)).unwrap();
        let ticks = self.watch(seconds, |yard| (yard.centre(held), gap(yard), releases(yard.world.events())));
        for (centre, gap, released) in &ticks {
            assert!(
                released.is_empty() && gap.distance(first) < MM,
                "{released:?} at {centre}: gap {gap}, was {first}"
            );
        }
        ticks.into_iter().map(|tick| tick.0).collect()
    }
}
