//! One character read, restored and stepped by itself.

use aboard::glam::DVec3;
use aboard::{Character, CharacterId, CharacterSnapshot, Crate, Error, Frame, FrameId, Input, Space, State, World};

use super::fast_ship;
use crate::support::*;

/// Walks about, jumps and crouches.
fn input(tick: u32) -> Input {
    let turn = f64::from(tick) / 25.0;
    let walk = if tick % 90 < 60 { DVec3::new(turn.cos(), 0.0, turn.sin()) } else { DVec3::ZERO };
    Input::walk(walk).in_space(Space::Frame).jumping(tick % 130 > 110).crouching(tick % 70 > 60).looking(0.3, 0.1)
}

fn cluttered_ship() -> (World, FrameId, CharacterId) {
    let (mut world, ship) = fast_ship();
    block(&mut world, ship, [2.0, 0.6, 2.0], [2.0, 0.0, 1.0]);
    block(&mut world, ship, [9.0, 3.0, 0.5], [0.0, 1.5, 3.0]);
    let who = person(&mut world, ship, [0.0; 3]);
    (world, ship, who)
}

fn snapshot(world: &World, who: CharacterId) -> CharacterSnapshot {
    world.character(who).unwrap().snapshot()
}

#[test]
fn stepping_it_by_hand_gives_the_bits_and_events_of_the_worlds_step() {
    let (mut auto, _, who) = cluttered_ship();
    let (mut manual, mut events) = (auto.clone(), 0);
    manual.character_mut(who).unwrap().set_manual(true);
    for tick in 0..400 {
        for world in [&mut auto, &mut manual] {
            world.set_input(who, input(tick)).unwrap();
            world.step();
        }
        manual.step_character(who).unwrap();
        assert_eq!((snapshot(&manual, who), manual.events()), (snapshot(&auto, who), auto.events()), "tick {tick}");
        events += auto.events().len();
    }
    assert!(events >= 4);
}

#[test]
fn a_replay_from_a_snapshot_that_was_sent_ends_at_the_same_bits_and_moves_nothing_else() {
    let (mut world, ship, who) = cluttered_ship();
    let other = person(&mut world, ship, [30.0, 0.0, 0.0]);
    world.set_input(other, Input::walk(DVec3::X)).unwrap();
    let live = |world: &mut World, tick| world.set_input(who, input(tick)).map(|()| world.step()).unwrap();
    (0..40).for_each(|tick| live(&mut world, tick));
    let sent = postcard::to_stdvec(&snapshot(&world, who)).unwrap();
    (40..100).for_each(|tick| live(&mut world, tick));
    let (wanted, rest) = (snapshot(&world, who), (snapshot(&world, other), world.frame(ship).unwrap().pose()));

    world.character_mut(who).unwrap().restore(&postcard::from_bytes(&sent).unwrap()).unwrap();
    assert_ne!(snapshot(&world, who), wanted);
    (40..100).try_for_each(|tick| world.set_input(who, input(tick)).and(world.step_character(who))).unwrap();
    assert_eq!(snapshot(&world, who), wanted);
    assert_eq!((world.tick(), (snapshot(&world, other), world.frame(ship).unwrap().pose())), (100, rest));
}

#[test]
fn the_crate_that_it_holds_is_restored_and_stepped_with_it() {
    let (mut world, ship) = fast_ship();
    let who = person(&mut world, ship, [0.0; 3]);
    let cargo = world.add_crate(Crate::new().on(ship).at([0.0, 0.5, -1.0])).unwrap();
    play(&mut world, 0.1);
    world.set_input(who, Input::walk(DVec3::NEG_Z).in_space(Space::Frame).grabbing(true)).unwrap();
    play(&mut world, 0.5);
    let pushing = snapshot(&world, who);
    play(&mut world, 0.5);
    let wanted = world.crate_ref(cargo).unwrap().local_pose();
    world.set_input(who, Input::new()).unwrap();
    play(&mut world, 0.5);

    world.character_mut(who).unwrap().restore(&pushing).unwrap();
    assert_eq!(world.crate_ref(cargo).unwrap().holder(), Some(who));
    (0..30).try_for_each(|_| world.step_character(who)).unwrap();
    assert_at(world.crate_ref(cargo).unwrap().local_pose().position, wanted.position, 1e-9);

    world.remove_crate(cargo).unwrap();
    assert_eq!(refusal(&mut world, |world| world.character_mut(who)?.restore(&pushing)), Error::Stale(cargo.into()));
}

#[test]
fn a_manual_character_at_rest_falls_when_its_floor_is_taken() {
    let mut world = World::default();
    let (ground, who) = (floor(&mut world, FrameId::WORLD, 4.0), person(&mut world, FrameId::WORLD, [0.0; 3]));
    play(&mut world, 0.5);
    world.character_mut(who).unwrap().set_manual(true);
    world.remove_solid(ground).unwrap();
    play(&mut world, 0.5);
    assert_eq!(world.character(who).unwrap().state(), State::Idle);
    world.step_character(who).unwrap();
    assert_eq!(world.character(who).unwrap().state(), State::Fall);
}

#[test]
fn another_character_takes_the_state_and_keeps_its_own_id() {
    let (mut world, ship, who) = cluttered_ship();
    let twin = world.add_character(Character::new().user_id(9)).unwrap();
    let state = snapshot(&world, who);
    world.character_mut(twin).unwrap().restore(&state).unwrap();
    assert_eq!((world.character(twin).unwrap().frame(), world.user_id(twin)), (ship, Ok(9)));
    world.remove_frame(ship).unwrap();
    assert_eq!(refusal(&mut world, |world| world.character_mut(who)?.restore(&state)), Error::Stale(ship.into()));
}

#[test]
fn a_damaged_snapshot_is_refused_or_plays_on_finite() {
    let (mut world, deck) = world_with_deck(Frame::new());
    let who = person(&mut world, deck, [1.0, 0.0, 2.0]);
    world.set_input(who, input(3)).unwrap();
    play(&mut world, 0.2);
    let (sent, mut refused) = (postcard::to_stdvec(&snapshot(&world, who)).unwrap(), 0);
    for (index, byte) in (0..sent.len()).flat_map(|index| [0x02, 0x44, 0x7f, 0xff].map(|byte| (index, byte))) {
        let mut damaged = sent.clone();
        damaged[index] = byte;
        let Ok(state) = postcard::from_bytes(&damaged) else { continue };
        refused += usize::from(world.character_mut(who).unwrap().restore(&state).is_err());
        world.step();
        assert!(world.character(who).unwrap().pose().is_finite(), "byte {index} as {byte}");
    }
    assert!(refused > 50);
}
