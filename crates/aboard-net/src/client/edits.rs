//! Blocks that the client has set ahead of the host's answer.

use std::collections::{BTreeMap, VecDeque};

use aboard::glam::IVec3;
use aboard::voxel::Block;
use aboard::{BlockChange, ChangeReader, SolidId, World, replica};

use crate::protocol::Fill;
use crate::{ClientEvent, Fault};

type Cell = (SolidId, [i32; 3]);

#[derive(Default)]
pub(super) struct Edits {
    reader: ChangeReader,
    unanswered: VecDeque<(SolidId, Vec<IVec3>)>,
    /// For each cell that shows a prediction: the host's block, and how many answers are still to come.
    hidden: BTreeMap<Cell, (Block, usize)>,
}

impl Edits {
    /// The edits that the game has made since [`accept_world`](Self::accept_world).
    pub fn predicted(&mut self, world: &mut World) -> Vec<Fill> {
        let mut fills = Vec::new();
        for change in world.changes(&mut self.reader).blocks() {
            let BlockChange { grid, min, max, block, .. } = *change;
            let cells = (min.x..=max.x)
                .flat_map(|x| (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| IVec3::new(x, y, z))));
            let changed: Vec<_> = cells.filter(|&cell| change.before(cell) != block).collect();
            for &cell in &changed {
                self.hidden.entry((grid, cell.to_array())).or_insert((change.before(cell), 0)).1 += 1;
            }
            if !changed.is_empty() {
                self.unanswered.push_back((grid, changed));
                fills.push(Fill { grid, min, reach: max - min, block });
            }
        }
        fills
    }

    pub fn accept_world(&mut self, world: &mut World) {
        world.changes(&mut self.reader);
    }

    /// A cell that shows a prediction goes on showing it.
    pub fn hear(&mut self, world: &mut World, fill: Fill) -> Result<(), Fault> {
        let (Fill { grid, min, block, .. }, max) = (fill, fill.max());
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

    pub fn answer(&mut self, world: &mut World, accepted: bool, events: &mut Vec<ClientEvent>) -> Result<(), Fault> {
        let (grid, cells) = self.unanswered.pop_front().ok_or_else(|| Fault::malformed("an answer to no edit"))?;
        for cell in cells {
            let key = (grid, cell.to_array());
            match self.hidden.remove(&key) {
                // It fails only if the grid has been removed meanwhile.
                Some((block, 1)) => drop(replica::force_blocks(world, grid, cell, cell, block)),
                Some((block, answers)) => drop(self.hidden.insert(key, (block, answers - 1))),
                None => {}
            }
            events.extend((!accepted).then_some(ClientEvent::EditRefused { grid, cell }));
        }
        Ok(())
    }
}
