//! A game's own moves, effects and attachments, online.

#[path = "../../../aboard/examples/grapple.rs"]
mod grapple;
#[path = "../../../aboard/examples/wall_run.rs"]
mod wall_run;

use aboard::glam::DVec3;
use aboard::{Character, Effect, Frame, FrameId, Input, Shape, Solid, Space, State, Volume, World};
use aboard_net::{Authority, Disconnect, Fault, HostSettings};

use self::grapple::{Grapple, HOOK, Rope};
use self::wall_run::WallRun;
use crate::party::{BOTH, MM, Party, bad_link, drawn, fast_deck, walk};

fn register(world: &mut World) {
    world.register_move("wall run", WallRun { seconds: 2.0 }).unwrap();
    world.register_move("grapple", Grapple { range: 30.0, reel_speed: 4.0 }).unwrap();
}

/// A player and an onlooker on a ship that turns at 50 m/s, with a wall and a roof, 150 ms from the host.
fn on_a_ship(authority: Authority, player: Character) -> (Party, FrameId) {
    let (mut world, ship) = fast_deck();
    register(&mut world);
    // Whoever lets go of a rope is thrown far.
    world.add_solid(Solid::cylinder(200.0, 1.0).on(ship).at([0.0, -0.5, 0.0])).unwrap();
    world.add_solid(Solid::cuboid([16.0, 2.5, 1.0]).on(ship).at([10.0, 1.25, -0.9])).unwrap();
    world.add_solid(Solid::cuboid([30.0, 1.0, 30.0]).on(ship).at([0.0, 12.0, 0.0])).unwrap();
    let mut party = Party::empty(world, HostSettings::default().authority(authority));
    party.invite(player.on(ship));
    party.invite(Character::new().on(ship).at([-15.0, 0.0, 9.0]));
    party.guests.iter_mut().for_each(|guest| register(&mut guest.world));
    party.gather();
    party.link.set_conditions(bad_link());
    party.run(120);
    (party, ship)
}

/// Plays an input for each tick. Returns for how many ticks the player, the host and the onlooker each see what `is_wanted`.
fn play(
    party: &mut Party,
    ticks: u32,
    input: impl Fn(u32) -> Input,
    is_wanted: impl Fn(aboard::CharacterRef) -> bool,
) -> [u32; 3] {
    let (me, mut counts) = (party.guests[0].me, [0; 3]);
    for tick in 0..ticks {
        party.guests[0].press(input(tick));
        party.step();
        for (count, world) in counts.iter_mut().zip([&party.guests[0].world, &party.world, &party.guests[1].world]) {
            *count += u32::from(is_wanted(world.character(me).unwrap()));
        }
    }
    counts
}

#[track_caller]
fn assert_agreed(party: &mut Party, ship: FrameId, counts: [u32; 3], at_least: u32) {
    assert!(counts[0] >= at_least && counts.iter().all(|count| count.abs_diff(counts[0]) <= 8), "{counts:?}");
    party.guests[0].press(Input::new());
    party.run(240);
    assert_eq!(party.guests[0].corrections(), 0);
    let places: Vec<_> = party.worlds().map(|world| drawn(world, party.guests[0].me, ship)).collect();
    assert!(places.len() == 3 && places.iter().all(|place| place.distance(places[0]) < 2.0 * MM), "{places:?}");
}

#[test]
fn a_wall_run_is_predicted_with_no_correction_and_seen_by_all() {
    for authority in BOTH {
        let (mut party, ship) = on_a_ship(authority, Character::new().with_move("wall run"));
        let input = |tick| {
            if tick < 110 { walk(1.0, 0.0).sprinting(true).jumping((10..50).contains(&tick)) } else { Input::new() }
        };
        let counts =
            play(&mut party, 200, input, |it| it.active_move() == Some("wall run") && it.state() == State::Custom);
        assert_agreed(&mut party, ship, counts, 60);
    }
}

