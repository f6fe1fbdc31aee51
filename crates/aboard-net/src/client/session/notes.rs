//! Acting on the host's notes.

use aboard::replica::{self, Correction, Thing};
use aboard::{CharacterId, Error, Event, World};

use super::Session;
use crate::client::prediction::Prediction;
use crate::command::Command;
use crate::protocol::{Down, Up};
use crate::{ClientEvent, Delivery, Fault};

/// The notes of a tick that must wait until the world has stepped.
#[derive(Default)]
pub(super) struct Deferred {
    pub events: Vec<Event>,
    pub corrections: Vec<(u64, Correction)>,
}

impl Session {
    /// Gives the game the messages that have come, without waiting for their ticks.
    pub fn pass_messages(&mut self, events: &mut Vec<ClientEvent>) -> Result<(), Fault> {
        self.connection.sift_notes(|note| {
            let Down::Message(bytes) = note else { return Ok(Some(note)) };
            events.push(ClientEvent::Message { bytes, delivery: Delivery::Reliable });
            Ok(None)
        })
    }

    pub(super) fn play_notes(&mut self, world: &mut World, events: &mut Vec<ClientEvent>) -> Result<Deferred, Fault> {
        self.connection.advance(u64::MAX, 0);
        let mut deferred = Deferred::default();
        while let Some((_, notes)) = self.connection.take_notes(self.connection.time() as u64)? {
            for note in notes {
                let own = self.character;
                match note {
                    Down::Changes(changes) => {
                        replica::apply(world, changes, &mut self.catch_up.playheads).map_err(Fault::from_world)?
                    }
                    Down::Edits(edits) => edits.into_iter().try_for_each(|fill| self.edits.hear(world, fill))?,
                    Down::Edited { accepted } => self.edits.answer(world, accepted, events)?,
                    // A write can outlive its character by a tick.
                    Down::Write(it) => {
                        drop(world.character_mut(it.character).map(|mut to| to.set_parameter(&it.name, it.value)))
                    }
                    // A later write will have an answer of its own, or stand.
                    Down::Overruled(name, _, tick) if self.written_at.get(&name).is_some_and(|&last| last > tick) => {}
                    Down::Overruled(name, value, _) => {
                        drop(world.character_mut(own).map(|mut it| it.set_parameter(&name, value)))
                    }
                    Down::Switch(character) => {
                        self.switch_to(world, character);
                        deferred.corrections.clear();
                        events.push(ClientEvent::NewCharacter { character });
                    }
                    Down::Launch(velocity) => {
                        drop(world.character_mut(own).and_then(|mut it| it.set_velocity(velocity)))
                    }
                    Down::Event(event) => deferred.events.push(event),
                    Down::Message(bytes) => events.push(ClientEvent::Message { bytes, delivery: Delivery::Reliable }),
                    Down::Correction { tick, state } => deferred.corrections.push((tick, *state)),
                    Down::Denied(taken) if replica::taken_by(world, own) == Some(taken) => {
                        world.character_mut(own).into_iter().for_each(|mut it| it.leave());
                        self.mirror.disown();
                        events.push(ClientEvent::Corrected);
                    }
                    Down::Denied(_) => {}
                    Down::Effects(effects) => effects.give(world, own).map_err(Fault::malformed)?,
                    Down::Shove(change) => {
                        let velocity = world.character(own).map(|it| it.velocity() + change);
                        drop(velocity.and_then(|velocity| world.character_mut(own)?.set_velocity(velocity)));
                    }
                }
            }
        }
        self.edits.accept_world(world);
        Ok(deferred)
    }

    /// A correction follows, with the character's whole state.
    fn switch_to(&mut self, world: &mut World, character: CharacterId) {
        replica::hand_over(world, std::mem::replace(&mut self.character, character));
        replica::hand_back(world, Thing::Character(character));
        self.prediction.iter_mut().for_each(Prediction::reset);
        self.helm = Command::default();
        self.tell(&Up::Switched);
    }

    pub(super) fn correct(&mut self, world: &mut World, tick: u64, state: Correction) -> Result<(), Fault> {
        let outcome = match &mut self.prediction {
            Some(prediction) => prediction.replay(world, self.character, tick, state),
            None => state.apply(world, self.character),
        };
        self.mirror.disown();
        self.move_status.forget();
        self.tell(&Up::Corrected);
        // It may name what has been removed since, or a crate that is elsewhere by now; the host will look again.
        outcome.or_else(|error| if let Error::Invalid { .. } = error { Err(Fault::malformed(error)) } else { Ok(()) })
    }
}
