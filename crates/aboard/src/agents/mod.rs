//! Spawners, and the chasers that they make.

mod birth;
mod chaser;
mod graph;
mod jostle;
mod lattice;
mod leeway;
mod neighbours;
mod pursuit;
mod route;
mod search;
mod spawner;
mod view;

use std::sync::Arc;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

pub use self::chaser::Chaser;
use self::chaser::ChaserNode;
use self::neighbours::Neighbours;
use self::pursuit::Pursuit;
use self::search::Searches;
pub use self::spawner::Spawner;
pub use self::view::SpawnerRef;
use crate::character::Characters;
use crate::kinematic::Crowd;
use crate::space::arena::Arena;
use crate::space::check;
use crate::space::query::{CapsuleIndex, Capsules};
use crate::space::scene::{Scene, Stage};
use crate::{CharacterId, Error, Event, Input, Moves, Query, SpawnerId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chase {
    spawners: Arena<SpawnerId, SpawnerNode>,
}

#[derive(Default)]
pub(crate) struct ChaseCache {
    searches: Searches,
    neighbours: Neighbours,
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

impl Spawner {
    fn check_in(&self, stage: &Stage, characters: &Characters) -> Result<(), Error> {
        self.check()?;
        characters.find(self.target)?;
        lattice::Lattice::of(stage, self).map(drop)
    }
}

impl Chase {
    pub fn add(&mut self, spawner: Spawner, stage: &Stage, characters: &Characters) -> Result<SpawnerId, Error> {
        spawner.check_in(stage, characters)?;
        let node = SpawnerNode { elapsed: 0.0, random: spawner.seed, born: 0, chasers: Vec::new(), spawner };
        Ok(self.spawners.insert(node))
    }

    pub fn remove(&mut self, id: SpawnerId, characters: &mut Characters) -> Result<(), Error> {
        halt(&mut self.spawners.remove(id)?.chasers, characters);
        Ok(())
    }

    pub fn replace(
        &mut self,
        id: SpawnerId,
        spawner: Spawner,
        stage: &Stage,
        characters: &Characters,
    ) -> Result<(), Error> {
        let node = self.spawners.find_mut(id)?;
        spawner.check_in(stage, characters)?;
        if spawner.seed != node.spawner.seed {
            node.random = spawner.seed;
        }
        node.elapsed = node.elapsed.min(spawner.every);
        node.spawner = spawner;
        Ok(())
    }

    pub fn set_target(&mut self, id: SpawnerId, target: CharacterId) -> Result<(), Error> {
        self.spawners.find_mut(id)?.spawner.target = target;
        Ok(())
    }

    /// The names of the moves that chasers are to be given.
    pub fn moves(&self) -> impl Iterator<Item = &Arc<str>> {
        self.spawners.iter().flat_map(|(_, node)| node.spawner.moves())
    }

    pub fn is_empty(&self) -> bool {
        self.spawners.is_empty()
    }

    pub fn removals(&self) -> u64 {
        self.spawners.removals()
    }

    pub fn ids(&self) -> impl Iterator<Item = SpawnerId> {
        self.spawners.ids()
    }

    pub fn set_user_id(&mut self, id: SpawnerId, user_id: u64) {
        self.spawners[id].spawner.user_id = user_id;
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

/// What chasers are given of the world. They read it, add characters, and write their input.
pub(crate) struct Agents<'a> {
    pub scene: Scene<'a>,
    pub crowd: &'a Crowd,
    pub capsules: &'a CapsuleIndex,
    pub moves: &'a Moves,
    pub characters: &'a mut Characters,
    pub events: &'a mut Vec<Event>,
}

impl Agents<'_> {
    fn query(&self) -> Query<'_> {
        Query::new(self.scene, Some(Capsules { source: &*self.characters, index: self.capsules })).without_attachments()
    }

    /// Makes the chasers that are due, and gives each its input for this tick.
    pub fn steer(&mut self, chase: &mut Chase, cache: &mut ChaseCache) {
        cache.neighbours.collect(self.characters, chase);
        for (id, node) in chase.spawners.iter_mut() {
            node.chasers.retain(|chaser| self.characters.get(chaser.id).is_some());
            let mut random = Rng::with_seed(node.random);
            let Some(mut pursuit) = Pursuit::begin(self, &node.spawner, cache, &mut random) else {
                halt(&mut node.chasers, self.characters);
                continue;
            };
            for _ in 0..node.spawner.due(&mut node.elapsed, self.scene.stage.tick_rate) {
                if node.chasers.len() >= node.spawner.limit as usize {
                    break;
                }
                let Some(character) = pursuit.spawn_chaser(self, id) else { break };
                node.born = node.born.wrapping_add(1);
                let place = node.chasers.partition_point(|chaser| chaser.id < character);
                node.chasers.insert(place, ChaserNode::new(character, node.born));
            }
            node.chasers.iter_mut().for_each(|chaser| pursuit.steer(self, chaser));
            node.random = random.get_seed();
        }
        cache.searches.forget_unused();
    }
}

fn halt(chasers: &mut [ChaserNode], characters: &mut Characters) {
    for chaser in chasers {
        chaser.jostle = Default::default();
        if let Some(node) = characters.get_mut(chaser.id) {
            node.own.controls.set(Input::new()).ok();
        }
    }
}
