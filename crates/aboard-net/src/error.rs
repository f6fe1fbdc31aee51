//! Refused calls, and the end of a connection.

use aboard::CharacterId;

use crate::{Fault, MAX_MESSAGE_BYTES, MAX_UNRELIABLE_MESSAGE_BYTES, PlayerId};

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// The player has left, or has not been admitted.
    #[error("{0} is not playing")]
    NotPlaying(PlayerId),
    /// The player has left, or has been admitted already.
    #[error("{0} is not waiting to join")]
    NotJoining(PlayerId),
    /// The character is not in the world, or has a player already.
    #[error("{} is gone or has a player already", aboard::Object::from(*.0))]
    CharacterUnavailable(CharacterId),
    /// The client has not joined yet, or is disconnected.
    #[error("the client has not joined")]
    NotJoined,
    /// A message of this many bytes is over [`MAX_MESSAGE_BYTES`].
    #[error("a message of {0} bytes is over the limit of {MAX_MESSAGE_BYTES}")]
    MessageTooLong(usize),
    /// An unreliable message of this many bytes is over [`MAX_UNRELIABLE_MESSAGE_BYTES`].
    #[error("an unreliable message of {0} bytes is over the limit of {MAX_UNRELIABLE_MESSAGE_BYTES}")]
    UnreliableMessageTooLong(usize),
    /// Messages are being sent faster than they may be, or than the line carries them. Try again in a later tick.
    #[error("too much has been sent just now; try again in a later tick")]
    Busy,
}

/// Why a connection has ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnect {
    /// One side ended or refused it, or the transport lost it. The words may be the other side's: show them as text.
    #[error("{0}")]
    Closed(String),
    /// This side ended it for what the other did.
    #[error(transparent)]
    Fault(#[from] Fault),
}
