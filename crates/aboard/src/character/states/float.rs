//! Thrust where there is no gravity. With no input it coasts.

use super::Controller;
use crate::kinematic::SlideMode;

impl Controller<'_> {
    pub(super) fn float(&mut self) {
        let (controls, place) = (&self.own.controls, &self.ride.rider.now);
        let wish = controls.wish(place, self.own.pitch[1], self.frame_pose()) + place.up * controls.rise();
        let thrust = wish.clamp_length_max(1.0) * (self.own.settings.float_acceleration * self.pace());
        self.fly(thrust + self.outside_push(), SlideMode::Free);
    }
}
