//! The peer whose world is the true one.

mod broadcaster;
mod driven;
mod edits;
mod helmsman;
mod owned;
mod player;
mod transfer;
mod watcher;

use std::collections::BTreeMap;
use std::fmt;

use aboard::replica::{self, History, Phase};
use aboard::{CharacterId, World};
use serde::{Deserialize, Serialize};

use self::broadcaster::Broadcaster;
use self::player::Player;
use crate::protocol::{Down, Hello, check_length};
use crate::settings::Ticks;
use crate::smoothing::{CorrectionSmoother, HandoverSmoother};
use crate::stream::{Channel, Limits};
use crate::{
    Authority, Delivery, Disconnect, Fault, HostSettings, NetError, PeerId, Traffic, Transport, TransportEvent,
};

/// Connections that have not been admitted yet.
const MAX_GUESTS: usize = 256;

/// A client, as its host knows it. A host never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(u64);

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

/// What a host's game needs to know. From [`Host::take_events`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum HostEvent {
    /// A client with the right version and level asks to play. Answer with [`Host::admit`] or [`Host::disconnect`].
    #[non_exhaustive]
    Joining {
        /// Who asks.
        player: PlayerId,
        /// What it calls itself.
        name: String,
    },
    /// A client has gone or was refused. Its crate, seat and ship are free.
    #[non_exhaustive]
    Left {
        /// Who has gone.
        player: PlayerId,
        /// Its character, if it was admitted. That now stands idle in the world until the game removes it.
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
    },
}

/// A client that has connected and is not playing yet.
struct Guest {
    channel: Channel,
    has_asked: bool,
    waited_ticks: u64,
}

/// Shares a world with clients. See the [crate's example](crate).
///
/// Whatever the game does to the world between two steps reaches them: spawns, removals, blocks, playheads, tuning and
/// parameters. Characters that are no client's, such as monsters and the host's own player, move as they do alone.
/// Replacing the world or changing its tick rate disconnects everyone.
pub struct Host {
    transport: Box<dyn Transport + Send + Sync>,
    settings: HostSettings,
    guests: BTreeMap<PlayerId, Guest>,
    players: BTreeMap<PlayerId, Player>,
    /// Those to drop once no loop is going through the players.
    leaving: BTreeMap<PlayerId, Disconnect>,
    events: Vec<HostEvent>,
    /// None while nobody plays, which then costs nothing.
    broadcaster: Option<Broadcaster>,
    handovers: HandoverSmoother,
    history: History,
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host")
            .field("settings", &self.settings)
            .field("players", &self.players.len())
            .finish_non_exhaustive()
    }
}

impl Host {
    /// A host with no players yet.
    pub fn new(transport: impl Transport + Send + Sync + 'static, settings: HostSettings) -> Self {
        let (guests, players, leaving, events, broadcaster, handovers, history) = Default::default();
        Self {
            transport: Box::new(transport),
            settings,
            guests,
            players,
            leaving,
            events,
            broadcaster,
            handovers,
            history,
        }
    }

    /// Advances the world by one tick, in place of [`World::step`]: plays what the clients sent, steps, and tells them.
    pub fn step(&mut self, world: &mut World) {
        self.receive(world);
        let (settings, events) = (&self.settings, &mut self.events);
        for_each(&mut self.players, &mut self.leaving, |id, player| player.play_notes(id, world, settings, events));
        self.drop_leavers(world);
        self.history.begin_tick(world);
        replica::step(world, |world, phase| {
            let (players, leaving, handovers) = (&mut self.players, &mut self.leaving, &mut self.handovers);
            if phase == Phase::Riders {
                // Crates first, since characters stand on them.
                for_each(players, leaving, |_, player| player.place_crate(world, handovers));
                for_each(players, leaving, |_, player| player.place_character(world, handovers));
            }
        });
        if self.settings.authority == Authority::Server {
            CorrectionSmoother::decay(world);
            self.history.record(world, Ticks::of(world, self.settings.timeout).second as usize + 2);
            driven::run(world, &mut self.history, self.players.values_mut().filter_map(Player::driven));
        }
        self.players.values_mut().for_each(|player| player.end_tick(world));
        self.handovers.prune(world);
        self.publish(world, true);
    }

