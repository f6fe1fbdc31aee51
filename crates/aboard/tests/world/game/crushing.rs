//! Frames that stop or turn back rather than crush someone.

use aboard::{CharacterId, Crate, Ends, Event, Frame, FrameId, Input, Motion, OnCrush, Pose, Rotator, Space, World};
use proptest::prelude::*;

use super::slider;
use crate::support::*;

/// A door whose edge closes from x = 2 on a jamb at x = 0.
fn doorway(door: Frame) -> (World, FrameId) {
    let mut world = World::default();
    floor(&mut world, FrameId::WORLD, 100.0);
    block(&mut world, FrameId::WORLD, [4.0, 3.0, 0.6], [-2.0, 1.5, 0.0]);
    let door = world.add_frame(door.at([2.0, 0.0, 0.0])).unwrap();
    block(&mut world, door, [4.0, 3.0, 0.6], [2.0, 1.5, 0.0]);
    (world, door)
}

fn closing(on_crush: OnCrush) -> Frame {
    slider([-2.0, 0.0, 0.0], 1.0).on_crush(on_crush)
}

fn place(world: &World, frame: FrameId) -> aboard::glam::DVec3 {
    world.frame(frame).unwrap().pose().position
}

fn crushes(events: &[Event]) -> bool {
    events.iter().any(|event| matches!(event, Event::Crushed { .. }))
}

#[track_caller]
fn assert_blocked(events: &[Event], door: FrameId, who: impl Into<aboard::Object>) {
    let who = who.into();
    assert!(!crushes(events), "{events:?}");
    assert!(
        events.iter().any(|event| matches!(*event, Event::Blocked { frame, by, .. } if (frame, by) == (door, who)))
    );
}

fn in_the_doorway(world: &mut World) -> CharacterId {
    person(world, FrameId::WORLD, [1.0, 0.0, 0.0])
}

#[test]
fn a_door_crushes_unless_told_otherwise() {
    let (mut world, door) = doorway(slider([-2.0, 0.0, 0.0], 1.0));
    in_the_doorway(&mut world);
    assert!(crushes(&play(&mut world, 3.0)));
    assert_eq!(place(&world, door).x, 0.0);
}

#[test]
fn a_door_pushes_then_waits_then_closes_once_the_way_is_clear() {
    let (mut world, door) = doorway(closing(OnCrush::Stop));
    let who = in_the_doorway(&mut world);
    assert_blocked(&play(&mut world, 5.0), door, who);
    assert_near(place(&world, door).x, 0.61, 0.011);
    assert_eq!(world.frame(door).unwrap().velocity_at([0.0; 3]).length(), 0.0);
    world.set_input(who, Input::walk([0.0, 0.0, 1.0])).unwrap();
    assert!(!crushes(&play(&mut world, 1.0)));
    assert_eq!(place(&world, door).x, 0.0);
}

#[test]
fn a_door_turns_back_once() {
    let (mut world, door) = doorway(closing(OnCrush::Reverse));
    let who = in_the_doorway(&mut world);
    let events = play(&mut world, 5.0);
    assert_blocked(&events, door, who);
    assert_eq!((events.len(), place(&world, door).x), (1, 2.0));
}

#[test]
fn a_door_that_the_game_moves_waits_too() {
    let (mut world, door) = doorway(Frame::new());
    world.frame_mut(door).unwrap().set_on_crush(OnCrush::Stop).unwrap();
    let (who, mut events) = (in_the_doorway(&mut world), Vec::new());
    for _ in 0..200 {
        let next = Pose::at([place(&world, door).x - 0.02, 0.0, 0.0]);
        world.frame_mut(door).unwrap().set_pose(next).unwrap();
        events.extend(play(&mut world, 1.0 / 60.0));
    }
    assert_blocked(&events, door, who);
    assert_near(place(&world, door).x, 0.61, 0.011);
}

#[test]
fn a_door_waits_for_a_crate_and_for_one_who_stands_behind_it() {
    for (with_person, gap) in [(false, 0.5), (true, 1.1)] {
        let (mut world, door) = doorway(closing(OnCrush::Stop));
        let cargo = world.add_crate(Crate::new().size([0.5, 1.0, 0.5]).at([1.5, 0.5, 0.0])).unwrap();
        if with_person {
            person(&mut world, FrameId::WORLD, [0.3, 0.0, 0.0]);
        }
        assert_blocked(&play(&mut world, 4.0), door, cargo);
        assert_near(place(&world, door).x, gap + 0.01, 0.011);
    }
}

#[test]
fn a_wall_that_pushes_one_into_another_crushes_neither() {
    for speed in [1.0, 30.0] {
        let mut world = World::default();
        floor(&mut world, FrameId::WORLD, 100.0);
        let wall = world.add_frame(slider([6.0, 0.0, 0.0], speed).on_crush(OnCrush::Stop)).unwrap();
        block(&mut world, wall, [0.2, 3.0, 20.0], [-0.1, 1.5, 0.0]);
        let people = [1.0, 2.0].map(|x| person(&mut world, FrameId::WORLD, [x, 0.0, 0.0]));
        assert_eq!(play(&mut world, 7.0), []);
        let [a, b] = people.map(|who| feet_in(&world, who, FrameId::WORLD));
        assert!(a.x.min(b.x) > 6.3 - MM && a.distance(b) > 0.6 - MM, "{a} {b}");
    }
}

