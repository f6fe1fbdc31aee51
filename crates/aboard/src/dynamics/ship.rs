//! Engines, flight assist and pilots.

use aboard_math::IntoVector;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::mass::Mass;
use super::space::pose_within;
use super::{Fin, MAX_FORCE, Reader, Thruster};
use crate::kinematic::Place;
use crate::space::check;
use crate::space::frame::{Moment, Twist};
use crate::{CharacterId, Error, FrameId, Seat, Space};

/// Seconds in which assist closes most of a gap in velocity or spin. Shorter feels twitchy.
const RESPONSE: f64 = 0.25;

/// The engines of a [`Body`](crate::Body). The sitter of a [`Seat`] on it flies it, or else
/// [`BodyMut::fly`](crate::BodyMut::fly).
///
/// ```
/// # use aboard::{Body, Ship};
/// let engines = Ship::new([100e3, 300e3, 200e3], [400e3; 3]).assisted(40.0, 45.0);
/// let shuttle = Body::new().mass(12_000.0).ship(engines);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ship {
    /// Newtons, at most, along each of its own axes.
    pub thrust: DVec3,
    /// Newton metres, at most, about each of its own axes.
    pub torque: DVec3,
    /// Its flight assist, if that is on.
    pub assist: Option<Assist>,
    /// Its propellers.
    #[serde(default)]
    pub thrusters: [Option<Thruster>; 4],
    /// Its keels and rudders.
    #[serde(default)]
    pub fins: [Option<Fin>; 4],
}

/// Flight assist. See [`Ship::assisted`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assist {
    /// Metres a second, within the frame that carries the ship, that full input asks for.
    pub speed: f64,
    /// Degrees a second that full steering asks for.
    pub turn: f64,
}

/// What a ship is asked to do, in its own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Helm {
    pub direction: DVec3,
    pub steer: DVec3,
}

impl Helm {
    pub fn new(direction: DVec3, steer: DVec3) -> Self {
        let [direction, steer] = [direction, steer].map(|it| it.clamp(DVec3::NEG_ONE, DVec3::ONE));
        Self { direction, steer }
    }
}

/// What a ship's instruments say, in its own axes.
pub(super) struct Flight<'a> {
    pub mass: &'a Mass,
    /// Within its space, at the centre of mass.
    pub velocity: Twist,
    pub gravity: DVec3,
    pub landed: bool,
    pub dt: f64,
}

impl Ship {
    /// Engines that give at most `thrust` newtons along, and `torque` newton metres about, each of the ship's own
    /// axes, either way. Input is the share of that which they give.
    pub fn new(thrust: impl IntoVector, torque: impl IntoVector) -> Self {
        Self {
            thrust: thrust.into_vector(),
            torque: torque.into_vector(),
            assist: None,
            thrusters: [None; 4],
            fins: [None; 4],
        }
    }

    /// One with no engines but the [thrusters](Self::thrusters) that it is given.
    ///
    /// ```
    /// # use aboard::{Body, Fin, Ship, Thruster};
    /// let screw = Thruster::new([0.0, -0.5, 3.0], [0.0, 0.0, -6e3]);
    /// let fins = [Fin::keel([0.0, -0.8, 0.0], 2.0), Fin::rudder([0.0, -0.5, 3.2], 0.5)];
    /// let launch = Body::new().mass(3000.0).ship(Ship::boat().thrusters([screw]).fins(fins));
    /// ```
    pub fn boat() -> Self {
        Self::new(DVec3::ZERO, DVec3::ZERO)
    }

    /// Gives it up to four propellers, which work only under water.
    #[must_use]
    pub fn thrusters<const N: usize>(self, thrusters: [Thruster; N]) -> Self {
        const { assert!(N <= 4, "a ship has up to four thrusters") };
        Self { thrusters: std::array::from_fn(|place| thrusters.get(place).copied()), ..self }
    }

    /// Gives it up to four keels and rudders, which work only under water.
    #[must_use]
    pub fn fins<const N: usize>(self, fins: [Fin; N]) -> Self {
        const { assert!(N <= 4, "a ship has up to four fins") };
        Self { fins: std::array::from_fn(|place| fins.get(place).copied()), ..self }
    }

