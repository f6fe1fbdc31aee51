//! Co-op for `aboard` with no open port: a [`Transport`] over [iroh](https://www.iroh.computer).
//!
//! Peers meet at a relay, punch through their routers, and keep to the relay where that fails.
//!
//! ```no_run
//! use aboard_iroh::{Iroh, Relays};
//! use aboard_net::{Client, ClientSettings, Host, HostSettings};
//!
//! let (iroh, invite) = Iroh::host(&Relays::public())?;
//! let host = Host::new(iroh, HostSettings::default());
//! let line = invite.to_string(); // Send this to your friends.
//!
//! let client = Client::new(Iroh::join(&line.parse()?)?, ClientSettings::default());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod connection;
mod controller;
mod endpoint;
mod error;
mod invite;
mod options;
mod relays;
mod routes;

use std::net::SocketAddr;

use aboard_net::quic_parts::{self, Driver};
use aboard_net::{Delivery, Identity, PeerId, Transport, TransportEvent};

use self::connection::Line;
use self::endpoint::Role;
pub use self::error::IrohError;
pub use self::invite::{Invite, InviteError};
pub use self::options::Options;
pub use self::relays::{Relays, RelaysError};
pub use self::routes::{Route, Routes};

/// Encrypted play between peers that need not be reachable. It runs on a thread of its own, which ends when it is dropped.
#[derive(Debug)]
pub struct Iroh {
    driver: Driver<Line>,
    routes: Routes,
    addresses: Vec<SocketAddr>,
}

impl Iroh {
    /// Hosts with a fresh identity. It blocks until one of the relays has answered, which takes a few round trips, or 3 s where UDP is blocked.
    ///
    /// # Errors
    /// If none answers within 10 s.
    pub fn host(relays: &Relays) -> Result<(Self, Invite), IrohError> {
        Self::host_with(relays, &Options::default())
    }

    /// The same with options.
    ///
    /// # Errors
    /// As for [`host`](Self::host), or if the address to bind is in use.
    pub fn host_with(relays: &Relays, options: &Options) -> Result<(Self, Invite), IrohError> {
        let identity = options.identity.clone().map_or_else(Identity::new, Ok).map_err(IrohError::start)?;
        let (key, secret) = quic_parts::keys_for_iroh(&identity);
        let runtime = quic_parts::runtime().map_err(IrohError::start)?;
        let endpoint = match endpoint::block_on(&runtime, endpoint::open_as_host(key, relays, options)) {
            Ok(endpoint) => endpoint,
            Err(error) => {
                runtime.shutdown_background();
                return Err(error);
            }
        };
        let invite = Invite { host: endpoint.id(), secret, relays: relays.clone(), address: None };
        if relays.map().len() > 1 {
            runtime.spawn(endpoint::keep_a_relay(endpoint.clone()));
        }
        let (addresses, listener) = (endpoint.bound_sockets(), endpoint.clone());
        let listen = |arrivals| connection::listen(listener, secret, arrivals);
        let driver = Driver::start(runtime, listen, async move { endpoint.close().await }).map_err(IrohError::start)?;
        Ok((Self { driver, routes: Routes::default(), addresses }, invite))
    }

    /// Starts to connect to the host of `invite`, by the relays that it names. It waits for nothing on the network.
    ///
    /// A relay or a host that does not answer within 10 s, or a wrong secret, is reported later as a disconnection.
    ///
    /// # Errors
    /// If no socket or thread can be had.
    pub fn join(invite: &Invite) -> Result<Self, IrohError> {
        Self::join_with(invite, &Options::default())
    }

    /// The same with options.
    ///
    /// # Errors
    /// As for [`join`](Self::join).
    pub fn join_with(invite: &Invite, options: &Options) -> Result<Self, IrohError> {
        let runtime = quic_parts::runtime().map_err(IrohError::start)?;
        let endpoint = endpoint::block_on(&runtime, endpoint::open(Role::Client, &invite.relays, options))?;
        let (addresses, dialling) =
            (endpoint.bound_sockets(), connection::dial(endpoint.clone(), invite.clone(), options.timeout));
        let dial = |arrivals: connection::Arrivals| async move { drop(arrivals.send(dialling.await).await) };
        let driver = Driver::start(runtime, dial, async move { endpoint.close().await }).map_err(IrohError::start)?;
        Ok(Self { driver, routes: Routes::default(), addresses })
    }

    /// Tells how each peer is reached, also after this has been given to a host or a client.
    pub fn routes(&self) -> Routes {
        self.routes.clone()
    }

    /// Where its UDP sockets are bound.
    pub fn local_addresses(&self) -> &[SocketAddr] {
        &self.addresses
    }
}

impl Transport for Iroh {
    fn poll(&mut self) -> Option<TransportEvent> {
        let event = self.driver.poll()?;
        if let TransportEvent::Connected(peer) = event {
            self.routes.add(peer, self.driver.connection(peer)?);
        }
        Some(event)
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        self.driver.send(peer, delivery, message);
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.driver.backlog(peer)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.driver.disconnect(peer, reason);
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        self.driver.send_rate(peer)
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        self.driver.origin(peer)
    }
}

/// The manual's code runs as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/iroh.md")]
struct Manual;
