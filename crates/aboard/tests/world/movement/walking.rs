//! Speed, seams, walls, slopes, stairs and crouching.

use aboard::glam::DVec3;
use aboard::{Character, Facing, FrameId, Input, Rotator, Shape, Solid, Space, State, World};

use super::{end, highest, path, ramp, speeds, toward, walk};
use crate::support::*;

const WORLD: FrameId = FrameId::WORLD;
const EAST: [f64; 3] = [1.0, 0.0, 0.0];

/// A closed-off strip along X whose outline in X and Y is `profile`, as triangles.
fn strip(profile: &[[f64; 2]]) -> Solid {
    let vertices = profile.iter().flat_map(|&[x, y]| [[x, y, -4.0], [x, y, 4.0]]);
    let triangles = (0..profile.len() as u32 - 1)
        .flat_map(|at| [[2 * at, 2 * at + 1, 2 * at + 2], [2 * at + 1, 2 * at + 2, 2 * at + 3]]);
    Solid::new(Shape::mesh(vertices, triangles).unwrap())
}

#[test]
fn it_starts_and_stops_crisply_at_any_speed() {
    for speed in [0.5, 5.0, 20.0] {
        for (mut world, deck) in still_and_turning() {
            let who = world.add_character(Character::new().on(deck).tuned(|it| it.walk_speed = speed)).unwrap();
            let going = walk(&mut world, who, deck, toward([1.0, 0.0, 1.0]), 1.0);
            speeds(&going[14..]).for_each(|reached| assert_near(reached, speed, 1e-6));
            assert_eq!(world.character(who).unwrap().state(), State::Walk);
            assert_at(pose_in(&world, who, deck).vector(DVec3::NEG_Z), DVec3::new(1.0, 0.0, 1.0).normalize(), 1e-9);
            assert_at(end(&walk(&mut world, who, deck, Input::new(), 1.0)), end(&going), 0.2);
            assert_eq!(world.character(who).unwrap().state(), State::Idle);
        }
    }
}

#[test]
fn sprinting_and_crouching_change_the_pace() {
    let (mut world, deck) = world_with_deck(aboard::Frame::new());
    let who = person(&mut world, deck, [0.0; 3]);
    for (input, speed) in
        [(toward(EAST).sprinting(true), 8.0), (toward(EAST).crouching(true), 2.5), (toward([0.5, 0.0, 0.0]), 2.5)]
    {
        assert_near(speeds(&walk(&mut world, who, deck, input, 1.0)).last().unwrap(), speed, 1e-6);
    }
}

#[test]
fn seams_in_floors_and_walls_cannot_be_felt() {
    let mut world = World::default();
    for x in -2..40 {
        for z in -2..2 {
            block(&mut world, WORLD, [1.0; 3], [x.into(), -0.5, z.into()]);
        }
        for y in 0..6 {
            block(&mut world, WORLD, [1.0, 0.3, 1.0], [x.into(), 0.15 + 0.3 * f64::from(y), -1.0]);
        }
    }
    let who = person(&mut world, WORLD, [0.0; 3]);
    let along = walk(&mut world, who, WORLD, toward([1.0, 0.0, -1.0]), 8.0);
    speeds(&along[120..]).for_each(|speed| assert_near(speed, 5.0 / 2.0_f64.sqrt(), 1e-4));
    along.iter().for_each(|feet| assert_near(feet.y, 0.0, 1e-7));
}

#[test]
fn seams_between_triangles_cannot_be_felt() {
    let mut world = World::default();
    world.add_solid(Solid::new(Shape::height_field([0.0; 101 * 101], 101, 0.5).unwrap())).unwrap();
    let who = person(&mut world, WORLD, [-20.0, 0.0, -10.0]);
    let across = walk(&mut world, who, WORLD, toward([4.0, 0.0, 1.0]), 8.0);
    speeds(&across[15..]).for_each(|speed| assert_near(speed, 5.0, 1e-7));
}

#[test]
fn corners_are_calm() {
    for opening in [10.0_f64, 30.0, 90.0, 150.0] {
        let (mut world, deck) = world_with_deck(aboard::Frame::new());
        let (sin, cos) = (opening / 2.0).to_radians().sin_cos();
        for side in [-1.0, 1.0] {
            let wall =
                Solid::cuboid([0.2, 3.0, 22.0]).at([side * (10.0 * sin + 0.1 * cos), 1.5, 10.0 * cos - 0.1 * sin]);
            world.add_solid(wall.rotated(Rotator::from_yaw(side * opening / 2.0))).unwrap();
        }
        let who = person(&mut world, deck, [0.1, 0.0, 8.0]);
        let inward = walk(&mut world, who, deck, toward([0.0, 0.0, -1.0]), 5.0);
        inward[240..].iter().for_each(|&feet| assert_at(feet, [0.0, 0.0, 0.3 / sin], 0.2 * MM));
    }
}

