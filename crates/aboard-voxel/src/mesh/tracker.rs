use super::{ChunkMesh, ChunkQuads, Mesher, mesh_each};
use crate::chunk::Span;
use crate::grid::in_order;
use crate::{CHUNK_EDGE, Grid};

/// Keeps a renderer's meshes in step with a grid.
///
/// It compares the grid with a clone from the last call, so it needs no notice of edits, and a grid that was rolled
/// back or loaded anew is no special case.
#[derive(Clone, Debug)]
pub struct MeshTracker {
    mesher: Mesher,
    drawn: Grid,
}

impl MeshTracker {
    /// A tracker for a renderer that has drawn nothing yet.
    pub fn new(mesher: Mesher) -> Self {
        Self { mesher, drawn: Grid::default() }
    }

    /// The new meshes of just those chunks whose mesh has changed since the last call, in the order of
    /// [`Grid::chunks`]. Swap them all in within one frame, and no gap shows. An empty one is to be removed.
    ///
    /// Takes constant time if the grid is unchanged.
    pub fn update(&mut self, grid: &Grid) -> Vec<ChunkMesh> {
        let mut suspects = Vec::new();
        for (at, changed) in grid.differences(&self.drawn) {
            if let Some(Span { min, max }) = Span::around(changed.into_iter()) {
                suspects.extend(Span { min: min - 1, max: max + 1 }.shifted(at * CHUNK_EDGE).chunks().points());
            }
        }
        // Under another registry the same number may look different.
        let restyled = grid.registry().blocks_unlike(self.drawn.registry());
        if !restyled.is_empty() {
            suspects.extend(grid.chunks());
        }
        let shows_restyled = |quads: &ChunkQuads| {
            quads.opaque.iter().chain(&quads.see_through).any(|quad| restyled.binary_search(&quad.block).is_ok())
        };
        let meshes = mesh_each(&in_order(suspects), |chunk| {
            let quads = self.mesher.quads(grid, chunk);
            let changed = quads != self.mesher.quads(&self.drawn, chunk) || shows_restyled(&quads);
            changed.then(|| ChunkMesh::new(chunk, &quads, grid.registry(), self.mesher.atlas))
        });
        self.drawn = grid.clone();
        meshes
    }
}
