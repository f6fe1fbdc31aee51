//! A [`Transport`] on the few calls of [`Sockets`].

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use aboard_net::{Delivery, MAX_RELIABLE_BYTES, PeerId, Transport, TransportEvent};

use crate::sockets::{Account, Ending, Knock, Sockets, State};

// A message's first byte. `steamworks` panics on a flag that it does not know, so a message's flags are never read.
const RELIABLE: u8 = 0;
const UNRELIABLE: u8 = 1;
const GOODBYE: u8 = 2;

const CLOSED: &str = "the game has closed";
const MAX_REASON_BYTES: usize = 800;
/// A lobby's new member may knock before the host's Steam has heard of it.
const PATIENCE: Duration = Duration::from_secs(3);
const MAX_REQUESTS: usize = 256;
/// Steam sends poses and reliable messages from one queue, so that holds only about this many seconds of the latter.
const QUEUE_SECONDS: f64 = 0.04;
/// Half of Steam's default buffer, so that a goodbye always fits.
const MAX_BUFFERED: usize = 256 << 10;
/// Of Steam's rate, what is offered for poses: alone, and beside a download.
const SHARES: [f64; 2] = [0.85, 0.4];

type Allows = Box<dyn FnMut(Account) -> bool + Send>;

pub(crate) struct Session<S: Sockets> {
    sockets: S,
    allows: Allows,
    /// Each with when it came.
    requests: Vec<(S::Request, Account, Instant)>,
    peers: BTreeMap<PeerId, Peer<S>>,
    peers_seen: u64,
    /// Polling starts after this peer, so that a busy one cannot starve the rest.
    last_polled: PeerId,
}

struct Peer<S: Sockets> {
    connection: S::Connection,
    account: Option<Account>,
    is_announced: bool,
    /// Reliable messages that Steam has yet to be given, and their bytes.
    outbox: VecDeque<Vec<u8>>,
    queued: usize,
}

impl<S: Sockets> Session<S> {
    pub fn host(sockets: S, allows: Allows) -> Self {
        let last_polled = PeerId::new(0);
        Self { sockets, allows, requests: Vec::new(), peers: BTreeMap::new(), peers_seen: 0, last_polled }
    }

    pub fn client(sockets: S, connection: S::Connection) -> Self {
        let mut session = Self::host(sockets, Box::new(|_| false));
        session.add(connection, None);
        session
    }

    fn add(&mut self, connection: S::Connection, account: Option<Account>) {
        self.peers_seen += 1;
        let peer = Peer { connection, account, is_announced: false, outbox: VecDeque::new(), queued: 0 };
        self.peers.insert(PeerId::new(self.peers_seen), peer);
    }

    fn answer_knocks(&mut self) {
        let now = self.sockets.now();
        while let Some(knock) = self.sockets.knock() {
            match knock {
                Knock::Request(request, _) if self.requests.len() >= MAX_REQUESTS => self.sockets.refuse(request),
                Knock::Request(request, account) => self.requests.push((request, account, now)),
                Knock::Connected(connection, account) => self.add(connection, Some(account)),
            }
        }
        for (request, account, since) in std::mem::take(&mut self.requests) {
            if (self.allows)(account) {
                self.sockets.accept(request);
            } else if now - since > PATIENCE {
                self.sockets.refuse(request);
            } else {
                self.requests.push((request, account, since));
            }
        }
    }

    fn next_event(&mut self) -> Option<TransportEvent> {
        let next = PeerId::new(self.last_polled.number() + 1);
        let mut poll = |(&id, peer): (&PeerId, &mut Peer<S>)| Some((id, peer.poll(&mut self.sockets, id)?));
        let later = self.peers.range_mut(next..).find_map(&mut poll);
        let (id, event) = later.or_else(|| self.peers.range_mut(..next).find_map(poll))?;
        self.last_polled = id;
        if let TransportEvent::Disconnected(_, reason) = &event {
            self.disconnect(id, reason);
        }
        Some(event)
    }
}

