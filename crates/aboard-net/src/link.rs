//! A network in memory, as bad as you like and the same on every run.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Conditions, Delivery, PeerId, Transport, TransportEvent};

const HOST: PeerId = PeerId::new(0);
/// Bounds the resends of one reliable message, which would never end on a link that loses everything.
const MAX_RESENDS: u32 = 64;
/// What IP, UDP and QUIC would add to a message.
const HEADER_BYTES: usize = 56;
/// The share of a line that is offered to the sender, which leaves room for those headers.
const OFFERED: f64 = 0.85;
const RESEND_TIMER: Duration = Duration::from_millis(10);

/// A seeded in-memory network between one host and any number of clients. Time passes only in
/// [`advance`](Self::advance).
///
/// ```
/// use aboard_net::{Conditions, Delivery, SimulatedLink, Transport, TransportEvent};
/// use std::time::Duration;
///
/// let link = SimulatedLink::new(7);
/// let (mut host, mut client) = (link.host(), link.connect());
/// let Some(TransportEvent::Connected(peer)) = host.poll() else { unreachable!() };
/// let Some(TransportEvent::Connected(server)) = client.poll() else { unreachable!() };
///
/// link.set_conditions(Conditions::default().latency(Duration::from_millis(75)));
/// client.send(server, Delivery::Reliable, b"ahoy");
/// assert_eq!(host.poll(), None);
/// link.advance(Duration::from_millis(75));
/// assert_eq!(host.poll(), Some(TransportEvent::Message(peer, Delivery::Reliable, b"ahoy".to_vec())));
/// ```
#[derive(Clone, Debug)]
pub struct SimulatedLink(Arc<Mutex<Network>>);

/// One end of a [`SimulatedLink`].
#[derive(Debug)]
pub struct LinkEnd {
    link: SimulatedLink,
    me: PeerId,
}

#[derive(Debug)]
struct Network {
    now: Duration,
    conditions: Conditions,
    random: fastrand::Rng,
    /// Numbers clients and events; the latter so that those due together keep their order.
    counter: u64,
    inboxes: BTreeMap<PeerId, BTreeMap<(Duration, u64), TransportEvent>>,
    /// By sender and receiver. A side that has closed, or has heard that the other did, has no route.
    routes: BTreeMap<(PeerId, PeerId), Route>,
}

#[derive(Debug, Default)]
struct Route {
    last_reliable_due: Duration,
    unread_reliable_bytes: usize,
    /// When the last message of each kind will have passed the bottleneck.
    reliable_clear: Duration,
    unreliable_clear: Duration,
}

impl Route {
    fn unreliable_share(&self, now: Duration) -> f64 {
        if self.reliable_clear > now { 0.5 } else { 1.0 }
    }
}

