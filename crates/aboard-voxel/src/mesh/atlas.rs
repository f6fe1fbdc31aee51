use glam::UVec2;

use crate::{Tile, VoxelError};

/// The widest atlas whose texels `f32` coordinates still tell well apart.
const MAX_PIXELS: u32 = 65_536;

/// The layout of one picture that holds square tiles edge to edge, numbered along its rows from the top left.
///
/// UVs stay half a texel inside their tile, so neither nearest nor linear filtering reads a neighbour. Mipmaps would
/// mix tiles: use a texture array for those. A tile that the atlas does not have is drawn as its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Atlas {
    tiles: UVec2,
    tile_pixels: u32,
}

impl Atlas {
    /// An atlas of `columns` by `rows` tiles, each `tile_pixels` wide and high.
    ///
    /// # Errors
    /// The picture would be empty, or more than 65,536 pixels wide or high.
    pub fn new(columns: u32, rows: u32, tile_pixels: u32) -> Result<Self, VoxelError> {
        if [columns, rows].iter().all(|tiles| (1..=MAX_PIXELS).contains(&tiles.saturating_mul(tile_pixels))) {
            Ok(Self { tiles: UVec2::new(columns, rows), tile_pixels })
        } else {
            Err(VoxelError::BadSetting { name: "atlas", allowed: "1 to 65,536 pixels wide and high" })
        }
    }

    /// An atlas of the built-in tiles, and its pixels in the form of [`Tile::pixels`].
    pub fn built_in() -> (Self, Vec<u8>) {
        let atlas = Self { tiles: UVec2::splat(8), tile_pixels: Tile::PIXELS };
        let size = atlas.pixel_size().as_usizevec2();
        let mut picture = vec![0; size.x * size.y * 4];
        for &tile in Tile::BUILT_IN {
            let corner = atlas.corner(tile).as_usizevec2();
            for (y, row) in tile.pixels().unwrap_or_default().chunks(Tile::PIXELS as usize * 4).enumerate() {
                picture[((corner.y + y) * size.x + corner.x) * 4..][..row.len()].copy_from_slice(row);
            }
        }
        (atlas, picture)
    }

    /// The picture's width and height, in pixels.
    pub fn pixel_size(&self) -> UVec2 {
        self.tiles * self.tile_pixels
    }

    /// The UVs of a tile's top left and bottom right.
    pub(super) fn rectangle(&self, tile: Tile) -> ([f32; 2], [f32; 2]) {
        let (corner, size) = (self.corner(tile).as_vec2(), self.pixel_size().as_vec2());
        (((corner + 0.5) / size).into(), ((corner + self.tile_pixels as f32 - 0.5) / size).into())
    }

    fn corner(&self, tile: Tile) -> UVec2 {
        let index = u32::from(tile.index());
        let place = UVec2::new(index % self.tiles.x, index / self.tiles.x);
        if place.y < self.tiles.y { place * self.tile_pixels } else { UVec2::ZERO }
    }
}
