//! The grey patterns that the palette tints.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::noise::between;

const SIZE: u32 = 128;

/// Paints a repeating grey image, with mipmaps so that it does not glitter.
fn paint(brightness: impl Fn(UVec2) -> f32) -> Image {
    let extent = Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let mut image = Image::new_uninit(extent, TextureDimension::D2, format, RenderAssetUsages::default());
    let mut bytes = Vec::new();
    let mut level: Vec<_> = texels(SIZE).map(brightness).collect();
    for width in (0..=SIZE.ilog2()).rev().map(|power| 1 << power) {
        bytes.extend(level.iter().flat_map(|grey| Srgba::gray(*grey).to_u8_array()));
        let pair = |first: u32| level[first as usize] + level[first as usize + 1];
        let firsts = texels(width / 2).map(|at| 2 * (at.y * width + at.x));
        level = firsts.map(|first| (pair(first) + pair(first + width)) / 4.0).collect();
    }
    image.data = Some(bytes);
    image.texture_descriptor.mip_level_count = SIZE.ilog2() + 1;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::linear()
    });
    image
}

fn texels(size: u32) -> impl Iterator<Item = UVec2> {
    (0..size * size).map(move |index| UVec2::new(index % size, index / size))
}

/// What a surface is made of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    Plain,
    Tiles,
    Bricks,
    Boards,
    Turf,
    /// Plain, and gives off its own light.
    Glow,
}

impl Pattern {
    pub const ALL: [Self; 6] = [Self::Plain, Self::Tiles, Self::Bricks, Self::Boards, Self::Turf, Self::Glow];

    pub fn material(self, images: &mut Assets<Image>) -> StandardMaterial {
        let glows = self == Self::Glow;
        StandardMaterial {
            base_color: LinearRgba::gray(if glows { 3.0 } else { 1.0 }).into(),
            base_color_texture: Some(images.add(paint(|at| self.brightness(at)))),
            perceptual_roughness: 0.85,
            reflectance: 0.25,
            unlit: glows,
            ..default()
        }
    }

    fn brightness(self, at: UVec2) -> f32 {
        match self {
            Self::Plain | Self::Glow => 1.0,
            Self::Tiles => courses(at, UVec2::splat(64), 0, 0.87),
            Self::Bricks => courses(at, UVec2::new(64, 32), 32, 0.84),
            Self::Boards => courses(at, UVec2::new(128, 16), 48, 0.74) * between(0.96, 1.0, (at.x / 32, at.y)),
            Self::Turf => between(0.95, 1.0, at / 32) * between(0.97, 1.0, at / 8),
        }
    }
}

/// Rows of slabs of `size`, each row shifted by `stagger`, with joints of the given brightness.
fn courses(at: UVec2, size: UVec2, stagger: u32, joint: f32) -> f32 {
    let shifted = UVec2::new((at.x + at.y / size.y * stagger) % SIZE, at.y);
    if (shifted % size).min_element() < 2 { joint } else { between(0.93, 1.0, shifted / size) }
}
