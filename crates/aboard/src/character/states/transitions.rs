//! Which state follows which. Grips and seats involve others, and so begin and end in phases of their own.

use glam::DVec3;

use super::{Controller, Mode};
use crate::Event;
use crate::space::tolerances::{EPSILON, LIFT_SPEED};

impl Controller<'_> {
    /// Before the default step: what input and surroundings ask for.
    #[inline]
    pub(super) fn choose_state(&mut self) {
        match self.own.mode {
            Mode::Grab(_) => {}
            Mode::Float if !self.ride.is_weightless() => self.own.mode = Mode::Fall,
            _ if self.wants_jump && self.can_jump() => self.jump(self.own.settings.jump_speed, true),
            _ if self.ride.is_weightless() => {
                self.leave_ground();
                self.own.mode = Mode::Float;
            }
            _ => {
                if self.ride.rider.ground.is_some() && self.is_lifted() {
                    self.leave_ground();
                }
            }
        }
    }

    #[inline]
    pub fn can_jump(&self) -> bool {
        match self.own.mode {
            Mode::Idle | Mode::Walk => self.own.settings.jump_speed > 0.0,
            Mode::Fall | Mode::Slide { .. } => self.own.timers.coyote > 0.0,
            _ => false,
        }
    }

    /// Takes to the air, with no grace for a jump.
    pub fn leave_ground(&mut self) {
        if self.ride.rider.ground.is_some() {
            self.ride.leave_ground();
        }
        if matches!(self.own.mode, Mode::Idle | Mode::Walk) {
            self.own.mode = Mode::Fall;
        }
        self.own.timers.coyote = 0.0;
    }

    /// After anything that may have found or lost the ground.
    #[inline]
    pub fn follow_ground(&mut self) {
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

    #[inline]
    pub(super) fn tick_timers(&mut self) {
        let (timers, pressed) = (&mut self.own.timers, self.own.controls.jump_pressed);
        self.wants_jump = pressed || timers.jump_buffer > 0.0;
        for timer in [&mut timers.coyote, &mut timers.jump_buffer, &mut timers.jammed, &mut timers.yielding] {
            *timer = if *timer > self.ride.dt + EPSILON { *timer - self.ride.dt } else { 0.0 };
        }
        if pressed {
            timers.jump_buffer = self.own.settings.jump_buffer;
        }
    }

    /// Whether a force, root motion, an effect or a rope takes it off the ground.
    #[inline]
    fn is_lifted(&mut self) -> bool {
        let up = self.ride.sweep.up;
        (self.ride.gravity() + self.outside_push()).dot(up) > 0.0
            || self.root_motion().dot(up) > LIFT_SPEED * self.ride.dt
            || (self.own.extras.is_some() && self.is_lifted_by_extras())
    }

    /// A [`launch`](Self::launch) that spends the press of jump.
    pub fn jump(&mut self, speed: f64, held: bool) {
        self.launch(speed, held);
        self.wants_jump = false;
        self.own.timers.jump_buffer = 0.0;
        self.ride.sweep.scratch.events.push(Event::Jumped { character: self.id });
    }

    /// Leaves at `speed` along up, relative to what it stood on. While `held`, letting go of jump cuts it short.
    pub fn launch(&mut self, speed: f64, held: bool) {
        self.leave_ground();
        self.ride.renew_carry();
        self.ride.rider.velocity += self.ride.sweep.up * (speed - self.rising());
        self.own.mode = Mode::Jump { held };
    }
}
