//! One tick of all who are steered.

use fastrand::Rng;

use super::trip::Trip;
use super::{Chase, ChaseCache, ChaserNode, Progress, SpawnerNode, Steering, Surveyor, stand_still};
use crate::character::Characters;
use crate::kinematic::Crowd;
use crate::navigation::{Navigator, Pace};
use crate::space::query::{CapsuleIndex, Capsules};
use crate::space::scene::Scene;
use crate::{Event, Moves, Query, SpawnerId};

/// What steering is given of the world. It reads that, adds characters, and writes their input.
pub(crate) struct Agents<'a> {
    pub scene: Scene<'a>,
    pub crowd: &'a Crowd,
    pub capsules: &'a CapsuleIndex,
    pub moves: &'a Moves,
    pub characters: &'a mut Characters,
    pub events: &'a mut Vec<Event>,
}

pub(super) struct Walker<'a> {
    pub steering: &'a Steering,
    pub chaser: &'a mut ChaserNode,
}

impl Agents<'_> {
    pub(super) fn query(&self) -> Query<'_> {
        Query::new(self.scene, Some(Capsules { source: &*self.characters, index: self.capsules })).without_attachments()
    }

    pub(super) fn surveyor(&self) -> Surveyor<'_> {
        Surveyor { scene: self.scene, characters: self.characters }
    }

    /// Gives each its input for this tick, and makes the chasers that are due.
    pub fn steer(&mut self, chase: &mut Chase, ChaseCache { meshes, neighbours }: &mut ChaseCache) {
        let Chase { spawners, steered, atlas } = chase;
        let exists = |chaser: &ChaserNode| self.characters.get(chaser.id).is_some();
        steered.retain(|it| exists(&it.chaser));
        spawners.iter_mut().for_each(|(_, node)| node.chasers.retain(exists));
        let mut navigator = Navigator::new(self.scene, atlas, meshes, Pace::Spread);
        navigator.catch_up();

        let (mut walkers, orders) =
            (Vec::new(), Vec::from_iter(spawners.iter().map(|(_, node)| node.spawner.steering())));
        for ((_, node), steering) in spawners.iter_mut().zip(&orders) {
            for chaser in &mut node.chasers {
                match steered.binary_search_by_key(&chaser.id, |it| it.chaser.id) {
                    Ok(_) => chaser.trip = Trip::default(),
                    Err(_) => walkers.push(Walker { steering, chaser }),
                }
            }
        }
        walkers.extend(steered.iter_mut().map(|it| Walker { steering: &it.steering, chaser: &mut it.chaser }));
        walkers.retain_mut(|walker| self.keeps_going(walker));
        neighbours.collect(self.characters, &walkers);
        self.plan(&mut navigator, &mut walkers);
        walkers.iter_mut().for_each(|walker| self.pursue(&mut navigator, neighbours, walker));
        spawners.iter_mut().for_each(|(id, node)| self.spawn(&mut navigator, id, node));
    }

    /// Stops one that has nowhere to go. From then on its input is the game's.
    fn keeps_going(&mut self, walker: &mut Walker) -> bool {
        let can_steer = self.can_steer(walker.chaser.id, walker.steering);
        match (can_steer, walker.chaser.trip.progress == Progress::Stopped) {
            (true, true) => walker.chaser.trip = Trip::default(),
            (true, false) => self.review(walker),
            (false, true) => {}
            (false, false) => {
                walker.chaser.trip = Trip::new(Progress::Stopped);
                walker.chaser.jostle = Default::default();
                stand_still(walker.chaser.id, self.characters);
            }
        }
        can_steer
    }

    fn spawn(&mut self, navigator: &mut Navigator, id: SpawnerId, node: &mut SpawnerNode) {
        if !node.spawner.targets().any(|target| self.is_present(target)) {
            return;
        }
        let mut random = Rng::with_seed(node.random);
        for _ in 0..node.spawner.due(&mut node.elapsed, self.scene.stage.tick_rate) {
            if node.chasers.len() >= node.spawner.limit as usize {
                break;
            }
            let Some(character) = self.give_birth(navigator, (id, &node.spawner), &mut random) else { break };
            node.born = node.born.wrapping_add(1);
            let place = node.chasers.partition_point(|chaser| chaser.id < character);
            node.chasers.insert(place, ChaserNode::new(character, node.born));
        }
        node.random = random.get_seed();
    }
}
