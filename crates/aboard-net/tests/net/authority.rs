use std::time::Duration;

use aboard::glam::DVec3;
use aboard::{Character, Frame, Input, Pose, Rotator, Solid, World};
use aboard_net::{Authority, ClientSettings, Conditions, HostSettings};

use crate::party::*;

#[test]
fn ones_own_moves_are_those_of_playing_alone_even_with_input_nearly_a_second_late() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::empty(world, HostSettings::default().authority(authority));
        party.invite_over(
            party.link.connect(),
            ClientSettings::default().follows_clock(false),
            Character::new().on(deck),
        );
        party.gather();
        party.link.set_conditions(
            Conditions::default().latency(Duration::from_millis(900)).jitter(Duration::from_millis(30)),
        );
        let (me, mut alone) = (party.guests[0].me, aboard::World::from(party.world.snapshot()));
        for tick in 0..480 {
            let input = if tick < 300 { Input::walk([0.6, 0.0, 0.8]).jumping(tick % 100 > 70) } else { Input::new() };
            party.guests[0].press(input);
            alone.set_input(me, input).unwrap();
            party.step();
            alone.step();
            assert!(drawn(&alone, me, deck).distance(drawn(&party.guests[0].world, me, deck)) < MM, "{authority:?}");
        }
        assert_eq!(party.guests[0].corrections(), 0);
        assert!(drawn(&alone, me, deck).distance(drawn(&party.world, me, deck)) < 2.0 * MM);
    }
}

#[test]
fn a_shove_by_the_host_moves_a_player_smoothly_and_everyone_agrees() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [Character::new().on(deck)]);
        let me = party.guests[0].me;
        party.run(60);
        let mass = party.world.character(me).unwrap().settings().mass;
        party.world.character_mut(me).unwrap().add_impulse([3.0 * mass, 4.0 * mass, 0.0]).unwrap();
        for _ in 0..240 {
            let before = drawn(&party.guests[0].world, me, deck);
            party.step();
            let speed = drawn(&party.guests[0].world, me, deck).distance(before) * 60.0;
            assert!(speed < 12.0, "{authority:?}: {speed} m/s");
        }
        let [hosts, own] = [&party.world, &party.guests[0].world].map(|world| drawn(world, me, deck));
        assert!(own.length() > 2.0 && own.distance(hosts) < 2.0 * MM, "{authority:?}: {own} {hosts}");
        assert_eq!(party.guests[0].corrections(), usize::from(authority == Authority::Server));
    }
}

#[test]
fn a_client_cannot_go_faster_by_lying_or_by_stepping_more() {
    let (mut world, deck) = deck(Frame::new());
    world.add_solid(Solid::cuboid([400.0, 1.0, 10.0]).on(deck).at([0.0, -0.5, 0.0])).unwrap();
    let mut party = Party::empty(world, HostSettings::default().authority(Authority::Server));
    party.invite_over(party.link.connect(), ClientSettings::default().follows_clock(false), Character::new().on(deck));
    party.gather();
    let me = party.guests[0].me;
    let sprint = party.world.character(me).map(|it| it.settings().walk_speed * it.settings().sprint_factor).unwrap();
    party.guests[0].world.character_mut(me).unwrap().tune(|settings| settings.walk_speed = 50.0).unwrap();
    for tick in 1..=300 {
        let cheat = &mut party.guests[0];
        if tick % 50 == 0 {
            cheat
                .world
                .character_mut(me)
                .unwrap()
                .teleport(deck, Pose::new([150.0, 0.0, 0.0], Rotator::default()))
                .unwrap();
        }
        cheat.press(walk(1.0, 0.0).root_motion([0.0, 1.0, -1.0]));
        if tick % 3 == 0 {
            cheat.client.step(&mut cheat.world).unwrap();
        }
        party.step();
        let place = drawn(&party.world, me, deck);
        assert!(place.length() <= sprint * f64::from(tick) / 60.0 && place.y < 0.05, "{place} at tick {tick}");
    }
    assert!(drawn(&party.world, me, deck).x > 20.0 && party.guests[0].corrections() > 0);
}

#[test]
fn nobody_takes_a_clients_word_for_another_character() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [0.0, -8.0].map(|z| Character::new().on(deck).at([0.0, 0.0, z])));
        let other = party.guests[1].me;
        party.run(30);
        let mut victim = party.guests[0].world.character_mut(other).unwrap();
        victim.teleport(deck, Pose::IDENTITY).unwrap();
        victim.set_parameter("dead", true).unwrap();
        party.run(90);
        assert!(party.worlds().all(|world| (drawn(world, other, deck).z + 8.0).abs() < MM));
        assert_eq!(party.world.character(other).unwrap().parameter("dead"), None);
    }
}

#[test]
fn root_motion_is_predicted_and_rises_only_if_the_host_allows_it() {
    let settings = HostSettings::default;
    for (settings, stride, rises) in
        [(settings(), [0.02, 0.0, -0.05], false), (settings().root_motion_speed(9.0), [0.0, 0.13, -0.05], true)]
    {
        let (world, deck) = fast_deck();
        let mut party = Party::leading(world, settings, [Character::new().on(deck)]);
        let (me, mut alone) = (party.guests[0].me, World::from(party.guests[0].world.snapshot()));
        let mut highest: f64 = 0.0;
        for tick in 0..180 {
            let input = Input::new().root_motion(if tick < 30 { stride } else { [0.0; 3] });
            party.guests[0].press(input);
            alone.set_input(me, input).unwrap();
            party.step();
            alone.step();
            assert!(drawn(&alone, me, deck).distance(drawn(&party.guests[0].world, me, deck)) < MM);
            highest = highest.max(drawn(&party.world, me, deck).y);
        }
        assert!(drawn(&party.world, me, deck).length() > 1.0 && (highest > 0.5) == rises, "{highest}");
        assert_eq!(party.guests[0].corrections(), 0);
    }
}

#[test]
fn a_velocity_that_the_host_sets_in_every_tick_is_that_velocity() {
    for authority in BOTH {
        let mut world = World::default();
        world.set_gravity(DVec3::ZERO).unwrap();
        let mut party = Party::new(world, authority, [Character::new()]);
        let me = party.guests[0].me;
        for _ in 0..600 {
            party.world.character_mut(me).unwrap().set_velocity([2.0, 0.0, 0.0]).unwrap();
            party.step();
            assert!(
                party.worlds().all(|world| world.character(me).unwrap().velocity().length() < 2.1),
                "{authority:?}"
            );
        }
        assert!(party.worlds().all(|world| (17.0..21.0).contains(&world.character(me).unwrap().pose().position.x)));
    }
}

#[test]
fn a_client_that_pauses_stops_walking_and_goes_on_afterwards() {
    for authority in BOTH {
        let (world, deck) = fast_deck();
        let mut party = Party::new(world, authority, [Character::new().on(deck).at([-15.0, 0.0, 0.0])]);
        let me = party.guests[0].me;
        party.guests[0].press(walk(1.0, 0.0));
        party.run(60);
        let paused_at = drawn(&party.guests[0].world, me, deck);
        (0..900).for_each(|_| party.poll_clients());
        assert!(drawn(&party.world, me, deck).distance(paused_at) < 0.5, "{authority:?}");
        party.run(120);
        party.guests[0].press(Input::new());
        party.run(120);
        let [hosts, own] = [&party.world, &party.guests[0].world].map(|world| drawn(world, me, deck));
        assert!(own.x > paused_at.x + 8.0 && own.distance(hosts) < 2.0 * MM, "{authority:?}: {own} {hosts}");
    }
}
