//! Both directions of the timeline between two peers.

mod sending;

use std::collections::VecDeque;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::channel::Channel;
use super::codec;
use super::journal::Journal;
use super::outbox::{Outbox, Rider};
use super::playhead::Playhead;
use super::receipt::Receipt;
use super::schedule::Schedule;
use super::track::{Key, Tracks};
use crate::fault::{append, decode, decode_all};
use crate::{Delivery, Fault};

/// Far beyond any game, and exact as an `f64`.
pub(crate) const MAX_TICK: u64 = 1 << 48;

#[derive(Serialize, Deserialize)]
struct Packet<'a> {
    /// From 1.
    sequence: u64,
    tick: u64,
    receipt: Receipt,
    batches_written: u64,
    #[serde(borrow)]
    riders: Vec<Rider<'a>>,
    runs: u16,
    poses: &'a [u8],
}

#[derive(Debug)]
struct SentPacket {
    sequence: u64,
    at: u64,
    /// The peer's newest tick then, if it was stepping.
    peer_tick: Option<u64>,
    last_ticks: Vec<(Key, u64)>,
    batches: Range<u64>,
}

/// What has been sent to one peer, not counting what the transport adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Bytes of reliable messages: the world on joining, then spawns, edits, parameters and the like.
    pub reliable_bytes: u64,
    /// Bytes of unreliable messages, poses included.
    pub unreliable_bytes: u64,
    /// Bytes that held poses.
    pub pose_bytes: u64,
    /// How many times a thing's pose was included in an update.
    pub pose_updates: u64,
}

#[derive(Debug)]
pub(crate) struct Connection {
    pub channel: Channel,
    /// The samples that the peer has sent.
    pub tracks: Tracks,
    pub traffic: Traffic,
    /// The tick at which both sides held the same world.
    start: u64,
    /// Counts calls of `send`. Unlike the world's tick it never jumps or waits.
    clock: u64,

    sequence: u64,
    unacknowledged: VecDeque<SentPacket>,
    last_acknowledged_at: u64,
    schedule: Schedule,
    outbox: Outbox,
    /// The newest packet that the peer has told of.
    settled: u64,
    /// Bytes of datagrams that may be sent now. It is negative after one that went past it.
    budget: f64,
    round_trip: Option<f64>,
    /// The same in the peer's ticks, which holds however often the game calls.
    peer_round_trip: Option<f64>,

    receipt: Receipt,
    newest_tick: u64,
    /// The clock when the newest tick was first heard of, and when last.
    newest_heard: [u64; 2],
    journal: Journal,
    playhead: Playhead,
}

impl Connection {
    pub fn new(channel: Channel, start: u64, second: u64) -> Self {
        Self {
            channel,
            tracks: Tracks::new(second),
            traffic: Traffic::default(),
            start,
            clock: 0,
            sequence: 0,
            unacknowledged: VecDeque::new(),
            last_acknowledged_at: 0,
            schedule: Schedule::default(),
            outbox: Outbox::default(),
            settled: 0,
            budget: 0.0,
            round_trip: None,
            peer_round_trip: None,
            receipt: Receipt::default(),
            newest_tick: start,
            newest_heard: [0; 2],
            journal: Journal::new(start),
            playhead: Playhead::new(start, second),
        }
    }

    /// Moves the start of a connection that has carried nothing yet.
    pub fn start_at(&mut self, start: u64) {
        (self.start, self.newest_tick) = (start, start);
        (self.journal, self.playhead) = (Journal::new(start), Playhead::new(start, self.tracks.second));
    }

    /// Smoothed, in ticks.
    pub fn round_trip(&self) -> Option<f64> {
        self.round_trip
    }

    /// How far ahead of the peer's newest tick a tick must be for word of it to arrive in time, whatever the jitter.
    /// It is known once the peer has stepped for a round trip.
    pub fn lead(&self) -> Option<f64> {
        Some(self.peer_round_trip? + self.playhead.cushion())
    }

    /// Ticks from another player's move to its being played here, if their link is like this one.
    pub fn delay_between_players(&self) -> f64 {
        self.lead().unwrap_or_default() + self.playhead.cushion()
    }

    /// The latest tick that the peer is known to have reached.
    pub fn newest_tick(&self) -> u64 {
        self.newest_tick
    }

    /// Whether the peer is heard and yet stays at one tick, which no outage explains.
    pub fn peer_is_paused(&self) -> bool {
        self.newest_heard[1] - self.newest_heard[0] > self.tracks.second / 4
    }

    /// Every note up to this tick has arrived.
    pub fn complete_tick(&self) -> u64 {
        self.journal.complete()
    }

    /// The peer's tick that is being played.
    pub fn time(&self) -> f64 {
        self.playhead.time()
    }

