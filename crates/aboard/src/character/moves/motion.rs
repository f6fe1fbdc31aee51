//! The ways in which a move takes its character through the tick.

use glam::DVec3;

use super::Phase;
use crate::kinematic::{MAX_HEIGHT, SlideMode};
use crate::space::check;
use crate::{Error, Step};

/// A character moves once in a tick, by one of these. Each collides, slides, is pushed by other frames, and adds the input's root
/// motion and the character's [effects](crate::Effect).
impl Step<'_, '_> {
    /// Does what it would without this move: it walks, jumps, falls, climbs or swims as input asks. Set its velocity before or
    /// after to adjust that.
    pub fn default_step(&mut self) {
        if self.may_move("default_step") {
            self.controller.default_step();
        }
    }

    /// Goes along the ground at its velocity, up steps and down to them. It may end in the air, and if it begins there
    /// it [falls](Self::fall).
    #[doc(alias = "move_and_slide")]
    pub fn walk(&mut self) {
        if self.may_move("walk") {
            self.controller.move_directly(|controller| match controller.ride.rider.ground {
                Some(_) => controller.walk_at_velocity(),
                None => controller
                    .fly(controller.ride.gravity() + controller.outside_push(), SlideMode::Falling)
                    .map_or((), drop),
            });
        }
    }

    /// [Flies](Self::fly) under [`gravity`](Self::gravity) and [`push`](Self::push), with no steering.
    pub fn fall(&mut self) {
        self.fly(self.gravity() + self.push());
    }

    /// Goes through the air from its velocity, under this acceleration and no other. It lands on ground that it comes down on.
    pub fn fly(&mut self, acceleration: DVec3) {
        self.go_through_the_air("fly", acceleration, SlideMode::Falling);
    }

    /// The same, but it slides along floors as along walls, and never lands.
    pub fn float(&mut self, acceleration: DVec3) {
        self.go_through_the_air("float", acceleration, SlideMode::Free);
    }

    /// Once it has moved: lowers it by up to `depth` metres onto ground, and stands it there. False if there is none.
    pub fn snap_to_ground(&mut self, depth: f64) -> bool {
        let refusal = || Error::invalid("snap_to_ground", "called before the character has moved", "called after");
        let depth = check::range("depth", depth, 0.0, MAX_HEIGHT)
            .and_then(|depth| self.controller.has_moved.then_some(depth).ok_or_else(refusal));
        let Some(depth) = self.accept(depth) else { return false };
        if !self.is_grounded() {
            self.controller.ride.land_within(depth);
            self.controller.follow_ground();
        }
        self.is_grounded()
    }

    fn go_through_the_air(&mut self, call: &'static str, acceleration: DVec3, mode: SlideMode) {
        // Gravity may be scaled a hundredfold.
        let limit = 1e3 * check::MAX_SPEED;
        if self.accept(check::vector("acceleration", acceleration, limit)).is_some() && self.may_move(call) {
            if self.is_grounded() {
                self.controller.leave_ground();
            }
            self.controller.move_directly(|controller| controller.fly(acceleration, mode).map_or((), drop));
        }
    }

    fn may_move(&mut self, call: &'static str) -> bool {
        let checked = match self.phase {
            Phase::Begins(_) => Err(Error::invalid(call, "called in `begins`", "called in `step`")),
            _ => self.check_unmoved(call),
        };
        self.accept(checked).is_some()
    }
}
