//! A peer that plays one character in a host's world.

mod catch_up;
mod clock;
mod edits;
mod forecast;
mod mirror;
mod oncoming;
mod prediction;
mod session;
mod settling;

use std::fmt;
use std::time::Duration;

use aboard::glam::IVec3;
use aboard::{CharacterId, Moves, SolidId, World};

use self::session::Session;
use self::settling::Settling;
use crate::fault::decode;
use crate::protocol::{Hello, Up, check_length};
use crate::settings::Ticks;
use crate::stream::{Channel, Limits};
use crate::{Authority, ClientSettings, Delivery, Disconnect, NetError, PeerId, Traffic, Transport, TransportEvent};

/// What a client's game needs to know, besides its world's own events. From [`Client::take_events`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The world has been replaced by the host's, and is ready to draw.
    #[non_exhaustive]
    Joined {
        /// The character that this client plays.
        character: CharacterId,
    },
    /// The host's game has sent a message.
    #[non_exhaustive]
    Message {
        /// What it sent.
        bytes: Vec<u8>,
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

enum Stage {
    Connecting,
    Loading(Channel),
    Settling(Box<Settling>),
    Playing(Box<Session>),
    Ended(Disconnect),
}

/// Keeps a world in step with a host's. See the [crate's example](crate).
///
/// Three things that the game does to that world reach the host: its own character's input, writes to that character's
/// parameters, and [`World::set_block`]. With [`Authority::Owner`] so does all that moves the character. Ask the host's
/// game for anything else with [`send`](Self::send); what a client adds by itself may be replaced at any time.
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

    /// How much faster than its tick rate to step so as to keep with the host's clock: from 0.95 to 1.05. A game that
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

    /// Sends the host's game a message. It arrives once and in order, with the pose of the next tick.
    ///
    /// # Errors
    /// [`NetError::NotJoined`] or [`NetError::MessageTooLong`].
    pub fn send(&mut self, message: &[u8]) -> Result<(), NetError> {
        check_length(message)?;
        let Stage::Playing(session) = &mut self.stage else { return Err(NetError::NotJoined) };
        session.tell(&Up::Message(message.to_vec()));
        Ok(())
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
        })
    }

    fn try_exchange(&mut self, world: &mut World, steps: bool) -> Result<(), Disconnect> {
        while let Some(event) = self.transport.poll() {
            match event {
                TransportEvent::Connected(host) => self.say_hello(host),
                TransportEvent::Message(_, delivery, bytes) => self.hear(delivery, bytes, world.moves())?,
                TransportEvent::Disconnected(_, reason) => return Err(Disconnect::Closed(reason)),
            }
        }
        match &mut self.stage {
            Stage::Loading(channel) => {
                let ticks = Ticks::of(world, self.settings.timeout);
                self.transport.send(channel.peer, Delivery::Unreliable, &[]);
                channel.flush(&mut *self.transport, ticks.second, ticks.timeout)?;
            }
            Stage::Settling(settling) => {
                let is_settled = settling.step(&self.settings)?;
                settling.session.send(&mut *self.transport, &settling.world)?;
                if is_settled && let Stage::Settling(settled) = std::mem::replace(&mut self.stage, Stage::Connecting) {
                    (*world, self.events) = (settled.world, settled.events);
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
        channel.queue(Hello { level: self.settings.level, name: self.settings.name.clone() }.to_bytes());
        (self.host, self.stage) = (Some(host), Stage::Loading(channel));
    }

    fn hear(&mut self, delivery: Delivery, bytes: Vec<u8>, moves: &Moves) -> Result<(), Disconnect> {
        match &mut self.stage {
            Stage::Settling(settling) => settling.session.receive(delivery, bytes)?,
            Stage::Playing(session) => session.receive(delivery, bytes)?,
            Stage::Loading(channel) => {
                // Poses that overtake the world are dropped, and so are sent again.
                if let Some(welcome) = channel.receive(delivery, bytes)?.filter(|_| delivery == Delivery::Reliable)
                    && let Stage::Loading(channel) = std::mem::replace(&mut self.stage, Stage::Connecting)
                {
                    let mut world = World::with_moves(moves);
                    let session = Session::new(channel, decode(&welcome)?, &mut world, &self.settings)?;
                    self.stage = Stage::Settling(Settling::new(session, world).into());
                }
            }
            Stage::Connecting | Stage::Ended(_) => {}
        }
        Ok(())
    }
}

/// Tells the host at once, which would otherwise wait for its time-out.
impl Drop for Client {
    fn drop(&mut self) {
        self.host.into_iter().for_each(|host| self.transport.disconnect(host, "the player has left"));
    }
}
