//! What host and client say to each other, besides poses.

use std::sync::Arc;

use aboard::glam::{DVec3, IVec3};
use aboard::replica::{Change, Correction, Effects, MoveStatus, Press, Taken, Thing};
use aboard::voxel::Block;
use aboard::{CharacterId, Event, Object, Parameter, ParameterWrite, Snapshot, SolidId, World};
use serde::{Deserialize, Serialize};

use crate::allowance::Rate;
use crate::check::Check;
use crate::command::{Command, RootMotionLimit};
use crate::fault::{decode, encode};
use crate::view::{Amendments, Delay, Glimpse};
use crate::{Authority, Delivery, Disconnect, Fault, MAX_UNRELIABLE_BYTES, NetError, PlayerKey};

/// The longest of a game's own messages, in bytes.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// The longest of those that may be lost.
pub const MAX_UNRELIABLE_MESSAGE_BYTES: usize = MAX_UNRELIABLE_BYTES - 1;
/// The longest name of a player, in bytes.
pub const MAX_NAME_BYTES: usize = 64;

/// Bytes of the game's messages that a client sends. The host allows for more, since a link may bunch them.
pub(crate) const MESSAGES_SENT: Rate = Rate { per_second: 65_536.0, burst: 270_000.0 };
pub(crate) const MESSAGES_TAKEN: Rate = Rate { per_second: 131_072.0, burst: 1_048_576.0 };

/// A client checks its prediction with the host on every tick that is a multiple of this.
pub(crate) const CHECK_TICKS: u64 = 6;

/// Every release starts its first message with these two, so that any can tell any other why it is refused.
const MAGIC: [u8; 6] = *b"aboard";
/// What is sent, and how it is predicted, may change with any commit.
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("ABOARD_SOURCE"));

/// A client's first message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub level: Option<u64>,
    pub name: String,
    pub key: Option<PlayerKey>,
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
    pub root_motion: RootMotionLimit,
    pub level: Option<u64>,
    pub character: CharacterId,
    pub world: S,
}

/// A box of blocks that the host has set, or that a client asks to.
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
    Edit(Fill),
    Message(Vec<u8>),
    /// All that follows takes account of the last correction.
    Corrected,
    /// All that follows is about the character that it was last given.
    Switched,
    /// What is on its screen; each holds until the next.
    Delay(Delay),
    Exceptions(Amendments),
    Glimpses(Vec<Glimpse>),
    /// With owner authority.
    Event(Event),
    Moves(Box<MoveStatus>),
    Press(Box<Press>),
    /// With server authority, at a helm, or of its hands. Each holds until the next.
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
    /// The host's value of a parameter that the client wrote in vain at this tick.
    Overruled(Arc<str>, Parameter, u64),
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
    /// The same to take the place of its velocity.
    Launch(DVec3),
    Effects(Effects),
    /// From now on it plays this character.
    Switch(CharacterId),
}

pub(crate) fn check_length(message: &[u8], delivery: Delivery) -> Result<(), NetError> {
    match (delivery, message.len()) {
        (Delivery::Unreliable, length) if length > MAX_UNRELIABLE_MESSAGE_BYTES => {
            Err(NetError::UnreliableMessageTooLong(length))
        }
        (_, length) if length > MAX_MESSAGE_BYTES => Err(NetError::MessageTooLong(length)),
        _ => Ok(()),
    }
}

/// What a message counts as in a client's allowance. The surcharge keeps small ones to about two a tick.
pub(crate) fn cost_of(message: &[u8]) -> f64 {
    (message.len() + 512) as f64
}

impl Fill {
    pub fn max(self) -> IVec3 {
        self.min.saturating_add(self.reach.max(IVec3::ZERO))
    }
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

/// Each peer finds for itself who is in a trigger, so that it agrees with what that peer draws; and a client finds what happens to the
/// things that only it has.
pub(crate) fn is_local(world: &World, event: &Event) -> bool {
    match *event {
        Event::Entered { .. } | Event::Exited { .. } => true,
        Event::Struck { body, .. } | Event::Blocked { frame: body, .. } => world.is_local(body),
        Event::JointBroke { a, b, .. } => world.is_local(a) || world.is_local(b),
        Event::PickedUp { character, .. } | Event::Dropped { character, .. } => world.is_local(character),
        Event::ChangedFrame { who: Object::Frame(body), .. } => world.is_local(body),
        Event::Spawned { character, .. } | Event::Attacked { character, .. } => world.is_local(character),
        _ => mover(event).is_some_and(|thing| world.is_local(thing.object())),
    }
}
