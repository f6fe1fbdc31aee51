//! A game's own moves.

use std::sync::{Arc, PoisonError, RwLock};

use aboard::{Move, Moves};
use bevy::prelude::*;

use crate::AboardWorld;
use crate::error::refuse;

/// Registers a game's own [`Move`]s.
///
/// Give a move to a character with [`Character::with_move`](crate::Character::with_move), or by `moves` in a level. One whose call is
/// refused is reported by [`Refused`](crate::Refused).
pub trait AddMove {
    /// Makes a move known by a name. A name that is refused is logged as an error.
    fn add_move(&mut self, name: &str, rule: impl Move) -> &mut Self;
}

/// The world's moves, for levels, which are read on other threads.
#[derive(Resource, Clone, Default)]
pub(crate) struct SharedMoves(Arc<RwLock<Moves>>);

impl SharedMoves {
    /// An empty world that has them.
    #[cfg(feature = "levels")]
    pub fn world(&self) -> aboard::World {
        aboard::World::with_moves(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl AddMove for App {
    fn add_move(&mut self, name: &str, rule: impl Move) -> &mut Self {
        let shared = self.world_mut().get_resource_or_init::<SharedMoves>().clone();
        let mut world = self.world_mut().get_resource_or_init::<AboardWorld>();
        match world.core.register_move(name, rule) {
            Ok(()) => *shared.0.write().unwrap_or_else(PoisonError::into_inner) = world.moves().clone(),
            Err(error) => log::error!("the move {name:?} was refused: {error}"),
        }
        self
    }
}

pub(crate) fn report_move_errors(mut commands: Commands, world: Res<AboardWorld>) {
    for failure in world.move_errors() {
        if let Some(entity) = world.entity(failure.character) {
            refuse(&mut commands, entity, failure.clone());
        }
    }
}
