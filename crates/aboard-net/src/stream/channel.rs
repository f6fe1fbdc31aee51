//! Reliable messages of any length, with limits on what a peer may send and leave unread.

use std::collections::VecDeque;

use crate::{Delivery, Fault, MAX_RELIABLE_BYTES, MAX_UNRELIABLE_BYTES, PeerId, Transport};

/// How much is handed to the transport before it has to catch up.
const WINDOW_BYTES: usize = 256 << 10;
/// How much may wait behind the message being sent, which can be a whole world.
const MAX_QUEUED_BYTES: usize = 32 << 20;
/// Every message is charged this much more than its length, so that a flood of empty ones is a flood too.
pub(super) const OVERHEAD_BYTES: usize = 64;

/// The first byte of a reliable piece. `MORE` is followed by the length of the whole message.
const LAST: u8 = 0;
const MORE: u8 = 1;
const RESTART: u8 = 2;
const MAX_PIECE_BYTES: usize = MAX_RELIABLE_BYTES - 5;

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

/// What a datagram holds. Its first byte has this and the channel's epoch.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Datagram {
    Timeline,
    /// One of the game's own messages.
    Game,
}

/// What a delivery amounts to.
#[derive(Debug)]
pub(crate) enum Arrival {
    /// A piece, a sign of life, or something from before a restart.
    Nothing,
    Timeline(Delivery, Vec<u8>),
    Game(Vec<u8>),
    /// The peer has left its timeline, and a new one will begin. Answer with [`Channel::follow_restart`].
    Restart,
}

#[derive(Debug)]
enum Outgoing {
    Message(Vec<u8>),
    /// The place of a message that is not ready. Nothing passes it.
    Awaited,
    Restart,
}

