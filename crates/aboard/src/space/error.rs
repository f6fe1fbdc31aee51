//! Why a call was refused.

use std::sync::Arc;

use aboard_voxel::VoxelError;
use glam::IVec3;

use crate::{CharacterId, FrameId, Object, SolidId};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The handle's thing was removed, or never was in this world.
    #[error("{0} is not in this world")]
    Stale(Object),
    /// A value is not finite, is out of range or makes no sense.
    #[error("{name} is {value}, but must be {expected}")]
    #[non_exhaustive]
    Invalid {
        /// The setting or argument, spelt as in the API.
        name: &'static str,
        /// What was given.
        value: String,
        /// What would do.
        expected: String,
    },
    /// A frame would hang from itself.
    #[error("{frame} cannot hang from {parent}, which it carries")]
    #[non_exhaustive]
    Cycle {
        /// The frame to attach.
        frame: FrameId,
        /// The parent asked for.
        parent: FrameId,
    },
    /// The frame is the world, or was made with [`Frame::fixed`](crate::Frame::fixed).
    #[error("{0} is fixed, and cannot be changed in this way")]
    Fixed(FrameId),
    /// The frame or solid belongs to a crate, a body or a character, which the world moves itself. Teleport a body through its
    /// frame, and a crate with [`World::teleport_crate`](crate::World::teleport_crate).
    #[error("{0} already belongs to a crate, a body or a character: use the calls for those, or teleport a body")]
    Simulated(Object),
    /// The frame has no [`Motion`](crate::Motion), and so no playhead.
    #[error("{0} has no scripted motion")]
    NotScripted(FrameId),
    /// The parent has no socket of this name.
    #[error("there is no socket named {0:?}")]
    UnknownSocket(String),
    /// The solid was not made with [`Solid::voxels`](crate::Solid::voxels).
    #[error("{0} is not a voxel grid")]
    NotVoxels(SolidId),
    /// The new size would overlap a solid.
    #[error("{0} has no room for its new size")]
    NoRoom(Object),
    /// A solid block would overlap a character or a crate.
    #[error("cell {cell} is occupied by {by}")]
    #[non_exhaustive]
    Occupied {
        /// The cell of the refused block.
        cell: IVec3,
        /// Who is in the way.
        by: Object,
    },
    /// The frame is not a rigid body.
    #[error("{0} is not a rigid body")]
    NotBody(FrameId),
    /// A rigid body would have no solid, or only empty grids, and so no mass.
    #[error("{0} would be a body with no solid, and so no mass")]
    Massless(FrameId),
    /// No [`Move`](crate::Move) of this name is registered, or the character does not have it.
    #[error("the move {0:?} is not registered, or is not this character's")]
    UnknownMove(String),
    /// A [`Move`](crate::Move)'s state is too large, or is not of the type that the move has.
    #[error("the state of the move {name:?} cannot be used: {cause}")]
    #[non_exhaustive]
    MoveState {
        /// The move.
        name: String,
        /// Why.
        cause: String,
    },
    /// The game's [data](crate::GameData) could not be stored, or what is stored is not of the type asked for.
    #[error("the data {name:?} cannot be used: {cause}")]
    #[non_exhaustive]
    Data {
        /// The type's name.
        name: String,
        /// Why.
        cause: String,
    },
    /// The frame hangs from a character, and so carries only solids, triggers, fields and other frames.
    #[error("{0} hangs from a character, and so can carry only solids, triggers, fields and frames")]
    OnCharacter(FrameId),
    /// The grid refused an edit.
    #[error(transparent)]
    Voxel(#[from] VoxelError),
}

/// A [`Move`](crate::Move) that was ended because a call of its own was refused. See
/// [`World::move_errors`](crate::World::move_errors).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the move {name:?} of {character} was ended: {error}")]
#[non_exhaustive]
pub struct MoveError {
    /// Whose move it is.
    pub character: CharacterId,
    /// Its name.
    pub name: Arc<str>,
    /// Why the call was refused.
    pub error: Error,
}

impl Error {
    #[cold]
    pub(crate) fn stale(id: impl Into<Object>) -> Self {
        Self::Stale(id.into())
    }

    #[cold]
    pub(crate) fn invalid(name: &'static str, value: impl ToString, expected: impl ToString) -> Self {
        Self::Invalid { name, value: value.to_string(), expected: expected.to_string() }
    }
}
