//! A player's health, stars and checkpoint. Each peer minds its own player.

use aboard::glam::DVec3;
use aboard::{Character, CharacterId, CharacterRef, Error, Event, Parameter, Pose, World};
use aboard_level::Names;

use crate::animation::{self, ARRIVE, whole, write_if_changed};
use crate::{Landmark, Rules, monsters, strays};

/// The blows that it takes to send a player back to its checkpoint.
pub const FULL_HEALTH: i64 = 5;
const NUMBER: &str = "player";
const HEALTH: &str = "health";
const CHECKPOINT: &str = "checkpoint";
const HEALING_SECONDS: f64 = 5.0;
/// Metres from the middle of a player.
const STAR_REACH: f64 = 1.4;
const CHECKPOINT_REACH: f64 = 4.0;

/// How a player is getting on.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    character: CharacterRef<'a>,
    /// 0 for the host or someone alone; guests count on from there.
    pub number: usize,
    /// From 1 to [`FULL_HEALTH`].
    pub health: i64,
    /// The number of the last place that it stood at.
    pub checkpoint: Option<usize>,
}

impl<'a> Progress<'a> {
    /// None for a character that nobody plays.
    pub fn of(character: CharacterRef<'a>) -> Option<Self> {
        let index = |name| usize::try_from(whole(character, name)?).ok();
        let health = whole(character, HEALTH).unwrap_or(FULL_HEALTH).clamp(1, FULL_HEALTH);
        Some(Self { character, number: index(NUMBER)?, health, checkpoint: index(CHECKPOINT) })
    }

    /// Whether it has collected a star.
    pub fn has(self, star: &Landmark) -> bool {
        self.character.parameters().any(|(name, _)| name.strip_prefix("star-") == Some(&star.name))
    }
}

pub(crate) fn centre(character: CharacterRef) -> DVec3 {
    character.pose().position + character.up() * character.height() / 2.0
}

/// The character named `player`, or else the first, or else a new one.
pub(crate) fn choose(names: &Names, world: &mut World) -> Result<CharacterId, Error> {
    let player = match names.character("player").or_else(|| world.characters().next().map(CharacterRef::id)) {
        Some(player) => player,
        None => world.add_character(Character::new())?,
    };
    write_if_changed(world, player, NUMBER, 0)?;
    Ok(player)
}

impl Rules {
    /// After each tick, on every peer, for the character that it plays.
    pub fn mind(&self, world: &mut World, me: CharacterId) -> Result<(), Error> {
        self.collect(world, me)?;
        self.gear.pull_levers(world, me)?;
        let survives = take_blows(world, me)?;
        let character = world.character(me)?;
        if !survives || character.is_crushed() || strays::has_fallen(world, character) {
            self.respawn(world, me)?;
        }
        animation::update(world, me)
    }

    /// Takes a player to one of the [`places`](Self::places), which becomes its checkpoint. Any other number is ignored.
    pub fn travel(&self, world: &mut World, me: CharacterId, place: usize) -> Result<(), Error> {
        if place >= self.places.len() {
            return Ok(());
        }
        write_if_changed(world, me, CHECKPOINT, place as i64)?;
        self.respawn(world, me)
    }

    /// Returns a player to its checkpoint, in full health.
    pub fn respawn(&self, world: &mut World, me: CharacterId) -> Result<(), Error> {
        let progress = Progress::of(world.character(me)?);
        let checkpoint = progress.and_then(|progress| self.places.get(progress.checkpoint?));
        let (frame, pose) = checkpoint.map_or(self.start, |place| (place.frame, Pose::IDENTITY));
        // Side by side, so that friends who travel together do not arrive in each other.
        let aside = [0.0, 0.7, -0.7][progress.map_or(0, |progress| progress.number % 3)];
        world.character_mut(me)?.teleport(frame, Pose { position: pose.point(DVec3::X * aside), ..pose })?;
        world.character_mut(me)?.set_parameter(ARRIVE, Parameter::Trigger)?;
        write_if_changed(world, me, HEALTH, FULL_HEALTH)
    }

    /// Adds a character for a guest, at the host's checkpoint.
    pub fn add_guest(&self, world: &mut World) -> Result<CharacterId, Error> {
        let taken: Vec<_> = world.characters().filter_map(Progress::of).map(|progress| progress.number).collect();
        let number = (1..=taken.len()).find(|number| !taken.contains(number)).unwrap_or(taken.len());
        let checkpoint = whole(world.character(self.player)?, CHECKPOINT).unwrap_or(-1);
        let guest = world.add_character(Character::new().settings(self.settings))?;
        write_if_changed(world, guest, NUMBER, number as i64)?;
        write_if_changed(world, guest, CHECKPOINT, checkpoint)?;
        self.respawn(world, guest)?;
        Ok(guest)
    }

    /// Removes a guest's character. Monsters that were after it turn on the host.
    pub fn remove_guest(&self, world: &mut World, guest: CharacterId) -> Result<(), Error> {
        self.spawners.iter().try_for_each(|spawner| world.set_spawner_target(*spawner, self.player))?;
        world.remove_character(guest)
    }

    /// Removes the guests that a save has kept.
    pub fn remove_guests(&self, world: &mut World) -> Result<(), Error> {
        let guests = world.characters().filter(|character| Progress::of(*character).is_some_and(|it| it.number > 0));
        let guests: Vec<_> = guests.map(CharacterRef::id).collect();
        guests.into_iter().try_for_each(|guest| self.remove_guest(world, guest))
    }

    fn collect(&self, world: &mut World, me: CharacterId) -> Result<(), Error> {
        let character = world.character(me)?;
        let near = |landmark: &Landmark, reach: f64| {
            world.frame(landmark.frame).is_ok_and(|frame| frame.pose().position.distance(centre(character)) < reach)
        };
        let place = self.places.iter().position(|place| character.is_grounded() && near(place, CHECKPOINT_REACH));
        for star in self.stars.iter().filter(|star| near(star, STAR_REACH)).collect::<Vec<_>>() {
            write_if_changed(world, me, &format!("star-{}", star.name), true)?;
        }
        place.map_or(Ok(()), |place| write_if_changed(world, me, CHECKPOINT, place as i64))
    }
}

/// Returns whether the player survives this tick's blows.
fn take_blows(world: &mut World, me: CharacterId) -> Result<bool, Error> {
    let attackers = world.events().iter().filter_map(|event| match *event {
        Event::Attacked { character, target, .. } if target == me => world.character(character).ok().map(centre),
        _ => None,
    });
    let attackers: Vec<_> = attackers.collect();
    let health = Progress::of(world.character(me)?).map_or(FULL_HEALTH, |progress| progress.health);
    let healed = i64::from(attackers.is_empty() && monsters::each(world, HEALING_SECONDS));
    let health = (health + healed - attackers.len() as i64).min(FULL_HEALTH);
    write_if_changed(world, me, HEALTH, health)?;
    attackers.first().map_or(Ok(()), |from| monsters::knock_back(world, me, *from))?;
    Ok(health > 0)
}
