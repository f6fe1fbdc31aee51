//! Snapshots, for rollback and saves.

use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Cache, WorldState};
use crate::World;

/// A world's whole state at one tick. Replay from it gives the same bits.
///
/// Solids, meshes and voxel chunks are shared with the world until they change, so taking one is cheap. It can be
/// serialised, and is checked when it is read; for files that later releases must open, use `aboard-level`'s saves.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Snapshot(pub(crate) WorldState);

impl Snapshot {
    /// The tick that it was taken at.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut state = WorldState::deserialize(deserializer)?;
        state.revive().map_err(D::Error::custom)?;
        Ok(Self(state))
    }
}

impl From<Snapshot> for World {
    fn from(snapshot: Snapshot) -> Self {
        Self { state: snapshot.0, ..Self::default() }
    }
}

impl World {
    /// Its whole state. Which peer simulates what is no part of that.
    pub fn snapshot(&self) -> Snapshot {
        let mut state = self.state.clone();
        state.make_local();
        Snapshot(state)
    }

    /// Returns to a snapshot, which may be of another world. Handles mean what they meant then: forget those made
    /// since, for they will be given out again.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.return_to(&snapshot.0);
    }

    pub(crate) fn return_to(&mut self, state: &WorldState) {
        self.record_return_to(state);
        if !Arc::ptr_eq(&self.state.stage.solids, &state.stage.solids) {
            self.cache.buffers.forget_gathered();
            self.cache.bodies.forget();
        }
        self.cache.index.note_new_things();
        self.state.return_to(state);
        self.events.clear();
        self.writes.clear();
    }

    /// Frees all that is not state. It changes no later result, and the next tick is slower.
    pub fn clear_caches(&mut self) {
        self.cache = Cache::default();
    }
}
