//! The game's own data and messages.

use aboard::{Character, Crate, FrameId, GameData, Object, Parameter, World};
use aboard_net::{
    ClientEvent, Delivery, HostEvent, HostSettings, MAX_MESSAGE_BYTES, MAX_UNRELIABLE_MESSAGE_BYTES, NetError,
};
use serde::{Deserialize, Serialize};

use crate::party::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u32);

impl GameData for Health {
    const NAME: &str = "health";
}

fn healths(world: &World) -> Vec<(Object, u32)> {
    world.all_data::<Health>().map(|(object, health)| (object, health.unwrap().0)).collect()
}

#[test]
fn the_hosts_data_reaches_everyone_and_a_guests_reaches_nobody() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [0.0, 5.0].map(|x| Character::new().on(deck).at([x, 0.0, 0.0])));
        let (me, mut random) = (party.guests[0].me, fastrand::Rng::with_seed(2));
        let mut things = vec![Object::from(FrameId::WORLD), deck.into(), me.into()];
        for tick in 0..400 {
            let thing = things[random.usize(..things.len())];
            match (random.u8(..12), thing) {
                (0, _) => {
                    things.push(party.world.add_crate(Crate::new().on(deck).at([-9.0, 0.5, 0.0])).unwrap().into())
                }
                (1, Object::Crate(id)) => drop(party.world.remove_crate(id)),
                (2, _) => drop(party.world.remove_data::<Health>(thing)),
                _ => drop(party.world.set_data(thing, &Health(random.u32(..)))),
            }
            if tick == 200 {
                party.invite(Character::new().on(deck).at([9.0, 0.0, 0.0]));
            }
            party.step();
        }
        party.world.set_data(me, &Health(10)).unwrap();
        party.run(90);
        assert!(party.worlds().count() == 4 && healths(&party.world).len() > 5);
        assert!(party.worlds().all(|world| healths(world) == healths(&party.world)));

        party.guests[0].world.set_data(me, &Health(9999)).unwrap();
        party.run(90);
        assert_eq!(
            [&party.world, &party.guests[1].world].map(|world| world.data(me).unwrap()),
            [10, 10].map(|it| Some(Health(it)))
        );
    }
}

#[test]
fn data_follows_a_host_that_replaces_its_world_within_a_tick() {
    let (world, deck) = fast_deck();
    let mut party = Party::leading(world, HostSettings::default(), [Character::new().on(deck)]);
    party.world.set_data(deck, &Health(1)).unwrap();
    party.run(30);
    let mut other = party.world.clone();
    other.remove_data::<Health>(deck).unwrap();
    other.set_data(FrameId::WORLD, &Health(2)).unwrap();
    party.world = other;
    party.run(60);
    assert!(party.worlds().all(|world| healths(world) == [(FrameId::WORLD.into(), 2)]));
}

#[test]
fn a_client_that_sends_all_it_can_is_held_back_and_never_dropped() {
    for length in [0, 900, MAX_MESSAGE_BYTES] {
        let (world, deck) = fast_deck();
        let (mut party, mut sent) = (Party::new(world, BOTH[1], [Character::new().on(deck)]), 0);
        for _ in 0..600 {
            let client = &mut party.guests[0].client;
            sent += std::iter::from_fn(|| client.send(&vec![7; length]).ok()).count();
            assert_eq!(client.send(&vec![7; length]), Err(NetError::Busy));
            party.step();
        }
        party.run(240);
        assert_eq!(party.reasons_for_leaving(), []);
        assert_eq!(party.events.iter().filter(|event| matches!(event, HostEvent::Message { .. })).count(), sent);
        assert!((12..2000).contains(&sent), "{sent} of {length} bytes");
    }
}

#[test]
fn unreliable_messages_cross_both_ways_and_some_are_lost() {
    let (world, deck) = fast_deck();
    let mut party = Party::leading(world, HostSettings::default(), [Character::new().on(deck)]);
    let (player, longest) = (party.player(0), [3; MAX_UNRELIABLE_MESSAGE_BYTES]);
    for _ in 0..200 {
        party.guests[0].client.send_unreliable(b"hum").unwrap();
        party.host.send_unreliable(player, &longest).unwrap();
        party.step();
    }
    party.run(30);
    let up = party.events.iter().filter(
        |event| matches!(event, HostEvent::Message { bytes, delivery: Delivery::Unreliable, .. } if bytes == b"hum"),
    );
    let down = party.guests[0].events.iter().filter(|event| matches!(event, ClientEvent::Message { bytes, delivery: Delivery::Unreliable, .. } if *bytes == longest));
    assert!((175..200).contains(&up.count()) && (175..200).contains(&down.count()));
    assert_eq!(party.host.broadcast_unreliable(&[0; 1000]), Err(NetError::UnreliableMessageTooLong(1000)));
}

#[test]
fn a_parameter_written_past_the_limit_returns_to_the_hosts_value() {
    let (world, deck) = fast_deck();
    let mut party = Party::leading(world, HostSettings::default().write_rate(5), [Character::new().on(deck)]);
    let me = party.guests[0].me;
    (1..=20).for_each(|count| party.guests[0].world.character_mut(me).unwrap().set_parameter("ammo", count).unwrap());
    party.run(120);
    assert!(party.worlds().all(|world| world.character(me).unwrap().parameter("ammo") == Some(Parameter::Int(5))));
    // Some of these are refused and some are not, and each is made before the answers to the last have come.
    for count in 100..160 {
        party.guests[0].world.character_mut(me).unwrap().set_parameter("ammo", count).unwrap();
        party.run(if count == 158 { 13 } else { 1 });
    }
    party.run(120);
    assert!(party.worlds().all(|world| world.character(me).unwrap().parameter("ammo") == Some(Parameter::Int(159))));
}

#[test]
fn a_paused_client_still_talks_with_a_host_that_plays_on() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party =
            Party::leading(world, HostSettings::default().authority(authority), [Character::new().on(deck)]);
        party.run(60);
        for count in 0..5 {
            party.poll_clients();
            party.guests[0].client.send(&[count]).unwrap();
            party.host.broadcast(&[count]).unwrap();
            (0..40).for_each(|_| party.poll_clients());
            assert!(
                matches!(party.events.last(), Some(HostEvent::Message { bytes, .. }) if *bytes == [count]),
                "{authority:?}"
            );
            assert!(
                matches!(party.guests[0].events.last(), Some(ClientEvent::Message { bytes, .. }) if *bytes == [count])
            );
        }
    }
}
