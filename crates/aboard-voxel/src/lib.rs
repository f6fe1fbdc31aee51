//! Voxel grids, meshes and MagicaVoxel files for aboard.
//!
//! Everything here is measured in cells: cell `[i, j, k]` spans `i..i + 1` and so on, with +Y up. A world gives a grid
//! its cell size and its pose.
//!
//! ```
//! use aboard_voxel::{Block, Face, Grid};
//!
//! let mut land = Grid::default();
//! land.fill([-8, -2, -8], [7, -1, 7], Block::GRASS)?;
//!
//! let hit = land.cast_ray([0.5, 1.5, 0.5], [0.0, -1.0, 0.0], 5.0).ok_or("missed")?;
//! assert_eq!((hit.face, hit.distance), (Face::PosY, 1.5));
//! land.set(hit.cell + hit.face.normal(), Block::PLANKS)?;
//! assert!(land.is_solid([0, 0, 0]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod chunk;
mod error;
mod face;
mod grid;
pub mod limits;
pub mod mesh;
mod registry;
mod terrain;
mod tile;
mod tile_art;
mod vox;

pub use block::{Block, BlockKind};
pub use chunk::CHUNK_EDGE;
pub use error::VoxelError;
pub use face::Face;
pub use grid::{Grid, RayHit};
pub use registry::Registry;
pub use terrain::Terrain;
pub use tile::Tile;
pub use vox::{VoxFileError, read_vox};
