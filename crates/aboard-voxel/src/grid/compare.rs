//! What differs between two grids.

use std::sync::Arc;

use glam::IVec3;

use super::scan::cells_in;
use super::{Grid, in_order};
use crate::Block;
use crate::chunk::{NO_CELLS, Plane};

impl Grid {
    /// The chunks in which some cell's block differs from that in `other`, in the order of [`Grid::chunks`].
    ///
    /// Between a grid and an unchanged clone this takes constant time. After edits it reads only the edited chunks.
    pub fn changed_chunks(&self, other: &Self) -> Vec<IVec3> {
        self.differences(other).map(|(at, _)| at).collect()
    }

    /// The cells whose block differs from that in `other`, each with the block in this grid: setting them all makes
    /// `other` hold the same cells. As quick as [`Grid::changed_chunks`], and in the order of [`Grid::cells`].
    ///
    /// ```
    /// # use aboard_voxel::{Block, Grid};
    /// let before = Grid::default();
    /// let mut after = before.clone();
    /// after.set([1, 2, 3], Block::GOLD)?;
    /// assert!(after.changed_cells(&before).eq([([1, 2, 3].into(), Block::GOLD)]));
    /// # Ok::<(), aboard_voxel::VoxelError>(())
    /// ```
    pub fn changed_cells(&self, other: &Self) -> impl Iterator<Item = (IVec3, Block)> {
        self.differences(other).flat_map(|(at, plane)| cells_in(at, plane)).map(|cell| (cell, self.get(cell)))
    }

    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = (IVec3, Plane)> {
        let mut suspects = Vec::new();
        if !Arc::ptr_eq(&self.chunks, &other.chunks) {
            let unshared = self.chunks.iter().filter(|(at, chunk)| !chunk.is_shared_with(other.chunk(**at)));
            suspects.extend(unshared.map(|(at, _)| *at));
            suspects.extend(other.chunks.keys().filter(|at| !self.chunks.contains_key(at)));
        }
        let compared = in_order(suspects).into_iter().map(|at| (at, self.chunk(at).difference(other.chunk(at))));
        compared.filter(|(_, plane)| *plane != NO_CELLS)
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.registry == other.registry && self.differences(other).next().is_none()
    }
}

impl Eq for Grid {}
