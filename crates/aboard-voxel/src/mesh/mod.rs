//! Triangles for drawing a grid, chunk by chunk.
//!
//! ```
//! use aboard_voxel::mesh::{MeshTracker, Mesher};
//! use aboard_voxel::{Block, Grid};
//!
//! let mut land = Grid::default();
//! land.fill([0, 0, 0], [63, 3, 15], Block::STONE)?;
//! let mut tracker = MeshTracker::new(Mesher::greedy());
//! assert_eq!(tracker.update(&land).len(), 2);
//!
//! land.set([5, 3, 5], Block::AIR)?;
//! let changed = tracker.update(&land);
//! assert_eq!(changed.len(), 1);
//! assert!(!changed[0].opaque.is_empty());
//! # Ok::<(), aboard_voxel::VoxelError>(())
//! ```

mod atlas;
mod buffers;
mod occlusion;
mod quad;
mod surface;
mod tracker;

pub use atlas::Atlas;
pub use buffers::{ChunkMesh, Indices, Mesh};
use glam::IVec3;
pub use quad::{ChunkQuads, Quad};
pub use tracker::MeshTracker;

use crate::Grid;

/// Turns chunks into meshes of their exposed faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mesher {
    /// An atlas cannot repeat a tile, so with one no faces merge.
    atlas: Option<Atlas>,
    occlusion: bool,
}

impl Mesher {
    /// Merges equal faces into large quads, for a texture array that repeats. UVs count cells.
    pub fn greedy() -> Self {
        Self { atlas: None, occlusion: true }
    }

    /// Makes a quad for each face, with UVs inside that face's tile of the atlas.
    pub fn atlas(atlas: Atlas) -> Self {
        Self { atlas: Some(atlas), occlusion: true }
    }

    /// Leaves out ambient occlusion: [`Mesh::light`] is then 1 everywhere, and more faces merge.
    #[must_use]
    pub fn without_occlusion(self) -> Self {
        Self { occlusion: false, ..self }
    }

    /// One chunk's quads, for a renderer that makes its own vertices.
    pub fn quads(&self, grid: &Grid, chunk: impl Into<IVec3>) -> ChunkQuads {
        surface::quads(self, grid, chunk.into())
    }

    /// One chunk's meshes.
    pub fn mesh(&self, grid: &Grid, chunk: impl Into<IVec3>) -> ChunkMesh {
        let chunk = chunk.into();
        ChunkMesh::new(chunk, &self.quads(grid, chunk), grid.registry(), self.atlas)
    }

    /// The meshes of every chunk that shows a face, in the order of [`Grid::chunks`].
    ///
    /// With the `parallel` feature they are made on Rayon's threads.
    pub fn mesh_all(&self, grid: &Grid) -> Vec<ChunkMesh> {
        mesh_each(&grid.chunks(), |chunk| Some(self.mesh(grid, chunk)).filter(|mesh| !mesh.is_empty()))
    }
}

fn mesh_each(chunks: &[IVec3], mesh: impl Fn(IVec3) -> Option<ChunkMesh> + Send + Sync) -> Vec<ChunkMesh> {
    #[cfg(feature = "parallel")]
    if chunks.len() > 1 {
        use rayon::prelude::*;
        return chunks.par_iter().copied().filter_map(mesh).collect();
    }
    chunks.iter().copied().filter_map(mesh).collect()
}
