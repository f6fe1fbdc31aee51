//! What a connection sends, within what the line carries.

use super::{Connection, Packet, SentPacket};
use crate::fault::encode;
use crate::stream::channel::{Channel, Datagram};
use crate::stream::codec::{Encoder, Run};
use crate::stream::outbox::Rider;
use crate::stream::{Key, Tracks};
use crate::{Fault, MAX_UNRELIABLE_BYTES, Transport};

/// A packet without its batches and poses, with every number at its longest.
const MAX_HEADER_BYTES: usize = 61;
/// When more moves than fits these, things take turns.
const MAX_PACKETS_PER_TICK: usize = 12;
/// What the layers below add to a datagram, about.
const DATAGRAM_OVERHEAD: f64 = 56.0;
/// A packet waits until the budget has this much for it, or a slow line would carry nothing but headers.
const MIN_PACKET_BYTES: f64 = 100.0;
const MAX_UNACKNOWLEDGED_PACKETS: usize = 1024;

impl Connection {
    /// Adds encoded notes to the timeline at `tick`.
    pub fn write_notes(&mut self, tick: u64, notes: Vec<u8>) {
        if !notes.is_empty() {
            self.outbox.write(&mut self.channel, (tick, notes), self.clock, self.round_trip.is_some());
        }
    }

    /// Ends the timeline, with every note written so far on its way.
    pub fn into_channel(mut self) -> Channel {
        self.outbox.send_all(&mut self.channel);
        self.channel
    }

    /// Sends one of the game's unreliable messages now. Poses make room for it.
    pub fn send_game_datagram(&mut self, transport: &mut dyn Transport, message: &[u8]) {
        let bytes = self.channel.send_datagram(transport, Datagram::Game, message);
        self.pay_for(bytes);
    }

    fn pay_for(&mut self, bytes: usize) {
        self.traffic.unreliable_bytes += bytes as u64;
        self.budget -= bytes as f64 + DATAGRAM_OVERHEAD;
    }

    /// Whether the line has no room for another datagram of the game's, even if poses wait for a packet or two.
    pub fn is_overdrawn(&self) -> bool {
        self.budget < -4.0 * MAX_UNRELIABLE_BYTES as f64
    }

    /// Sends the update of `tick`: the notes, and as many of the tracks that are due as the line has room for. `interval` gives
    /// the ticks between a track's updates, or none if the peer does not want it.
    pub fn send(
        &mut self,
        transport: &mut dyn Transport,
        tick: u64,
        tracks: &Tracks,
        interval: impl Fn(Key) -> Option<u64>,
        timeout_ticks: u64,
    ) -> Result<(), Fault> {
        self.outbox.resend(&mut self.channel, self.settled, self.clock, tracks.second);
        self.traffic.reliable_bytes += self.channel.flush(transport, tracks.second, timeout_ticks)? as u64;
        let rate = transport.send_rate(self.channel.peer).unwrap_or(usize::MAX);
        let income = rate as f64 / tracks.second as f64;
        self.budget = (self.budget + income).min(income + MIN_PACKET_BYTES + DATAGRAM_OVERHEAD);
        // A peer that is still loading the world would drop them.
        let is_listening = self.receipt.newest > 0;
        let runs =
            self.schedule.due(tracks, |key| interval(key).filter(|_| is_listening), [self.start, tick, self.clock]);
        let mut unsent = &runs[..];
        for place in 0..MAX_PACKETS_PER_TICK {
            if rate == 0 || self.budget < MIN_PACKET_BYTES + DATAGRAM_OVERHEAD || (place > 0 && unsent.is_empty()) {
                break;
            }
            unsent = &unsent[self.send_packet(transport, tick, unsent, place == 0)..];
        }
        self.clock += 1;
        self.receipt.held = self.receipt.held.saturating_add(1);
        // A peer that is still loading the world acknowledges nothing; the channel watches over that stage.
        let deaf = self.round_trip.is_some() && self.clock - self.last_acknowledged_at > timeout_ticks;
        if deaf { Err(Fault::NotReading) } else { Ok(()) }
    }

    /// Returns how many of `runs` fitted.
    fn send_packet(&mut self, transport: &mut dyn Transport, tick: u64, runs: &[Run], has_riders: bool) -> usize {
        self.sequence += 1;
        let (sequence, receipt, batches_written) = (self.sequence, self.receipt, self.outbox.written());
        let (riders, batches) = if has_riders { self.outbox.board(sequence, tick) } else { Default::default() };
        let riding_bytes: usize = riders.iter().map(Rider::max_bytes).sum();
        let mut encoder = Encoder::new(tick, MAX_UNRELIABLE_BYTES - MAX_HEADER_BYTES - riding_bytes);
        let room = (self.budget - DATAGRAM_OVERHEAD - riding_bytes as f64) as usize;
        let fitting = runs.iter().take_while(|run| encoder.bytes() <= room && encoder.push(run));
        let last_ticks: Vec<_> = fitting.map(|run| (run.key, run.last_tick)).collect();
        let (fitted, poses) = (last_ticks.len(), &encoder.finish());
        let packet = encode(&Packet { sequence, tick, receipt, batches_written, riders, runs: fitted as u16, poses });
        let bytes = self.channel.send_datagram(transport, Datagram::Timeline, &packet);
        self.pay_for(bytes);
        self.traffic.pose_bytes += poses.len() as u64;
        self.traffic.pose_updates += fitted as u64;
        last_ticks.iter().for_each(|&(key, _)| self.schedule.note_sent(key, self.clock));
        if self.unacknowledged.len() == MAX_UNACKNOWLEDGED_PACKETS {
            self.unacknowledged.pop_front();
        }
        let peer_tick = (self.newest_tick > self.start && !self.peer_is_paused()).then_some(self.newest_tick);
        self.unacknowledged.push_back(SentPacket { sequence, at: self.clock, peer_tick, last_ticks, batches });
        fitted
    }
}
