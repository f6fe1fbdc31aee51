use glam::IVec3;

use crate::Block;
use crate::limits::{
    MAX_CHUNKS, MAX_COORDINATE, MAX_CUSTOM_BLOCKS, MAX_GRID_BYTES, MAX_NAME_BYTES, MAX_TERRAIN_CHUNKS,
};

/// Why a grid or a registry refused a change. It is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum VoxelError {
    /// The block belongs to another registry.
    #[error("block number {} is not in this grid's registry", .0.id())]
    UnknownBlock(Block),
    /// The cell is past [`MAX_COORDINATE`].
    #[error("cell {0} is more than {MAX_COORDINATE} cells from the origin")]
    OutOfRange(IVec3),
    /// The grid would pass [`MAX_CHUNKS`].
    #[error("too many cells: a grid holds at most {MAX_CHUNKS} chunks of 32 x 32 x 32")]
    TooManyChunks,
    /// The grid would pass [`MAX_GRID_BYTES`].
    #[error("too many cells: a grid takes at most {} MiB", MAX_GRID_BYTES >> 20)]
    TooMuchMemory,
    /// The box of terrain is past [`MAX_TERRAIN_CHUNKS`].
    #[error("too many cells: terrain is made at most {MAX_TERRAIN_CHUNKS} chunks of 32 x 32 x 32 at a time")]
    TooMuchTerrain,
    /// The registry already has a block of this name.
    #[error("there is already a block named {0:?}")]
    NameTaken(String),
    /// The name, of this many bytes, is empty or past [`MAX_NAME_BYTES`].
    #[error("a block's name takes 1 to {MAX_NAME_BYTES} bytes, not {0}")]
    NameLength(usize),
    /// The registry would pass [`MAX_CUSTOM_BLOCKS`].
    #[error("a registry holds at most {MAX_CUSTOM_BLOCKS} added blocks")]
    TooManyBlocks,
    /// A setting is outside its range.
    #[error("`{name}` must be {allowed}")]
    #[non_exhaustive]
    BadSetting {
        /// The setting.
        name: &'static str,
        /// What it may be, in words.
        allowed: &'static str,
    },
}
