//! Coming back, being kept out, and going on to another character or level.

use aboard::{Character, Frame, Input};
use aboard_net::{Client, ClientEvent, ClientSettings, HostEvent, HostSettings, PlayerKey};

use crate::party::*;

/// A guest who has no character yet, and so plays only if the host remembers one.
fn knock(party: &mut Party, key: PlayerKey) -> usize {
    party.invite_over(party.link.connect(), ClientSettings::default().key(key), Character::new());
    let place = party.guests.len() - 1;
    party.world.remove_character(party.guests[place].me).unwrap();
    party.run(120);
    place
}

#[test]
fn a_player_comes_back_to_its_character_though_its_stale_connection_fills_the_game() {
    for authority in BOTH {
        let ((world, deck), key) = (fast_deck(), PlayerKey::random());
        let mut party = Party::empty(world, HostSettings::default().authority(authority).max_players(1));
        party.invite_over(party.link.connect(), ClientSettings::default().key(key), Character::new().on(deck));
        party.gather();
        party.link.set_conditions(usual_link().0);
        party.guests[0].is_frozen = true;
        let (me, stranger) = (party.guests[0].me, knock(&mut party, PlayerKey::random()));
        assert!(party.guests[stranger].ended.as_ref().unwrap().to_string().contains("full"));

        let again = knock(&mut party, key);
        assert_eq!(party.guests[again].client.character(), Some(me));
        assert!(!party.events.iter().any(|event| matches!(event, HostEvent::Left { character: Some(_), .. })));
        party.guests[again].world.set_input(me, walk(1.0, 0.0)).unwrap();
        party.run(90);
        assert!(drawn(&party.world, me, deck).x > 5.0);

        party.guests.clear();
        party.run(30);
        let later = knock(&mut party, PlayerKey::from_bytes(key.to_bytes()));
        assert_eq!(party.guests[later].client.character(), Some(me));
    }
}

#[test]
fn a_ban_holds_until_it_is_lifted() {
    let ((world, deck), key) = (fast_deck(), PlayerKey::random());
    let mut party = Party::empty(world, HostSettings::default());
    party.invite_over(party.link.connect(), ClientSettings::default().key(key), Character::new().on(deck));
    party.gather();
    let ban = party.host.ban(party.player(0), "no mutiny").unwrap().clone();
    *party.host.bans_mut() = vec![postcard::from_bytes(&postcard::to_stdvec(&ban).unwrap()).unwrap()];
    let again = knock(&mut party, key);
    assert!([0, again].iter().all(|&guest| party.guests[guest].ended.as_ref().unwrap().to_string() == "no mutiny"));
    party.host.bans_mut().clear();
    let pardoned = knock(&mut party, key);
    assert!(party.guests[pardoned].client.character().is_some());
}

#[test]
fn a_player_is_given_another_character_and_everyone_agrees_on_both() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [0.0, 9.0].map(|z| Character::new().on(deck).at([-9.0, 0.0, z])));
        let (player, first) = (party.player(0), party.guests[0].me);
        let second = party.world.add_character(Character::new().on(deck).at([-9.0, 0.0, -9.0])).unwrap();
        assert!(party.host.set_character(&mut party.world, player, party.guests[1].me).is_err());
        for (old, new) in [(first, second), (second, first), (first, second)] {
            party.guests[0].world.set_input(old, walk(1.0, 0.0).jumping(true)).ok();
            party.run(30);
            assert_eq!(party.host.set_character(&mut party.world, player, new), Ok(old));
            let start = drawn(&party.world, new, deck);
            party.run(150);
            assert_eq!(party.guests[0].client.character(), Some(new));
            assert!(
                drawn(&party.world, new, deck).distance(start) < 0.01,
                "the old character's input is not the new one's"
            );
            party.guests[0].world.set_input(new, walk(1.0, 0.0)).unwrap();
            party.run(30);
            party.guests[0].world.set_input(new, Input::new()).unwrap();
            party.run(90);
            assert!(drawn(&party.world, new, deck).x > start.x + 2.0);
            for who in [old, new] {
                assert!(
                    party
                        .worlds()
                        .all(|world| drawn(world, who, deck).distance(drawn(&party.world, who, deck)) < 2.0 * MM),
                    "{authority:?}"
                );
            }
        }
        assert_eq!(
            party.guests[0].events.iter().filter(|it| matches!(it, ClientEvent::NewCharacter { .. })).count(),
            3
        );
    }
}

#[test]
fn a_new_level_keeps_everyone_connected_whatever_they_were_doing() {
    for (authority, gap) in BOTH.into_iter().flat_map(|authority| [0, 1, 2, 12, 25, 200].map(|gap| (authority, gap))) {
        let people = |deck| [0.0, 9.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z]));
        let (world, mut ground) = fast_deck();
        let mut party = Party::new(world, authority, people(ground));
        party.run(100);
        party.host.broadcast(b"land ho").unwrap();
        for level in 1..=2 {
            (party.world, ground) = deck(Frame::new().at([0.0, level as f64, 0.0]));
            people(ground).into_iter().for_each(|person| drop(party.world.add_character(person)));
            party.host.change_level(Some(level));
            for _ in 0..gap {
                party.guests[0].client.send(b"ahoy").ok();
                party.guests[0].press(walk(0.0, -0.1));
                party.step();
            }
        }
        party.run(240);
        party.guests[1].press(walk(1.0, 0.0));
        party.run(120);
        assert_eq!((party.reasons_for_leaving(), party.worlds().count()), (vec![], 3), "{authority:?} after {gap}");
        let walker = party.guests[1].me;
        assert!(
            party
                .worlds()
                .all(|world| drawn(world, walker, ground).x > 5.0
                    && world.frame(ground).unwrap().pose().position.y == 2.0)
        );
        for guest in &party.guests {
            let level = |event: &ClientEvent| if let ClientEvent::Joined { level, .. } = *event { level } else { None };
            assert_eq!(guest.events.iter().filter_map(level).next_back(), Some(2));
            assert_eq!(guest.events.iter().filter(|it| matches!(it, ClientEvent::Message { .. })).count(), 1);
        }
    }
}

#[test]
fn polling_faster_than_the_tick_rate_leaves_the_clock_right() {
    let lead_with = |polls| {
        let (world, deck) = fast_deck();
        let mut party = Party::empty(world, HostSettings::default());
        party.link.set_conditions(usual_link().0);
        party.invite(Character::new().on(deck));
        for _ in 0..180 {
            party.poll_clients();
            let Guest { client, world, .. } = &mut party.guests[0];
            (1..polls).try_for_each(|_| Client::poll(client, world)).unwrap();
        }
        party.run(30);
        party.guests[0].world.tick() as i64 - party.world.tick() as i64
    };
    for polls in [1, 3, 16] {
        assert!((4..=9).contains(&lead_with(polls)), "{} with {polls}", lead_with(polls));
    }
}
