//! A [`Transport`] over QUIC: datagrams for unreliable messages, and one stream for reliable ones.

mod congestion;
mod connection;
mod controller;
mod driver;
mod identity;
mod invite;
mod peer;
mod relay;
mod tls;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::Arc;

use quinn::{Endpoint, EndpointConfig, ServerConfig, TokioRuntime};
use tokio::sync::mpsc;

use crate::{Delivery, PeerId, Transport, TransportEvent};
use connection::Quinn;
use driver::{Arrival, Driver};
pub use identity::{Identity, IdentityError};
pub use invite::{Invite, InviteError};
pub use relay::LossyRelay;

/// What `aboard-iroh` shares with [`Quic`]. It is not part of the promised API.
#[doc(hidden)]
pub mod quic_parts {
    pub use super::congestion::DelayController;
    pub use super::driver::{Arrival, Driver, runtime};
    pub use super::identity::keys_for_iroh;
    pub use super::invite::{Secret, after_scheme};
    pub use super::peer::*;
}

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
pub struct Quic(Driver<Quinn>);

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
        task: impl FnOnce(Endpoint, mpsc::Sender<Arrival<Quinn>>) -> F,
    ) -> Result<Self, QuicError> {
        let runtime = driver::runtime()?;
        let endpoint = {
            let _inside = runtime.enter();
            Endpoint::new(EndpointConfig::default(), server, socket, Arc::new(TokioRuntime))?
        };
        let working = endpoint.clone();
        let farewell = async move {
            endpoint.close(0u32.into(), peer::CLOSED.as_bytes());
            endpoint.wait_idle().await;
        };
        Ok(Self(Driver::start(runtime, |arrivals| task(working, arrivals), farewell)?))
    }
}

fn bind(address: SocketAddr) -> Result<UdpSocket, QuicError> {
    UdpSocket::bind(address).map_err(|cause| QuicError::Bind(address, cause))
}

impl Transport for Quic {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.0.poll()
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        self.0.send(peer, delivery, message);
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.0.backlog(peer)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.0.disconnect(peer, reason);
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        self.0.send_rate(peer)
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        self.0.origin(peer)
    }
}
