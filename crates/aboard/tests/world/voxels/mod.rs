//! Standing, walking and swimming among cells, and editing them.

mod edits;
mod ground;
mod water;

use aboard::glam::DVec3;
use aboard::voxel::{Block, Grid};
use aboard::{CharacterId, Frame, FrameId, Input, Motion, Solid, SolidId, Space, World};

use crate::support::*;

pub type Fill = ([i32; 3], [i32; 3], Block);

const GROUND: Fill = ([-40, -4, -40], [39, -1, 39], Block::STONE);

/// A grid on a frame.
pub struct Land {
    pub world: World,
    pub frame: FrameId,
    pub solid: SolidId,
}

impl Land {
    pub fn new(frame: Frame, cell: f64, fills: &[Fill]) -> Self {
        let mut grid = Grid::default();
        for &(from, to, block) in fills {
            grid.fill(from, to, block).unwrap();
        }
        Self::of(frame, cell, grid)
    }

    pub fn of(frame: Frame, cell: f64, grid: Grid) -> Self {
        let mut world = World::default();
        let frame = world.add_frame(frame).unwrap();
        let solid = world.add_solid(Solid::voxels(grid, cell).on(frame)).unwrap();
        Self { world, frame, solid }
    }

    pub fn still(fills: &[Fill]) -> Self {
        Self::new(Frame::new(), 1.0, fills)
    }

    /// All that happens on a grid is the same on both.
    pub fn still_and_sailing(fills: &[Fill]) -> [Self; 2] {
        [Frame::new(), ship()].map(|frame| Self::new(frame, 1.0, fills))
    }

    pub fn person(&mut self, feet: [f64; 3]) -> CharacterId {
        person(&mut self.world, self.frame, feet)
    }

    pub fn walk(&mut self, who: CharacterId, direction: [f64; 3]) {
        self.world.set_input(who, Input::walk(direction).in_space(Space::Frame)).unwrap();
    }

    pub fn feet(&self, who: CharacterId) -> DVec3 {
        feet_in(&self.world, who, self.frame)
    }

    /// Steps for `seconds`, and returns the feet after each tick.
    pub fn path(&mut self, who: CharacterId, seconds: f64) -> Vec<DVec3> {
        let frame = self.frame;
        record(&mut self.world, seconds, |world| feet_in(world, who, frame))
    }

    pub fn put(&mut self, cell: [i32; 3], block: Block) {
        self.world.set_block(self.solid, cell, block).unwrap();
    }
}

pub fn ship() -> Frame {
    Frame::new().at([1e5, 300.0, -4e4]).moving(Motion::new().velocity([20.0, 0.0, 3.0]).spin([0.0, 30.0, 0.0]))
}
