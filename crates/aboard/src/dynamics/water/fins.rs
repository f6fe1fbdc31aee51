//! What drives and steers a boat. Each acts at its own point of the hull, and only while that is under water.

use aboard_math::{IntoVector, rotation};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::DENSITY;
use crate::dynamics::contact::Track;
use crate::dynamics::member::Member;
use crate::dynamics::roster::Context;
use crate::dynamics::space::pose_within;
use crate::dynamics::{Helm, MAX_FORCE, Ship};
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::zone::Location;
use crate::{Error, FrameId};

/// A short plate's coefficient of force, for each radian of its angle of attack.
const LIFT_SLOPE: f64 = 3.0;
/// The most of its slip across the water that one fin stops in a tick. All four together then never turn it back.
const MOST_IN_A_TICK: f64 = 0.25;

/// A propeller. Its throttle is the part of the helm's direction that is along its force.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "propeller", alias = "outboard")]
pub struct Thruster {
    /// Metres in the body's frame.
    pub position: DVec3,
    /// Newtons at full throttle, in the body's axes.
    pub force: DVec3,
}

impl Thruster {
    /// One that pushes with `force` at `position`.
    pub fn new(position: impl IntoVector, force: impl IntoVector) -> Self {
        Self { position: position.into_vector(), force: force.into_vector() }
    }

    pub(in crate::dynamics) fn check(&self) -> Result<(), Error> {
        check::vector("position", self.position, check::MAX_SIZE)
            .and(check::vector("force", self.force, MAX_FORCE))
            .map(drop)
    }
}

/// A flat plate that resists moving across the water: a keel or a rudder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "rudder", alias = "keel", alias = "hydrofoil")]
pub struct Fin {
    /// Metres in the body's frame.
    pub position: DVec3,
    /// Square metres.
    pub area: f64,
    /// Across the plate, in the body's axes.
    pub normal: DVec3,
    /// Degrees that it turns by about the body's Y at full yaw. It turns the way that steers the boat as asked, going ahead.
    pub steering: f64,
}

impl Fin {
    /// An upright plate along the hull, of so many square metres.
    pub fn keel(position: impl IntoVector, area: f64) -> Self {
        Self { position: position.into_vector(), area, normal: DVec3::X, steering: 0.0 }
    }

    /// The same, turned up to 35 degrees by the helm.
    pub fn rudder(position: impl IntoVector, area: f64) -> Self {
        Self { steering: 35.0, ..Self::keel(position, area) }
    }

    pub(in crate::dynamics) fn check(&self) -> Result<(), Error> {
        check::vector("position", self.position, check::MAX_SIZE).and(check::direction("normal", self.normal))?;
        check::range("area", self.area, 0.0, 1e6).and(check::range("steering", self.steering, 0.0, 90.0)).map(drop)
    }
}

impl Member {
    pub(in crate::dynamics) fn work_thrusters_and_fins(&mut self, cx: &Context, ship: &Ship, helm: Helm) {
        for thruster in ship.thrusters.iter().flatten() {
            let throttle = helm.direction.dot(thruster.force.normalize_or_zero()).clamp(-1.0, 1.0);
            if throttle != 0.0 && self.slip_at(cx, thruster.position).is_some() {
                self.forces.burning = true;
                self.push_at(thruster.force * throttle, thruster.position);
            }
        }
        for fin in ship.fins.iter().flatten() {
            let Some(slip) = self.slip_at(cx, fin.position) else { continue };
            let angle = -helm.steer.y * fin.steering.copysign(fin.position.z - self.mass.centre.z);
            let normal = rotation::about(DVec3::Y, angle) * fin.normal.normalize_or_zero();
            // Newtons for each metre a second across it.
            let resistance = 0.5 * DENSITY * fin.area * LIFT_SLOPE * slip.length();
            let most = MOST_IN_A_TICK * self.mass.felt_at(fin.position, normal) / cx.dt;
            self.push_at(normal * (-slip.dot(normal) * resistance.min(most)), fin.position);
        }
    }

    /// Both are in its own coordinates.
    fn push_at(&mut self, force: DVec3, point: DVec3) {
        self.forces.outer.add_at(self.start.vector(force), self.start.vector(point - self.mass.centre));
    }

    /// How a point of it moves through the water, in its own axes. None if that point is dry.
    fn slip_at(&self, cx: &Context, own: DVec3) -> Option<DVec3> {
        let point = self.start.point(own);
        // As for one who stands on the world, no interior keeps the water from it.
        let (water, flow) = cx.scene.flow_at(&Location { point, ..self.spot() }, Some(FrameId::WORLD))?;
        if self.frame.is_some_and(|own| cx.frames.is_within(water, own)) {
            return None;
        }
        let carried = Track::of_frame(cx, water, self.home, point, (0.0, cx.dt)).velocity.linear;
        let flow = carried + pose_within(cx.frames, water, self.home, Moment::START).vector(flow);
        Some(self.start.inverse_vector(self.motion.velocity.at(point - self.centre) - flow))
    }
}
