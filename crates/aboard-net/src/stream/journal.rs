//! Batches of notes, put back in order and held until their tick is played.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::channel::OVERHEAD_BYTES;
use crate::Fault;

/// Claims kept while a batch is missing. Dropping one only delays play until a later packet repeats it.
const MAX_CLAIMS: usize = 256;

/// One tick's notes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Batch {
    pub index: u64,
    pub tick: u64,
    pub notes: Vec<u8>,
}

#[derive(Debug)]
pub(super) struct Journal {
    in_order: VecDeque<Batch>,
    early: BTreeMap<u64, Batch>,
    /// How many of `in_order` have been sifted.
    sifted: usize,
    next_index: u64,
    pending_bytes: usize,
    /// From a number of batches to the latest tick by which the sender had written no more than that.
    claims: BTreeMap<u64, u64>,
    complete: u64,
}

impl Journal {
    pub fn new(start: u64) -> Self {
        let (early, claims) = Default::default();
        Self { in_order: VecDeque::new(), early, sifted: 0, next_index: 0, pending_bytes: 0, claims, complete: start }
    }

    /// Every note up to this tick has arrived.
    pub fn complete(&self) -> u64 {
        self.complete
    }

    pub fn insert(&mut self, batch: Batch, max_pending_bytes: usize) -> Result<(), Fault> {
        if batch.index < self.next_index || self.early.contains_key(&batch.index) {
            return Ok(());
        }
        self.pending_bytes += batch.notes.len() + OVERHEAD_BYTES;
        if self.pending_bytes > max_pending_bytes {
            return Err(Fault::Flooding);
        }
        self.early.insert(batch.index, batch);
        while let Some(next) = self.early.remove(&self.next_index) {
            self.in_order.push_back(next);
            self.next_index += 1;
        }
        self.settle_claims();
        Ok(())
    }

    /// The sender says that it had written `batches` by the end of `tick`.
    pub fn claim(&mut self, batches: u64, tick: u64) {
        let latest = self.claims.entry(batches).or_default();
        *latest = tick.max(*latest);
        self.settle_claims();
        if self.claims.len() > MAX_CLAIMS {
            self.claims.pop_last();
        }
    }

    fn settle_claims(&mut self) {
        while let Some(claim) = self.claims.first_entry().filter(|claim| *claim.key() <= self.next_index) {
            self.complete = self.complete.max(claim.remove());
        }
    }

    pub fn due(&self, tick: u64) -> impl Iterator<Item = &Batch> {
        self.in_order.iter().take_while(move |batch| batch.tick <= tick)
    }

    pub fn take_due(&mut self, tick: u64) -> Option<Batch> {
        let batch = self.in_order.pop_front_if(|batch| batch.tick <= tick)?;
        self.pending_bytes -= batch.notes.len() + OVERHEAD_BYTES;
        self.sifted = self.sifted.saturating_sub(1);
        Some(batch)
    }

    /// Lets `sift` replace the notes of each waiting batch, once.
    pub fn sift(&mut self, mut sift: impl FnMut(&[u8]) -> Result<Vec<u8>, Fault>) -> Result<(), Fault> {
        while let Some(batch) = self.in_order.get_mut(self.sifted) {
            let kept = sift(&batch.notes)?;
            self.pending_bytes = self.pending_bytes + kept.len() - batch.notes.len();
            batch.notes = kept;
            if batch.notes.is_empty() {
                self.in_order.remove(self.sifted);
                self.pending_bytes -= OVERHEAD_BYTES;
            } else {
                self.sifted += 1;
            }
        }
        Ok(())
    }
}
