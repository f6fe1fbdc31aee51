//! Cameras that follow a character under any gravity.

mod first_person;
mod third_person;

use aboard::{FrameId, Pose};
use bevy::prelude::*;

pub use self::first_person::FirstPersonCamera;
pub(crate) use self::first_person::follow_in_first_person;
pub use self::third_person::ThirdPersonCamera;
pub(crate) use self::third_person::follow_in_third_person;
use crate::AboardWorld;

/// Where a camera was last put, in its target's frame.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Mount(Option<(FrameId, Pose)>);

impl Mount {
    /// Puts a camera at a pose of the world as the core draws it.
    fn put(&mut self, transform: &mut Mut<Transform>, world: &AboardWorld, frame: FrameId, pose: Pose) {
        self.0 = world.frame(frame).ok().map(|it| (frame, pose.relative_to(it.pose_at(world.alpha()))));
        transform.set_if_neq(world.scene_transform(world.shown(frame, pose)));
    }
}

type IsFollowing = Or<(With<ThirdPersonCamera>, With<FirstPersonCamera>)>;

/// After the ticks, so that a ray from a camera on a fast ship meets what the player saw.
pub(crate) fn carry_cameras(world: Res<AboardWorld>, mut cameras: Query<(&Mount, &mut Transform), IsFollowing>) {
    for (mount, mut transform) in &mut cameras {
        if let Some(pose) = mount.0.and_then(|(frame, local)| Some(world.shown_frame(frame)? * local)) {
            transform.set_if_neq(world.scene_transform(pose));
        }
    }
}
