//! Draws voxel solids.

mod chunks;
mod material;

use bevy::asset::embedded_asset;
use bevy::prelude::*;

pub use self::chunks::VoxelChunk;
pub use self::material::{BlockTiles, VoxelMaterial, VoxelMaterials};
use crate::AboardSystems;

/// Needs meshes and images as assets. With no renderer it still makes the meshes.
pub(crate) fn plugin(app: &mut App) {
    if app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
        embedded_asset!(app, "blocks.wgsl");
        app.add_plugins(MaterialPlugin::<VoxelMaterial>::default());
    } else {
        app.init_asset::<VoxelMaterial>();
    }
    app.init_resource::<VoxelMaterials>()
        .add_systems(PostUpdate, (chunks::track_grids, chunks::mesh_grids).chain().in_set(AboardSystems::Draw));
}
