//! A state of the game's own.

use glam::DVec3;

use super::{Controller, Mode};
use crate::Input;
use crate::character::controls::Controls;
use crate::kinematic::{SlideMode, WallResponse, level};
use crate::space::tolerances::{EPSILON, NEGLIGIBLE};

impl Controller<'_> {
    pub(super) fn custom(&mut self) {
        let Mode::Custom(state) = &self.own.mode else { return };
        let (up, dt, gravity) = (self.ride.sweep.up, self.ride.dt, self.ride.gravity() * state.gravity_scale);
        let held = state.velocity.map(|(velocity, space)| {
            let asked = Controls { input: Input::walk(velocity).in_space(space), ..Controls::default() };
            let velocity = asked.wish(&self.ride.rider.now, self.own.pitch[1], self.frame_pose());
            if gravity == DVec3::ZERO { velocity } else { level(velocity, up) }
        });
        let lifted = held.is_some_and(|held| held.dot(up) > NEGLIGIBLE) || gravity.dot(up) > 0.0;
        if lifted && self.ride.rider.ground.is_some() {
            self.ride.leave_ground();
        }
        let (push, extra, rider) = (self.outside_push(), self.root_motion(), &mut *self.ride.rider);
        if rider.ground.is_some() {
            rider.velocity = level(held.unwrap_or(rider.velocity + push * dt), up);
            self.ride.walk(self.ride.rider.velocity * dt + level(extra, up), WallResponse::Slide);
        } else {
            if let Some(held) = held {
                let falling = if gravity == DVec3::ZERO { 0.0 } else { rider.velocity.dot(up) };
                rider.velocity = held + up * falling;
                rider.drift = DVec3::ZERO;
            }
            self.ride.fly(gravity + push, extra, SlideMode::Falling);
        }
        if let Mode::Custom(state) = &mut self.own.mode {
            state.seconds = state.seconds.map(|seconds| (seconds - dt).max(0.0));
            if state.seconds.is_some_and(|seconds| seconds < EPSILON) {
                self.own.mode = Mode::Fall;
            }
        }
    }
}
