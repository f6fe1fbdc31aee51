//! Counting what a level costs, so that one past the limits is refused before it is built.

use crate::text::{Result, Table};
use crate::{Problem, limits};

#[derive(Clone, Copy)]
pub(super) enum Cost {
    Things,
    Riders,
    Triangles,
    Keyframes,
    FilledChunks,
    TerrainChunks,
    VoxelMebibytes,
}

#[derive(Default)]
pub(super) struct Budget {
    spent: [u64; 7],
}

impl Budget {
    pub fn spend(&mut self, table: &Table, cost: Cost, amount: u64) -> Result<()> {
        // The last is what one of the limit's units is in those of `amount`.
        let (what, limit, unit) = match cost {
            Cost::Things => ("things", limits::MAX_THINGS, 1),
            Cost::Riders => ("characters and crates", limits::MAX_RIDERS, 1),
            Cost::Triangles => ("triangles", limits::MAX_TRIANGLES, 1),
            Cost::Keyframes => ("keyframes", limits::MAX_KEYFRAMES, 1),
            Cost::FilledChunks => ("chunks of 32 x 32 x 32 cells to fill", limits::MAX_FILLED_CHUNKS, 1),
            Cost::TerrainChunks => ("chunks of 32 x 32 x 32 cells of terrain", limits::MAX_TERRAIN_CHUNKS, 1),
            Cost::VoxelMebibytes => ("MiB of voxels", limits::MAX_VOXEL_BYTES >> 20, 1 << 20),
        };
        let (spent, limit) = (&mut self.spent[cost as usize], limit as u64);
        *spent = spent.saturating_add(amount);
        if *spent > limit * unit { Err(table.error(Problem::TooMany { what, limit })) } else { Ok(()) }
    }
}
