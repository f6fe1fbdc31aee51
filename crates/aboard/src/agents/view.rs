//! Reading a spawner.

use super::{Chase, Spawner, SpawnerNode};
use crate::{CharacterId, Error, SolidId, SpawnerId};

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

    /// The grid that its chasers find their way on.
    pub fn voxels(self) -> SolidId {
        self.node.spawner.voxels
    }

    /// Whom they are after.
    pub fn target(self) -> CharacterId {
        self.node.spawner.target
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
