//! Joining, leaving, and going on to another character or level.

use aboard::{CharacterId, World};

use super::door::{Ban, Guest};
use super::player::Player;
use super::{Host, HostEvent, PlayerId};
use crate::protocol::Hello;
use crate::{Disconnect, NetError};

impl Host {
    /// Lets a [joining](HostEvent::Joining) client play `character`. It gets the world at the end of the next step.
    ///
    /// # Errors
    /// [`NetError::NotJoining`] or [`NetError::CharacterUnavailable`].
    pub fn admit(&mut self, world: &mut World, player: PlayerId, character: CharacterId) -> Result<(), NetError> {
        if !self.door.askers().any(|asker| asker.0 == player) || self.leaving.contains_key(&player) {
            return Err(NetError::NotJoining(player));
        }
        self.check_free(world, character)?;
        if let Some(Guest { channel, hello: Some(hello), .. }) = self.door.guests.remove(&player) {
            self.door.remember(world, hello.key, character);
            self.players.insert(player, Player::new((player, hello), channel, character, world, &self.settings));
        }
        Ok(())
    }

    /// Gives a player another character, as on respawning. Returns its last, which stands idle until the game removes it.
    ///
    /// # Errors
    /// [`NetError::NotPlaying`] or [`NetError::CharacterUnavailable`].
    pub fn set_character(
        &mut self,
        world: &mut World,
        player: PlayerId,
        character: CharacterId,
    ) -> Result<CharacterId, NetError> {
        let free = self.check_free(world, character);
        let player = self.players.get_mut(&player).ok_or(NetError::NotPlaying(player))?;
        free?;
        self.door.remember(world, player.hello.key, character);
        Ok(player.switch_to(world, character, &self.settings))
    }

    /// The fingerprint that clients' levels must have, if any.
    pub fn level(&self) -> Option<u64> {
        self.settings.level
    }

    /// Call it when the world has been replaced, before the next step. Every client stays connected and is
    /// [joining](HostEvent::Joining) again in that step. `level` takes the place of [`HostSettings::level`](crate::HostSettings::level).
    ///
    /// Clients still get the messages that were sent to them. Those that they send until they have the new world are lost.
    pub fn change_level(&mut self, level: Option<u64>) {
        self.settings.level = level;
        self.door.forget_characters();
        for (id, player) in std::mem::take(&mut self.players) {
            let (channel, hello) = player.restart();
            self.door.guests.insert(id, Guest::new(channel, Some(hello)));
            self.rejoining.push(id);
        }
        self.forget_world();
    }

    /// Refuses or removes a client in the next step, and tells it `reason`. Ignores one that has gone.
    pub fn disconnect(&mut self, player: PlayerId, reason: &str) {
        self.leaving.insert(player, Disconnect::Closed(reason.to_owned()));
    }

    /// The same, and keeps it out from then on. None if it has gone, or has neither a key nor an origin to be known by.
    pub fn ban(&mut self, player: PlayerId, reason: &str) -> Option<&Ban> {
        self.disconnect(player, reason);
        let Hello { name, key, .. } = self.hellos().find(|it| it.0 == player)?.1.clone();
        let origin = self.transport.origin(player.peer());
        if key.is_none() && origin.is_none() {
            return None;
        }
        self.door.bans.push(Ban { name, key, origin, reason: reason.to_owned() });
        self.door.bans.last()
    }

    /// The bans in force: to store, to add stored ones to, or to lift one from.
    pub fn bans_mut(&mut self) -> &mut Vec<Ban> {
        &mut self.door.bans
    }

    pub(super) fn check_late_origins(&mut self) {
        for id in std::mem::take(&mut self.door.unplaced) {
            match self.transport.origin(id.peer()) {
                None if self.players.contains_key(&id) || self.door.guests.contains_key(&id) => {
                    self.door.unplaced.push(id)
                }
                None => {}
                origin => self.leaving.extend(self.door.check_bans(None, &origin).err().map(|reason| (id, reason))),
            }
        }
    }

    fn check_free(&self, world: &World, character: CharacterId) -> Result<(), NetError> {
        let is_free = self.player_of(character).is_none() && world.character(character).is_ok();
        if is_free { Ok(()) } else { Err(NetError::CharacterUnavailable(character)) }
    }

    /// Everyone who takes up a place.
    fn hellos(&self) -> impl Iterator<Item = (PlayerId, &Hello)> {
        self.players.iter().map(|(&id, player)| (id, &player.hello)).chain(self.door.askers())
    }

    pub(super) fn hear_hello(&mut self, world: &mut World, id: PlayerId, hello: Hello) -> Result<(), Disconnect> {
        let origin = self.transport.origin(id.peer());
        self.door.check_bans(hello.key, &origin)?;
        self.door.unplaced.extend(origin.is_none().then_some(id));
        let stale = self.hellos().find(|(_, other)| hello.key.is_some() && other.key == hello.key).map(|it| it.0);
        if stale.is_none() && self.hellos().count() >= self.settings.max_players {
            return Err(Disconnect::Closed(format!("the game is full, at {} players", self.settings.max_players)));
        }
        let mut inherited = None;
        if let Some(stale) = stale {
            self.drop_client(world, stale, Disconnect::Closed("the player has joined again".into()));
            if let Some(HostEvent::Left { character, .. }) = self.events.last_mut() {
                inherited = character.take();
            }
        }
        if let Some(guest) = self.door.guests.get_mut(&id) {
            guest.hello = Some(hello);
            guest.inherited = inherited;
        }
        self.announce(world, id);
        Ok(())
    }

    pub(super) fn announce(&mut self, world: &World, player: PlayerId) {
        if let Some((_, Hello { name, key, .. })) = self.door.askers().find(|asker| asker.0 == player) {
            let previous = self.door.last_character(world, *key);
            self.events.push(HostEvent::Joining { player, name: name.clone(), key: *key, previous });
        }
    }

    pub(super) fn drop_leavers(&mut self, world: &mut World) {
        while let Some((id, reason)) = self.leaving.pop_first() {
            self.drop_client(world, id, reason);
        }
    }

    pub(super) fn drop_client(&mut self, world: &mut World, player: PlayerId, reason: Disconnect) {
        let character = match (self.players.remove(&player), self.door.guests.remove(&player)) {
            (Some(gone), _) => {
                gone.hand_back(world);
                Some(gone.character)
            }
            (_, Some(guest)) => guest.inherited.filter(|&character| self.player_of(character).is_none()),
            _ => return,
        };
        self.transport.disconnect(player.peer(), &reason.to_string());
        self.events.retain(|event| !matches!(event, HostEvent::Joining { player: asker, .. } if *asker == player));
        self.events.push(HostEvent::Left { player, character, reason });
    }
}
