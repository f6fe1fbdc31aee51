use aboard::glam::DVec3;
use aboard::{Character, Frame, Input, Solid};

use crate::party::*;

#[test]
fn two_players_get_through_one_door() {
    for authority in BOTH {
        let (mut world, deck) = fast_deck();
        for z in [-5.5, 5.5] {
            world.add_solid(Solid::cuboid([0.2, 3.0, 10.0]).on(deck).at([0.0, 1.5, z])).unwrap();
        }
        let mut party = Party::new(world, authority, [1.0, -1.0].map(|z| Character::new().on(deck).at([-4.0, 0.0, z])));
        party.run(60);
        for _ in 0..360 {
            for guest in &mut party.guests {
                let at = drawn(&guest.world, guest.me, deck);
                let way = if at.x > -0.2 { DVec3::X } else { -at.normalize() };
                guest.press(if at.x > 3.0 { Input::new() } else { walk(way.x, way.z) });
            }
            party.step();
        }
        for guest in &party.guests {
            assert!(
                drawn(&party.world, guest.me, deck).x > 1.0,
                "{authority:?}: {}",
                drawn(&party.world, guest.me, deck)
            );
        }
    }
}

#[test]
fn a_player_stands_on_anothers_head_in_a_shaft_for_everyone() {
    for authority in BOTH {
        let (mut world, deck) = deck(Frame::new());
        for (size, centre) in [-0.6, 0.6]
            .into_iter()
            .flat_map(|it| [([0.2, 9.0, 2.0], [it, 4.5, 0.0]), ([2.0, 9.0, 0.2], [0.0, 4.5, it])])
        {
            world.add_solid(Solid::cuboid(size).on(deck).at(centre)).unwrap();
        }
        let people = [[0.0; 3], [0.05, 3.0, 0.0]].map(|feet| Character::new().on(deck).at(feet));
        let mut party = Party::new(world, authority, people);
        party.run(240);
        let upper = party.guests[1].me;
        for world in party.worlds() {
            assert!(
                world.character(upper).unwrap().is_grounded() && drawn(world, upper, deck).y > 1.6,
                "{authority:?}"
            );
        }
    }
}

#[test]
fn two_who_push_in_a_corridor_neither_swing_nor_pass() {
    for (authority, start) in BOTH.into_iter().flat_map(|authority| [4.0, 5.3, 9.1].map(|start| (authority, start))) {
        let (mut world, deck) = fast_deck();
        for z in [-1.0, 1.0] {
            world.add_solid(Solid::cuboid([30.0, 3.0, 1.0]).on(deck).at([0.0, 1.5, z])).unwrap();
        }
        let people = [[-4.0, 0.0, 0.1], [start, 0.0, -0.05]].map(|at| Character::new().on(deck).at(at));
        let mut party = Party::new(world, authority, people);
        party.run(240);
        party.guests[0].press(walk(1.0, 0.0));
        party.guests[1].press(walk(-1.0, 0.0));
        let ([west, east], mut shaken) = ([0, 1].map(|guest| party.guests[guest].me), 0.0);
        for tick in 0..480 {
            let before = drawn(&party.guests[0].world, west, deck);
            party.step();
            shaken += if tick > 180 { drawn(&party.guests[0].world, west, deck).distance(before) } else { 0.0 };
            assert!(
                party.worlds().all(|world| drawn(world, west, deck).x < drawn(world, east, deck).x),
                "{authority:?}"
            );
        }
        assert!(shaken < 0.1, "{authority:?}, from {start}: {shaken}");
    }
}
