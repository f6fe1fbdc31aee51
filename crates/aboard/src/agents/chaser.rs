//! What a chaser remembers, and what a game can ask about it.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Chase;
use super::jostle::Jostle;
use crate::space::check;
use crate::{CharacterId, Error, SpawnerId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ChaserNode {
    pub id: CharacterId,
    number: u32,
    /// Seconds until it may attack again.
    pub cooldown: f64,
    pub jostle: Jostle,
}

impl ChaserNode {
    pub fn new(id: CharacterId, number: u32) -> Self {
        Self { id, number, cooldown: 0.0, jostle: Jostle::default() }
    }

    pub fn check(&self) -> Result<(), Error> {
        check::stored("cooldown", &[DVec3::splat(self.cooldown)]).and(self.jostle.check())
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

    /// Whom it is after.
    pub fn target(self) -> CharacterId {
        self.target
    }
}

impl Chase {
    pub fn chaser(&self, character: CharacterId) -> Option<Chaser> {
        self.spawners.iter().find_map(|(spawner, node)| {
            let index = node.chasers.binary_search_by_key(&character, |chaser| chaser.id).ok()?;
            Some(Chaser { spawner, number: node.chasers[index].number, target: node.spawner.target })
        })
    }
}
