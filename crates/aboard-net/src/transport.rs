//! What replication needs from a network.

/// The longest unreliable message that a [`Transport`] is asked to carry, in bytes. It fits one QUIC datagram on any path.
pub const MAX_UNRELIABLE_BYTES: usize = 1000;

/// The longest reliable message that a [`Transport`] is asked to carry, in bytes.
pub const MAX_RELIABLE_BYTES: usize = 16 * 1024;

/// The other end of a connection. A transport numbers its peers as it likes, and never uses a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(u64);

impl PeerId {
    /// The peer that a transport knows by `number`.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// The number given to [`PeerId::new`].
    pub const fn number(self) -> u64 {
        self.0
    }
}

/// The promise that a message travels under. A transport sends any kind that it does not know as
/// [`Reliable`](Self::Reliable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delivery {
    /// Arrives once, after every earlier reliable message.
    Reliable,
    /// May be lost, repeated or overtaken, but is never damaged.
    Unreliable,
}

/// Something that happened on a [`Transport`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransportEvent {
    /// A peer is ready for messages. A client's transport reports exactly one: the host.
    Connected(PeerId),
    /// A whole message has arrived.
    Message(PeerId, Delivery, Vec<u8>),
    /// The peer has gone or could not be reached, and why, in words for the player.
    Disconnected(PeerId, String),
}

/// Carries messages between a host and its clients. Implement it to play over Steam, a relay or anything else.
///
/// No method may block. Deciding who may connect is the transport's job; judging what they send is not.
/// [`conformance`](crate::conformance) checks one.
pub trait Transport {
    /// Takes the next thing that happened, if there is one.
    fn poll(&mut self) -> Option<TransportEvent>;

    /// Queues a message of at most [`MAX_RELIABLE_BYTES`] or [`MAX_UNRELIABLE_BYTES`]. Ignores a peer that has gone.
    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]);

    /// Bytes of reliable messages still queued for `peer`. The caller stops sending while this is large, which is what
    /// keeps the transport's queue bounded.
    fn backlog(&self, peer: PeerId) -> usize;

    /// Ends a connection and tells the peer `reason`, or at least its first 500 bytes. Queued messages may be lost, and no event from `peer` follows.
    fn disconnect(&mut self, peer: PeerId, reason: &str);

    /// Bytes a second of unreliable messages that the path to `peer` now takes without queueing them, if that is known.
    /// The caller keeps within it, and sends what matters most.
    fn send_rate(&self, _peer: PeerId) -> Option<usize> {
        None
    }

    /// What `peer` cannot easily change about itself, such as an IP address or an account. A [`Ban`](crate::Ban) holds it.
    fn origin(&self, _peer: PeerId) -> Option<String> {
        None
    }
}

impl<T: Transport + ?Sized> Transport for Box<T> {
    fn poll(&mut self) -> Option<TransportEvent> {
        (**self).poll()
    }

    fn send(&mut self, peer: PeerId, delivery: Delivery, message: &[u8]) {
        (**self).send(peer, delivery, message);
    }

    fn backlog(&self, peer: PeerId) -> usize {
        (**self).backlog(peer)
    }

    fn disconnect(&mut self, peer: PeerId, reason: &str) {
        (**self).disconnect(peer, reason);
    }

    fn send_rate(&self, peer: PeerId) -> Option<usize> {
        (**self).send_rate(peer)
    }

    fn origin(&self, peer: PeerId) -> Option<String> {
        (**self).origin(peer)
    }
}
