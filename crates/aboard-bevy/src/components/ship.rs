//! Engines, propellers and fins.

use std::array::from_fn;

use bevy::prelude::*;

use crate::{ToAboard, ToBevy};

/// The engines of a [`Body`](crate::Body), which the sitter of a [`Seat`](crate::Seat) on it flies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ship {
    /// Newtons, at most, along each of its own axes.
    pub thrust: Vec3,
    /// Newton metres, at most, about each of its own axes.
    pub torque: Vec3,
    /// Its flight assist, if that is on.
    pub assist: Option<Assist>,
    /// Its propellers.
    pub thrusters: [Option<Thruster>; 4],
    /// Its keels and rudders.
    pub fins: [Option<Fin>; 4],
}

/// A propeller, which works only under water. Its throttle is the part of the helm's direction that is along its force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thruster {
    /// Metres from the body's origin.
    pub position: Vec3,
    /// Newtons at full throttle, in the body's axes.
    pub force: Vec3,
}

impl Thruster {
    /// One that pushes with `force` at `position`.
    pub fn new(position: impl Into<Vec3>, force: impl Into<Vec3>) -> Self {
        Self { position: position.into(), force: force.into() }
    }
}

/// A flat plate that resists moving across the water: a keel or a rudder.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Debug, PartialEq)]
#[non_exhaustive]
pub struct Fin {
    /// Metres from the body's origin.
    pub position: Vec3,
    /// Square metres.
    pub area: f32,
    /// Across the plate, in the body's axes.
    pub normal: Vec3,
    /// Degrees that it turns by at full yaw.
    pub steering: f32,
}

impl Fin {
    /// An upright plate along the hull, of so many square metres.
    pub fn keel(position: impl Into<Vec3>, area: f32) -> Self {
        Self::read(aboard::Fin::keel(position.into().to_aboard(), area.into()))
    }

    /// The same, turned up to 35 degrees by the helm.
    pub fn rudder(position: impl Into<Vec3>, area: f32) -> Self {
        Self::read(aboard::Fin::rudder(position.into().to_aboard(), area.into()))
    }

    fn to_core(self) -> aboard::Fin {
        let mut fin = aboard::Fin::keel(self.position.to_aboard(), self.area.into());
        fin.normal = self.normal.to_aboard();
        fin.steering = self.steering.into();
        fin
    }

    fn read(fin: aboard::Fin) -> Self {
        Self {
            position: fin.position.to_bevy(),
            area: fin.area as f32,
            normal: fin.normal.to_bevy(),
            steering: fin.steering as f32,
        }
    }
}

/// Flight assist: input asks for a speed and a turn, and with none the ship hovers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assist {
    /// Metres a second that full input asks for.
    pub speed: f32,
    /// Degrees a second that full steering asks for.
    pub turn: f32,
}

impl Ship {
    /// Engines with no flight assist: input is the share of their thrust and torque that they give.
    pub fn new(thrust: impl Into<Vec3>, torque: impl Into<Vec3>) -> Self {
        Self { thrust: thrust.into(), torque: torque.into(), ..default() }
    }

    /// One with no engines but its propellers, and with up to four of those and of fins.
    pub fn boat<const T: usize, const F: usize>(thrusters: [Thruster; T], fins: [Fin; F]) -> Self {
        const { assert!(T <= 4 && F <= 4, "a ship has up to four thrusters and four fins") };
        let (thrusters, fins) =
            (from_fn(|place| thrusters.get(place).copied()), from_fn(|place| fins.get(place).copied()));
        Self { thrusters, fins, ..default() }
    }

    pub(super) fn to_core(self) -> aboard::Ship {
        let mut ship = aboard::Ship::new(self.thrust.to_aboard(), self.torque.to_aboard());
        ship.thrusters =
            self.thrusters.map(|it| it.map(|it| aboard::Thruster::new(it.position.to_aboard(), it.force.to_aboard())));
        ship.fins = self.fins.map(|fin| fin.map(Fin::to_core));
        self.assist.map_or(ship, |assist| ship.assisted(assist.speed.into(), assist.turn.into()))
    }

    pub(super) fn read(ship: aboard::Ship) -> Self {
        Self {
            thrust: ship.thrust.to_bevy(),
            torque: ship.torque.to_bevy(),
            assist: ship.assist.map(|assist| Assist { speed: assist.speed as f32, turn: assist.turn as f32 }),
            thrusters: ship.thrusters.map(|it| it.map(|it| Thruster::new(it.position.to_bevy(), it.force.to_bevy()))),
            fins: ship.fins.map(|fin| fin.map(Fin::read)),
        }
    }

    /// Turns on [`Assist`].
    #[must_use]
    pub fn assisted(self, speed: f32, turn: f32) -> Self {
        Self { assist: Some(Assist { speed, turn }), ..self }
    }
}
