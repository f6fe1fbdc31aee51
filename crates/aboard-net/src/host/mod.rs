//! The peer whose world is the true one.

mod admission;
mod broadcaster;
mod door;
mod driven;
mod edits;
mod event;
mod helmsman;
mod interest;
mod messages;
mod owned;
mod player;
mod rewind;
mod transfer;
mod watcher;

use std::collections::BTreeMap;
use std::fmt;

use aboard::replica::{self, History, Phase};
use aboard::{CharacterId, World};

use self::broadcaster::Broadcaster;
pub use self::door::Ban;
use self::door::Door;
pub use self::edits::EditRequest;
pub use self::event::{HostEvent, PlayerId};
use self::player::Player;
use crate::settings::Ticks;
use crate::smoothing::{CorrectionSmoother, HandoverSmoother};
use crate::{Authority, Delivery, Disconnect, Fault, HostSettings, NetError, Traffic, Transport, TransportEvent};

/// Shares a world with clients. See the [crate's example](crate).
///
/// Whatever the game does to the world between two steps reaches them: spawns, removals, blocks, playheads, tuning and
/// parameters. Characters that are no client's, such as monsters and the host's own player, move as they do alone.
/// Replacing the world or changing its tick rate disconnects everyone, unless the game calls
/// [`change_level`](Self::change_level).
pub struct Host {
    transport: Box<dyn Transport + Send + Sync>,
    settings: HostSettings,
    door: Door,
    /// Those that the game has yet to be asked about since the level changed.
    rejoining: Vec<PlayerId>,
    players: BTreeMap<PlayerId, Player>,
    /// Those to drop once no loop is going through the players.
    leaving: BTreeMap<PlayerId, Disconnect>,
    events: Vec<HostEvent>,
    /// None while nobody plays, which then costs nothing.
    broadcaster: Option<Broadcaster>,
    handovers: HandoverSmoother,
    history: History,
    rewound: World,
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
        Self {
            transport: Box::new(transport),
            settings,
            door: Door::default(),
            rejoining: Vec::new(),
            players: BTreeMap::new(),
            leaving: BTreeMap::new(),
            events: Vec::new(),
            broadcaster: None,
            handovers: HandoverSmoother::default(),
            history: History::default(),
            rewound: World::default(),
        }
    }

    /// Advances the world by one tick, in place of [`World::step`]: plays what the clients sent, steps, and tells them.
    pub fn step(&mut self, world: &mut World) {
        replica::end_mirror(world);
        self.receive(world);
        let (settings, events) = (&self.settings, &mut self.events);
        for_each(&mut self.players, &mut self.leaving, |player| player.play_notes(world, settings, events));
        self.drop_leavers(world);
        self.history.begin_tick(world);
        replica::step(world, |world, phase| {
            let (players, leaving, handovers) = (&mut self.players, &mut self.leaving, &mut self.handovers);
            if phase == Phase::Riders {
                // Crates first, since characters stand on them.
                for_each(players, leaving, |player| player.place_crate(world, handovers));
                for_each(players, leaving, |player| player.place_character(world, handovers));
            }
        });
        if self.settings.authority == Authority::Server {
            CorrectionSmoother::decay(world);
            self.history.record(world, Ticks::of(world, self.settings.timeout).second as usize + 2);
            driven::run(world, &mut self.history, self.players.values_mut().filter_map(Player::driven));
            replica::put_loads_in_hand(world);
        }
        self.players.values_mut().for_each(|player| player.end_tick(world));
        self.handovers.prune(world);
        self.publish(world, true);
    }

    /// Keeps connections alive, lets clients join and passes messages, without stepping the world: for a lobby or a
    /// pause. Call it at the world's tick rate.
    pub fn poll(&mut self, world: &mut World) {
        self.receive(world);
        for_each(&mut self.players, &mut self.leaving, |player| player.pass_messages(&mut self.events));
        self.publish(world, false);
    }

    /// What happened in the last [`step`](Self::step) or [`poll`](Self::poll). The next one forgets it.
    pub fn take_events(&mut self) -> Vec<HostEvent> {
        std::mem::take(&mut self.events)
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

    /// Lag compensation: a copy of the world in which frames, crates and characters are where a player saw them, when it sent
    /// the messages and input that the last step played. Ask it any query, and act on the answer in the true world: handles are the same.
    ///
    /// Nothing goes back farther than [`HostSettings::max_rewind`]. Blocks, and which things exist, are as they are now.
    ///
    /// # Errors
    /// [`NetError::NotPlaying`].
    #[doc(alias = "lag compensation", alias = "rewind")]
    pub fn world_seen_by(&mut self, world: &World, player: PlayerId) -> Result<&World, NetError> {
        let known = self.players.get(&player).zip(self.broadcaster.as_ref());
        let (player, broadcaster) = known.ok_or(NetError::NotPlaying(player))?;
        let max_ticks = self.settings.max_rewind.as_secs_f64() * world.tick_rate();
        rewind::rewind(&mut self.rewound, world, broadcaster, player.sight(), max_ticks);
        Ok(&self.rewound)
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
            self.door.forget_characters();
            self.forget_world();
        }
        self.check_late_origins();
        self.drop_leavers(world);
        std::mem::take(&mut self.rejoining).into_iter().for_each(|id| self.announce(world, id));
        while let Some(event) = self.transport.poll() {
            let (peer, outcome) = match event {
                TransportEvent::Connected(peer) => (peer, self.door.greet(PlayerId(peer.number()))),
                TransportEvent::Message(peer, delivery, bytes) => {
                    (peer, self.hear(PlayerId(peer.number()), delivery, &bytes, world))
                }
                TransportEvent::Disconnected(peer, reason) => (peer, Err(Disconnect::Closed(reason))),
            };
            if let Err(reason) = outcome {
                self.drop_client(world, PlayerId(peer.number()), reason);
            }
        }
    }

    fn hear(&mut self, id: PlayerId, delivery: Delivery, bytes: &[u8], world: &mut World) -> Result<(), Disconnect> {
        if let Some(player) = self.players.get_mut(&id) {
            return Ok(player.receive(delivery, bytes, world, &mut self.events)?);
        }
        let Some(guest) = self.door.guests.get_mut(&id) else { return Ok(()) };
        let hello = guest.receive(delivery, bytes, self.settings.level)?;
        hello.map_or(Ok(()), |hello| self.hear_hello(world, id, hello))
    }

    fn forget_world(&mut self) {
        (self.broadcaster, self.handovers, self.history, self.rewound) = Default::default();
    }

    fn publish(&mut self, world: &mut World, stepped: bool) {
        let ticks = Ticks::of(world, self.settings.timeout);
        for (&id, guest) in &mut self.door.guests {
            if let Err(reason) = guest.wait(&mut *self.transport, ticks) {
                self.leaving.insert(id, reason);
            }
        }
        if self.players.is_empty() {
            self.broadcaster = None;
        } else {
            let broadcaster = self.broadcaster.get_or_insert_with(|| Broadcaster::new(world, ticks));
            let update = broadcaster.gather(world, stepped, &self.settings.latest_only);
            let (transport, settings) = (&mut *self.transport, &self.settings);
            for_each(&mut self.players, &mut self.leaving, |player| {
                player.publish(transport, world, (&update, broadcaster), settings)
            });
        }
        self.drop_leavers(world);
    }
}

/// A fault costs only the player who made it.
fn for_each(
    players: &mut BTreeMap<PlayerId, Player>,
    leaving: &mut BTreeMap<PlayerId, Disconnect>,
    mut act: impl FnMut(&mut Player) -> Result<(), Fault>,
) {
    for (&id, player) in players {
        if let Err(fault) = act(player) {
            leaving.entry(id).or_insert(fault.into());
        }
    }
}