    /// Turns on flight assist: input is then the share of `speed` metres a second, and of `turn` degrees a second,
    /// that the engines work toward, against gravity too. So with no input it hovers, and once landed it idles. With
    /// nobody at the helm it stops turning and keeps its velocity.
    #[must_use]
    pub fn assisted(self, speed: f64, turn: f64) -> Self {
        Self { assist: Some(Assist { speed, turn }), ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        self.thrusters.iter().flatten().try_for_each(Thruster::check)?;
        self.fins.iter().flatten().try_for_each(Fin::check)?;
        for (name, most) in [("thrust", self.thrust), ("torque", self.torque)] {
            most.to_array().into_iter().try_for_each(|axis| check::range(name, axis, 0.0, MAX_FORCE).map(drop))?;
        }
        let Assist { speed, turn } = self.assist.unwrap_or(Assist { speed: 0.0, turn: 0.0 });
        check::range("speed", speed, 0.0, check::MAX_SPEED).and(check::range("turn", turn, 0.0, 3600.0)).map(drop)
    }

    /// The force and the torque of its engines.
    pub(super) fn burn(&self, helm: Option<Helm>, flight: &Flight) -> (DVec3, DVec3) {
        let Helm { direction, steer } = helm.unwrap_or_default();
        let Some(Assist { speed, turn }) = self.assist else { return (direction * self.thrust, steer * self.torque) };
        let sinking = direction.normalize_or_zero().dot(flight.gravity.normalize_or_zero()) > 0.7;
        if flight.landed && steer == DVec3::ZERO && (direction == DVec3::ZERO || sinking) {
            return (DVec3::ZERO, DVec3::ZERO);
        }
        // The last of a gap closes at once, so that a ship comes truly to rest.
        let closing = |gap: DVec3| gap / if gap.length() < 1e-4 { flight.dt } else { RESPONSE.max(flight.dt) };
        let Twist { linear, angular } = flight.velocity;
        let wanted = if helm.is_some() { direction.clamp_length_max(1.0) * speed } else { linear };
        let (mass, inertia) = (flight.mass.amount, flight.mass.inertia());
        let force = within(self.thrust, -flight.gravity * mass, closing(wanted - linear) * mass);
        let turning = inertia * closing(steer * turn.to_radians() - angular);
        (force, within(self.torque, angular.cross(inertia * angular), turning))
    }
}

/// `first`, and as much of `second` as the limit on each axis leaves room for. Shortening it as a whole keeps a ship
/// on its course when one engine is the weaker.
fn within(limit: DVec3, first: DVec3, second: DVec3) -> DVec3 {
    let first = first.clamp(-limit, limit);
    let room = limit - first * second.signum();
    let shares = (0..3).filter(|&axis| room[axis] > 0.0).map(|axis| room[axis] / second[axis].abs());
    (first + second * shares.fold(1.0, f64::min)).clamp(-limit, limit)
}

impl Reader<'_> {
    pub fn pilot_of(&self, ship: FrameId) -> Option<(CharacterId, &Seat)> {
        let aboard = |seat: &Seat| self.bodies.carriers(&self.stage.frames, seat.placement.frame).next() == Some(ship);
        self.seats.iter().find_map(|(_, seat)| Some((seat.occupant.filter(|_| seat.flies && aboard(seat))?, seat)))
    }

    /// The direction and the steering that its pilot, or else the game, asks for.
    pub fn helm_of(&self, ship: FrameId) -> Option<[DVec3; 2]> {
        let helm = self.pilot_helm(ship).or(self.bodies.nodes.get(&ship)?.helm)?;
        Some([helm.direction, helm.steer])
    }

    /// What a ship's pilot asks of it.
    pub(super) fn pilot_helm(&self, ship: FrameId) -> Option<Helm> {
        let ((pilot, seat), frames) = (self.pilot_of(ship)?, &self.stage.frames);
        let (node, frame) = (&self.characters[pilot], seat.placement.frame);
        let (controls, seat) = (&node.own.controls, seat.pose(frames));
        // Looking around must not change where forward is.
        let place = Place { gaze: node.rider.now.gaze, ..Place::new(seat) };
        let direction = match controls.input.space {
            // It is what input has unless the game says otherwise, and a helm has no use for the world's axes.
            Space::World => seat.vector(controls.input.direction),
            _ => controls.wish(&place, node.own.pitch[1], &frames[frame].span.from),
        };
        let wish = direction + place.up * controls.rise();
        let mount = pose_within(frames, frame, ship, Moment::START);
        Some(Helm::new(mount.vector(wish), mount.vector(seat.vector(controls.input.steer))))
    }
}
