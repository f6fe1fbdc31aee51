//! Whether a client may change a block.

use aboard::{CharacterId, World};

use crate::protocol::Edit;

/// An edit can make a chunk, so its few bytes could otherwise buy kilobytes of memory at the rate of the link.
const EDITS_PER_SECOND: f64 = 128.0;
const BURST: f64 = 4096.0;

pub(super) struct EditAllowance(f64);

impl EditAllowance {
    pub fn new() -> Self {
        Self(BURST)
    }

    pub fn refill(&mut self, tick_rate: f64) {
        self.0 = (self.0 + EDITS_PER_SECOND / tick_rate).min(BURST);
    }

    /// Makes the edit if it is allowed, and says whether it was.
    pub fn try_edit(&mut self, world: &mut World, by: CharacterId, edit: Edit, reach: f64) -> bool {
        let allowed = self.0 >= 1.0 && distance(world, by, edit).is_some_and(|metres| metres < reach);
        self.0 -= f64::from(u8::from(allowed));
        allowed && world.set_block(edit.grid, edit.cell, edit.block).is_ok()
    }
}

fn distance(world: &World, by: CharacterId, edit: Edit) -> Option<f64> {
    let grid = world.solid(edit.grid).ok()?;
    let centre = grid.local_pose().point((edit.cell.as_dvec3() + 0.5) * grid.cell_size()? * grid.scale());
    Some(world.frame(grid.frame()).ok()?.pose().point(centre).distance(world.character(by).ok()?.pose().position))
}
