//! Adding, reading, changing and removing characters.

mod calls;
mod edit;
mod moves;
mod rollback;
mod view;

pub(crate) use self::calls::Call;
pub use self::edit::CharacterMut;
pub use self::rollback::CharacterSnapshot;
pub use self::view::CharacterRef;
use super::World;
use crate::{Character, CharacterId, Error, Input};

impl World {
    /// Adds a character. One that is put inside a solid finds the nearest room in its first tick.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, [`Error::UnknownMove`], or [`Error::Invalid`] naming the value.
    pub fn add_character(&mut self, character: Character) -> Result<CharacterId, Error> {
        let id = self.state.characters.add(&self.state.stage, &self.state.moves, character)?;
        self.state.stage.record_thing(id);
        Ok(id)
    }

    /// Removes a character, with all that hangs from it. That frees its crate and its seat.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn remove_character(&mut self, id: CharacterId) -> Result<(), Error> {
        self.state.characters.find(id)?;
        self.props_between_ticks().interrupt(id);
        if let Some(frame) = self.state.stage.frames.of_character(id) {
            self.remove_subtree(frame);
        }
        self.state.stage.record_thing(id);
        self.state.characters.remove(id).map(drop)
    }

    /// Sets what a character is asked to do from now on.
    ///
    /// # Errors
    /// [`Error::Stale`], or [`Error::Invalid`] naming the value.
    pub fn set_input(&mut self, id: CharacterId, input: Input) -> Result<(), Error> {
        let controls = &mut self.state.characters.get_mut_unnoted(id).ok_or_else(|| Error::stale(id))?.own.controls;
        let throws = input.throw && !controls.input.throw;
        controls.set(input)?;
        if throws {
            self.aim_throw(id);
        }
        Ok(())
    }
}
