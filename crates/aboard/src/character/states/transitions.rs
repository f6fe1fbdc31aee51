//! Which state follows which. Grips and seats involve others, and so begin and end in phases of their own.

use glam::DVec3;

use super::{Controller, Mode};
use crate::Event;
use crate::space::tolerances::{EPSILON, LIFT_SPEED};

/// Seconds after jumping off a ladder in which it does not take hold again.
const LADDER_PAUSE: f64 = 0.3;

impl Controller<'_> {
    /// Before the move: what input and surroundings ask for.
    #[inline]
    pub(super) fn choose_state(&mut self) {
        let wants_jump = self.tick_timers();
        self.follow_ground();
        match self.own.mode {
            Mode::Grab(_) | Mode::Pilot(_) | Mode::Custom(_) => {}
            Mode::Climb(ladder) if wants_jump => {
                self.own.timers.ladder = LADDER_PAUSE;
                self.push_off(ladder);
                self.jump(self.own.settings.jump_speed, true);
            }
            Mode::Climb(ladder) => self.stay_on_ladder(ladder),
            Mode::Swim if !self.is_in_water() => {
                self.ride.take_off();
                self.own.mode = Mode::Fall;
            }
            Mode::Swim => {
                if let Some(ladder) = self.ladder_ahead() {
                    self.own.mode = Mode::Climb(ladder);
                } else if let Some(speed) = self.leap_to_bank(wants_jump) {
                    self.jump(speed, false);
                }
            }
            Mode::Float if !self.ride.is_weightless() => self.own.mode = Mode::Fall,
            Mode::Idle | Mode::Walk if wants_jump && self.own.settings.jump_speed > 0.0 => {
                self.jump(self.own.settings.jump_speed, true);
            }
            Mode::Fall | Mode::Slide { .. } if wants_jump && self.own.timers.coyote > 0.0 => {
                self.jump(self.own.settings.jump_speed, true);
            }
            _ => self.enter_surroundings(),
        }
    }

    #[inline]
    fn enter_surroundings(&mut self) {
        let next = if let Some(ladder) = self.ladder_ahead() {
            Mode::Climb(ladder)
        } else if !matches!(self.own.mode, Mode::Jump { .. }) && self.is_deep_in_water() {
            Mode::Swim
        } else if self.ride.is_weightless() {
            Mode::Float
        } else {
            if self.ride.rider.ground.is_some() && self.is_lifted() {
                self.ride.leave_ground();
                self.own.mode = Mode::Fall;
            }
            return;
        };
        if self.ride.rider.ground.is_some() {
            self.ride.leave_ground();
        }
        (self.own.mode, self.own.timers.coyote) = (next, 0.0);
    }

    /// After anything that may have found or lost the ground.
    #[inline]
    pub(super) fn follow_ground(&mut self) {
        let moving = self.wish != DVec3::ZERO || self.own.controls.input.root_motion != DVec3::ZERO;
        match (&self.own.mode, self.ride.rider.ground.is_some()) {
            (Mode::Grab(_) | Mode::Pilot(_) | Mode::Custom(_), _) => {}
            (_, true) => {
                self.own.mode = if moving { Mode::Walk } else { Mode::Idle };
                self.own.timers.coyote = 0.0;
            }
            (Mode::Idle | Mode::Walk, false) => {
                let walked_off = !self.ride.rider.placed
                    && self.ride.rider.velocity.dot(self.ride.sweep.up) < self.own.settings.jump_speed;
                self.own.timers.coyote = if walked_off { self.own.settings.coyote_time } else { 0.0 };
                self.own.mode = Mode::Fall;
            }
            _ => {}
        }
    }

    /// Returns whether a jump is waiting.
    #[inline]
    fn tick_timers(&mut self) -> bool {
        let (timers, pressed) = (&mut self.own.timers, self.own.controls.jump_pressed);
        let waiting = pressed || timers.jump_buffer > 0.0;
        for timer in
            [&mut timers.coyote, &mut timers.jump_buffer, &mut timers.ladder, &mut timers.jammed, &mut timers.yielding]
        {
            *timer = if *timer > self.ride.dt + EPSILON { *timer - self.ride.dt } else { 0.0 };
        }
        if pressed {
            timers.jump_buffer = self.own.settings.jump_buffer;
        }
        waiting
    }

    /// Whether a force or root motion takes it off the ground.
    #[inline]
    fn is_lifted(&self) -> bool {
        let up = self.ride.sweep.up;
        (self.ride.gravity() + self.outside_push()).dot(up) > 0.0
            || self.root_motion().dot(up) > LIFT_SPEED * self.ride.dt
    }

    /// Leaves at `speed` along up, relative to what it stood on.
    fn jump(&mut self, speed: f64, held: bool) {
        if self.ride.rider.ground.is_some() {
            self.ride.leave_ground();
        }
        let (rider, up) = (&mut *self.ride.rider, self.ride.sweep.up);
        rider.velocity += up * (speed - (rider.velocity - rider.drift).dot(up));
        (self.own.mode, self.own.timers.coyote, self.own.timers.jump_buffer) = (Mode::Jump { held }, 0.0, 0.0);
        self.ride.sweep.scratch.events.push(Event::Jumped { character: self.id });
    }
}
