//! All the state of a world: plain data, which is what a snapshot is.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::data::DataStore;
use crate::agents::Chase;
use crate::character::{CharacterNode, Mode};
use crate::dynamics::Bodies;
use crate::kinematic::{Form, Rider};
use crate::props::CrateNode;
use crate::space::arena::Arena;
use crate::space::frame::Drive;
use crate::space::scene::Stage;
use crate::{
    CharacterId, CrateId, Error, Event, FrameId, Layers, Moves, Object, ParameterWrite, Seat, SeatId, VolumeId,
};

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
    #[serde(default)]
    pub data: DataStore,
    /// Some things may be marked as simulated by another peer.
    #[serde(skip)]
    pub is_shared: bool,
    /// It has every move that a character or a spawner names.
    #[serde(skip)]
    pub moves: Moves,
}

impl WorldState {
    /// Becomes a copy of `source` in the memory that it has, since a rollback does this every tick.
    pub fn return_to(&mut self, source: &Self) {
        let Self {
            tick,
            stage,
            characters,
            crates,
            seats,
            chase,
            bodies,
            overlaps,
            pending_events,
            pending_writes,
            data,
            is_shared,
            moves,
        } = source;
        self.tick = *tick;
        self.stage.return_to(stage);
        self.chase.clone_from(chase);
        self.bodies.clone_from(bodies);
        self.data.clone_from(data);
        self.is_shared = *is_shared;
        self.moves.add_missing(moves);
        self.characters.clone_from(characters);
        self.crates.clone_from(crates);
        self.seats.clone_from(seats);
        self.overlaps.clone_from(overlaps);
        self.pending_events.clone_from(pending_events);
        self.pending_writes.clone_from(pending_writes);
    }

    /// Makes every thing this world's own to simulate. A character that was another peer's is left with no input.
    pub fn make_local(&mut self) {
        if !std::mem::take(&mut self.is_shared) {
            return;
        }
        self.set_mirror(false);
        for (_, node) in self.characters.iter_mut() {
            node.rider.smoothing = Default::default();
            if std::mem::take(&mut node.own.remote) {
                node.own.controls = Default::default();
            }
        }
        for (_, node) in self.crates.iter_mut() {
            node.rider.smoothing = Default::default();
            node.remote = false;
        }
        for id in self.stage.frames.nodes.ids() {
            self.bodies.set_remote(id, false);
        }
    }

    /// Says whether a host chooses its ids, so that what is added here is local.
    pub fn set_mirror(&mut self, is_mirror: bool) {
        if !is_mirror && !self.characters.is_mirror() {
            return;
        }
        let stage = &mut self.stage;
        stage.frames.nodes.set_mirror(is_mirror);
        Arc::make_mut(&mut stage.solids).nodes.set_mirror(is_mirror);
        stage.fields.set_mirror(is_mirror);
        stage.volumes.set_mirror(is_mirror);
        stage.joints.set_mirror(is_mirror);
        self.characters.set_mirror(is_mirror);
        self.crates.set_mirror(is_mirror);
        self.seats.set_mirror(is_mirror);
    }

    /// Every thing that has a handle, but the solids.
    pub fn things_but_solids(&self) -> impl Iterator<Item = Object> {
        let frames = self.stage.frames.nodes.ids().filter(|&id| id != FrameId::WORLD).map(Object::from);
        frames
            .chain(self.characters.ids().map(Object::from))
            .chain(self.crates.ids().map(Object::from))
            .chain(self.stage.fields.ids().map(Object::from))
            .chain(self.stage.volumes.ids().map(Object::from))
            .chain(self.seats.ids().map(Object::from))
            .chain(self.stage.joints.ids().map(Object::from))
            .chain(self.chase.ids().map(Object::from))
    }

    /// It rises whenever a thing is removed.
    pub fn removals(&self) -> u64 {
        let Stage { frames, solids, fields, volumes, joints, .. } = &self.stage;
        let of_stage = frames.nodes.removals()
            + solids.nodes.removals()
            + fields.removals()
            + volumes.removals()
            + joints.removals();
        of_stage + self.characters.removals() + self.crates.removals() + self.seats.removals() + self.chase.removals()
    }

    /// The enabled characters, then the crates.
    pub fn riders(&self) -> impl Iterator<Item = (Object, &Rider, Form, Layers)> {
        let characters = self.characters.iter().filter(|(_, node)| node.own.enabled);
        let characters =
            characters.map(|(id, node)| (id.into(), &node.rider, node.own.form(), node.own.settings.layers));
        characters.chain(self.crates.iter().map(|(id, node)| (id.into(), &node.rider, node.form(), node.layers)))
    }

    /// Whether all the moves that it names are among these, and can read their states.
    pub fn check_moves(&self, moves: &Moves) -> Result<(), Error> {
        self.chase.moves().try_for_each(|name| moves.find(name).map(drop))?;
        let mut extras = self.characters.iter().filter_map(|(_, node)| node.own.extras.as_ref());
        extras.try_for_each(|extras| extras.check_moves(moves))
    }

    /// Checks what a snapshot brought, so that no handle in it dangles, and builds what it does not store.
    pub fn revive(&mut self) -> Result<(), Error> {
        self.stage.tick = self.tick;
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
            frames.check_rideable(seat.clone().checked()?.placement.frame)?;
            if let Some(occupant) = seat.occupant {
                mutual(self.characters.find(occupant)?.own.mode == Mode::Pilot(id), "seat")?;
            }
        }
        for (id, node) in frames.nodes.iter() {
            match node.drive {
                Drive::Crate(owner) => mutual(self.crates.find(owner)?.frame == id, "crate")?,
                Drive::Character(owner) => {
                    self.characters.find(owner)?;
                    mutual(frames.of_character(owner) == Some(id), "character's frame")?;
                    frames.check_rideable(node.parent)?;
                }
                Drive::Body => frames.check_rideable(id)?,
                _ => {}
            }
        }
        self.overlaps.sort_unstable();
        self.bodies.revive(&self.stage)?;
        self.data.check()?;
        self.chase.check()
    }
}
