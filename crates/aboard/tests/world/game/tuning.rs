//! Changing a character in play.

use aboard::glam::DVec3;
use aboard::{CharacterSettings, Error, Facing, Frame, FrameId, Input, Pose, Rotator, Space, State};

use super::{fast_ship, hillside};
use crate::support::*;

#[test]
fn settings_are_serialised_whole() {
    let mut settings = CharacterSettings::default();
    (settings.coyote_time, settings.facing, settings.crowd) = (0.25, Facing::Look, false);
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&settings).unwrap()), Ok(settings));
}

#[test]
fn a_setting_changes_in_mid_jump_and_the_jump_goes_on() {
    let (mut world, ship) = fast_ship();
    let who = person(&mut world, ship, [0.0; 3]);
    world.set_input(who, Input::walk(DVec3::X).in_space(Space::Frame).jumping(true)).unwrap();
    play(&mut world, 0.3);
    let read =
        |it: aboard::CharacterRef| (it.state(), it.pose(), it.pose_at(0.5), it.velocity(), it.frame(), it.input());
    let before = read(world.character(who).unwrap());
    world.character_mut(who).unwrap().tune(|it| (it.walk_speed, it.jump_speed) = (8.0, 1.0)).unwrap();
    assert_eq!((before.0, before), (State::Jump, read(world.character(who).unwrap())));
    let heights = record(&mut world, 1.5, |world| feet_in(world, who, ship).y);
    assert_near(heights.into_iter().fold(0.0, f64::max), APEX, MM);
    assert_near(world.character(who).unwrap().velocity().length(), 8.0, 1e-9);
}

#[test]
fn a_new_slope_limit_reaches_one_who_is_at_rest() {
    let mut world = hillside();
    let who = person(&mut world, FrameId::WORLD, [0.0, 0.1, 0.0]);
    play(&mut world, 1.0);
    world.character_mut(who).unwrap().tune(|it| it.slope_limit = 10.0).unwrap();
    play(&mut world, 0.5);
    assert_eq!(world.character(who).unwrap().state(), State::Slide);
}

#[test]
fn it_is_resized_on_its_feet_unless_there_is_no_room() {
    for (mut world, deck) in still_and_turning() {
        block(&mut world, deck, [9.0, 1.0, 9.0], [0.0, 2.5, 0.0]);
        block(&mut world, deck, [1.0, 2.0, 9.0], [-0.9, 1.0, 0.0]);
        block(&mut world, deck, [1.0, 2.0, 9.0], [1.3, 1.0, 0.0]);
        let who = person(&mut world, deck, [0.0; 3]);
        // A wider one steps away from the wall.
        for (radius, height, x) in [(0.1, 0.5, 0.0), (0.3, 2.0, 0.0), (0.55, 1.9, 0.15), (0.2, 1.0, 0.15)] {
            world.character_mut(who).unwrap().tune(|it| (it.radius, it.height) = (radius, height)).unwrap();
            assert_eq!(play(&mut world, 0.1), []);
            assert_at(feet_in(&world, who, deck), [x, 0.0, 0.0], 1e-4);
            assert_near(world.character(who).unwrap().height(), height, 1e-12);
        }
        for size in [(0.2, 2.01), (0.61, 1.8), (0.2, 9.0), (3.0, 6.0)] {
            let error = refusal(&mut world, |world| world.character_mut(who)?.tune(|it| (it.radius, it.height) = size));
            assert_eq!(error, Error::NoRoom(who.into()));
        }
    }
}

#[test]
fn it_may_grow_just_after_a_neighbours_frame_was_removed() {
    let (mut world, _) = world_with_deck(Frame::new());
    let raft = world.add_frame(Frame::new().at([0.7, 0.1, 0.0])).unwrap();
    floor(&mut world, raft, 0.2);
    person(&mut world, raft, [0.0; 3]);
    let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
    play(&mut world, 0.1);
    world.remove_frame(raft).unwrap();
    assert_eq!(world.character_mut(who).unwrap().tune(|it| it.radius = 0.5), Ok(()));
}

#[test]
fn a_teleport_puts_it_at_rest_in_a_frame_and_is_not_blended() {
    let (mut world, ship) = fast_ship();
    let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
    play(&mut world, 2.0);
    let feet = Pose::new([3.0, 0.0, 4.0], Rotator::from_yaw(60.0));
    world.character_mut(who).unwrap().teleport(ship, feet).unwrap();
    for _ in 0..2 {
        let drawn = world.character(who).unwrap().pose_at(0.5).relative_to(world.frame(ship).unwrap().pose_at(0.5));
        assert_at(drawn.position, feet.position, 1e-4);
        assert_near(Rotator::from_rotation(drawn.rotation).yaw, 60.0, 1e-9);
        world.step();
        let it = world.character(who).unwrap();
        assert_eq!((it.state(), it.is_grounded(), it.velocity()), (State::Idle, true, DVec3::ZERO));
        assert_eq!(world.events(), []);
    }
}

