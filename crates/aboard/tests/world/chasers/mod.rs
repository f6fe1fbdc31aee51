//! Spawners and chasers.

mod births;
mod crowds;
mod replay;
mod ways;

use std::collections::BTreeSet;

use aboard::glam::DVec3;
use aboard::voxel::Block;
use aboard::{CharacterId, Event, Frame, Pose, Spawner};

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
