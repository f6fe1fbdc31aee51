//! Pictures for the built-in tiles, so that a grid can be drawn without any file.

use crate::Tile;
use crate::terrain::Dice;

type Colour = [u8; 4];

const DIRT: Colour = [128, 92, 62, 255];
const GRASS: Colour = [96, 158, 66, 255];
const STONE: Colour = [130, 131, 135, 255];
const BARK: Colour = [98, 74, 46, 255];
const TIMBER: Colour = [182, 144, 90, 255];

impl Tile {
    /// The width and the height of a built-in tile's picture.
    pub const PIXELS: u32 = 16;

    /// The picture of a built-in tile: rows from the top, four bytes a pixel (sRGB red, green and blue, then opacity).
    pub fn pixels(self) -> Option<Vec<u8>> {
        let (dice, edge) = (Dice::new(self.index().into()), Self::PIXELS as i32);
        let pixels = (0..edge * edge).flat_map(|index| self.pixel(&dice, index % edge, index / edge));
        Self::BUILT_IN.contains(&self).then(|| pixels.collect())
    }

    fn pixel(self, dice: &Dice, x: i32, y: i32) -> Colour {
        let grain = |colour, depth: f32| shaded(colour, 1.0 - depth * dice.roll([x, y, 0]));
        let ore = |colour| if dice.roll([x / 2, y / 2, 1]) < 0.22 { grain(colour, 0.2) } else { grain(STONE, 0.2) };
        let lined = |colour, line: bool| grain(shaded(colour, if line { 0.68 } else { 1.0 }), 0.1);
        let from_edge = x.min(y).min(15 - x).min(15 - y);
        match self {
            Self::GRASS_TOP => grain(GRASS, 0.2),
            Self::GRASS_SIDE if (y as f32) < 2.0 + 3.0 * dice.roll([x, 0, 1]) => grain(GRASS, 0.2),
            Self::DIRT | Self::GRASS_SIDE => grain(DIRT, 0.25),
            Self::STONE => grain(STONE, 0.2),
            Self::BARK => lined(BARK, dice.roll([x, (y + 3 * x) / 6, 1]) < 0.35),
            Self::WOOD_END | Self::TABLE_TOP | Self::TABLE_SIDE if from_edge == 0 => grain(BARK, 0.2),
            Self::WOOD_END => lined(TIMBER, from_edge % 2 == 0),
            Self::PLANKS => lined(TIMBER, y % 4 == 3 || x == (y / 4 * 7 + 2) % 16),
            Self::COAL => ore([38, 38, 42, 255]),
            Self::IRON => ore([212, 164, 132, 255]),
            Self::GOLD => ore([250, 210, 60, 255]),
            Self::DIAMOND => ore([104, 232, 228, 255]),
            Self::TABLE_TOP => lined(TIMBER, x % 5 == 0 || y % 5 == 0),
            Self::TABLE_SIDE => lined(TIMBER, y < 4 || from_edge < 3 && y < 13),
            Self::WATER => grain([52, 116, 206, 170], 0.08),
            Self::LEAVES => grain([62, 130, 54, 255], 0.45),
            Self::SAND => grain([222, 206, 152, 255], 0.1),
            Self::GLASS => [214, 236, 244, if from_edge == 0 { 230 } else { 48 }],
            _ => [u8::MAX; 4],
        }
    }
}

fn shaded([red, green, blue, opacity]: Colour, brightness: f32) -> Colour {
    let [red, green, blue] = [red, green, blue].map(|channel| (f32::from(channel) * brightness) as u8);
    [red, green, blue, opacity]
}