    /// Whether that moved on too little in this tick, for want of a few packets.
    pub fn is_starved(&self) -> bool {
        self.playhead.is_starved()
    }

    /// Takes in a whole message. Packets from after `horizon` are ignored.
    pub fn receive(&mut self, delivery: Delivery, message: &[u8], horizon: u64) -> Result<(), Fault> {
        let limits = self.channel.limits;
        if delivery == Delivery::Reliable {
            return self.journal.insert(decode(message)?, limits.pending_bytes);
        }
        let packet: Packet = decode(message)?;
        if packet.tick > MAX_TICK || packet.receipt.newest > self.sequence {
            return Err(Fault::malformed("a packet's numbers are out of range"));
        }
        // The baselines of a packet that is over a second late may be gone.
        if packet.tick > horizon || packet.tick + self.tracks.second < self.newest_tick {
            return Ok(());
        }
        codec::read(packet.poses, packet.runs, packet.tick, &mut self.tracks)?;
        if self.tracks.by_key.len() > limits.tracks {
            return Err(Fault::Flooding);
        }
        for batch in Rider::batches(&packet.riders, packet.batches_written, packet.tick) {
            self.journal.insert(batch?, limits.pending_bytes)?;
        }
        self.journal.claim(packet.batches_written, packet.tick);
        if packet.tick > self.newest_tick {
            (self.newest_tick, self.newest_heard) = (packet.tick, [self.clock; 2]);
        } else if packet.sequence > self.receipt.newest {
            self.newest_heard[1] = self.clock;
        }
        self.receipt.add(packet.sequence);
        self.take_receipt(packet.receipt, packet.tick);
        Ok(())
    }

    fn take_receipt(&mut self, receipt: Receipt, peer_tick: u64) {
        while let Some(sent) = self.unacknowledged.pop_front_if(|sent| sent.sequence <= receipt.newest) {
            if sent.sequence == receipt.newest {
                let measured = (self.clock - sent.at).saturating_sub(receipt.held.into()) as f64;
                smooth(&mut self.round_trip, measured);
                if let Some(then) = sent.peer_tick.filter(|&then| then < peer_tick) {
                    smooth(&mut self.peer_round_trip, (peer_tick - then).saturating_sub(receipt.held.into()) as f64);
                }
                self.last_acknowledged_at = self.clock;
            }
            if receipt.covers(sent.sequence) {
                sent.last_ticks.into_iter().for_each(|(key, tick)| self.schedule.acknowledge(key, tick));
                self.outbox.confirm(sent.batches);
            }
        }
        self.settled = self.settled.max(receipt.newest);
    }

    /// Moves play straight on to `tick`, unless it is past that.
    pub fn skip_to(&mut self, tick: u64) {
        self.playhead.skip_to(tick);
    }

    /// Moves play on by a tick, to no later than `limit` and no earlier than `floor`.
    pub fn advance(&mut self, limit: u64, floor: u64) {
        // Poses wait for the notes that belong to them, but no longer than a second.
        let floor = floor.max(self.newest_tick.saturating_sub(self.tracks.second)).min(limit);
        // Until the peer steps, nothing is known of the link.
        if self.newest_tick > self.start || floor > self.start {
            self.playhead.advance(self.newest_tick, self.journal.complete().min(limit), floor);
        }
    }

    /// The notes of the next batch written at or before `tick`, with the tick of that batch.
    pub fn take_notes<N: DeserializeOwned>(&mut self, tick: u64) -> Result<Option<(u64, Vec<N>)>, Fault> {
        self.journal.take_due(tick).map(|batch| Ok((batch.tick, decode_all(&batch.notes)?))).transpose()
    }

    /// The notes written at or before `tick` that have not been taken yet.
    pub fn peek_notes<N: DeserializeOwned>(&self, tick: u64) -> Result<Vec<N>, Fault> {
        let batches: Result<Vec<_>, _> = self.journal.due(tick).map(|batch| decode_all(&batch.notes)).collect();
        Ok(batches?.into_iter().flatten().collect())
    }

    /// While play stands still: offers each note that has arrived to `take`. Those that it gives back wait for their tick.
    pub fn sift_notes<N: Serialize + DeserializeOwned>(
        &mut self,
        mut take: impl FnMut(N) -> Result<Option<N>, Fault>,
    ) -> Result<(), Fault> {
        self.journal.sift(|notes| {
            let mut kept = Vec::new();
            for note in decode_all(notes)? {
                take(note)?.inspect(|note| append(&mut kept, note));
            }
            Ok(kept)
        })
    }
}

fn smooth(mean: &mut Option<f64>, measured: f64) {
    *mean = Some(mean.map_or(measured, |old| old + 0.1 * (measured - old)));
}
