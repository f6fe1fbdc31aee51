//! What a move changes of its character, short of moving it.

use glam::DVec3;

use super::{CapsuleSize, Tether};
use crate::character::states::Controller;
use crate::kinematic::{check_capsule, level};
use crate::space::check;
use crate::space::tolerances::NEGLIGIBLE;
use crate::{Anchor, Effect, Error, FrameId, Step};

impl Step<'_, '_> {
    /// Sets its [`velocity`](Self::velocity). One that points up takes it off the ground.
    pub fn set_velocity(&mut self, velocity: DVec3) {
        let Some(velocity) = self.accept(check::vector("velocity", velocity, check::MAX_SPEED)) else { return };
        if velocity.dot(self.up()) > NEGLIGIBLE {
            self.leave_ground();
        }
        self.controller.ride.rider.velocity = if self.is_grounded() { level(velocity, self.up()) } else { velocity };
    }

    /// Makes all of its velocity its own, so that none is [inherited](Self::inherited_velocity).
    pub fn drop_inherited_velocity(&mut self) {
        self.controller.ride.rider.drift = DVec3::ZERO;
    }

    /// Takes to the air with the velocity that it has, and with no `coyote_time`.
    pub fn leave_ground(&mut self) {
        if self.error.is_none() {
            self.controller.leave_ground();
        }
    }

    /// Jumps at `speed` metres a second along up, from the ground or the air. It spends the [press](Self::wants_jump) and sends
    /// [`Event::Jumped`](crate::Event::Jumped). Letting go of jump cuts it short, if the default step follows.
    pub fn jump(&mut self, speed: f64) {
        self.take_off(speed, |controller| controller.jump(speed, true));
    }

    /// The same, but whole whether jump is held or not.
    pub fn leap(&mut self, speed: f64) {
        self.take_off(speed, |controller| controller.jump(speed, false));
    }

    /// Rises like a leap, but with no press spent and no event: over the top of a ladder.
    pub fn hop(&mut self, speed: f64) {
        self.take_off(speed, |controller| controller.launch(speed, false));
    }

    fn take_off(&mut self, speed: f64, act: impl FnOnce(&mut Controller)) {
        if self.accept(check::range("speed", speed, 0.0, check::MAX_SPEED)).is_some() {
            act(self.controller);
        }
    }

    /// Has its body turn toward a direction when it moves in this tick, at `turn_speed`, in place of what input asks. With zero
    /// it does not turn.
    pub fn face(&mut self, direction: DVec3) {
        if let Some(direction) = self.accept(check::position("direction", direction)) {
            self.controller.facing = Some(direction);
        }
    }

    /// Gives its capsule another size, in metres, with its feet where they are. False if there is no room for that. The size
    /// lasts until the move has ended and there is room for the usual one.
    pub fn resize(&mut self, radius: f64, height: f64) -> bool {
        let moment = self.moment();
        self.accept(check_capsule(radius, height)).is_some()
            && self.controller.resize(Some(CapsuleSize { radius, height }), moment)
    }

    /// Goes with a frame through this tick, as a climber does with its ladder. It passes into that frame at once, keeping its
    /// place and velocity in the world, so all that it reads from here on is in that frame. When a move stops calling this,
    /// the frame carries it on as after a jump. False if the frame is gone.
    ///
    /// Call it before moving. For a frame that hangs from a character, it rides the one that character is in.
    #[doc(alias = "attach", alias = "base")]
    pub fn ride(&mut self, frame: FrameId) -> bool {
        let is_there = self.accept(self.check_unmoved("ride")).is_some() && self.frames().nodes.get(frame).is_some();
        if is_there {
            self.controller.ride_frame(self.controller.ride.sweep.scene.stage.frames.rideable(frame));
        }
        is_there
    }

    /// Keeps its [`centre`](Self::centre) within `length` metres of an anchor as it moves in this tick, as a rope would that has no
    /// weight and does not catch on corners. A swing keeps its energy, and pulls on a rigid body that it hangs from. A
    /// shorter length reels it in, and solids still block it. False if the anchor's frame is gone.
    #[doc(alias = "rope", alias = "grapple")]
    pub fn tether(&mut self, anchor: Anchor, length: f64) -> bool {
        let checked = check::position("anchor", anchor.point).and(check::range("length", length, 0.0, check::MAX_SIZE));
        let is_there =
            self.accept(self.check_unmoved("tether").and(checked)).is_some() && self.locate(anchor).is_some();
        if is_there {
            self.controller.tether = Some(Tether { anchor, length });
        }
        is_there
    }

    /// Adds an effect, which begins with its next motion: in this tick, unless it has moved already.
    pub fn add_effect(&mut self, effect: Effect) {
        let Controller { own, ride, .. } = &*self.controller;
        let Some(effect) = self.accept(effect.begin(ride.rider, own.pitch[1], self.controller.frame_pose())) else {
            return;
        };
        let added = self.controller.own.extras.get_or_insert_default().add_effect(effect);
        self.accept(added);
    }

    /// The input's root motion, in metres, which its motion in this tick then leaves out.
    pub fn take_root_motion(&mut self) -> DVec3 {
        let motion = self.controller.root_motion();
        self.controller.own.controls.input.root_motion = DVec3::ZERO;
        motion
    }

    pub(super) fn check_unmoved(&self, call: &'static str) -> Result<(), Error> {
        if self.controller.has_moved {
            return Err(Error::invalid(
                call,
                "called after the character has moved",
                "called before: it moves once in a tick",
            ));
        }
        Ok(())
    }
}
