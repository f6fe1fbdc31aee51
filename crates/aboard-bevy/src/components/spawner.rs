//! Spawners of chasers.

use aboard::SpawnerId;
use bevy::prelude::*;

use crate::Character;
use crate::convert::setters;
use crate::link::{Edit, Part, Site, Trouble};

/// Makes chasers near the edge of a voxel [`Solid`](crate::Solid), which find their way to a target and attack it.
///
/// Each is an entity with a [`Character`], announced by [`Spawned`](crate::Spawned); despawn it to kill it. A new
/// `target` sets the living on that one. Any other change starts the spawner again, and leaves them standing.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawner {
    /// The solid that they are born and walk on.
    #[entities]
    pub voxels: Entity,
    /// The character that they chase.
    #[entities]
    pub target: Entity,
    /// Seconds between births, and before the first; 5 by default.
    pub every: f32,
    /// The most that are alive at once; 8 by default.
    pub limit: u32,
    /// Decides the places of birth.
    pub seed: u64,
    /// The first and last columns that they are born in, counted from the grid's edge; 1 and 5 by default.
    pub band: [u32; 2],
    /// Metres between the capsules within which a chaser attacks; 0.6 by default.
    pub reach: f32,
    /// Seconds between one chaser's attacks; 1 by default.
    pub cooldown: f32,
    /// Metres of the deepest drop that they take; 4 by default.
    pub max_drop: f32,
    /// Their settings; with none, the defaults and a jump that clears a block.
    pub character: Option<Character>,
}

impl Spawner {
    /// A spawner with the default settings.
    pub fn new(voxels: Entity, target: Entity) -> Self {
        let (band, character) = ([1, 5], None);
        Self {
            voxels,
            target,
            every: 5.0,
            limit: 8,
            seed: 0,
            band,
            reach: 0.6,
            cooldown: 1.0,
            max_drop: 4.0,
            character,
        }
    }

    setters!(every: f32, limit: u32, seed: u64, band: [u32; 2], reach: f32, cooldown: f32, max_drop: f32);
    setters!(character: Character);
}

impl Part for Spawner {
    type Id = SpawnerId;

    fn add(&self, edit: &mut Edit) -> Result<SpawnerId, Trouble> {
        let mut spawner = aboard::Spawner::new(edit.links.id(self.voxels)?, edit.links.id(self.target)?)
            .every(self.every.into())
            .limit(self.limit)
            .seed(self.seed)
            .band(self.band[0], self.band[1])
            .reach(self.reach.into())
            .cooldown(self.cooldown.into())
            .max_drop(self.max_drop.into())
            .user_id(edit.user_id);
        if let Some(character) = &self.character {
            spawner = spawner.character(character.to_core());
        }
        Ok(edit.world.add_spawner(spawner)?)
    }

    fn update(&self, old: Option<&Self>, id: SpawnerId, edit: &mut Edit) -> Result<SpawnerId, Trouble> {
        if old.is_some_and(|old| *self == Self { target: self.target, ..old.clone() }) {
            edit.world.set_spawner_target(id, edit.links.id(self.target)?)?;
            return Ok(id);
        }
        let new = self.add(edit)?;
        edit.world.remove_spawner(id)?;
        Ok(new)
    }

    fn read(_: &aboard::World, _: SpawnerId, _: Option<&Self>) -> Option<(Self, Site)> {
        None
    }
}
