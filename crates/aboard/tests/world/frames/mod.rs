//! The tree of frames: motion, attachment, scale and the three ways to move.

mod answers;
mod attachment;
mod matrices;
mod moves;
mod refusals;
mod rotators;
mod scale;
mod tree;

use aboard::{FrameId, Pose, World, rotation};

use crate::support::{assert_at, assert_near};

fn pose_of(world: &World, frame: FrameId) -> Pose {
    world.frame(frame).unwrap().pose()
}

#[track_caller]
fn assert_pose(pose: Pose, wanted: Pose) {
    assert_at(pose.position, wanted.position, 1e-9);
    assert_near(rotation::angle_between(pose.rotation, wanted.rotation), 0.0, 1e-9);
    assert_near(pose.rotation.length(), 1.0, 1e-13);
}

/// Steps once, and finds that the frame did not move by a bit.
#[track_caller]
fn assert_stays_still(world: &mut World, id: FrameId) {
    let before = pose_of(world, id);
    world.step();
    let frame = world.frame(id).unwrap();
    assert_eq!([frame.pose_at(0.5), frame.pose()], [before; 2]);
    assert_eq!([frame.velocity_at([3.0, 4.0, 5.0]), frame.carried([3.0, 4.0, 5.0])], [aboard::glam::DVec3::ZERO; 2]);
}
