//! Removal, and trees of any depth.

use aboard::glam::DVec3;
use aboard::{Error, Frame, FrameId, Keep, Motion, Pose, Rotator, Snapshot, State, World};

use super::{assert_pose, pose_of};
use crate::support::*;

#[test]
fn removing_a_frame_frees_its_riders_with_their_pose_and_velocity() {
    let mut world = World::default();
    let ship = Frame::new().moving(Motion::new().velocity([20.0, 3.0, 0.0]).spin([0.0, 45.0, 0.0]));
    let ship = world.add_frame(ship).unwrap();
    let deck = world.add_frame(Frame::new().on(ship).at([4.0, 0.0, 0.0])).unwrap();
    let boards = floor(&mut world, deck, 10.0);
    let rider = person(&mut world, deck, [0.0; 3]);
    play(&mut world, 2.0);
    let (pose, velocity) = (world.character(rider).unwrap().pose(), DVec3::new(20.0 - std::f64::consts::PI, 3.0, 0.0));

    world.remove_frame(ship).unwrap();
    let freed = world.character(rider).unwrap();
    assert_eq!(freed.frame(), FrameId::WORLD);
    assert_pose(freed.pose(), pose);
    assert_at(freed.world_velocity(), velocity, 1e-9);
    assert!(world.frame(deck).is_err() && world.solid(boards).is_err());
    play(&mut world, 1.0);
    assert_eq!(world.character(rider).unwrap().state(), State::Fall);
    assert_at(feet_in(&world, rider, FrameId::WORLD), pose.position + velocity - DVec3::Y * 9.81 / 2.0, 1e-6);
}

#[test]
fn a_chain_ten_thousand_deep_needs_no_stack() {
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    small_stack.spawn(use_a_long_chain).unwrap().join().unwrap();
}

fn use_a_long_chain() {
    let mut world = World::default();
    let root = world.add_frame(Frame::new().spinning([0.0, 1.0, 0.0])).unwrap();
    let tip =
        (0..10_000).fold(root, |parent, _| world.add_frame(Frame::new().on(parent).at([0.01, 0.0, 0.0])).unwrap());
    floor(&mut world, tip, 4.0);
    let rider = person(&mut world, tip, [0.0; 3]);
    play(&mut world, 0.05);
    let turn = Rotator::from_yaw(2.5 / 60.0);
    assert_pose(world.frame(tip).unwrap().pose_at(0.5), Pose::new(turn.right() * 100.0, turn));
    assert!(matches!(world.frame_mut(root).unwrap().attach(tip, Keep::World), Err(Error::Cycle { .. })));

    let mut frame = world.frame_mut(root).unwrap();
    frame.pause().and(frame.teleport(Pose::at([0.0, 5.0, 0.0]))).and(frame.set_scale([2.0; 3])).unwrap();
    assert_eq!(frame.sweep_to([0.0, 6.0, 0.0]), Ok(None));
    let mut world = World::from(postcard::from_bytes::<Snapshot>(&state_of(&world)).unwrap());
    world.step();
    assert_at(pose_of(&world, tip).position, [200.0, 6.0, 0.0], 1e-9);
    assert_at(feet_in(&world, rider, tip), DVec3::ZERO, 1e-4);
    world.remove_frame(root).unwrap();
    assert_eq!(world.frames().count(), 1);
}
