//! Chasers as monsters: whom they hunt, and what blows do to them.

use aboard::glam::DVec3;
use aboard::{CharacterId, CharacterRef, Error, Event, Parameter, SpawnerId, World};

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
        spawners.iter().try_for_each(|spawner| hunt_nearest(world, *spawner))?;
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

fn hunt_nearest(world: &mut World, spawner: SpawnerId) -> Result<(), Error> {
    let mut pack = monsters(world).filter(|it| world.chaser(it.id()).is_some_and(|it| it.spawner() == spawner));
    let Some(leader) = pack.next().map(centre) else { return Ok(()) };
    drop(pack);
    let players = world.characters().filter(|character| Progress::of(*character).is_some());
    let nearest = players.min_by(|a, b| centre(*a).distance(leader).total_cmp(&centre(*b).distance(leader)));
    nearest.map(CharacterRef::id).map_or(Ok(()), |prey| world.set_spawner_target(spawner, prey))
}
