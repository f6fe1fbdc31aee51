//! Seats and passengers.

use aboard::{CharacterId, Crate, Input, Rotator, Space, State};

use super::*;
use crate::support::*;

fn press_interact(world: &mut World, who: CharacterId) -> Vec<Event> {
    world.set_input(who, Input::new().interacting(true)).unwrap();
    world.step();
    world.set_input(who, Input::new()).unwrap();
    world.events().to_vec()
}

fn world_velocity(world: &World, who: CharacterId) -> DVec3 {
    world.character(who).unwrap().world_velocity()
}

#[test]
fn a_sitter_flies_the_ship_and_gets_up_at_its_velocity() {
    let mut world = weightless_world();
    let ship = shuttle(&mut world, Frame::new().rotated(Rotator::from_yaw(90.0)), Body::new().ship(engines()));
    let [pilot, far] = [-3.0, 0.0].map(|z| person(&mut world, ship.frame, [0.0, 0.0, z]));
    assert!(press_interact(&mut world, far).is_empty());
    assert!(matches!(press_interact(&mut world, pilot)[..], [Event::Seated { .. }]));
    assert_eq!(world.character(pilot).unwrap().state(), State::Pilot);
    assert_eq!(world.body(ship.frame).unwrap().pilot(), Some(pilot));

    world.set_input(pilot, Input::walk([0.0, 0.0, -1.0]).in_space(Space::Body).looking(70.0, 20.0)).unwrap();
    play(&mut world, 3.0);
    let wanted = [-3.0 * 400e3 / (SHUTTLE_MASS + 160.0), 0.0, 0.0];
    assert_at(velocity(&world, ship.frame), wanted, 1e-6);
    assert!(matches!(press_interact(&mut world, pilot)[..], [Event::Unseated { .. }]));
    for moving in record(&mut world, 1.0, |world| world_velocity(world, pilot)) {
        assert_at(moving, wanted, 1e-6);
    }
    assert_eq!(world.character(pilot).unwrap().state(), State::Idle);
    assert_at(feet_in(&world, pilot, ship.frame), [0.0, 0.0, -4.0], 0.02);
}

#[test]
fn input_is_in_the_seats_axes_unless_the_seat_is_the_games() {
    for flies in [true, false] {
        let mut world = weightless_world();
        let ship = shuttle(&mut world, Frame::new(), Body::new().ship(engines().assisted(10.0, 20.0))).frame;
        let seat = world.add_seat(Seat::new().on(ship).rotated(Rotator::from_yaw(90.0)).flies(flies)).unwrap();
        let who = person(&mut world, FrameId::WORLD, [99.0; 3]);
        world.character_mut(who).unwrap().sit(seat).unwrap();
        let share = f64::from(u8::from(flies));
        world.set_input(who, Input::walk([0.0, 0.0, -1.0]).in_space(Space::Body).jumping(true)).unwrap();
        play(&mut world, 5.0);
        assert_at(velocity(&world, ship), DVec3::new(-1.0, 1.0, 0.0).normalize() * 10.0 * share, 1e-4);
        world.set_input(who, Input::new().steering([1.0, 0.0, 0.0])).unwrap();
        play(&mut world, 5.0);
        assert_at(world.body(ship).unwrap().angular_velocity(), [0.0, 0.0, -20.0 * share], 0.01);
        assert_eq!(world.character(who).unwrap().input().steer, DVec3::X);
    }
}

#[test]
fn default_input_flies_ahead_whichever_way_the_ship_faces() {
    for heading in [0.0, 90.0, 180.0] {
        let mut world = weightless_world();
        let turned = Frame::new().rotated(Rotator::from_yaw(heading));
        let ship = shuttle(&mut world, turned, Body::new().ship(engines().assisted(10.0, 20.0)));
        let who = person(&mut world, ship.frame, [0.0; 3]);
        world.character_mut(who).unwrap().sit(ship.seat).unwrap();
        world.set_input(who, Input::walk([0.0, 0.0, -1.0])).unwrap();
        play(&mut world, 5.0);
        let ahead = world.frame(ship.frame).unwrap().pose().vector(DVec3::NEG_Z);
        assert_at(velocity(&world, ship.frame), ahead * 10.0, 1e-4);
    }
}

