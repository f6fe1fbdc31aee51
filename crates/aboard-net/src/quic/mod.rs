//! A [`Transport`] over QUIC: datagrams for unreliable messages, and one stream for reliable ones.

mod congestion;
mod connection;
mod identity;
mod invite;
mod relay;
mod tls;

use std::collections::BTreeMap;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use quinn::{Endpoint, EndpointConfig, ServerConfig, TokioRuntime};
use tokio::sync::{mpsc, oneshot};

use crate::{Delivery, PeerId, Transport, TransportEvent};
use connection::{Arrival, Peer};
pub use identity::{Identity, IdentityError};
pub use invite::{Invite, InviteError};
pub use relay::LossyRelay;

/// How long a dropped transport waits for its goodbyes to go out.
const FAREWELL: Duration = Duration::from_millis(250);

/// Why a [`Quic`] transport could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum QuicError {
    /// The socket could not be opened.
    #[error("cannot listen on {0}: {1}")]
    Bind(SocketAddr, io::Error),
    /// The invite's host name could not be looked up.
    #[error("cannot find the host {0}: {1}")]
    Resolve(String, io::Error),
    /// The system refused a thread or random numbers.
    #[error("cannot start the network: {0}")]
    Start(#[from] io::Error),
}

/// Encrypted play over UDP, with no account or service. It runs on a thread of its own, which ends when it is dropped.
///
/// ```
/// use aboard_net::Quic;
///
/// let (host, invite) = Quic::host("127.0.0.1:0".parse()?)?;
/// let text = invite.to_string(); // Send this to your friends.
/// let friend = Quic::join(&text.parse()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Quic {
    arrivals: mpsc::Receiver<Arrival>,
    peers: BTreeMap<PeerId, Peer>,
    /// Polling starts after this peer, so that a busy one cannot starve the rest.
    last_polled: PeerId,
    peers_seen: u64,
    thread: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Quic {
    /// Listens on `address` (port 0 takes any free port) with a fresh certificate and secret.
    ///
    /// The invite names the address listened on, or loopback if that is `0.0.0.0` or `::`. Use
    /// [`Invite::with_address`] when friends reach this machine by another.
    ///
    /// # Errors
    /// If the address is in use or is not this machine's.
    pub fn host(address: SocketAddr) -> Result<(Self, Invite), QuicError> {
        Self::host_as(address, &Identity::new()?)
    }

    /// The same with a stored identity, so that the invite is the same for the same address.
    ///
    /// # Errors
    /// As for [`host`](Self::host).
    pub fn host_as(address: SocketAddr, identity: &Identity) -> Result<(Self, Invite), QuicError> {
        let socket = bind(address)?;
        let (config, fingerprint) = tls::server_config(identity)?;
        let mut reachable = socket.local_addr()?;
        if reachable.ip().is_unspecified() {
            reachable.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        let secret = identity.secret;
        let invite = Invite { address: reachable.to_string(), fingerprint, secret };
        let quic = Self::start(socket, Some(config), move |end, arrivals| connection::listen(end, secret, arrivals))?;
        Ok((quic, invite))
    }

    /// Starts to connect to the host of `invite`. Blocks only to look up a host name.
    ///
    /// A host that does not answer, or is not the one in the invite, is reported later as a disconnection.
    ///
    /// # Errors
    /// If the host name is unknown or no socket can be opened.
    pub fn join(invite: &Invite) -> Result<Self, QuicError> {
        let host = (invite.address.to_socket_addrs())
            // Hosts listen on IPv4 unless told otherwise, while names such as `localhost` list IPv6 first.
            .and_then(|found| found.min_by_key(SocketAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into()))
            .map_err(|cause| QuicError::Resolve(invite.address.clone(), cause))?;
        let local = match host.ip() {
            ip if ip.is_loopback() => ip,
            ip if ip.is_ipv4() => Ipv4Addr::UNSPECIFIED.into(),
            _ => Ipv6Addr::UNSPECIFIED.into(),
        };
        let invite = invite.clone();
        Self::start(bind(SocketAddr::new(local, 0))?, None, move |endpoint, arrivals| async move {
            let arrival = connection::dial(&endpoint, host, &invite).await;
            // Fails only when the transport has been dropped.
            let _ = arrivals.send(arrival).await;
        })
    }

    fn start<F: Future<Output = ()> + Send + 'static>(
        socket: UdpSocket,
        server: Option<ServerConfig>,
        task: impl FnOnce(Endpoint, mpsc::Sender<Arrival>) -> F,
    ) -> Result<Self, QuicError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let endpoint = {
            let _inside = runtime.enter();
            Endpoint::new(EndpointConfig::default(), server, socket, Arc::new(TokioRuntime))?
        };
        let (sender, arrivals) = mpsc::channel(16);
        runtime.spawn(task(endpoint.clone(), sender));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("aboard-quic".into()).spawn(move || {
            runtime.block_on(async {
                let _ = stopped.await;
                endpoint.close(0u32.into(), b"the game has closed");
                let _ = tokio::time::timeout(FAREWELL, endpoint.wait_idle()).await;
            });
        })?;
        let thread = Some((stop, thread));
        Ok(Self { arrivals, peers: BTreeMap::new(), last_polled: PeerId::new(0), peers_seen: 0, thread })
    }
}

fn bind(address: SocketAddr) -> Result<UdpSocket, QuicError> {
    UdpSocket::bind(address).map_err(|cause| QuicError::Bind(address, cause))
}

impl Transport for Quic {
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
        let mut poll = |(&id, peer): (&PeerId, &mut Peer)| Some((id, peer.poll(id)?));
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
        self.peers.get(&peer).map(Peer::send_rate)
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        self.peers.get(&peer).map(Peer::origin)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        if let Some(peer) = self.peers.remove(&peer) {
            peer.close(reason);
        }
    }
}

impl Drop for Quic {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
