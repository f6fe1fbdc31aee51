//! One admitted client.

use std::ops::Range;

use aboard::replica::{self, Thing};
use aboard::{CharacterId, Parameter, World};

use super::broadcaster::TickUpdate;
use super::driven::{Driven, Driver};
use super::edits::EditAllowance;
use super::helmsman::Helmsman;
use super::owned::Owned;
use super::transfer::WorldTransfer;
use super::{HostEvent, PlayerId};
use crate::fault::append;
use crate::protocol::{Down, Own, Up, Welcome, check_length};
use crate::settings::Ticks;
use crate::smoothing::HandoverSmoother;
use crate::stream::{Channel, Connection, Limits, Tracks};
use crate::{Authority, Delivery, Fault, HostSettings, MAX_MESSAGE_BYTES, Transport, sample};

/// Seconds by which a client's tick may be ahead of the host's before its packets are ignored.
const HORIZON_SECONDS: u64 = 2;

enum Role {
    Owned(Owned),
    Driven(Driven),
}

pub(super) struct Player {
    pub character: CharacterId,
    pub connection: Connection,
    role: Role,
    ticks: Ticks,
    /// Its timeline has begun, though the world may still be on its way.
    has_world: bool,
    transfer: Option<WorldTransfer>,
    /// Encoded notes for this player alone.
    notes: Vec<u8>,
    /// Which of the tick's parameter writes came from it.
    own_writes: Range<usize>,
    edits: EditAllowance,
    helmsman: Helmsman,
}

impl Player {
    pub fn new(channel: Channel, character: CharacterId, world: &mut World, settings: &HostSettings) -> Self {
        let ticks = Ticks::of(world, settings.timeout);
        replica::hand_over(world, character);
        let role = match settings.authority {
            Authority::Owner => Role::Owned(Owned::new(character)),
            Authority::Server => Role::Driven(Driven::new(character)),
        };
        let (connection, edits) = (Connection::new(channel, world.tick(), ticks.second), EditAllowance::new());
        Self {
            character,
            connection,
            role,
            ticks,
            has_world: false,
            transfer: None,
            notes: Vec::new(),
            own_writes: 0..0,
            edits,
            helmsman: Helmsman::default(),
        }
    }

    pub fn tell(&mut self, note: &Down) {
        append(&mut self.notes, note);
    }

    pub fn receive(&mut self, delivery: Delivery, bytes: Vec<u8>, world: &World) -> Result<(), Fault> {
        match self.connection.channel.receive(delivery, bytes)? {
            // A client that is still loading the world sends these as signs of life.
            Some(message) if message.is_empty() && delivery == Delivery::Unreliable => Ok(()),
            Some(_) if !self.has_world => Err(Fault::malformed("a message came before the welcome")),
            Some(message) => {
                self.connection.receive(delivery, &message, world.tick() + HORIZON_SECONDS * self.ticks.second)
            }
            None => Ok(()),
        }
    }

    /// Before the world steps: moves the client's timeline on, and acts on the notes that this passes.
    pub fn play_notes(
        &mut self,
        id: PlayerId,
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
        self.edits.refill(world.tick_rate());
        let first_write = replica::pending_writes(world).len();
        while let Some((tick, notes)) = self.connection.take_notes(due)? {
            for note in notes {
                if let Up::Command(command) = note {
                    self.helmsman.hear(command)?;
                }
                match (note, &mut self.role) {
                    (Up::Write(name, value), _) => write(world, self.character, &name, value)?,
                    (Up::Edit(edit), _) => {
                        let accepted = self.edits.try_edit(world, self.character, edit, settings.edit_reach);
                        self.tell(&Down::Edited { accepted });
                    }
                    (Up::Message(bytes), _) => events.push(message(id, bytes)?),
                    (note, Role::Owned(owned)) => owned.hear(world, tick, note)?,
                    (note, Role::Driven(driven)) => driven.hear(tick, note)?,
                }
            }
        }
        self.own_writes = first_write..replica::pending_writes(world).len();
        self.helmsman.steer(world, self.character, &self.connection, self.ticks)
    }

    /// The same while the host is paused, for the game's messages alone.
    pub fn pass_messages(&mut self, id: PlayerId, events: &mut Vec<HostEvent>) -> Result<(), Fault> {
        self.connection.sift_notes(|note| {
            let Up::Message(bytes) = note else { return Ok(Some(note)) };
            events.push(message(id, bytes)?);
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
        update: &TickUpdate,
        tracks: &Tracks,
    ) -> Result<(), Fault> {
        let mut notes = Vec::new();
        if self.has_world {
            let own = match &self.role {
                Role::Owned(owned) => owned.own(),
                Role::Driven(_) => Own { character: self.character, controlled: None },
            };
            notes = update.notes_for(own, std::mem::take(&mut self.own_writes));
        } else {
            self.welcome(world);
        }
        self.send_world()?;
        notes.append(&mut self.notes);
        self.connection.write_notes(world.tick(), notes);
        let own = sample::key(Thing::Character(self.character));
        let is_alive = world.character(self.character).is_ok();
        self.connection.send(transport, world.tick(), tracks, |key| key != own || !is_alive, self.ticks.timeout)
    }

    fn welcome(&mut self, world: &World) {
        let authority = match &mut self.role {
            Role::Owned(owned) => {
                owned.baseline(world);
                Authority::Owner
            }
            Role::Driven(driven) => {
                driven.start_after(world.tick());
                Authority::Server
            }
        };
        let welcome = Welcome { authority, character: self.character, world: world.snapshot() };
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

fn message(player: PlayerId, bytes: Vec<u8>) -> Result<HostEvent, Fault> {
    check_length(&bytes).map_err(|_| Fault::Oversized(MAX_MESSAGE_BYTES))?;
    Ok(HostEvent::Message { player, bytes })
}

fn write(world: &mut World, character: CharacterId, name: &str, value: Parameter) -> Result<(), Fault> {
    if matches!(value, Parameter::Float(number) if !number.is_finite()) {
        return Err(Fault::malformed("a parameter is not finite"));
    }
    // An honest write can fail too: the host may have given the name another kind, or removed the character, meanwhile.
    drop(world.character_mut(character).and_then(|mut it| it.set_parameter(name, value)));
    Ok(())
}
