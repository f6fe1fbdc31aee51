//! One character by itself, for other people's netcode.

use serde::{Deserialize, Serialize};

use super::{CharacterMut, CharacterNode, CharacterRef, Mode};
use crate::movement::Rider;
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
        let held = self.held_crate().and_then(|id| self.world.state.crates.get(id)).map(|held| held.rider.clone());
        let mut node = self.node.clone();
        // Neither who steps it nor a shortcut that it took may make two peers' snapshots differ.
        (node.own.puppet, node.rider.resting) = (false, false);
        CharacterSnapshot { node, held }
    }
}

impl CharacterMut<'_> {
    /// Returns it to a snapshot, with the crate that it held. Another who has that crate or its seat loses it. The
    /// snapshot may be another character's: this one keeps its own handle and user id.
    ///
    /// # Errors
    /// [`Error::Stale`] if the snapshot's frame, crate or seat is gone; [`Error::Invalid`] if it was damaged.
    pub fn restore(&mut self, snapshot: &CharacterSnapshot) -> Result<(), Error> {
        let (id, state) = (self.id, &mut self.world.state);
        let frames = &state.stage.frames;
        snapshot.node.check(frames)?;
        let rival = match (&snapshot.node.own.mode, &snapshot.held) {
            (Mode::Grab(grip), Some(rider)) => {
                let held = state.crates.find(grip.held)?;
                rider.check(frames)?;
                if frames.is_within(rider.frame, held.frame) {
                    return Err(Error::Cycle { frame: held.frame, parent: rider.frame });
                }
                held.holder
            }
            (Mode::Grab(_), None) => return Err(Error::invalid("snapshot", "a grip without its crate", "whole")),
            (Mode::Pilot(seat), _) => state.seats.find(*seat)?.occupant,
            _ => None,
        };
        if let Some(rival) = rival.filter(|&rival| rival != id) {
            state.interrupt(rival);
        }
        state.vacate(id);
        let node = &mut state.characters[id];
        let own = (node.own.puppet, node.own.user_id);
        node.clone_from(&snapshot.node);
        ((node.own.puppet, node.own.user_id), node.rider.resting) = (own, false);
        match (&snapshot.node.own.mode, &snapshot.held) {
            (Mode::Grab(grip), Some(rider)) => {
                (state.crates[grip.held].holder, state.crates[grip.held].rider) = (Some(id), rider.clone());
                self.world.place_crate(grip.held);
            }
            (Mode::Pilot(seat), _) => state.seats[*seat].occupant = Some(id),
            _ => {}
        }
        Ok(())
    }

    /// While this is on, [`World::step`] leaves it and the crate that it holds alone, for
    /// [`World::step_character`] to move. Others still meet it.
    pub fn set_manual(&mut self, manual: bool) {
        self.node().own.puppet = manual;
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
        self.update_seat(id);
        self.update_grip(id);
        self.gather_crowd_where(|_| true);
        if let Some(held) = self.state.characters[id].own.grip().map(|grip| grip.held) {
            self.step_crate(held);
        }
        let (scene, (scratch, nearby)) = self.cache.buffers_of(id, &self.state.stage);
        super::step(id, &mut self.state.characters[id], scene, scratch, nearby);
        self.cache.publish(&mut self.events);
        self.part_characters(Some(id));
        self.check_grip(id);
        self.press_on_bodies(Some(id), first_event);
        Ok(())
    }
}
