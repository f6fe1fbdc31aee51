//! One QUIC connection of any library: its stream of reliable messages, its datagrams, and its goodbye.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;
use tokio::sync::mpsc::error::TryRecvError;

use super::invite::Secret;
use super::tls;
use crate::{Delivery, MAX_RELIABLE_BYTES, PeerId, TransportEvent};

/// What a peer is told when the transport is dropped.
pub const CLOSED: &str = "the game has closed";
/// Connections that have yet to show the secret.
pub const MAX_STRANGERS: usize = 256;
/// How long each of those may take.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// A stream stalls behind a loss for some round trips, so the one that brings the world has room for those.
pub const WINDOW_FROM_HOST: u32 = 4 << 20;
/// The same for the other direction.
pub const WINDOW_FROM_CLIENT: u32 = 512 << 10;
/// The oldest datagrams are dropped when a buffer of this size fills.
pub const DATAGRAM_BUFFER: usize = 64 * 1024;

/// Messages held for the game from one peer. Past this, datagrams are dropped and the stream waits.
const INBOX_MESSAGES: usize = 256;
/// Datagrams are sent first, so the rest of the window is what is left for the stream.
const DATAGRAM_SHARE: f64 = 0.85;
const MAX_WAITING_BYTES: usize = 1500;
/// A goodbye must fit one packet.
const MAX_REASON_BYTES: usize = 800;

/// What differs between QUIC libraries.
pub trait Connection: Clone + Send + Sync + 'static {
    /// Queues a datagram, unless the connection has ended.
    fn send_datagram(&self, message: Vec<u8>);
    /// The next datagram.
    fn read_datagram(&self) -> impl Future<Output = io::Result<Vec<u8>>> + Send;
    /// Bytes that are free in the buffer of datagrams to send.
    fn datagram_space(&self) -> usize;
    /// The path in use.
    fn path(&self) -> Option<Path>;
    /// As for [`Transport::origin`](crate::Transport::origin).
    fn origin(&self) -> Option<String>;
    /// Ends it at once.
    fn close(&self, reason: &[u8]);
    /// Why it has ended, in words for the player.
    fn ending(&self) -> Option<String>;
}

/// What congestion control knows of a path.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Bytes that may be in flight.
    pub window: u64,
    /// Bytes in a packet.
    pub mtu: u16,
    /// Smoothed.
    pub round_trip: Duration,
}

type Inbox = mpsc::Sender<(Delivery, Vec<u8>)>;

/// The game thread's side of a connection.
#[derive(Debug)]
pub struct Peer<C> {
    pub(super) connection: C,
    inbox: mpsc::Receiver<(Delivery, Vec<u8>)>,
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    backlog: Arc<AtomicUsize>,
}

impl<C: Connection> Peer<C> {
    /// For a host: none unless the stream begins with the secret.
    pub async fn admit(
        connection: C,
        (writer, mut reader): (impl AsyncWrite + Send + Unpin + 'static, impl AsyncRead + Send + Unpin + 'static),
        secret: Secret,
    ) -> Option<Self> {
        let mut offered = Secret::default();
        reader.read_exact(&mut offered).await.ok()?;
        // Comparing hashes keeps the time taken from telling how much of a guess was right.
        if tls::sha256(&offered) != tls::sha256(&secret) {
            close(&connection, "the invite's secret is wrong");
            return None;
        }
        Some(Self::spawn(connection, writer, reader))
    }

    /// For a client: shows the secret.
    pub async fn enter(
        connection: C,
        (mut writer, reader): (impl AsyncWrite + Send + Unpin + 'static, impl AsyncRead + Send + Unpin + 'static),
        secret: Secret,
    ) -> Result<Self, String> {
        writer.write_all(&secret).await.map_err(|cause| cause.to_string())?;
        Ok(Self::spawn(connection, writer, reader))
    }

    fn spawn(
        connection: C,
        writer: impl AsyncWrite + Send + Unpin + 'static,
        reader: impl AsyncRead + Send + Unpin + 'static,
    ) -> Self {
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
            if connection.ending().is_none() {
                close(&connection, &ended.err().map_or(CLOSED.into(), |cause| cause.to_string()));
            }
        });
        peer
    }

    pub(super) fn poll(&mut self, id: PeerId) -> Option<TransportEvent> {
        match self.inbox.try_recv() {
            Ok((delivery, message)) => Some(TransportEvent::Message(id, delivery, message)),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(TransportEvent::Disconnected(id, self.connection.ending().unwrap_or(CLOSED.into())))
            }
        }
    }

    /// A failure here means that the connection has ended, which `poll` reports.
    pub(super) fn send(&self, delivery: Delivery, message: &[u8]) {
        match delivery {
            Delivery::Unreliable => self.connection.send_datagram(message.to_vec()),
            Delivery::Reliable => {
                self.backlog.fetch_add(message.len(), Ordering::Relaxed);
                drop(self.outbox.send(message.to_vec()));
            }
        }
    }

    pub(super) fn backlog(&self) -> usize {
        self.backlog.load(Ordering::Relaxed)
    }

    pub(super) fn send_rate(&self) -> Option<usize> {
        // A pose that waits here only grows stale.
        if self.connection.datagram_space() + MAX_WAITING_BYTES < DATAGRAM_BUFFER {
            return Some(0);
        }
        let path = self.connection.path()?;
        let usable = path.window.saturating_sub(path.mtu.into()) as f64;
        Some((DATAGRAM_SHARE * usable / path.round_trip.as_secs_f64()) as usize)
    }

    pub(super) fn close(self, reason: &str) {
        close(&self.connection, reason);
    }
}

fn close(connection: &impl Connection, reason: &str) {
    connection.close(&reason.as_bytes()[..reason.floor_char_boundary(MAX_REASON_BYTES)]);
}

async fn read_stream(mut stream: impl AsyncRead + Unpin, inbox: &Inbox) -> io::Result<()> {
    loop {
        let length = stream.read_u32().await? as usize;
        if length > MAX_RELIABLE_BYTES {
            return Err(io::Error::other(format!("a message of {length} bytes is over {MAX_RELIABLE_BYTES}")));
        }
        let mut message = vec![0; length];
        stream.read_exact(&mut message).await?;
        inbox.send((Delivery::Reliable, message)).await.map_err(|_| io::Error::other(CLOSED))?;
    }
}

async fn read_datagrams(connection: &impl Connection, inbox: &Inbox) -> io::Result<()> {
    loop {
        drop(inbox.try_send((Delivery::Unreliable, connection.read_datagram().await?)));
    }
}

async fn write_stream(
    mut stream: impl AsyncWrite + Unpin,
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
