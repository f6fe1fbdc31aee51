//! One admitted client.

use std::ops::Range;
use std::sync::Arc;

use aboard::replica::{self, Correction, Thing};
use aboard::{CharacterId, Parameter, World};

use super::broadcaster::{Broadcaster, TickUpdate};
use super::driven::{Driven, Driver};
use super::helmsman::Helmsman;
use super::owned::Owned;
use super::rewind::Sight;
use super::transfer::WorldTransfer;
use super::{EditRequest, HostEvent, PlayerId};
use crate::allowance::Allowance;
use crate::fault::append;
use crate::protocol::{Down, Fill, Hello, MESSAGES_TAKEN, Own, Up, Welcome, check_length, cost_of};
use crate::settings::Ticks;
use crate::smoothing::HandoverSmoother;
use crate::stream::{Arrival, Channel, Connection, Limits};
use crate::view::View;
use crate::{Authority, Delivery, Fault, HostSettings, MAX_MESSAGE_BYTES, Transport, sample};

/// Seconds by which a client's tick may be ahead of the host's before its packets are ignored.
const HORIZON_SECONDS: u64 = 2;
/// The game's messages are refused while more than this waits for a player.
const MAX_WAITING_BYTES: usize = 4 << 20;

enum Role {
    Owned(Owned),
    Driven(Driven),
}

impl Role {
    fn new(character: CharacterId, world: &mut World, settings: &HostSettings) -> Self {
        replica::hand_over(world, character);
        match settings.authority {
            Authority::Owner => Self::Owned(Owned::new(character)),
            Authority::Server => Self::Driven(Driven::new(character, settings.root_motion)),
        }
    }

    /// The client will have the character as it is now.
    fn start(&mut self, world: &World) {
        match self {
            Self::Owned(owned) => owned.baseline(world),
            Self::Driven(driven) => driven.start_after(world.tick()),
        }
    }
}

pub(super) struct Player {
    id: PlayerId,
    pub hello: Hello,
    pub character: CharacterId,
    pub connection: Connection,
    role: Role,
    /// Until it has answered, its notes are about a character that it no longer has.
    unanswered_switches: u32,
    ticks: Ticks,
    /// Its timeline has begun, though the world may still be on its way.
    has_world: bool,
    transfer: Option<WorldTransfer>,
    /// Encoded notes for this player alone.
    notes: Vec<u8>,
    /// Which of the tick's parameter writes came from it.
    own_writes: Range<usize>,
    edits: Allowance,
    writes: Allowance,
    messages: Allowance,
    helmsman: Helmsman,
    view: View,
    /// The tick of its last message, if that was played in this step, or else the tick being played.
    acted_at: u64,
}

impl Player {
    pub fn new(
        (id, hello): (PlayerId, Hello),
        channel: Channel,
        character: CharacterId,
        world: &mut World,
        settings: &HostSettings,
    ) -> Self {
        let ticks = Ticks::of(world, settings.timeout);
        Self {
            id,
            hello,
            character,
            connection: Connection::new(channel, world.tick(), ticks.second),
            role: Role::new(character, world, settings),
            unanswered_switches: 0,
            ticks,
            has_world: false,
            transfer: None,
            notes: Vec::new(),
            own_writes: 0..0,
            edits: Allowance::new(settings.edit_rate),
            writes: Allowance::new(settings.write_rate),
            messages: Allowance::new(MESSAGES_TAKEN),
            helmsman: Helmsman::default(),
            view: View::default(),
            acted_at: world.tick(),
        }
    }

    pub fn tell(&mut self, note: &Down) {
        append(&mut self.notes, note);
    }

    pub fn is_backed_up(&self) -> bool {
        self.notes.len() + self.connection.channel.waiting_bytes() > MAX_WAITING_BYTES
    }

