//! Climbing, swimming, floating and a game's own states.

mod climbing;
mod custom;
mod floating;
mod leaving;
mod swimming;

use aboard::glam::DVec3;
use aboard::{CharacterId, Event, Frame, Input, Motion, Rotator, Shape, Space, State, Volume};

use crate::support::*;
use crate::yard::{Yard, toward};

/// On the side of a wall that begins at `x`, and is faced along +X.
fn ladder(x: f64, bottom: f64, top: f64, depth: f64) -> Volume {
    let shape = Shape::cuboid([1.0, top - bottom, depth]);
    Volume::ladder(shape).at([x - depth / 2.0, (bottom + top) / 2.0, 0.0]).rotated(Rotator::from_yaw(-90.0))
}

impl Yard {
    /// Metres a second in the deck's axes, over the next second.
    fn pace(&mut self, who: CharacterId) -> DVec3 {
        let start = self.feet(who);
        self.play(1.0);
        self.feet(who) - start
    }
}
