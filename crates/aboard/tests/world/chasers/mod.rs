//! Spawners and chasers.

mod births;
mod crowds;
mod hazards;
mod links;
mod meshes;
mod random;
mod replay;
mod steering;
mod ways;

use std::collections::BTreeSet;

use aboard::glam::DVec3;
use aboard::voxel::Block;
use aboard::{CharacterId, Event, Frame, FrameId, Motion, Passage, Pose, Progress, Spawner, Steering, World};

use crate::support::*;
use crate::voxels::{Fill, Land, ship};

const FIELD: Fill = ([-16, -6, -16], [15, -1, 15], Block::GRASS);
/// Four walls, too high to jump, around the middle of the field.
const KEEP: [Fill; 3] = [FIELD, ([-5, 0, -5], [4, 3, 4], Block::STONE), ([-4, 0, -4], [3, 3, 3], Block::AIR)];

fn spawned(events: &[Event]) -> Vec<CharacterId> {
    let born = |event: &Event| if let Event::Spawned { character, .. } = *event { Some(character) } else { None };
    events.iter().filter_map(born).collect()
}

fn attackers(events: &[Event]) -> BTreeSet<CharacterId> {
    let striker = |event: &Event| if let Event::Attacked { character, .. } = *event { Some(character) } else { None };
    events.iter().filter_map(striker).collect()
}

/// Adds a target, and a spawner that makes `count` chasers in the next ticks.
fn hunt(land: &mut Land, target: [f64; 3], count: u32, seed: u64) -> CharacterId {
    let target = land.person(target);
    land.world.add_spawner(Spawner::new(land.solid, target).every(0.02).limit(count).seed(seed)).unwrap();
    target
}

/// Adds a target and one chaser, each where it is told.
fn duel(land: &mut Land, chaser: [f64; 3], target: [f64; 3]) -> (CharacterId, CharacterId) {
    let target = hunt(land, target, 1, 0);
    let id = spawned(&play(&mut land.world, 0.1))[0];
    land.world
        .character_mut(id)
        .unwrap()
        .teleport(land.frame, Pose::new(chaser, aboard::glam::DQuat::IDENTITY))
        .unwrap();
    (id, target)
}

/// The chaser's path up to its first attack, which must come within `seconds`.
#[track_caller]
fn path_to_attack(land: &mut Land, chaser: CharacterId, seconds: f64) -> Vec<DVec3> {
    let mut path = Vec::new();
    while path.is_empty() || !attackers(land.world.events()).contains(&chaser) {
        assert!((path.len() as f64) < seconds * land.world.tick_rate(), "no attack; it is at {}", land.feet(chaser));
        land.world.step();
        path.push(land.feet(chaser));
    }
    path
}

/// Plays, disabling each chaser that attacks, and returns how many did.
fn slay(land: &mut Land, seconds: f64) -> usize {
    let mut slain = 0;
    for _ in 0..(seconds * 60.0) as usize {
        land.world.step();
        for chaser in attackers(land.world.events()) {
            land.world.character_mut(chaser).unwrap().set_enabled(false);
            slain += 1;
        }
    }
    slain
}

/// A world with a bare frame: one that is parked, one that is fast and turns, and one that rolls.
fn decks() -> [(World, FrameId); 3] {
    let rolling = Motion::new().velocity([9.0, 0.0, 3.0]).sway([0.0, 1.0, 0.0], [4.0, 0.0, 7.0], 6.0);
    let ferry = Motion::new().velocity([31.0, 0.0, -12.0]).spin([0.0, 35.0, 0.0]);
    [Frame::new(), Frame::new().moving(ferry), Frame::new().moving(rolling)].map(|frame| {
        let mut world = World::new();
        let deck = world.add_frame(frame).unwrap();
        (world, deck)
    })
}

fn progress(world: &World, who: CharacterId) -> Progress {
    world.journey(who).unwrap().progress()
}

/// Adds a character that is steered.
fn walker(world: &mut World, frame: FrameId, feet: [f64; 3], steering: Steering) -> CharacterId {
    let who = person(world, frame, feet);
    world.set_steering(who, steering).unwrap();
    who
}

/// Its feet in a frame until it arrives, which must be within `seconds`.
#[track_caller]
fn path_to_arrival(world: &mut World, who: CharacterId, frame: FrameId, seconds: f64) -> Vec<DVec3> {
    let mut path = Vec::new();
    while path.is_empty() || progress(world, who) != Progress::Arrived {
        let (journey, feet) = (world.journey(who).unwrap(), feet_in(world, who, frame));
        let ahead = || Vec::from_iter(journey.ahead());
        assert!(
            (path.len() as f64) < seconds * world.tick_rate(),
            "{:?} at {feet:.2}: {:.2?}",
            journey.progress(),
            ahead()
        );
        world.step();
        path.push(feet_in(world, who, frame));
    }
    path
}

/// How the route that it would take leaves the floor.
fn passages(world: &mut World, who: CharacterId) -> Option<Vec<Passage>> {
    let steering = world.journey(who).unwrap().steering().unwrap().clone();
    let route = world.route(who, &steering).unwrap()?;
    Some(route.waypoints.iter().map(|it| it.passage).filter(|&it| it != Passage::Walk).collect())
}
