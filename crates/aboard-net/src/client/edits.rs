//! Blocks that the client has set ahead of the host's answer.

use std::collections::{BTreeMap, VecDeque};

use aboard::glam::IVec3;
use aboard::voxel::Block;
use aboard::{BlockChange, ChangeReader, SolidId, World, replica};

use crate::protocol::{Edit, Fill};
use crate::{ClientEvent, Fault};

type Cell = (SolidId, [i32; 3]);

#[derive(Default)]
pub(super) struct Edits {
    reader: ChangeReader,
    unanswered: VecDeque<Cell>,
    /// For each cell that shows a prediction: the host's block, and how many answers are still to come.
    hidden: BTreeMap<Cell, (Block, usize)>,
}

impl Edits {
    /// The edits that the game has made since [`accept_world`](Self::accept_world).
    pub fn predicted(&mut self, world: &mut World) -> Vec<Edit> {
        let mut edits = Vec::new();
        for change in world.changes(&mut self.reader).blocks() {
            let BlockChange { grid, min, max, block, .. } = *change;
            let cells = (min.x..=max.x)
                .flat_map(|x| (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| IVec3::new(x, y, z))));
            for cell in cells.filter(|&cell| change.before(cell) != block) {
                let key = (grid, cell.to_array());
                self.unanswered.push_back(key);
                self.hidden.entry(key).or_insert((change.before(cell), 0)).1 += 1;
                edits.push(Edit { grid, cell, block });
            }
        }
        edits
    }

    pub fn accept_world(&mut self, world: &mut World) {
        world.changes(&mut self.reader);
    }

    /// A cell that shows a prediction goes on showing it.
    pub fn hear(&mut self, world: &mut World, Fill { grid, min, reach, block }: Fill) -> Result<(), Fault> {
        let max = min.saturating_add(reach.max(IVec3::ZERO));
        let mut shown = Vec::new();
        for (&(_, cell), (hosts, _)) in self.hidden.range_mut((grid, min.to_array())..=(grid, max.to_array())) {
            let cell = IVec3::from(cell);
            if cell.clamp(min, max) == cell {
                *hosts = block;
                shown.extend(world.solid(grid).ok().and_then(|it| it.grid()).map(|blocks| (cell, blocks.get(cell))));
            }
        }
        replica::force_blocks(world, grid, min, max, block).map_err(Fault::malformed)?;
        shown
            .into_iter()
            .try_for_each(|(cell, block)| replica::force_blocks(world, grid, cell, cell, block))
            .map_err(Fault::malformed)
    }

    pub fn answer(&mut self, world: &mut World, accepted: bool) -> Result<Option<ClientEvent>, Fault> {
        let key = self.unanswered.pop_front().ok_or_else(|| Fault::malformed("an answer to no edit"))?;
        let (grid, cell) = (key.0, key.1.into());
        match self.hidden.remove(&key) {
            // It fails only if the grid has been removed meanwhile.
            Some((block, 1)) => drop(replica::force_blocks(world, grid, cell, cell, block)),
            Some((block, answers)) => drop(self.hidden.insert(key, (block, answers - 1))),
            None => {}
        }
        Ok((!accepted).then_some(ClientEvent::EditRefused { grid, cell }))
    }
}
