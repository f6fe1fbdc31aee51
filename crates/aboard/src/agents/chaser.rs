//! What a chaser remembers, and what a game can ask about it.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::jostle::Jostle;
use super::trip::Trip;
use super::{Chase, Spawner};
use crate::space::check;
use crate::{CharacterId, Error, SpawnerId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ChaserNode {
    pub id: CharacterId,
    number: u32,
    /// Seconds until it may attack again.
    pub cooldown: f64,
    pub jostle: Jostle,
    #[serde(default)]
    pub trip: Trip,
}

impl ChaserNode {
    pub fn new(id: CharacterId, number: u32) -> Self {
        Self { id, number, cooldown: 0.0, jostle: Jostle::default(), trip: Trip::default() }
    }

    pub fn check(&self) -> Result<(), Error> {
        check::stored("cooldown", &[DVec3::splat(self.cooldown)]).and(self.jostle.check()).and(self.trip.check())
    }
}

/// Where a chaser came from. From [`World::chaser`](crate::World::chaser).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chaser {
    spawner: SpawnerId,
    number: u32,
    target: CharacterId,
}

impl Chaser {
    /// The spawner that made it.
    pub fn spawner(self) -> SpawnerId {
        self.spawner
    }

    /// Its place among all that its spawner has made, from 1.
    pub fn number(self) -> u32 {
        self.number
    }

    /// Which of its spawner's targets it is after.
    pub fn target(self) -> CharacterId {
        self.target
    }
}

impl Chase {
    pub fn chaser(&self, character: CharacterId) -> Option<Chaser> {
        let (spawner, settings, node) = self.born(character)?;
        let target = node.trip.target.filter(|&id| settings.targets().any(|it| it == id)).unwrap_or(settings.target);
        Some(Chaser { spawner, number: node.number, target })
    }

    pub(super) fn born(&self, character: CharacterId) -> Option<(SpawnerId, &Spawner, &ChaserNode)> {
        self.spawners.iter().find_map(|(id, node)| {
            let index = node.chasers.binary_search_by_key(&character, |chaser| chaser.id).ok()?;
            Some((id, &node.spawner, &node.chasers[index]))
        })
    }
}
