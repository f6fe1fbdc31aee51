//! The frames, solids and zones of a world, with the broad phase that finds them.

mod changes;
mod crush;
mod index;
mod readers;
mod stage;
mod summary;

pub(crate) use self::changes::Change;
pub(crate) use self::index::{Index, Zone};
pub(crate) use self::readers::{Before, Readers, Undoable};
pub use self::readers::{BlockChange, ChangeReader, Changes};
pub(crate) use self::stage::{Stage, check_tick_rate};
pub(crate) use self::summary::{FrameSummary, SURROUNDINGS};

/// All that a mover or a query may read.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub stage: &'a Stage,
    pub index: &'a Index,
}

/// The same for editing. Its methods keep the index and the record of changes in step with the stage.
pub(crate) struct SceneMut<'a> {
    pub stage: &'a mut Stage,
    pub index: &'a mut Index,
}

impl SceneMut<'_> {
    #[inline]
    pub fn view(&self) -> Scene<'_> {
        Scene { stage: self.stage, index: self.index }
    }
}
