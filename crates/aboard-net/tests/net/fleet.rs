//! Two ships under way, and those who fly, board and shoot between them.

use aboard::glam::DVec3;
use aboard::{Body, Character, CharacterId, Frame, FrameId, Input, Object, Seat, Ship, Solid, Space, World};
use aboard_net::{Authority, HostEvent, HostSettings};

use crate::party::*;

/// The guests are the two pilots, then a hand on each ship. Both ships fly at 40 m/s, `gap` metres apart.
fn abreast(authority: Authority, gap: f64) -> (Party, [FrameId; 2]) {
    let mut world = World::default();
    let ships = [0.0, 6.0 + gap].map(|x| {
        let ship = world.add_frame(Frame::new().at([x, 0.0, 0.0])).unwrap();
        world.add_solid(Solid::cuboid([6.0, 0.5, 24.0]).on(ship).at([0.0, -0.25, 0.0])).unwrap();
        let engines = Ship::new([1e6, 3e6, 2e6], [4e7; 3]).assisted(40.0, 45.0);
        world.add_body(ship, Body::new().mass(1.2e5).ship(engines)).unwrap();
        world.add_seat(Seat::new().on(ship).at([0.0, 0.0, -11.0])).unwrap();
        ship
    });
    let people = [-10.5, 0.0].into_iter().flat_map(|z| ships.map(|ship| Character::new().on(ship).at([0.0, 0.0, z])));
    let mut party = Party::leading(world, HostSettings::default().authority(authority), people);
    for input in [Input::new(), Input::new().interacting(true), Input::walk([0.0, 0.0, -1.0]).in_space(Space::Body)] {
        party.guests[..2].iter_mut().for_each(|pilot| pilot.press(input));
        party.run(30);
    }
    party.run(300);
    (party, ships)
}

fn speed(world: &World, ship: FrameId) -> f64 {
    world.body(ship).unwrap().world_velocity().length()
}

#[test]
fn ships_abreast_are_so_on_every_screen_and_a_hand_jumps_across() {
    for authority in BOTH {
        let (mut party, [ours, theirs]) = abreast(authority, 1.5);
        let hand = party.guests[2].me;
        for tick in 0..180 {
            party.guests[2].press(walk(if tick < 75 { 1.0 } else { 0.0 }, 0.0).jumping((33..70).contains(&tick)));
            party.step();
            for world in party.worlds() {
                let [ours, theirs] = [ours, theirs].map(|ship| world.frame(ship).unwrap().pose().position);
                assert!((ours.z - theirs.z).abs() < 0.05, "{authority:?}: {ours} {theirs}");
            }
        }
        for world in party.worlds() {
            assert!(speed(world, ours) > 39.9 && world.character(hand).unwrap().frame() == theirs);
            assert!(drawn(world, hand, theirs).z.abs() < 0.05, "{authority:?}: {}", drawn(world, hand, theirs));
        }
        assert!(party.guests[2].corrections() <= 1, "{authority:?}: {}", party.guests[2].corrections());
    }
}

#[test]
fn whoever_falls_off_a_fast_ship_falls_where_the_host_has_them() {
    let (mut party, _) = abreast(Authority::Server, 20.0);
    let (hand, mut path) = (party.guests[2].me, std::collections::BTreeMap::new());
    party.guests[2].press(walk(-1.0, 0.0));
    for _ in 0..180 {
        party.step();
        let position = |world: &World| world.character(hand).unwrap().pose().position;
        path.insert(party.guests[2].world.tick(), position(&party.guests[2].world));
        let off = path.get(&party.world.tick()).map_or(0.0, |predicted| predicted.distance(position(&party.world)));
        assert!(off < 0.05, "{off} m at tick {}", party.world.tick());
    }
    assert!(party.world.character(hand).unwrap().pose().position.y < -20.0);
}

#[test]
fn a_ship_whose_pilot_pauses_slows_by_its_engines() {
    for authority in BOTH {
        let (mut party, [ship, _]) = abreast(authority, 20.0);
        party.guests[1..].iter_mut().for_each(|guest| guest.is_frozen = true);
        for _ in 0..420 {
            let before = speed(&party.world, ship);
            party.poll_clients();
            assert!(before - speed(&party.world, ship) < 17.0 / 60.0);
        }
        assert!(speed(&party.world, ship) < 0.01, "{authority:?}");
    }
}

fn shot(world: &World, shooter: CharacterId, origin: DVec3, direction: DVec3) -> Option<Object> {
    world.query().ignoring(shooter).ray(origin, direction, 500.0).unwrap().map(|hit| hit.object)
}