    /// Keeps connections alive, lets clients join and passes messages, without stepping the world: for a lobby or a
    /// pause. Call it at the world's tick rate.
    pub fn poll(&mut self, world: &mut World) {
        self.receive(world);
        for_each(&mut self.players, &mut self.leaving, |id, player| player.pass_messages(id, &mut self.events));
        self.publish(world, false);
    }

    /// What happened in the last [`step`](Self::step) or [`poll`](Self::poll). The next one forgets it.
    pub fn take_events(&mut self) -> Vec<HostEvent> {
        std::mem::take(&mut self.events)
    }

    /// Lets a [joining](HostEvent::Joining) client play `character`. It gets the world at the end of the next step.
    ///
    /// # Errors
    /// [`NetError::NotJoining`] or [`NetError::CharacterUnavailable`].
    pub fn admit(&mut self, world: &mut World, player: PlayerId, character: CharacterId) -> Result<(), NetError> {
        if !self.guests.get(&player).is_some_and(|guest| guest.has_asked) || self.leaving.contains_key(&player) {
            return Err(NetError::NotJoining(player));
        }
        if self.player_of(character).is_some() || world.character(character).is_err() {
            return Err(NetError::CharacterUnavailable(character));
        }
        if let Some(guest) = self.guests.remove(&player) {
            self.players.insert(player, Player::new(guest.channel, character, world, &self.settings));
        }
        Ok(())
    }

    /// Refuses or removes a client in the next step, and tells it `reason`. Ignores one that has gone.
    pub fn disconnect(&mut self, player: PlayerId, reason: &str) {
        self.leaving.insert(player, Disconnect::Closed(reason.to_owned()));
    }

    /// Sends a message of the game's own. It arrives once and in order, with the poses of the next tick.
    ///
    /// # Errors
    /// [`NetError::NotPlaying`] or [`NetError::MessageTooLong`].
    pub fn send(&mut self, player: PlayerId, message: &[u8]) -> Result<(), NetError> {
        check_length(message)?;
        self.players.get_mut(&player).ok_or(NetError::NotPlaying(player))?.tell(&Down::Message(message.to_vec()));
        Ok(())
    }

    /// The same to every player.
    ///
    /// # Errors
    /// [`NetError::MessageTooLong`].
    pub fn broadcast(&mut self, message: &[u8]) -> Result<(), NetError> {
        check_length(message)?;
        let note = Down::Message(message.to_vec());
        self.players.values_mut().for_each(|player| player.tell(&note));
        Ok(())
    }

