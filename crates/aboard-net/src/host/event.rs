//! What a host tells its game.

use std::fmt;

use aboard::CharacterId;
use serde::{Deserialize, Serialize};

use crate::{Delivery, Disconnect, EditRequest, PeerId, PlayerKey};

/// A client, as its host knows it. A host never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub(super) u64);

impl PlayerId {
    /// The transport's name for the same client.
    pub fn peer(self) -> PeerId {
        PeerId::new(self.0)
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.0)
    }
}

/// What a host's game needs to know. From [`Host::take_events`](crate::Host::take_events).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HostEvent {
    /// A client with the right version and level asks to play. Answer with [`admit`](crate::Host::admit) or
    /// [`disconnect`](crate::Host::disconnect).
    #[non_exhaustive]
    Joining {
        /// Who asks.
        player: PlayerId,
        /// What it calls itself.
        name: String,
        /// Its [key](crate::ClientSettings::key), if it has one.
        key: Option<PlayerKey>,
        /// The character that was last played with that key, if it is still in the world and is nobody else's.
        previous: Option<CharacterId>,
    },
    /// A client has gone or was refused. Its crate, seat and ship are free.
    #[non_exhaustive]
    Left {
        /// Who has gone.
        player: PlayerId,
        /// Its character, if it was admitted. That now stands idle in the world until the game removes it.
        /// None if its player is joining again, and so may still want it.
        character: Option<CharacterId>,
        /// Why.
        reason: Disconnect,
    },
    /// A client's game has sent a message.
    #[non_exhaustive]
    Message {
        /// Who sent it.
        player: PlayerId,
        /// What it sent.
        bytes: Vec<u8>,
        /// How it was sent.
        delivery: Delivery,
    },
    /// A client has changed blocks.
    Edited(EditRequest),
}
