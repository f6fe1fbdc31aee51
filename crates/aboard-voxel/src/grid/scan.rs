//! Listing and counting cells.

use glam::IVec3;

use super::{Grid, Padded, Reach};
use crate::chunk::{CHUNK_EDGE, Chunk, Plane, Span, cell_at, set_bits};
use crate::{Block, Face};

impl Grid {
    /// Visits the solid cells from `min` to `max`, both included, without allocating.
    ///
    /// The order may differ from call to call. Chunks of air cost nothing, however large the box is.
    #[inline]
    pub fn for_each_solid(&self, min: impl Into<IVec3>, max: impl Into<IVec3>, mut visit: impl FnMut(IVec3)) {
        self.for_each_part(min.into(), max.into(), |corner, solid, part| {
            part.rows().for_each(|(row, bits)| {
                set_bits(solid[row] & bits).for_each(|bit| visit(corner + cell_at(row, bit)));
            });
        });
    }

    /// Visits the lowest and the highest cell of boxes that together hold each solid cell from `min` to `max` once.
    ///
    /// Equal grids give the same boxes, in no promised order. It allocates nothing.
    #[inline]
    pub fn for_each_solid_box(
        &self,
        min: impl Into<IVec3>,
        max: impl Into<IVec3>,
        mut visit: impl FnMut(IVec3, IVec3),
    ) {
        self.for_each_part(min.into(), max.into(), |corner, solid, part| {
            part.slabs(solid, |slab| visit(corner + slab.min, corner + slab.max));
        });
    }

    /// The same for the cells that hold a liquid.
    pub fn for_each_liquid_box(
        &self,
        min: impl Into<IVec3>,
        max: impl Into<IVec3>,
        mut visit: impl FnMut(IVec3, IVec3),
    ) {
        let wanted = Span { min: min.into(), max: max.into() };
        let Some(span) = self.bounds.and_then(|bounds| bounds.intersection(wanted)) else { return };
        self.for_each_chunk_in(span.chunks(), |at, chunk| {
            let corner = at * CHUNK_EDGE;
            for liquid in chunk.materials().filter(|material| material.liquid) {
                span.within(at)
                    .slabs(&chunk.cells_of(liquid.block), |slab| visit(corner + slab.min, corner + slab.max));
            }
        });
    }

    /// Whether any cell from `min` to `max`, both included, is solid.
    #[inline]
    pub fn any_solid(&self, min: impl Into<IVec3>, max: impl Into<IVec3>) -> bool {
        let mut found = false;
        self.for_each_part(min.into(), max.into(), |_, solid, part| {
            found = found || part.rows().any(|(row, bits)| solid[row] & bits != 0);
        });
        found
    }

    /// Visits the corner, the solid cells and the covered part of each chunk that a box of cells meets.
    #[inline]
    fn for_each_part(&self, min: IVec3, max: IVec3, mut visit: impl FnMut(IVec3, &Plane, Span)) {
        let Some(span) = self.bounds.and_then(|bounds| bounds.intersection(Span { min, max })) else { return };
        self.for_each_chunk_in(span.chunks(), |at, chunk| visit(at * CHUNK_EDGE, chunk.solid(), span.within(at)));
    }

    /// Every solid cell: chunk by chunk in the order of [`Grid::chunks`], and within a chunk by Y, then Z, then X.
    pub fn solid_cells(&self) -> impl Iterator<Item = IVec3> {
        self.chunks().into_iter().flat_map(|at| cells_in(at, *self.chunk(at).solid()))
    }

    /// Every cell that is not air, with its block, in the order of [`Grid::solid_cells`].
    pub fn cells(&self) -> impl Iterator<Item = (IVec3, Block)> {
        self.chunks().into_iter().flat_map(|at| {
            let chunk = self.chunk(at);
            cells_in(at, chunk.cells_of(Block::AIR).map(|air| !air)).map(|cell| (cell, chunk.material(cell).block))
        })
    }

    /// The number of solid cells.
    pub fn solid_count(&self) -> u64 {
        self.chunks.values().flat_map(|chunk| chunk.solid()).map(|row| u64::from(row.count_ones())).sum()
    }

    /// Whether any cell but this one is solid. It stops at the first that it finds.
    pub fn has_solids_besides(&self, cell: impl Into<IVec3>) -> bool {
        let own = u32::from(self.is_solid(cell));
        let mut count = 0;
        self.chunks.values().flat_map(|chunk| chunk.solid()).any(|row| {
            count += row.count_ones();
            count > own
        })
    }

    /// The number of faces between a solid cell and one that is not.
    pub fn exposed_faces(&self) -> u64 {
        let exposed_in = |(at, chunk): (&IVec3, &Chunk)| {
            let solid = Padded::gather(self, *at, Reach::Faces, Chunk::solid);
            let faces = Face::ALL.into_iter().flat_map(|face| solid.uncovered(chunk.solid(), face));
            faces.map(|row| u64::from(row.count_ones())).sum::<u64>()
        };
        self.chunks.iter().map(exposed_in).sum()
    }
}

pub(super) fn cells_in(chunk: IVec3, plane: Plane) -> impl Iterator<Item = IVec3> {
    let rows = plane.into_iter().enumerate();
    rows.flat_map(move |(row, bits)| set_bits(bits).map(move |bit| chunk * CHUNK_EDGE + cell_at(row, bit)))
}
