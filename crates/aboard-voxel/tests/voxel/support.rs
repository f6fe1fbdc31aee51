use std::collections::BTreeMap;

use aboard_voxel::{Block, Grid};
use glam::IVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

pub const MIXED: &[Block] =
    &[Block::AIR, Block::AIR, Block::STONE, Block::GRASS, Block::GOLD, Block::WATER, Block::GLASS];
pub const OPAQUE: &[Block] = &[Block::AIR, Block::STONE, Block::GRASS];

#[derive(Clone, Copy, Debug)]
pub struct Fill {
    pub from: IVec3,
    pub to: IVec3,
    pub block: Block,
}

/// A cell near the origin, where eight chunks meet.
pub fn cell() -> impl Strategy<Value = IVec3> {
    prop::array::uniform3(-6..6).prop_map(IVec3::from)
}

/// Single cells, small boxes, and beams that run right through a chunk.
pub fn fills(blocks: &'static [Block]) -> impl Strategy<Value = Vec<Fill>> {
    let edge = prop_oneof![8 => -4..5, 1 => 30..40];
    let size = prop_oneof![Just([0; 3]), prop::array::uniform3(edge)];
    let fill = (cell(), size, prop::sample::select(blocks));
    prop::collection::vec(
        fill.prop_map(|(from, size, block)| Fill { from, to: from + IVec3::from(size), block }),
        1..24,
    )
}

impl Fill {
    pub fn apply(self, grid: &mut Grid) {
        if self.from == self.to {
            let before = grid.get(self.from);
            assert_eq!(grid.set(self.from, self.block), Ok(before));
        } else {
            grid.fill(self.from, self.to, self.block).unwrap();
        }
    }
}

pub fn grid_of(fills: &[Fill]) -> Grid {
    let mut grid = Grid::default();
    fills.iter().for_each(|fill| fill.apply(&mut grid));
    grid
}

/// The cells that are not air.
pub type Model = BTreeMap<[i32; 3], Block>;

pub fn model_of(fills: &[Fill]) -> Model {
    let mut model = Model::new();
    for fill in fills {
        model.extend(cells_between(fill.from, fill.to).map(|cell| (cell.to_array(), fill.block)));
    }
    model.retain(|_, block| *block != Block::AIR);
    model
}

pub fn cells_between(a: IVec3, b: IVec3) -> impl Iterator<Item = IVec3> {
    let (min, max) = (a.min(b), a.max(b));
    (min.x..=max.x)
        .flat_map(move |x| (min.y..=max.y).flat_map(move |y| (min.z..=max.z).map(move |z| IVec3::new(x, y, z))))
}

pub fn sorted(cells: impl IntoIterator<Item = IVec3>) -> Vec<[i32; 3]> {
    let mut cells: Vec<_> = cells.into_iter().map(|cell| cell.to_array()).collect();
    cells.sort_unstable();
    cells
}