#[test]
fn a_press_stops_over_a_head_and_a_lift_under_a_ceiling() {
    for rising in [false, true] {
        let mut world = World::default();
        let mover = slider([0.0, if rising { 3.0 } else { -3.0 }, 0.0], 2.0).on_crush(OnCrush::Stop);
        let mover = world.add_frame(mover).unwrap();
        let carried = world.add_frame(Frame::new().on(mover)).unwrap();
        let (below, above) = if rising { (carried, FrameId::WORLD) } else { (FrameId::WORLD, carried) };
        floor(&mut world, below, 6.0);
        block(&mut world, above, [6.0, 1.0, 6.0], [0.0, 3.5, 0.0]);
        let who = person(&mut world, below, [0.0; 3]);
        assert_blocked(&play(&mut world, 3.0), mover, who);
        assert_near(place(&world, mover).y.abs(), 1.18, 0.021);

        world.set_input(who, Input::new().crouching(true)).unwrap();
        assert_blocked(&play(&mut world, 3.0), mover, who);
        assert_near(place(&world, mover).y.abs(), 1.98, 0.021);
    }
}

#[test]
fn both_leaves_of_a_door_on_a_fast_ship_wait_and_the_ship_does_not() {
    let (mut world, ship) = super::fast_ship();
    world.frame_mut(ship).unwrap().set_on_crush(OnCrush::Stop).unwrap();
    let leaves = [1.0, -1.0].map(|side| {
        let leaf = slider([-side, 0.0, 0.0], 1.0).on(ship).at([side, 0.0, 0.0]).on_crush(OnCrush::Stop);
        let leaf = world.add_frame(leaf).unwrap();
        block(&mut world, leaf, [2.0, 3.0, 0.4], [side, 1.5, 0.0]);
        leaf
    });
    let who = person(&mut world, ship, [0.1, 0.0, 0.0]);
    let events = play(&mut world, 3.0);
    leaves.into_iter().for_each(|leaf| assert_blocked(&events, leaf, who));
    let [right, left] = leaves.map(|leaf| world.frame(leaf).unwrap().local_pose().position.x);
    assert_near(right - left, 0.62, 0.021);
    assert_near(world.frame(ship).unwrap().playhead().unwrap().time, 3.0, 1e-12);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn nobody_who_dashes_for_a_closing_door_is_crushed(
        (x, z, lean) in (0.2..1.0, 4.0..9.0, -0.05..0.05),
        (speed, sprint, jump) in (0.7..3.0, any::<bool>(), any::<bool>()),
        on_crush in prop::sample::select(&[OnCrush::Stop, OnCrush::Reverse]),
    ) {
        let (mut world, _) = doorway(slider([-2.0, 0.0, 0.0], speed).on_crush(on_crush));
        let who = person(&mut world, FrameId::WORLD, [x, 0.0, z / speed]);
        world.set_input(who, Input::walk([lean, 0.0, -1.0]).sprinting(sprint)).unwrap();
        let mut events = play(&mut world, 0.6 / speed);
        world.set_input(who, Input::walk([lean, 0.0, -1.0]).sprinting(sprint).jumping(jump)).unwrap();
        events.extend(play(&mut world, 3.0));
        prop_assert!(!crushes(&events));
    }

    #[test]
    fn nobody_is_crushed_by_a_gate_that_swings_shut(
        (x, z, heading) in (0.4..3.0, -2.5..-0.4, 0.0..360.0),
        (spin, pace, jump) in (30.0..200.0, 0.0..1.0, any::<bool>()),
    ) {
        let (mut world, ship) = super::fast_ship();
        block(&mut world, ship, [20.0, 3.0, 1.0], [0.0, 1.5, 0.5]);
        let swing = Motion::new().keyframes([(0.0, Pose::new([0.0; 3], Rotator::from_yaw(90.0))), (90.0 / spin, Pose::IDENTITY)], Ends::Stop);
        let gate = world.add_frame(Frame::new().on(ship).moving(swing).on_crush(OnCrush::Stop)).unwrap();
        block(&mut world, gate, [4.0, 3.0, 0.1], [2.0, 1.5, -0.05]);
        let who = person(&mut world, ship, [x, 0.0, z]);
        let way = Rotator::from_yaw(heading).forward() * pace;
        world.set_input(who, Input::walk(way).in_space(Space::Frame).jumping(jump)).unwrap();
        prop_assert!(!crushes(&play(&mut world, 3.0)));
    }

    #[test]
    fn nobody_who_jumps_about_under_a_press_is_crushed(wait in 0.0..1.5, speed in 0.5..6.0) {
        let mut world = World::default();
        floor(&mut world, FrameId::WORLD, 20.0);
        let press = world.add_frame(slider([0.0, -4.0, 0.0], speed).on_crush(OnCrush::Stop)).unwrap();
        block(&mut world, press, [6.0, 1.0, 6.0], [0.0, 4.5, 0.0]);
        let who = person(&mut world, FrameId::WORLD, [0.0; 3]);
        let mut events = play(&mut world, wait);
        for turn in 0..60 {
            world.set_input(who, Input::new().jumping(turn % 2 == 0).crouching(turn % 7 == 6)).unwrap();
            events.extend(play(&mut world, 0.1));
        }
        prop_assert!(!crushes(&events));
    }
}
