//! The state with which a host overrules a client's character.

use serde::{Deserialize, Serialize};

use crate::character::{Extras, Mode, Timers};
use crate::kinematic::Rider;
use crate::{CharacterId, CharacterSnapshot, Error, World};

/// What moving a character changes. Its settings and parameters travel by themselves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    rider: Rider,
    held: Option<Rider>,
    mode: Mode,
    crouched: bool,
    timers: Timers,
    extras: Option<Box<Extras>>,
    pitch: f64,
}

impl Correction {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let CharacterSnapshot { node, mut held } = world.character(id).ok()?.snapshot();
        let (mut rider, own) = (node.rider, node.own);
        held.iter_mut().chain([&mut rider]).for_each(|rider| rider.contacts.clear());
        Some(Self {
            rider,
            held,
            mode: own.mode,
            crouched: own.crouched,
            timers: own.timers,
            extras: own.extras,
            pitch: own.pitch[1],
        })
    }

    /// # Errors
    /// If it is damaged, or names something that is gone. Nothing is changed then.
    pub fn apply(self, world: &mut World, id: CharacterId) -> Result<(), Error> {
        let mut node = world.state.characters.find(id)?.clone();
        let own = &mut node.own;
        (own.mode, own.crouched, own.pitch) = (self.mode, self.crouched, [self.pitch; 2]);
        own.timers = self.timers;
        // Which moves it has travels by itself, and may be newer.
        let names: Vec<_> = own.extras.iter().flat_map(|extras| &extras.moves).map(|slot| slot.name.clone()).collect();
        own.extras = self.extras;
        own.edit_extras(|extras| extras.set_moves(&names, &world.state.moves))?;
        node.rider = self.rider;
        let events = world.state.pending_events.len();
        world.character_mut(id)?.restore(&CharacterSnapshot { node, held: self.held })?;
        // The host has told of whoever lost a crate or seat by this.
        world.state.pending_events.truncate(events);
        Ok(())
    }
}
