//! Batches on their way. A small one rides in the next few packets, so that a loss does not hold up play for a round trip,
//! and takes the reliable channel only if none of those arrives.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::channel::Channel;
use super::journal::Batch;
use crate::Fault;
use crate::fault::encode;

const REPEATS: u64 = 4;
const MAX_RIDING_BYTES: usize = 600;
/// A rider's age and length, at their longest.
const MAX_HEADER_BYTES: usize = 12;

/// A batch in a packet. A packet has the newest first, and leaves none out between.
#[derive(Serialize, Deserialize)]
pub(super) struct Rider<'a> {
    /// Ticks before the packet's.
    age: i64,
    notes: &'a [u8],
}

impl Rider<'_> {
    /// The batches in a packet of `tick`, by which `written` had been written.
    pub fn batches(riders: &[Self], written: u64, tick: u64) -> impl Iterator<Item = Result<Batch, Fault>> {
        (1..).zip(riders).map(move |(back, rider)| {
            let place = written.checked_sub(back).zip(tick.checked_sub_signed(rider.age));
            let (index, tick) = place.ok_or_else(|| Fault::malformed("a batch is from before the first"))?;
            Ok(Batch { index, tick, notes: rider.notes.to_vec() })
        })
    }

    pub fn max_bytes(&self) -> usize {
        self.notes.len() + MAX_HEADER_BYTES
    }
}

#[derive(Debug)]
struct Waiting {
    batch: Batch,
    written_at: u64,
    rides: u64,
    /// The last packet that it rode in.
    packet: u64,
    has_arrived: bool,
}

#[derive(Debug, Default)]
pub(super) struct Outbox {
    written: u64,
    /// The newest, with none missing.
    waiting: VecDeque<Waiting>,
}

impl Outbox {
    pub fn written(&self) -> u64 {
        self.written
    }

    /// `may_ride` is false while the peer reads no packets.
    pub fn write(&mut self, channel: &mut Channel, (tick, notes): (u64, Vec<u8>), clock: u64, may_ride: bool) {
        let is_small = notes.len() + MAX_HEADER_BYTES <= MAX_RIDING_BYTES;
        let batch = Batch { index: self.written, tick, notes };
        self.written += 1;
        self.waiting.push_back(Waiting { batch, written_at: clock, rides: 0, packet: 0, has_arrived: false });
        if !(is_small && may_ride) {
            self.send_all(channel);
        }
    }

    pub fn send_all(&mut self, channel: &mut Channel) {
        self.waiting.drain(..).filter(|it| !it.has_arrived).for_each(|it| channel.queue(encode(&it.batch)));
    }

    /// The riders of the packet `sequence`, and their indices.
    pub fn board(&mut self, sequence: u64, tick: u64) -> (Vec<Rider<'_>>, Range<u64>) {
        let mut bytes = 0;
        let boarding = self.waiting.iter_mut().rev().take_while(|it| {
            bytes += it.batch.notes.len() + MAX_HEADER_BYTES;
            it.rides < REPEATS && !it.has_arrived && bytes <= MAX_RIDING_BYTES
        });
        let riders: Vec<_> = boarding
            .map(|it| {
                it.rides += 1;
                it.packet = sequence;
                Rider { age: tick.wrapping_sub(it.batch.tick) as i64, notes: &it.batch.notes }
            })
            .collect();
        let first = self.written - riders.len() as u64;
        (riders, first..self.written)
    }

    pub fn confirm(&mut self, indices: Range<u64>) {
        self.waiting.iter_mut().filter(|it| indices.contains(&it.batch.index)).for_each(|it| it.has_arrived = true);
    }

    /// Gives the channel those that packets have failed. The fate of every packet up to `settled` is known.
    pub fn resend(&mut self, channel: &mut Channel, settled: u64, clock: u64, second: u64) {
        let is_done = |it: &mut Waiting| {
            let age = clock - it.written_at;
            it.has_arrived || age > second || (age > REPEATS && it.packet <= settled)
        };
        while let Some(done) = self.waiting.pop_front_if(is_done) {
            if !done.has_arrived {
                channel.queue(encode(&done.batch));
            }
        }
    }
}
