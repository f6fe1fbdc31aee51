//! All that the transport asks of Steam.

use std::time::Instant;

use aboard_net::Delivery;

/// A Steam ID.
pub(crate) type Account = u64;

pub(crate) enum Knock<S: Sockets> {
    Request(S::Request, Account),
    /// A request that was accepted has found its route.
    Connected(S::Connection, Account),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum State {
    Connecting,
    Connected,
    Ended(Ending),
}

/// `steamworks` gives a closed connection's code, but not its words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Closed,
    Refused,
    TimedOut,
    Offline,
    Other(String),
}

/// In bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Queues {
    pub unsent: usize,
    pub unsent_reliable: usize,
    pub unacknowledged: usize,
    /// What it sends in a second.
    pub rate: usize,
}

/// The message was not taken: the buffer is full, or the connection has ended.
pub(crate) struct NotTaken;

pub(crate) trait Sockets: Sized {
    type Request;
    type Connection;

    fn now(&self) -> Instant;
    /// The next event of the listen socket, if this has one.
    fn knock(&mut self) -> Option<Knock<Self>>;
    fn accept(&mut self, request: Self::Request);
    fn refuse(&mut self, request: Self::Request);
    fn state(&self, connection: &Self::Connection) -> State;
    fn queues(&self, connection: &Self::Connection) -> Queues;
    fn send(&mut self, connection: &Self::Connection, delivery: Delivery, message: &[u8]) -> Result<(), NotTaken>;
    fn receive(&mut self, connection: &mut Self::Connection) -> Option<Vec<u8>>;
    /// What reliable messages it has taken still go out. Every connection must end here, even one that the peer has closed.
    fn close(&mut self, connection: Self::Connection);
}
