//! Engines, assist and landing.

use aboard::{Input, Rotator, Space};

use super::*;
use crate::support::*;

#[test]
fn engines_push_and_turn_along_each_of_the_ships_own_axes() {
    for axis in DVec3::AXES {
        let mut world = weightless_world();
        let turned = || Frame::new().rotated(Rotator::from_yaw(50.0));
        let ship = Body::new().mass(600.0).ship(Ship::new([600.0, 1200.0, 1800.0], [10.0, 20.0, 30.0]));
        let [pushed, wound] =
            [0.0, 50.0].map(|y| body(&mut world, turned().at([0.0, y, 0.0]), Solid::cuboid([1.0; 3]), ship));
        let along = world.frame(pushed).unwrap().pose().vector(axis * DVec3::new(1.0, 2.0, 3.0));
        world.body_mut(pushed).unwrap().fly(-axis * 0.5, [0.0; 3]).unwrap();
        world.body_mut(wound).unwrap().fly([0.0; 3], axis * 7.0).unwrap();
        play(&mut world, 2.0);
        assert_at(position(&world, pushed), -along, 1e-9);
        assert_at(world.body(wound).unwrap().angular_velocity(), along * 0.2_f64.to_degrees(), 1e-6);
    }
}

#[test]
fn assist_hovers_under_a_walking_passenger_reaches_its_speed_and_cruises() {
    let mut world = World::default();
    let ship = shuttle(&mut world, Frame::new(), Body::new().ship(engines().assisted(20.0, 30.0))).frame;
    let who = person(&mut world, ship, [0.0; 3]);
    world.set_input(who, Input::walk([1.0, 0.0, -1.0]).in_space(Space::Frame).jumping(true)).unwrap();
    world.body_mut(ship).unwrap().fly([0.0; 3], [0.0; 3]).unwrap();
    play(&mut world, 3.0);
    assert_at(position(&world, ship), [0.0; 3], 1e-9);

    world.body_mut(ship).unwrap().fly([0.6, 0.0, -0.8], [0.0; 3]).unwrap();
    for moving in record(&mut world, 6.0, |world| velocity(world, ship)) {
        assert_at(moving.normalize(), [0.6, 0.0, -0.8], 1e-9);
    }
    world.body_mut(ship).unwrap().release_helm();
    play(&mut world, 2.0);
    assert_at(velocity(&world, ship), [12.0, 0.0, -16.0], 1e-6);

    world.body_mut(ship).unwrap().fly([0.0; 3], [0.0, 1.0, 0.0]).unwrap();
    play(&mut world, 8.0);
    assert_at(world.body(ship).unwrap().angular_velocity(), [0.0, 30.0, 0.0], 0.01);
    assert!(velocity(&world, ship).length() < 0.02);
}

#[test]
fn a_ship_takes_off_from_a_turning_planet_lands_and_rests_without_creeping() {
    let mut world = weightless_world();
    let planet = world.add_frame(Frame::new().at([5e4, 0.0, 0.0]).spinning([0.3, 0.0, 0.5])).unwrap();
    world.add_solid(Solid::sphere(300.0).on(planet)).unwrap();
    world.add_field(Field::point(G).on(planet)).unwrap();
    let start = Frame::new().on(planet).at([0.0, 301.0, 0.5]);
    let ship = shuttle(&mut world, start, Body::new().ship(engines().assisted(10.0, 30.0))).frame;
    let cargo = cube(&mut world, ship, [2.0, 0.5, 0.0], Body::new().mass(100.0));
    let who = person(&mut world, ship, [-2.0, 0.0, 0.0]);
    let fly = |world: &mut World, up: f64, seconds: f64| {
        world.body_mut(ship).unwrap().fly([0.0, up, 0.0], [0.0; 3]).unwrap();
        changes(&play(world, seconds), ship)
    };
    assert_eq!(fly(&mut world, 0.0, 1.0), []);
    assert_eq!(fly(&mut world, 1.0, 3.0), [FrameId::WORLD]);
    assert!(pose_on(&world, ship, planet).position.length() > 325.0);
    assert_eq!(fly(&mut world, -0.3, 14.0), [planet]);
    assert_eq!(fly(&mut world, 0.0, 25.0), []);
    assert!(world.body(ship).unwrap().is_asleep());
    let rest = world.frame(ship).unwrap().local_pose();
    assert_near(rest.position.length(), 301.0, 0.01);
    play(&mut world, 60.0);
    assert_eq!(world.frame(ship).unwrap().local_pose(), rest);
    assert_at(pose_on(&world, cargo, ship).position, [2.0, 0.5, 0.0], MM);
    assert_at(feet_in(&world, who, ship), [-2.0, 0.0, 0.0], 0.02);
}

