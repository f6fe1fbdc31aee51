//! A client that has joined.

mod notes;

use std::collections::BTreeMap;
use std::sync::Arc;

use aboard::replica::{self, MoveStatus, Phase, Press, Thing};
use aboard::{CharacterId, UncheckedSnapshot, World};

use super::catch_up::CatchUp;
use super::clock::{Beat, Clock};
use super::edits::Edits;
use super::mirror::Mirror;
use super::oncoming::Oncoming;
use super::prediction::Prediction;
use super::witness::Witness;
use crate::allowance::Allowance;
use crate::command::Command;
use crate::fault::{append, encode};
use crate::move_status::KnownStatus;
use crate::protocol::{MESSAGES_SENT, Own, Up, Welcome, cost_of, is_local, mover};
use crate::settings::Ticks;
use crate::stream::{Channel, Connection, MAX_TICK, Tracks};
use crate::{Authority, ClientEvent, ClientSettings, Delivery, Fault, NetError, Transport, sample};

/// The game's messages are refused while more than this waits for the transport.
const MAX_WAITING_BYTES: usize = 64 << 10;

pub(super) struct Session {
    pub character: CharacterId,
    pub level: Option<u64>,
    pub connection: Connection,
    pub clock: Clock,
    pub ticks: Ticks,
    mirror: Mirror,
    catch_up: CatchUp,
    edits: Edits,
    /// The tick of its last write to each parameter.
    written_at: BTreeMap<Arc<str>, u64>,
    witness: Witness,
    messages: Allowance,
    /// With server authority.
    prediction: Option<Prediction>,
    /// With owner authority: the samples of what it simulates, and what the host knows of its moves.
    tracks: Tracks,
    move_status: KnownStatus,
    helm: Command,
    /// It has told the host to give the character no input.
    is_idle: bool,
    /// Encoded, for the end of the tick.
    notes: Vec<u8>,
}

impl Session {
    pub fn new(
        channel: Channel,
        welcome: Welcome<UncheckedSnapshot>,
        world: &mut World,
        settings: &ClientSettings,
    ) -> Result<Self, Fault> {
        let Welcome { authority, root_motion, level, character, world: snapshot } = welcome;
        let snapshot = snapshot.with_moves(world.moves()).map_err(Fault::from_world)?;
        if snapshot.tick() > MAX_TICK {
            return Err(Fault::malformed("the world's tick is out of range"));
        }
        *world = snapshot.into();
        replica::make_mirror(world, character);
        let ticks = Ticks::of(world, settings.timeout);
        let mut connection = Connection::new(channel, world.tick(), ticks.second);
        // The host sends nothing for what is at rest, and a crate taken in vain must find its way back.
        let others = replica::moving_things(world).filter(|&thing| thing != Thing::Character(character));
        others.for_each(|thing| sample::record(&mut connection.tracks, world, thing));
        let (mut mirror, mut edits) = (Mirror::default(), Edits::default());
        mirror.update(world, character, &mut connection);
        edits.accept_world(world);
        Ok(Self {
            character,
            level,
            connection,
            clock: Clock::new(world.tick(), ticks.second),
            ticks,
            mirror,
            catch_up: CatchUp::default(),
            edits,
            written_at: BTreeMap::new(),
            witness: Witness::default(),
            messages: Allowance::new(MESSAGES_SENT),
            prediction: (authority == Authority::Server).then(|| Prediction::new(root_motion)),
            tracks: Tracks::new(ticks.second),
            move_status: KnownStatus::default(),
            helm: Command::default(),
            is_idle: false,
            notes: Vec::new(),
        })
    }

    pub fn authority(&self) -> Authority {
        if self.prediction.is_some() { Authority::Server } else { Authority::Owner }
    }

    fn own(&self) -> Own {
        Own { character: self.character, controlled: self.mirror.controlled().filter(|_| self.prediction.is_none()) }
    }

    fn tell(&mut self, note: &Up) {
        append(&mut self.notes, note);
    }

    pub fn send_message(
        &mut self,
        transport: &mut dyn Transport,
        message: &[u8],
        delivery: Delivery,
    ) -> Result<(), NetError> {
        let is_full = match delivery {
            Delivery::Unreliable => self.connection.is_overdrawn(),
            Delivery::Reliable => self.connection.channel.waiting_bytes() > MAX_WAITING_BYTES,
        };
        if is_full || !self.messages.spend(cost_of(message)) {
            return Err(NetError::Busy);
        }
        self.witness.note_message();
        match delivery {
            Delivery::Unreliable => self.connection.send_game_datagram(transport, message),
            Delivery::Reliable => self.tell(&Up::Message(message.to_vec())),
        }
        Ok(())
    }

    fn earn_messages(&mut self) {
        self.messages.refill(self.ticks.second as f64);
    }

    pub fn send(&mut self, transport: &mut dyn Transport, world: &World) -> Result<(), Fault> {
        self.connection.send(transport, world.tick(), &self.tracks, |_| Some(1), self.ticks.timeout)
    }

