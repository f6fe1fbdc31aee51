//! Editing the blocks of a grid that is in a world.

use std::sync::Arc;

use aboard_voxel::Block;
use glam::IVec3;

use crate::kinematic::{Form, MAX_HEIGHT, Rider};
use crate::space::collision::{Primitive, SolidNode, Substance};
use crate::space::frame::Moment;
use crate::space::scene::Before;
use crate::space::tolerances::TOUCH;
use crate::{BlockChange, Error, FrameId, Object, SolidId, World};

impl World {
    /// Changes one block of a grid, and returns the block that was there. It holds from this moment on.
    ///
    /// # Errors
    /// [`Error::Occupied`] if a solid block would overlap a character, a crate or another body;
    /// [`Error::Massless`] for the last block of a body; [`Error::NotVoxels`];
    /// [`Error::Voxel`] for an unknown block or a cell out of range; [`Error::Stale`].
    pub fn set_block(&mut self, grid: SolidId, cell: impl Into<IVec3>, block: Block) -> Result<Block, Error> {
        let (cell, node) = (cell.into(), self.state.stage.solids.nodes.find(grid)?);
        let blocks = node.solid.grid().ok_or(Error::NotVoxels(grid))?;
        let old = blocks.get(cell);
        if old == block {
            return Ok(old);
        }
        if blocks.block_is_solid(block)
            && !blocks.block_is_solid(old)
            && let Some(by) = self.occupant_of(node.frame(), &node.primitive(cell.to_array()))
        {
            return Err(Error::Occupied { cell, by });
        }
        if blocks.block_is_solid(old)
            && !blocks.block_is_solid(block)
            && self.is_body(node.frame())
            && !blocks.has_solids_besides(cell)
        {
            self.keep_massive(grid)?;
        }
        self.write_blocks(grid, cell, cell, block)?;
        Ok(old)
    }

    /// Sets all the blocks of a grid between two opposite corners, both included: a blast, or a wall. It holds from this
    /// moment on.
    ///
    /// # Errors
    /// As for [`set_block`](Self::set_block), and [`Error::Voxel`] for a box past the [grid's limits](aboard_voxel::Grid::fill).
    pub fn fill_blocks(
        &mut self,
        grid: SolidId,
        from: impl Into<IVec3>,
        to: impl Into<IVec3>,
        block: Block,
    ) -> Result<(), Error> {
        let (from, to) = (from.into(), to.into());
        let (min, max) = (from.min(to), from.max(to));
        let node = self.state.stage.solids.nodes.find(grid)?;
        // Tried on a copy, which shares all chunks but those that change.
        let mut filled = node.solid.grid().ok_or(Error::NotVoxels(grid))?.clone();
        filled.fill(min, max, block)?;
        if filled.block_is_solid(block) {
            self.refuse_occupied(node, min, max)?;
        } else if filled.solid_count() == 0 {
            self.keep_massive(grid)?;
        }
        self.write_blocks(grid, min, max, block)
    }

    /// Halves a box for as long as someone is in it, down to a cell that is not solid yet.
    fn refuse_occupied(&self, node: &SolidNode, min: IVec3, max: IVec3) -> Result<(), Error> {
        let Some(by) = node.slab((min, max)).and_then(|slab| self.occupant_of(node.frame(), &slab)) else {
            return Ok(());
        };
        if min == max {
            let is_solid = node.solid.grid().is_some_and(|grid| grid.is_solid(min));
            return if is_solid { Ok(()) } else { Err(Error::Occupied { cell: min, by }) };
        }
        let axis = (max - min).max_position();
        let (mut first_end, mut second_start) = (max, min);
        first_end[axis] = min[axis] + (max[axis] - min[axis]) / 2;
        second_start[axis] = first_end[axis] + 1;
        self.refuse_occupied(node, min, first_end)?;
        self.refuse_occupied(node, second_start, max)
    }

    /// Sets the blocks from `min` to `max`, whoever is in the way.
    pub(crate) fn write_blocks(&mut self, grid: SolidId, min: IVec3, max: IVec3, block: Block) -> Result<(), Error> {
        let stage = &mut self.state.stage;
        let Substance::Voxels { grid: blocks, .. } = &stage.solids.nodes.find(grid)?.solid.substance else {
            return Err(Error::NotVoxels(grid));
        };
        let before = if min == max { Before::Block(blocks.get(min)) } else { Before::Grid(blocks.clone()) };
        Arc::make_mut(&mut stage.solids).set_blocks(grid, min, max, block)?;
        self.scene_mut().note_blocks_changed(BlockChange { grid, min, max, block, before });
        Ok(())
    }

    /// A character, a crate or a body that a box of a frame would overlap.
    fn occupant_of(&self, frame: FrameId, block: &Primitive) -> Option<Object> {
        let frames = &self.state.stage.frames;
        let (radius, mut seen) =
            (block.bounds().half_extents().length(), (frame, block.clone(), block.bounds().center()));
        let mut is_inside = |rider: &Rider, form: &dyn Fn() -> Form, reach: f64| {
            if rider.frame != seen.0 {
                let placed = block.placed(&frames.pose_in(frame, rider.frame, Moment::Now));
                seen = (rider.frame, placed.clone(), placed.bounds().center());
            }
            let is_within = |reach: f64| rider.now.position.distance_squared(seen.2) < (reach + radius).powi(2);
            is_within(reach)
                && is_within(form().reach())
                && form().body(&rider.now).separation(rider.now.position, &seen.1).distance < -TOUCH
        };
        // Most are too far off for their settings to be worth reading.
        let mut characters = self.state.characters.iter();
        let character =
            characters.find(|(_, node)| is_inside(&node.rider, &|| node.own.form(), MAX_HEIGHT) && node.own.enabled);
        let inside = character.map(|(id, _)| Object::from(id)).or_else(|| {
            let mut crates = self.state.crates.iter();
            crates.find(|(_, node)| is_inside(&node.rider, &|| node.form(), f64::INFINITY)).map(|(id, _)| id.into())
        });
        inside.or_else(|| self.read_dynamics().body_in(frame, block).map(Object::from))
    }
}
