//! Comparing a client's prediction with the host's result.

use aboard::replica::{self, RiderState, Thing};
use aboard::{CharacterId, World};
use serde::{Deserialize, Serialize};

use crate::fault::encode;

/// How far a prediction may be off and still be right: metres, metres a second, and the length of a difference of unit
/// vectors for the heading and the gaze.
const TOLERANCES: [f64; 4] = [1e-3, 0.02, 2e-3, 2e-3];
/// Units in a tolerance.
const UNITS: f64 = 8.0;

/// The gist of a character's state. Only the low 16 bits of each number are sent, which is enough to tell two apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    vectors: [[[u8; 2]; 3]; 4],
    /// A hash of what must be the same exactly.
    exact: [u8; 4],
}

impl Check {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let RiderState { frame, teleports, positions, up, heading, gaze, pitch, velocity, .. } =
            replica::rider(world, Thing::Character(id))?;
        let state = world.character(id).ok()?.state();
        let exact = encode(&(frame, state, teleports, replica::move_stamp(world, id), replica::taken_by(world, id)));
        let vectors = [positions[1], velocity, heading, gaze + up * pitch.to_radians()];
        let low_bits = |part: f64| (part.round() as i64 as i16).to_le_bytes();
        let vectors = std::array::from_fn(|i| (vectors[i] * UNITS / TOLERANCES[i]).to_array().map(low_bits));
        Some(Self { vectors, exact: crc32fast::hash(&exact).to_le_bytes() })
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let gap = |(a, b): (&[u8; 2], &[u8; 2])| f64::from(i16::from_le_bytes(*a).wrapping_sub(i16::from_le_bytes(*b)));
        let is_near =
            |(a, b): (&[_; 3], &[_; 3])| a.iter().zip(b).map(gap).map(|it| it * it).sum::<f64>() <= UNITS * UNITS;
        self.exact == other.exact && self.vectors.iter().zip(&other.vectors).all(is_near)
    }
}
