//! What is sent when not everything can be, and real QUIC on a bad line.

use std::time::{Duration, Instant};

use aboard::{Character, CharacterId, Frame, FrameId, Solid, World};
use aboard_net::{Client, ClientSettings, Conditions, Host, HostEvent, HostSettings, Identity, LossyRelay, Quic};

use crate::party::*;

fn wide_deck() -> (World, FrameId) {
    let (mut world, deck) = deck(Frame::new());
    world.add_solid(Solid::cuboid([3000.0, 1.0, 3000.0]).on(deck).at([0.0, -0.5, 0.0])).unwrap();
    (world, deck)
}

fn add_walkers(world: &mut World, deck: FrameId, places: impl Iterator<Item = [f64; 3]>) -> Vec<CharacterId> {
    places.map(|at| world.add_character(Character::new().on(deck).at(at)).unwrap()).collect()
}

fn circle(world: &mut World, walkers: &[CharacterId]) {
    for (&walker, place) in walkers.iter().zip(0..) {
        let (sine, cosine) = (world.tick() as f64 * 0.05 + f64::from(place)).sin_cos();
        world.set_input(walker, walk(cosine, sine).looking(sine, cosine)).unwrap();
    }
}

#[test]
fn far_things_cost_little_and_still_move_evenly() {
    let bytes = [10.0, 1000.0].map(|x| {
        let (mut world, deck) = wide_deck();
        let walkers = add_walkers(&mut world, deck, (0..8).map(|z| [x, 0.0, f64::from(z) * 5.0]));
        let mut party = Party::leading(world, HostSettings::default(), [Character::new().on(deck)]);
        let mut uneven = 0;
        for tick in 0..900 {
            let before = drawn(&party.guests[0].world, walkers[0], deck);
            circle(&mut party.world, &walkers);
            party.step();
            let speed = drawn(&party.guests[0].world, walkers[0], deck).distance(before) * 60.0;
            assert!(speed < 7.0, "{speed} m/s at {x} m");
            uneven += u32::from(tick > 180 && speed < 3.5);
        }
        assert!(uneven < 36, "{uneven} ticks at {x} m");
        party.host.traffic(party.player(0)).unwrap().pose_bytes
    });
    assert!(bytes[1] * 8 < bytes[0], "{bytes:?}");
}

#[test]
fn on_a_slow_line_nothing_queues_and_the_near_come_first() {
    let (mut world, deck) = wide_deck();
    let walkers = add_walkers(&mut world, deck, (0..200).map(|place| [f64::from(place + 1) * 5.0, 0.0, 0.0]));
    let mut party = Party::leading(world, HostSettings::default(), [Character::new().on(deck)]);
    party.link.set_conditions(usual_link().0.bandwidth(128_000, Duration::from_secs(2)));
    for _ in 0..600 {
        circle(&mut party.world, &walkers);
        party.step();
    }
    let round_trip = party.guests[0].client.round_trip().unwrap();
    assert!(round_trip < Duration::from_millis(220), "{round_trip:?}");
    let behind = |walker| drawn(&party.world, walker, deck).distance(drawn(&party.guests[0].world, walker, deck));
    assert!(behind(walkers[0]) < 1.2 && behind(walkers[0]) < behind(walkers[199]), "{}", behind(walkers[0]));
    walkers.iter().for_each(|&walker| party.world.set_input(walker, walk(0.0, 0.0)).unwrap());
    party.run(240);
    assert!(
        walkers
            .iter()
            .all(|&it| drawn(&party.world, it, deck).distance(drawn(&party.guests[0].world, it, deck)) < 2.0 * MM)
    );
}

#[test]
fn a_client_that_looks_around_in_every_tick_sends_under_6_kilobytes_a_second() {
    let (world, deck) = fast_deck();
    let mut party = Party::leading(world, HostSettings::default(), [Character::new().on(deck)]);
    for _ in 0..600 {
        let guest = &mut party.guests[0];
        circle(&mut guest.world, &[guest.me]);
        party.step();
    }
    let sent = party.guests[0].client.traffic();
    assert!(sent.reliable_bytes + sent.unreliable_bytes < 60_000, "{sent:?}");
    assert_eq!(party.guests[0].corrections(), 0);
}

/// One guest on real sockets, at the pace of a real clock.
struct Live {
    relay: LossyRelay,
    host: Host,
    world: World,
    client: Client,
    seen: World,
}

