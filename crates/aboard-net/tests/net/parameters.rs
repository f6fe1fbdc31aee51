use aboard::{Character, CustomState, Parameter, ParameterWrite, State};
use aboard_net::{Authority, ClientEvent, ClientSettings, HostEvent, HostSettings, MAX_MESSAGE_BYTES, NetError};

use crate::party::*;

fn pair(authority: Authority) -> (Party, aboard::FrameId) {
    let (world, deck) = fast_deck();
    (Party::new(world, authority, [0.0, -8.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z]))), deck)
}

fn step_and_log(party: &mut Party, logs: &mut [Vec<ParameterWrite>; 3]) {
    party.step();
    logs.iter_mut().zip(party.worlds()).for_each(|(log, world)| log.extend_from_slice(world.parameter_writes()));
}

#[test]
fn ten_thousand_writes_arrive_exactly() {
    for authority in BOTH {
        let (settings, (world, deck)) = (HostSettings::default().authority(authority).write_rate(2400), fast_deck());
        let mut party =
            Party::leading(world, settings, [0.0, -8.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z])));
        let mut logs = Default::default();
        party.link.set_conditions(bad_link());
        let (me, mut random, mut written) = (party.guests[0].me, fastrand::Rng::with_seed(3), 0);
        while written < 10_000 {
            let burst = if random.u8(..10) == 0 { 101 } else { random.u32(..20) }.min(10_000 - written);
            for count in written..written + burst {
                let (name, value) = match if burst == 101 { 0 } else { random.u8(..4) } {
                    0 => ("aiming", Parameter::Bool(count % 2 == 0)),
                    1 => ("ammo", Parameter::Int(random.i64(..))),
                    2 => ("lean", Parameter::Float(random.f64())),
                    _ => ("fire", Parameter::Trigger),
                };
                party.guests[0].world.character_mut(me).unwrap().set_parameter(name, value).unwrap();
            }
            written += burst;
            step_and_log(&mut party, &mut logs);
        }
        (0..300).for_each(|_| step_and_log(&mut party, &mut logs));
        assert_eq!(logs[1].len(), 10_000);
        assert!(logs[0] == logs[1] && logs[2] == logs[1], "{authority:?}");
    }
}

#[test]
fn a_write_is_played_with_the_pose_of_its_tick() {
    for authority in BOTH {
        let (mut party, deck) = pair(authority);
        let (me, mut played) = (party.guests[0].me, 0);
        party.run(60);
        for tick in 0..700 {
            let (sin, cos) = (f64::from(tick) / 40.0).sin_cos();
            party.guests[0].press(walk(cos, sin));
            if tick % 10 == 0 && tick < 600 {
                let x = drawn(&party.guests[0].world, me, deck).x;
                party.guests[0].world.character_mut(me).unwrap().set_parameter("x", x).unwrap();
            }
            party.step();
            for write in party.guests[1].world.parameter_writes() {
                let Parameter::Float(x) = write.value else { panic!() };
                // Its own tick's stride, and less than one more at each of the two hops.
                assert!((drawn(&party.guests[1].world, me, deck).x - x).abs() < 3.0 * 5.0 / 60.0, "{authority:?}");
                played += 1;
            }
        }
        assert_eq!(played, 60);
    }
}

#[test]
fn only_the_latest_of_a_float_is_sent_when_asked() {
    let (world, deck) = fast_deck();
    let mut party = Party::empty(world, HostSettings::default().latest_only("hosts"));
    party.invite_over(party.link.connect(), ClientSettings::default().latest_only("own"), Character::new().on(deck));
    party.gather();
    let (me, mut logs) = (party.guests[0].me, Default::default());
    for value in [1.0, 2.0, 3.0] {
        party.world.character_mut(me).unwrap().set_parameter("hosts", value).unwrap();
        for name in ["own", "all"] {
            party.guests[0].world.character_mut(me).unwrap().set_parameter(name, value).unwrap();
        }
    }
    (0..20).for_each(|_| step_and_log(&mut party, &mut logs));
    let values =
        |log: usize, name: &str| logs[log].iter().filter(|it| &*it.name == name).map(|it| it.value).collect::<Vec<_>>();
    assert_eq!([values(0, "own"), values(1, "hosts")], [[Parameter::Float(3.0)]; 2]);
    assert_eq!(values(0, "all").len(), 3);
}

#[test]
fn a_custom_state_is_seen_by_name() {
    let (mut party, _) = pair(Authority::Owner);
    let me = party.guests[0].me;
    party.guests[0]
        .world
        .character_mut(me)
        .unwrap()
        .enter(CustomState::new("dance").with_data([7.0]).lasting(2.0))
        .unwrap();
    party.run(100);
    let seen = party.guests[1].world.character(me).unwrap().custom_state().unwrap();
    assert_eq!((&*seen.name, &seen.data[..]), ("dance", &[7.0][..]));
    party.run(120);
    assert!(party.worlds().all(|world| world.character(me).unwrap().state() == State::Idle));
}

#[test]
fn the_games_messages_arrive_once_and_in_order() {
    let (mut party, _) = pair(Authority::Owner);
    let sent: Vec<_> =
        (0..100).map(|count| vec![count; if count == 50 { MAX_MESSAGE_BYTES } else { count.into() }]).collect();
    for message in &sent {
        party.guests[0].client.send(message).unwrap();
        party.host.broadcast(message).unwrap();
        party.step();
    }
    party.host.send(party.player(1), b"psst").unwrap();
    party.run(200);
    let heard =
        party.events.iter().filter_map(|it| if let HostEvent::Message { bytes, .. } = it { Some(bytes) } else { None });
    assert!(heard.eq(&sent));
    let heard = |guest: usize| {
        party.guests[guest]
            .events
            .iter()
            .filter_map(|it| if let ClientEvent::Message { bytes, .. } = it { Some(bytes) } else { None })
    };
    assert!(heard(0).eq(&sent) && heard(1).eq(sent.iter().chain([&b"psst".to_vec()])));
    let too_long = vec![0; MAX_MESSAGE_BYTES + 1];
    assert_eq!(party.guests[0].client.send(&too_long), Err(NetError::MessageTooLong(too_long.len())));
}
