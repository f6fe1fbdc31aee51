//! Quinn's connections: listening, dialling, and the few calls that a peer makes.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use quinn::{ConnectionError, Endpoint, Incoming};
use tokio::sync::{Semaphore, mpsc};

use super::driver::Arrival;
use super::invite::{Invite, Secret};
use super::peer::{Connection, MAX_STRANGERS, PATIENCE, Path, Peer};
use super::tls::{self, Pinned};

/// How long a client waits for a host to answer at all.
const DIALLING: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub(super) struct Quinn(quinn::Connection);

impl Connection for Quinn {
    fn send_datagram(&self, message: Vec<u8>) {
        drop(self.0.send_datagram(message.into()));
    }

    async fn read_datagram(&self) -> io::Result<Vec<u8>> {
        Ok(self.0.read_datagram().await?.to_vec())
    }

    fn datagram_space(&self) -> usize {
        self.0.datagram_send_buffer_space()
    }

    fn path(&self) -> Option<Path> {
        let path = self.0.stats().path;
        Some(Path { window: path.cwnd, mtu: path.current_mtu, round_trip: path.rtt })
    }

    fn origin(&self) -> Option<String> {
        Some(self.0.remote_address().ip().to_canonical().to_string())
    }

    fn close(&self, reason: &[u8]) {
        self.0.close(0u32.into(), reason);
    }

    fn ending(&self) -> Option<String> {
        self.0.close_reason().as_ref().map(describe)
    }
}

fn describe(cause: &ConnectionError) -> String {
    match cause {
        ConnectionError::ApplicationClosed(goodbye) => String::from_utf8_lossy(&goodbye.reason).into_owned(),
        ConnectionError::TimedOut => "the other side does not answer".into(),
        ConnectionError::LocallyClosed => "the other side sent a broken stream".into(),
        other => other.to_string(),
    }
}

pub(super) async fn listen(endpoint: Endpoint, secret: Secret, arrivals: mpsc::Sender<Arrival<Quinn>>) {
    let strangers = Arc::new(Semaphore::new(MAX_STRANGERS));
    while let Some(incoming) = endpoint.accept().await {
        if !incoming.remote_address_validated() {
            // One more round trip, so that a forged sender's address takes up no place.
            drop(incoming.retry());
        } else if let Ok(place) = strangers.clone().try_acquire_owned() {
            let arrivals = arrivals.clone();
            tokio::spawn(async move {
                if let Ok(Some(peer)) = tokio::time::timeout(PATIENCE, ask_secret(incoming, secret)).await {
                    drop(arrivals.send(Ok(peer)).await);
                }
                drop(place);
            });
        } else {
            incoming.refuse();
        }
    }
}

async fn ask_secret(incoming: Incoming, secret: Secret) -> Option<Peer<Quinn>> {
    let connection = incoming.await.ok()?;
    let stream = connection.accept_bi().await.ok()?;
    Peer::admit(Quinn(connection), stream, secret).await
}

pub(super) async fn dial(endpoint: &Endpoint, host: SocketAddr, invite: &Invite) -> Arrival<Quinn> {
    let pinned = Pinned::new(invite.fingerprint);
    let config = pinned.client_config().map_err(|cause| cause.to_string())?;
    let connecting = endpoint.connect_with(config, host, tls::SERVER_NAME).map_err(|cause| cause.to_string())?;
    let connected = tokio::time::timeout(DIALLING, connecting).await.unwrap_or(Err(ConnectionError::TimedOut));
    let connection = connected.map_err(|cause| match cause {
        _ if pinned.met_another() => {
            "the host's fingerprint is not the invite's; a host that restarts has a new one, unless it stores its identity".to_owned()
        }
        ConnectionError::TimedOut => format!("no host answers at {}", invite.address),
        other => describe(&other),
    })?;
    let stream = connection.open_bi().await.map_err(|cause| describe(&cause))?;
    Peer::enter(Quinn(connection), stream, invite.secret).await
}
