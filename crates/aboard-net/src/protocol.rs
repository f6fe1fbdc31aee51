//! What host and client say to each other, besides poses.

use std::sync::Arc;

use aboard::glam::{DVec3, IVec3};
use aboard::replica::{Change, Correction, Effects, MoveStatus, Press, Taken, Thing};
use aboard::voxel::Block;
use aboard::{CharacterId, Event, Object, Parameter, ParameterWrite, Snapshot, SolidId, World};
use serde::{Deserialize, Serialize};

use crate::check::Check;
use crate::command::Command;
use crate::fault::{decode, encode};
use crate::{Authority, Disconnect, Fault, NetError};

/// The longest of a game's own messages, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// The longest name of a player, in bytes.
pub const MAX_NAME_BYTES: usize = 64;

/// A client checks its prediction with the host on every tick that is a multiple of this.
pub(crate) const CHECK_TICKS: u64 = 6;

/// Every release starts its first message with these two, so that any can tell any other why it is refused.
const MAGIC: [u8; 6] = *b"aboard";
/// The layout of a snapshot may change with any release.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A client's first message.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub level: Option<u64>,
    pub name: String,
}

impl Hello {
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(&(MAGIC, VERSION, self))
    }

    pub fn read(bytes: &[u8], host_level: Option<u64>) -> Result<Self, Disconnect> {
        let refuse = |reason: String| Err(Disconnect::Closed(reason));
        let Ok(((MAGIC, version), rest)) = postcard::take_from_bytes::<([u8; 6], &str)>(bytes) else {
            return Err(Fault::malformed("this is not aboard's protocol").into());
        };
        if version != VERSION {
            return refuse(format!(
                "the host runs version {VERSION}, and the client {:.32}",
                version.escape_debug().to_string()
            ));
        }
        let hello: Self = decode(rest)?;
        if let Some((ours, theirs)) = host_level.zip(hello.level).filter(|(ours, theirs)| ours != theirs) {
            return refuse(format!("the host plays level {ours:016x}, and the client has level {theirs:016x}"));
        }
        if hello.name.len() > MAX_NAME_BYTES || hello.name.contains(char::is_control) {
            return refuse(format!("a name is at most {MAX_NAME_BYTES} bytes, with no control characters"));
        }
        Ok(hello)
    }
}

/// The host's first message.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Welcome<S = Snapshot> {
    pub authority: Authority,
    pub character: CharacterId,
    pub world: S,
}

/// One block that a client asks to set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub grid: SolidId,
    pub cell: IVec3,
    pub block: Block,
}

/// A box of blocks that the host has set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fill {
    pub grid: SolidId,
    pub min: IVec3,
    /// Cells beyond the first along each axis, which for one block take a byte each.
    pub reach: IVec3,
    pub block: Block,
}

/// A note from a client, about its own character.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Up {
    Write(Arc<str>, Parameter),
    Edit(Edit),
    Message(Vec<u8>),
    /// All that follows takes account of the last correction.
    Corrected,
    /// With owner authority.
    Event(Event),
    Moves(Box<MoveStatus>),
    Press(Box<Press>),
    /// With server authority, or at a helm. Each holds until the next.
    Command(Command),
    /// With server authority.
    Check(Box<Check>),
}

/// A note from the host.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Down {
    Changes(Vec<Change>),
    Edits(Vec<Fill>),
    /// The answer to the oldest edit that has had none.
    Edited {
        accepted: bool,
    },
    Write(ParameterWrite),
    Event(Event),
    Message(Vec<u8>),
    /// The client's character as it was at the end of `tick`.
    Correction {
        tick: u64,
        state: Box<Correction>,
    },
    Denied(Taken),
    /// Metres a second to add to the client's character, in the world's axes.
    Shove(DVec3),
    Effects(Effects),
}

pub(crate) fn check_length(message: &[u8]) -> Result<(), NetError> {
    if message.len() > MAX_MESSAGE_BYTES { Err(NetError::MessageTooLong(message.len())) } else { Ok(()) }
}

/// The thing whose own move causes an event. The peer that simulates it has seen that event already.
pub(crate) fn mover(event: &Event) -> Option<Thing> {
    let who = match *event {
        Event::Jumped { character, .. }
        | Event::Grabbed { character, .. }
        | Event::Released { character, .. }
        | Event::Seated { character, .. }
        | Event::Unseated { character, .. } => character.into(),
        Event::Landed { who, .. } | Event::Crushed { who, .. } | Event::ChangedFrame { who, .. } => who,
        _ => return None,
    };
    match who {
        Object::Character(id) => Some(Thing::Character(id)),
        Object::Crate(id) => Some(Thing::Crate(id)),
        _ => None,
    }
}

/// What a client tells the host of, and is not told of: its character, and with owner authority its crate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Own {
    pub character: CharacterId,
    pub controlled: Option<Thing>,
}

impl Own {
    pub fn things(self) -> impl Iterator<Item = Thing> {
        [Thing::Character(self.character)].into_iter().chain(self.controlled)
    }

    pub fn includes(self, thing: Option<Thing>) -> bool {
        self.things().any(|own| Some(own) == thing)
    }
}

pub(crate) fn held_by(world: &World, character: CharacterId) -> Option<Thing> {
    world.character(character).ok()?.held_crate().map(Thing::Crate)
}

/// Each peer finds for itself who is in a trigger, so that it agrees with what that peer draws.
pub(crate) fn is_local(event: &Event) -> bool {
    matches!(event, Event::Entered { .. } | Event::Exited { .. })
}
