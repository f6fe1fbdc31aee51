//! Idle, walk and crouch: velocity is drawn toward the wish, so whatever else changed it fades out.

use glam::DVec3;

use super::Controller;
use crate::kinematic::{approach, level};
use crate::space::tolerances::EPSILON;

impl Controller<'_> {
    #[inline]
    pub(super) fn walk(&mut self) {
        let wish = self.wish_in_a_jam();
        let (settings, up, dt) = (&self.own.settings, self.ride.sweep.up, self.ride.dt);
        let (velocity, push) = (self.ride.rider.velocity, level(self.outside_push(), up));
        // A steady force is a drift, not one more acceleration, which the feet would cancel whole.
        let target = wish * (settings.walk_speed * self.pace()) + push * settings.start_time;
        // A velocity that is only rounding must not make the first step a braking one.
        let slowing = velocity.dot(target - velocity) < -EPSILON;
        let mut rate = settings.acceleration(settings.walk_speed, slowing) * self.ride.grip();
        if push != DVec3::ZERO {
            rate += push.length();
        }
        self.ride.rider.velocity = approach(velocity, target, rate * dt);
        self.walk_at_velocity();
        self.notice_jam();
    }
}
