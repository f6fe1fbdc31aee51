use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use crate::block::built_in_kinds;
use crate::limits::{MAX_CUSTOM_BLOCKS, MAX_NAME_BYTES};
use crate::{Block, BlockKind, VoxelError};

/// Numbers below this are kept for built-in blocks, so that a new one shifts no saved number.
const FIRST_CUSTOM: u16 = 64;

static BUILT_IN: LazyLock<Vec<BlockKind>> = LazyLock::new(built_in_kinds);

/// The blocks that a grid may hold: the built-in ones, and those that a game adds. Cheap to clone.
///
/// Added blocks are numbered in order, so registries that are given the same kinds in the same order agree.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registry(Arc<Custom>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Custom {
    kinds: Vec<BlockKind>,
    by_name: BTreeMap<String, Block>,
}

impl Registry {
    /// Adds a block. It cannot be changed or removed afterwards.
    ///
    /// # Errors
    /// The name is taken, empty or too long, or the registry is full.
    pub fn register(&mut self, kind: BlockKind) -> Result<Block, VoxelError> {
        let name = kind.name();
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) {
            return Err(VoxelError::NameLength(name.len()));
        }
        if self.block(name).is_some() {
            return Err(VoxelError::NameTaken(name.into()));
        }
        if self.0.kinds.len() == MAX_CUSTOM_BLOCKS {
            return Err(VoxelError::TooManyBlocks);
        }
        let custom = Arc::make_mut(&mut self.0);
        let block = Block(FIRST_CUSTOM + custom.kinds.len() as u16);
        custom.by_name.insert(name.into(), block);
        custom.kinds.push(kind);
        Ok(block)
    }

    /// The block of exactly this name.
    pub fn block(&self, name: &str) -> Option<Block> {
        let built_in = || BUILT_IN.iter().position(|kind| kind.name() == name).map(|id| Block(id as u16));
        self.0.by_name.get(name).copied().or_else(built_in)
    }

    /// What a block is like, or `None` if it is not of this registry.
    pub fn kind(&self, block: Block) -> Option<&BlockKind> {
        match block.0.checked_sub(FIRST_CUSTOM) {
            Some(index) => self.0.kinds.get(usize::from(index)),
            None => BUILT_IN.get(usize::from(block.0)),
        }
    }

    /// Every block, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (Block, &BlockKind)> {
        (0..).zip(&*BUILT_IN).chain((FIRST_CUSTOM..).zip(&self.0.kinds)).map(|(id, kind)| (Block(id), kind))
    }

    /// The blocks that both registries have, but as different kinds, in order.
    pub(crate) fn blocks_unlike(&self, other: &Self) -> Vec<Block> {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Vec::new();
        }
        self.iter().zip(other.iter()).filter(|(ours, theirs)| ours != theirs).map(|((block, _), _)| block).collect()
    }

    pub(crate) fn custom_kinds(&self) -> &[BlockKind] {
        &self.0.kinds
    }

    pub(crate) fn material(&self, block: Block) -> Result<Material, VoxelError> {
        let kind = self.kind(block).ok_or(VoxelError::UnknownBlock(block))?;
        Ok(Material { block, solid: kind.is_solid(), opaque: !kind.is_see_through(), liquid: kind.is_liquid() })
    }
}

/// A block known to be registered, with the facts that chunks keep about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Material {
    pub block: Block,
    pub solid: bool,
    pub opaque: bool,
    pub liquid: bool,
}

impl Material {
    pub const AIR: Self = Self { block: Block::AIR, solid: false, opaque: false, liquid: false };
}
