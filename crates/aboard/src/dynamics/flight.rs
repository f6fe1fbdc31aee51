//! The motion of a body that nothing touches.

use aboard_math::Pose;
use glam::{DMat3, DQuat, DVec3};

use super::member::{Member, turn_by};
use crate::space::check;
use crate::space::frame::Twist;

/// Radians in one step of free rotation, and the most steps in a tick.
const FINE_TURN: f64 = 0.05;
const MAX_STEPS: f64 = 1024.0;

/// Whether it is the same about every axis, as a ball's or a cube's is. Such a body keeps its spin.
fn is_isotropic(inertia: DMat3) -> bool {
    inertia.abs_diff_eq(DMat3::IDENTITY * inertia.x_axis.x, 1e-12 * inertia.x_axis.x)
}

/// How a body with these `axes` turns in so many seconds, and its spin then. Without torque it keeps both its angular
/// momentum and its energy.
fn tumble(inertia: DMat3, axes: DQuat, spin: DVec3, torque: DVec3, seconds: f64) -> (DQuat, DVec3) {
    if torque == DVec3::ZERO && (spin == DVec3::ZERO || is_isotropic(inertia)) {
        return (turn_by(spin * seconds), spin);
    }
    // In its own axes.
    let inverse = inertia.inverse();
    let spin_of = |momentum: DVec3| (inverse * momentum).clamp_length_max(check::MAX_SPEED.to_radians());
    let (mut momentum, mut now) = (inertia * (axes.conjugate() * spin), axes);
    let steps = (spin.length() * seconds / FINE_TURN).ceil().clamp(1.0, MAX_STEPS);
    let step = seconds / steps;
    for _ in 0..steps as u32 {
        momentum += now.conjugate() * torque * (step / 2.0);
        // Turning at the mean of the spins before and after, which depends on itself, is what keeps its energy.
        let refine = |turn: DQuat, _| turn_by(spin_of(momentum.midpoint(turn.conjugate() * momentum)) * step);
        let turn = (0..4).fold(DQuat::IDENTITY, refine);
        now = (now * turn).normalize();
        momentum = turn.conjugate() * momentum + now.conjugate() * torque * (step / 2.0);
    }
    (now * axes.conjugate(), now * spin_of(momentum))
}

impl Member {
    /// A whole tick with no contact. A fall is exact.
    pub fn fly(&mut self, dt: f64) {
        let (pose, velocity) = self.flight(dt);
        self.motion.velocity = velocity;
        self.put_at(pose);
    }

    /// Where that would leave it, and how fast.
    pub fn flight(&self, dt: f64) -> (Pose, Twist) {
        let (velocity, acceleration) = (self.motion.velocity, self.motion.acceleration.linear);
        let shift = (velocity.linear + acceleration * (dt / 2.0)) * dt;
        let torque = self.net_torque(dt);
        let (turn, spin) = tumble(self.mass.inertia(), self.pose.rotation, velocity.angular, torque, dt);
        (self.pose_turned(shift, turn), Twist { linear: velocity.linear + acceleration * dt, angular: spin })
    }

    /// Takes the solver's motion of the last `seconds` into its pose.
    ///
    /// The solver holds inertia still in space. Here the spin turns with the body, and then changes within the body
    /// as it would have in free flight. Neither step changes its energy.
    pub fn catch_up(&mut self, seconds: f64) {
        let (before, inertia) = (self.pose.rotation, self.mass.inertia());
        self.put_at(self.pose_now());
        let spin = self.motion.velocity.angular;
        if self.pose.rotation == before || is_isotropic(inertia) {
            return;
        }
        let (turn, later) = tumble(inertia, before, spin, DVec3::ZERO, seconds);
        self.motion.velocity.angular = self.pose.rotation * (turn * before).conjugate() * later;
    }
}
