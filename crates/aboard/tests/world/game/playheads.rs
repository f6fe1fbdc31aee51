//! Doors and called lifts.

use aboard::glam::DVec3;
use aboard::{Ends, Error, Frame, FrameId, FrameMut, Motion, Rotator, State, World, rotation};

use super::slider;
use crate::support::*;

/// Makes a change, plays for `seconds`, and returns how high the frame then is.
fn height_after(
    (world, id): &mut (World, FrameId),
    seconds: f64,
    change: impl FnOnce(&mut FrameMut) -> Result<(), Error>,
) -> f64 {
    change(&mut world.frame_mut(*id).unwrap()).unwrap();
    play(world, seconds);
    (world.frame(*id).unwrap().pose().position.y * 1e9).round() / 1e9
}

fn lift() -> (World, FrameId) {
    world_with_deck(slider([0.0, 10.0, 0.0], 2.0).paused())
}

#[test]
fn a_playhead_plays_pauses_reverses_seeks_and_speeds_up() {
    let lift = &mut lift();
    assert_eq!(height_after(lift, 1.0, |_| Ok(())), 0.0);
    assert_eq!(height_after(lift, 2.0, |it| it.play()), 4.0);
    assert_eq!(height_after(lift, 1.0, |it| it.pause()), 4.0);
    assert_eq!(height_after(lift, 0.5, |it| it.reverse()), 3.0);
    assert_eq!(height_after(lift, 0.5, |it| it.set_play_speed(3.0)), 6.0);
    assert_eq!(height_after(lift, 0.0, |it| it.seek(0.5)), 1.0);
    assert_eq!(height_after(lift, 60.0, |_| Ok(())), 10.0);
    // Time spent at the end is not played back.
    assert_eq!(height_after(lift, 0.5, |it| it.reverse()), 7.0);
    assert_eq!(height_after(lift, 9.0, |_| Ok(())), 0.0);
    assert_eq!(height_after(lift, 0.0, |it| it.seek(99.0)), 10.0);
}

#[test]
fn a_seek_is_a_teleport() {
    let (mut world, id) = lift();
    let rider = person(&mut world, id, [0.0; 3]);
    play(&mut world, 0.1);
    world.frame_mut(id).unwrap().seek(3.0).unwrap();
    assert_near(world.character(rider).unwrap().pose_at(0.0).position.y, 6.0, 1e-4);
    world.step();
    assert_eq!(world.character(rider).unwrap().world_velocity(), DVec3::ZERO);
}

#[test]
fn a_called_lift_brings_its_rider_to_each_floor_and_waits() {
    let (mut world, id) = lift();
    let rider = person(&mut world, id, [1.0, 0.0, 2.0]);
    play(&mut world, 0.1);
    let (aboard, mut height) = (world.character(rider).unwrap().local_pose(), 0.0);
    for floor in [6.66, 10.0, 3.33, 3.33, 0.0] {
        world.frame_mut(id).unwrap().play_to(floor / 2.0).unwrap();
        record(&mut world, 4.0, |world| {
            height += (floor - height).clamp(-2.0 / 60.0, 2.0 / 60.0);
            assert_near(world.frame(id).unwrap().pose().position.y, height, 1e-9);
            let rider = world.character(rider).unwrap();
            assert_eq!((rider.state(), rider.local_pose(), world.events()), (State::Idle, aboard, &[][..]));
        });
        let head = world.frame(id).unwrap().playhead().unwrap();
        assert_eq!((head.time, head.playing, head.until), (floor / 2.0, false, None));
    }
}

#[test]
fn a_call_outlasts_a_pause_and_a_change_of_speed() {
    let lift = &mut lift();
    assert_eq!(height_after(lift, 1.0, |it| it.seek(5.0).and(it.play_to(1.0))), 8.0);
    assert_eq!(height_after(lift, 1.0, |it| it.pause()), 8.0);
    assert_eq!(height_after(lift, 1.0, |it| it.set_play_speed(2.0).and(it.play())), 4.0);
    assert_eq!(height_after(lift, 5.0, |_| Ok(())), 2.0);
}

#[test]
fn a_new_path_carries_on_from_where_it_is() {
    let (lift, up) =
        (&mut lift(), |height, speed| Motion::new().path([[0.0; 3], [0.0, height, 0.0]], speed, Ends::Stop));
    assert_eq!(height_after(lift, 2.0, |it| it.play()), 4.0);
    // The same way, faster: it still ends at the top.
    assert_eq!(height_after(lift, 1.0, |it| it.set_motion(up(10.0, 4.0))), 8.0);
    assert_eq!(height_after(lift, 2.0, |_| Ok(())), 10.0);
    assert_eq!(height_after(lift, 1.0, |it| it.reverse()), 6.0);
    assert_eq!(height_after(lift, 1.0, |it| it.set_motion(up(3.0, 1.0))), 7.0);
    assert_eq!(height_after(lift, 1.0, |it| it.set_position([0.0, 20.0, 0.0])), 21.0);
    assert_eq!(height_after(lift, 1.0, |it| it.set_motion(None)), 21.0);
    assert_eq!(height_after(lift, 1.0, |it| it.set_motion(up(-5.0, 1.0))), 20.0);
}

#[test]
fn a_new_spin_carries_on_from_the_present_pose() {
    let (mut world, id) = world_with_deck(Frame::new().rotated(Rotator::from_roll(10.0)).spinning([0.0, 40.0, 0.0]));
    for spin in [[0.0, -90.0, 0.0], [30.0, 0.0, 12.0], [0.0; 3], [5.0, 5.0, 5.0]].map(DVec3::from) {
        play(&mut world, 7.0);
        let before = world.frame(id).unwrap().pose().rotation;
        world.frame_mut(id).unwrap().set_motion(Motion::new().spin(spin)).unwrap();
        world.step();
        let wanted = rotation::from_turn(spin / 60.0) * before;
        assert_near(rotation::angle_between(world.frame(id).unwrap().pose().rotation, wanted), 0.0, 1e-10);
    }
}

#[test]
fn a_new_tick_rate_leaves_the_playhead_where_it_is() {
    let lift = &mut lift();
    assert_eq!(height_after(lift, 1.0, |it| it.play()), 2.0);
    lift.0.set_tick_rate(25.0).unwrap();
    assert_eq!(height_after(lift, 1.0, |_| Ok(())), 4.0);
}
