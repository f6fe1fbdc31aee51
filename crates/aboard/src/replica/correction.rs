//! The state with which a host overrules a client's character.

use serde::{Deserialize, Serialize};

use crate::character::Mode;
use crate::kinematic::Rider;
use crate::{CharacterId, CharacterSnapshot, Error, World};

/// What moving a character changes. Its settings and parameters travel by themselves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    rider: Rider,
    held: Option<Rider>,
    mode: Mode,
    crouched: bool,
    timers: [f64; 3],
    pitch: f64,
}

impl Correction {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let CharacterSnapshot { node, mut held } = world.character(id).ok()?.snapshot();
        let (mut rider, own) = (node.rider, node.own);
        held.iter_mut().chain([&mut rider]).for_each(|rider| rider.contacts.clear());
        let timers = [own.timers.coyote, own.timers.jump_buffer, own.timers.ladder];
        Some(Self { rider, held, mode: own.mode, crouched: own.crouched, timers, pitch: own.pitch[1] })
    }

    /// # Errors
    /// If it is damaged, or names something that is gone. Nothing is changed then.
    pub fn apply(self, world: &mut World, id: CharacterId) -> Result<(), Error> {
        let mut node = world.state.characters.find(id)?.clone();
        let own = &mut node.own;
        (own.mode, own.crouched, own.pitch) = (self.mode, self.crouched, [self.pitch; 2]);
        [own.timers.coyote, own.timers.jump_buffer, own.timers.ladder] = self.timers;
        node.rider = self.rider;
        let events = world.state.pending_events.len();
        world.character_mut(id)?.restore(&CharacterSnapshot { node, held: self.held })?;
        // The host has told of whoever lost a crate or seat by this.
        world.state.pending_events.truncate(events);
        Ok(())
    }
}
