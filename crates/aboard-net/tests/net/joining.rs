use aboard::voxel::{Block, Grid};
use aboard::{Character, Ends, Frame, FrameId, Motion, Parameter, Solid};
use aboard_net::{
    Authority, ClientEvent, ClientSettings, Delivery, HostEvent, HostSettings, NetError, Transport, TransportEvent,
};

use crate::blocks::building_site;
use crate::party::*;

/// Ticks: enough for input to cross the bad link, and not much more.
const LEAD: std::ops::RangeInclusive<u64> = 10..=17;

#[test]
fn a_late_joiner_sees_a_called_lift_its_rider_the_edits_and_the_parameters_from_its_first_tick() {
    for authority in BOTH {
        let (mut world, deck, grid) = building_site();
        let shaft = Motion::new().path([[0.0; 3], [0.0, 60.0, 0.0]], 3.0, Ends::Stop);
        let lift = world.add_frame(Frame::new().at([40.0, 0.0, 0.0]).moving(shaft)).unwrap();
        world.add_solid(Solid::cuboid([4.0, 1.0, 4.0]).on(lift).at([0.0, -0.5, 0.0])).unwrap();
        world.frame_mut(lift).unwrap().pause().unwrap();
        let mut party = Party::new(world, authority, [Character::new().on(lift).at([1.0, 0.0, 0.0])]);
        let rider = party.guests[0].me;
        party.guests[0].world.character_mut(rider).unwrap().set_parameter("floor", 3).unwrap();
        party.world.set_block(grid, [5, 0, 5], Block::GOLD).unwrap();
        party.run(60);
        party.world.frame_mut(lift).unwrap().play_to(10.0).unwrap();
        let height = |world: &aboard::World| world.frame(lift).unwrap().pose().position.y;
        for tick in 0..720 {
            if tick == 120 {
                party.invite(Character::new().on(deck));
            }
            let before = height(&party.guests[0].world);
            party.step();
            assert!(height(&party.guests[0].world) - before < 6.01 / 60.0, "the lift hurries, but does not jump");
            for world in party.worlds().skip(2) {
                let seen = world.character(rider).unwrap();
                assert_eq!((seen.frame(), seen.parameter("floor")), (lift, Some(Parameter::Int(3))));
                assert!(drawn(world, rider, lift).distance(drawn(&party.guests[0].world, rider, lift)) < MM);
                assert!((height(world) - (3.0 * (world.tick() - 60) as f64 / 60.0).min(30.0)).abs() < 1e-9);
                assert_eq!(world.solid(grid).unwrap().grid().unwrap().get([5, 0, 5]), Block::GOLD);
            }
        }
        assert!(party.worlds().map(height).eq([30.0; 3]));
        let lead = party.guests[1].world.tick() - party.world.tick();
        assert!(LEAD.contains(&lead), "{lead}");
    }
}

#[test]
fn a_large_world_downloads_while_the_others_play_on() {
    let (mut world, deck) = fast_deck();
    let (mut grid, mut random) = (Grid::default(), fastrand::Rng::with_seed(1));
    for _ in 0..400_000 {
        grid.set(
            [random.i32(0..160), random.i32(0..64), random.i32(0..160)],
            [Block::STONE, Block::GOLD, Block::COAL][random.usize(..3)],
        )
        .unwrap();
    }
    world.add_solid(Solid::voxels(grid, 1.0).at([0.0, -200.0, 0.0])).unwrap();
    let mut party =
        Party::new(world, Authority::Owner, [0.0, -8.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z])));
    party.run(400);
    party.invite(Character::new().on(deck).at([0.0, 0.0, -12.0]));
    crate::riding::everyone_draws_a_walk_on_its_path(&mut party, deck);
    assert!(party.host.traffic(party.player(2)).unwrap().reliable_bytes > 300_000);
    assert_eq!(party.worlds().count(), 4);
}

#[test]
fn a_client_whose_game_or_host_hung_returns_to_the_hosts_tick_and_plays_on() {
    for (authority, host_hangs) in BOTH.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        party.run(60);
        for _ in 0..180 {
            let guest = &mut party.guests[0];
            if host_hangs {
                guest.client.step(&mut guest.world).unwrap()
            } else {
                party.host.step(&mut party.world)
            }
            party.link.advance(std::time::Duration::from_micros(16_667));
        }
        party.run(360);
        assert!(party.guests[0].world.tick().abs_diff(party.world.tick()) <= 15, "{authority:?} {host_hangs}");
        party.guests[0].press(walk(1.0, 0.0));
        party.run(60);
        party.guests[0].press(walk(0.0, 0.0));
        party.run(120);
        let [hosts, own] = [&party.world, &party.guests[0].world].map(|world| drawn(world, party.guests[0].me, deck));
        assert!(own.x > 4.0 && own.distance(hosts) < 2.0 * MM, "{authority:?} {host_hangs}: {own} {hosts}");
    }
}

