//! Frames that turn, lift, nest and strike.

use aboard::glam::DVec3;
use aboard::{Character, Ends, Event, Facing, Frame, FrameId, Input, Motion, Pose, Rotator, Solid, World};

use super::{end, highest, path, speeds, toward, walk};
use crate::support::*;

const WORLD: FrameId = FrameId::WORLD;

fn disc(world: &mut World, frame: Frame, radius: f64) -> FrameId {
    let deck = world.add_frame(frame).unwrap();
    world.add_solid(Solid::cylinder(radius, 1.0).on(deck).at([0.0, -0.5, 0.0])).unwrap();
    deck
}

fn crushes(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Crushed { .. })).count()
}

#[test]
fn a_rider_of_a_turntable_changes_no_bit() {
    for (speed, far) in [(5.0, 0.0), (360.0, 0.0), (90.0, 1e7)] {
        let mut world = World::default();
        let deck = disc(&mut world, Frame::new().at([far, 0.0, 0.0]).spinning([0.0, speed, 0.0]), 10.0);
        let rider = Character::new().on(deck).at([5.0, 0.0, 0.0]).tuned(|it| it.facing = Facing::Locked);
        let who = world.add_character(rider).unwrap();
        let start = world.character(who).unwrap().local_pose();
        for tick in 1..=3600 {
            world.step();
            let (sin, cos) = (speed * f64::from(tick) / 60.0).to_radians().sin_cos();
            assert_at(world.character(who).unwrap().pose().position, [far + 5.0 * cos, 0.0, -5.0 * sin], 1e-8);
            assert_eq!(world.character(who).unwrap().local_pose(), start);
        }
    }
}

#[test]
fn a_tilted_axle_leaves_the_rider_upright_and_unturned() {
    let mut world = World::default();
    let tilted = Frame::new().rotated(Rotator::from_roll(15.0)).moving(Motion::new().local_spin([0.0, 30.0, 0.0]));
    let deck = disc(&mut world, tilted, 10.0);
    let who = person(&mut world, deck, [5.0, 0.05, 0.0]);
    play(&mut world, 12.0);
    let start = world.character(who).unwrap().pose();
    walk(&mut world, who, deck, Input::new(), 60.0);
    let pose = world.character(who).unwrap().pose();
    assert_at(pose.position, start.position, 1e-7);
    assert_at(pose.vector(DVec3::Y), DVec3::Y, 1e-9);
    assert_at(pose.vector(DVec3::NEG_Z), DVec3::NEG_Z, 1e-9);
}

#[test]
fn frames_nest_and_a_lift_that_reverses_keeps_its_rider() {
    let mut world = World::default();
    let train = Motion::new().velocity([40.0, 0.0, 0.0]).path([[0.0; 3], [0.0, 10.0, 0.0]], 20.0, Ends::Reverse);
    let train = world.add_frame(Frame::new().moving(train)).unwrap();
    let big = disc(&mut world, Frame::new().on(train).spinning([0.0, 40.0, 0.0]), 10.0);
    let small = disc(&mut world, Frame::new().on(big).at([6.0, 1.0, 0.0]).spinning([0.0, -150.0, 0.0]), 3.0);
    let who = person(&mut world, small, [2.0, 0.0, 0.0]);
    walk(&mut world, who, small, Input::new(), 20.0).iter().for_each(|&feet| assert_at(feet, [2.0, 0.0, 0.0], 1e-9));
}

#[test]
fn a_frame_that_the_game_drives_carries_its_rider_by_a_solid_on_its_child() {
    let mut world = World::default();
    let ship = world.add_frame(Frame::new()).unwrap();
    let deck = disc(&mut world, Frame::new().on(ship).at([0.0, 2.0, 0.0]), 5.0);
    let who = person(&mut world, deck, [1.0, 0.0, 0.0]);
    for tick in (1..200).map(f64::from) {
        world.frame_mut(ship).unwrap().set_pose(Pose::new([tick * tick, -tick, 0.0], Rotator::from_yaw(tick))).unwrap();
        world.step();
        assert_at(feet_in(&world, who, ship), [1.0, 2.0, 0.0], 1e-9);
    }
}

