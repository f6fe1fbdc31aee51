//! Setters, parents, sockets and absolute parts.

use aboard::glam::DVec3;
use aboard::{Absolute, Frame, FrameId, Keep, Pose, Rotator, World, rotation};

use super::{assert_pose, assert_stays_still, pose_of};
use crate::support::*;

const LOCAL: Pose = Pose { position: DVec3::new(1.0, 2.0, 3.0), ..Pose::IDENTITY };

/// A parent that is turned and doubled, with a socket, and a loose frame at `LOCAL`.
fn pair() -> (World, FrameId, FrameId) {
    let mut world = World::default();
    let parent = Frame::new().at([10.0, 0.0, 0.0]).rotated(Rotator::from_yaw(90.0)).scaled([2.0; 3]);
    let parent = world.add_frame(parent.with_socket("hand", Pose::new([0.0, 1.0, -1.0], Rotator::from_yaw(90.0))));
    let child = world.add_frame(Frame::new().at(LOCAL.position).scaled([3.0; 3])).unwrap();
    (world, parent.unwrap(), child)
}

#[test]
fn attaching_keeps_the_world_pose_the_local_pose_or_nothing() {
    let turned = |position| Pose::new(position, Rotator::from_yaw(90.0));
    let cases = [
        (Keep::World, LOCAL, 3.0),
        (Keep::Local, turned([16.0, 4.0, -2.0]), 6.0),
        (Keep::Nothing, turned([10.0, 0.0, 0.0]), 6.0),
    ];
    for (keep, pose, scale) in cases {
        let (mut world, parent, child) = pair();
        world.frame_mut(child).unwrap().attach(parent, keep).unwrap();
        assert_pose(pose_of(&world, child), pose);
        assert_eq!(world.frame(child).unwrap().scale(), DVec3::splat(scale));
        assert_eq!(world.frame(child).unwrap().parent(), Some(parent));
        assert!(world.frame(parent).unwrap().children().eq([child]));
        assert!(world.frame(FrameId::WORLD).unwrap().children().eq([parent]));
        world.step();
        assert_eq!(world.frame(child).unwrap().velocity_at(DVec3::ZERO), DVec3::ZERO);
    }
}

#[test]
fn detaching_does_the_same() {
    let attached = Pose::new([16.0, 4.0, -2.0], Rotator::from_yaw(90.0));
    for (keep, pose) in [(Keep::World, attached), (Keep::Local, LOCAL), (Keep::Nothing, Pose::IDENTITY)] {
        let (mut world, parent, child) = pair();
        let mut frame = world.frame_mut(child).unwrap();
        frame.attach(parent, Keep::Local).and(frame.detach(keep)).unwrap();
        world.frame_mut(parent).unwrap().set_position([0.0, 50.0, 0.0]).unwrap();
        world.step();
        assert_pose(pose_of(&world, child), pose);
        assert_stays_still(&mut world, child);
    }
}

#[test]
fn a_rider_stays_put_while_its_deck_is_docked_to_a_moving_frame_and_let_go() {
    let (mut world, deck) = world_with_deck(Frame::new().at([20.0, 0.0, 0.0]));
    let hub = world.add_frame(Frame::new().spinning([0.0, 30.0, 0.0])).unwrap();
    let rider = person(&mut world, deck, [1.0, 0.0, 2.0]);
    for parent in [hub, FrameId::WORLD] {
        play(&mut world, 1.0);
        let drawn = world.character(rider).unwrap().pose_at(0.5);
        world.frame_mut(deck).unwrap().attach(parent, Keep::World).unwrap();
        assert_at(world.character(rider).unwrap().pose_at(0.5).position, drawn.position, MM);
        world.step();
        let speed = if parent == hub { 20.0 * 30.0_f64.to_radians() } else { 0.0 };
        let deck = world.frame(deck).unwrap();
        assert_near(deck.velocity_at(deck.pose().position).length(), speed, 1e-9);
    }
    assert_at(feet_in(&world, rider, deck), [1.0, 0.0, 2.0], 1e-4);
}

#[test]
fn a_socket_places_and_carries_what_hangs_from_it() {
    let (mut world, parent, child) = pair();
    let hand = Pose::new([8.0, 2.0, 0.0], Rotator::from_yaw(180.0));
    assert_pose(world.frame(parent).unwrap().socket("hand").unwrap(), hand);
    let born = world.add_frame(Frame::new().on(parent).in_socket("hand").at([1.0, 0.0, 0.0])).unwrap();
    assert_pose(pose_of(&world, born), hand * Pose::at([2.0, 0.0, 0.0]));
    world.frame_mut(child).unwrap().attach_to_socket(parent, "hand", Keep::Nothing).unwrap();
    assert_pose(pose_of(&world, child), hand);

    world.frame_mut(parent).unwrap().set_socket("hand", Pose::at([0.0, 1.5, -1.0])).unwrap();
    assert_pose(pose_of(&world, child), Pose::new([8.0, 3.0, 0.0], Rotator::from_yaw(90.0)));
    world.step();
    assert_at(world.frame(child).unwrap().velocity_at([8.0, 3.0, 0.0]), [0.0, 60.0, 0.0], 1e-9);
}

