//! The walking and flying that all states and moves come down to, with effects and a tether on top.

use glam::DVec3;

use super::Controller;
use crate::FrameId;
use crate::character::Mode;
use crate::kinematic::{SlideMode, WallResponse, level};
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::tolerances::LIFT_SPEED;

impl Controller<'_> {
    /// Makes the motion that a move asks for, in place of the default step.
    pub fn move_directly(&mut self, go: impl FnOnce(&mut Self)) {
        if self.own.mode.is_a_move() || matches!(self.own.mode, Mode::Float | Mode::Slide { .. }) {
            self.take_mode();
        }
        if self.ride.rider.ground.is_some() && self.is_lifted_by_extras() {
            self.leave_ground();
        }
        self.face();
        go(self);
        self.has_moved = true;
        if matches!(self.own.mode, Mode::Jump { .. }) && self.rising() <= 0.0 {
            self.own.mode = Mode::Fall;
        }
        self.follow_ground();
    }

    #[inline]
    pub fn walk_at_velocity(&mut self) {
        let stride = self.ride.rider.velocity * self.ride.dt + level(self.root_motion(), self.ride.sweep.up);
        self.walk_by(stride, WallResponse::Slide);
    }

    #[inline]
    pub(super) fn walk_by(&mut self, mut stride: DVec3, walls: WallResponse) {
        if self.own.extras.is_some() {
            stride += level(self.spend_effects(), self.ride.sweep.up);
        }
        if let Some(tether) = self.tether {
            stride = self.tethered_stride(tether, stride);
        }
        self.ride.walk(stride, walls);
    }

    /// Returns the normal of a slope that it is sliding down.
    pub fn fly(&mut self, acceleration: DVec3, mode: SlideMode) -> Option<DVec3> {
        let extra = self.root_motion() + self.spend_effects();
        match self.tether {
            Some(tether) => self.fly_tethered(tether, acceleration, extra, mode),
            None => self.ride.fly(acceleration, extra, mode),
        }
    }

    /// Whether an effect or a rope takes it off the ground.
    pub(super) fn is_lifted_by_extras(&mut self) -> bool {
        self.effects_displacement().dot(self.ride.sweep.up) > LIFT_SPEED * self.ride.dt
            || self.tether.is_some_and(|tether| self.is_hoisted(tether))
    }

    /// Metres in this tick.
    fn effects_displacement(&mut self) -> DVec3 {
        let (frames, frame) = (&self.ride.sweep.scene.stage.frames, self.ride.rider.frame);
        let mut sum = DVec3::ZERO;
        for effect in self.own.extras.iter_mut().flat_map(|extras| &mut extras.effects) {
            effect.follow(frame, frames);
            sum += effect.displacement(self.ride.dt);
        }
        sum.clamp_length_max(check::MAX_SPEED * self.ride.dt)
    }

    fn spend_effects(&mut self) -> DVec3 {
        let displacement = self.effects_displacement();
        if let Some(extras) = &mut self.own.extras {
            extras.effects.retain_mut(|effect| effect.advance(self.ride.dt));
        }
        displacement
    }

    /// Goes with a frame through this tick, and is in it from the tick's start.
    pub fn ride_frame(&mut self, frame: FrameId) {
        let from = self.ride.rider.frame;
        if frame != from {
            if self.ride.rider.ground.is_some() {
                self.leave_ground();
            }
            let pose = self.ride.sweep.scene.stage.frames.pose_in(from, frame, Moment::START);
            self.wish = pose.vector(self.wish);
            self.facing = self.facing.map(|direction| pose.vector(direction));
            self.earlier_contacts.iter_mut().for_each(|contact| *contact = contact.placed(pose));
            if let Mode::Slide { normal } = &mut self.own.mode {
                *normal = pose.vector(*normal);
            }
            self.ride.enter_before_moving(frame);
        }
        self.ride.rider.drift = DVec3::ZERO;
        self.ridden = Some(frame);
    }
}
