//! A pilot's keys, and a ship that levels itself.

use aboard::glam::DVec3;
use aboard::{CharacterId, Input, Space, World};

/// Shares of the ship's speed.
const CRUISE: f64 = 0.45;
const CLIMB: f64 = 0.25;
/// Steering for each radian of tilt.
const LEVELLING: f64 = 2.0;

/// What a pilot holds down, each from -1 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stick {
    /// Forward or back.
    pub ahead: f64,
    /// Up or down.
    pub rise: f64,
    /// Pitch up, yaw left and roll left.
    pub steer: DVec3,
    /// Full speed.
    pub boost: bool,
}

impl Stick {
    /// The input that flies the pilot's ship. Unless it is pitched or rolled, it turns its keel to the gravity outside,
    /// which is what lets anyone land on a planet.
    pub fn input(self, world: &World, pilot: CharacterId) -> Input {
        let direction = DVec3::new(0.0, self.rise * CLIMB, -self.ahead * if self.boost { 1.0 } else { CRUISE });
        let is_tilting = self.steer.x != 0.0 || self.steer.z != 0.0;
        let levelling = levelling(world, pilot).filter(|_| !is_tilting).unwrap_or_default();
        Input::walk(direction).in_space(Space::Body).steering(self.steer + levelling)
    }
}

/// None once landed, where any steering would keep the engines from idling.
fn levelling(world: &World, pilot: CharacterId) -> Option<DVec3> {
    let ship = world.bodies().find(|ship| ship.pilot() == Some(pilot) && !ship.is_landed())?;
    // At the ship's origin, its keel, which is below any gravity of the deck's own.
    let gravity = world.gravity_at(world.frame(ship.id()).ok()?.pose().position).ok()?;
    let up = world.character(pilot).ok()?.pose().inverse_vector(-gravity.try_normalize()?);
    Some(DVec3::Y.cross(up).normalize_or(DVec3::Z) * (DVec3::Y.angle_between(up) * LEVELLING).min(1.0))
}
