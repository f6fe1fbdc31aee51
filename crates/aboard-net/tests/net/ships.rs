use aboard::glam::DVec3;
use aboard::{
    Body, Character, Crate, Ends, Event, Frame, FrameId, Input, Motion, OnCrush, Pose, Seat, Ship, Solid, Space, World,
};
use aboard_net::Authority;

use crate::party::*;

/// A hovering deck with a passenger, its pilot beside the seat, and another passenger.
fn crew(authority: Authority, furnish: impl FnOnce(&mut World, FrameId)) -> (Party, FrameId) {
    let (mut world, ship) = deck(Frame::new());
    let engines = Ship::new([1e7; 3], [1e8; 3]).assisted(300.0, 10.0);
    world.add_body(ship, Body::new().mass(1e5).ship(engines)).unwrap();
    world.add_seat(Seat::new().on(ship).at([0.0, 0.0, -15.0])).unwrap();
    furnish(&mut world, ship);
    let people = [0.0, -14.5, -8.0].map(|z| Character::new().on(ship).at([0.0, 0.0, z]));
    let mut party = Party::new(world, authority, people);
    party.lead(13);
    party.run(30);
    party.guests[1].press(Input::new().interacting(true));
    party.run(90);
    assert!(party.worlds().all(|world| world.body(ship).unwrap().pilot() == Some(party.guests[1].me)));
    (party, ship)
}

fn ahead(share: f64) -> Input {
    Input::walk([0.0, 0.0, -share]).in_space(Space::Body)
}

fn place(world: &World, frame: FrameId) -> DVec3 {
    world.frame(frame).unwrap().pose_at(1.0).position
}

fn speed(world: &World, body: FrameId) -> f64 {
    world.body(body).unwrap().world_velocity().length()
}

#[track_caller]
fn assert_everyone_agrees(party: &Party, body: FrameId) {
    let places: Vec<_> = party.worlds().map(|world| place(world, body)).collect();
    assert!(places.iter().all(|it| it.distance(places[0]) < 2.0 * MM), "{places:?}");
}

#[test]
fn a_passenger_on_a_friends_ship_at_300_metres_a_second_is_drawn_on_its_path() {
    for authority in BOTH {
        let (mut party, ship) = crew(authority, |_, _| ());
        party.guests[1].press(ahead(1.0).steering([0.0, 0.3, 0.0]));
        party.run(400);
        let is_at_speed = |party: &Party| party.worlds().all(|world| (speed(world, ship) - 300.0).abs() < 1.0);
        assert!(is_at_speed(&party), "{authority:?}: {}", speed(&party.world, ship));
        crate::riding::everyone_draws_a_walk_on_its_path(&mut party, ship);
        assert!(is_at_speed(&party));
        assert_eq!(party.guests[0].corrections(), 0, "{authority:?}");
    }
}

#[test]
fn a_ship_answers_at_once_and_everyone_sees_it_stop_in_one_place() {
    for authority in BOTH {
        let (mut party, ship) = crew(authority, |_, _| ());
        party.guests[1].press(ahead(0.1));
        party.run(2);
        assert!(speed(&party.guests[1].world, ship) > 1.0 && speed(&party.world, ship) < 0.1);
        party.run(120);
        party.guests[1].press(Input::new());
        party.run(300);
        assert!(place(&party.world, ship).z < -50.0);
        assert_everyone_agrees(&party, ship);
    }
}

#[test]
fn a_ship_under_way_passes_between_pilots_and_the_host_without_a_jump() {
    let (mut party, ship) = crew(Authority::Owner, |_, _| ());
    party.guests[1].press(ahead(1.0));
    party.run(400);
    for tick in 0..900 {
        match tick {
            0 | 300 => party.guests[1].press(ahead(f64::from(tick / 300)).interacting(true)),
            10 => party.guests[1].press(Input::new()),
            600 => drop(party.guests.remove(1)),
            _ => {}
        }
        let before: Vec<_> = party.worlds().map(|world| place(world, ship)).collect();
        party.step();
        for (peer, (world, before)) in party.worlds().zip(before).enumerate() {
            let drawn_speed = (before.z - place(world, ship).z) * 60.0;
            assert!((150.0..450.0).contains(&drawn_speed), "peer {peer} at tick {tick}: {drawn_speed} m/s");
            assert!(drawn(world, party.guests[0].me, ship).length() < 20.0 * MM);
        }
        if tick % 300 == 299 {
            assert_eq!(party.world.body(ship).unwrap().pilot().is_some(), tick == 599);
            assert!(party.worlds().all(|world| (speed(world, ship) - 300.0).abs() < 5.0), "at tick {tick}");
        }
    }
}

#[test]
fn cargo_stays_on_a_friends_ship() {
    for authority in BOTH {
        let mut cargo = FrameId::WORLD;
        let (mut party, ship) =
            crew(authority, |world, _| cargo = add_box(world, [9.0, 0.5, 0.0].into(), 50.0).unwrap());
        party.guests[1].press(ahead(1.0).steering([0.0, 1.0, 0.0]));
        party.run(400);
        for world in party.worlds() {
            let aboard = world.frame(ship).unwrap().pose_at(1.0).inverse_point(place(world, cargo));
            assert!(aboard.distance([9.0, 0.5, 0.0].into()) < 20.0 * MM, "{authority:?}: {aboard}");
            assert!(speed(world, ship) > 250.0 && world.body(cargo).unwrap().is_landed());
        }
    }
}

