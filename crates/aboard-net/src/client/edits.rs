//! Blocks that the client has set ahead of the host's answer.

use std::collections::{BTreeMap, VecDeque};

use aboard::replica::{self, BlockWatcher, Edit};
use aboard::voxel::Block;
use aboard::{SolidId, World};

use crate::{ClientEvent, Fault};

type Cell = (SolidId, [i32; 3]);

#[derive(Default)]
pub(super) struct Edits {
    watcher: BlockWatcher,
    unanswered: VecDeque<Cell>,
    /// For each cell that shows a prediction: the host's block, and how many answers are still to come.
    hidden: BTreeMap<Cell, (Block, usize)>,
}

impl Edits {
    /// The edits that the game has made since [`accept_world`](Self::accept_world).
    pub fn predicted(&mut self, world: &World) -> impl Iterator<Item = Edit> {
        self.watcher.edits(world).into_iter().map(|(edit, old)| {
            let cell = (edit.grid, edit.cell.to_array());
            self.unanswered.push_back(cell);
            self.hidden.entry(cell).or_insert((old, 0)).1 += 1;
            edit
        })
    }

    pub fn accept_world(&mut self, world: &World) {
        self.watcher.reset(world);
    }

    pub fn hear(&mut self, world: &mut World, edit: Edit) -> Result<(), Fault> {
        match self.hidden.get_mut(&(edit.grid, edit.cell.to_array())) {
            Some((block, _)) => *block = edit.block,
            None => replica::force_block(world, edit).map_err(Fault::malformed)?,
        }
        Ok(())
    }

    pub fn answer(&mut self, world: &mut World, accepted: bool) -> Result<Option<ClientEvent>, Fault> {
        let key = self.unanswered.pop_front().ok_or_else(|| Fault::malformed("an answer to no edit"))?;
        let (grid, cell) = (key.0, key.1.into());
        match self.hidden.remove(&key) {
            // It fails only if the grid has been removed meanwhile.
            Some((block, 1)) => drop(replica::force_block(world, Edit { grid, cell, block })),
            Some((block, answers)) => drop(self.hidden.insert(key, (block, answers - 1))),
            None => {}
        }
        Ok((!accepted).then_some(ClientEvent::EditRefused { grid, cell }))
    }
}
