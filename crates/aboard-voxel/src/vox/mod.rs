//! MagicaVoxel files.

mod error;
mod outline;
mod placement;
mod scene;

use dot_vox::{DotVoxData, Model, Voxel};
pub use error::VoxFileError;
use outline::Outline;

use crate::grid::Sketch;
use crate::registry::Material;
use crate::{BlockKind, Grid, Registry};

/// Reads a MagicaVoxel `.vox` file: the first frame of its scene, without hidden nodes and layers. A file with no
/// scene gives its first model, as if placed at the origin.
///
/// A model's cell `v` lands at `floor(R (v + 0.5 - floor(size / 2)) + t)`, and the file's `(x, y, z)`, with Z up,
/// becomes `[x, z, -y - 1]`. Each colour in use becomes a solid block with that [tint](BlockKind::tint), named `vox_1`
/// to `vox_255` after its place in the palette. Glass is see-through.
///
/// # Errors
/// The file is damaged or past the [limits](crate::limits).
pub fn read_vox(bytes: &[u8]) -> Result<Grid, VoxFileError> {
    let outline = Outline::read(bytes)?;
    let file = dot_vox::load_bytes(bytes).map_err(|_| VoxFileError::NotVox)?;
    file.models.iter().enumerate().try_for_each(check_cells)?;

    let (mut registry, mut sketch) = (Registry::default(), Sketch::default());
    let mut materials: [Option<Material>; 256] = [None; 256];
    for (model, placement) in scene::instances(&file, &outline)? {
        for voxel in &model.voxels {
            let material = match &mut materials[usize::from(voxel.i)] {
                Some(material) => *material,
                unseen => {
                    let block = registry.register(colour_kind(&file, voxel.i))?;
                    *unseen.insert(registry.material(block)?)
                }
            };
            sketch.set(placement.cell(position(voxel), size(model)), material)?;
        }
    }
    Ok(sketch.finish(registry)?)
}

fn position(voxel: &Voxel) -> [u32; 3] {
    [voxel.x, voxel.y, voxel.z].map(u32::from)
}

fn size(model: &Model) -> [u32; 3] {
    [model.size.x, model.size.y, model.size.z]
}

fn check_cells((index, model): (usize, &Model)) -> Result<(), VoxFileError> {
    let size = size(model);
    match model.voxels.iter().map(position).find(|cell| (0..3).any(|axis| cell[axis] >= size[axis])) {
        Some(cell) => Err(VoxFileError::CellOutsideModel { model: index, cell, size }),
        None => Ok(()),
    }
}

/// `colour` counts from 0, where the file and the editor count from 1.
fn colour_kind(file: &DotVoxData, colour: u8) -> BlockKind {
    let number = u32::from(colour) + 1;
    let [red, green, blue, _] = file.palette.get(usize::from(colour)).map_or([u8::MAX; 4], Into::into);
    let kind = BlockKind::new(format!("vox_{number}"));
    let glass =
        file.materials.iter().find(|material| material.id == number && material.material_type() == Some("_glass"));
    match glass.and_then(|glass| glass.transparency().or(glass.weight())).filter(|&clear| clear > 0.0) {
        // Wholly clear glass would be a wall that nobody can see.
        Some(clear) => kind.see_through().with_tint([red, green, blue, (255.0 * (1.0 - clear.min(0.9))) as u8]),
        None => kind.with_tint([red, green, blue, u8::MAX]),
    }
}