#[derive(Debug)]
pub(crate) struct Channel {
    pub peer: PeerId,
    pub(super) limits: Limits,
    queue: VecDeque<Outgoing>,
    queued_bytes: usize,
    /// How much of the queue's first message has gone.
    sent_of_first: usize,
    partial: Vec<u8>,
    expected_bytes: usize,
    /// Counts restarts, so that a datagram of an old timeline is not taken for one of the new.
    epoch: u8,
    unanswered_restarts: u32,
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
            sent_of_first: 0,
            partial: Vec::new(),
            expected_bytes: 0,
            epoch: 0,
            unanswered_restarts: 0,
            allowance: limits.burst_bytes,
            silent_ticks: 0,
            blocked_ticks: 0,
        }
    }

    pub fn queue(&mut self, message: Vec<u8>) {
        self.queued_bytes += message.len();
        self.queue.push_back(Outgoing::Message(message));
    }

    /// Keeps a place in the queue for a message that is not ready yet.
    pub fn hold(&mut self) {
        self.queue.push_back(Outgoing::Awaited);
    }

    pub fn release(&mut self, message: Vec<u8>) {
        if let Some(place) = self.awaited() {
            self.queued_bytes += message.len();
            self.queue[place] = Outgoing::Message(message);
        }
    }

    fn awaited(&self) -> Option<usize> {
        self.queue.iter().position(|outgoing| matches!(outgoing, Outgoing::Awaited))
    }

    /// Ends the timeline. Whatever the peer sends before it knows is dropped.
    pub fn restart(&mut self) {
        let never_sent = self.queue.split_off(self.awaited().unwrap_or(self.queue.len()));
        self.queued_bytes -= never_sent.iter().map(Outgoing::len).sum::<usize>();
        self.unanswered_restarts += 1;
        self.follow_restart();
    }

    pub fn follow_restart(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
        self.partial.clear();
        self.queue.push_back(Outgoing::Restart);
    }

    pub fn silent_ticks(&self) -> u64 {
        self.silent_ticks
    }

    /// Bytes that wait behind the message being sent.
    pub fn waiting_bytes(&self) -> usize {
        self.queued_bytes - self.queue.front().map_or(0, Outgoing::len)
    }

    /// The share that has come of a long message.
    pub fn progress(&self) -> f64 {
        self.partial.len() as f64 / self.expected_bytes.max(self.partial.len()).max(1) as f64
    }

    /// Takes in what the transport delivered.
    pub fn receive(&mut self, delivery: Delivery, bytes: &[u8]) -> Result<Arrival, Fault> {
        self.silent_ticks = 0;
        let limit = if delivery == Delivery::Reliable { MAX_RELIABLE_BYTES } else { MAX_UNRELIABLE_BYTES };
        if bytes.len() > limit {
            return Err(Fault::Oversized(limit));
        }
        self.allowance = self.allowance.checked_sub(bytes.len() + OVERHEAD_BYTES).ok_or(Fault::Flooding)?;
        if delivery == Delivery::Reliable {
            return self.receive_piece(bytes);
        }
        Ok(match bytes {
            [first, rest @ ..] if *first == self.mark(Datagram::Timeline) => Arrival::Timeline(delivery, rest.to_vec()),
            [first, rest @ ..] if *first == self.mark(Datagram::Game) => Arrival::Game(rest.to_vec()),
            _ => Arrival::Nothing,
        })
    }

    fn receive_piece(&mut self, bytes: &[u8]) -> Result<Arrival, Fault> {
        if self.unanswered_restarts > 0 {
            self.unanswered_restarts -= u32::from(bytes == [RESTART]);
            return Ok(Arrival::Nothing);
        }
        let (piece, is_last) = match *bytes {
            [RESTART] => return Ok(Arrival::Restart),
            [LAST, ref piece @ ..] => (piece, true),
            [MORE, a, b, c, d, ref piece @ ..] => {
                self.expected_bytes = u32::from_le_bytes([a, b, c, d]) as usize;
                (piece, false)
            }
            _ => return Err(Fault::malformed("an unknown kind of piece")),
        };
        if self.expected_bytes.max(self.partial.len() + piece.len()) > self.limits.message_bytes {
            return Err(Fault::Oversized(self.limits.message_bytes));
        }
        self.partial.extend(piece);
        Ok(if is_last {
            Arrival::Timeline(Delivery::Reliable, std::mem::take(&mut self.partial))
        } else {
            Arrival::Nothing
        })
    }

    fn mark(&self, kind: Datagram) -> u8 {
        self.epoch << 1 | kind as u8
    }

    /// Returns the bytes sent.
    pub fn send_datagram(&self, transport: &mut dyn Transport, kind: Datagram, bytes: &[u8]) -> usize {
        transport.send(self.peer, Delivery::Unreliable, &[&[self.mark(kind)], bytes].concat());
        1 + bytes.len()
    }

    /// Sends what the transport has room for, and lets one tick pass. Returns the bytes sent.
    pub fn flush(&mut self, transport: &mut dyn Transport, second: u64, timeout_ticks: u64) -> Result<usize, Fault> {
        // At very high tick rates the packets that every tick brings would otherwise use up the allowance.
        let income = (self.limits.bytes_per_second / second as usize).max(8 * OVERHEAD_BYTES);
        self.allowance = (self.allowance + income).min(self.limits.burst_bytes);
        let room = WINDOW_BYTES.saturating_sub(transport.backlog(self.peer));
        let mut sent = 0;
        while sent < room
            && let Some(piece) = self.next_piece()
        {
            transport.send(self.peer, Delivery::Reliable, &piece);
            sent += piece.len();
        }
        self.blocked_ticks = if room == 0 { self.blocked_ticks + 1 } else { 0 };
        self.silent_ticks += 1;
        if self.blocked_ticks > timeout_ticks || self.waiting_bytes() > MAX_QUEUED_BYTES {
            return Err(Fault::NotReading);
        }
        if self.silent_ticks > timeout_ticks { Err(Fault::Silent) } else { Ok(sent) }
    }

    fn next_piece(&mut self) -> Option<Vec<u8>> {
        let piece = match self.queue.front()? {
            Outgoing::Awaited => return None,
            Outgoing::Restart => vec![RESTART],
            Outgoing::Message(message) => {
                let rest = &message[self.sent_of_first..];
                if rest.len() > MAX_PIECE_BYTES {
                    self.sent_of_first += MAX_PIECE_BYTES;
                    return Some(
                        [&[MORE][..], &(message.len() as u32).to_le_bytes(), &rest[..MAX_PIECE_BYTES]].concat(),
                    );
                }
                [&[LAST], rest].concat()
            }
        };
        self.queued_bytes -= self.queue.pop_front()?.len();
        self.sent_of_first = 0;
        Some(piece)
    }
}

impl Outgoing {
    fn len(&self) -> usize {
        if let Self::Message(bytes) = self { bytes.len() } else { 0 }
    }
}