    pub fn step(
        &mut self,
        world: &mut World,
        settings: &ClientSettings,
        events: &mut Vec<ClientEvent>,
    ) -> Result<(), Fault> {
        if settings.follows_clock && self.connection.peer_is_paused() {
            return self.rest(world, events);
        }
        if settings.follows_clock && !self.keep_time(world) {
            return Ok(());
        }
        self.is_idle = false;
        self.earn_messages();
        self.tell_of_game(world, settings);
        let deferred = self.play_notes(world, events)?;
        self.catch_up.advance(world);
        let (own, mut placed, mut oncoming) = (self.character, Ok(()), Oncoming::default());
        self.tell_of_helm(world);
        self.mirror.forecast(world, own, &self.connection)?;
        replica::step(world, |world, phase| {
            self.mirror.place(world, phase, own, &self.connection).unwrap_or_else(|fault| placed = Err(fault));
            if phase == Phase::Riders {
                let delay = (world.tick() as f64 - self.connection.time()).max(self.connection.delay_between_players());
                oncoming.bring_forward(world, own, delay / world.tick_rate());
                self.prediction.iter_mut().for_each(|prediction| prediction.command(world, own, &mut self.notes));
            }
        });
        oncoming.put_back(world);
        placed?;
        self.prediction.iter_mut().for_each(|prediction| prediction.remember(world));
        // The host tells of the rest, even of a crate that this client predicts.
        replica::withdraw_events(world, |world, event| !is_local(world, event) && !self.own().includes(mover(event)));
        for (tick, state) in deferred.corrections {
            self.correct(world, tick, state)?;
            events.push(ClientEvent::Corrected);
        }
        replica::put_loads_in_hand(world);
        let simulated = self.own();
        self.mirror.update(world, own, &mut self.connection);
        match &mut self.prediction {
            Some(prediction) => prediction.end_tick(world, own, &mut self.notes),
            None => self.tell_of_move(world, simulated),
        }
        replica::publish_events(world, deferred.events);
        self.connection.write_notes(world.tick(), std::mem::take(&mut self.notes));
        Ok(())
    }

    /// In place of a step: only the game's messages move.
    pub fn rest(&mut self, world: &mut World, events: &mut Vec<ClientEvent>) -> Result<(), Fault> {
        replica::stand_still(world);
        self.connection.write_notes(world.tick(), std::mem::take(&mut self.notes));
        // A game may poll at any rate, so it is the host's packets that count the time.
        if self.connection.channel.silent_ticks() == 0 {
            self.earn_messages();
        }
        self.pass_messages(events)
    }

    /// Puts everything that is easing toward its place there at once.
    pub fn stop_smoothing(&mut self, world: &mut World) {
        self.mirror.stop_smoothing();
        self.catch_up.finish(world);
    }

    /// Returns whether to step.
    fn keep_time(&mut self, world: &mut World) -> bool {
        match self.clock.beat(world.tick(), self.connection.newest_tick(), self.connection.lead()) {
            Beat::Step => {}
            Beat::Wait => {
                replica::stand_still(world);
                return false;
            }
            Beat::Skip(ticks) => {
                self.let_go(world);
                replica::set_tick(world, world.tick() + ticks);
            }
        }
        true
    }

    /// Before a pause or a skip. The host would otherwise go on with the last input.
    pub fn let_go(&mut self, world: &World) {
        self.connection.write_notes(world.tick(), std::mem::take(&mut self.notes));
        if !std::mem::replace(&mut self.is_idle, true) {
            self.helm = Command::default();
            self.prediction.iter_mut().for_each(|prediction| prediction.pause(world));
            self.connection.write_notes(world.tick() + 1, encode(&Up::Command(Command::default())));
        }
    }

    /// With owner authority the host has no other word of a pilot's input, or of a carrier's.
    fn tell_of_helm(&mut self, world: &World) {
        let asked = Command::of(world, self.character).filter(|_| self.prediction.is_none()).unwrap_or_default();
        let command = if replica::flown_by(world, self.character).is_some() { asked.held() } else { asked.of_hands() };
        if std::mem::replace(&mut self.helm, command) != command {
            self.tell(&Up::Command(command));
        }
    }

    /// Tells of what the game has done since the last tick.
    fn tell_of_game(&mut self, world: &mut World, settings: &ClientSettings) {
        self.witness.tell(world, self.character, (&self.mirror, &self.connection), &mut self.notes);
        self.edits.predicted(world).into_iter().for_each(|edit| append(&mut self.notes, &Up::Edit(edit)));
        for (_, write) in settings.latest_only.thin(replica::pending_writes(world)) {
            if write.character == self.character {
                self.written_at.insert(write.name.clone(), world.tick() + 1);
                self.tell(&Up::Write(write.name.clone(), write.value));
            }
        }
    }

    /// `simulated` is what was its own during the step.
    fn tell_of_move(&mut self, world: &World, simulated: Own) {
        let own = self.character;
        if let Some(status) = self.move_status.update(world, MoveStatus::of(world, own).unwrap_or_default()) {
            self.tell(&Up::Moves(status.into()));
        }
        world.events().iter().filter(|event| !is_local(world, event)).for_each(|event| self.tell(&Up::Event(*event)));
        Press::of(world, own).into_iter().for_each(|press| self.tell(&Up::Press(press.into())));
        let own = self.own();
        let taken = own.controlled.filter(|_| own.controlled != simulated.controlled);
        // The last samples of what it has left may need sending again, but are no past for what it takes anew.
        self.tracks.retain(|key| Some(key) != taken.map(sample::key));
        self.tracks.forget_stale(world.tick(), |key| own.things().any(|thing| sample::key(thing) == key));
        simulated.things().chain(taken).for_each(|thing| sample::record(&mut self.tracks, world, thing));
    }
}