impl<S: Sockets> Peer<S> {
    fn poll(&mut self, sockets: &mut S, id: PeerId) -> Option<TransportEvent> {
        // The state is read first, so that all that came before the end is still taken.
        let state = sockets.state(&self.connection);
        if !self.is_announced && state == State::Connected {
            self.is_announced = true;
            return Some(TransportEvent::Connected(id));
        }
        let message = if state == State::Connecting { None } else { sockets.receive(&mut self.connection) };
        let reason = match (message.as_deref(), state) {
            (Some([GOODBYE, words @ ..]), _) => {
                String::from_utf8_lossy(&words[..words.len().min(MAX_REASON_BYTES)]).into_owned()
            }
            (Some(_), _) if !self.is_announced => return None,
            (Some([kind @ (RELIABLE | UNRELIABLE), bytes @ ..]), _) if bytes.len() <= MAX_RELIABLE_BYTES => {
                let delivery = if *kind == RELIABLE { Delivery::Reliable } else { Delivery::Unreliable };
                return Some(TransportEvent::Message(id, delivery, bytes.to_vec()));
            }
            (Some(_), _) => "a message was too long, or not of this game".into(),
            (None, State::Ended(ending)) => describe(ending),
            (None, _) => return None,
        };
        Some(TransportEvent::Disconnected(id, reason))
    }

    /// Gives Steam what it will send soon. What it does not take is kept for later.
    fn feed(&mut self, sockets: &mut S) {
        while let Some(message) = self.outbox.front() {
            let queues = sockets.queues(&self.connection);
            let has_room = queues.unsent_reliable as f64 <= QUEUE_SECONDS * queues.rate as f64
                && queues.unsent + queues.unacknowledged < MAX_BUFFERED;
            if !has_room || sockets.send(&self.connection, Delivery::Reliable, message).is_err() {
                return;
            }
            self.queued -= message.len();
            self.outbox.pop_front();
        }
    }
}

fn describe(ending: Ending) -> String {
    match ending {
        Ending::Closed => CLOSED.into(),
        Ending::Refused => "the host has not let this account in".into(),
        Ending::TimedOut => "the other side does not answer".into(),
        Ending::Offline => "Steam is offline".into(),
        Ending::Other(name) => format!("Steam has lost the connection: {name}"),
    }
}

fn tagged(kind: u8, bytes: &[u8]) -> Vec<u8> {
    [&[kind], bytes].concat()
}

impl<S: Sockets> Transport for Session<S> {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.next_event().or_else(|| {
            self.peers.values_mut().for_each(|peer| peer.feed(&mut self.sockets));
            self.answer_knocks();
            self.next_event()
        })
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        let Some(peer) = self.peers.get_mut(&peer) else { return };
        if delivery == Delivery::Unreliable {
            self.sockets.send(&peer.connection, delivery, &tagged(UNRELIABLE, message)).ok();
        } else {
            peer.queued += 1 + message.len();
            peer.outbox.push_back(tagged(RELIABLE, message));
            peer.feed(&mut self.sockets);
        }
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.peers.get(&peer).map_or(0, |peer| {
            let queues = self.sockets.queues(&peer.connection);
            peer.queued + queues.unsent_reliable + queues.unacknowledged
        })
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        let Some(Peer { connection, .. }) = self.peers.remove(&peer) else { return };
        let words = &reason.as_bytes()[..reason.floor_char_boundary(MAX_REASON_BYTES)];
        self.sockets.send(&connection, Delivery::Reliable, &tagged(GOODBYE, words)).ok();
        self.sockets.close(connection);
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        let peer = self.peers.get(&peer)?;
        let share = SHARES[usize::from(!peer.outbox.is_empty())];
        Some((share * self.sockets.queues(&peer.connection).rate as f64) as usize)
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        Some(format!("steam:{}", self.peers.get(&peer)?.account?))
    }
}

impl<S: Sockets> Drop for Session<S> {
    fn drop(&mut self) {
        Vec::from_iter(self.peers.keys().copied()).into_iter().for_each(|peer| self.disconnect(peer, CLOSED));
    }
}
