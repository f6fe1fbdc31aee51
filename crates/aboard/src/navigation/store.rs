//! The tiles that have been built, and finding those that edits have made untrue.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use super::atlas::MAX_TILES;
use super::build::{build, fingerprint, footprint, gather, waters};
use super::gauge::Sizes;
use super::guests::Guest;
use super::tile::{Sample, Tile, around, tile_of};
use super::ways::Ways;
use super::{Chart, Gauge, Navigator};
use crate::space::collision::{Aabb, Bounds};
use crate::space::scene::Scene;

/// Ticks after which a mesh that nothing has read is freed.
const IDLE: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct MeshKey {
    pub chart: Chart,
    pub gauge: Gauge,
}

/// Good for as long as the [`Navigator`] that gave it. It depends on history, so no result may depend on its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MeshId(usize);

#[derive(Default)]
pub(crate) struct Store {
    pub(super) meshes: Vec<Mesh>,
    ids: HashMap<MeshKey, MeshId>,
    /// Counts navigators, and tiles that were built.
    round: u64,
    builds: u64,
}

pub(super) struct Mesh {
    pub key: MeshKey,
    pub sizes: Sizes,
    pub slots: HashMap<IVec2, Slot>,
    guests: Arc<[Guest]>,
    /// The deck and then its guests, with their poses in the chart; and how each one's solids were.
    parts: Vec<Guest>,
    seen: Vec<Option<Seen>>,
    water: u64,
    /// The round in which it was last compared with the world.
    round: u64,
}

#[derive(Clone, Copy)]
struct Seen {
    revision: u64,
    /// In the chart.
    bounds: Aabb,
}

pub(super) struct Slot {
    pub tile: Arc<Tile>,
    pub ways: Option<Arc<Ways>>,
    pub version: u64,
    fingerprint: u64,
    /// Something near it has changed.
    is_suspect: bool,
}

impl Store {
    pub(super) fn begin(&mut self) {
        self.round += 1;
        let is_worth_keeping = |mesh: &Mesh| self.round - mesh.round < IDLE && mesh.slots.len() <= 2 * MAX_TILES;
        if !self.meshes.iter().all(is_worth_keeping) {
            self.meshes.retain(is_worth_keeping);
            self.ids = self.meshes.iter().enumerate().map(|(place, mesh)| (mesh.key, MeshId(place))).collect();
        }
    }

    /// For when the solids have gone back in time, so that their revisions tell nothing.
    pub fn distrust(&mut self) {
        for mesh in &mut self.meshes {
            mesh.suspect(|_| true);
            mesh.seen.fill(None);
        }
    }
}

impl Mesh {
    fn suspect(&mut self, is_touched: impl Fn(&Aabb) -> bool) {
        let touched = Vec::from_iter(self.slots.keys().copied().filter(|&at| is_touched(&footprint(&self.sizes, at))));
        for (at, beside) in touched.into_iter().flat_map(|at| around(at).map(move |beside| (at, beside))) {
            if let Some(slot) = self.slots.get_mut(&beside) {
                slot.is_suspect |= beside == at;
                slot.ways = None;
            }
        }
    }

    /// Takes new guests, and returns where those were that have gone or moved.
    fn receive(&mut self, guests: Arc<[Guest]>) -> Vec<Aabb> {
        let (chart, old) = (self.key.chart, std::mem::replace(&mut self.guests, guests));
        let mut seen = std::mem::take(&mut self.seen);
        self.parts.truncate(1);
        self.seen.push(seen[0].take());
        for guest in self.guests.iter() {
            let kept = old.binary_search_by_key(&guest.frame, |it| it.frame).ok().filter(|&place| old[place] == *guest);
            self.parts.push(Guest { pose: guest.pose.relative_to(chart.own_pose()), ..*guest });
            self.seen.push(kept.and_then(|place| seen[place + 1].take()));
        }
        seen.into_iter().flatten().map(|seen| seen.bounds).collect()
    }

