//! Ground on which a walker that only followed its route would fall or stick.

use aboard::{Ends, Shape, Solid, SolidId, Volume};

use super::*;

const WORLD: FrameId = FrameId::WORLD;

fn between(world: &mut World, frame: FrameId, low: [f64; 3], high: [f64; 3]) -> SolidId {
    let (low, high) = (DVec3::from(low), DVec3::from(high));
    block(world, frame, (high - low).into(), low.midpoint(high).into())
}

#[track_caller]
fn assert_arrives(world: &mut World, from: [f64; 3], (frame, to): (FrameId, [f64; 3]), seconds: f64) {
    let who = walker(world, WORLD, from, Steering::go_to(frame, to));
    let path = path_to_arrival(world, who, WORLD, seconds);
    assert!(path.iter().all(|feet| feet.y > -0.5), "it fell");
}

/// A wall across a floor, with a doorway at the origin and a wide arch from 3 to 5 m along it.
fn wall_with_two_ways(half_width: f64) -> World {
    let mut world = World::new();
    floor(&mut world, WORLD, 30.0);
    for (from, to) in [(-16.0, -half_width), (half_width, 3.0), (5.0, 16.0)] {
        between(&mut world, WORLD, [from, 0.0, -0.15], [to, 3.0, 0.15]);
    }
    world
}

#[test]
fn a_turntable_is_left_at_a_narrow_landing() {
    for spin in [10.0, 25.0, 45.0] {
        let mut world = World::new();
        between(&mut world, WORLD, [-12.0, -1.0, -1.5], [-5.05, 0.0, 1.5]);
        between(&mut world, WORLD, [5.05, -1.0, -1.5], [12.0, 0.0, 1.5]);
        let table = world.add_frame(Frame::new().spinning([0.0, spin, 0.0])).unwrap();
        world.add_solid(Solid::cylinder(5.0, 1.0).on(table).at([0.0, -0.5, 0.0])).unwrap();
        assert_arrives(&mut world, [-10.0, 0.0, 0.0], (WORLD, [10.0, 0.0, 0.0]), 60.0);
    }
}

#[test]
fn a_ship_is_boarded_as_it_passes_a_pier() {
    for (speed, gap) in [(3.0, 0.05), (5.0, 0.3), (6.0, 1.0)] {
        let mut world = World::new();
        between(&mut world, WORLD, [-8.0, -1.0, -2.0], [0.0, 0.0, 2.0]);
        let passing = Frame::new().at([gap + 2.0, 0.0, 20.0]).moving(Motion::new().velocity([0.0, 0.0, -speed]));
        let ship = world.add_frame(passing).unwrap();
        between(&mut world, ship, [-2.0, -1.0, -8.0], [2.0, 0.0, 8.0]);
        assert_arrives(&mut world, [-5.0, 0.0, 0.0], (ship, [0.0; 3]), 12.0);
    }
}

#[test]
fn a_party_shares_a_small_ferry_and_none_goes_over_its_side() {
    for count in [2, 5, 8] {
        let mut world = World::new();
        between(&mut world, WORLD, [-8.0, -1.0, -3.0], [-1.55, 0.0, 3.0]);
        between(&mut world, WORLD, [13.55, -1.0, -3.0], [20.0, 0.0, 3.0]);
        let plying = Motion::new().path([[0.0; 3], [12.0, 0.0, 0.0]], 2.0, Ends::Reverse);
        let ferry = world.add_frame(Frame::new().moving(plying)).unwrap();
        between(&mut world, ferry, [-1.5, -0.2, -1.5], [1.5, 0.0, 1.5]);
        let places = (0..count).map(|number| (5.0 + 1.5 * f64::from(number / 5), f64::from(number % 5) - 2.0));
        let party = Vec::from_iter(
            places.map(|(x, z)| walker(&mut world, WORLD, [-x, 0.0, z], Steering::go_to(WORLD, [x + 12.0, 0.0, z]))),
        );
        play(&mut world, 80.0);
        assert!(party.iter().all(|&who| progress(&world, who) == Progress::Arrived), "{count}");
    }
}

#[test]
fn a_belt_is_crossed_sideways() {
    let mut world = World::new();
    between(&mut world, WORLD, [-4.0, -1.0, -2.0], [0.0, 0.0, 2.0]);
    between(&mut world, WORLD, [10.0, -1.0, -2.0], [14.0, 0.0, 2.0]);
    world.add_solid(Solid::cuboid([10.0, 1.0, 2.0]).at([5.0, -0.5, 0.0]).surface_velocity([0.0, 0.0, 2.0])).unwrap();
    assert_arrives(&mut world, [-2.0, 0.0, 0.0], (WORLD, [12.0, 0.0, 0.0]), 10.0);
}

#[test]
fn the_corners_of_an_icy_walkway_are_taken_slowly() {
    for grip in [0.3, 0.1, 0.05] {
        let mut world = World::new();
        let walkways = [([-0.5, -0.5], [10.5, 0.5]), ([9.5, 0.0], [10.5, 10.5]), ([0.0, 9.5], [10.5, 10.5])];
        for ([x, z], [far_x, far_z]) in walkways {
            let ice = between(&mut world, WORLD, [x, -1.0, z], [far_x, 0.0, far_z]);
            world.solid_mut(ice).unwrap().set_grip(grip).unwrap();
        }
        assert_arrives(&mut world, [0.0; 3], (WORLD, [1.0, 0.0, 10.0]), 50.0);
    }
}