#[test]
fn a_jump_keeps_its_frame_and_only_its_turn_about_up() {
    let rocking = Motion::new().spin([0.0, 90.0, 0.0]).sway([3.0, 1.0, 0.0], [10.0, 0.0, 0.0], 3.0);
    let mut world = World::default();
    let deck = disc(&mut world, Frame::new().moving(rocking), 10.0);
    let who = person(&mut world, deck, [5.0, 0.0, 0.0]);
    play(&mut world, 1.0);
    let centre = |world: &World| world.character(who).unwrap().pose().point(DVec3::Y * 0.3);
    let take_off = world.frame(deck).unwrap().pose().inverse_point(centre(&world));
    world.set_input(who, Input::new().jumping(true)).unwrap();
    for offset in record(&mut world, 1.5, |world| centre(world) - world.frame(deck).unwrap().pose().point(take_off)) {
        assert_near(offset.x.hypot(offset.z), 0.0, 1e-5);
    }
    assert!(world.character(who).unwrap().is_grounded());
}

#[test]
fn a_free_jump_has_the_velocity_of_the_deck() {
    for velocity in [[10.0, 0.0, 0.0], [0.0, -3.0, 0.0], [4.0, 6.0, 0.0], [300.0, 0.0, 0.0]] {
        let mut world = World::default();
        let deck = disc(&mut world, Frame::new().moving(Motion::new().velocity(velocity)), 3.0);
        let who = world.add_character(Character::new().on(deck).tuned(|it| it.carry_time = 0.0)).unwrap();
        world.step();
        let rising = path(&mut world, who, deck, Input::new().jumping(true), 0.6);
        assert_eq!(world.character(who).unwrap().frame(), WORLD);
        assert_near(highest(&rising), APEX, MM);
        assert_at(end(&path(&mut world, who, deck, Input::new(), 1.0)), DVec3::ZERO, 1e-5);
        assert_eq!(world.character(who).unwrap().frame(), deck);
    }
}

#[test]
fn after_the_carry_time_it_flies_on_the_tangent() {
    let mut world = World::default();
    let deck = disc(&mut world, Frame::new().spinning([0.0, 90.0, 0.0]), 10.0);
    let who =
        world.add_character(Character::new().on(deck).at([5.0, 0.0, 0.0]).tuned(|it| it.carry_time = 0.5)).unwrap();
    play(&mut world, 3.5);
    path(&mut world, who, deck, Input::new().jumping(true), 0.7);
    assert_at(
        world.character(who).unwrap().world_velocity().with_y(0.0),
        [0.0, 0.0, -5.0 * 90.0_f64.to_radians()],
        1e-9,
    );
}

#[test]
fn it_boards_and_leaves_without_a_jolt() {
    for sill in [0.0, 0.1] {
        let mut world = World::default();
        block(&mut world, WORLD, [100.0, 1.0, 100.0], [0.0, -0.5 - sill, 0.0]);
        let deck = disc(&mut world, Frame::new().at([0.0, 0.001, 0.0]).spinning([0.0, 20.0, 0.0]), 4.0);
        let who = person(&mut world, WORLD, [-8.0, -sill, 0.0]);
        world.set_input(who, Input::walk([1.0, 0.0, 0.0])).unwrap();
        let ticks = record(&mut world, 4.0, |world| {
            world.character(who).map(|it| (it.frame(), it.pose().position.with_y(0.0))).unwrap()
        });
        let (mut frames, level): (Vec<_>, Vec<_>) = ticks.into_iter().unzip();
        frames.dedup();
        assert_eq!(frames, [WORLD, deck, WORLD]);
        speeds(&level[10..]).for_each(|speed| assert_near(speed, 5.0, 1.4));
    }
}

#[test]
fn a_lift_picks_up_whoever_stands_over_it_and_sets_them_down() {
    let mut world = World::default();
    floor(&mut world, WORLD, 20.0);
    let rise = Motion::new().path([[0.0; 3], [0.0, 4.0, 0.0]], 4.0, Ends::Reverse);
    let lift = disc(&mut world, Frame::new().at([0.0, -1.0, 0.0]).moving(rise), 2.0);
    let who = person(&mut world, WORLD, [0.5, 0.0, 0.0]);
    for (tick, feet) in (1..).zip(walk(&mut world, who, WORLD, Input::new(), 4.0)) {
        let height = 3.0 - 4.0 * (f64::from(tick % 120) / 60.0 - 1.0).abs();
        assert_at(feet, [0.5, height.max(0.0), 0.0], 0.1 * MM);
    }
    assert_ne!(world.character(who).unwrap().frame(), lift);
}

