//! One character by itself, for other people's netcode.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{CharacterMut, CharacterRef};
use crate::character::{CharacterData, CharacterNode, Mode};
use crate::kinematic::Rider;
use crate::{CharacterId, Error, World};

/// The whole state of one character, and of the crate that it holds. From [`CharacterRef::snapshot`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterSnapshot {
    pub(crate) node: CharacterNode,
    pub(crate) held: Option<Rider>,
}

impl CharacterRef<'_> {
    /// Its whole state: place, velocity, input, timers, settings and parameters.
    pub fn snapshot(self) -> CharacterSnapshot {
        let mut held = self.held_crate().and_then(|id| self.world.state.crates.get(id)).map(|held| held.rider.clone());
        let mut node = self.node.clone();
        // Neither who steps it nor a shortcut that it took may make two peers' snapshots differ.
        node.own.manual = false;
        node.own.remote = false;
        node.own.controls.velocity_set = false;
        node.own.controls.has_aimed = false;
        node.rider.resting = false;
        // It lasts only within a tick, and is not serialised.
        held.iter_mut().chain([&mut node.rider]).for_each(|rider| rider.arrival = DVec3::ZERO);
        CharacterSnapshot { node, held }
    }
}

impl CharacterMut<'_> {
    /// Returns it to a snapshot, with the crate that it held. Another who has that crate or its seat loses it. The
    /// snapshot may be another character's: this one keeps its own handle and user id.
    ///
    /// # Errors
    /// [`Error::Stale`] if the snapshot's frame, crate or seat is gone; [`Error::Invalid`] if it was damaged;
    /// [`Error::UnknownMove`] if it needs a move that is not registered.
    pub fn restore(&mut self, snapshot: &CharacterSnapshot) -> Result<(), Error> {
        let id = self.id;
        snapshot.node.own.extras.iter().try_for_each(|extras| extras.check_moves(&self.world.state.moves))?;
        let mut props = self.world.props_between_ticks();
        let frames = &props.scene.stage.frames;
        snapshot.node.check(frames)?;
        let rival = match (&snapshot.node.own.mode, &snapshot.held) {
            (Mode::Grab(grip), Some(rider)) => {
                let held = props.crates.find(grip.held)?;
                rider.check(frames)?;
                if frames.is_within(rider.frame, held.frame) {
                    return Err(Error::Cycle { frame: held.frame, parent: rider.frame });
                }
                held.holder
            }
            (Mode::Grab(_), None) => return Err(Error::invalid("snapshot", "a grip without its crate", "whole")),
            (Mode::Pilot(seat), _) => props.seats.find(*seat)?.occupant,
            _ => None,
        };
        if let Some(rival) = rival.filter(|&rival| rival != id) {
            props.interrupt(rival);
        }
        props.vacate(id);
        let node = &mut props.characters[id];
        let CharacterData { manual, remote, user_id, .. } = node.own;
        node.clone_from(&snapshot.node);
        node.own.manual = manual;
        node.own.remote = remote;
        node.own.user_id = user_id;
        node.rider.resting = false;
        match (&snapshot.node.own.mode, &snapshot.held) {
            (Mode::Grab(grip), Some(rider)) => {
                (props.crates[grip.held].holder, props.crates[grip.held].rider) = (Some(id), rider.clone());
                props.place_crate(grip.held);
            }
            (Mode::Pilot(seat), _) => props.seats[*seat].occupant = Some(id),
            _ => {}
        }
        self.world.teleport_own_frame(id);
        Ok(())
    }

    /// While this is on, [`World::step`] leaves it and the crate that it holds alone, for
    /// [`World::step_character`] to move. Others still meet it.
    pub fn set_manual(&mut self, manual: bool) {
        self.node().own.manual = manual;
    }
}

impl World {
    /// Moves one character, and the crate that it holds, through the last tick: frames make the motion that they made
    /// then, and nothing else moves. Its events join [`events`](Self::events).
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn step_character(&mut self, id: CharacterId) -> Result<(), Error> {
        // The tick that took its floor away has passed without it.
        self.state.characters.find_mut(id)?.rider.resting = false;
        self.refresh_index();
        let first_event = self.events.len();
        self.props().update_seat(id);
        self.props().update_grip(id);
        let released = self.load_to_let_go(id);
        self.let_go(released);
        self.pick_up_in_reach(id);
        self.gather_crowd_where(|_| true);
        if let Some(held) = self.state.characters[id].own.grip().map(|grip| grip.held) {
            self.props().step_crate(held);
        }
        self.character_system().move_one(id);
        self.character_system().part(Some(id));
        self.character_system().place_own_frame(id);
        self.props().check_grip(id);
        if let Some((load, _)) = self.state.stage.frames.load_of(id) {
            self.carry_load(load);
        }
        self.take_reports();
        self.dynamics().press_on_bodies(Some(id), first_event);
        Ok(())
    }
}
