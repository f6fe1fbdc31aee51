//! Adding, reading and removing spawners.

use super::World;
use crate::{CharacterId, Chaser, Error, Spawner, SpawnerId};

impl World {
    /// Adds a spawner. Once its grid or its target is gone it makes no more chasers, and those alive stand still.
    ///
    /// # Errors
    /// [`Error::Stale`] for its grid or its target, [`Error::NotVoxels`], or [`Error::Invalid`] naming the value.
    pub fn add_spawner(&mut self, spawner: Spawner) -> Result<SpawnerId, Error> {
        self.state.chase.add(spawner, &self.state.stage, &self.state.characters)
    }

    /// Removes a spawner. Its chasers stay, as ordinary characters with no input.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_spawner(&mut self, id: SpawnerId) -> Result<(), Error> {
        self.state.chase.remove(id, &mut self.state.characters)
    }

    /// Sets a spawner's chasers, living and to come, on another character.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn set_spawner_target(&mut self, id: SpawnerId, target: CharacterId) -> Result<(), Error> {
        self.state.characters.find(target)?;
        self.state.chase.set_target(id, target)
    }

    /// What a character is as a chaser, if it is a living one.
    pub fn chaser(&self, character: CharacterId) -> Option<Chaser> {
        self.state.characters.get(character)?;
        self.state.chase.chaser(character)
    }
}
