//! A body during a tick: what acts on it, and where that takes it if it touches nothing.

use std::sync::Arc;

use aboard_math::{Pose, rotation};
use glam::{DQuat, DVec3};

use super::build::Build;
use super::mass::Mass;
use super::node::{BodyNode, Wrench};
use super::ship::{Flight, Helm};
use crate::frame::{FrameNode, Moment, Twist};
use crate::world::Scene;
use crate::zone::Spot;
use crate::{Body, FrameId, Layers, check};

/// Radians in a tick. A frame's poses cannot tell half a turn from the way back.
const MAX_TURN: f64 = 2.0;
/// Radians in one step of free rotation.
const FINE_TURN: f64 = 0.05;

/// How far a member has got in its space's part of the tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Asleep,
    Awake,
    /// Its contacts have been found.
    Searched,
}

/// Vectors are in the axes of its space.
pub(super) struct Member {
    pub id: FrameId,
    pub space: FrameId,
    pub settings: Body,
    pub build: Arc<Build>,
    /// With its riders and cargo, in its own coordinates.
    pub mass: Mass,
    pub start: Pose,
    /// At the centre of `mass`.
    pub velocity: Twist,
    pub gravity: DVec3,
    pub acceleration: DVec3,
    pub torque: DVec3,
    /// Newton seconds that its contacts gave it in all.
    pub jolt: DVec3,
    pub progress: Progress,
    /// Where the tick takes its centre, and how it turns it.
    pub shift: DVec3,
    pub turn: DQuat,
}

impl Member {
    pub fn new(id: FrameId, frame: &FrameNode, node: &BodyNode, build: Arc<Build>) -> Self {
        Self {
            id,
            space: frame.parent,
            settings: node.settings,
            mass: build.volume * node.settings.density,
            build,
            start: frame.relative,
            velocity: node.velocity,
            gravity: DVec3::ZERO,
            acceleration: DVec3::ZERO,
            torque: DVec3::ZERO,
            jolt: DVec3::ZERO,
            progress: if node.rest.is_asleep() { Progress::Asleep } else { Progress::Awake },
            shift: DVec3::ZERO,
            turn: DQuat::IDENTITY,
        }
    }

    /// Kilograms, without riders and cargo.
    pub fn own_mass(&self) -> f64 {
        self.build.volume.amount * self.settings.density
    }

