//! The grid: a sparse map of chunks.

mod compare;
mod edit;
mod padded;
mod ray;
mod scan;
mod schema;
mod sketch;

use std::fmt;
use std::sync::Arc;

pub(crate) use edit::in_range;
use foldhash::HashMap;
use glam::IVec3;
pub(crate) use padded::{Padded, Reach};
pub use ray::RayHit;
pub(crate) use sketch::Sketch;

use crate::chunk::{AIR_CHUNK, Chunk, Span, chunk_of};
use crate::{Block, BlockKind, Registry, VoxelError};

/// Cells in every direction, air until they are set.
///
/// A clone takes no time and shares every chunk until one side changes it. Every answer depends on the cells alone,
/// never on the order of the edits that made them, and equal grids serialize to equal bytes.
#[derive(Clone, Default)]
pub struct Grid {
    registry: Registry,
    /// Holds no chunk of air. Its order is random, so whatever shows an order sorts first.
    chunks: Arc<HashMap<IVec3, Chunk>>,
    bounds: Option<Span>,
    totals: Totals,
}

/// Sums over chunks.
#[derive(Clone, Copy, Default)]
struct Totals {
    chunks: usize,
    with_liquid: usize,
    bytes: usize,
}

impl Grid {
    /// An empty grid that may hold the blocks of `registry`. [`Grid::default`] has the built-in ones.
    pub fn new(registry: Registry) -> Self {
        Self { registry, ..Self::default() }
    }

    /// The blocks that it may hold.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Adds a block to its registry.
    ///
    /// # Errors
    /// As [`Registry::register`].
    pub fn register(&mut self, kind: BlockKind) -> Result<Block, VoxelError> {
        self.registry.register(kind)
    }

    /// The block in a cell.
    #[inline]
    pub fn get(&self, cell: impl Into<IVec3>) -> Block {
        let cell = cell.into();
        self.chunk(chunk_of(cell)).material(cell).block
    }

    /// Whether a cell holds a solid block.
    #[inline]
    pub fn is_solid(&self, cell: impl Into<IVec3>) -> bool {
        let cell = cell.into();
        self.chunk(chunk_of(cell)).is_solid(cell)
    }

    /// Whether a cell holds a liquid.
    #[inline]
    pub fn is_liquid(&self, cell: impl Into<IVec3>) -> bool {
        let cell = cell.into();
        self.has_liquid() && self.chunk(chunk_of(cell)).material(cell).liquid
    }

    /// Whether any cell holds a liquid. Takes constant time.
    #[inline]
    pub fn has_liquid(&self) -> bool {
        self.totals.with_liquid > 0
    }

    /// Whether `block` is a solid block of this grid's registry.
    pub fn block_is_solid(&self, block: Block) -> bool {
        self.registry.kind(block).is_some_and(BlockKind::is_solid)
    }

    /// The lowest and the highest corner cell of the smallest box around all that is not air. Takes constant time.
    #[inline]
    pub fn bounds(&self) -> Option<(IVec3, IVec3)> {
        self.bounds.map(|span| (span.min, span.max))
    }

    /// The chunks that hold anything but air, ordered by X, then Y, then Z. See [`CHUNK_EDGE`](crate::CHUNK_EDGE).
    pub fn chunks(&self) -> Vec<IVec3> {
        in_order(self.chunks.keys().copied())
    }

    /// The bytes of memory that its cells need, whether or not a clone shares them.
    pub fn cell_bytes(&self) -> usize {
        self.totals.bytes
    }

    #[inline]
    pub(crate) fn chunk(&self, at: IVec3) -> &Chunk {
        self.chunks.get(&at).unwrap_or(&AIR_CHUNK)
    }

    /// Visits at least the chunks of `span` that hold anything, in no fixed order, by the shorter of two ways.
    #[inline]
    fn for_each_chunk_in(&self, span: Span, mut visit: impl FnMut(IVec3, &Chunk)) {
        if span.min == span.max {
            visit(span.min, self.chunk(span.min));
        } else if span.volume() <= self.chunks.len().max(8) as u64 {
            span.points().for_each(|at| self.chunks.get(&at).into_iter().for_each(|chunk| visit(at, chunk)));
        } else {
            let inside = self.chunks.iter().filter(|(at, _)| span.contains(Span::point(**at)));
            inside.for_each(|(at, chunk)| visit(*at, chunk));
        }
    }
}

/// Sorts chunks and drops repeats.
pub(crate) fn in_order(chunks: impl IntoIterator<Item = IVec3>) -> Vec<IVec3> {
    let mut chunks = Vec::from_iter(chunks);
    chunks.sort_unstable_by_key(IVec3::to_array);
    chunks.dedup();
    chunks
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Grid")
            .field("chunks", &self.chunks.len())
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
