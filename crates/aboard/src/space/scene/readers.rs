//! Hands the record of changes to whoever keeps a copy of the world: an engine's scene, or a network's peers.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use aboard_voxel::{Block, Grid};
use glam::IVec3;

use crate::{CharacterId, Object, SolidId};

/// What has changed in a world since a [`ChangeReader`] last asked. From [`World::changes`](crate::World::changes).
///
/// Motion is no change: read poses after each tick.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub(crate) is_new_world: bool,
    pub(crate) was_restored: bool,
    pub(crate) things: BTreeSet<Object>,
    pub(crate) blocks: Vec<BlockChange>,
    pub(crate) data: BTreeSet<(Object, Arc<str>)>,
    pub(crate) calls: Vec<(CharacterId, Undoable)>,
}

/// A call on a character that a teleport would undo. Its type belongs to a higher layer.
#[derive(Clone, Debug)]
pub(crate) struct Undoable(Arc<dyn Any + Send + Sync>);

impl Undoable {
    pub fn new(call: impl Any + Send + Sync) -> Self {
        Self(Arc::new(call))
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }
}

/// A box of a grid's cells that were all set to one block.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BlockChange {
    /// The grid.
    pub grid: SolidId,
    /// The lowest cell.
    pub min: IVec3,
    /// The highest, which for one block is the same.
    pub max: IVec3,
    /// What they became.
    pub block: Block,
    pub(crate) before: Before,
}

/// What the cells of a [`BlockChange`] were.
#[derive(Clone, Debug)]
pub(crate) enum Before {
    Block(Block),
    Grid(Arc<Grid>),
}

impl BlockChange {
    /// The block that one of its cells had before.
    pub fn before(&self, cell: IVec3) -> Block {
        match &self.before {
            Before::Block(block) => *block,
            Before::Grid(grid) => grid.get(cell),
        }
    }
}

impl Changes {
    /// Adds what a later reading gave.
    pub fn append(&mut self, later: Self) {
        self.is_new_world |= later.is_new_world;
        self.was_restored |= later.was_restored;
        self.things.extend(later.things);
        self.blocks.extend(later.blocks);
        self.data.extend(later.data);
        self.calls.extend(later.calls);
    }

    /// Whether the reader had not asked this world before. All the world's things are then listed.
    pub fn is_new_world(&self) -> bool {
        self.is_new_world
    }

    /// Whether the world has returned to a snapshot, so that a handle may now be another thing's.
    pub fn was_restored(&self) -> bool {
        self.was_restored
    }

    /// The things that were added or removed, or may have been edited, each once and in order. Ask the world what each
    /// is now: a removed one is [stale](crate::Error::Stale).
    pub fn things(&self) -> impl Iterator<Item = Object> {
        self.things.iter().copied()
    }

    /// The things whose [data](crate::GameData) was set or removed, each with the name of the data's type.
    pub fn data(&self) -> impl Iterator<Item = (Object, &str)> {
        self.data.iter().map(|(object, name)| (*object, &**name))
    }

    /// The edits to grids, in the order that they were made.
    pub fn blocks(&self) -> &[BlockChange] {
        &self.blocks
    }
}

/// One reader's place in a world's record of changes. The world keeps changes only for readers that exist.
#[derive(Debug, Default)]
pub struct ChangeReader(Arc<Mutex<Changes>>);

/// The readers of one world. A copy of that world has none.
#[derive(Debug, Default)]
pub(crate) struct Readers(Vec<Weak<Mutex<Changes>>>);

impl Clone for Readers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Readers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn tell(&mut self, mut add: impl FnMut(&mut Changes)) {
        self.0.retain(|reader| {
            let unread = reader.upgrade();
            unread.inspect(|unread| add(&mut unread.lock().unwrap_or_else(PoisonError::into_inner))).is_some()
        });
    }

    /// None for a reader that is new here, which is told of changes from now on.
    pub fn take(&mut self, reader: &mut ChangeReader) -> Option<Changes> {
        if self.0.iter().any(|known| known.as_ptr() == Arc::as_ptr(&reader.0)) {
            return Some(std::mem::take(&mut reader.0.lock().unwrap_or_else(PoisonError::into_inner)));
        }
        // It leaves whatever world it read before.
        *reader = ChangeReader::default();
        self.0.push(Arc::downgrade(&reader.0));
        None
    }
}
