//! All the state of a world: plain data, which is what a snapshot is.

use serde::{Deserialize, Serialize};

use super::Stage;
use crate::arena::Arena;
use crate::bodies::Bodies;
use crate::character::{CharacterNode, Mode};
use crate::chase::Chase;
use crate::frame::Drive;
use crate::grab::CrateNode;
use crate::movement::{Form, Rider};
use crate::{CharacterId, CrateId, Error, Event, Layers, Object, ParameterWrite, Release, Seat, SeatId, VolumeId};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WorldState {
    pub tick: u64,
    pub stage: Stage,
    pub characters: Arena<CharacterId, CharacterNode>,
    pub crates: Arena<CrateId, CrateNode>,
    pub seats: Arena<SeatId, Seat>,
    pub chase: Chase,
    pub bodies: Bodies,
    /// Who is in which trigger, in order.
    pub overlaps: Vec<(VolumeId, Object)>,
    /// What the game caused since the last tick, for the next to publish.
    pub pending_events: Vec<Event>,
    pub pending_writes: Vec<ParameterWrite>,
}

impl WorldState {
    /// Becomes a copy of `source` in the memory that it has, since a rollback does this every tick.
    pub fn return_to(&mut self, source: &Self) {
        let Self { tick, stage, characters, crates, seats, chase, bodies, overlaps, pending_events, pending_writes } =
            source;
        (self.tick, self.stage, self.chase, self.bodies) = (*tick, stage.clone(), chase.clone(), bodies.clone());
        self.characters.clone_from(characters);
        self.crates.clone_from(crates);
        self.seats.clone_from(seats);
        self.overlaps.clone_from(overlaps);
        self.pending_events.clone_from(pending_events);
        self.pending_writes.clone_from(pending_writes);
    }

    /// The enabled characters, then the crates.
    pub fn riders(&self) -> impl Iterator<Item = (Object, &Rider, Form, Layers)> {
        let characters = self.characters.iter().filter(|(_, node)| node.own.enabled);
        let characters =
            characters.map(|(id, node)| (id.into(), &node.rider, node.own.form(), node.own.settings.layers));
        characters.chain(self.crates.iter().map(|(id, node)| (id.into(), &node.rider, node.form(), node.layers)))
    }

    /// Returns a character to a plain state, freeing its crate or seat, and tells nobody.
    pub fn vacate(&mut self, id: CharacterId) {
        let node = &mut self.characters[id];
        match &node.own.mode {
            Mode::Grab(grip) => self.crates[grip.held].holder = None,
            Mode::Pilot(seat) => {
                self.seats[*seat].occupant = None;
                // It stands up where it sat, at rest in the seat's frame.
                (node.rider.placed, node.own.mode) = (true, Mode::Idle);
                return;
            }
            Mode::Custom(_) | Mode::Climb(_) => {}
            _ => return,
        }
        (node.own.mode, node.rider.resting) = (node.plain_mode(), false);
    }

    /// The same at the game's request, with an event in the next tick.
    pub fn interrupt(&mut self, character: CharacterId) {
        self.pending_events.extend(match &self.characters[character].own.mode {
            Mode::Grab(grip) => Some(Event::Released { character, held: grip.held, reason: Release::Interrupted }),
            &Mode::Pilot(seat) => Some(Event::Unseated { character, seat }),
            _ => None,
        });
        self.vacate(character);
    }

    /// Checks what a snapshot brought, so that no handle in it dangles, and builds what it does not store.
    pub fn revive(&mut self) -> Result<(), Error> {
        self.stage.revive()?;
        let frames = &self.stage.frames;
        let mutual = |holds: bool, what| if holds { Ok(()) } else { Err(Error::invalid(what, "one-sided", "mutual")) };
        for (id, node) in self.characters.iter() {
            node.check(frames)?;
            match &node.own.mode {
                Mode::Grab(grip) => mutual(self.crates.find(grip.held)?.holder == Some(id), "grip")?,
                &Mode::Pilot(seat) => mutual(self.seats.find(seat)?.occupant == Some(id), "seat")?,
                _ => {}
            }
        }
        for (id, node) in self.crates.iter() {
            node.check(id, frames)?;
            if let Some(holder) = node.holder {
                mutual(self.characters.find(holder)?.own.grip().is_some_and(|grip| grip.held == id), "grip")?;
            }
        }
        for (id, seat) in self.seats.iter() {
            frames.nodes.find(seat.clone().checked()?.placement.frame)?;
            if let Some(occupant) = seat.occupant {
                mutual(self.characters.find(occupant)?.own.mode == Mode::Pilot(id), "seat")?;
            }
        }
        for (id, node) in frames.nodes.iter() {
            if let Drive::Crate(owner) = node.drive {
                mutual(self.crates.find(owner)?.frame == id, "crate")?;
            }
        }
        self.overlaps.sort_unstable();
        self.bodies.revive(&self.stage)?;
        self.chase.check()
    }
}
