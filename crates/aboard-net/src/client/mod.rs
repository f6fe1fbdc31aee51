//! A peer that plays one character in a host's world.

mod catch_up;
mod clock;
mod edits;
mod event;
mod forecast;
mod lags;
mod mirror;
mod oncoming;
mod prediction;
mod session;
mod settling;
mod witness;

use std::fmt;
use std::time::Duration;

use aboard::{CharacterId, Moves, World, replica};

pub use self::event::ClientEvent;
use self::session::Session;
use self::settling::Settling;
use crate::fault::decode;
use crate::protocol::{Hello, check_length};
use crate::settings::Ticks;
use crate::stream::{Arrival, Channel, Limits};
use crate::{
    Authority, ClientSettings, Delivery, Disconnect, Fault, NetError, PeerId, Traffic, Transport, TransportEvent,
};

enum Stage {
    Connecting,
    Loading(Channel),
    Settling(Box<Settling>),
    Playing(Box<Session>),
    Ended(Disconnect),
}

/// Keeps a world in step with a host's. See the [crate's example](crate).
///
/// Three things that the game does to that world reach the host: its own character's input and aim, writes to that character's
/// parameters, and [`World::set_block`]. With [`Authority::Owner`] so does all that moves the character. Ask the host's
/// game for anything else with [`send`](Self::send); what a client adds by itself [stays its own](World::is_local).
pub struct Client {
    transport: Box<dyn Transport + Send + Sync>,
    settings: ClientSettings,
    host: Option<PeerId>,
    stage: Stage,
    events: Vec<ClientEvent>,
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("settings", &self.settings)
            .field("character", &self.character())
            .finish_non_exhaustive()
    }
}

impl Client {
    /// A client that starts to join in its first step.
    pub fn new(transport: impl Transport + Send + Sync + 'static, settings: ClientSettings) -> Self {
        Self { transport: Box::new(transport), settings, host: None, stage: Stage::Connecting, events: Vec::new() }
    }

    /// Advances the world by one tick, in place of [`World::step`]. Call it at the world's tick rate times
    /// [`pace`](Self::pace).
    ///
    /// Until it has [joined](ClientEvent::Joined) the world is left alone; then it is replaced by the host's.
    /// Its [moves](World::register_move) stay, and must include all that the host's characters have.
    /// It also stands still while the host [is paused](crate::Host::poll).
    ///
    /// # Errors
    /// Why the connection has ended, on this and every later call. The world stays as it was last seen.
    pub fn step(&mut self, world: &mut World) -> Result<(), Disconnect> {
        self.exchange(world, true)
    }

