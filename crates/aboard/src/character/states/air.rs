//! Jump, fall and slide.

use glam::DVec3;

use super::{Controller, Mode};
use crate::Object;
use crate::kinematic::{SlideMode, approach, level};
use crate::space::tolerances::NEGLIGIBLE;

/// Metres a second at which one who comes down on another's head slips off it.
const SLIP: f64 = 1.0;

impl Controller<'_> {
    pub(super) fn fall(&mut self) {
        let up = self.ride.sweep.up;
        if self.own.mode == (Mode::Jump { held: true })
            && !self.own.controls.input.jump
            && !self.own.controls.jump_pressed
        {
            self.ride.rider.velocity -= up * (self.rising().max(0.0) * (1.0 - self.own.settings.jump_cut));
            self.own.mode = Mode::Jump { held: false };
        }
        self.steer();
        let steep = self.fly(self.ride.gravity() + self.outside_push(), SlideMode::Falling);
        self.slip_off_heads();
        let jumping = matches!(self.own.mode, Mode::Jump { .. }) && self.rising() > 0.0;
        if !jumping {
            self.own.mode = steep.map_or(Mode::Fall, |normal| Mode::Slide { normal });
        }
    }

    /// Metres a second along up, relative to what it left.
    pub(super) fn rising(&self) -> f64 {
        (self.ride.rider.velocity - self.ride.rider.drift).dot(self.ride.sweep.up)
    }

    fn steer(&mut self) {
        let (direction, strength) = self.wish.normalize_and_length();
        if strength < NEGLIGIBLE {
            return;
        }
        let (speed, up) = (self.own.settings.walk_speed * self.pace() * strength, self.ride.sweep.up);
        let own = level(self.ride.rider.velocity - self.ride.rider.drift, up);
        // Steering the way that it is already flying never slows it.
        let target = direction * speed.max(own.dot(direction));
        let mut change = approach(own, target, self.own.settings.air_acceleration * self.ride.dt) - own;
        if let Mode::Slide { normal } = self.own.mode {
            // Leaning into a slope must not hold it there.
            let downhill = level(normal, up).normalize_or_zero();
            change -= downhill * change.dot(downhill).min(0.0);
        }
        self.ride.rider.velocity += change;
    }

    fn slip_off_heads(&mut self) {
        let (rider, up) = (&mut *self.ride.rider, self.ride.sweep.up);
        let head =
            rider.contacts.iter().find(|it| matches!(it.object, Object::Character(_)) && it.normal.dot(up) > 0.7);
        if let Some(head) = head.filter(|_| rider.ground.is_none()) {
            let away: DVec3 = level(head.normal, up).normalize_or(rider.now.forward());
            rider.velocity += away * (SLIP - (rider.velocity - rider.drift).dot(away)).max(0.0);
        }
    }
}