#[test]
fn a_narrow_floor_below_a_ledge_is_not_overshot() {
    let mut world = World::new();
    between(&mut world, WORLD, [-1.0, 0.0, 0.0], [0.5, 0.7, 3.0]);
    between(&mut world, WORLD, [-1.0, -1.0, -0.9], [6.0, 0.0, 0.0]);
    assert_arrives(&mut world, [0.0, 0.7, 2.5], (WORLD, [5.0, 0.0, -0.5]), 8.0);
}

#[test]
fn a_deep_ladder_is_climbed_from_the_side() {
    for depth in [0.4, 1.0] {
        let mut world = World::new();
        floor(&mut world, WORLD, 18.0);
        between(&mut world, WORLD, [-2.0, 0.0, -4.0], [2.0, 4.0, 0.0]);
        world.add_volume(Volume::ladder(Shape::cuboid([0.6, 4.0, depth])).at([0.0, 2.0, depth / 2.0])).unwrap();
        assert_arrives(&mut world, [3.0, 0.0, 3.0], (WORLD, [0.0, 4.0, -2.0]), 15.0);
    }
}

#[test]
fn a_guard_in_a_doorway_makes_way_or_is_gone_round() {
    for is_steered in [true, false] {
        let mut world = wall_with_two_ways(0.5);
        let guard = person(&mut world, WORLD, [0.0, 0.0, 0.2]);
        if is_steered {
            world.set_steering(guard, Steering::go_to(WORLD, [0.0, 0.0, 0.2])).unwrap();
        }
        play(&mut world, 1.0);
        assert_arrives(&mut world, [0.0, 0.0, 4.0], (WORLD, [0.0, 0.0, -4.0]), 20.0);
    }
}

#[cfg(feature = "bodies")]
#[test]
fn a_door_that_opens_the_other_way_is_gone_round() {
    for z in [4.0, -4.0] {
        let mut world = wall_with_two_ways(0.6);
        let door = world.add_frame(Frame::new()).unwrap();
        between(&mut world, door, [-0.4, 0.05, -0.04], [0.55, 2.2, 0.04]);
        world.add_body(door, aboard::Body::new().mass(25.0)).unwrap();
        let hinge = aboard::Joint::hinge(WORLD, door, [0.0, 1.0, 0.0]).anchors([-0.4, 1.0, 0.0], [-0.4, 1.0, 0.0]);
        world.add_joint(hinge.limits(-100.0, 0.0)).unwrap();
        assert_arrives(&mut world, [0.0, 0.0, z], (WORLD, [0.0, 0.0, -z]), 30.0);
    }
}

#[test]
fn a_swimmer_who_plunges_deep_has_not_lost_its_way() {
    let mut world = World::new();
    world.add_volume(Volume::water(Shape::cuboid([60.0, 10.0, 60.0])).at([0.0, -5.0, 0.0])).unwrap();
    between(&mut world, WORLD, [-8.0, -10.0, -3.0], [-3.0, 0.2, 3.0]);
    between(&mut world, WORLD, [3.0, -10.0, -3.0], [8.0, 0.2, 3.0]);
    let who = walker(&mut world, WORLD, [-5.0, 0.2, 0.0], Steering::go_to(WORLD, [5.0, 0.2, 0.0]).swims(true));
    let seen = record(&mut world, 10.0, |world| progress(world, who));
    assert!(seen.contains(&Progress::Arrived) && !seen.contains(&Progress::NoWay));
}

#[test]
fn a_gap_is_not_jumped_while_someone_stands_on_the_landing() {
    let mut world = World::new();
    between(&mut world, WORLD, [-6.0, -1.0, -0.5], [0.0, 0.0, 0.5]);
    between(&mut world, WORLD, [1.6, -1.0, -0.5], [8.0, 0.0, 0.5]);
    let bystander = person(&mut world, WORLD, [1.8, 0.0, 0.0]);
    let who = walker(&mut world, WORLD, [-4.0, 0.0, 0.0], Steering::go_to(WORLD, [6.0, 0.0, 0.0]));
    play(&mut world, 4.0);
    assert_eq!(progress(&world, who), Progress::Waiting);
    world.remove_character(bystander).unwrap();
    assert!(path_to_arrival(&mut world, who, WORLD, 5.0).iter().all(|feet| feet.y > -0.5));
}

#[test]
fn a_gap_in_a_narrow_walkway_is_jumped() {
    for half_width in [0.45, 0.5, 0.6, 0.75] {
        let mut world = World::new();
        between(&mut world, WORLD, [-6.0, -1.0, -half_width], [0.0, 0.0, half_width]);
        between(&mut world, WORLD, [1.6, -1.0, -half_width], [8.0, 0.0, half_width]);
        assert_arrives(&mut world, [-4.0, 0.0, 0.0], (WORLD, [6.0, 0.0, 0.0]), 6.0);
    }
}
