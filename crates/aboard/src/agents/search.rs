//! One search outward from a target serves all its chasers.
//!
//! It runs only as far as the farthest of them, and goes on when asked about one farther out. Spots are always settled
//! in the same order, so an answer never depends on what was asked before.

use std::collections::VecDeque;

use glam::IVec3;

use super::Spawner;
use super::graph::Graph;
use super::lattice::{Build, DEAREST, Lattice};
use crate::{CharacterId, SolidId};

/// The spots nearest to the target that a search covers: on open ground, some 280 strides in every direction.
const MAX_SETTLED: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Searches {
    searches: Vec<Shared>,
}

struct Shared {
    key: (SolidId, CharacterId, Build),
    used: bool,
    search: Search,
}

impl Searches {
    pub fn search(&mut self, spawner: &Spawner, lattice: &Lattice, goal: Option<IVec3>) -> &mut Search {
        let key = (spawner.voxels, spawner.target, lattice.build);
        let index = self.searches.iter().position(|shared| shared.key == key).unwrap_or_else(|| {
            self.searches.push(Shared { key, used: true, search: Search::default() });
            self.searches.len() - 1
        });
        let Shared { used, search, .. } = &mut self.searches[index];
        *used = true;
        if search.graph.follow(lattice) || search.goal != goal {
            search.restart(goal);
        }
        search
    }

    pub fn forget_unused(&mut self) {
        self.searches.retain_mut(|shared| std::mem::take(&mut shared.used));
    }
}

#[derive(Clone, Copy)]
struct Label {
    cost: u32,
    next: u32,
}

const UNSEEN: Label = Label { cost: u32::MAX, next: 0 };

/// Dijkstra's search, with a queue for each cost that can be waiting.
#[derive(Default)]
pub(super) struct Search {
    graph: Graph,
    goal: Option<IVec3>,
    /// By the spot's number.
    labels: Vec<Label>,
    queues: [VecDeque<u32>; DEAREST as usize + 1],
    /// No label of this cost or less will change.
    cost: u32,
    settled: usize,
}

impl Search {
    pub fn goal(&self) -> Option<IVec3> {
        self.goal
    }

    /// The next spot on the cheapest way from `from`, which at the goal is the goal, and the cost from there on.
    pub fn next(&mut self, lattice: &Lattice, from: IVec3) -> Option<(IVec3, u32)> {
        let from = self.graph.number(from);
        while self.label(from).cost > self.cost {
            if self.settled >= MAX_SETTLED || self.queues.iter().all(VecDeque::is_empty) {
                return None;
            }
            self.settle_cheapest(lattice);
        }
        let next = self.label(from).next;
        Some((self.graph.spot(next), self.label(next).cost))
    }

    /// See [`Lattice::open_sides`].
    pub fn open_sides(&mut self, lattice: &Lattice, spot: IVec3) -> [bool; 4] {
        self.graph.open_sides(lattice, spot)
    }

    fn restart(&mut self, goal: Option<IVec3>) {
        self.labels.clear();
        self.queues.iter_mut().for_each(VecDeque::clear);
        (self.goal, self.cost, self.settled) = (goal, 0, 0);
        if let Some(goal) = goal.map(|goal| self.graph.number(goal)) {
            *label_in(&mut self.labels, goal) = Label { cost: 0, next: goal };
            self.queues[0].push_back(goal);
        }
    }

    fn label(&self, spot: u32) -> Label {
        self.labels.get(spot as usize).copied().unwrap_or(UNSEEN)
    }

    fn settle_cheapest(&mut self, lattice: &Lattice) {
        let queue_for = |cost: u32| cost as usize % (DEAREST as usize + 1);
        while let Some(to) = self.queues[queue_for(self.cost)].pop_front() {
            if self.label(to).cost < self.cost {
                continue;
            }
            self.settled += 1;
            for &(from, step) in self.graph.ways_to(lattice, to) {
                let (label, cost) = (label_in(&mut self.labels, from), self.cost + u32::from(step));
                if cost < label.cost {
                    *label = Label { cost, next: to };
                    self.queues[queue_for(cost)].push_back(from);
                }
            }
        }
        self.cost += 1;
    }
}

fn label_in(labels: &mut Vec<Label>, spot: u32) -> &mut Label {
    if labels.len() <= spot as usize {
        labels.resize((spot as usize + 1).next_power_of_two(), UNSEEN);
    }
    &mut labels[spot as usize]
}
