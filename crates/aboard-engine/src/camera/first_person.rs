//! The view from a character's eyes.

use aboard::glam::{DQuat, DVec3};
use aboard::{CharacterRef, Pose, rotation};

use super::stride::Stride;
use crate::View;

/// What a first-person camera remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FirstPerson(Stride);

impl FirstPerson {
    /// Its pose as the core draws the world, `eye_drop` metres under the top of the head. `ease` is the seconds since the last picture,
    /// and those in which half the jolt of a step is made up.
    pub fn follow(&mut self, view: &impl View, character: CharacterRef, eye_drop: f64, ease: (f64, f64)) -> Pose {
        let (feet, height) = (character.pose_at(view.alpha()), self.0.height(view, character, eye_drop, ease));
        Pose::new(feet.point(DVec3::Y * height), gaze(view, character, feet.vector(DVec3::Y)))
    }
}

/// Where it will look once the mouse's motion is spent, so that looking waits for neither a tick nor a blend.
fn gaze(view: &impl View, character: CharacterRef, drawn_up: DVec3) -> DQuat {
    let (world, alpha, input) = (view.world(), view.alpha(), character.input());
    let carried = world.frame(character.frame()).map(|frame| frame.pose_at(alpha) * frame.pose_at(1.0).inverse());
    let carried = carried.unwrap_or_default().rotation;
    let (latest, latest_up) = (carried * character.gaze_at(1.0), carried * character.pose_at(1.0).vector(DVec3::Y));
    let pitch = rotation::signed_angle(latest_up, latest * DVec3::Y, latest * DVec3::X);
    let limit = character.settings().pitch_limit;
    let yaw = input.look_yaw - input.turn * (1.0 - alpha) / world.tick_rate();
    rotation::about(drawn_up, yaw)
        * rotation::between(latest_up, drawn_up)
        * latest
        * rotation::about(DVec3::X, (pitch + input.look_pitch).clamp(-limit, limit) - pitch)
}
