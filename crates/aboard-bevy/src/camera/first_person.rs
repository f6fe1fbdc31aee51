//! The view from a character's eyes.

use aboard::glam::{DQuat, DVec3};
use aboard::{CharacterRef, Pose, rotation};
use bevy::prelude::*;

use super::Mount;
use super::stride::Stride;
use crate::AboardWorld;
use crate::convert::setters;

/// Puts a camera at a character's eyes. Turn it through [`Controls::look`](crate::Controls::look), which shows in the
/// same frame, and walk in [`Space::Look`](crate::Space::Look). It turns with the platform, and must have no parent.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[require(Transform, Mount)]
#[non_exhaustive]
pub struct FirstPersonCamera {
    /// The character.
    #[entities]
    pub target: Entity,
    /// Metres from the top of the capsule down to the eyes; 0.2 by default.
    pub eye_drop: f32,
    /// Seconds in which half the jolt of a step or a crouch is made up; 0.05 by default.
    pub step_smoothing: f32,
    #[reflect(ignore)]
    stride: Stride,
}

impl FirstPersonCamera {
    /// A camera for this character.
    pub fn new(target: Entity) -> Self {
        Self { target, eye_drop: 0.2, step_smoothing: 0.05, stride: Stride::default() }
    }

    setters!(eye_drop: f32, step_smoothing: f32);
}

pub(crate) fn follow_in_first_person(
    world: Res<AboardWorld>,
    time: Res<Time>,
    mut cameras: Query<(&mut FirstPersonCamera, &mut Mount, &mut Transform)>,
) {
    for (mut camera, mut mount, mut transform) in &mut cameras {
        let camera = camera.bypass_change_detection();
        let Some(character) = world.id(camera.target).ok().and_then(|id| world.character(id).ok()) else { continue };
        let feet = character.pose_at(world.alpha());
        let ease = (time.delta_secs_f64(), camera.step_smoothing.into());
        let height = camera.stride.height(&world, character, camera.eye_drop.into(), ease);
        let eyes = Pose::new(feet.point(DVec3::Y * height), gaze(&world, character, feet.vector(DVec3::Y)));
        mount.put(&mut transform, &world, character.frame(), eyes);
    }
}

/// Where it will look once the mouse's motion is spent, so that looking waits for neither a tick nor a blend.
fn gaze(world: &AboardWorld, character: CharacterRef, drawn_up: DVec3) -> DQuat {
    let (alpha, input) = (world.alpha(), character.input());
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
