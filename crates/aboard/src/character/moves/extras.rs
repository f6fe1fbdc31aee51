//! What only characters with a game's moves or with effects have. Kept apart, it costs a crowd nothing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ActiveEffect;
use crate::kinematic::check_capsule;
use crate::space::check;
use crate::{Error, Moves};

const MAX_MOVES: usize = 32;
const MAX_EFFECTS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extras {
    /// In the order that they are asked.
    pub moves: Vec<MoveSlot>,
    /// The place of the one that is under way.
    pub active: Option<usize>,
    /// That one has not stepped yet.
    pub is_beginning: bool,
    /// It lasts until the move has ended and there is room for the usual size.
    pub capsule: Option<CapsuleSize>,
    pub effects: Vec<ActiveEffect>,
    /// Counts the game's edits to the moves between ticks, so that a peer knows to take them over.
    pub edits: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MoveSlot {
    pub name: Arc<str>,
    /// CBOR, or nothing for the default.
    #[serde(with = "serde_bytes")]
    pub state: Vec<u8>,
}

/// Metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CapsuleSize {
    pub radius: f64,
    pub height: f64,
}

impl Extras {
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.effects.is_empty() && self.capsule.is_none()
    }

    pub fn active_move(&self) -> Option<&Arc<str>> {
        Some(&self.moves.get(self.active?)?.name)
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.moves.iter().position(|slot| &*slot.name == name)
    }

    /// Gives it these moves and no others. Those that it had keep their states.
    pub fn set_moves(&mut self, names: &[Arc<str>], registered: &Moves) -> Result<(), Error> {
        check::count("moves", names.len(), 0, MAX_MOVES)?;
        for (place, name) in names.iter().enumerate() {
            registered.find(name)?;
            if names[..place].contains(name) {
                return Err(Error::invalid("moves", format!("given {name:?} twice"), "without repeats"));
            }
        }
        let state_of = |name: &str| self.place_of(name).map(|place| self.moves[place].state.clone());
        let moves = names
            .iter()
            .map(|name| MoveSlot { name: name.clone(), state: state_of(name).unwrap_or_default() })
            .collect();
        self.active = self.active_move().and_then(|active| names.iter().position(|name| name == active));
        self.moves = moves;
        Ok(())
    }

    pub fn add_effect(&mut self, effect: ActiveEffect) -> Result<(), Error> {
        check::count("effects", self.effects.len() + 1, 0, MAX_EFFECTS)?;
        self.effects.push(effect);
        Ok(())
    }

    /// Whether what a snapshot brought makes sense.
    pub fn check(&self) -> Result<(), Error> {
        check::count("moves", self.moves.len(), self.active.map_or(0, |place| place.saturating_add(1)), MAX_MOVES)?;
        self.moves.iter().try_for_each(|slot| check::text("name", &slot.name))?;
        check::count("effects", self.effects.len(), 0, MAX_EFFECTS)?;
        self.effects.iter().try_for_each(ActiveEffect::check)?;
        self.capsule.map_or(Ok(()), |size| check_capsule(size.radius, size.height))
    }

    /// Whether each of its moves is registered, and can read its state.
    pub fn check_moves(&self, registered: &Moves) -> Result<(), Error> {
        self.moves.iter().try_for_each(|slot| registered.find(&slot.name)?.check(&slot.name, &slot.state))
    }
}
