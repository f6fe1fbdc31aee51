//! Clients that have connected and are not playing yet, and what the host remembers of those that have played.

use std::collections::BTreeMap;

use aboard::{CharacterId, World};
use serde::{Deserialize, Serialize};

use super::PlayerId;
use crate::protocol::Hello;
use crate::settings::Ticks;
use crate::stream::{Arrival, Channel, Limits};
use crate::{Delivery, Disconnect, Fault, PlayerKey, Transport};

const MAX_GUESTS: usize = 256;

/// Keeps out every client with this key or from this origin. Store it with `serde` to keep it past a restart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ban {
    /// What the player called itself.
    pub name: String,
    /// Its [key](crate::ClientSettings::key).
    pub key: Option<PlayerKey>,
    /// Its [origin](Transport::origin): with QUIC its IP address, which a household shares. Clear it to ban the key alone.
    pub origin: Option<String>,
    /// What those who are kept out are told.
    pub reason: String,
}

pub(super) struct Guest {
    pub channel: Channel,
    pub hello: Option<Hello>,
    /// The character of the stale connection whose place it has taken.
    pub inherited: Option<CharacterId>,
    waited_ticks: u64,
}

impl Guest {
    pub fn new(channel: Channel, hello: Option<Hello>) -> Self {
        Self { channel, hello, inherited: None, waited_ticks: 0 }
    }

    /// Returns its hello, once that has come.
    pub fn receive(
        &mut self,
        delivery: Delivery,
        bytes: &[u8],
        level: Option<u64>,
    ) -> Result<Option<Hello>, Disconnect> {
        match self.channel.receive(delivery, bytes)? {
            Arrival::Timeline(Delivery::Reliable, message) if self.hello.is_none() => {
                Hello::read(&message, level).map(Some)
            }
            Arrival::Timeline(Delivery::Reliable, _) | Arrival::Restart => {
                Err(Fault::malformed("a message came before the welcome").into())
            }
            _ => Ok(None),
        }
    }

    pub fn wait(&mut self, transport: &mut dyn Transport, ticks: Ticks) -> Result<(), Disconnect> {
        self.waited_ticks += 1;
        if self.waited_ticks > ticks.timeout {
            return Err(Disconnect::Closed("the host did not admit the client in time".into()));
        }
        Ok(self.channel.flush(transport, ticks.second, u64::MAX).map(drop)?)
    }
}

#[derive(Default)]
pub(super) struct Door {
    pub guests: BTreeMap<PlayerId, Guest>,
    pub bans: Vec<Ban>,
    /// Those whose origin the transport has yet to learn, as of one who came by a relay.
    pub unplaced: Vec<PlayerId>,
    last_characters: BTreeMap<PlayerKey, CharacterId>,
}

impl Door {
    pub fn greet(&mut self, id: PlayerId) -> Result<(), Disconnect> {
        self.guests.insert(id, Guest::new(Channel::new(id.peer(), Limits::FROM_CLIENT), None));
        if self.guests.len() > MAX_GUESTS {
            Err(Disconnect::Closed("too many are joining at once".into()))
        } else {
            Ok(())
        }
    }

    /// Those who have said hello.
    pub fn askers(&self) -> impl Iterator<Item = (PlayerId, &Hello)> {
        self.guests.iter().filter_map(|(&id, guest)| Some((id, guest.hello.as_ref()?)))
    }

    pub fn check_bans(&self, key: Option<PlayerKey>, origin: &Option<String>) -> Result<(), Disconnect> {
        let applies = |ban: &&Ban| (key.is_some() && ban.key == key) || (origin.is_some() && ban.origin == *origin);
        self.bans.iter().find(applies).map_or(Ok(()), |ban| Err(Disconnect::Closed(ban.reason.clone())))
    }

    pub fn remember(&mut self, world: &World, key: Option<PlayerKey>, character: CharacterId) {
        self.last_characters.retain(|_, &mut known| known != character && world.character(known).is_ok());
        self.last_characters.extend(key.map(|key| (key, character)));
    }

    pub fn last_character(&self, world: &World, key: Option<PlayerKey>) -> Option<CharacterId> {
        self.last_characters.get(&key?).copied().filter(|&id| world.character(id).is_ok())
    }

    /// For another world, where the handles mean nothing.
    pub fn forget_characters(&mut self) {
        self.last_characters.clear();
        self.guests.values_mut().for_each(|guest| guest.inherited = None);
    }
}