#[test]
fn the_slope_limit_holds() {
    for degrees in [20.0, 44.0, 45.0, 46.0, 60.0, 80.0, 110.0] {
        for (mut world, deck) in still_and_turning() {
            world.add_solid(ramp(degrees).on(deck)).unwrap();
            let who = person(&mut world, deck, [-2.0, 0.0, 0.0]);
            let uphill = walk(&mut world, who, deck, toward(EAST), 4.0);
            if degrees <= 45.0 {
                speeds(&uphill[90..]).for_each(|speed| assert_near(speed, 5.0, 1e-5));
            } else {
                assert_near(highest(&uphill), 0.0, 1e-6);
            }
        }
    }
}

#[test]
fn it_rests_on_a_slope_and_hugs_it_downhill() {
    for (mut world, deck) in still_and_turning() {
        world.add_solid(ramp(35.0).on(deck)).unwrap();
        let who = person(&mut world, deck, [0.0; 3]);
        walk(&mut world, who, deck, toward(EAST), 2.5);
        let resting = walk(&mut world, who, deck, Input::new(), 3.0);
        assert!(end(&resting).y > 5.0);
        assert_at(end(&resting), resting[30], 1e-9);
        assert_near(end(&walk(&mut world, who, deck, toward([-1.0, 0.0, 0.0]).sprinting(true), 3.0)).y, 0.0, 1e-7);
    }
}

#[test]
fn it_slides_off_what_is_too_steep_even_when_it_pushes_uphill() {
    let (mut world, deck) = world_with_deck(aboard::Frame::new());
    world.add_solid(ramp(50.0)).unwrap();
    let who = person(&mut world, deck, [7.0, 6.5, 0.0]);
    world.set_input(who, toward(EAST)).unwrap();
    let mut states = record(&mut world, 4.0, |world| world.character(who).unwrap().state());
    states.dedup();
    assert_eq!(states, [State::Fall, State::Slide, State::Walk]);
    assert_near(feet_in(&world, who, deck).y, 0.0, 1e-6);
}

#[test]
fn it_stands_and_jumps_between_two_steep_sides() {
    let mut world = World::default();
    world.add_solid(strip(&[[-2.0, 4.0], [0.0, 0.0], [2.0, 4.0]])).unwrap();
    let who = person(&mut world, WORLD, [0.3, 2.0, 0.0]);
    let bottom = end(&path(&mut world, who, WORLD, Input::new(), 2.0));
    assert!(world.character(who).unwrap().is_grounded());
    assert_near(highest(&path(&mut world, who, WORLD, Input::new().jumping(true), 1.0)) - bottom.y, APEX, 0.01);
}

#[test]
fn stairs_at_any_speed_and_rate_up_and_down() {
    let steps =
        (0..10).flat_map(|step| [0.0, 0.18].map(|rise| [1.0 + 0.28 * f64::from(step), 0.18 * f64::from(step) + rise]));
    let profile: Vec<_> = steps.chain([[60.0, 1.8]]).collect();
    for (rate, speed, as_mesh) in
        [20.0, 60.0, 240.0].into_iter().flat_map(|rate| [(rate, 0.3, false), (rate, 4.0, true), (rate, 12.0, false)])
    {
        let (mut world, deck) = world_with_deck(aboard::Frame::new());
        world.set_tick_rate(rate).unwrap();
        if as_mesh {
            world.add_solid(strip(&profile)).unwrap();
        }
        for step in (0..10).map(f64::from).filter(|_| !as_mesh) {
            block(&mut world, deck, [60.0, 0.18, 4.0], [31.0 + 0.28 * step, 0.09 + 0.18 * step, 0.0]);
        }
        let who = world.add_character(Character::new().at([-2.0, 0.0, 0.0]).tuned(|it| it.walk_speed = speed)).unwrap();
        let seconds = (8.0 - 2.8 + 2.8_f64.hypot(1.8)) / speed;
        let top = end(&walk(&mut world, who, deck, toward(EAST), seconds + 0.1));
        assert!((top.y - 1.8).abs() < 1e-6 && top.x > 5.6, "{top} at {speed} m/s and {rate} Hz");
        assert_near(end(&walk(&mut world, who, deck, toward([-1.0, 0.0, 0.0]), seconds + 0.4)).y, 0.0, 1e-6);
    }
}

