//! How a grid is saved and sent. Every later release must read this, whatever becomes of the chunks in memory.

use glam::IVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Grid;
use super::edit::in_range;
use crate::chunk::{CELLS, CHUNK_EDGE, Chunk, EDGE, Mixed, ROWS, bit_range};
use crate::registry::Material;
use crate::{Block, BlockKind, Registry, VoxelError};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
struct SavedGrid {
    /// Those added to the built-in ones, in order.
    blocks: Vec<BlockKind>,
    /// Ordered by `at`.
    chunks: Vec<SavedChunk>,
}

#[derive(Serialize, Deserialize)]
struct SavedChunk {
    at: [i32; 3],
    /// A block and how many cells in a row hold it, with X changing fastest and Y slowest.
    runs: Vec<(Block, u16)>,
}

#[derive(Debug, thiserror::Error)]
enum Damage {
    #[error("chunk {0:?} is repeated or out of order")]
    Order([i32; 3]),
    #[error("chunk {0:?} does not have {CELLS} cells")]
    CellCount([i32; 3]),
    #[error(transparent)]
    Refused(#[from] VoxelError),
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let chunks = self.chunks().into_iter().map(|at| SavedChunk { at: at.into(), runs: runs_of(self.chunk(at)) });
        SavedGrid { blocks: self.registry.custom_kinds().to_vec(), chunks: chunks.collect() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedGrid::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

fn runs_of(chunk: &Chunk) -> Vec<(Block, u16)> {
    let mixed = match chunk {
        Chunk::Uniform(material) => return vec![(material.block, CELLS as u16)],
        Chunk::Mixed(mixed) => mixed,
    };
    let mut runs: Vec<(Block, u16)> = Vec::new();
    for row in 0..ROWS {
        let mut bit = 0;
        while bit < EDGE as u32 {
            let (block, length) = (mixed.material(row, bit).block, (mixed.alike(row, bit) >> bit).trailing_ones());
            match runs.last_mut() {
                Some((last, cells)) if *last == block => *cells += length as u16,
                _ => runs.push((block, length as u16)),
            }
            bit += length;
        }
    }
    runs
}

impl SavedGrid {
    fn restore(self) -> Result<Grid, Damage> {
        let mut grid = Grid::default();
        for kind in self.blocks {
            grid.register(kind)?;
        }
        if let Some(pair) = self.chunks.windows(2).find(|pair| pair[0].at >= pair[1].at) {
            return Err(Damage::Order(pair[1].at));
        }
        for saved in self.chunks {
            let (at, restored) = (IVec3::from(saved.at), saved.restore(&grid.registry)?);
            let corner = at.saturating_mul(IVec3::splat(CHUNK_EDGE));
            if let Some(extent) = restored.extent() {
                in_range(corner.saturating_add(extent.min))?;
                in_range(corner.saturating_add(extent.max))?;
                grid.rewrite([at], |_, chunk| *chunk = restored.clone())?;
            }
        }
        Ok(grid)
    }
}

impl SavedChunk {
    fn restore(&self, registry: &Registry) -> Result<Chunk, Damage> {
        if self.runs.iter().map(|&(_, cells)| u64::from(cells)).sum::<u64>() != CELLS as u64 {
            return Err(Damage::CellCount(self.at));
        }
        if let [(block, _)] = self.runs[..] {
            return Ok(Chunk::Uniform(registry.material(block)?));
        }
        let mut mixed = Mixed::filled_with(Material::AIR);
        let mut first = 0;
        for &(block, cells) in self.runs.iter().filter(|(_, cells)| *cells > 0) {
            let last = first + usize::from(cells) - 1;
            let bit = |cell: usize, row: usize| cell.saturating_sub(row * EDGE).min(EDGE - 1) as u32;
            let rows = (first / EDGE..=last / EDGE).map(|row| (row, bit_range(bit(first, row), bit(last, row))));
            mixed.write(rows, registry.material(block)?);
            first = last + 1;
        }
        Ok(mixed.into())
    }
}
