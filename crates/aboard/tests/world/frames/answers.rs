//! Scripted motion, and what a frame says of its last tick.

use std::f64::consts::TAU;

use aboard::glam::{DQuat, DVec3};
use aboard::{Absolute, Ends, Frame, FrameRef, Motion, Pose, Rotator, World, rotation};

use super::{assert_pose, pose_of};
use crate::support::*;

#[track_caller]
fn assert_answers_zero(frame: FrameRef) {
    let point = [7.0, 1.0, -2.0];
    assert_eq!([frame.carried(point), frame.velocity_at(point), frame.angular_velocity()], [DVec3::ZERO; 3]);
    assert_eq!((frame.turned(), frame.turned_about(DVec3::Y)), (DQuat::IDENTITY, 0.0));
}

#[test]
fn scripted_motion_is_a_function_of_the_time() {
    let (start, spin) = (Pose::new([1.0, 2.0, 3.0], Rotator::new(20.0, 30.0, 40.0)), DVec3::new(10.0, -25.0, 7.0));
    let (velocity, shift, turn) = (DVec3::new(2.0, 0.0, -1.0), DVec3::new(0.0, 0.5, 0.2), DVec3::new(8.0, 0.0, 3.0));
    let motion = Motion::new().velocity(velocity).sway(shift, turn, 3.0);
    let frame = |motion| Frame::new().at(start.position).rotated(start.rotation).moving(motion);
    let mut world = World::default();
    let [outer, inner] =
        [motion.clone().spin(spin), motion.local_spin(spin)].map(|motion| world.add_frame(frame(motion)).unwrap());
    let by = |degrees: DVec3| DQuat::from_scaled_axis(degrees * TAU / 360.0);
    record(&mut world, 60.0, |world| {
        let time = world.tick() as f64 / 60.0;
        let phase = (TAU * time / 3.0).sin();
        let (position, sway) = (start.position + velocity * time + shift * phase, by(turn * phase));
        assert_pose(pose_of(world, outer), Pose::new(position, sway * by(spin * time) * start.rotation));
        assert_pose(pose_of(world, inner), Pose::new(position, sway * start.rotation * by(spin * time)));
    });
}

#[test]
fn a_path_reverses_loops_or_stops() {
    let corners = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 4.0, 0.0]];
    for (ends, wanted) in
        [(Ends::Reverse, [3.0, 1.5, 0.0]), (Ends::Loop, [1.5, 2.0, 0.0]), (Ends::Stop, [3.0, 4.0, 0.0])]
    {
        let (mut world, frame) = world_with_deck(Frame::new().moving(Motion::new().path(corners, 2.0, ends)));
        play(&mut world, 4.75);
        assert_at(pose_of(&world, frame).position, wanted, 1e-12);
    }
}

#[test]
fn a_frame_tells_how_it_carried_and_turned() {
    let (mut world, disc) = world_with_deck(Frame::new().at([10.0, 0.0, 0.0]).spinning([0.0, 90.0, 0.0]));
    let arm = world.add_frame(Frame::new().on(disc).at([3.0, 0.0, 1.0])).unwrap();
    play(&mut world, 0.5);
    let (point, step) = (DVec3::new(14.0, 2.0, 0.0), rotation::about(DVec3::Y, 1.5));
    for frame in [disc, arm].map(|id| world.frame(id).unwrap()) {
        assert_at(frame.carried(point), step * (4.0 * DVec3::X) - 4.0 * DVec3::X, 1e-12);
        assert_at(frame.velocity_at(point), [0.0, 0.0, -TAU], 1e-10);
        assert_at(frame.angular_velocity(), [0.0, 90.0, 0.0], 1e-9);
        assert_near(rotation::angle_between(frame.turned(), step), 0.0, 1e-10);
        assert_near(frame.turned_about([0.0, 9.81, 0.0]), 1.5, 1e-10);
        assert_near(frame.turned_about(DVec3::NEG_Y), -1.5, 1e-10);
        assert_near(frame.turned_about(DVec3::X), 0.0, 1e-10);
    }
}

#[test]
fn a_driven_frame_answers_for_one_tick_and_then_zero() {
    let (mut world, frame) = world_with_deck(Frame::new());
    world.frame_mut(frame).unwrap().set_position([5.0, 0.0, 0.0]).unwrap();
    world.frame_mut(frame).unwrap().set_position([0.1, 0.0, 0.0]).unwrap();
    world.step();
    assert_at(world.frame(frame).unwrap().velocity_at(DVec3::ZERO), [6.0, 0.0, 0.0], 1e-12);
    assert_at(world.frame(frame).unwrap().carried(DVec3::ONE), [0.1, 0.0, 0.0], 1e-12);
    world.step();
    assert_answers_zero(world.frame(frame).unwrap());
}

#[test]
fn a_new_frame_answers_zero_but_is_drawn_on_its_parent() {
    let (mut world, ship) =
        world_with_deck(Frame::new().moving(Motion::new().velocity([90.0, 0.0, 0.0]).spin(DVec3::ONE)));
    assert_answers_zero(world.frame(ship).unwrap());
    play(&mut world, 1.0);
    let decal = world.add_frame(Frame::new().on(ship).at([1.0, 2.0, 3.0])).unwrap();
    let far = world.add_frame(Frame::new().at([1e6, 0.0, 0.0]).rotated(Rotator::from_yaw(50.0))).unwrap();
    assert_answers_zero(world.frame(decal).unwrap());
    for alpha in [0.0, 0.4, 1.0] {
        let [ship, decal] = [ship, decal].map(|id| world.frame(id).unwrap().pose_at(alpha));
        assert_pose(decal, ship * Pose::at([1.0, 2.0, 3.0]));
    }
    world.step();
    assert_answers_zero(world.frame(far).unwrap());
}

#[test]
fn drawing_follows_the_arc_for_an_arm_and_for_an_upright_gondola() {
    let (mut world, wheel) = world_with_deck(Frame::new().spinning([0.0, 0.0, 600.0]));
    let rim = Frame::new().on(wheel).at([10.0, 0.0, 0.0]);
    let arm = world.add_frame(rim.clone()).unwrap();
    let gondola = world.add_frame(rim.absolute(Absolute { rotation: true, ..Absolute::default() })).unwrap();
    let seat = world.add_frame(Frame::new().on(gondola).at([0.0, -2.0, 0.0])).unwrap();
    play(&mut world, 0.05);
    for alpha in [0.0, 0.25, 0.5, 1.0] {
        let (turn, drawn) =
            (rotation::about(DVec3::Z, 20.0 + 10.0 * alpha), |id| world.frame(id).unwrap().pose_at(alpha));
        assert_pose(drawn(arm), Pose::new(turn * (10.0 * DVec3::X), turn));
        assert_pose(drawn(seat), Pose::at(turn * (10.0 * DVec3::X) - 2.0 * DVec3::Y));
    }
}