    pub fn centre(&self) -> DVec3 {
        self.start.point(self.mass.centre)
    }

    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity.at(point - self.centre())
    }

    /// The spot of its centre in its space.
    pub fn spot(&self, scene: &Scene, moment: Moment) -> Spot {
        let layers = self.build.pieces.first().map(|piece| scene.stage.solids.nodes[piece.solid].solid.layers);
        let pose = if moment == Moment::START { self.start } else { self.end() };
        Spot { frame: self.space, point: pose.point(self.mass.centre), moment, layers: layers.unwrap_or(Layers::FIRST) }
    }

    pub fn end(&self) -> Pose {
        if self.turn == DQuat::IDENTITY {
            return Pose { position: self.start.position + self.shift, ..self.start };
        }
        let arm = self.start.vector(self.mass.centre);
        let rotation = (self.turn * self.start.rotation).normalize();
        Pose { position: self.start.position + (self.shift + arm - rotation * self.mass.centre), rotation }
    }

    /// Once its load is known: takes in impulses and damping, and guesses that it keeps the velocity that they leave.
    pub fn set_out(&mut self, impulse: Wrench, dt: f64) {
        self.velocity = self.velocity.shifted(self.start.vector(self.mass.centre));
        if impulse != Wrench::default() {
            self.velocity.linear += self.start.vector(impulse.total()) / self.mass.amount;
            self.velocity.angular += self.start.vector(self.mass.inertia().inverse() * impulse.about(self.mass.centre));
            self.progress = Progress::Awake;
        }
        self.velocity.linear *= libm::exp(-self.settings.linear_damping * dt);
        self.velocity.angular *= libm::exp(-self.settings.angular_damping * dt);
        self.limit_speed(dt);
        (self.shift, self.turn) = (self.velocity.linear * dt, turn_by(self.velocity.angular * dt));
    }

    pub fn limit_speed(&mut self, dt: f64) {
        let Twist { linear, angular } = self.velocity;
        self.velocity = Twist {
            linear: linear.clamp_length_max(check::MAX_SPEED),
            angular: angular.clamp_length_max(MAX_TURN / dt),
        };
    }

    /// Sums gravity, the game's forces, its engines and water. Its space has already moved.
    pub fn feel(&mut self, scene: &Scene, node: &mut BodyNode, helm: Option<Helm>, dt: f64) {
        let (frames, spot) = (&scene.stage.frames, self.spot(scene, Moment::START));
        let outside = |frame| !frames.is_within(frame, self.id);
        // Reading the field half a tick ahead keeps an orbit from gaining energy.
        let pull = scene.pull_among(&spot, self.shift / 2.0, None, outside);
        self.gravity = pull.acceleration * self.settings.gravity_scale;
        if let Some(interior) = scene.interior_at(&spot, |frame| frames.is_within(self.space, frame)) {
            self.gravity += scene.lurch_in(interior, &spot);
        }

        let wrench = std::mem::take(&mut node.force);
        let (mut force, mut torque) = (wrench.total(), wrench.about(self.mass.centre));
        if let Some(ship) = self.settings.ship {
            let own = |vector| self.start.inverse_vector(vector);
            let velocity = Twist { linear: own(self.velocity.linear), angular: own(self.velocity.angular) };
            let flight = Flight { mass: &self.mass, velocity, gravity: own(self.gravity), landed: node.landed, dt };
            let burn = ship.burn(helm.or(node.helm), &flight);
            if burn != (DVec3::ZERO, DVec3::ZERO) {
                (force, torque, node.rest) = (force + burn.0, torque + burn.1, Default::default());
            }
        }
        let (lift, righting) = self.buoyancy(scene, dt);
        let (force, torque) = (self.start.vector(force) + lift, self.start.vector(torque) + righting);
        if (force, torque) != (DVec3::ZERO, DVec3::ZERO) {
            self.progress = Progress::Awake;
        }
        // More than reaches the limits of speed in one tick would only overflow the solver.
        self.acceleration = self.gravity + (force / self.mass.amount).clamp_length_max(check::MAX_SPEED / dt);
        self.torque = torque;
        if torque != DVec3::ZERO {
            let winding = (self.mass.inertia().inverse() * self.start.inverse_vector(torque)).length();
            self.torque *= (MAX_TURN / (dt * dt * winding)).min(1.0);
        }
    }

    /// A tick in which it touches nothing. A fall is exact, and angular momentum is kept.
    pub fn fly(&mut self, dt: f64) {
        self.shift = (self.velocity.linear + self.acceleration * (dt / 2.0)) * dt;
        self.velocity.linear += self.acceleration * dt;
        if (self.velocity.angular, self.torque) == (DVec3::ZERO, DVec3::ZERO) {
            return;
        }
        // In its own axes.
        let (inertia, mut axes) = (self.mass.inertia(), self.start.rotation);
        let inverse = inertia.inverse();
        let spin = |momentum: DVec3| (inverse * momentum).clamp_length_max(MAX_TURN / dt);
        let mut momentum = inertia * (axes.conjugate() * self.velocity.angular);
        let steps = (self.velocity.angular.length() * dt / FINE_TURN).ceil().max(1.0);
        let step = dt / steps;
        for _ in 0..steps as u32 {
            momentum += axes.conjugate() * self.torque * (step / 2.0);
            // Turning at the mean of the spins before and after, which depends on itself, also keeps its energy.
            let refine = |turn: DQuat, _| turn_by(spin(momentum.midpoint(turn.conjugate() * momentum)) * step);
            let turn = (0..4).fold(DQuat::IDENTITY, refine);
            axes = (axes * turn).normalize();
            momentum = turn.conjugate() * momentum + axes.conjugate() * self.torque * (step / 2.0);
        }
        (self.turn, self.velocity.angular) = (axes * self.start.rotation.conjugate(), axes * spin(momentum));
    }
}

fn turn_by(radians: DVec3) -> DQuat {
    if radians == DVec3::ZERO { DQuat::IDENTITY } else { rotation::from_turn(radians * 1.0_f64.to_degrees()) }
}
