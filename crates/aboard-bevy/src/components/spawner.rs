//! Spawners of chasers.

use aboard::{Birthplace, Layers, SpawnerId};
use bevy::prelude::*;

use crate::Character;
use crate::convert::setters;
use crate::link::{Change, Edit, Known, NamesEntities, Part, Trouble, Whereabouts, set_what_is_accepted};

/// Makes chasers near the edge of a voxel [`Solid`](crate::Solid) or in a [`Volume`](crate::Volume), which find their way to a target and attack it.
///
/// Each is an entity with a [`Character`], announced by [`Spawned`](crate::Spawned); despawn it to kill it. A change
/// holds for the living too, but for that of `character`.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawner {
    /// The solid or the volume that they are born in.
    #[entities]
    pub birthplace: Entity,
    /// The character that they chase.
    #[entities]
    pub target: Entity,
    /// More of those. Each chaser goes for the one that it has the shortest way to.
    #[entities]
    pub other_targets: Vec<Entity>,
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
    /// Whether their way may lead through a volume of deep water.
    pub swims: bool,
    /// The layers of the solids that their way may lead through.
    pub through: u32,
    /// Their settings; with none, the defaults and a jump that clears a block.
    pub character: Option<Character>,
}

impl Spawner {
    /// A spawner with the default settings.
    pub fn new(birthplace: Entity, target: Entity) -> Self {
        let (band, character) = ([1, 5], None);
        Self {
            birthplace,
            target,
            other_targets: Vec::new(),
            swims: false,
            through: 0,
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
    setters!(other_targets: impl Into<Vec<Entity>>, swims: bool, through: u32, character: Character);

    fn to_core(&self, edit: &Edit) -> Result<aboard::Spawner, Trouble> {
        let world = &*edit.world;
        let volume = world.id(self.birthplace).map(Birthplace::Volume);
        let birthplace = volume.or_else(|_| world.id(self.birthplace).map(Birthplace::Voxels))?;
        let spawner = aboard::Spawner::new(birthplace, world.id(self.target)?)
            .other_targets(self.other_targets.iter().filter_map(|&target| world.id(target).ok()))
            .swims(self.swims)
            .through(Layers(self.through))
            .every(self.every.into())
            .limit(self.limit)
            .seed(self.seed)
            .band(self.band[0], self.band[1])
            .reach(self.reach.into())
            .cooldown(self.cooldown.into())
            .max_drop(self.max_drop.into())
            .user_id(edit.user_id);
        Ok(self.character.iter().fold(spawner, |spawner, character| spawner.character(character.to_core())))
    }
}

impl NamesEntities for Spawner {
    fn named(&self) -> impl Iterator<Item = Entity> {
        [self.birthplace, self.target].into_iter().chain(self.other_targets.iter().copied())
    }
}

impl Part for Spawner {
    type Id = SpawnerId;

    const HAS_A_PLACE: bool = false;

    fn add(&self, edit: &mut Edit) -> Result<SpawnerId, Trouble> {
        let spawner = self.to_core(edit)?;
        Ok(edit.world.add_spawner(spawner)?)
    }

    fn update(&self, change: Change<Self>, &mut id: &mut SpawnerId, edit: &mut Edit) -> Result<(), Trouble> {
        let old = if let Change::From(old) = change { Some(old.clone()) } else { None };
        set_what_is_accepted(self, old, |wanted| {
            let spawner = wanted.to_core(edit)?;
            Ok(edit.world.set_spawner(id, spawner)?)
        })
    }

    fn read(_: &crate::AboardWorld, _: SpawnerId, _: Known<Self>) -> Option<(Self, Whereabouts)> {
        None
    }
}