    /// A player acts on the tick before the one that it is about to step.
    pub fn sight(&self) -> Sight<'_> {
        Sight { character: self.character, tick: self.acted_at.saturating_sub(1), view: &self.view }
    }

    /// Returns the character that it had.
    pub fn switch_to(&mut self, world: &mut World, character: CharacterId, settings: &HostSettings) -> CharacterId {
        self.hand_back(world);
        self.role = Role::new(character, world, settings);
        self.helmsman = Helmsman::default();
        if let Some(state) = Correction::of(world, character).filter(|_| self.has_world) {
            self.role.start(world);
            self.unanswered_switches += 1;
            self.tell(&Down::Switch(character));
            self.tell(&Down::Correction { tick: world.tick(), state: state.into() });
            match &mut self.role {
                Role::Owned(owned) => owned.await_correction(),
                Role::Driven(driven) => driven.await_correction(),
            }
        }
        std::mem::replace(&mut self.character, character)
    }

    /// Ends its timeline, and gives what a guest needs.
    pub fn restart(mut self) -> (Channel, Hello) {
        if !self.has_world {
            return (self.connection.into_channel(), self.hello);
        }
        self.connection.write_notes(self.acted_at, self.notes);
        let mut channel = self.connection.into_channel();
        channel.restart();
        (channel, self.hello)
    }

    pub fn receive(
        &mut self,
        delivery: Delivery,
        bytes: &[u8],
        world: &World,
        events: &mut Vec<HostEvent>,
    ) -> Result<(), Fault> {
        match self.connection.channel.receive(delivery, bytes)? {
            Arrival::Nothing => Ok(()),
            Arrival::Timeline(delivery, message) if self.has_world => {
                self.connection.receive(delivery, &message, world.tick() + HORIZON_SECONDS * self.ticks.second)
            }
            Arrival::Game(bytes) if self.has_world => {
                events.push(message(self.id, bytes, Delivery::Unreliable, &mut self.messages)?);
                Ok(())
            }
            _ => Err(Fault::malformed("a message came before the welcome")),
        }
    }

    /// Before the world steps: moves the client's timeline on, and acts on the notes that this passes.
    pub fn play_notes(
        &mut self,
        world: &mut World,
        settings: &HostSettings,
        events: &mut Vec<HostEvent>,
    ) -> Result<(), Fault> {
        // The game may have restored a snapshot, which does not say whose the character is.
        replica::hand_over(world, self.character);
        if !self.has_world {
            return Ok(());
        }
        let due = match &mut self.role {
            Role::Owned(owned) => owned.begin_tick(world, &mut self.connection, &mut self.notes),
            Role::Driven(_) => Driven::begin_tick(world, &mut self.connection, self.ticks),
        };
        self.acted_at = due;
        self.view.glimpses.clear();
        let first_write = replica::pending_writes(world).len();
        while let Some((tick, notes)) = self.connection.take_notes(due)? {
            for note in notes {
                match note {
                    Up::Edit(fill) => events.extend(self.edit(world, fill, settings)),
                    Up::Message(bytes) => {
                        self.acted_at = tick;
                        events.push(message(self.id, bytes, Delivery::Reliable, &mut self.messages)?);
                    }
                    Up::Delay(delay) => self.view.delay = delay,
                    Up::Exceptions(amendments) => self.view.amend(&amendments),
                    Up::Glimpses(glimpses) => self.view.glimpses = glimpses,
                    Up::Switched => self.unanswered_switches = self.unanswered_switches.saturating_sub(1),
                    _ if self.unanswered_switches > 0 => {}
                    note => self.hear_of_character(world, tick, note)?,
                }
            }
        }
        self.own_writes = first_write..replica::pending_writes(world).len();
        if self.unanswered_switches > 0 {
            return Ok(());
        }
        self.helmsman.steer(world, self.character, &self.connection, self.ticks)
    }

    fn hear_of_character(&mut self, world: &mut World, tick: u64, note: Up) -> Result<(), Fault> {
        if let Up::Command(command) = note {
            self.helmsman.hear(command)?;
        }
        match (note, &mut self.role) {
            (Up::Write(name, value), _) => self.write(world, tick, name, value),
            (note, Role::Owned(owned)) => owned.hear(world, tick, note),
            (note, Role::Driven(driven)) => driven.hear(tick, note),
        }
    }

    fn edit(&mut self, world: &mut World, fill: Fill, settings: &HostSettings) -> Option<HostEvent> {
        let Fill { grid, min, block, .. } = fill;
        let request = EditRequest { player: self.id, character: self.character, grid, min, max: fill.max(), block };
        let accepted = request.try_edit(world, &mut self.edits, settings);
        self.tell(&Down::Edited { accepted });
        accepted.then_some(HostEvent::Edited(request))
    }

    fn write(&mut self, world: &mut World, tick: u64, name: Arc<str>, value: Parameter) -> Result<(), Fault> {
        if matches!(value, Parameter::Float(number) if !number.is_finite()) {
            return Err(Fault::malformed("a parameter is not finite"));
        }
        if self.writes.spend(1.0) {
            // An honest write can fail too: the host may have given the name another kind, or removed the character.
            world.character_mut(self.character).and_then(|mut it| it.set_parameter(&name, value)).ok();
        } else if let Some(kept) = world.character(self.character).ok().and_then(|it| it.parameter(&name)) {
            self.tell(&Down::Overruled(name, kept, tick));
        }
        Ok(())
    }

    /// The same while the host is paused, for the game's messages alone.
    pub fn pass_messages(&mut self, events: &mut Vec<HostEvent>) -> Result<(), Fault> {
        self.connection.sift_notes(|note| {
            let Up::Message(bytes) = note else { return Ok(Some(note)) };
            events.push(message(self.id, bytes, Delivery::Reliable, &mut self.messages)?);
            Ok(None)
        })
    }

    pub fn place_crate(&self, world: &mut World, handovers: &mut HandoverSmoother) -> Result<(), Fault> {
        let Role::Owned(owned) = &self.role else { return Ok(()) };
        owned.place_crate(world, handovers, &self.connection)
    }

    pub fn place_character(&mut self, world: &mut World, handovers: &mut HandoverSmoother) -> Result<(), Fault> {
        let Role::Owned(owned) = &mut self.role else { return Ok(()) };
        owned.place_character(world, handovers, &self.connection, &mut self.notes)
    }

    pub fn driven(&mut self) -> Option<Driver<'_>> {
        let (Role::Driven(driven), true) = (&mut self.role, self.has_world) else { return None };
        Some(Driver { driven, connection: &self.connection, notes: &mut self.notes, ticks: self.ticks })
    }

    pub fn end_tick(&mut self, world: &mut World) {
        if let Role::Owned(owned) = &mut self.role {
            owned.end_tick(world, &mut self.connection);
        }
    }

    pub fn publish(
        &mut self,
        transport: &mut dyn Transport,
        world: &World,
        (update, broadcaster): (&TickUpdate, &Broadcaster),
        settings: &HostSettings,
    ) -> Result<(), Fault> {
        [&mut self.edits, &mut self.writes, &mut self.messages].into_iter().for_each(|it| it.refill(world.tick_rate()));
        let mut notes = Vec::new();
        if self.has_world {
            let own = match &self.role {
                Role::Owned(owned) => owned.own(),
                Role::Driven(_) => Own { character: self.character, controlled: None },
            };
            notes = update.notes_for(own, std::mem::take(&mut self.own_writes));
        } else {
            self.welcome(world, settings);
        }
        self.send_world()?;
        notes.append(&mut self.notes);
        self.connection.write_notes(world.tick(), notes);
        let own = sample::key(Thing::Character(self.character));
        let is_alive = world.character(self.character).is_ok();
        let interval = |key| (key != own || !is_alive).then(|| broadcaster.interest().interval(own, key));
        self.connection.send(transport, world.tick(), broadcaster.tracks(), interval, self.ticks.timeout)
    }

    fn welcome(&mut self, world: &World, settings: &HostSettings) {
        self.role.start(world);
        let HostSettings { authority, root_motion, level, .. } = *settings;
        let welcome = Welcome { authority, root_motion, level, character: self.character, world: world.snapshot() };
        self.connection.start_at(world.tick());
        self.connection.channel.hold();
        (self.has_world, self.transfer) = (true, Some(WorldTransfer::pack(world, welcome)));
    }

    fn send_world(&mut self) -> Result<(), Fault> {
        let limit = Limits::FROM_HOST.message_bytes;
        match self.transfer.take().map(WorldTransfer::collect) {
            // There are no bytes for a world past the limits of a snapshot.
            Some(Ok(bytes)) if bytes.is_empty() || bytes.len() > limit => return Err(Fault::Oversized(limit)),
            Some(Ok(bytes)) => self.connection.channel.release(bytes),
            Some(Err(transfer)) => self.transfer = Some(transfer),
            None => {}
        }
        Ok(())
    }

    /// Gives all that it had back to the host's world.
    pub fn hand_back(&self, world: &mut World) {
        if let Role::Owned(owned) = &self.role {
            owned.hand_back(world);
        }
        replica::hand_back(world, Thing::Character(self.character));
    }
}

fn message(
    player: PlayerId,
    bytes: Vec<u8>,
    delivery: Delivery,
    allowance: &mut Allowance,
) -> Result<HostEvent, Fault> {
    check_length(&bytes, delivery).map_err(|_| Fault::Oversized(MAX_MESSAGE_BYTES))?;
    if allowance.spend(cost_of(&bytes)) {
        Ok(HostEvent::Message { player, bytes, delivery })
    } else {
        Err(Fault::Flooding)
    }
}