#[test]
fn a_swing_from_a_turning_ship_is_predicted_with_no_correction_and_its_rope_is_seen_by_all() {
    for authority in BOTH {
        let (mut party, ship) = on_a_ship(authority, Character::new().at([0.0, 0.0, 5.0]).with_move("grapple"));
        let input = |tick| match tick {
            0 => Input::new().looking(90.0, 70.0),
            1..400 => Input::new().holding(HOOK, true).with_axes([if tick < 60 { 1.0 } else { 0.0 }]),
            _ => Input::new(),
        };
        let is_hanging = |it: aboard::CharacterRef| {
            let rope: Rope = it.move_state("grapple").unwrap();
            it.active_move().is_some() && rope.hook.frame == ship && rope.length > 5.0
        };
        let counts = play(&mut party, 460, input, is_hanging);
        assert_agreed(&mut party, ship, counts, 390);
    }
}

#[test]
fn a_mantle_and_an_air_jump_are_predicted() {
    for authority in BOTH {
        let climber = Character::new().at([5.0, 0.0, 0.0]).tuned(|it| (it.mantle_height, it.air_jumps) = (1.0, 1));
        let (mut party, ship) = on_a_ship(authority, climber);
        let input = |tick| if tick < 40 { walk(0.0, -1.0).jumping(tick != 15) } else { Input::new() };
        let counts = play(&mut party, 120, input, |it| it.state() == State::Mantle);
        assert_agreed(&mut party, ship, counts, 10);
        assert!((drawn(&party.world, party.guests[0].me, ship).y - 2.5).abs() < MM);
    }
}

#[test]
fn the_hosts_effects_and_edits_of_a_move_reach_its_player() {
    for authority in BOTH {
        let (mut party, ship) = on_a_ship(authority, Character::new().at([0.0, 0.0, 3.0]));
        let me = party.guests[0].me;
        let mut character = party.world.character_mut(me).unwrap();
        character.add_effect(Effect::new([0.0, 0.0, 10.0], Space::Frame, 0.4)).unwrap();
        party.run(120);
        assert!(
            party.worlds().all(|world| drawn(world, me, ship).distance(DVec3::Z * 7.0) < 2.0 * MM),
            "{authority:?}"
        );
        let mut character = party.world.character_mut(me).unwrap();
        character.set_moves(["grapple"]).unwrap();
        character.set_move_state("grapple", &Rope { length: 3.0, ..Rope::default() }).unwrap();
        party.run(120);
        for world in party.worlds() {
            assert_eq!(
                world.character(me).unwrap().move_state::<Rope>("grapple").unwrap().length,
                3.0,
                "{authority:?}"
            );
        }
    }
}

#[test]
fn a_client_that_lacks_a_move_is_told_which_when_it_joins_or_when_that_comes_into_play() {
    for is_at_first in [true, false] {
        let mut party = Party::empty(fast_deck().0, HostSettings::default());
        register(&mut party.world);
        party.invite(if is_at_first { Character::new().with_move("grapple") } else { Character::new() });
        party.gather();
        party.world.add_character(Character::new().with_move("grapple")).unwrap();
        party.run(60);
        assert_eq!(party.guests[0].ended, Some(Disconnect::Fault(Fault::UnknownMove("grapple".into()))));
    }
}

#[test]
fn what_hangs_from_a_player_follows_it_on_every_peer_and_is_no_cause_for_a_correction() {
    for authority in BOTH {
        let (mut party, _) = on_a_ship(authority, Character::new().at([0.0, 0.0, 3.0]));
        let me = party.guests[0].me;
        let frame = party.world.character_mut(me).unwrap().own_frame();
        let blade = party.world.add_frame(Frame::new().on(frame).at([0.0, 1.0, -0.5])).unwrap();
        party.world.add_solid(Solid::sphere(0.6).on(blade)).unwrap();
        party.world.add_volume(Volume::trigger(Shape::sphere(2.0)).on(frame)).unwrap();
        play(&mut party, 90, |tick| walk(0.5, 0.5).jumping(tick > 50), |_| true);
        for world in party.worlds() {
            let (feet, own) = (world.character(me).unwrap().pose(), world.frame(frame).unwrap().pose());
            assert!(feet.position.distance(own.position) < 1e-9 && world.frame(blade).unwrap().parent() == Some(frame));
        }
        assert_eq!((party.worlds().count(), party.guests[0].corrections()), (3, 0));
        party.world.remove_character(me).unwrap();
        party.run(60);
        assert!(party.worlds().all(|world| world.frame(blade).is_err() && world.volumes().count() == 0));
    }
}
