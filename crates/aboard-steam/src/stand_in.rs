//! Steam in memory, with the defaults and limits that the SDK's headers state for the calls of [`Sockets`].

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use aboard_net::Delivery;

use crate::sockets::{Account, Ending, Knock, NotTaken, Queues, Sockets, State};

const RATE: usize = 256 << 10;
const MAX_MESSAGE: usize = 512 << 10;
/// The headers give no default for what is received and not yet read.
const RECEIVE_BUFFER: usize = 1 << 20;
const TIMEOUT: Duration = Duration::from_secs(10);
/// An unreliable message that would wait longer is dropped.
const NO_DELAY_BYTES: usize = RATE / 5;

/// One side of a connection. Its other side is at the index that differs in the last bit.
struct Side {
    state: State,
    is_open: bool,
    /// It has been closed, and sends what it had.
    lingers: bool,
    account: Account,
    /// One queue for both kinds, as in one lane.
    unsent: VecDeque<(Delivery, Vec<u8>)>,
    /// Bytes of the first of those that are on the wire.
    progress: usize,
    unread: VecDeque<Vec<u8>>,
    silence: Duration,
    is_cut: bool,
}

pub(crate) struct Network {
    now: Instant,
    pub send_buffer: usize,
    sides: Vec<Side>,
    /// Status changes, which reach the listen socket only when callbacks run.
    callbacks: Vec<Knock<StandIn>>,
    knocks: VecDeque<Knock<StandIn>>,
}

#[derive(Clone)]
pub(crate) struct StandIn {
    network: Arc<Mutex<Network>>,
    listens: bool,
}

impl StandIn {
    pub fn new() -> Self {
        let (sides, callbacks, knocks) = Default::default();
        let network = Network { now: Instant::now(), send_buffer: 512 << 10, sides, callbacks, knocks };
        Self { network: Arc::new(Mutex::new(network)), listens: true }
    }

    pub fn network(&self) -> MutexGuard<'_, Network> {
        self.network.lock().unwrap()
    }

    pub fn connect(&self, account: Account) -> (Self, usize) {
        let mut network = self.network();
        let own = network.sides.len();
        network.sides.extend([(); 2].map(|()| Side {
            state: State::Connecting,
            is_open: true,
            lingers: false,
            account,
            unsent: VecDeque::new(),
            progress: 0,
            unread: VecDeque::new(),
            silence: Duration::ZERO,
            is_cut: false,
        }));
        network.callbacks.push(Knock::Request(own ^ 1, account));
        (Self { listens: false, ..self.clone() }, own)
    }
}

impl Network {
    pub fn run_callbacks(&mut self) {
        self.knocks.extend(self.callbacks.drain(..));
    }

    pub fn cut_the_last(&mut self) {
        self.sides.iter_mut().rev().take(2).for_each(|side| side.is_cut = true);
    }

    pub fn open_handles(&self) -> usize {
        self.sides.iter().filter(|side| side.is_open).count()
    }

    pub fn advance(&mut self, time: Duration) {
        self.now += time;
        for index in 0..self.sides.len() {
            let [own, other] = self.sides.get_disjoint_mut([index, index ^ 1]).unwrap();
            if own.is_cut || own.state == State::Connecting {
                own.silence += time;
                if own.silence > TIMEOUT {
                    own.end(Ending::TimedOut);
                }
                continue;
            }
            own.transmit(other, (RATE as f64 * time.as_secs_f64()) as usize);
            if own.lingers && own.unsent.is_empty() {
                other.end(Ending::Closed);
            }
        }
    }
}

impl Side {
    fn end(&mut self, ending: Ending) {
        if !matches!(self.state, State::Ended(_)) {
            self.state = State::Ended(ending);
        }
    }

    fn transmit(&mut self, other: &mut Self, bytes: usize) {
        self.progress += bytes;
        while let Some((delivery, message)) = self.unsent.front() {
            let fits = other.unread.iter().map(Vec::len).sum::<usize>() + message.len() <= RECEIVE_BUFFER;
            if self.progress < message.len() || (!fits && *delivery == Delivery::Reliable) {
                self.progress = self.progress.min(message.len());
                return;
            }
            self.progress -= message.len();
            other.unread.extend(self.unsent.pop_front().filter(|_| fits).map(|it| it.1));
        }
        self.progress = 0;
    }
}

impl Sockets for StandIn {
    type Request = usize;
    type Connection = usize;

    fn now(&self) -> Instant {
        self.network().now
    }

    fn knock(&mut self) -> Option<Knock<Self>> {
        self.listens.then(|| self.network().knocks.pop_front())?
    }

    fn accept(&mut self, request: usize) {
        let mut network = self.network();
        if network.sides[request ^ 1].state == State::Connecting {
            [request, request ^ 1].into_iter().for_each(|index| network.sides[index].state = State::Connected);
            let account = network.sides[request].account;
            network.callbacks.push(Knock::Connected(request, account));
        }
    }

    fn refuse(&mut self, request: usize) {
        let mut network = self.network();
        network.sides[request].is_open = false;
        network.sides[request ^ 1].end(Ending::Refused);
    }

    fn state(&self, &connection: &usize) -> State {
        self.network().sides[connection].state.clone()
    }

    fn queues(&self, &connection: &usize) -> Queues {
        let side = &self.network().sides[connection];
        let bytes = |counts: fn(Delivery) -> bool| -> usize {
            side.unsent.iter().filter(|it| counts(it.0)).map(|it| it.1.len()).sum()
        };
        let (unsent, reliable) = (bytes(|_| true), bytes(|delivery| delivery == Delivery::Reliable));
        let unacknowledged = side.progress.min(reliable);
        Queues {
            unsent: unsent - unacknowledged,
            unsent_reliable: reliable - unacknowledged,
            unacknowledged,
            rate: RATE,
        }
    }

    fn send(&mut self, connection: &usize, delivery: Delivery, message: &[u8]) -> Result<(), NotTaken> {
        let (queues, mut network) = (self.queues(connection), self.network());
        let is_full = queues.unsent + queues.unacknowledged + message.len() > network.send_buffer;
        let is_late = delivery == Delivery::Unreliable && queues.unsent > NO_DELAY_BYTES;
        let side = &mut network.sides[*connection];
        if is_full || is_late || message.len() > MAX_MESSAGE || side.state != State::Connected {
            return Err(NotTaken);
        }
        side.unsent.push_back((delivery, message.to_vec()));
        Ok(())
    }

    fn receive(&mut self, connection: &mut usize) -> Option<Vec<u8>> {
        self.network().sides[*connection].unread.pop_front()
    }

    fn close(&mut self, connection: usize) {
        let side = &mut self.network().sides[connection];
        side.is_open = false;
        side.lingers = true;
        side.end(Ending::Closed);
    }
}
