//! Every colour of the game: an archipelago above the clouds, late in the afternoon.

use bevy::color::Color;

const fn hex(rgb: u32) -> Color {
    Color::srgb_u8((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const ZENITH: Color = hex(0x1f5fb8);
pub const SKY: Color = hex(0x62b4e8);
pub const HORIZON: Color = hex(0xffdcc0);
pub const NADIR: Color = hex(0x8f9fdc);
pub const SUN: Color = hex(0xffe9c8);
pub const SHADE: Color = hex(0xb4c4ff);
pub const CLOUD: Color = hex(0xfff6ea);
pub const CLOUD_SHADE: Color = hex(0xb5b4e6);

pub const GRASS: Color = hex(0x82c255);
pub const LEAF: Color = hex(0x4a9e5c);
pub const BLOSSOM: Color = hex(0xf7a3b8);
pub const EARTH: Color = hex(0xa8734f);
pub const ROCK: Color = hex(0x8b8398);
pub const CREAM: Color = hex(0xf3e6cf);
pub const SAND: Color = hex(0xdec49c);
pub const TIMBER: Color = hex(0xcf9a5e);
pub const BARK: Color = hex(0x7d5238);
pub const CORAL: Color = hex(0xee6a52);
pub const TEAL: Color = hex(0x2fb3ae);
pub const GOLD: Color = hex(0xffc445);
pub const VIOLET: Color = hex(0x9678dc);
pub const ICE: Color = hex(0xc4ecf7);
pub const WATER: Color = hex(0x2f9fdc);
pub const INK: Color = hex(0x232a45);