#[test]
fn a_flat_keel_stops_rocking_on_a_planet_of_any_size() {
    for radius in [4.0, 10.0, 28.0, 60.0, 300.0] {
        let mut world = weightless_world();
        let planet = world.add_frame(Frame::new().spinning([0.0, 1.5, 0.0])).unwrap();
        world.add_solid(Solid::sphere(radius).on(planet)).unwrap();
        world.add_field(Field::point(G).on(planet)).unwrap();
        let askew = Frame::new().on(planet).at([0.0, radius + 1.0, 0.0]).rotated(Rotator::new(20.0, 4.0, 3.0));
        let hull = blocks(&[([-3, 0, -9], [2, 0, 9], Block::IRON), ([-4, 1, -7], [3, 2, 7], Block::PLANKS)]);
        let ship = body(&mut world, askew, Solid::voxels(hull, 0.5), Body::new().mass(6000.0));
        play(&mut world, 20.0);
        assert!(world.body(ship).unwrap().is_asleep(), "on a radius of {radius}");
        let berth = pose_on(&world, ship, planet);
        assert_near(berth.position.dot(berth.vector(DVec3::Y)), radius, 5.0 * MM);
    }
}

#[test]
fn a_landed_ship_does_not_stir_while_people_walk_and_build_in_it() {
    let mut world = grounded_world();
    let ship = shuttle(&mut world, Frame::new().at([0.0, 1.0, 0.0]), Body::new().ship(engines().assisted(10.0, 30.0)));
    let who = person(&mut world, ship.frame, [0.0; 3]);
    play(&mut world, 1.5);
    let rest = world.frame(ship.frame).unwrap().pose();
    world.set_input(who, Input::walk([0.0, 0.0, -0.3]).in_space(Space::Body).turning(120.0)).unwrap();
    for x in -3..3 {
        world.set_block(ship.hull, [x, 0, -5], Block::PLANKS).unwrap();
        play(&mut world, 1.0);
    }
    assert_eq!(world.frame(ship.frame).unwrap().pose(), rest);
}

#[test]
fn a_ship_lands_in_another_and_is_carried_off() {
    let mut world = weightless_world();
    let carrier = shuttle(&mut world, Frame::new(), Body::new().ship(engines()).velocity([100.0, 0.0, 0.0])).frame;
    let pod = Body::new().mass(300.0).velocity([100.0, 0.0, -3.0]).ship(Ship::new([6e3; 3], [1e3; 3]));
    let pod = cube(&mut world, FrameId::WORLD, [0.0, 0.8, 9.0], pod);
    assert_eq!(changes(&play(&mut world, 4.0), pod), [carrier]);
    let parked = world.frame(pod).unwrap().local_pose();
    world.body_mut(carrier).unwrap().fly([0.0, 0.0, -1.0], [0.0; 3]).unwrap();
    play(&mut world, 1.0);
    assert_eq!(world.frame(pod).unwrap().local_pose(), parked);
    // The pod brought momentum of its own.
    assert_near(velocity(&world, carrier).z, (-400e3 - 300.0 * 3.0) / (SHUTTLE_MASS + 300.0), 1e-3);
}

#[test]
fn a_body_without_engines_refuses_to_fly() {
    let mut world = World::default();
    let rock = cube(&mut world, FrameId::WORLD, [0.0; 3], Body::new());
    crate::support::assert_invalid(&mut world, "ship", |world| world.body_mut(rock)?.fly([1.0, 0.0, 0.0], [0.0; 3]));
}