#[test]
fn passengers_walk_jump_push_and_build_in_flight_as_if_parked() {
    let outing = |helm: Input| {
        let mut world = weightless_world();
        let ship = shuttle(&mut world, Frame::new(), Body::new().ship(engines()));
        let [pilot, who] = [[0.0, 0.0, -4.0], [2.0, 0.0, 3.0]].map(|feet| person(&mut world, ship.frame, feet));
        let held = world.add_crate(Crate::new().on(ship.frame).at([2.0, 0.5, -1.0])).unwrap();
        world.character_mut(pilot).unwrap().sit(ship.seat).unwrap();
        world.set_input(pilot, helm).unwrap();
        let forward = Input::walk([0.0, 0.0, -1.0]).in_space(Space::Frame);
        let mut path = Vec::new();
        for (x, input) in (-3..).zip([Input::new().jumping(true), forward, forward.grabbing(true)]) {
            world.set_block(ship.hull, [x, 0, 2], Block::PLANKS).unwrap();
            world.set_input(who, input).unwrap();
            path.extend(record(&mut world, 1.2, |world| feet_in(world, who, ship.frame)));
        }
        assert_eq!(world.character(who).unwrap().held_crate(), Some(held));
        path
    };
    let flying = outing(Input::walk([0.3, 0.5, -1.0]).in_space(Space::Body).steering([0.05, 0.1, -0.1]));
    assert!(flying.last().unwrap().z < -2.0);
    outing(Input::new()).into_iter().zip(flying).for_each(|(parked, flying)| assert_at(flying, parked, 1e-6));
}

#[test]
fn stepping_out_and_boarding_another_ship_keep_the_world_velocity() {
    let mut world = weightless_world();
    let first = shuttle(&mut world, Frame::new(), Body::new().velocity([300.0, 0.0, 0.0])).frame;
    let behind = Frame::new().at([0.0, -0.5, 25.0]).rotated(Rotator::from_yaw(180.0));
    let second = shuttle(&mut world, behind, Body::new().velocity([300.0, 0.0, -2.0])).frame;
    let who = person(&mut world, first, [0.0, 0.0, 2.0]);
    world.set_input(who, Input::walk([0.0, 0.0, 1.0])).unwrap();
    let until = |world: &mut World, done: &dyn Fn(&World) -> bool| {
        let path: Vec<_> =
            (0..600).map_while(|_| (!done(world)).then(|| (world.step(), world_velocity(world, who)).1)).collect();
        assert!(done(world));
        path
    };
    until(&mut world, &|world| feet_in(world, who, first).z > 4.9);
    world.set_input(who, Input::walk([0.0, 0.0, 1.0])).unwrap();
    until(&mut world, &|world| !world.character(who).unwrap().is_grounded());
    world.set_input(who, Input::new()).unwrap();
    let leaving = world_velocity(&world, who);
    assert_at(leaving, [300.0, 0.0, 5.0], 0.2);
    // The cabin's gravity acts for one tick as it comes aboard.
    for moving in until(&mut world, &|world| world.character(who).unwrap().frame() == second) {
        assert_at(moving.with_y(0.0), leaving.with_y(0.0), 1e-6);
        assert_near(moving.y, leaving.y, G / 60.0 + 1e-6);
    }
    play(&mut world, 2.0);
    let deck = world.frame(second).unwrap().velocity_at(feet_in(&world, who, FrameId::WORLD) + DVec3::Y * 0.3);
    assert_at(world_velocity(&world, who), deck, 1e-6);
    // It brings the momentum that it had from the first ship.
    assert_near(velocity(&world, second).z, -2.0 * SHUTTLE_MASS / (SHUTTLE_MASS + 80.0), MM);
}
