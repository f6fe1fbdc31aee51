//! What the plugin refuses, and how it says so.

use bevy::prelude::*;

/// Why a component or a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AboardError {
    /// The world refused it.
    #[error(transparent)]
    World(#[from] aboard::Error),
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
    /// It is on or below a [`Character`](crate::Character), and only frames and crates carry things.
    #[error("a character carries nothing; put it on a frame or a crate")]
    OnCharacter,
    /// A level or a player could not be added, for this reason.
    #[error("{0}")]
    NotAdded(String),
}

/// A component was refused, which is also logged. The world keeps what it had, until the component changes again.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Refused {
    /// Whose component it is.
    pub entity: Entity,
    /// Why.
    pub error: AboardError,
}

pub(crate) fn refuse(commands: &mut Commands, entity: Entity, error: impl Into<AboardError>) {
    let error = error.into();
    commands.queue(move |ecs: &mut World| {
        match ecs.get::<Name>(entity) {
            Some(name) => warn!("{name:?} ({entity}) was refused: {error}"),
            None => warn!("{entity} was refused: {error}"),
        }
        ecs.write_message(Refused { entity, error });
    });
}
