//! Which packets have arrived.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    pub newest: u64,
    /// Bit `n` is set if packet `newest - 1 - n` is missing, so that a good link sends zero.
    missing: u32,
    /// Ticks since the newest came, which are no part of the round trip.
    pub held: u16,
}

impl Receipt {
    pub fn add(&mut self, sequence: u64) {
        if sequence > self.newest {
            let skipped = (sequence - self.newest - 1).min(32);
            let missing = (u64::from(self.missing) << (skipped + 1) | ((1 << skipped) - 1)) as u32;
            *self = Self { newest: sequence, missing, held: 0 };
        } else if let age @ 1..=32 = self.newest - sequence {
            self.missing &= !(1 << (age - 1));
        }
    }

    pub fn covers(&self, sequence: u64) -> bool {
        match self.newest.checked_sub(sequence) {
            Some(0) => true,
            Some(age @ 1..=32) => self.missing & 1 << (age - 1) == 0,
            _ => false,
        }
    }
}
