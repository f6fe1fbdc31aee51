//! Iroh's connections: listening, dialling, and the few calls that a peer makes.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use aboard_net::quic_parts::{Arrival, CLOSED, Connection, MAX_STRANGERS, PATIENCE, Path, Peer, Secret};
use iroh::endpoint::{ConnectionError, Incoming, IncomingAddr};
use iroh::{Endpoint, TransportAddr};
use tokio::sync::{Semaphore, mpsc};

use crate::endpoint::{PROTOCOL, check_relay};
use crate::error::with_causes;
use crate::{Invite, Route};

pub(crate) type Arrivals = mpsc::Sender<Arrival<Line>>;

#[derive(Clone, Debug)]
pub(crate) struct Line(pub iroh::endpoint::Connection);

impl Line {
    pub fn route(&self) -> Option<Route> {
        self.0.paths().iter().find(|path| path.is_selected()).map(|path| match path.remote_addr() {
            TransportAddr::Ip(address) => Route::Direct(*address),
            _ => Route::Relayed,
        })
    }
}

impl Connection for Line {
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
        let path = self.0.paths().iter().find(|path| path.is_selected())?.stats();
        Some(Path { window: path.cwnd, mtu: path.current_mtu, round_trip: path.rtt })
    }

    /// A client's key is new each time, so only its address tells anything.
    fn origin(&self) -> Option<String> {
        let Route::Direct(address) = self.route()? else { return None };
        Some(address.ip().to_canonical().to_string())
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
        ConnectionError::ApplicationClosed(goodbye) if goodbye.reason.is_empty() => CLOSED.into(),
        ConnectionError::ApplicationClosed(goodbye) => String::from_utf8_lossy(&goodbye.reason).into_owned(),
        ConnectionError::TimedOut => "the other side does not answer".into(),
        ConnectionError::LocallyClosed => "the other side sent a broken stream".into(),
        other => other.to_string(),
    }
}

pub(crate) async fn listen(endpoint: Endpoint, secret: Secret, arrivals: Arrivals) {
    let strangers = Arc::new(Semaphore::new(MAX_STRANGERS));
    while let Some(incoming) = endpoint.accept().await {
        if matches!(incoming.remote_addr(), IncomingAddr::Ip(_)) && !incoming.remote_addr_validated() {
            // One more round trip, so that a forged sender's address takes up no place. A relay has checked its senders.
            drop(incoming.retry());
            continue;
        }
        let Ok(place) = strangers.clone().try_acquire_owned() else {
            incoming.refuse();
            continue;
        };
        let arrivals = arrivals.clone();
        tokio::spawn(async move {
            if let Ok(Some(peer)) = tokio::time::timeout(PATIENCE, ask_secret(incoming, secret)).await {
                drop(arrivals.send(Ok(peer)).await);
            }
            drop(place);
        });
    }
}

async fn ask_secret(incoming: Incoming, secret: Secret) -> Option<Peer<Line>> {
    let connection = incoming.await.ok()?;
    let stream = connection.accept_bi().await.ok()?;
    Peer::admit(Line(connection), stream, secret).await
}

pub(crate) async fn dial(endpoint: Endpoint, invite: Invite, timeout: Duration) -> Arrival<Line> {
    let connecting = async {
        let connection = endpoint.connect(invite.endpoint(), PROTOCOL).await.map_err(|cause| with_causes(&cause))?;
        let stream = connection.open_bi().await.map_err(|cause| describe(&cause))?;
        Peer::enter(Line(connection), stream, invite.secret).await
    };
    tokio::time::timeout(timeout, connecting).await.unwrap_or_else(|_| {
        check_relay(&endpoint, &invite.relays).map_err(|error| error.to_string())?;
        Err("the invite's host does not answer; it has closed, has lost its relay, or has restarted with a new invite"
            .into())
    })
}