    fn follow(&mut self, scene: &Scene, guests: Arc<[Guest]>) {
        let mut changed = if Arc::ptr_eq(&guests, &self.guests) { Vec::new() } else { self.receive(guests) };
        for (part, seen) in self.parts.iter().zip(&mut self.seen) {
            let solids = scene.stage.solids.of(part.frame);
            if solids.map(|it| it.revision) == seen.map(|it| it.revision) {
                continue;
            }
            let now = solids.map(|it| Seen { revision: it.revision, bounds: it.bounds.placed(&part.pose) });
            match solids.zip(*seen).and_then(|(solids, seen)| solids.edits_since(seen.revision)) {
                Some(edits) => changed.extend(edits.map(|region| region.placed(&part.pose))),
                None => changed.extend(seen.iter().chain(&now).map(|it| it.bounds)),
            }
            *seen = now;
        }
        let water = fingerprint(&waters(scene, &self.sizes, &self.parts));
        if std::mem::replace(&mut self.water, water) != water {
            self.suspect(|_| true);
        } else if !changed.is_empty() {
            self.suspect(|footprint| changed.iter().any(|region| region.overlaps(footprint)));
        }
    }

    #[cold]
    fn rebuild(&mut self, scene: &Scene, at: IVec2, builds: &mut u64) {
        let pieces = gather(scene, &self.sizes, &self.parts, &footprint(&self.sizes, at));
        let fingerprint = fingerprint(&pieces);
        if let Some(slot) = self.slots.get_mut(&at).filter(|slot| slot.fingerprint == fingerprint) {
            slot.is_suspect = false;
            return;
        }
        *builds += 1;
        let tile = Arc::new(build(&self.sizes, at, &pieces));
        self.slots.insert(at, Slot { tile, ways: None, version: *builds, fingerprint, is_suspect: false });
    }
}

impl Navigator<'_> {
    /// The key's frame must exist.
    pub fn mesh(&mut self, key: MeshKey) -> MeshId {
        let Store { meshes, ids, round, .. } = &mut *self.store;
        let id = *ids.entry(key).or_insert_with(|| {
            let deck = Guest { frame: key.chart.frame, pose: key.chart.own_pose().inverse(), is_ground: true };
            let (sizes, slots, guests) = (key.gauge.sizes(), HashMap::default(), Arc::default());
            meshes.push(Mesh { key, sizes, slots, guests, parts: vec![deck], seen: vec![None], water: 0, round: 0 });
            MeshId(meshes.len() - 1)
        });
        if std::mem::replace(&mut meshes[id.0].round, *round) != *round {
            let guests = self.guests(key.chart.frame);
            self.store.meshes[id.0].follow(&self.scene, guests);
        }
        id
    }

    #[inline]
    pub fn key(&self, mesh: MeshId) -> MeshKey {
        self.store.meshes[mesh.0].key
    }

    #[inline]
    pub fn sizes(&self, mesh: MeshId) -> Sizes {
        self.store.meshes[mesh.0].sizes
    }

    #[inline]
    pub(super) fn slot(&mut self, mesh: MeshId, at: IVec2) -> &mut Slot {
        let mesh = &mut self.store.meshes[mesh.0];
        if mesh.slots.get(&at).is_none_or(|slot| slot.is_suspect) {
            mesh.rebuild(&self.scene, at, &mut self.store.builds);
        }
        mesh.slots.entry(at).or_insert_with(|| unreachable!("it has just been built"))
    }

    /// It is built now if need be, whether or not it has been paid for.
    #[inline]
    pub(super) fn tile(&mut self, mesh: MeshId, at: IVec2) -> &Arc<Tile> {
        &self.slot(mesh, at).tile
    }

    #[inline]
    pub(super) fn sample_cell(&mut self, mesh: MeshId, cell: IVec2, height: f64) -> Sample {
        match self.store.meshes[mesh.0].slots.get(&tile_of(cell)) {
            Some(slot) if !slot.is_suspect => slot.tile.sample(cell, height),
            _ => self.tile(mesh, tile_of(cell)).sample(cell, height),
        }
    }

    #[inline]
    pub fn sample(&mut self, mesh: MeshId, point: DVec2, height: f64) -> Sample {
        self.sample_cell(mesh, self.store.meshes[mesh.0].sizes.cell_at(point), height)
    }
}