impl Live {
    fn new(world: World, conditions: Conditions) -> Self {
        let (quic, invite) = Quic::host("127.0.0.1:0".parse().unwrap()).unwrap();
        let (relay, invite) = LossyRelay::start(&invite, conditions, 1).unwrap();
        let timeout = Duration::from_secs(60);
        let client = Client::new(Quic::join(&invite).unwrap(), ClientSettings::default().timeout(timeout));
        Self {
            relay,
            host: Host::new(quic, HostSettings::default().timeout(timeout)),
            world,
            client,
            seen: World::default(),
        }
    }

    fn step(&mut self) {
        self.host.step(&mut self.world);
        for event in self.host.take_events() {
            let HostEvent::Joining { player, .. } = event else { panic!("{event:?}") };
            let character = self.world.add_character(Character::new().at([0.0, 0.0, -9.0])).unwrap();
            self.host.admit(&mut self.world, player, character).unwrap();
        }
        self.client.step(&mut self.seen).unwrap();
        std::thread::sleep(TICK);
    }

    /// The deadline only keeps a failure from hanging.
    fn step_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(90), "it never happened");
            self.step();
        }
    }
}

#[test]
fn over_quic_on_a_lossy_line_a_client_joins_with_progress_and_sees_the_crowd_stop_where_it_did() {
    let (mut world, deck) = wide_deck();
    let walkers = add_walkers(&mut world, deck, (0..64).map(|place| [place % 8 * 5, 0, place / 8 * 5].map(f64::from)));
    for place in 0..2000 {
        world.add_solid(Solid::sphere(0.4).at([f64::from(place), -9.0, 0.0])).unwrap();
    }
    let (mut live, mut progress) = (Live::new(world, usual_link().0), vec![]);
    live.step_until(|live| {
        progress.push(live.client.progress());
        live.client.character().is_some()
    });
    assert!(
        progress.is_sorted() && progress.iter().any(|share| (0.1..0.9).contains(share)) && progress.ends_with(&[1.0])
    );
    for _ in 0..120 {
        circle(&mut live.world, &walkers);
        live.step();
    }
    walkers.iter().for_each(|&walker| live.world.set_input(walker, walk(0.0, 0.0)).unwrap());
    live.step_until(|live| {
        walkers.iter().all(|&it| drawn(&live.world, it, deck).distance(drawn(&live.seen, it, deck)) < 2.0 * MM)
    });
}

#[test]
fn over_quic_an_outage_longer_than_ten_seconds_is_survived_if_the_timeout_allows() {
    let mut live = Live::new(wide_deck().0, Conditions::default());
    live.step_until(|live| live.client.character().is_some());
    live.relay.set_conditions(Conditions::default().loss(1.0));
    (0..12 * 60).for_each(|_| live.step());
    live.relay.set_conditions(Conditions::default());
    live.world.set_gravity([0.0, -3.0, 0.0]).unwrap();
    live.step_until(|live| live.seen.gravity().y == -3.0);
}

#[test]
fn a_stored_identity_gives_the_same_invite_and_a_damaged_one_is_refused() {
    let text = Identity::new().unwrap().to_text();
    let invites = [text.clone(), format!("\u{feff}{text}\r\n")].map(|text| {
        let (_, invite) = Quic::host_as("127.0.0.1:0".parse().unwrap(), &text.parse().unwrap()).unwrap();
        invite.with_address("example.org:4433").unwrap()
    });
    assert_eq!(invites[0], invites[1]);
    assert!(
        ["", &text[..text.len() - 2], &text.replacen("/30", "/31", 2)]
            .iter()
            .all(|text| text.parse::<Identity>().is_err())
    );
}

#[test]
fn over_quic_a_ban_keeps_out_an_address_whatever_its_key() {
    let (quic, invite) = Quic::host("127.0.0.1:0".parse().unwrap()).unwrap();
    let (mut host, mut world, mut asked) = (Host::new(quic, HostSettings::default()), World::default(), 0);
    for _ in 0..2 {
        let settings = ClientSettings::default().key(aboard_net::PlayerKey::random());
        let (mut client, mut seen) = (Client::new(Quic::join(&invite).unwrap(), settings), World::default());
        let reason = loop {
            host.step(&mut world);
            for event in host.take_events() {
                if let HostEvent::Joining { player, .. } = event {
                    assert_eq!(host.ban(player, "no mutiny").unwrap().origin.as_deref(), Some("127.0.0.1"));
                    asked += 1;
                }
            }
            std::thread::sleep(TICK);
            if let Err(reason) = client.step(&mut seen) {
                break reason;
            }
        };
        assert_eq!((reason.to_string().as_str(), asked), ("no mutiny", 1));
    }
}
