//! Chasers as monsters: whom they hunt, and what blows do to them.

use aboard::glam::DVec3;
use aboard::{Birthplace, CharacterId, CharacterRef, Error, Event, Parameter, SpawnerId, Steering, World};

use crate::animation::{HURT, STRIKE, whole, write_if_changed};
use crate::player::{Progress, centre};
use crate::strays;

const MONSTER: &str = "monster";
const WOUNDS: &str = "wounds";
const FATAL_WOUNDS: i64 = 2;
/// Metres between centres within which a player's blow lands.
const BLOW_REACH: f64 = 2.2;
/// Metres a second, away from the blow and upward.
const KNOCK: [f64; 2] = [5.0, 4.0];
/// Metres from their birthplace within which monsters hunt.
const TERRITORY: f64 = 25.0;

/// Whether a character that nobody plays is a monster, once the host has said.
pub fn is_monster(character: CharacterRef) -> Option<bool> {
    character.parameter(MONSTER).map(|value| value == Parameter::Bool(true))
}

/// Only the host knows its chasers, so it tells the guests.
pub fn mark(world: &mut World, who: CharacterId) -> Result<(), Error> {
    write_if_changed(world, who, MONSTER, world.chaser(who).is_some())
}

pub fn direct(world: &mut World, spawners: &[SpawnerId]) -> Result<(), Error> {
    for event in world.events().to_vec() {
        if let Event::Attacked { character, .. } = event
            && let Ok(mut monster) = world.character_mut(character)
        {
            monster.set_parameter(STRIKE, Parameter::Trigger)?;
        }
    }
    // A blow is its animation's trigger, so a guest's reaches the host with the pose that it was struck from.
    let strikers = world.parameter_writes().iter().filter(|write| &*write.name == STRIKE);
    for striker in strikers.map(|write| write.character).collect::<Vec<_>>() {
        strike(world, striker)?;
    }
    let lost = monsters(world).filter(|monster| strays::has_fallen(world, *monster));
    for monster in lost.map(CharacterRef::id).collect::<Vec<_>>() {
        world.remove_character(monster)?;
    }
    if each(world, 1.0) {
        spawners.iter().try_for_each(|spawner| guard(world, *spawner))?;
    }
    Ok(())
}

/// Whether this tick is the one in every so many seconds.
pub fn each(world: &World, seconds: f64) -> bool {
    world.tick().is_multiple_of((seconds * world.tick_rate()).round() as u64)
}

/// Throws someone back from a blow that came from a point.
pub fn knock_back(world: &mut World, who: CharacterId, from: DVec3) -> Result<(), Error> {
    let victim = world.character(who)?;
    let (up, away) = (victim.up(), centre(victim) - from);
    let mut victim = world.character_mut(who)?;
    victim.set_parameter(HURT, Parameter::Trigger)?;
    victim.set_velocity(away.reject_from(up).normalize_or_zero() * KNOCK[0] + up * KNOCK[1])
}

fn monsters(world: &World) -> impl Iterator<Item = CharacterRef<'_>> {
    world.characters().filter(|character| world.chaser(character.id()).is_some())
}

/// A player's blow is a sweep all round.
fn strike(world: &mut World, striker: CharacterId) -> Result<(), Error> {
    let Some(from) = world.character(striker).ok().filter(|it| Progress::of(*it).is_some()).map(centre) else {
        return Ok(());
    };
    let hit = monsters(world).filter(|monster| centre(*monster).distance(from) < BLOW_REACH);
    let hit: Vec<_> = hit.map(|monster| (monster.id(), whole(monster, WOUNDS).unwrap_or(0) + 1)).collect();
    for (monster, wounds) in hit {
        if wounds >= FATAL_WOUNDS {
            world.remove_character(monster)?;
        } else {
            world.character_mut(monster)?.set_parameter(WOUNDS, wounds)?;
            knock_back(world, monster, from)?;
        }
    }
    Ok(())
}

/// Sets a spawner's monsters on the players who have come near its birthplace. With none there they stand, or they would roam the level.
fn guard(world: &mut World, id: SpawnerId) -> Result<(), Error> {
    let spawner = world.spawner(id)?;
    let home = match spawner.birthplace() {
        Birthplace::Voxels(id) => world.solid(id).map(|it| (it.frame(), it.local_pose())),
        Birthplace::Volume(id) => world.volume(id).map(|it| (it.frame(), it.local_pose())),
        _ => return Ok(()),
    };
    let Ok((frame, pose)) = home else { return Ok(()) };
    let home = world.frame(frame)?.pose().point(pose.position);
    let is_prey = |it: &CharacterRef| Progress::of(*it).is_some() && centre(*it).distance(home) < TERRITORY;
    let prey = Vec::from_iter(world.characters().filter(is_prey).map(CharacterRef::id));
    let pack = Vec::from_iter(spawner.chasers().filter(|&id| world.character(id).is_ok()));
    match prey[..] {
        [] => pack.into_iter().try_for_each(|monster| world.set_steering(monster, Steering::stop())),
        [first, ..] => {
            world.set_spawner_target(id, first)?;
            let settings = world.spawner(id)?.settings().clone().other_targets(prey[1..].iter().copied());
            world.set_spawner(id, settings)?;
            pack.into_iter().try_for_each(|monster| world.clear_steering(monster))
        }
    }
}
