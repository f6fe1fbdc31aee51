use foldhash::HashMap;
use glam::IVec3;

use super::{Grid, in_range};
use crate::chunk::{Mixed, Plane, chunk_of, locate};
use crate::limits::MAX_GRID_BYTES;
use crate::registry::Material;
use crate::{Registry, VoxelError};

/// A new grid made of many scattered cells, without the bookkeeping that [`Grid::set`] does for each.
#[derive(Default)]
pub(crate) struct Sketch {
    chunks: HashMap<IVec3, Box<Mixed>>,
    planes: usize,
}

impl Sketch {
    pub fn set(&mut self, cell: IVec3, material: Material) -> Result<(), VoxelError> {
        let at = chunk_of(in_range(cell)?);
        let chunk = self.chunks.entry(at).or_insert_with(|| Box::new(Mixed::filled_with(Material::AIR)));
        let ((row, bit), planes) = (locate(cell), chunk.plane_count());
        chunk.write(std::iter::once((row, 1 << bit)), material);
        self.planes += chunk.plane_count() - planes;
        if self.chunks.len() * size_of::<Mixed>() + self.planes * size_of::<Plane>() > MAX_GRID_BYTES {
            return Err(VoxelError::TooMuchMemory);
        }
        Ok(())
    }

    pub fn finish(mut self, registry: Registry) -> Result<Grid, VoxelError> {
        let mut grid = Grid::new(registry);
        grid.rewrite(Vec::from_iter(self.chunks.keys().copied()), |at, chunk| {
            if let Some(mixed) = self.chunks.remove(&at) {
                *chunk = (*mixed).into();
            }
        })?;
        Ok(grid)
    }
}
