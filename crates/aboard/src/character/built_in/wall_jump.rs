//! Jumps off walls.

use crate::{Flow, Move, State, Step};

/// The gap to a wall, in radii, across which it still pushes off: a player lets go of the wall just before jumping.
const REACH: f64 = 0.5;

pub struct WallJump;

impl Move for WallJump {
    type State = ();

    #[inline]
    fn begins(&self, _: &mut (), step: &mut Step) -> bool {
        step.settings().wall_jump_speed > 0.0
            && matches!(step.state(), State::Jump | State::Fall | State::Slide)
            && step.wants_jump()
            && !step.can_jump()
            && step.wall(REACH * step.radius()).is_some()
    }

    fn step(&self, _: &mut (), step: &mut Step) -> Flow {
        let reach = REACH * step.radius();
        // In the wall's frame the jump is the same however that moves.
        let wall = step.wall(reach).filter(|wall| step.ride(wall.anchor.frame)).and_then(|_| step.wall(reach));
        if let Some(away) = wall.and_then(|wall| wall.normal.reject_from_normalized(step.up()).try_normalize()) {
            let shortfall = (step.settings().wall_jump_speed - step.velocity().dot(away)).max(0.0);
            step.set_velocity(step.velocity() + away * shortfall);
            step.jump(step.settings().jump_speed);
        }
        Flow::End
    }
}
