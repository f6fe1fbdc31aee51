//! Reliable messages of any length, with limits on what a peer may send and leave unread.

use std::collections::VecDeque;

use crate::{Delivery, Fault, MAX_RELIABLE_BYTES, MAX_UNRELIABLE_BYTES, PeerId, Transport};

/// How much is handed to the transport before it has to catch up.
const WINDOW_BYTES: usize = 256 << 10;
/// How much may wait behind the message being sent, which can be a whole world.
const MAX_QUEUED_BYTES: usize = 32 << 20;
/// Every message is charged this much more than its length, so that a flood of empty ones is a flood too.
pub(super) const OVERHEAD_BYTES: usize = 64;

/// What one side accepts from the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub message_bytes: usize,
    /// Received and not yet played.
    pub pending_bytes: usize,
    pub bytes_per_second: usize,
    pub burst_bytes: usize,
    pub tracks: usize,
}

impl Limits {
    pub const FROM_CLIENT: Self = Self {
        message_bytes: 512 << 10,
        pending_bytes: 4 << 20,
        bytes_per_second: 128 << 10,
        burst_bytes: 1 << 20,
        tracks: 256,
    };
    pub const FROM_HOST: Self = Self {
        message_bytes: 128 << 20,
        pending_bytes: 256 << 20,
        bytes_per_second: 1 << 30,
        burst_bytes: 1 << 30,
        tracks: 1 << 18,
    };
}

#[derive(Debug)]
pub(crate) struct Channel {
    pub peer: PeerId,
    pub(super) limits: Limits,
    queue: VecDeque<Vec<u8>>,
    queued_bytes: usize,
    is_held: bool,
    /// How much of the queue's first message has gone.
    sent_of_first: usize,
    partial: Vec<u8>,
    allowance: usize,
    silent_ticks: u64,
    blocked_ticks: u64,
}

impl Channel {
    pub fn new(peer: PeerId, limits: Limits) -> Self {
        Self {
            peer,
            limits,
            queue: VecDeque::new(),
            queued_bytes: 0,
            is_held: false,
            sent_of_first: 0,
            partial: Vec::new(),
            allowance: limits.burst_bytes,
            silent_ticks: 0,
            blocked_ticks: 0,
        }
    }

    pub fn queue(&mut self, message: Vec<u8>) {
        self.queued_bytes += message.len();
        self.queue.push_back(message);
    }

    /// Keeps a channel that has sent nothing yet from sending, until its first message is ready.
    pub fn hold(&mut self) {
        self.is_held = true;
    }

    pub fn release(&mut self, first: Vec<u8>) {
        (self.is_held, self.queued_bytes) = (false, self.queued_bytes + first.len());
        self.queue.push_front(first);
    }

    pub fn silent_ticks(&self) -> u64 {
        self.silent_ticks
    }

    /// Takes in what the transport delivered, and returns the message that it completes.
    pub fn receive(&mut self, delivery: Delivery, bytes: Vec<u8>) -> Result<Option<Vec<u8>>, Fault> {
        self.silent_ticks = 0;
        let limit = if delivery == Delivery::Reliable { MAX_RELIABLE_BYTES } else { MAX_UNRELIABLE_BYTES };
        if bytes.len() > limit {
            return Err(Fault::Oversized(limit));
        }
        self.allowance = self.allowance.checked_sub(bytes.len() + OVERHEAD_BYTES).ok_or(Fault::Flooding)?;
        if delivery == Delivery::Unreliable {
            return Ok(Some(bytes));
        }
        let [more @ (0 | 1), piece @ ..] = &bytes[..] else { return Err(Fault::malformed("an unknown kind of piece")) };
        if self.partial.len() + piece.len() > self.limits.message_bytes {
            return Err(Fault::Oversized(self.limits.message_bytes));
        }
        self.partial.extend(piece);
        Ok((*more == 0).then(|| std::mem::take(&mut self.partial)))
    }

    /// Sends what the transport has room for, and lets one tick pass. Returns the bytes sent.
    pub fn flush(&mut self, transport: &mut dyn Transport, second: u64, timeout_ticks: u64) -> Result<usize, Fault> {
        // At very high tick rates the packets that every tick brings would otherwise use up the allowance.
        let income = (self.limits.bytes_per_second / second as usize).max(8 * OVERHEAD_BYTES);
        self.allowance = (self.allowance + income).min(self.limits.burst_bytes);
        let room = WINDOW_BYTES.saturating_sub(transport.backlog(self.peer));
        let mut sent = 0;
        while sent < room
            && !self.is_held
            && let Some(first) = self.queue.front()
        {
            let end = first.len().min(self.sent_of_first + MAX_RELIABLE_BYTES - 1);
            let piece = [&[u8::from(end < first.len())], &first[self.sent_of_first..end]].concat();
            transport.send(self.peer, Delivery::Reliable, &piece);
            sent += piece.len();
            self.sent_of_first = end;
            if end == first.len() {
                self.queued_bytes -= end;
                self.sent_of_first = 0;
                self.queue.pop_front();
            }
        }
        self.blocked_ticks = if room == 0 { self.blocked_ticks + 1 } else { 0 };
        self.silent_ticks += 1;
        let waiting_bytes = self.queued_bytes - self.queue.front().map_or(0, Vec::len);
        if self.blocked_ticks > timeout_ticks || waiting_bytes > MAX_QUEUED_BYTES {
            return Err(Fault::NotReading);
        }
        if self.silent_ticks > timeout_ticks { Err(Fault::Silent) } else { Ok(sent) }
    }
}
