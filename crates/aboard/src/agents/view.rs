//! Reading a spawner.

use super::{Birthplace, Chase, Spawner, SpawnerNode};
use crate::{CharacterId, Error, SpawnerId};

/// A spawner, for reading. From [`World::spawner`](crate::World::spawner).
#[derive(Clone, Copy)]
pub struct SpawnerRef<'a> {
    id: SpawnerId,
    node: &'a SpawnerNode,
}

impl Chase {
    pub fn spawner(&self, id: SpawnerId) -> Result<SpawnerRef<'_>, Error> {
        Ok(SpawnerRef { id, node: self.spawners.find(id)? })
    }

    pub fn spawners(&self) -> impl Iterator<Item = SpawnerRef<'_>> {
        self.spawners.iter().map(|(id, node)| SpawnerRef { id, node })
    }
}

impl<'a> SpawnerRef<'a> {
    /// Its handle.
    pub fn id(self) -> SpawnerId {
        self.id
    }

    /// Where its chasers are born.
    pub fn birthplace(self) -> Birthplace {
        self.node.spawner.birthplace().unwrap_or_else(|_| unreachable!("it was checked when it was added"))
    }

    /// The first of its targets.
    pub fn target(self) -> CharacterId {
        self.node.spawner.target
    }

    /// All of them.
    pub fn targets(self) -> impl Iterator<Item = CharacterId> + 'a {
        self.node.spawner.targets()
    }

    /// Its chasers as of the last tick, in order of id.
    pub fn chasers(self) -> impl Iterator<Item = CharacterId> + 'a {
        self.node.chasers.iter().map(|chaser| chaser.id)
    }

    /// All its settings, from which another like it can be added.
    pub fn settings(self) -> &'a Spawner {
        &self.node.spawner
    }

    pub(crate) fn user_id(self) -> u64 {
        self.node.spawner.user_id
    }
}
