//! A real client or host behind a transport that damages what it sends.

use aboard::voxel::Block;
use aboard::{Character, Crate, CustomState, FrameId, Seat, Ship};
use aboard_net::{
    Authority, ClientSettings, Delivery, Disconnect, Fault, HostSettings, LinkEnd, MAX_MESSAGE_BYTES,
    MAX_UNRELIABLE_BYTES, NetError, PeerId, Transport, TransportEvent,
};
use proptest::prelude::*;

use crate::blocks::building_site;
use crate::party::*;

type Damage = Box<dyn FnMut(Delivery, Vec<u8>) -> Vec<Vec<u8>> + Send + Sync>;

struct Damaging {
    link: LinkEnd,
    outgoing: Damage,
    incoming: Damage,
}

fn harmless() -> Damage {
    Box::new(|_, message| vec![message])
}

impl Transport for Damaging {
    fn poll(&mut self) -> Option<TransportEvent> {
        loop {
            let event = self.link.poll()?;
            let TransportEvent::Message(peer, delivery, message) = event else { return Some(event) };
            if let Some(message) = (self.incoming)(delivery, message).pop() {
                return Some(TransportEvent::Message(peer, delivery, message));
            }
        }
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        (self.outgoing)(delivery, message.to_vec()).iter().for_each(|message| self.link.send(peer, delivery, message));
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.link.backlog(peer)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.link.disconnect(peer, reason);
    }
}

/// Leaves the first 30 messages alone.
fn after_joining(mut damage: impl FnMut(Delivery, Vec<u8>) -> Vec<Vec<u8>> + Send + Sync + 'static) -> Damage {
    let mut count = 0;
    Box::new(move |delivery, message| {
        count += 1;
        if count > 30 { damage(delivery, message) } else { vec![message] }
    })
}

/// Two good clients and a bad one, which is last.
fn with_a_bad_client(authority: Authority, outgoing: Damage, incoming: Damage) -> (Party, FrameId) {
    let (world, deck) = fast_deck();
    let mut party = Party::empty(world, HostSettings::default().authority(authority));
    let person = |z| Character::new().on(deck).at([0.0, 0.0, z]);
    [0.0, -8.0].into_iter().for_each(|z| party.invite(person(z)));
    party.invite_over(
        Damaging { link: party.link.connect(), outgoing, incoming },
        ClientSettings::default(),
        person(-12.0),
    );
    party.gather();
    party.link.set_conditions(bad_link());
    party.run(20);
    (party, deck)
}

fn replacing(from: [u8; 4], to: [u8; 4]) -> Damage {
    Box::new(move |_, mut message| {
        while let Some(place) = message.windows(4).position(|bytes| bytes == from) {
            message[place..place + 4].copy_from_slice(&to);
        }
        vec![message]
    })
}

#[test]
fn malformed_oversized_and_flooding_messages_cost_only_their_sender() {
    let malformed = Fault::Malformed("Hit the end of buffer, expected more data".into());
    let cases = [
        (after_joining(|_, message| vec![message[..2].to_vec()]), malformed),
        (after_joining(|_, _| vec![vec![0; MAX_UNRELIABLE_BYTES + 1]]), Fault::Oversized(MAX_UNRELIABLE_BYTES)),
        (after_joining(|_, message| vec![message; 500]), Fault::Flooding),
    ];
    for (damage, fault) in cases {
        let (mut party, deck) = with_a_bad_client(Authority::Owner, damage, harmless());
        crate::riding::everyone_draws_a_walk_on_its_path(&mut party, deck);
        assert_eq!(party.guests[2].ended, Some(Disconnect::Closed(fault.to_string())));
        assert_eq!(party.reasons_for_leaving(), [fault.into()]);
    }
}

#[test]
fn a_reliable_message_that_never_ends_is_cut_off() {
    let mut party = Party::empty(fast_deck().0, HostSettings::default());
    let mut link = party.link.connect();
    let Some(TransportEvent::Connected(host)) = link.poll() else { panic!() };
    (0..40).for_each(|_| link.send(host, Delivery::Reliable, &[1; 16_000]));
    party.step();
    assert_eq!(party.reasons_for_leaving(), [Fault::Oversized(512 << 10).into()]);
}

#[test]
fn a_number_that_is_not_finite_costs_its_sender() {
    let upper_half = |number: f64| ((number.to_bits() >> 32) as u32).to_le_bytes();
    let (mut party, _) =
        with_a_bad_client(Authority::Owner, replacing(upper_half(12345.0), upper_half(f64::NAN)), harmless());
    let bad = &mut party.guests[2];
    bad.world.character_mut(bad.me).unwrap().set_parameter("lean", 12345.0).unwrap();
    party.run(60);
    assert_eq!(party.reasons_for_leaving(), [Fault::Malformed("a parameter is not finite".into()).into()]);

    // An axis is sent as its bits, in five bytes.
    let last_of = |axis: f32| postcard::to_stdvec(&i64::from(axis.to_bits())).unwrap()[1..].try_into().unwrap();
    let (mut party, _) =
        with_a_bad_client(Authority::Server, replacing(last_of(123.0), last_of(f32::INFINITY)), harmless());
    party.guests[2].press(walk(0.0, 0.0).with_axes([123.0]));
    party.run(60);
    assert!(
        matches!(&party.reasons_for_leaving()[..], [Disconnect::Fault(Fault::Malformed(why))] if why.contains("ax"))
    );
}

