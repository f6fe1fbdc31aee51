//! The limits past which input is refused.

/// The largest distance of a cell from the origin along any axis, in cells.
pub const MAX_COORDINATE: i32 = 1_000_000_000;

/// The most chunks that a grid holds, and that one fill may span. Chunks of nothing but air are not held.
pub const MAX_CHUNKS: usize = 1 << 18;

/// The most bytes that the cells of one grid take, as [`Grid::cell_bytes`](crate::Grid::cell_bytes) counts them.
pub const MAX_GRID_BYTES: usize = 384 << 20;

/// The most blocks that a game adds to a registry.
pub const MAX_CUSTOM_BLOCKS: usize = 16_384;

/// The longest name of a block, in bytes.
pub const MAX_NAME_BYTES: usize = 256;

/// The most chunks that one box of generated terrain may span.
pub const MAX_TERRAIN_CHUNKS: usize = 16_384;

/// The largest `.vox` file, in bytes.
pub const MAX_VOX_BYTES: usize = 128 << 20;

/// The most bytes of a `.vox` file that are anything but the cells of its models.
pub const MAX_VOX_SCENE_BYTES: usize = 8 << 20;

/// The most cells that a `.vox` scene places, counting every instance.
pub const MAX_VOX_CELLS: usize = 1 << 26;

/// The most nodes that a `.vox` scene shows, counting every instance.
pub const MAX_VOX_NODES: usize = 1 << 20;

/// The most nodes from the root of a `.vox` scene to a model.
pub const MAX_VOX_DEPTH: usize = 256;
