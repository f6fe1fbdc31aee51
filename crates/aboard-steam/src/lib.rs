//! Co-op for `aboard` over Steam's networking sockets.
//!
//! **This has not been run against Steam**, only against a stand-in for the calls that it makes. The example `conformance` checks it
//! on a machine where Steam runs, and `lobby` hosts a lobby and joins by a friend's invite.
//!
//! The game calls [`steamworks::Client::run_callbacks`] in each frame, as any game on Steam does. Without that a host hears of nobody.

mod session;
mod sockets;
#[cfg(test)]
mod stand_in;
#[cfg(test)]
mod tests;
mod valve;

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use aboard_net::{Delivery, PeerId, Transport, TransportEvent};
pub use steamworks;
use steamworks::networking_sockets::{ListenSocket, NetConnection};
use steamworks::networking_types::NetworkingIdentity;
use steamworks::{Client, LobbyId, SteamAPIInitError, SteamId};

use self::session::Session;
use self::valve::Valve;

/// The virtual port of [`Steam::host`] and [`Steam::join`].
const PORT: i32 = 0;

/// Why Steam, or a [`Steam`] transport, could not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SteamError {
    /// With Steam's own words.
    #[error("Steam is not running, or does not know this game: {0}")]
    NotRunning(String),
    /// With Steam's own words.
    #[error("Steam is out of date: {0}")]
    OutOfDate(String),
    /// Steam gave no socket.
    #[error("Steam refused to listen; this game may be hosting already")]
    Listen,
    /// Steam gave no connection.
    #[error("Steam refused to connect to that account")]
    Connect,
}

/// Starts Steam's library, as [`Client::init`] does, and has it look for Valve's relays ahead of need.
///
/// # Errors
/// If Steam is not running, or the game was neither started by it nor has a `steam_appid.txt`.
pub fn init() -> Result<Client, SteamError> {
    let client = Client::init().map_err(|error| match error {
        SteamAPIInitError::VersionMismatch(words) => SteamError::OutOfDate(words),
        SteamAPIInitError::FailedGeneric(words) | SteamAPIInitError::NoSteamClient(words) => {
            SteamError::NotRunning(words)
        }
    })?;
    client.networking_utils().init_relay_network_access();
    Ok(client)
}

/// Play between Steam accounts, through Valve's relays. A peer's [origin](Transport::origin) is its account.
pub struct Steam(
    // A listen socket may be sent to another thread, but not shared.
    Mutex<Session<Valve>>,
);

impl Steam {
    /// Hosts for the accounts that `allows` says yes to. It is asked again for some seconds before one is turned away.
    ///
    /// # Errors
    /// If Steam gives no socket.
    pub fn host(client: &Client, allows: impl FnMut(SteamId) -> bool + Send + 'static) -> Result<Self, SteamError> {
        let socket = client.networking_sockets().create_listen_socket_p2p(PORT, []).map_err(|_| SteamError::Listen)?;
        Ok(Self::from_listen_socket(client, socket, allows))
    }

    /// Hosts for the members of a lobby.
    ///
    /// # Errors
    /// As for [`host`](Self::host).
    pub fn host_lobby(client: &Client, lobby: LobbyId) -> Result<Self, SteamError> {
        let own = client.clone();
        Self::host(client, move |account| own.matchmaking().lobby_members(lobby).contains(&account))
    }

    /// Starts to connect to a host. One that does not answer within 10 s, or refuses, is reported later as a disconnection.
    ///
    /// # Errors
    /// If Steam gives no connection.
    pub fn join(client: &Client, host: SteamId) -> Result<Self, SteamError> {
        let connection = client.networking_sockets().connect_p2p(NetworkingIdentity::new_steam_id(host), PORT, []);
        Ok(Self::from_connection(client, connection.map_err(|_| SteamError::Connect)?))
    }

    /// Hosts on a socket that the game has made, with another port or other options.
    pub fn from_listen_socket(
        client: &Client,
        socket: ListenSocket,
        mut allows: impl FnMut(SteamId) -> bool + Send + 'static,
    ) -> Self {
        let allows = Box::new(move |account| allows(SteamId::from_raw(account)));
        Self(Mutex::new(Session::host(Valve::new(client, Some(socket)), allows)))
    }

    /// Joins over a connection that the game has begun.
    pub fn from_connection(client: &Client, connection: NetConnection) -> Self {
        Self(Mutex::new(Session::client(Valve::new(client, None), connection)))
    }

    fn session(&self) -> MutexGuard<'_, Session<Valve>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Steam {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steam").finish_non_exhaustive()
    }
}

impl Transport for Steam {
    fn poll(&mut self) -> Option<TransportEvent> {
        self.session().poll()
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        self.session().send(peer, delivery, message);
    }

    fn backlog(&self, peer: PeerId) -> usize {
        self.session().backlog(peer)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        self.session().disconnect(peer, reason);
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        self.session().send_rate(peer)
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        self.session().origin(peer)
    }
}

/// The manual's code is compiled as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/steam.md")]
struct Manual;