    /// Joins, keeps the connection alive and passes messages, without stepping the world: for a lobby.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn poll(&mut self, world: &mut World) -> Result<(), Disconnect> {
        self.exchange(world, false)
    }

    /// What happened in the last [`step`](Self::step) or [`poll`](Self::poll). The next one forgets it.
    pub fn take_events(&mut self) -> Vec<ClientEvent> {
        std::mem::take(&mut self.events)
    }

    /// The character that it plays, from when it has joined until it is disconnected. If the host removes that
    /// character, the handle is [stale](aboard::Error::Stale) and the client only watches.
    pub fn character(&self) -> Option<CharacterId> {
        self.session().map(|session| session.character)
    }

    /// The host's kind of authority, once it has joined.
    pub fn authority(&self) -> Option<Authority> {
        self.session().map(Session::authority)
    }

    /// How much faster than its tick rate to step so as to keep just ahead of the host's clock: from 0.95 to 1.05. A game that
    /// ignores it skips ahead or waits whenever the clocks have drifted a quarter of a second apart.
    pub fn pace(&self) -> f64 {
        self.session().map_or(1.0, |session| session.clock.pace())
    }

    /// The time for a message to reach the host and its answer to come back, to about a tick, once it is known.
    pub fn round_trip(&self) -> Option<Duration> {
        let session = self.session()?;
        Some(Duration::from_secs_f64(session.connection.round_trip()? / session.ticks.second as f64))
    }

    /// What it has sent since it joined.
    pub fn traffic(&self) -> Traffic {
        self.session().map(|session| session.connection.traffic).unwrap_or_default()
    }

    /// While it joins or changes level, the share of the host's world that has come, from 0 to 1.
    pub fn progress(&self) -> f64 {
        match &self.stage {
            Stage::Connecting | Stage::Ended(_) => 0.0,
            Stage::Loading(channel) => channel.progress(),
            Stage::Settling(_) | Stage::Playing(_) => 1.0,
        }
    }

    /// Sends the host's game a message. It arrives once and in order, with the pose of the next tick.
    ///
    /// # Errors
    /// [`NetError::NotJoined`], [`NetError::MessageTooLong`], or [`NetError::Busy`] when it has sent all that it may for now.
    pub fn send(&mut self, message: &[u8]) -> Result<(), NetError> {
        self.send_as(message, Delivery::Reliable)
    }

    /// Sends one at once, for what is useless when late, such as voice. It may be lost, repeated or overtaken.
    ///
    /// # Errors
    /// [`NetError::NotJoined`], [`NetError::UnreliableMessageTooLong`] or [`NetError::Busy`].
    pub fn send_unreliable(&mut self, message: &[u8]) -> Result<(), NetError> {
        self.send_as(message, Delivery::Unreliable)
    }

    fn send_as(&mut self, message: &[u8], delivery: Delivery) -> Result<(), NetError> {
        check_length(message, delivery)?;
        let Stage::Playing(session) = &mut self.stage else { return Err(NetError::NotJoined) };
        session.send_message(&mut *self.transport, message, delivery)
    }

    fn session(&self) -> Option<&Session> {
        if let Stage::Playing(session) = &self.stage { Some(session) } else { None }
    }

    fn exchange(&mut self, world: &mut World, steps: bool) -> Result<(), Disconnect> {
        self.events.clear();
        if let Stage::Ended(reason) = &self.stage {
            return Err(reason.clone());
        }
        self.try_exchange(world, steps).inspect_err(|reason| {
            self.host.take().into_iter().for_each(|host| self.transport.disconnect(host, &reason.to_string()));
            self.stage = Stage::Ended(reason.clone());
            replica::end_mirror(world);
        })
    }

    fn try_exchange(&mut self, world: &mut World, steps: bool) -> Result<(), Disconnect> {
        while let Some(event) = self.transport.poll() {
            match event {
                TransportEvent::Connected(host) => self.say_hello(host),
                TransportEvent::Message(_, delivery, bytes) => self.hear(delivery, &bytes, world.moves())?,
                TransportEvent::Disconnected(_, reason) => return Err(Disconnect::Closed(reason)),
            }
        }
        match &mut self.stage {
            Stage::Loading(channel) => {
                let ticks = Ticks::of(world, self.settings.timeout);
                // After a change of level it still has the events of its last tick.
                if self.events.contains(&ClientEvent::ChangingLevel) {
                    replica::stand_still(world);
                }
                self.transport.send(channel.peer, Delivery::Unreliable, &[]);
                channel.flush(&mut *self.transport, ticks.second, ticks.timeout)?;
            }
            Stage::Settling(settling) => {
                let is_settled = settling.step(&self.settings)?;
                settling.session.send(&mut *self.transport, &settling.world)?;
                if is_settled && let Stage::Settling(settled) = std::mem::replace(&mut self.stage, Stage::Connecting) {
                    *world = settled.world;
                    self.events.extend(settled.events);
                    self.stage = Stage::Playing(settled.session.into());
                }
            }
            Stage::Playing(session) => {
                if steps {
                    session.step(world, &self.settings, &mut self.events)?;
                } else {
                    session.let_go(world);
                    session.rest(world, &mut self.events)?;
                }
                session.send(&mut *self.transport, world)?;
            }
            Stage::Connecting | Stage::Ended(_) => {}
        }
        Ok(())
    }

    fn say_hello(&mut self, host: PeerId) {
        let mut channel = Channel::new(host, Limits::FROM_HOST);
        channel.queue(
            Hello { level: self.settings.level, name: self.settings.name.clone(), key: self.settings.key }.to_bytes(),
        );
        (self.host, self.stage) = (Some(host), Stage::Loading(channel));
    }

    fn hear(&mut self, delivery: Delivery, bytes: &[u8], moves: &Moves) -> Result<(), Fault> {
        let (connection, events) = match &mut self.stage {
            Stage::Settling(settling) => (&mut settling.session.connection, &mut settling.events),
            Stage::Playing(session) => (&mut session.connection, &mut self.events),
            Stage::Loading(channel) => {
                return match channel.receive(delivery, bytes)? {
                    Arrival::Timeline(Delivery::Reliable, welcome) => self.take_world(&welcome, moves),
                    Arrival::Restart => self.restart(),
                    // Packets that overtake the world are dropped, and so are sent again.
                    _ => Ok(()),
                };
            }
            Stage::Connecting | Stage::Ended(_) => return Ok(()),
        };
        match connection.channel.receive(delivery, bytes)? {
            Arrival::Timeline(delivery, message) => connection.receive(delivery, &message, u64::MAX)?,
            Arrival::Game(bytes) => events.push(ClientEvent::Message { bytes, delivery }),
            Arrival::Restart => self.restart()?,
            Arrival::Nothing => {}
        }
        Ok(())
    }

    fn take_world(&mut self, welcome: &[u8], moves: &Moves) -> Result<(), Fault> {
        if let Stage::Loading(channel) = std::mem::replace(&mut self.stage, Stage::Connecting) {
            let mut world = World::with_moves(moves);
            let session = Session::new(channel, decode(welcome)?, &mut world, &self.settings)?;
            self.stage = Stage::Settling(Settling::new(session, world).into());
        }
        Ok(())
    }

    /// The host has another world, and will send it.
    fn restart(&mut self) -> Result<(), Fault> {
        let mut channel = match std::mem::replace(&mut self.stage, Stage::Connecting) {
            Stage::Loading(channel) => channel,
            Stage::Settling(settling) => {
                self.events.extend(settling.events.into_iter().filter(|it| matches!(it, ClientEvent::Message { .. })));
                self.leave_level(settling.session)?
            }
            Stage::Playing(session) => {
                let channel = self.leave_level(*session)?;
                self.events.push(ClientEvent::ChangingLevel);
                channel
            }
            Stage::Connecting | Stage::Ended(_) => return Ok(()),
        };
        channel.follow_restart();
        self.stage = Stage::Loading(channel);
        Ok(())
    }

    fn leave_level(&mut self, mut session: Session) -> Result<Channel, Fault> {
        session.pass_messages(&mut self.events)?;
        Ok(session.connection.into_channel())
    }
}

/// Tells the host at once, which would otherwise wait for its time-out.
impl Drop for Client {
    fn drop(&mut self) {
        self.host.into_iter().for_each(|host| self.transport.disconnect(host, "the player has left"));
    }
}
