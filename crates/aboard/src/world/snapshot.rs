//! Snapshots, for rollback and saves.

use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Cache, WorldState};
use crate::{Error, Moves, World};

/// A world's whole state at one tick. Replay from it gives the same bits.
///
/// Solids, meshes and voxel chunks are shared with the world until they change, so taking one is cheap. It can be
/// serialised, and is checked when it is read; for files that later releases must open, use `aboard-level`'s saves.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[doc(alias = "rollback", alias = "save state")]
pub struct Snapshot(pub(crate) WorldState);

impl Snapshot {
    /// The tick that it was taken at.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }
}

/// A snapshot that needs none of the game's moves. For any other, deserialise an [`UncheckedSnapshot`].
impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        UncheckedSnapshot::deserialize(deserializer)?.with_moves(&Moves::new()).map_err(D::Error::custom)
    }
}

/// A serialised [`Snapshot`] that has been read and found sound, but whose moves have yet to be looked up.
#[derive(Clone, Debug)]
pub struct UncheckedSnapshot(WorldState);

impl<'de> Deserialize<'de> for UncheckedSnapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut state = WorldState::deserialize(deserializer)?;
        state.revive().map_err(D::Error::custom)?;
        Ok(Self(state))
    }
}

impl UncheckedSnapshot {
    /// The snapshot, which has these moves registered.
    ///
    /// # Errors
    /// [`Error::UnknownMove`] names one that it needs and that is not among them. [`Error::MoveState`] names one that cannot read
    /// a character's state.
    pub fn with_moves(self, moves: &Moves) -> Result<Snapshot, Error> {
        self.0.check_moves(moves)?;
        Ok(Snapshot(WorldState { moves: moves.clone(), ..self.0 }))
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
    /// since, for they will be given out again. Its own moves stay registered, and it gains those of the snapshot's world.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.return_to(&snapshot.0);
    }

    pub(crate) fn return_to(&mut self, state: &WorldState) {
        self.record_return_to(state);
        if !Arc::ptr_eq(&self.state.stage.solids, &state.stage.solids) {
            self.cache.buffers.forget_gathered();
            self.cache.bodies.forget();
            self.cache.chase.meshes.distrust();
        }
        self.cache.index.note_new_things();
        self.cache.capsules.forget();
        self.cache.removals_swept = None;
        self.state.return_to(state);
        self.events.clear();
        self.writes.clear();
        self.move_errors.clear();
    }

    /// Frees all that is not state. It changes no later result, and the next tick is slower.
    pub fn clear_caches(&mut self) {
        self.cache = Cache::default();
    }
}