impl SimulatedLink {
    /// A perfect link, whose later losses and delays follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Network {
            now: Duration::ZERO,
            conditions: Conditions::default(),
            random: fastrand::Rng::with_seed(seed),
            counter: 0,
            inboxes: BTreeMap::new(),
            routes: BTreeMap::new(),
        })))
    }

    /// Sets how messages sent from now on are treated, in both directions.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.network().conditions = conditions;
    }

    /// The host's end.
    pub fn host(&self) -> LinkEnd {
        LinkEnd { link: self.clone(), me: HOST }
    }

    /// The end of a new client, connected at once.
    pub fn connect(&self) -> LinkEnd {
        let mut network = self.network();
        network.counter += 1;
        let (me, now) = (PeerId::new(network.counter), network.now);
        for (from, to) in [(me, HOST), (HOST, me)] {
            network.routes.insert((from, to), Route::default());
            network.post(to, now, TransportEvent::Connected(from));
        }
        LinkEnd { link: self.clone(), me }
    }

    /// Lets time pass.
    pub fn advance(&self, time: Duration) {
        let mut network = self.network();
        network.now = network.now.saturating_add(time);
    }

    fn network(&self) -> MutexGuard<'_, Network> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Network {
    fn post(&mut self, to: PeerId, due: Duration, event: TransportEvent) {
        self.counter += 1;
        self.inboxes.entry(to).or_default().insert((due, self.counter), event);
    }

    fn send_reliable(&mut self, from: PeerId, to: PeerId, message: &[u8]) {
        let resends = (0..MAX_RESENDS).take_while(|_| self.random.f64() < self.conditions.loss).count() as u32;
        let round_trip = self.conditions.latency.saturating_mul(2).saturating_add(RESEND_TIMER);
        let due = self
            .conditions
            .travel_time(&mut self.random)
            .saturating_add(round_trip.saturating_mul(resends))
            .saturating_add(self.now);
        let Some(route) = self.routes.get_mut(&(from, to)) else { return };
        let passing = self.conditions.bottleneck.map(|line| line.time_for(message.len() + HEADER_BYTES, 0.5));
        route.reliable_clear = route.reliable_clear.max(self.now).saturating_add(passing.unwrap_or_default());
        let due = due.saturating_add(route.reliable_clear - self.now).max(route.last_reliable_due);
        route.last_reliable_due = due;
        route.unread_reliable_bytes += message.len();
        self.post(to, due, TransportEvent::Message(from, Delivery::Reliable, message.to_vec()));
    }

    fn send_unreliable(&mut self, from: PeerId, to: PeerId, message: &[u8]) {
        let Some(route) = self.routes.get_mut(&(from, to)) else { return };
        let mut sent_at = self.now;
        if let Some(line) = self.conditions.bottleneck {
            if route.unreliable_clear.saturating_sub(self.now) > line.queue {
                return;
            }
            let passing = line.time_for(message.len() + HEADER_BYTES, route.unreliable_share(self.now));
            sent_at = route.unreliable_clear.max(self.now).saturating_add(passing);
            route.unreliable_clear = sent_at;
        }
        for time in self.conditions.fate(&mut self.random) {
            self.post(
                to,
                sent_at.saturating_add(time),
                TransportEvent::Message(from, Delivery::Unreliable, message.to_vec()),
            );
        }
    }
}

impl Transport for LinkEnd {
    fn poll(&mut self) -> Option<TransportEvent> {
        let network = &mut *self.link.network();
        let inbox = network.inboxes.get_mut(&self.me)?;
        loop {
            let event = inbox.first_entry().filter(|first| first.key().0 <= network.now)?.remove();
            let (TransportEvent::Connected(from)
            | TransportEvent::Message(from, ..)
            | TransportEvent::Disconnected(from, _)) = event;
            if !network.routes.contains_key(&(self.me, from)) {
                continue;
            }
            match &event {
                TransportEvent::Message(_, Delivery::Reliable, message) => {
                    network.routes.entry((from, self.me)).and_modify(|it| it.unread_reliable_bytes -= message.len());
                }
                TransportEvent::Disconnected(..) => drop(network.routes.remove(&(self.me, from))),
                _ => {}
            }
            return Some(event);
        }
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        match delivery {
            Delivery::Reliable => self.link.network().send_reliable(self.me, peer, message),
            Delivery::Unreliable => self.link.network().send_unreliable(self.me, peer, message),
        }
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.link.network().routes.get(&(self.me, peer)).map_or(0, |route| route.unread_reliable_bytes)
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        let network = self.link.network();
        let (line, route) = (network.conditions.bottleneck?, network.routes.get(&(self.me, peer))?);
        Some((line.bytes_per_second * route.unreliable_share(network.now) * OFFERED) as usize)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        let mut network = self.link.network();
        if network.routes.remove(&(self.me, peer)).is_some() {
            let due = network.now.saturating_add(network.conditions.latency);
            network.post(peer, due, TransportEvent::Disconnected(self.me, reason.to_owned()));
        }
    }
}
