//! A [`Transport`] over connections that live on a thread of their own.

use std::collections::BTreeMap;
use std::io;
use std::thread::JoinHandle;
use std::time::Duration;

use tokio::runtime::Runtime;
use tokio::sync::{mpsc, oneshot};

use super::peer::{CLOSED, Connection, Peer};
use crate::{Delivery, PeerId, Transport, TransportEvent};

/// How long a dropped transport waits for its goodbyes to go out.
const FAREWELL: Duration = Duration::from_millis(250);

/// A new peer, or why there is none.
pub type Arrival<C> = Result<Peer<C>, String>;

/// The peers, and the thread, which ends when this is dropped.
#[derive(Debug)]
pub struct Driver<C: Connection> {
    arrivals: mpsc::Receiver<Arrival<C>>,
    peers: BTreeMap<PeerId, Peer<C>>,
    /// Polling starts after this peer, so that a busy one cannot starve the rest.
    last_polled: PeerId,
    peers_seen: u64,
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

/// What a [`Driver`] runs on.
pub fn runtime() -> io::Result<Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

impl<C: Connection> Driver<C> {
    /// Runs `task`, which listens or dials, and at the end `farewell`, which closes the endpoint.
    pub fn start<F: Future<Output = ()> + Send + 'static>(
        runtime: Runtime,
        task: impl FnOnce(mpsc::Sender<Arrival<C>>) -> F,
        farewell: impl Future<Output = ()> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, arrivals) = mpsc::channel(16);
        runtime.spawn(task(sender));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("aboard-quic".into()).spawn(move || {
            runtime.block_on(async {
                let _ = stopped.await;
                let _ = tokio::time::timeout(FAREWELL, farewell).await;
            });
            // The system's lookup of a name cannot be cancelled, and the game is not to wait for it.
            runtime.shutdown_background();
        })?;
        let thread = Some((stop, thread));
        Ok(Self { arrivals, peers: BTreeMap::new(), last_polled: PeerId::new(0), peers_seen: 0, thread })
    }

    /// That of a peer which is connected.
    pub fn connection(&self, peer: PeerId) -> Option<&C> {
        self.peers.get(&peer).map(|peer| &peer.connection)
    }
}

impl<C: Connection> Transport for Driver<C> {
    fn poll(&mut self) -> Option<TransportEvent> {
        if let Ok(arrival) = self.arrivals.try_recv() {
            self.peers_seen += 1;
            let id = PeerId::new(self.peers_seen);
            return Some(match arrival {
                Ok(peer) => {
                    self.peers.insert(id, peer);
                    TransportEvent::Connected(id)
                }
                Err(reason) => TransportEvent::Disconnected(id, reason),
            });
        }
        let next = PeerId::new(self.last_polled.number() + 1);
        let mut poll = |(&id, peer): (&PeerId, &mut Peer<C>)| Some((id, peer.poll(id)?));
        let later = self.peers.range_mut(next..).find_map(&mut poll);
        let (id, event) = later.or_else(|| self.peers.range_mut(..next).find_map(poll))?;
        self.last_polled = id;
        if matches!(event, TransportEvent::Disconnected(..)) {
            self.peers.remove(&id);
        }
        Some(event)
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        if let Some(peer) = self.peers.get(&peer) {
            peer.send(delivery, message);
        }
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.peers.get(&peer).map_or(0, Peer::backlog)
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        self.peers.get(&peer)?.send_rate()
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        self.connection(peer)?.origin()
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        if let Some(peer) = self.peers.remove(&peer) {
            peer.close(reason);
        }
    }
}

impl<C: Connection> Drop for Driver<C> {
    fn drop(&mut self) {
        let waiting = std::iter::from_fn(|| self.arrivals.try_recv().ok()).flatten();
        waiting.chain(std::mem::take(&mut self.peers).into_values()).for_each(|peer| peer.close(CLOSED));
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
