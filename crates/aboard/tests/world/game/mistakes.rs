//! Calls in another order mean the same, and those that make no sense are refused.

use aboard::glam::DVec3;
use aboard::{Ends, Frame, Input, Motion, Object, Pose, Shape, Volume, World};

use crate::support::*;

#[test]
fn a_spin_and_a_motion_add_up_in_either_order() {
    let (spin, drift) = ([0.0, 30.0, 0.0], Motion::new().velocity([1.0, 0.0, 0.0]));
    let mut world = World::default();
    for frame in [Frame::new().spinning(spin).moving(drift.clone()), Frame::new().moving(drift.clone()).spinning(spin)]
    {
        let id = world.add_frame(frame).unwrap();
        assert_eq!(world.frame(id).unwrap().motion(), Some(&drift.clone().spin(spin)));
    }
}

#[test]
fn a_fixed_frame_with_a_motion_is_refused_in_either_order() {
    for frame in [Frame::new().fixed().spinning(DVec3::Y), Frame::new().spinning(DVec3::Y).fixed()] {
        assert_invalid(&mut World::default(), "motion", |world| world.add_frame(frame));
    }
}

#[test]
fn every_test_of_a_query_counts() {
    let mut world = World::default();
    let walls = [2.0, 4.0, 6.0].map(|x| Object::from(block(&mut world, Default::default(), [1.0; 3], [x, 0.0, 0.0])));
    let (not_first, not_second) = (|it| it != walls[0], |it| it != walls[1]);
    let hit = world.query().only(&not_first).only(&not_second).ray(DVec3::ZERO, DVec3::X, 10.0).unwrap();
    assert_eq!(hit.map(|hit| hit.object), Some(walls[2]));
}

#[test]
fn a_ladder_is_neither_a_trigger_nor_an_interior() {
    let (mut world, ladder) = (World::default(), Volume::ladder(Shape::cuboid([1.0; 3])));
    assert_invalid(&mut world, "felt_acceleration", |world| world.add_volume(ladder.clone().felt_acceleration(0.5)));
    let id = world.add_volume(ladder).unwrap();
    assert_invalid(&mut world, "trigger", |world| world.occupants(id).map(Iterator::count));
}

#[test]
fn common_mistakes_are_told_in_plain_words() {
    let mut world = World::default();
    let who = person(&mut world, Default::default(), [0.0; 3]);
    let error = world.set_input(who, Input::walk(DVec3::NAN)).unwrap_err();
    assert_eq!(error.to_string(), "direction is [NaN, NaN, NaN], but must be finite");
    let keys = Motion::new().keyframes([(1.0, Pose::IDENTITY), (0.5, Pose::IDENTITY)], Ends::Stop);
    let error = world.add_frame(Frame::new().moving(keys)).unwrap_err();
    assert_eq!(error.to_string(), "time is 0.5 in key 1, but must be at least 1, since times rise from 0");
}
