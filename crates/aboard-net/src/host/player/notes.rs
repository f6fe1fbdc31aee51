//! Acting on what a client sends.

use std::sync::Arc;

use aboard::{Parameter, World, replica};

use super::{Player, Role};
use crate::allowance::Allowance;
use crate::host::driven::Driven;
use crate::protocol::{Down, Fill, Up, check_length, cost_of};
use crate::stream::Arrival;
use crate::{Delivery, EditRequest, Fault, HostEvent, HostSettings, MAX_MESSAGE_BYTES, PlayerId};

/// Seconds by which a client's tick may be ahead of the host's before its packets are ignored.
const HORIZON_SECONDS: u64 = 2;

impl Player {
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
        // Its timeline stands still, so nothing more would fall due.
        if self.connection.peer_is_paused() {
            self.pass_messages(events)?;
        }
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

    /// The same while either side is paused, for the game's messages alone.
    pub fn pass_messages(&mut self, events: &mut Vec<HostEvent>) -> Result<(), Fault> {
        self.connection.sift_notes(|note| {
            let Up::Message(bytes) = note else { return Ok(Some(note)) };
            events.push(message(self.id, bytes, Delivery::Reliable, &mut self.messages)?);
            Ok(None)
        })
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
