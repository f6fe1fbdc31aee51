use serde::{Deserialize, Serialize};

use crate::{Face, Tile};

/// What fills a cell: a number that a [`Registry`](crate::Registry) gives meaning to.
///
/// The built-in blocks have the same number in every registry and every release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Block(pub(crate) u16);

macro_rules! built_in_blocks {
    ($($constant:ident = $id:literal, $name:literal, $kind:expr;)*) => {
        impl Block {
            $(#[doc = concat!("The built-in block `", $name, "`.")] pub const $constant: Self = Self($id);)*
        }

        pub(crate) fn built_in_kinds() -> Vec<BlockKind> {
            vec![$(BlockKind { name: $name.into(), ..$kind }),*]
        }
    };
}

built_in_blocks! {
    AIR = 0, "air", all(Tile::PLAIN).passable().see_through();
    DIRT = 1, "dirt", all(Tile::DIRT);
    GRASS = 2, "grass", capped(Tile::GRASS_TOP, Tile::GRASS_SIDE, Tile::DIRT);
    STONE = 3, "stone", all(Tile::STONE);
    WOOD = 4, "wood", capped(Tile::WOOD_END, Tile::BARK, Tile::WOOD_END);
    PLANKS = 5, "planks", all(Tile::PLANKS);
    COAL = 6, "coal", all(Tile::COAL);
    IRON = 7, "iron", all(Tile::IRON);
    GOLD = 8, "gold", all(Tile::GOLD);
    DIAMOND = 9, "diamond", all(Tile::DIAMOND);
    CRAFTING_TABLE = 10, "crafting_table", capped(Tile::TABLE_TOP, Tile::TABLE_SIDE, Tile::PLANKS);
    WATER = 11, "water", all(Tile::WATER).liquid();
    LEAVES = 12, "leaves", all(Tile::LEAVES);
    SAND = 13, "sand", all(Tile::SAND);
    GLASS = 14, "glass", all(Tile::GLASS).see_through();
}

fn all(tile: Tile) -> BlockKind {
    BlockKind::new("").with_tile(tile)
}

fn capped(top: Tile, side: Tile, bottom: Tile) -> BlockKind {
    all(side).with_face_tile(Face::PosY, top).with_face_tile(Face::NegY, bottom)
}

impl Block {
    /// Its number.
    pub const fn id(self) -> u16 {
        self.0
    }
}

/// What a block does to someone who moves into it. Saves hold the variants by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Substance {
    Solid,
    Liquid,
    Passable,
}

/// How a block behaves and looks.
///
/// ```
/// use aboard_voxel::{BlockKind, Grid, Tile};
///
/// let mut grid = Grid::default();
/// let lava = grid.register(BlockKind::new("lava").liquid().with_tile(Tile::new(40)))?;
/// grid.set([0, 0, 0], lava)?;
/// assert!(grid.is_liquid([0, 0, 0]));
/// # Ok::<(), aboard_voxel::VoxelError>(())
/// ```
// Saves hold these fields in this order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockKind {
    name: String,
    substance: Substance,
    see_through: bool,
    tiles: [Tile; 6],
    tint: [u8; 4],
}

impl BlockKind {
    /// A solid, opaque, white block.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            substance: Substance::Solid,
            see_through: false,
            tiles: [Tile::PLAIN; 6],
            tint: [u8::MAX; 4],
        }
    }

    /// Stops nobody and no ray, like smoke or a hidden door.
    #[must_use]
    pub fn passable(self) -> Self {
        Self { substance: Substance::Passable, ..self }
    }

    /// Is swum in. A liquid is see-through and not solid.
    #[must_use]
    pub fn liquid(self) -> Self {
        Self { substance: Substance::Liquid, ..self.see_through() }
    }

    /// Hides no face of another block, and is drawn in a mesh of its own.
    #[must_use]
    pub fn see_through(self) -> Self {
        Self { see_through: true, ..self }
    }

    /// Shows `tile` on all six faces.
    #[must_use]
    pub fn with_tile(self, tile: Tile) -> Self {
        Self { tiles: [tile; 6], ..self }
    }

    /// Shows `tile` on one face.
    #[must_use]
    pub fn with_face_tile(mut self, face: Face, tile: Tile) -> Self {
        self.tiles[face as usize] = tile;
        self
    }

    /// Multiplies its tiles by a colour: sRGB red, green and blue, then opacity.
    #[must_use]
    pub fn with_tint(self, tint: [u8; 4]) -> Self {
        Self { tint, ..self }
    }

    /// The name that levels know it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it stops characters, crates and rays.
    pub fn is_solid(&self) -> bool {
        self.substance == Substance::Solid
    }

    /// Whether it is swum in.
    pub fn is_liquid(&self) -> bool {
        self.substance == Substance::Liquid
    }

    /// Whether what lies behind it shows.
    pub fn is_see_through(&self) -> bool {
        self.see_through
    }

    /// The picture on a face.
    pub fn tile(&self, face: Face) -> Tile {
        self.tiles[face as usize]
    }

    /// The colour that multiplies its tiles: sRGB red, green and blue, then opacity.
    pub fn tint(&self) -> [u8; 4] {
        self.tint
    }
}