#[test]
fn the_pace_keeps_a_fast_clock_just_ahead_of_the_host() {
    let (world, deck) = fast_deck();
    let mut party = Party::new(world, Authority::Owner, [Character::new().on(deck)]);
    party.guests[0].is_frozen = true;
    let mut owed = 0.0;
    for tick in 0..1800 {
        party.step();
        let guest = &mut party.guests[0];
        owed += 1.02 * guest.client.pace();
        while owed >= 1.0 {
            guest.client.step(&mut guest.world).unwrap();
            owed -= 1.0;
        }
        let lead = guest.world.tick().saturating_sub(party.world.tick());
        assert!(tick < 360 || LEAD.contains(&lead), "{lead} at tick {tick}");
    }
    let round_trip = party.guests[0].client.round_trip().unwrap().as_millis();
    assert!((280..340).contains(&round_trip), "{round_trip}");
}

#[test]
fn a_wrong_level_or_version_and_a_full_game_are_refused_with_the_reason() {
    let mut party = Party::empty(fast_deck().0, HostSettings::default().level(0xa).max_players(1));
    for level in [0xb, 0xa, 0xa] {
        party.invite_over(party.link.connect(), ClientSettings::default().level(level), Character::new());
    }
    let mut old = party.link.connect();
    let Some(TransportEvent::Connected(host)) = old.poll() else { panic!() };
    old.send(host, Delivery::Reliable, b"\0aboard\x050.0.1 and whatever it sent");
    party.gather();
    let reason = |guest: usize| party.guests[guest].ended.as_ref().map(ToString::to_string);
    assert_eq!(reason(0).unwrap(), "the host plays level 000000000000000a, and the client has level 000000000000000b");
    assert_eq!((reason(1), reason(2).unwrap()), (None, "the game is full, at 1 players".into()));
    assert!(
        matches!(old.poll(), Some(TransportEvent::Disconnected(_, why)) if why.contains("version") && why.contains("0.0.1"))
    );
    assert_eq!(party.guests[0].world.frames().filter(|it| it.id() != FrameId::WORLD).count(), 0);

    let (player, taken) = (party.player(1), party.guests[1].me);
    assert_eq!(party.host.admit(&mut party.world, player, taken), Err(NetError::NotJoining(player)));
    party.host.disconnect(player, "bedtime");
    party.gather();
    assert_eq!(party.guests[1].ended.as_ref().unwrap().to_string(), "bedtime");
}

#[test]
fn a_paused_host_holds_its_clients_and_still_passes_messages() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        party.run(60);
        party.guests[0].press(walk(1.0, 0.0));
        party.run(60);
        for tick in 0..900 {
            if tick == 100 {
                party.guests[0].client.send(b"ready").unwrap();
                party.host.broadcast(b"wait").unwrap();
            }
            party.pause();
        }
        assert!(party.guests[0].world.tick() < party.world.tick() + 60);
        assert!(matches!(party.events.last(), Some(HostEvent::Message { bytes, .. }) if bytes == b"ready"));
        assert!(matches!(party.guests[0].events.last(), Some(ClientEvent::Message { bytes, .. }) if bytes == b"wait"));
        party.guests[0].press(walk(0.0, 0.0));
        party.run(240);
        let [hosts, own] = [&party.world, &party.guests[0].world].map(|world| drawn(world, party.guests[0].me, deck));
        assert!(own.distance(hosts) < 2.0 * MM && party.guests[0].corrections() == 0, "{authority:?}");
        assert!(party.guests[0].world.tick().abs_diff(party.world.tick()) <= 15);
    }
}

#[test]
fn a_hosts_save_plays_on_without_its_clients() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        party.run(30);
        let (me, mut saved) = (party.guests[0].me, party.host.world_to_save(&party.world));
        saved.set_input(me, walk(1.0, 0.0)).unwrap();
        (0..60).for_each(|_| saved.step());
        assert!(drawn(&saved, me, deck).x > 4.0);
    }
}

#[test]
fn blocks_set_while_a_joiners_world_is_being_packed_reach_it() {
    for authority in BOTH {
        let ((mut world, deck), mut grid) = (fast_deck(), Grid::default());
        grid.fill([0, 0, 0], [767, 0, 767], Block::STONE).unwrap();
        let land = world.add_solid(Solid::voxels(grid, 1.0).at([0.0, -200.0, 0.0])).unwrap();
        let mut party = Party::empty(world, HostSettings::default().authority(authority));
        party.invite(Character::new().on(deck));
        let mut ticks = 0;
        while party.guests[0].client.character().is_none() {
            party.world.set_block(land, [ticks, 0, 0], Block::GOLD).unwrap();
            party.step();
            ticks += 1;
            assert!(ticks < 100);
        }
        assert!(ticks > 15, "{authority:?}: the world was packed within {ticks} ticks");
        party.run(30);
        let grids: Vec<_> = party.worlds().map(|world| world.solid(land).unwrap().grid().unwrap()).collect();
        assert!(grids[0] == grids[1] && grids[1].get([ticks - 1, 0, 0]) == Block::GOLD);
    }
}
