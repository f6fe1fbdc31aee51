//! A game's own moves and effects, between ticks.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Call;
use crate::character::{CharacterNode, Mode, decode_state, encode_state};
use crate::{CharacterMut, CharacterRef, Effect, Error, FrameId, Move, MoveError, Moves, World};

impl World {
    /// Makes a [`Move`] known by a name, which characters, levels and saves refer to it by. One of the same name is replaced.
    ///
    /// Moves are code and no part of the state. Register them before loading a save or joining a host; they stay through
    /// [`restore`](Self::restore).
    ///
    /// # Errors
    /// [`Error::Invalid`] for the name, or [`Error::MoveState`] if a character has a state of that name which it cannot read.
    pub fn register_move(&mut self, name: &str, rule: impl Move) -> Result<(), Error> {
        let mut moves = self.state.moves.clone();
        moves.register(name, rule)?;
        self.state.check_moves(&moves)?;
        self.state.moves = moves;
        Ok(())
    }

    /// The moves that are registered.
    pub fn moves(&self) -> &Moves {
        &self.state.moves
    }

    /// An empty world that has these moves registered.
    pub fn with_moves(moves: &Moves) -> Self {
        let mut world = Self::default();
        world.state.moves = moves.clone();
        world
    }

    /// The moves that were ended in the last tick because a call of theirs was refused.
    pub fn move_errors(&self) -> &[MoveError] {
        &self.move_errors
    }
}

impl<'a> CharacterRef<'a> {
    /// The names of its [`Move`]s, in the order that they are asked.
    pub fn moves(self) -> impl Iterator<Item = &'a str> {
        self.node.own.extras.iter().flat_map(|extras| &extras.moves).map(|slot| &*slot.name)
    }

    /// The one that is under way. Its [`state`](Self::state) is then [`Custom`](crate::State::Custom).
    pub fn active_move(self) -> Option<&'a str> {
        self.node.own.active_move()
    }

    /// What one of its moves remembers: for drawing a rope, or a cooldown.
    ///
    /// # Errors
    /// [`Error::UnknownMove`] if it has no such move, or [`Error::MoveState`] if the state is of another type.
    pub fn move_state<T: Default + DeserializeOwned>(self, name: &str) -> Result<T, Error> {
        let slot = self.node.own.extras.iter().flat_map(|extras| &extras.moves).find(|slot| &*slot.name == name);
        decode_state(name, &slot.ok_or_else(|| Error::UnknownMove(name.into()))?.state)
    }

    /// Whether an [`Effect`] is under way.
    pub fn has_effects(self) -> bool {
        self.node.own.extras.as_ref().is_some_and(|extras| !extras.effects.is_empty())
    }
}

impl CharacterMut<'_> {
    /// Gives it these moves and no others, to be asked in this order. Those that it had keep their states.
    ///
    /// # Errors
    /// Also [`Error::UnknownMove`] for one that is not registered.
    pub fn set_moves(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), Error> {
        let names: Vec<Arc<str>> = names.into_iter().map(|name| name.as_ref().into()).collect();
        let state = &mut self.world.state;
        state.characters[self.id].own.edit_extras(|extras| extras.set_moves(&names, &state.moves))
    }

    /// Sets what one of its moves remembers: to refill a jet pack, or to give a hook its target.
    ///
    /// # Errors
    /// [`Error::UnknownMove`] if it has no such move, or [`Error::MoveState`] if that cannot read the state.
    pub fn set_move_state<T: Serialize>(&mut self, name: &str, state: &T) -> Result<(), Error> {
        let (place, mut bytes) = (self.place_of_move(name)?, Vec::new());
        encode_state(name, state, &mut bytes)?;
        self.world.state.moves.find(name)?.check(name, &bytes)?;
        self.node().own.edit_extras(|extras| {
            let is_news = extras.moves[place].state != bytes;
            extras.moves[place].state = bytes;
            extras.edits = extras.edits.wrapping_add(is_news.into());
            Ok(())
        })
    }

    /// Begins one of its moves whatever [`Move::begins`] would say, which ends a grip or a seat. [`leave`](Self::leave) ends it.
    ///
    /// # Errors
    /// [`Error::UnknownMove`] if it has no such move.
    pub fn begin_move(&mut self, name: &str) -> Result<(), Error> {
        let place = self.place_of_move(name)?;
        self.leave();
        self.record(Call::BeginMove(name.into()));
        self.node().own.edit_extras(|extras| {
            extras.active = Some(place);
            extras.is_beginning = true;
            extras.edits = extras.edits.wrapping_add(1);
            Ok(())
        })
    }

    /// Adds an effect, from the next tick on. It may have 32 at once. One who sits or is disabled is not moved.
    pub fn add_effect(&mut self, effect: Effect) -> Result<(), Error> {
        let state = &mut self.world.state;
        let CharacterNode { rider, own } = &mut state.characters[self.id];
        let begun = effect.begin(rider, own.pitch[1], &state.stage.frames[rider.frame].pose)?;
        if own.enabled && !matches!(own.mode, Mode::Pilot(_)) {
            own.edit_extras(|extras| extras.add_effect(begun))?;
        }
        self.record(Call::Effect(effect));
        Ok(())
    }

    /// The frame that it is, which is made when it is first asked for. Solids, triggers, fields and frames can be put on it:
    /// hit boxes, a shield, an aura. Its origin is the character's feet, and it turns with its body.
    ///
    /// Nothing on it blocks the character or notices it, and nothing rides it. It is removed with the character, or by
    /// [`World::remove_frame`].
    #[doc(alias = "attach", alias = "hitbox")]
    pub fn own_frame(&mut self) -> FrameId {
        self.world.character_system().own_frame(self.id)
    }

    fn place_of_move(&mut self, name: &str) -> Result<usize, Error> {
        self.node()
            .own
            .extras
            .as_ref()
            .and_then(|extras| extras.place_of(name))
            .ok_or_else(|| Error::UnknownMove(name.into()))
    }
}