#[test]
fn a_shot_at_a_walker_on_another_ship_is_confirmed_as_it_was_seen() {
    for (authority, gap) in BOTH.into_iter().flat_map(|authority| [(authority, 10.0), (authority, 120.0)]) {
        let (mut party, _) = abreast(authority, gap);
        let [shooter, target] = [2, 3].map(|guest| party.guests[guest].me);
        let (mut fired, mut confirmed, mut hit_as_it_is) = (0, 0, 0);
        for tick in 0..1560 {
            party.guests[3].press(walk(0.0, if tick / 70 % 2 == 0 { 1.0 } else { -1.0 }));
            let Guest { world, client, .. } = &mut party.guests[2];
            if tick % 7 == 0 && (60..1460).contains(&tick) {
                let [origin, aim] =
                    [shooter, target].map(|who| world.character(who).unwrap().pose().position + DVec3::Y);
                // Off the middle by most of the capsule's radius, either way.
                let direction = aim + DVec3::Z * if tick % 2 == 0 { 0.2 } else { -0.2 } - origin;
                assert_eq!(shot(world, shooter, origin, direction), Some(target.into()));
                client.send(&postcard::to_stdvec(&[origin, direction]).unwrap()).unwrap();
                fired += 1;
            }
            party.step();
            for event in std::mem::take(&mut party.events) {
                let HostEvent::Message { player, bytes, .. } = event else { continue };
                let [origin, direction] = postcard::from_bytes(&bytes).unwrap();
                let seen = party.host.world_seen_by(&party.world, player).unwrap();
                confirmed += u32::from(shot(seen, shooter, origin, direction) == Some(target.into()));
                hit_as_it_is += u32::from(shot(&party.world, shooter, origin, direction) == Some(target.into()));
            }
        }
        assert!(
            confirmed * 100 >= fired * 99 && hit_as_it_is * 2 < fired,
            "{authority:?} at {gap} m: {confirmed} and {hit_as_it_is} of {fired}"
        );
    }
}

#[test]
fn a_rewind_stops_at_its_cap() {
    let (world, deck) = deck(Frame::new());
    let settings = HostSettings::default().max_rewind(3 * TICK);
    let mut party = Party::leading(world, settings, [0.0, 5.0].map(|z| Character::new().on(deck).at([-9.0, 0.0, z])));
    party.guests[1].press(walk(1.0, 0.0));
    party.run(120);
    let (walker, player) = (party.guests[1].me, party.player(0));
    let seen = drawn(party.host.world_seen_by(&party.world, player).unwrap(), walker, deck);
    assert!((drawn(&party.world, walker, deck).x - seen.x - 3.0 * 5.0 / 60.0).abs() < 2.0 * MM);
}

#[test]
fn a_passengers_ship_is_rewound_to_where_it_was_drawn_while_its_pilot_weaves() {
    for authority in BOTH {
        let (mut party, ships) = abreast(authority, 60.0);
        let mut checked = 0;
        for tick in 0..300 {
            let side = if tick / 40 % 2 == 0 { 1.0 } else { -1.0 };
            party.guests[0].press(Input::walk([side, 0.0, -1.0]).in_space(Space::Body).steering([0.0, side, 0.0]));
            let Guest { world, client, .. } = &mut party.guests[2];
            let far_points = |world: &World| ships.map(|ship| world.frame(ship).unwrap().pose().point(DVec3::X * 60.0));
            client.send(&postcard::to_stdvec(&far_points(world)).unwrap()).unwrap();
            party.step();
            if let [HostEvent::Message { player, bytes, .. }] = &std::mem::take(&mut party.events)[..] {
                let drawn: [DVec3; 2] = postcard::from_bytes(bytes).unwrap();
                let seen = far_points(party.host.world_seen_by(&party.world, *player).unwrap());
                assert!(drawn.iter().zip(seen).all(|(drawn, seen)| drawn.distance(seen) < 0.01), "{drawn:?} {seen:?}");
                checked += 1;
            }
        }
        assert!(checked > 270, "{checked}");
    }
}

#[test]
fn a_crew_flies_on_evenly_when_its_ship_is_removed() {
    for authority in BOTH {
        let (mut party, [ship, _]) = abreast(authority, 20.0);
        party.world.remove_frame(ship).unwrap();
        let crew = [0, 2].map(|guest| party.guests[guest].me);
        let places = |party: &Party| -> Vec<_> {
            party
                .worlds()
                .flat_map(|world| crew.map(|who| world.character(who).unwrap().pose_at(1.0).position.z))
                .collect()
        };
        for tick in 0..90 {
            let before = places(&party);
            party.step();
            let speeds: Vec<_> = before.iter().zip(places(&party)).map(|(before, now)| (before - now) * 60.0).collect();
            assert!(
                speeds.iter().all(|speed| (20.0..60.0).contains(speed)),
                "{authority:?} at tick {tick}: {speeds:.0?}"
            );
        }
    }
}

#[test]
fn a_passenger_who_turns_right_round_is_not_corrected() {
    let (mut party, _) = abreast(Authority::Server, 20.0);
    party.guests[0].press(Input::walk([0.0, 0.0, -1.0]).in_space(Space::Body).steering([0.0, 0.2, 0.0]));
    party.run(120);
    let before = party.guests[2].corrections();
    for tick in 0..600 {
        party.guests[2].press(walk(0.0, if tick / 20 % 2 == 0 { 1.0 } else { -1.0 }));
        party.step();
    }
    assert_eq!(party.guests[2].corrections(), before);
}
