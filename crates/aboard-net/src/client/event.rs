//! What a client tells its game.

use aboard::glam::IVec3;
use aboard::{CharacterId, SolidId};

use crate::Delivery;

/// What a client's game needs to know, besides its world's own events. From [`Client::take_events`](crate::Client::take_events).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The world has been replaced by the host's, and is ready to draw.
    #[non_exhaustive]
    Joined {
        /// The character that this client plays.
        character: CharacterId,
        /// The host's [number for its level](crate::HostSettings::level).
        level: Option<u64>,
    },
    /// The host has given this client another character to play.
    #[non_exhaustive]
    NewCharacter {
        /// That character.
        character: CharacterId,
    },
    /// The host has gone on to another level. The world stands still until the client has [joined](Self::Joined) that.
    ChangingLevel,
    /// The host's game has sent a message.
    #[non_exhaustive]
    Message {
        /// What it sent.
        bytes: Vec<u8>,
        /// How it was sent.
        delivery: Delivery,
    },
    /// The host refused a block that this client set, and it has been undone.
    #[non_exhaustive]
    EditRefused {
        /// The grid.
        grid: SolidId,
        /// The cell.
        cell: IVec3,
    },
    /// The host overruled where this client's character is, or what it holds or sits in.
    #[non_exhaustive]
    Corrected,
}
