//! One QUIC connection, from the secret to the goodbye.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use quinn::{Connection, ConnectionError, Endpoint, Incoming, RecvStream, SendStream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::mpsc::error::TryRecvError;
use tokio::sync::{Semaphore, mpsc};

use super::invite::{Invite, Secret};
use super::tls::{self, Pinned};
use crate::{Delivery, MAX_RELIABLE_BYTES, PeerId, TransportEvent};

/// Messages held for the game from one peer. Past this, datagrams are dropped and the stream waits.
const INBOX_MESSAGES: usize = 256;
/// Connections that have yet to show the secret, and how long each may take.
const MAX_STRANGERS: usize = 256;
const PATIENCE: Duration = Duration::from_secs(5);
/// How long a client waits for a host to answer at all.
const DIALLING: Duration = Duration::from_secs(10);
/// Quinn sends datagrams first, so the rest of the window is what is left for the stream.
const DATAGRAM_SHARE: f64 = 0.85;
const MAX_WAITING_BYTES: usize = 1500;
/// A goodbye must fit one packet.
const MAX_REASON_BYTES: usize = 800;

/// A new peer, or why there is none.
pub(super) type Arrival = Result<Peer, String>;
type Inbox = mpsc::Sender<(Delivery, Vec<u8>)>;

/// The game thread's side of a connection.
#[derive(Debug)]
pub(super) struct Peer {
    connection: Connection,
    inbox: mpsc::Receiver<(Delivery, Vec<u8>)>,
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    backlog: Arc<AtomicUsize>,
}

impl Peer {
    fn spawn(connection: Connection, writer: SendStream, reader: RecvStream) -> Self {
        let (received, inbox) = mpsc::channel(INBOX_MESSAGES);
        let (outbox, queued) = mpsc::unbounded_channel();
        let backlog = Arc::new(AtomicUsize::new(0));
        let peer = Self { connection: connection.clone(), inbox, outbox, backlog: backlog.clone() };
        tokio::spawn(async move {
            let ended = tokio::select! {
                ended = read_stream(reader, &received) => ended,
                ended = read_datagrams(&connection, &received) => ended,
                ended = write_stream(writer, queued, &backlog) => ended,
            };
            if connection.close_reason().is_none() {
                close(&connection, &ended.err().map_or("the game has closed".into(), |cause| cause.to_string()));
            }
        });
        peer
    }

    pub fn poll(&mut self, id: PeerId) -> Option<TransportEvent> {
        match self.inbox.try_recv() {
            Ok((delivery, message)) => Some(TransportEvent::Message(id, delivery, message)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                let cause = self.connection.close_reason().unwrap_or(ConnectionError::LocallyClosed);
                Some(TransportEvent::Disconnected(id, describe(&cause)))
            }
        }
    }

    /// A failure here means that the connection has ended, which `poll` reports.
    pub fn send(&self, delivery: Delivery, message: &[u8]) {
        match delivery {
            Delivery::Unreliable => drop(self.connection.send_datagram(message.to_vec().into())),
            Delivery::Reliable => {
                self.backlog.fetch_add(message.len(), Ordering::Relaxed);
                drop(self.outbox.send(message.to_vec()));
            }
        }
    }

    pub fn backlog(&self) -> usize {
        self.backlog.load(Ordering::Relaxed)
    }

    pub fn send_rate(&self) -> usize {
        // A pose that waits here only grows stale.
        if self.connection.datagram_send_buffer_space() + MAX_WAITING_BYTES < tls::DATAGRAM_BUFFER {
            return 0;
        }
        let path = self.connection.stats().path;
        let usable = path.cwnd.saturating_sub(path.current_mtu.into()) as f64;
        (DATAGRAM_SHARE * usable / path.rtt.as_secs_f64()) as usize
    }

    pub fn origin(&self) -> String {
        self.connection.remote_address().ip().to_canonical().to_string()
    }

    pub fn close(self, reason: &str) {
        close(&self.connection, reason);
    }
}

fn close(connection: &Connection, reason: &str) {
    connection.close(0u32.into(), &reason.as_bytes()[..reason.floor_char_boundary(MAX_REASON_BYTES)]);
}

fn describe(cause: &ConnectionError) -> String {
    match cause {
        ConnectionError::ApplicationClosed(goodbye) => String::from_utf8_lossy(&goodbye.reason).into_owned(),
        ConnectionError::TimedOut => "the other side does not answer".into(),
        ConnectionError::LocallyClosed => "the other side sent a broken stream".into(),
        other => other.to_string(),
    }
}

async fn read_stream(mut stream: RecvStream, inbox: &Inbox) -> io::Result<()> {
    loop {
        let length = stream.read_u32().await? as usize;
        if length > MAX_RELIABLE_BYTES {
            return Err(io::Error::other(format!("a message of {length} bytes is over {MAX_RELIABLE_BYTES}")));
        }
        let mut message = vec![0; length];
        stream.read_exact(&mut message).await.map_err(io::Error::other)?;
        inbox.send((Delivery::Reliable, message)).await.map_err(io::Error::other)?;
    }
}

async fn read_datagrams(connection: &Connection, inbox: &Inbox) -> io::Result<()> {
    loop {
        drop(inbox.try_send((Delivery::Unreliable, connection.read_datagram().await?.to_vec())));
    }
}

async fn write_stream(
    mut stream: SendStream,
    mut queued: mpsc::UnboundedReceiver<Vec<u8>>,
    backlog: &AtomicUsize,
) -> io::Result<()> {
    while let Some(message) = queued.recv().await {
        stream.write_u32(message.len() as u32).await?;
        stream.write_all(&message).await?;
        backlog.fetch_sub(message.len(), Ordering::Relaxed);
    }
    Ok(())
}

pub(super) async fn listen(endpoint: Endpoint, secret: Secret, arrivals: mpsc::Sender<Arrival>) {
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

async fn ask_secret(incoming: Incoming, secret: Secret) -> Option<Peer> {
    let connection = incoming.await.ok()?;
    let (writer, mut reader) = connection.accept_bi().await.ok()?;
    let mut offered = Secret::default();
    reader.read_exact(&mut offered).await.ok()?;
    // Comparing hashes keeps the time taken from telling how much of a guess was right.
    if tls::sha256(&offered) != tls::sha256(&secret) {
        close(&connection, "the invite's secret is wrong");
        return None;
    }
    Some(Peer::spawn(connection, writer, reader))
}

pub(super) async fn dial(endpoint: &Endpoint, host: SocketAddr, invite: &Invite) -> Arrival {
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
    let (mut writer, reader) = connection.open_bi().await.map_err(|cause| describe(&cause))?;
    writer.write_all(&invite.secret).await.map_err(|cause| cause.to_string())?;
    Ok(Peer::spawn(connection, writer, reader))
}