#[test]
fn a_fast_wall_pushes_and_never_passes() {
    for (speed, phase) in [1.0, 60.0, 600.0].into_iter().flat_map(|speed| [0.0, 0.3, 0.7].map(|phase| (speed, phase))) {
        let mut world = World::default();
        floor(&mut world, WORLD, 4000.0);
        let wall = Frame::new()
            .at([-1.0 - speed * (0.5 + phase / 60.0), 1.6, 0.0])
            .moving(Motion::new().velocity([speed, 0.0, 0.0]));
        let wall = world.add_frame(wall).unwrap();
        block(&mut world, wall, [0.1, 3.0, 3.0], [0.0; 3]);
        let who = person(&mut world, WORLD, [0.0; 3]);
        let pushed = walk(&mut world, who, wall, Input::new(), 2.0);
        assert!(pushed.iter().all(|feet| feet.x > 0.35 - 0.1 * MM));
        assert_at(end(&pushed), [0.35, -1.6, 0.0], 0.1 * MM);
    }
}

#[test]
fn a_turning_paddle_sweeps_and_never_passes() {
    for spin in [30.0, 720.0] {
        let mut world = World::default();
        floor(&mut world, WORLD, 400.0);
        let paddle = world.add_frame(Frame::new().spinning([0.0, spin, 0.0])).unwrap();
        block(&mut world, paddle, [100.0, 3.0, 0.05], [50.0, 1.6, 0.0]);
        let who = person(&mut world, WORLD, [3.0, 0.0, -2.0]);
        let swept = walk(&mut world, who, paddle, Input::new(), 2.0);
        assert!(swept.iter().all(|feet| feet.z < -0.325 + MM), "{swept:?}");
        assert_near(end(&swept).z, -0.325, MM);
    }
}

#[test]
fn a_crush_is_reported_once_and_ejects_nobody() {
    for (size, start, travel) in
        [([4.0, 0.2, 4.0], [0.0, 3.1, 0.0], [0.0, -2.6, 0.0]), ([0.2, 4.0, 4.0], [-1.6, 2.0, 0.0], [1.7, 0.0, 0.0])]
    {
        let mut world = World::default();
        block(&mut world, WORLD, [20.0, 0.1, 20.0], [0.0, -0.05, 0.0]);
        block(&mut world, WORLD, [0.1, 4.0, 4.0], [0.35, 2.0, 0.0]);
        let press = world
            .add_frame(Frame::new().at(start).moving(Motion::new().path([[0.0; 3], travel], 1.0, Ends::Reverse)))
            .unwrap();
        block(&mut world, press, size, [0.0; 3]);
        let who = person(&mut world, WORLD, [0.0; 3]);
        let seconds = 2.0 * DVec3::from(travel).length();
        let ticks = record(&mut world, seconds, |world| (feet_in(world, who, WORLD), crushes(world.events())));
        ticks.iter().for_each(|tick| assert_at(tick.0, DVec3::ZERO, 0.1 * MM));
        assert_eq!(ticks.iter().map(|tick| tick.1).sum::<usize>(), 1);
        assert_near(ticks.iter().position(|tick| tick.1 > 0).unwrap() as f64 / 60.0, 1.2, 0.02);
        assert!(!world.character(who).unwrap().is_crushed());
    }
}

#[test]
fn far_from_the_origin_is_the_same() {
    let [home, away] = [[0.0; 3], [1e8, 5000.0, -586_507.0]].map(|far| {
        let (mut world, deck) = world_with_deck(Frame::new().at(far).spinning([0.0, 5.0, 0.0]));
        block(&mut world, deck, [60.0, 3.0, 1.0], [0.0, 1.5, -3.0]);
        let who = person(&mut world, deck, [0.0; 3]);
        path(&mut world, who, deck, toward([1.0, 0.0, -1.0]), 1.0);
        path(&mut world, who, deck, toward([1.0, 0.0, -1.0]).jumping(true), 3.0);
        world.character(who).unwrap().local_pose()
    });
    assert!(home.position.x > 10.0);
    assert_eq!(home, away);
}
