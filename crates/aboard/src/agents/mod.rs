//! Steered characters, and the spawners that make chasers.

mod birth;
mod chaser;
mod course;
mod crossing;
mod figure;
mod foresight;
mod jostle;
mod journey;
mod leeway;
mod neighbours;
mod nursery;
mod places;
mod plan;
mod pursuit;
mod spawner;
mod steering;
mod tick;
mod trip;
mod view;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::chaser::Chaser;
use self::chaser::ChaserNode;
pub use self::journey::Journey;
use self::neighbours::Neighbours;
pub(crate) use self::places::Surveyor;
pub use self::spawner::{Birthplace, Spawner};
pub use self::steering::{Goal, Progress, Steering};
pub(crate) use self::tick::Agents;
use self::tick::Walker;
pub use self::view::SpawnerRef;
use crate::character::Characters;
use crate::navigation::{Atlas, Store};
use crate::space::arena::Arena;
use crate::space::check;
use crate::space::scene::Stage;
use crate::{CharacterId, Error, Input, SpawnerId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chase {
    spawners: Arena<SpawnerId, SpawnerNode>,
    /// In order of id. A spawner's chaser that is among them goes by this.
    #[serde(default)]
    steered: Vec<Steered>,
    #[serde(default)]
    pub atlas: Atlas,
}

#[derive(Default)]
pub(crate) struct ChaseCache {
    pub meshes: Store,
    neighbours: Neighbours,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Steered {
    steering: Steering,
    chaser: ChaserNode,
}

/// Its birthplace, its targets and its chasers may all be removed under it, so it looks each up before use.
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
        self.steering().check_in(stage, characters)?;
        nursery::Nursery::of(stage, self).map(drop)
    }
}

impl Steering {
    pub(crate) fn check_in(&self, stage: &Stage, characters: &Characters) -> Result<(), Error> {
        self.check()?;
        if let Goal::Point { frame, .. } = self.goal {
            stage.frames.nodes.find(frame)?;
        }
        self.targets().iter().try_for_each(|&target| characters.find(target).map(drop))
    }
}

impl Chase {
    pub fn add(&mut self, spawner: Spawner, stage: &Stage, characters: &Characters) -> Result<SpawnerId, Error> {
        spawner.check_in(stage, characters)?;
        let node = SpawnerNode { elapsed: 0.0, random: spawner.seed, born: 0, chasers: Vec::new(), spawner };
        Ok(self.spawners.insert(node))
    }

    pub fn remove(&mut self, id: SpawnerId, characters: &mut Characters) -> Result<(), Error> {
        let chasers = self.spawners.remove(id)?.chasers;
        chasers.iter().filter(|it| self.steered(it.id).is_none()).for_each(|it| stand_still(it.id, characters));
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
        let spawner = &mut self.spawners.find_mut(id)?.spawner;
        spawner.target = target;
        spawner.other_targets.clear();
        Ok(())
    }

    fn place_of(&self, id: CharacterId) -> Result<usize, usize> {
        self.steered.binary_search_by_key(&id, |it| it.chaser.id)
    }

    fn steered(&self, id: CharacterId) -> Option<&Steered> {
        Some(&self.steered[self.place_of(id).ok()?])
    }

    /// A walker that is given a new goal keeps to its leg until it has the next, so a game may set a point in every tick.
    pub fn set_steering(&mut self, id: CharacterId, steering: Steering, characters: &mut Characters) {
        match self.place_of(id) {
            Ok(place) if self.steered[place].steering == steering => {}
            Ok(place) => {
                let Steered { steering: old, chaser } = &mut self.steered[place];
                if old.goal != steering.goal {
                    chaser.trip.redirect();
                }
                *old = steering;
            }
            Err(place) => {
                stand_still(id, characters);
                self.steered.insert(place, Steered { steering, chaser: ChaserNode::new(id, 0) });
            }
        }
    }

    pub fn clear_steering(&mut self, id: CharacterId, characters: &mut Characters) {
        if let Ok(place) = self.place_of(id) {
            self.steered.remove(place);
            stand_still(id, characters);
        }
    }

    /// The names of the moves that chasers are to be given.
    pub fn moves(&self) -> impl Iterator<Item = &Arc<str>> {
        self.spawners.iter().flat_map(|(_, node)| node.spawner.moves())
    }

    pub fn is_empty(&self) -> bool {
        self.spawners.is_empty() && self.steered.is_empty()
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
        self.atlas.check()?;
        if !self.steered.is_sorted_by(|a, b| a.chaser.id < b.chaser.id) {
            return Err(Error::invalid("steered", "out of order", "in order of id"));
        }
        self.steered.iter().try_for_each(|it| it.steering.check().and(it.chaser.check()))?;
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

fn stand_still(id: CharacterId, characters: &mut Characters) {
    if let Some(node) = characters.get_mut(id) {
        node.own.controls.set(Input::new()).ok();
    }
}
