//! A frame's angles are a view of its quaternion.

use aboard::glam::DVec3;
use aboard::{Frame, Rotator, rotation};

use super::{assert_stays_still, pose_of};
use crate::support::*;

#[test]
fn angles_that_were_set_read_back_exactly_until_the_frame_turns() {
    for angles in [Rotator::new(30.0, 90.0, 0.0), Rotator::from_yaw(720.0), Rotator::new(-400.0, 135.0, 200.0)] {
        let (mut world, parent) = world_with_deck(Frame::new().rotated(Rotator::new(10.0, 20.0, 30.0)));
        let [born, local, global] = [Frame::new().rotated(angles), Frame::new(), Frame::new()]
            .map(|frame| world.add_frame(frame.on(parent)).unwrap());
        world.frame_mut(local).unwrap().set_local_rotation(angles).unwrap();
        world.frame_mut(global).unwrap().set_rotation(angles).unwrap();
        for id in [born, local, global] {
            let read = |world: &aboard::World| {
                world.frame(id).map(|frame| if id == global { frame.rotator() } else { frame.local_rotator() }).unwrap()
            };
            world.frame_mut(id).unwrap().set_position([1.0, 2.0, 3.0]).unwrap();
            world.step();
            assert_eq!(read(&world), angles);

            let turn = Rotator::from_roll(1.0);
            world.frame_mut(id).unwrap().turn_local(turn).unwrap();
            assert!(read(&world).yaw.abs() <= 180.0);
            assert_near(rotation::angle_between(read(&world), rotation::compose(angles, turn)), 0.0, 1e-7);
        }
    }
}

#[test]
fn writing_back_the_angles_that_it_shows_does_not_turn_it() {
    let (mut world, id) = world_with_deck(Frame::new().rotated(rotation::from_turn([17.0, 43.0, -61.0])));
    let shown = world.frame(id).unwrap().local_rotator();
    world.frame_mut(id).unwrap().set_local_rotation(shown).unwrap();
    assert_stays_still(&mut world, id);
}

#[test]
fn a_frame_pitched_in_small_steps_passes_through_the_pole() {
    let (mut world, id) = world_with_deck(Frame::new().rotated(Rotator::new(30.0, 85.0, 0.0)));
    let mut shown = world.frame(id).unwrap().rotator();
    for tick in 1..=200 {
        world.frame_mut(id).unwrap().turn_local(Rotator::from_pitch(0.05)).unwrap();
        world.step();
        shown = world.frame(id).unwrap().rotator().nearest_to(shown);
        assert_at(DVec3::new(shown.yaw, shown.pitch, shown.roll), [30.0, 85.0 + 0.05 * f64::from(tick), 0.0], 1e-6);
        assert_near(world.frame(id).unwrap().angular_velocity().length(), 3.0, 1e-9);
    }
}

#[test]
fn ten_million_small_turns_leave_a_unit_quaternion() {
    let (mut world, id) = world_with_deck(Frame::new());
    let turn = DVec3::new(0.003, 0.004, 0.012);
    let (step, mut frame) = (rotation::from_turn(turn), world.frame_mut(id).unwrap());
    (0..10_000_000).try_for_each(|_| frame.turn_local(step)).unwrap();
    let rotation = pose_of(&world, id).rotation;
    assert_near(rotation.length(), 1.0, 1e-13);
    assert_near(rotation::angle_between(rotation, rotation::from_turn(turn * 1e7)), 0.0, 1e-6);
}
