//! Spawners, and the chasers that they make.

mod birth;
mod chaser;
mod graph;
mod hunt;
mod jostle;
mod lattice;
mod leeway;
mod route;
mod search;
mod spawner;
mod throng;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

pub use self::chaser::Chaser;
use self::chaser::ChaserNode;
use self::hunt::Hunt;
use self::search::Searches;
pub use self::spawner::Spawner;
use self::throng::Throng;
use crate::arena::Arena;
use crate::{CharacterId, Error, Input, SpawnerId, World, check};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chase {
    spawners: Arena<SpawnerId, SpawnerNode>,
}

#[derive(Default)]
pub(crate) struct ChaseCache {
    searches: Searches,
    throng: Throng,
}

/// Its grid, its target and its chasers may all be removed under it, so it looks each up before use.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SpawnerNode {
    spawner: Spawner,
    /// Seconds since a chaser was last due.
    elapsed: f64,
    /// The state of its random numbers.
    random: u64,
    born: u32,
    /// In order of id.
    chasers: Vec<ChaserNode>,
}

impl Chase {
    pub fn user_id(&self, id: SpawnerId) -> Result<u64, Error> {
        Ok(self.spawners.find(id)?.spawner.user_id)
    }

    /// Whether what a snapshot brought makes sense.
    pub fn check(&self) -> Result<(), Error> {
        self.spawners.iter().try_for_each(|(_, node)| {
            node.spawner.check()?;
            check::range("elapsed", node.elapsed, -1.0, node.spawner.every)?;
            if !node.chasers.is_sorted_by(|a, b| a.id < b.id) {
                return Err(Error::invalid("chasers", "out of order", "in order of id"));
            }
            node.chasers.iter().try_for_each(ChaserNode::check)
        })
    }
}

impl World {
    /// Adds a spawner. Once its grid or its target is gone it makes no more chasers, and those alive stand still.
    ///
    /// # Errors
    /// [`Error::Stale`] for its grid or its target, [`Error::NotVoxels`], or [`Error::Invalid`] naming the value.
    pub fn add_spawner(&mut self, spawner: Spawner) -> Result<SpawnerId, Error> {
        spawner.check()?;
        self.state.characters.find(spawner.target)?;
        lattice::Lattice::of(&self.state.stage, &spawner)?;
        let node = SpawnerNode { elapsed: 0.0, random: spawner.seed, born: 0, chasers: Vec::new(), spawner };
        Ok(self.state.chase.spawners.insert(node))
    }

    /// Removes a spawner. Its chasers stay, as ordinary characters with no input.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_spawner(&mut self, id: SpawnerId) -> Result<(), Error> {
        let mut node = self.state.chase.spawners.remove(id)?;
        self.halt(&mut node.chasers);
        Ok(())
    }

    /// Sets a spawner's chasers, living and to come, on another character.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn set_spawner_target(&mut self, id: SpawnerId, target: CharacterId) -> Result<(), Error> {
        self.state.characters.find(target)?;
        self.state.chase.spawners.find_mut(id)?.spawner.target = target;
        Ok(())
    }

    /// Makes the chasers that are due, and gives each its input for this tick.
    pub(crate) fn steer_chasers(&mut self) {
        if self.state.chase.spawners.is_empty() {
            return;
        }
        let (mut chase, mut cache) = (std::mem::take(&mut self.state.chase), std::mem::take(&mut self.cache.chase));
        cache.throng.muster(self, &chase);
        for (id, node) in chase.spawners.iter_mut() {
            node.chasers.retain(|chaser| self.state.characters.get(chaser.id).is_some());
            let mut random = Rng::with_seed(node.random);
            let Some(mut hunt) = Hunt::begin(self, &node.spawner, &mut cache, &mut random) else {
                self.halt(&mut node.chasers);
                continue;
            };
            for _ in 0..node.spawner.due(&mut node.elapsed, self.tick_rate()) {
                if node.chasers.len() >= node.spawner.limit as usize {
                    break;
                }
                let Some(character) = hunt.give_birth(self, id) else { break };
                node.born = node.born.wrapping_add(1);
                let place = node.chasers.partition_point(|chaser| chaser.id < character);
                node.chasers.insert(place, ChaserNode::new(character, node.born));
            }
            node.chasers.iter_mut().for_each(|chaser| hunt.steer(self, chaser));
            node.random = random.get_seed();
        }
        cache.searches.forget_unused();
        (self.state.chase, self.cache.chase) = (chase, cache);
    }

    fn halt(&mut self, chasers: &mut [ChaserNode]) {
        for chaser in chasers {
            chaser.jostle = Default::default();
            self.set_input(chaser.id, Input::new()).ok();
        }
    }
}