    /// Everyone who has been admitted, with their characters.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, CharacterId)> {
        self.players.iter().map(|(&id, player)| (id, player.character))
    }

    /// Whose character it is, if any client's.
    pub fn player_of(&self, character: CharacterId) -> Option<PlayerId> {
        self.players().find(|player| player.1 == character).map(|player| player.0)
    }

    /// A copy of the world as it would be if every client had just left. A plain snapshot leaves their
    /// characters in their seats, and holding their crates.
    pub fn world_to_save(&self, world: &World) -> World {
        let mut copy = World::from(world.snapshot());
        self.players.values().for_each(|player| player.hand_back(&mut copy));
        copy
    }

    /// What has been sent to a player since it joined.
    pub fn traffic(&self, player: PlayerId) -> Option<Traffic> {
        self.players.get(&player).map(|player| player.connection.traffic)
    }

    fn receive(&mut self, world: &mut World) {
        self.events.clear();
        if self.broadcaster.as_ref().is_some_and(|broadcaster| !broadcaster.is_about(world)) {
            let reason = Disconnect::Closed("the host has replaced its world, or stepped it by itself".into());
            self.leaving.extend(self.players.keys().map(|&id| (id, reason.clone())));
            (self.broadcaster, self.handovers, self.history) = Default::default();
        }
        self.drop_leavers(world);
        while let Some(event) = self.transport.poll() {
            let (peer, outcome) = match event {
                TransportEvent::Connected(peer) => (peer, self.greet(peer)),
                TransportEvent::Message(peer, delivery, bytes) => (peer, self.hear(peer, delivery, bytes, world)),
                TransportEvent::Disconnected(peer, reason) => (peer, Err(Disconnect::Closed(reason))),
            };
            if let Err(reason) = outcome {
                self.drop_client(world, PlayerId(peer.number()), reason);
            }
        }
    }

    fn greet(&mut self, peer: PeerId) -> Result<(), Disconnect> {
        let guest = Guest { channel: Channel::new(peer, Limits::FROM_CLIENT), has_asked: false, waited_ticks: 0 };
        self.guests.insert(PlayerId(peer.number()), guest);
        if self.guests.len() > MAX_GUESTS {
            Err(Disconnect::Closed("too many are joining at once".into()))
        } else {
            Ok(())
        }
    }

    fn hear(&mut self, peer: PeerId, delivery: Delivery, bytes: Vec<u8>, world: &World) -> Result<(), Disconnect> {
        let id = PlayerId(peer.number());
        if let Some(player) = self.players.get_mut(&id) {
            return Ok(player.receive(delivery, bytes, world)?);
        }
        let places_taken = self.players.len() + self.guests.values().filter(|guest| guest.has_asked).count();
        let Some(guest) = self.guests.get_mut(&id) else { return Ok(()) };
        let Some(message) = guest.channel.receive(delivery, bytes)?.filter(|_| delivery == Delivery::Reliable) else {
            return Ok(());
        };
        if std::mem::replace(&mut guest.has_asked, true) {
            return Err(Fault::malformed("a message came before the welcome").into());
        }
        let Hello { name, .. } = Hello::read(&message, self.settings.level)?;
        if places_taken >= self.settings.max_players {
            return Err(Disconnect::Closed(format!("the game is full, at {} players", self.settings.max_players)));
        }
        self.events.push(HostEvent::Joining { player: id, name });
        Ok(())
    }

    fn publish(&mut self, world: &mut World, stepped: bool) {
        let ticks = Ticks::of(world, self.settings.timeout);
        for (&id, guest) in &mut self.guests {
            guest.waited_ticks += 1;
            if guest.waited_ticks > ticks.timeout {
                self.leaving.insert(id, Disconnect::Closed("the host did not admit the client in time".into()));
            }
        }
        if self.players.is_empty() {
            self.broadcaster = None;
        } else {
            let broadcaster = self.broadcaster.get_or_insert_with(|| Broadcaster::new(world, ticks));
            let update = broadcaster.gather(world, stepped, &self.settings.latest_only);
            let (transport, tracks) = (&mut *self.transport, broadcaster.tracks());
            for_each(&mut self.players, &mut self.leaving, |_, player| {
                player.publish(transport, world, &update, tracks)
            });
        }
        self.drop_leavers(world);
    }

    fn drop_leavers(&mut self, world: &mut World) {
        while let Some((id, reason)) = self.leaving.pop_first() {
            self.drop_client(world, id, reason);
        }
    }

    fn drop_client(&mut self, world: &mut World, player: PlayerId, reason: Disconnect) {
        let character = self.players.remove(&player).inspect(|gone| gone.hand_back(world)).map(|gone| gone.character);
        if character.is_some() || self.guests.remove(&player).is_some() {
            self.transport.disconnect(player.peer(), &reason.to_string());
            self.events.retain(|event| !matches!(event, HostEvent::Joining { player: asker, .. } if *asker == player));
            self.events.push(HostEvent::Left { player, character, reason });
        }
    }
}

/// A fault costs only the player who made it.
fn for_each(
    players: &mut BTreeMap<PlayerId, Player>,
    leaving: &mut BTreeMap<PlayerId, Disconnect>,
    mut act: impl FnMut(PlayerId, &mut Player) -> Result<(), Fault>,
) {
    for (&id, player) in players {
        if let Err(fault) = act(id, player) {
            leaving.entry(id).or_insert(fault.into());
        }
    }
}
