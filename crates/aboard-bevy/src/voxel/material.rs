//! The material of blocks.

use aboard::voxel::Tile;
use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;

const SHADER: &str = "embedded://aboard_bevy/voxel/blocks.wgsl";

/// The standard material, with each face's colour multiplied by its tile.
pub type VoxelMaterial = ExtendedMaterial<StandardMaterial, BlockTiles>;

/// The part of a [`VoxelMaterial`] that holds the tiles.
#[derive(Asset, AsBindGroup, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct BlockTiles {
    /// A texture array with a layer for each [`Tile`], whose sampler repeats.
    #[texture(100, dimension = "2d_array")]
    #[sampler(101)]
    pub array: Handle<Image>,
}

impl MaterialExtension for BlockTiles {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn deferred_fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

/// What all voxel solids are drawn with. Edit these assets for a look of your own; they start with the built-in tiles.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Debug)]
#[non_exhaustive]
pub struct VoxelMaterials {
    /// For opaque blocks.
    pub opaque: Handle<VoxelMaterial>,
    /// For water, glass and the like.
    pub see_through: Handle<VoxelMaterial>,
}

impl FromWorld for VoxelMaterials {
    fn from_world(ecs: &mut World) -> Self {
        let array = ecs.add_asset(built_in_tiles());
        let mut add = |base| ecs.add_asset(VoxelMaterial { base, extension: BlockTiles { array: array.clone() } });
        Self {
            opaque: add(StandardMaterial { perceptual_roughness: 0.95, reflectance: 0.2, ..default() }),
            // From both sides, for a swimmer who looks up.
            see_through: add(StandardMaterial {
                alpha_mode: AlphaMode::Blend,
                perceptual_roughness: 0.25,
                double_sided: true,
                cull_mode: None,
                ..default()
            }),
        }
    }
}

fn built_in_tiles() -> Image {
    let size =
        Extent3d { width: Tile::PIXELS, height: Tile::PIXELS, depth_or_array_layers: Tile::BUILT_IN.len() as u32 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all());
    // Without mipmaps, far land sparkles.
    let levels = |pixels| std::iter::successors(Some(pixels), |pixels: &Vec<u8>| halved(pixels));
    image.data = Some(Tile::BUILT_IN.iter().filter_map(|tile| tile.pixels()).flat_map(levels).flatten().collect());
    image.texture_descriptor.mip_level_count = Tile::PIXELS.ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        mag_filter: ImageFilterMode::Nearest,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

/// A square picture at half its size, unless it is one pixel.
fn halved(pixels: &[u8]) -> Option<Vec<u8>> {
    let edge = (pixels.len() / 4).isqrt() / 2;
    let mean = |byte: usize| {
        let (x, y, row) = (byte / 4 % edge, byte / 4 / edge, edge * 8);
        let four = [0, 4, row, row + 4].map(|step| u16::from(pixels[2 * y * row + 8 * x + byte % 4 + step]));
        (four.iter().sum::<u16>() / 4) as u8
    };
    (edge > 0).then(|| (0..edge * edge * 4).map(mean).collect())
}
