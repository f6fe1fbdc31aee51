use serde::{Deserialize, Serialize};

/// A picture for a block's face: a place in an atlas, counted along its rows, or a layer of a texture array.
///
/// A game with pictures of its own numbers them as it likes, beside or in place of the built-in ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tile(u16);

macro_rules! built_in_tiles {
    ($($name:ident = $index:literal, $what:literal;)*) => {
        impl Tile {
            $(#[doc = $what] pub const $name: Self = Self($index);)*

            /// The built-in tiles, numbered from 0 without a gap.
            pub const BUILT_IN: &'static [Self] = &[$(Self::$name),*];
        }
    };
}

built_in_tiles! {
    PLAIN = 0, "White, for blocks that have only a tint.";
    DIRT = 1, "Dirt, also under grass.";
    GRASS_TOP = 2, "Grass from above.";
    GRASS_SIDE = 3, "Dirt with a fringe of grass.";
    STONE = 4, "Stone.";
    BARK = 5, "The side of a log.";
    WOOD_END = 6, "The rings of a log.";
    PLANKS = 7, "Planks.";
    COAL = 8, "Coal in stone.";
    IRON = 9, "Iron in stone.";
    GOLD = 10, "Gold in stone.";
    DIAMOND = 11, "Diamond in stone.";
    TABLE_TOP = 12, "The top of a crafting table.";
    TABLE_SIDE = 13, "The side of a crafting table.";
    WATER = 14, "Water, partly transparent.";
    LEAVES = 15, "Leaves.";
    SAND = 16, "Sand.";
    GLASS = 17, "A pane in a frame, mostly transparent.";
}

impl Tile {
    /// The tile with this number.
    pub const fn new(index: u16) -> Self {
        Self(index)
    }

    /// Its number.
    pub const fn index(self) -> u16 {
        self.0
    }
}