#[test]
fn a_disabled_character_rides_along_unmet_and_takes_up_again() {
    let (mut world, ship) = fast_ship();
    let [ghost, walker] = [0.0, -3.0].map(|x| person(&mut world, ship, [x, 0.0, 0.0]));
    let east = Input::walk(DVec3::X).in_space(Space::Frame);
    world.set_input(ghost, east).unwrap();
    play(&mut world, 0.3);
    world.character_mut(ghost).unwrap().set_enabled(false);
    let stopped = world.character(ghost).unwrap().local_pose();
    world.set_input(walker, east).unwrap();
    play(&mut world, 2.0);
    let it = world.character(ghost).unwrap();
    assert_eq!((it.local_pose(), it.state(), it.velocity()), (stopped, State::Idle, DVec3::ZERO));
    assert_near(feet_in(&world, walker, ship).x, 6.75, 0.05);
    let from_above = world.query().ray(it.pose().point(5.0 * DVec3::Y), DVec3::NEG_Y, 4.9);
    assert_eq!(from_above, Ok(None));

    world.character_mut(ghost).unwrap().set_enabled(true);
    assert_eq!(play(&mut world, 0.5), []);
    assert_near(world.character(ghost).unwrap().velocity().length(), 5.0, 1e-9);
}

#[test]
fn a_velocity_that_is_set_on_a_slope_reads_back_and_lifts_only_if_it_points_away() {
    let mut world = hillside();
    let who = person(&mut world, FrameId::WORLD, [0.0, 0.1, 0.0]);
    world.set_input(who, Input::walk(DVec3::NEG_X)).unwrap();
    play(&mut world, 1.0);
    let uphill = Rotator::from_roll(20.0).right() * 4.0;
    for (velocity, grounded) in
        [(DVec3::ZERO, true), (uphill, true), (-uphill, true), (DVec3::new(1.0, 3.0, 0.0), false)]
    {
        world.character_mut(who).unwrap().set_velocity(velocity).unwrap();
        assert_at(world.character(who).unwrap().velocity(), velocity, 1e-9);
        assert_eq!(world.character(who).unwrap().is_grounded(), grounded);
    }
}

#[test]
fn bad_values_leave_the_character_as_it_was() {
    let (world, deck) = &mut world_with_deck(Frame::new());
    let (who, gone) = (person(world, *deck, [0.0; 3]), world.add_frame(Frame::new()).unwrap());
    world.remove_frame(gone).unwrap();
    assert_invalid(world, "mass", |world| world.character_mut(who)?.tune(|it| (it.walk_speed, it.mass) = (9.0, 0.0)));
    assert_invalid(world, "height", |world| world.character_mut(who)?.tune(|it| it.radius = 1.0));
    assert_invalid(world, "position", |world| world.character_mut(who)?.teleport(*deck, Pose::at(DVec3::NAN)));
    assert_invalid(world, "velocity", |world| world.character_mut(who)?.set_velocity(DVec3::INFINITY));
    assert_invalid(world, "impulse", |world| world.character_mut(who)?.add_impulse(DVec3::NAN));
    assert_invalid(world, "force", |world| world.character_mut(who)?.add_force(DVec3::NAN));
    let error = refusal(world, |world| world.character_mut(who)?.teleport(gone, Pose::IDENTITY));
    assert_eq!(error, Error::Stale(gone.into()));
}

#[test]
fn looking_along_a_direction_turns_body_and_eyes_and_keeps_the_walk() {
    for (mut world, deck) in still_and_turning() {
        let who = person(&mut world, deck, [0.0; 3]);
        world.set_input(who, Input::walk([0.0, 0.0, -1.0])).unwrap();
        play(&mut world, 0.5);
        let (velocity, wanted) = (world.character(who).unwrap().velocity(), DVec3::new(0.8, 0.6, 0.0));
        world.character_mut(who).unwrap().look_along(wanted).unwrap();
        let it = world.character(who).unwrap();
        assert_at(it.gaze_at(1.0) * DVec3::NEG_Z, wanted, 1e-9);
        assert_at(it.pose().vector(DVec3::NEG_Z), DVec3::X, 1e-9);
        assert_eq!(it.velocity(), velocity);
        assert_invalid(&mut world, "direction", |world| world.character_mut(who)?.look_along(DVec3::ZERO));
    }
}
