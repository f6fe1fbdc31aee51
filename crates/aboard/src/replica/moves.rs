//! What other peers see of a character's custom state and moves, and the effects that a host hands to a character's owner.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::character::{ActiveEffect, CapsuleSize, Mode, MoveSlot};
use crate::{CharacterId, CustomState, Error, World};

/// For drawing a remote character. How it moves is in its pose updates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MoveStatus {
    custom: Option<CustomState>,
    active: Option<Arc<str>>,
    capsule: Option<CapsuleSize>,
    states: Vec<MoveSlot>,
}

impl MoveStatus {
    /// None if there is nothing to tell, which is the same as the default.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let own = &world.state.characters.get(id)?.own;
        let mut status = Self::default();
        if let Mode::Custom(state) = &own.mode {
            status.custom = Some(CustomState::new(state.name.clone()).with_data(state.data.clone()));
        }
        if let Some(extras) = &own.extras {
            status.active = extras.active_move().cloned();
            status.capsule = extras.capsule;
            status.states = extras.moves.iter().filter(|slot| !slot.state.is_empty()).cloned().collect();
        }
        (status != Self::default()).then_some(status)
    }

    /// Whether the two differ in nothing but the moves' states, which may change in every tick.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.custom, &self.active, self.capsule) == (&other.custom, &other.active, other.capsule)
    }

    /// Gives it to a remote character. Moves that it no longer has are passed over.
    ///
    /// # Errors
    /// If it is damaged.
    pub fn show(self, world: &mut World, id: CharacterId) -> Result<(), Error> {
        self.custom.iter().try_for_each(CustomState::check)?;
        let Some(node) = world.state.characters.get(id).filter(|node| node.own.remote) else { return Ok(()) };
        let mut extras = node.own.extras.clone();
        if let Some(extras) = &mut extras {
            for slot in &mut extras.moves {
                slot.state = self
                    .states
                    .iter()
                    .find(|new| new.name == slot.name)
                    .map(|new| new.state.clone())
                    .unwrap_or_default();
            }
            extras.active = self.active.and_then(|name| extras.place_of(&name));
            extras.capsule = self.capsule;
            extras.check().and_then(|()| extras.check_moves(&world.state.moves))?;
        }
        world.state.characters[id].own.extras = extras;
        if let Some(state) = self.custom {
            world.props_between_ticks().vacate(id);
            world.state.characters[id].own.mode = Mode::Custom(Box::new(state));
        }
        Ok(())
    }
}

/// A number that changes when a move begins or ends, and when the game edits one between ticks.
pub fn move_stamp(world: &World, id: CharacterId) -> u32 {
    let extras = world.state.characters.get(id).and_then(|node| node.own.extras.as_ref());
    extras.map_or(0, |extras| {
        extras.edits.wrapping_mul(64).wrapping_add(extras.active.map_or(0, |place| place as u32 + 1))
    })
}

/// Effects that the host's game has added to a character that a client simulates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effects(Vec<ActiveEffect>);

impl Effects {
    pub fn take(world: &mut World, id: CharacterId) -> Option<Self> {
        let own = &mut world.state.characters.get_mut(id)?.own;
        let effects = own.extras.as_ref()?.effects.clone();
        own.clear_effects();
        (!effects.is_empty()).then_some(Self(effects))
    }

    /// Those that there is no room for are dropped.
    ///
    /// # Errors
    /// If they are damaged.
    pub fn give(self, world: &mut World, id: CharacterId) -> Result<(), Error> {
        self.0.iter().try_for_each(ActiveEffect::check)?;
        if let Some(node) = world.state.characters.get_mut(id) {
            node.own.edit_extras(|extras| self.0.into_iter().try_for_each(|it| extras.add_effect(it))).ok();
        }
        Ok(())
    }
}
