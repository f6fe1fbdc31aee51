//! What a query found.

use std::sync::Arc;

use aboard_voxel::Face;
use glam::{DVec3, IVec3};

use crate::{FrameId, Object};

/// What a query found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// A solid, a crate or a character.
    pub object: Object,
    /// The id that the game gave it.
    pub user_id: u64,
    /// Its surface's [tag](crate::Solid::tagged).
    pub tag: Option<Arc<str>>,
    /// The frame that carries the surface: a solid's, the one that a crate is, or the one that a character is in.
    pub frame: FrameId,
    /// Metres travelled before the hit. For an overlap it is negative: the depth.
    pub distance: f64,
    /// On the surface, in the world.
    pub point: DVec3,
    /// The unit normal there, in the world.
    pub normal: DVec3,
    /// The point in `frame`, in metres whatever its scale: keep this for a decal that stays on its ship.
    pub local_point: DVec3,
    /// The normal in `frame`.
    pub local_normal: DVec3,
    /// For a grid, which block was hit.
    pub block: Option<BlockHit>,
}

/// The block of a grid that a query found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockHit {
    /// The cell to break.
    pub cell: IVec3,
    /// The face that was hit: `cell + face.normal()` is the cell to build in.
    pub face: Face,
}
