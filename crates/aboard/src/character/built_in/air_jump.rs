//! Jumps from the air.

use crate::{Flow, Move, State, Step};

pub struct AirJump;

impl Move for AirJump {
    /// How many it has made since it last stood, climbed or swam.
    type State = u32;

    #[inline]
    fn begins(&self, made: &mut u32, step: &mut Step) -> bool {
        if step.is_grounded() || matches!(step.state(), State::Climb | State::Swim | State::Mantle) {
            *made = 0;
        }
        let is_in_the_air = matches!(step.state(), State::Jump | State::Fall | State::Slide);
        is_in_the_air && step.wants_jump() && !step.can_jump() && *made < step.settings().air_jumps
    }

    fn step(&self, made: &mut u32, step: &mut Step) -> Flow {
        *made += 1;
        // One who is rising faster already is not slowed.
        let rising = (step.velocity() - step.inherited_velocity()).dot(step.up());
        step.jump(step.settings().jump_speed.max(rising));
        Flow::End
    }
}
