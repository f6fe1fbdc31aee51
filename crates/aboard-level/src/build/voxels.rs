//! `[[voxels]]` and `[[block]]`.

use aboard::voxel::{Block, BlockKind, CHUNK_EDGE, Grid, Registry, Terrain};
use aboard::{Solid, SolidId};
use glam::IVec3;

use super::{Builder, Cost, OrRefused};
use crate::Problem;
use crate::text::{Result, Table, Value};

/// The blocks that a level adds to the built-in ones.
#[derive(Default)]
pub(super) struct Blocks {
    kinds: Vec<BlockKind>,
    registry: Registry,
}

impl Blocks {
    pub fn read(tables: &[Table]) -> Result<Self> {
        let mut blocks = Self::default();
        for table in tables {
            let mut kind = BlockKind::new(table.need::<&str>("name")?);
            if !table.or("solid", true)? {
                kind = kind.passable();
            }
            if table.or("liquid", false)? {
                kind = kind.liquid();
            }
            if table.or("see_through", false)? {
                kind = kind.see_through();
            }
            kind = table.set("tint", kind, BlockKind::with_tint)?;
            table.finish()?;
            blocks.registry.register(kind.clone()).or_refused(table)?;
            blocks.kinds.push(kind);
        }
        Ok(blocks)
    }
}

impl Builder<'_, '_> {
    pub(super) fn voxels(&mut self, table: &Table) -> Result<SolidId> {
        let mut grid = Grid::new(self.blocks.registry.clone());
        if let Some(file) = table.value("file") {
            grid = self.assets.grid(file)?;
            self.budget.spend(table, Cost::FilledChunks, grid.chunks().len() as u64)?;
            // A file brings a registry of its own, with its palette.
            self.budget.spend(table, Cost::Things, self.blocks.kinds.len() as u64)?;
            self.blocks.kinds.iter().try_for_each(|kind| grid.register(kind.clone()).map(drop)).or_refused(table)?;
        }
        let mut counted = 0;
        if let Some(terrain) = table.value("terrain") {
            terrain.table(|terrain| {
                let (from, to) = self.corners(terrain, Cost::TerrainChunks)?;
                recipe(terrain)?.generate(&mut grid, from, to).or_refused(terrain)
            })?;
        }
        self.count_growth(table, &grid, &mut counted)?;
        for fill in table.or::<Vec<Value>>("fill", Vec::new())? {
            fill.table(|fill| {
                let (from, to) = self.corners(fill, Cost::FilledChunks)?;
                let block = block(&grid, fill.need("block")?)?;
                grid.fill(from, to, block).or_refused(fill)?;
                self.count_growth(fill, &grid, &mut counted)
            })?;
        }
        self.add_placed(table, Solid::voxels(grid, table.or("cell", 1.0)?))
    }

    fn corners(&mut self, table: &Table, cost: Cost) -> Result<(IVec3, IVec3)> {
        let (from, to): (IVec3, IVec3) = (table.need("from")?, table.need("to")?);
        let chunk = |cell: IVec3| cell.div_euclid(IVec3::splat(CHUNK_EDGE as _)).as_i64vec3();
        let chunks = ((chunk(from) - chunk(to)).abs() + 1).as_u64vec3().to_array();
        self.budget.spend(table, cost, chunks.into_iter().fold(1, u64::saturating_mul))?;
        Ok((from, to))
    }

    fn count_growth(&mut self, table: &Table, grid: &Grid, counted: &mut usize) -> Result<()> {
        let growth = grid.cell_bytes().saturating_sub(*counted);
        *counted += growth;
        self.budget.spend(table, Cost::VoxelMebibytes, growth as u64)
    }
}

pub(super) fn block(grid: &Grid, name: Value) -> Result<Block> {
    let (word, registry) = (name.read()?, grid.registry());
    let known = || registry.iter().map(|(_, kind)| kind.name());
    registry.block(word).ok_or_else(|| name.error(Problem::unknown("block", word, known())))
}

fn recipe(table: &Table) -> Result<Terrain> {
    let mut terrain = Terrain::new(table.or("seed", 0)?);
    terrain = terrain.with_hills(table.or("hill_height", 12.0)?, table.or("hill_width", 128.0)?);
    terrain = table.set("water_level", terrain, Terrain::with_water_level)?;
    terrain = table.set("caves", terrain, Terrain::with_caves)?;
    terrain = table.set("trees", terrain, Terrain::with_trees)?;
    table.set("ores", terrain, Terrain::with_ores)
}
