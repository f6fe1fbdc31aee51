//! Adding, reading, changing and removing spawners.

use super::World;
use crate::character::Extras;
use crate::{CharacterId, Chaser, Error, Spawner, SpawnerId, SpawnerRef};

impl World {
    /// Adds a spawner. Once its birthplace or all its targets are gone it makes no more chasers. With no target, those alive stand still.
    ///
    /// # Errors
    /// [`Error::Stale`] for its birthplace or a target, [`Error::NotVoxels`], or [`Error::Invalid`] naming the value.
    pub fn add_spawner(&mut self, spawner: Spawner) -> Result<SpawnerId, Error> {
        Extras::default().set_moves(spawner.moves(), &self.state.moves)?;
        let id = self.state.chase.add(spawner, &self.state.stage, &self.state.characters)?;
        self.state.stage.record_thing(id);
        Ok(id)
    }

    /// Removes a spawner. Its chasers stay, as ordinary characters with no input.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_spawner(&mut self, id: SpawnerId) -> Result<(), Error> {
        self.state.chase.remove(id, &mut self.state.characters)?;
        self.state.stage.record_thing(id);
        Ok(())
    }

    /// Gives a spawner other settings. It keeps its chasers, and the time since its last birth.
    ///
    /// # Errors
    /// As for [`add_spawner`](Self::add_spawner), and [`Error::Stale`] for the spawner.
    pub fn set_spawner(&mut self, id: SpawnerId, spawner: Spawner) -> Result<(), Error> {
        Extras::default().set_moves(spawner.moves(), &self.state.moves)?;
        self.state.chase.replace(id, spawner, &self.state.stage, &self.state.characters)?;
        self.state.stage.record_thing(id);
        Ok(())
    }

    /// Sets a spawner's chasers, living and to come, on one other character.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn set_spawner_target(&mut self, id: SpawnerId, target: CharacterId) -> Result<(), Error> {
        self.state.characters.find(target)?;
        self.state.chase.set_target(id, target)?;
        self.state.stage.record_thing(id);
        Ok(())
    }

    /// A spawner, for reading.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn spawner(&self, id: SpawnerId) -> Result<SpawnerRef<'_>, Error> {
        self.state.chase.spawner(id)
    }

    /// Every spawner, in order of id.
    pub fn spawners(&self) -> impl Iterator<Item = SpawnerRef<'_>> {
        self.state.chase.spawners()
    }

    /// What a character is as a chaser, if it is a living one.
    pub fn chaser(&self, character: CharacterId) -> Option<Chaser> {
        self.state.characters.get(character)?;
        self.state.chase.chaser(character)
    }
}