#[test]
fn each_absolute_part_ignores_the_parent_by_itself() {
    for bits in 0..8 {
        let absolute = Absolute { position: bits & 1 != 0, rotation: bits & 2 != 0, scale: bits & 4 != 0 };
        let (mut world, parent, _) = pair();
        let child = Frame::new().on(parent).at(LOCAL.position).scaled([3.0; 3]).absolute(absolute);
        let child = world.add_frame(child).unwrap();
        world.frame_mut(parent).unwrap().set_position([10.0, 1.0, 0.0]).unwrap();
        world.step();
        let position = if absolute.position { LOCAL.position } else { DVec3::new(16.0, 5.0, -2.0) };
        let wanted = Pose::new(position, Rotator::from_yaw(if absolute.rotation { 0.0 } else { 90.0 }));
        let frame = world.frame(child).unwrap();
        assert_pose(frame.pose(), wanted);
        assert_eq!(frame.scale(), DVec3::splat(if absolute.scale { 3.0 } else { 6.0 }));
        assert_at(frame.velocity_at(position), [0.0, if absolute.position { 0.0 } else { 60.0 }, 0.0], 1e-9);

        let scale = frame.scale();
        world.frame_mut(child).unwrap().set_absolute(Absolute::default()).unwrap();
        assert_pose(pose_of(&world, child), wanted);
        assert_eq!(world.frame(child).unwrap().scale(), scale);
    }
}

#[test]
fn world_and_local_setters_reach_the_subtree_at_once() {
    let (mut world, parent, child) = pair();
    let tip = world.add_frame(Frame::new().on(child).at([1.0, 0.0, 0.0])).unwrap();
    let mut frame = world.frame_mut(child).unwrap();
    frame.attach(parent, Keep::Local).unwrap();
    frame.set_position([10.0, 0.0, -4.0]).and(frame.set_rotation(Rotator::IDENTITY)).unwrap();
    frame.set_scale([1.0; 3]).unwrap();
    let frame = world.frame(child).unwrap();
    assert_pose(frame.local_pose(), Pose::new([2.0, 0.0, 0.0], Rotator::from_yaw(-90.0)));
    assert_eq!(frame.local_scale(), DVec3::splat(0.5));
    assert_pose(pose_of(&world, tip), Pose::at([11.0, 0.0, -4.0]));

    let mut frame = world.frame_mut(child).unwrap();
    frame.set_local_position([0.0; 3]).and(frame.set_local_rotation(Rotator::IDENTITY)).unwrap();
    assert_pose(pose_of(&world, tip), Pose::new([10.0, 0.0, -1.0], Rotator::from_yaw(90.0)));
}

#[test]
fn it_turns_about_its_own_axes_or_the_worlds() {
    let (mut world, parent, _) = pair();
    let [own, worlds] = [(); 2].map(|()| world.add_frame(Frame::new().on(parent).at(DVec3::X)).unwrap());
    let (start, turn) = (pose_of(&world, own), rotation::about(DVec3::X, 30.0));
    world.frame_mut(own).unwrap().turn_local(turn).unwrap();
    world.frame_mut(worlds).unwrap().turn(turn).unwrap();
    assert_pose(pose_of(&world, own), Pose::new(start.position, start.rotation * turn));
    assert_pose(pose_of(&world, worlds), Pose::new(start.position, turn * start.rotation));
}

#[test]
fn setting_what_is_already_there_changes_no_bit_and_wakes_nobody() {
    let mut world = World::default();
    let odd = |frame: Frame| frame.at([0.1, 1e5, -0.7]).rotated(Rotator::new(31.0, 5.0, 2.0).to_quat());
    let parent = world.add_frame(odd(Frame::new()).scaled([-1.1, 1.3, 0.7]).with_socket("top", LOCAL)).unwrap();
    let id = world.add_frame(odd(Frame::new()).on(parent).scaled([0.3; 3])).unwrap();
    floor(&mut world, id, 20.0);
    person(&mut world, id, [0.0; 3]);
    play(&mut world, 1.0);

    let (before, frame) = (state_of(&world), world.frame(id).unwrap());
    let (pose, local, scale, local_scale) = (frame.pose(), frame.local_pose(), frame.scale(), frame.local_scale());
    let mut frame = world.frame_mut(id).unwrap();
    let results = [
        frame.set_pose(pose),
        frame.set_position(pose.position),
        frame.set_rotation(-pose.rotation),
        frame.set_scale(scale),
        frame.set_local_pose(local),
        frame.set_local_rotation(-local.rotation),
        frame.set_local_scale(local_scale),
        frame.turn(Rotator::IDENTITY),
        frame.turn_local(Rotator::IDENTITY),
        frame.teleport(pose),
        frame.sweep_to(pose.position).map(drop),
        frame.attach(parent, Keep::World),
        frame.attach(parent, Keep::Local),
        frame.set_absolute(Absolute::default()),
        world.frame_mut(parent).unwrap().set_socket("top", LOCAL),
    ];
    assert!(results.iter().all(Result::is_ok), "{results:?}");
    assert!(state_of(&world) == before);
    assert_stays_still(&mut world, id);
}
