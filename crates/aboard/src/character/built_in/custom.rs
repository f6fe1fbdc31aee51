//! What a [`CustomState`] does.

use glam::DVec3;

use crate::{CustomState, Facing, Flow, Move, Step};

/// Seconds within which its time is up.
const ROUNDING: f64 = 1e-9;

pub struct Custom;

impl Move for Custom {
    type State = Option<Box<CustomState>>;

    /// Only the game begins one.
    fn begins(&self, _: &mut Self::State, _: &mut Step) -> bool {
        false
    }

    fn step(&self, state: &mut Self::State, step: &mut Step) -> Flow {
        let Some(state) = state else { return Flow::End };
        let (up, gravity) = (step.up(), step.gravity() * state.gravity_scale);
        if step.settings().facing == Facing::Move {
            step.face(DVec3::ZERO);
        }
        if gravity.dot(up) > 0.0 {
            step.leave_ground();
        }
        if let Some((velocity, space)) = state.velocity {
            let held = step.to_frame(velocity, space);
            // Under gravity only the part across up is held.
            let rise = if gravity == DVec3::ZERO { held.dot(up) } else { step.velocity().dot(up) };
            step.set_velocity(held.reject_from_normalized(up) + up * rise);
            step.drop_inherited_velocity();
        } else if step.is_grounded() {
            step.set_velocity((step.velocity() + step.push() * step.dt()).reject_from_normalized(up));
        }
        if step.is_grounded() {
            step.walk();
        } else {
            step.fly(gravity + step.push());
        }
        state.seconds = state.seconds.map(|seconds| (seconds - step.dt()).max(0.0));
        if state.seconds.is_some_and(|seconds| seconds < ROUNDING) { Flow::End } else { Flow::Continue }
    }
}