#[test]
fn the_step_height_holds_at_any_angle() {
    for (height, climbs) in [(0.02, true), (0.3, true), (0.4, true), (0.41, false), (0.6, false)] {
        for sideways in [0.0, 1.0, 4.0] {
            let (mut world, deck) = world_with_deck(aboard::Frame::new());
            block(&mut world, deck, [40.0, height, 100.0], [21.0, height / 2.0, 0.0]);
            let who = person(&mut world, deck, [0.0; 3]);
            let feet = end(&walk(&mut world, who, deck, toward([1.0, 0.0, sideways]), 2.5));
            assert!((feet.y - if climbs { height } else { 0.0 }).abs() < 1e-6, "{feet} at a step of {height}");
        }
    }
}

#[test]
fn a_steep_bevel_is_a_step_if_it_is_low() {
    for (height, climbs) in [(0.35, true), (0.5, false)] {
        let (mut world, deck) = world_with_deck(aboard::Frame::new());
        world.add_solid(strip(&[[1.0, 0.0], [1.0 + height * 0.6, height], [20.0, height]])).unwrap();
        let who = person(&mut world, deck, [0.0; 3]);
        assert_near(
            end(&walk(&mut world, who, deck, toward([0.3, 0.0, 0.0]), 3.0)).y,
            if climbs { height } else { 0.0 },
            1e-6,
        );
        assert_near(end(&walk(&mut world, who, deck, toward([-0.3, 0.0, 0.0]), 4.0)).y, 0.0, 1e-6);
    }
}

#[test]
fn it_falls_from_a_ledge_higher_than_a_step() {
    for (height, falls) in [(0.39, false), (0.6, true)] {
        let (mut world, deck) = world_with_deck(aboard::Frame::new());
        block(&mut world, deck, [4.0, height, 4.0], [0.0, height / 2.0, 0.0]);
        let who = person(&mut world, deck, [0.0, height, 0.0]);
        world.set_input(who, toward(EAST)).unwrap();
        assert_eq!(
            record(&mut world, 2.0, |world| world.character(who).unwrap().is_grounded()).contains(&false),
            falls
        );
    }
}

#[test]
fn it_stands_up_only_where_there_is_room() {
    for (mut world, deck) in still_and_turning() {
        block(&mut world, deck, [4.0, 1.0, 4.0], [3.0, 1.7, 0.0]);
        let who = person(&mut world, deck, [0.0; 3]);
        assert!(end(&walk(&mut world, who, deck, toward(EAST), 1.0)).x < 0.71);
        walk(&mut world, who, deck, toward(EAST).crouching(true), 1.0);
        walk(&mut world, who, deck, Input::new(), 0.5);
        assert_eq!(world.character(who).map(|it| (it.state(), it.height())), Ok((State::Crouch, 1.0)));
        walk(&mut world, who, deck, toward(EAST), 2.0);
        assert_eq!(world.character(who).unwrap().state(), State::Walk);
    }
}

#[test]
fn a_camera_steers_it_however_it_is_pitched() {
    for pitch in [0.0, -60.0, -90.0] {
        let (mut world, deck) = world_with_deck(aboard::Frame::new());
        let who = person(&mut world, deck, [0.0; 3]);
        let input = Input::walk([1.0, 0.0, -1.0]).seen_from(Rotator::new(90.0, pitch, 0.0));
        assert_at(
            end(&walk(&mut world, who, deck, input, 1.0)).normalize(),
            DVec3::new(-1.0, 0.0, -1.0).normalize(),
            1e-9,
        );
    }
}

#[test]
fn looking_is_spent_once_and_pitch_is_clamped() {
    for (facing, body_yaw) in [(Facing::Look, 90.0), (Facing::Locked, 0.0)] {
        let (mut world, deck) = world_with_deck(aboard::Frame::new());
        let who = world.add_character(Character::new().tuned(|it| it.facing = facing)).unwrap();
        (0..2).for_each(|_| world.set_input(who, Input::new().looking(45.0, 60.0)).unwrap());
        let ahead = end(&walk(&mut world, who, deck, Input::walk([0.0, 0.0, -1.0]).in_space(Space::Look), 1.0));
        assert_at(ahead.normalize(), DVec3::NEG_X, 1e-9);
        let eyes = Rotator::from_rotation(world.character(who).unwrap().gaze_at(1.0));
        assert_at(DVec3::new(eyes.yaw, eyes.pitch, eyes.roll), [90.0, 89.0, 0.0], 1e-6);
        assert_near(Rotator::from_rotation(pose_in(&world, who, deck).rotation).yaw, body_yaw, 1e-6);
    }
}
