//! Telling who a player is, from one connection to the next.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use serde::{Deserialize, Serialize};

/// A client's secret name for its player. Store it, and give it to [`ClientSettings::key`](crate::ClientSettings::key) each
/// time: a host then knows the player who comes back. Whoever has it, any host included, can pass as that player.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerKey([u8; 16]);

impl PlayerKey {
    /// One that nobody can guess.
    pub fn random() -> Self {
        // The standard library keys each of its hashers from the system's random numbers.
        let [high, low] = [0, 1].map(|half| u128::from(RandomState::new().hash_one(half)));
        Self((high << 64 | low).to_le_bytes())
    }

    /// The key that [`to_bytes`](Self::to_bytes) gave these for.
    pub const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(bytes)
    }

    /// For storing it.
    pub const fn to_bytes(self) -> [u8; 16] {
        self.0
    }
}

/// Keeps it out of logs.
impl fmt::Debug for PlayerKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PlayerKey").finish_non_exhaustive()
    }
}