#[test]
fn a_ship_knocks_a_light_body_aside_and_is_stopped_by_a_wall_that_everyone_hears() {
    for authority in BOTH {
        let mut buoy = FrameId::WORLD;
        let (mut party, ship) = crew(authority, |world, _| {
            buoy = add_box(world, [12.0, -0.5, -25.0].into(), 20.0).unwrap();
            world.body_mut(buoy).unwrap().tune(|body| *body = body.gravity_scale(0.0)).unwrap();
            world.add_solid(Solid::cuboid([10.0, 10.0, 2.0]).at([0.0, 0.0, -61.0])).unwrap();
        });
        party.guests[1].press(ahead(0.04));
        let mut strikes = [0; 4];
        for tick in 0..330 {
            party.step();
            if (90..180).contains(&tick) {
                assert!(speed(&party.guests[1].world, ship) > 11.0, "{authority:?} at tick {tick}");
            }
            let on_wall =
                |event: &&Event| matches!(**event, Event::Struck { body, speed, .. } if body == ship && speed > 11.0);
            strikes
                .iter_mut()
                .zip(party.worlds())
                .for_each(|(count, it)| *count += it.events().iter().filter(on_wall).count());
        }
        assert_eq!(strikes, [1; 4], "{authority:?}");
        assert!(party.worlds().all(|world| place(world, buoy).x > 15.0 && (place(world, ship).z + 40.0).abs() < 0.1));
    }
}

#[test]
fn the_hosts_game_can_shove_and_teleport_a_ship_that_a_client_flies() {
    let (mut party, ship) = crew(Authority::Owner, |_, _| ());
    party.world.body_mut(ship).unwrap().add_impulse([2e6, 0.0, 0.0]).unwrap();
    party.run(360);
    assert!(place(&party.world, ship).x > 4.0);
    assert_everyone_agrees(&party, ship);
    party.world.frame_mut(ship).unwrap().teleport(Pose::at([-5000.0, 0.0, 0.0])).unwrap();
    for _ in 0..120 {
        party.step();
        assert!(place(&party.world, ship).x < -4999.0);
        assert!(party.worlds().all(|world| !(-4999.0..0.0).contains(&place(world, ship).x)));
    }
    assert_everyone_agrees(&party, ship);
}

#[test]
fn a_client_pushes_the_hosts_body_no_faster_than_it_walks_and_a_body_at_rest_costs_nothing() {
    for authority in BOTH {
        let (mut world, deck) = deck(Frame::new());
        let body = add_box(&mut world, [2.0, 0.5, 0.0].into(), 10.0).unwrap();
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        for tick in 0..480 {
            party.guests[0].press(walk(if (60..240).contains(&tick) { 0.4 } else { 0.0 }, 0.0));
            party.step();
            assert!(speed(&party.world, body) < 2.5, "{authority:?}: {}", speed(&party.world, body));
        }
        assert!(place(&party.world, body).x > 3.5, "{authority:?}: {}", place(&party.world, body));
        assert_everyone_agrees(&party, body);
        let cost = |party: &Party| party.host.traffic(party.player(0)).unwrap().pose_bytes;
        let before = cost(&party);
        party.run(60);
        assert_eq!(cost(&party), before);
    }
}

#[test]
fn default_input_flies_a_ship_ahead_after_it_has_turned() {
    for authority in BOTH {
        let (mut party, ship) = crew(authority, |_, _| ());
        party.guests[1].press(Input::new().steering([0.0, 1.0, 0.0]));
        party.run(540);
        party.guests[1].press(Input::walk([0.0, 0.0, -0.1]));
        party.run(300);
        let forward = party.world.frame(ship).unwrap().pose().vector(DVec3::NEG_Z);
        let velocity = party.world.body(ship).unwrap().world_velocity();
        assert!(forward.x < -0.9 && velocity.distance(forward * 30.0) < 0.1, "{authority:?}: {velocity}");
    }
}

#[test]
fn a_lift_that_waits_for_a_body_waits_at_the_same_place_for_everyone() {
    for authority in BOTH {
        let (mut world, _) = deck(Frame::new());
        let cargo = add_box(&mut world, [9.0, 0.5, 0.0].into(), 50.0).unwrap();
        let stroke = Motion::new().path([[0.0; 3], [0.0, -3.9, 0.0]], 3.0, Ends::Stop);
        let lift = world.add_frame(Frame::new().at([9.0, 4.0, 0.0]).moving(stroke).on_crush(OnCrush::Stop)).unwrap();
        world.add_solid(Solid::cuboid([3.0, 0.2, 3.0]).on(lift)).unwrap();
        let mut party = Party::new(world, authority, [Character::new()]);
        party.run(240);
        assert!(place(&party.world, lift).y > 1.095);
        assert_everyone_agrees(&party, lift);
        party.world.remove_frame(cargo).unwrap();
        party.run(120);
        assert!(place(&party.world, lift).y < 0.101);
        assert_everyone_agrees(&party, lift);
    }
}

#[test]
fn a_guests_crate_pushes_the_hosts_body() {
    for authority in BOTH {
        let (mut world, _) = deck(Frame::new());
        world.add_crate(Crate::new().at([0.0, 0.5, -1.0])).unwrap();
        let light = add_box(&mut world, [0.0, 0.5, -2.5].into(), 10.0).unwrap();
        let mut party = Party::new(world, authority, [Character::new()]);
        party.run(30);
        party.guests[0].press(ahead(1.0).grabbing(true));
        party.run(300);
        assert!(place(&party.world, light).z < -4.0, "{authority:?}: {}", place(&party.world, light));
    }
}
