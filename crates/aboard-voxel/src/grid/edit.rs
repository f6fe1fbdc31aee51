//! Changing cells, all or nothing.

use std::sync::Arc;

use glam::IVec3;

use super::{Grid, Totals};
use crate::chunk::{AIR_CHUNK, CHUNK_EDGE, Chunk, Span, chunk_of};
use crate::limits::{MAX_CHUNKS, MAX_COORDINATE, MAX_GRID_BYTES};
use crate::{Block, VoxelError};

impl Grid {
    /// Puts a block in a cell and returns the one that was there.
    ///
    /// # Errors
    /// The block is not in the registry, or the cell or the grid is past the [limits](crate::limits).
    pub fn set(&mut self, cell: impl Into<IVec3>, block: Block) -> Result<Block, VoxelError> {
        let cell = in_range(cell.into())?;
        let material = self.registry.material(block)?;
        let at = chunk_of(cell);
        let previous = self.chunk(at).material(cell);
        if previous == material {
            return Ok(block);
        }
        // Taken out of the map, a chunk that no clone shares is changed in place rather than copied.
        let chunks = Arc::make_mut(&mut self.chunks);
        let mut chunk = chunks.remove(&at).unwrap_or_else(|| AIR_CHUNK.clone());
        let (others, old_extent) = (self.totals.without(&chunk), chunk.extent());
        let span = Span::point(cell).within(at);
        chunk.fill(span, material);
        let totals = others.with(&chunk).inspect_err(|_| chunk.fill(span, previous));
        if self.store(at, chunk, old_extent) {
            self.measure();
        }
        self.totals = totals?;
        Ok(previous.block)
    }

    /// Puts a block in every cell of the box between two corner cells, both included, given in any order.
    ///
    /// # Errors
    /// The block is not in the registry, or a corner or the grid is past the [limits](crate::limits).
    pub fn fill(&mut self, from: impl Into<IVec3>, to: impl Into<IVec3>, block: Block) -> Result<(), VoxelError> {
        let span = Span::between(in_range(from.into())?, in_range(to.into())?);
        let material = self.registry.material(block)?;
        let mut touched = Vec::new();
        if block == Block::AIR {
            self.for_each_chunk_in(span.chunks(), |at, _| touched.push(at));
        } else if span.chunks().volume() <= MAX_CHUNKS as u64 {
            touched.extend(span.chunks().points());
        } else {
            return Err(VoxelError::TooManyChunks);
        }
        self.rewrite(super::in_order(touched), |at, chunk| chunk.fill(span.within(at), material))
    }

    /// Changes the given chunks, each named once. Stops, with nothing changed, as soon as a limit is passed.
    pub(crate) fn rewrite(
        &mut self,
        chunks: impl IntoIterator<Item = IVec3>,
        mut change: impl FnMut(IVec3, &mut Chunk),
    ) -> Result<(), VoxelError> {
        let mut totals = self.totals;
        let mut staged = Vec::new();
        for at in chunks {
            let old = self.chunk(at);
            let mut new = old.clone();
            change(at, &mut new);
            totals = totals.without(old).with(&new)?;
            if !new.is_shared_with(old) {
                staged.push((at, new, old.extent()));
            }
        }
        let mut shrunk = false;
        for (at, chunk, old_extent) in staged {
            shrunk |= self.store(at, chunk, old_extent);
        }
        if shrunk {
            self.measure();
        }
        self.totals = totals;
        Ok(())
    }

    /// Grows the bounds around the chunk, and tells whether they may now be too large.
    fn store(&mut self, at: IVec3, chunk: Chunk, old_extent: Option<Span>) -> bool {
        let extent = chunk.extent();
        let chunks = Arc::make_mut(&mut self.chunks);
        match extent {
            Some(_) => chunks.insert(at, chunk),
            None => chunks.remove(&at),
        };
        let placed = extent.map(|extent| extent.shifted(at * CHUNK_EDGE));
        self.bounds = self.bounds.into_iter().chain(placed).reduce(Span::union);
        old_extent.is_some_and(|old| extent.is_none_or(|new| !new.contains(old)))
    }

    fn measure(&mut self) {
        let extents = self.chunks.iter().filter_map(|(at, chunk)| Some(chunk.extent()?.shifted(at * CHUNK_EDGE)));
        self.bounds = extents.reduce(Span::union);
    }
}

pub(crate) fn in_range(cell: IVec3) -> Result<IVec3, VoxelError> {
    let limit = IVec3::splat(MAX_COORDINATE);
    if cell.clamp(-limit, limit) == cell { Ok(cell) } else { Err(VoxelError::OutOfRange(cell)) }
}

impl Totals {
    fn of(chunk: &Chunk) -> Self {
        Self {
            chunks: usize::from(!chunk.is_air()),
            with_liquid: usize::from(chunk.materials().any(|material| material.liquid)),
            bytes: chunk.bytes(),
        }
    }

    fn combined(self, chunk: &Chunk, combine: impl Fn(usize, usize) -> usize) -> Self {
        let part = Self::of(chunk);
        Self {
            chunks: combine(self.chunks, part.chunks),
            with_liquid: combine(self.with_liquid, part.with_liquid),
            bytes: combine(self.bytes, part.bytes),
        }
    }

    fn without(self, chunk: &Chunk) -> Self {
        self.combined(chunk, |sum, part| sum - part)
    }

    fn with(self, chunk: &Chunk) -> Result<Self, VoxelError> {
        match self.combined(chunk, |sum, part| sum + part) {
            Self { chunks, .. } if chunks > MAX_CHUNKS => Err(VoxelError::TooManyChunks),
            Self { bytes, .. } if bytes > MAX_GRID_BYTES => Err(VoxelError::TooMuchMemory),
            totals => Ok(totals),
        }
    }
}
