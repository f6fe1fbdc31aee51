//! A rope from a character to a point of any frame.
//!
//! In the air it is solved as RATTLE does (Andersen, 1983): an impulse along the rope as it starts the tick puts the character
//! on the sphere, and one along it as it ends takes out the outward speed. Unlike a projection, that keeps a swing's energy.

use glam::DVec3;

use crate::character::states::Controller;
use crate::kinematic::{Pull, SlideMode, level};
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::tolerances::TOUCH;
use crate::{Anchor, FrameId};

#[derive(Clone, Copy)]
pub(in crate::character) struct Tether {
    pub anchor: Anchor,
    /// Metres.
    pub length: f64,
}

impl Controller<'_> {
    /// Where its anchor is at the start and the end of the tick.
    fn anchor_path(&self, tether: Tether) -> [DVec3; 2] {
        let (frames, own) = (&self.ride.sweep.scene.stage.frames, self.ride.rider.frame);
        [Moment::START, Moment::END].map(|at| frames.pose_in(tether.anchor.frame, own, at).point(tether.anchor.point))
    }

    /// Whether the rope is too short to reach it on the ground.
    #[cold]
    pub(in crate::character) fn is_hoisted(&self, tether: Tether) -> bool {
        (self.anchor_path(tether)[1] - self.centre()).dot(self.ride.sweep.up) > tether.length
    }

    /// The nearest level stride that the rope allows.
    #[cold]
    pub(in crate::character) fn tethered_stride(&mut self, tether: Tether, stride: DVec3) -> DVec3 {
        let (up, dt) = (self.ride.sweep.up, self.ride.dt);
        let arm = self.centre() + stride - self.anchor_path(tether)[1];
        let (outward, distance) = level(arm, up).normalize_and_length();
        let radius = (tether.length.powi(2) - arm.dot(up).powi(2)).max(0.0).sqrt();
        if distance <= radius {
            return stride;
        }
        let share = self.share_of_pull(tether);
        let change = outward * (-share * self.ride.rider.velocity.dot(outward).clamp(0.0, (distance - radius) / dt));
        self.pull(tether, change);
        stride - outward * (share * (distance - radius))
    }

    #[cold]
    pub(in crate::character) fn fly_tethered(
        &mut self,
        tether: Tether,
        acceleration: DVec3,
        mut extra: DVec3,
        mode: SlideMode,
    ) -> Option<DVec3> {
        let ([start, end], dt, share) = (self.anchor_path(tether), self.ride.dt, self.share_of_pull(tether));
        let (outward, distance) = (self.centre() - start).normalize_and_length();
        // A rope that has been shortened moves it, and gives it no speed.
        extra -= outward * (share * (distance - tether.length).max(0.0));
        let free = self.centre() + extra + (self.ride.rider.velocity + acceleration * (dt / 2.0)) * dt - end;
        let is_taut = free.length() > tether.length;
        if is_taut {
            let along = free.dot(outward);
            let room = tether.length.powi(2) - (free.length_squared() - along * along);
            let back = if room > 0.0 && along > 0.0 {
                outward * (along - room.sqrt())
            } else {
                free - free.clamp_length_max(tether.length)
            };
            self.pull(tether, back * (-share / dt));
        }
        let steep = self.ride.fly(acceleration, extra, mode);
        if is_taut && self.ride.rider.ground.is_none() {
            let relative = self.ride.rider.velocity - self.anchor_velocity(tether);
            let outward = (self.centre() - self.anchor_path(tether)[1]).normalize_or_zero();
            let excess = if tether.length < TOUCH { relative } else { outward * relative.dot(outward).max(0.0) };
            self.pull(tether, excess * -share);
        }
        steep
    }

    /// Metres a second in the character's frame, as the tick ends.
    fn anchor_velocity(&self, tether: Tether) -> DVec3 {
        let (frames, own) = (&self.ride.sweep.scene.stage.frames, self.ride.rider.frame);
        if frames.move_together(tether.anchor.frame, own) {
            return DVec3::ZERO;
        }
        let carried = frames[own].velocity_at(self.anchor_path(tether)[1]);
        frames[own].span.to.inverse_vector(frames[tether.anchor.frame].velocity_at(tether.anchor.point) - carried)
    }

    /// The rigid body that the rope pulls on, unless that carries the character too.
    fn pulled_body(&self, tether: Tether) -> Option<FrameId> {
        let frames = &self.ride.sweep.scene.stage.frames;
        let body = frames.nearest_body(tether.anchor.frame);
        body.filter(|&body| !frames.is_within(self.ride.rider.frame, body))
    }

    /// How much of the rope's correction falls to the character. A body makes up the rest in its next tick.
    fn share_of_pull(&self, tether: Tether) -> f64 {
        let mass = self.pulled_body(tether).map(|body| self.ride.sweep.scene.stage.frames[body].dynamic.mass);
        mass.filter(|&mass| mass > 0.0).map_or(1.0, |mass| mass / (mass + self.own.settings.mass))
    }

    /// Changes its velocity, and notes the reaction.
    fn pull(&mut self, tether: Tether, change: DVec3) {
        self.ride.rider.velocity = (self.ride.rider.velocity + change).clamp_length_max(check::MAX_SPEED);
        let Some(body) = self.pulled_body(tether).filter(|_| change != DVec3::ZERO) else { return };
        let frames = &self.ride.sweep.scene.stage.frames;
        let point = frames.pose_in(tether.anchor.frame, body, Moment::END).point(tether.anchor.point);
        let impulse = frames.pose_in(self.ride.rider.frame, body, Moment::END).vector(change) * -self.own.settings.mass;
        self.ride.sweep.scratch.reports.pulls.push(Pull { body, point, impulse });
    }
}
