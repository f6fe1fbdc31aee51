//! A bad network between two real sockets on this machine.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{Invite, QuicError, bind};
use crate::Conditions;

/// What IP and UDP add to a datagram.
const HEADER_BYTES: usize = 28;
const IDLE: Duration = Duration::from_micros(500);

/// Delays and drops the packets between one [`Quic`](crate::Quic) client and a host on `127.0.0.1`, in real time: to try a game
/// on a bad line with the transport that it will ship with. It stops when it is dropped.
///
/// ```
/// use aboard_net::{Conditions, LossyRelay, Quic};
/// use std::time::Duration;
///
/// let (host, invite) = Quic::host("127.0.0.1:0".parse()?)?;
/// let bad = Conditions::default().latency(Duration::from_millis(75)).loss(0.05);
/// let (relay, invite) = LossyRelay::start(&invite, bad, 1)?;
/// let friend = Quic::join(&invite)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LossyRelay {
    shared: Arc<Mutex<Shared>>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Debug, Default)]
struct Shared {
    conditions: Conditions,
    longest_wait: Duration,
    has_stopped: bool,
}

struct Forwarder {
    /// The one that faces the client, and the one that faces the host.
    sockets: [UdpSocket; 2],
    host: SocketAddr,
    client: Option<SocketAddr>,
    random: fastrand::Rng,
    /// When the bottleneck will be clear, for each receiver.
    clear: BTreeMap<SocketAddr, Instant>,
    /// By when they are due, then by when they came.
    delayed: BTreeMap<(Instant, u64), (SocketAddr, Vec<u8>)>,
    count: u64,
}

impl LossyRelay {
    /// Starts one to the port of `invite` on this machine. Returns the invite that leads through it. `seed` decides which
    /// packets are lost.
    ///
    /// # Errors
    /// If no socket or thread can be had.
    pub fn start(invite: &Invite, conditions: Conditions, seed: u64) -> Result<(Self, Invite), QuicError> {
        let port = invite.address.rsplit(':').next().and_then(|port| port.parse().ok()).unwrap_or_default();
        let (relay, address) =
            Self::between(Ipv4Addr::LOCALHOST.into(), (Ipv4Addr::LOCALHOST, port).into(), conditions, seed)?;
        Ok((relay, Invite { address: address.to_string(), ..invite.clone() }))
    }

    /// The same for any transport over UDP: it listens on a free port of `ip`, and forwards to `host` on this machine. Returns the
    /// address for the client to use.
    ///
    /// # Errors
    /// As for [`start`](Self::start).
    pub fn between(
        ip: IpAddr,
        host: SocketAddr,
        conditions: Conditions,
        seed: u64,
    ) -> Result<(Self, SocketAddr), QuicError> {
        let sockets = [bind((ip, 0).into())?, bind((host.ip(), 0).into())?];
        sockets.iter().try_for_each(|socket| socket.set_nonblocking(true))?;
        let address = sockets[0].local_addr()?;
        let mut forwarder = Forwarder {
            sockets,
            host,
            client: None,
            random: fastrand::Rng::with_seed(seed),
            clear: BTreeMap::new(),
            delayed: BTreeMap::new(),
            count: 0,
        };
        let shared = Arc::new(Mutex::new(Shared { conditions, ..Shared::default() }));
        let theirs = shared.clone();
        let thread = std::thread::Builder::new().name("aboard-relay".into()).spawn(move || {
            while forwarder.pump(&mut lock(&theirs)) {
                std::thread::sleep(IDLE);
            }
        })?;
        Ok((Self { shared, thread: Some(thread) }, address))
    }

    /// Sets how packets are treated from now on, in both directions.
    pub fn set_conditions(&self, conditions: Conditions) {
        lock(&self.shared).conditions = conditions;
    }

    /// The longest that a packet has queued at the [bottleneck](Conditions::bandwidth) since this was last asked.
    pub fn take_longest_wait(&self) -> Duration {
        std::mem::take(&mut lock(&self.shared).longest_wait)
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Forwarder {
    /// Returns whether to go on.
    fn pump(&mut self, shared: &mut Shared) -> bool {
        let mut buffer = [0; 2048];
        while let Ok((length, from)) = self.sockets[0].recv_from(&mut buffer) {
            self.client = Some(from);
            self.delay(self.host, &buffer[..length], shared);
        }
        while let Ok((length, from)) = self.sockets[1].recv_from(&mut buffer) {
            if let Some(client) = self.client.filter(|_| from == self.host) {
                self.delay(client, &buffer[..length], shared);
            }
        }
        while let Some(due) = self.delayed.first_entry().filter(|first| first.key().0 <= Instant::now()) {
            let (to, packet) = due.remove();
            // One that the system refuses is one more loss.
            self.sockets[usize::from(to == self.host)].send_to(&packet, to).ok();
        }
        !shared.has_stopped
    }

    fn delay(&mut self, to: SocketAddr, packet: &[u8], shared: &mut Shared) {
        let mut leaves = Instant::now();
        if let Some(line) = shared.conditions.bottleneck {
            let clear = self.clear.entry(to).or_insert(leaves);
            let wait = clear.saturating_duration_since(leaves);
            if wait > line.queue {
                return;
            }
            shared.longest_wait = shared.longest_wait.max(wait);
            leaves += wait + line.time_for(packet.len() + HEADER_BYTES, 1.0);
            *clear = leaves;
        }
        for due in shared.conditions.fate(&mut self.random).into_iter().filter_map(|time| leaves.checked_add(time)) {
            self.count += 1;
            self.delayed.insert((due, self.count), (to, packet.to_vec()));
        }
    }
}

impl Drop for LossyRelay {
    fn drop(&mut self) {
        lock(&self.shared).has_stopped = true;
        self.thread.take().map(JoinHandle::join);
    }
}
