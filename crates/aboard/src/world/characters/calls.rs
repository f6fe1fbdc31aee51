//! The calls that a teleport undoes. An engine's plugin hears of a new transform only after the game's code has run, and so
//! after the calls that followed it there.

use std::sync::Arc;

use glam::DVec3;

use crate::space::scene::Undoable;
use crate::{Changes, CharacterMut, CustomState, Effect, Error, SeatId};

#[derive(Clone, Debug)]
pub(crate) enum Call {
    Velocity(DVec3),
    Impulse(DVec3),
    Enter(CustomState),
    BeginMove(Arc<str>),
    Effect(Effect),
    Sit(SeatId),
}

impl CharacterMut<'_> {
    pub(crate) fn record(&mut self, call: Call) {
        self.world.state.stage.readers.tell(|changes| changes.calls.push((self.id, Undoable::new(call.clone()))));
    }

    /// Makes again those of the calls in `changes` that a [teleport](Self::teleport) since then has undone: a velocity, an impulse,
    /// a state, a move, an effect or a seat. It is for an engine's plugin, which learns of a new transform only after the calls that
    /// followed it in the game's code.
    pub fn repeat_calls(&mut self, changes: &Changes) -> Result<(), Error> {
        let id = self.id;
        let calls = changes.calls.iter().filter(|call| call.0 == id).filter_map(|call| call.1.get::<Call>());
        calls.cloned().try_for_each(|call| match call {
            Call::Velocity(velocity) => self.set_velocity(velocity),
            Call::Impulse(impulse) => self.add_impulse(impulse),
            Call::Enter(state) => self.enter(state),
            Call::BeginMove(name) => self.begin_move(&name),
            Call::Effect(effect) => self.add_effect(effect),
            Call::Sit(seat) => self.sit(seat),
        })
    }
}
