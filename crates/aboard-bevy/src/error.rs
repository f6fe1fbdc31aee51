//! What the plugin refuses, and how it says so.

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

/// Why a component or a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AboardError {
    /// The world refused it.
    #[error(transparent)]
    World(aboard::Error),
    /// A move of the game's made a call that was refused, and was ended.
    #[error(transparent)]
    Move(#[from] aboard::MoveError),
    /// The entity is gone, lacks that component, was refused, or was spawned since the last
    /// [`Sync`](crate::AboardSystems::Sync).
    #[error("{entity} is not a {kind} in the world")]
    #[non_exhaustive]
    Missing {
        /// The entity that was asked about.
        entity: Entity,
        /// What it was taken for.
        kind: &'static str,
    },
    /// The shape cannot be built, for this reason.
    #[error("its shape {0}")]
    Shape(String),
    /// It is on or below a [`Character`](crate::Character), which carries only solids, triggers, fields and frames.
    #[error("it hangs from a character, which carries only solids, triggers, fields and frames")]
    OnCharacter,
    /// A level or a player could not be added, for this reason.
    #[error("{0}")]
    NotAdded(String),
}

impl From<aboard::Error> for AboardError {
    fn from(error: aboard::Error) -> Self {
        if let aboard::Error::OnCharacter(_) = error { Self::OnCharacter } else { Self::World(error) }
    }
}

/// A component was refused, which is also logged. The world keeps the value that it had, and takes the others.
#[derive(Message, EntityEvent, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// Whose component it is.
    pub entity: Entity,
    /// Why.
    pub error: AboardError,
}

/// The last refusal of a component. One is tried again whenever its surroundings change, but told of only once.
#[derive(Default)]
pub(crate) struct Told(Option<(Option<Tick>, String)>);

impl Told {
    /// Tells of the outcome for a component that was last `changed` then, if that is news.
    pub fn note(&mut self, commands: &mut Commands, entity: Entity, changed: Option<Tick>, error: Option<AboardError>) {
        // As text, since an error that holds a NaN is not equal to itself.
        let old = std::mem::replace(&mut self.0, error.as_ref().map(|error| (changed, error.to_string())));
        if let Some(error) = error.filter(|_| old != self.0) {
            refuse(commands, entity, error);
        }
    }
}

pub(crate) fn refuse(commands: &mut Commands, entity: Entity, error: impl Into<AboardError>) {
    let error = error.into();
    commands.queue(move |ecs: &mut World| {
        match ecs.get::<Name>(entity) {
            Some(name) => log::warn!("{name:?} ({entity}) was refused: {error}"),
            None => log::warn!("{entity} was refused: {error}"),
        }
        let refused = Refused { entity, error };
        ecs.write_message(refused.clone());
        ecs.trigger(refused);
    });
}