#[test]
fn a_client_that_stops_reading_or_falls_silent_is_dropped() {
    let (mut party, _) = with_a_bad_client(Authority::Owner, harmless(), harmless());
    party.run(40);
    party.guests[2].is_frozen = true;
    party.run(700);
    assert!(matches!(party.reasons_for_leaving()[..], [Disconnect::Fault(Fault::Silent | Fault::NotReading)]));

    let (mut party, _) = with_a_bad_client(Authority::Owner, harmless(), harmless());
    party.guests[2].is_frozen = true;
    let (deaf, mut queued) = (party.player(2), 0);
    while party.host.send(deaf, &[0; MAX_MESSAGE_BYTES]).is_ok() {
        queued += MAX_MESSAGE_BYTES;
    }
    assert_eq!(party.host.broadcast(b"ahoy"), Err(NetError::Busy));
    assert!(queued < 5 << 20, "{queued}");
    party.run(700);
    assert_eq!(party.host.broadcast(b"ahoy"), Ok(()));
    assert!(matches!(party.reasons_for_leaving()[..], [Disconnect::Fault(Fault::Silent | Fault::NotReading)]));
    assert_eq!(party.worlds().count(), 4);
}

/// Changes one message in `rarity`, in the ways that find a decoder's weak spots.
fn mutating(seed: u64, rarity: u32) -> Damage {
    let mut random = fastrand::Rng::with_seed(seed);
    Box::new(move |_, mut message| {
        if !message.is_empty() && random.u32(..rarity) == 0 {
            let place = random.usize(..message.len());
            let end = message.len().min(place + 8);
            match random.u8(..8) {
                0 => message.truncate(place),
                1 => drop(message.splice(place..=place, [255, 255, 255, 255, 255, 255, 255, 255, 255, 1])),
                2 => drop(message.splice(place..=place, [255, 255, 255, 255, 15])),
                3 => drop(
                    message.splice(place..end, random.choice([f64::NAN, f64::MAX, 1e29, 0.0]).unwrap().to_le_bytes()),
                ),
                4 => message[place] = random.u8(..4),
                _ => message[place] ^= 1 << random.u8(..8),
            }
        }
        vec![message]
    })
}

/// A short game in which every kind of message is sent.
fn play_damaged(authority: Authority, seed: u64, outgoing: Damage, incoming: Damage) -> Party {
    let ((mut world, deck, grid), mut random) = (building_site(), fastrand::Rng::with_seed(seed));
    world.add_crate(Crate::new().on(deck).at([0.0, 0.5, -1.0])).unwrap();
    let ship = add_box(&mut world, [4.0, 0.5, 0.0].into(), 500.0).unwrap();
    world.body_mut(ship).unwrap().tune(|body| *body = body.ship(Ship::new([9e3; 3], [1e3; 3]))).unwrap();
    world.add_seat(Seat::new().on(ship).at([0.0, 0.5, 0.0]).reach(9.0)).unwrap();
    add_box(&mut world, [0.0, 0.5, 1.2].into(), 20.0).unwrap();
    let mut party = Party::empty(world, HostSettings::default().authority(authority));
    party.invite(Character::new().on(deck).at([-9.0, 0.0, 0.0]));
    party.invite_over(
        Damaging { link: party.link.connect(), outgoing, incoming },
        ClientSettings::default(),
        Character::new().on(deck),
    );
    party.gather();
    for tick in 0..90 {
        let bad = &mut party.guests[1];
        let input = walk(0.3, 1.0)
            .grabbing(tick < 30)
            .interacting(tick % 15 == 5 && tick > 30)
            .jumping(tick > 70)
            .looking(1.0, 1.0);
        bad.world.set_input(bad.me, input).ok();
        bad.world.set_block(grid, [random.i32(3..6), 0, -5], [Block::AIR, Block::GOLD][tick % 2]).ok();
        bad.client.send(b"ahoy").ok();
        bad.client.send_unreliable(b"hum").ok();
        party.world.set_data(deck, &crate::data::Health(tick as u32)).ok();
        if let Ok(mut me) = bad.world.character_mut(bad.me) {
            me.set_parameter("lean", random.f64()).ok();
            (tick == 80).then(|| me.enter(CustomState::new("bow").with_data([1.0])));
        }
        if tick % 20 == 19 {
            party.world.character_mut(bad.me).unwrap().add_impulse([90.0, 0.0, 0.0]).unwrap();
        }
        if tick == 45 {
            party.world.frame_mut(ship).unwrap().teleport(aboard::Pose::at([4.0, 3.0, 0.0])).ok();
        }
        crate::world::meddle(&mut party.world, &mut random, &[deck, ship]);
        party.step();
        if let Some(player) = party.host.player_of(party.guests[1].me) {
            party.host.world_seen_by(&party.world, player).unwrap();
        }
    }
    party
}

fn seeded() -> ProptestConfig {
    let cases = std::env::var("ABOARD_FUZZ_CASES").map_or(60, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: prop::test_runner::RngSeed::Fixed(9),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_damage_to_a_clients_messages_harms_the_host_or_the_others(seed: u64, mode in 0..2usize, rarity in 2..40u32) {
        let party = play_damaged(BOTH[mode], seed, mutating(seed, rarity), harmless());
        prop_assert_eq!(&party.guests[0].ended, &None);
        for world in [&party.world, &party.guests[0].world] {
            prop_assert!(world.characters().all(|it| it.pose_at(0.5).is_finite()));
            prop_assert!(postcard::from_bytes::<aboard::Snapshot>(&postcard::to_stdvec(&world.snapshot()).unwrap()).is_ok());
        }
    }

    #[test]
    fn no_damage_to_a_hosts_messages_leaves_a_client_with_a_world_that_cannot_step(seed: u64, mode in 0..2usize, rarity in 1..20u32) {
        let mut party = play_damaged(BOTH[mode], seed, harmless(), mutating(seed, rarity));
        let world = &mut party.guests[1].world;
        let tick = world.tick();
        world.step();
        prop_assert_eq!(world.tick(), tick + 1);
    }
}
