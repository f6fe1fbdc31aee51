use aboard_voxel::limits::{MAX_CHUNKS, MAX_COORDINATE};
use aboard_voxel::{Block, BlockKind, Face, Grid, Registry, Tile, VoxelError};
use glam::IVec3;
use proptest::prelude::*;

use crate::support::*;

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_grid_agrees_with_a_map_of_cells(fills in fills(MIXED), a in cell(), b in cell()) {
        let (grid, model) = (grid_of(&fills), model_of(&fills));
        prop_assert_eq!(&grid.cells().map(|(cell, block)| (cell.to_array(), block)).collect::<Model>(), &model);
        for cell in cells_between(a, b) {
            let block = model.get(&cell.to_array()).copied().unwrap_or(Block::AIR);
            prop_assert_eq!(grid.get(cell), block);
            prop_assert_eq!(grid.is_liquid(cell), block == Block::WATER);
            prop_assert_eq!(grid.is_solid(cell), ![Block::AIR, Block::WATER].contains(&block));
        }
        let cells = || model.keys().copied().map(IVec3::from);
        prop_assert_eq!(grid.bounds(), cells().reduce(IVec3::min).zip(cells().reduce(IVec3::max)));
        prop_assert_eq!(grid.has_liquid(), model.values().any(|&block| block == Block::WATER));

        let solid = sorted(cells().filter(|cell| model[&cell.to_array()] != Block::WATER));
        prop_assert_eq!(&sorted(grid.solid_cells()), &solid);
        prop_assert_eq!(grid.solid_count(), solid.len() as u64);
        let neighbours = solid.iter().flat_map(|&cell| Face::ALL.map(|face| IVec3::from(cell) + face.normal()));
        prop_assert_eq!(grid.exposed_faces(), neighbours.filter(|&cell| !grid.is_solid(cell)).count() as u64);
        for (min, max) in [(a.min(b), a.max(b)), (a, b), (IVec3::MIN, IVec3::MAX)] {
            let mut found = Vec::new();
            grid.for_each_solid(min, max, |cell| found.push(cell));
            let inside = solid.iter().copied().map(IVec3::from).filter(|cell| (cell.cmpge(min) & cell.cmple(max)).all());
            prop_assert_eq!(grid.any_solid(min, max), !found.is_empty());
            let mut boxed = Vec::new();
            grid.for_each_solid_box(min, max, |low, high| boxed.extend(cells_between(low, high)));
            prop_assert_eq!(sorted(boxed), sorted(inside.clone()));
            prop_assert_eq!(sorted(found), sorted(inside));
        }
    }

    #[test]
    fn changed_cells_turn_one_grid_into_another(first in fills(MIXED), then in fills(MIXED)) {
        let before = grid_of(&first);
        let mut after = before.clone();
        then.iter().for_each(|fill| fill.apply(&mut after));
        prop_assert_eq!(&before, &grid_of(&first), "a clone's edits showed in the original");

        let (mut patched, mut chunks) = (before.clone(), Vec::new());
        for (cell, block) in after.changed_cells(&before) {
            prop_assert_ne!(patched.set(cell, block).unwrap(), block);
            chunks.push(cell >> 5);
        }
        chunks.dedup();
        prop_assert!(patched.cells().eq(after.cells()));
        prop_assert_eq!(patched.cell_bytes(), after.cell_bytes());
        prop_assert_eq!(after == before, chunks.is_empty());
        prop_assert_eq!(after.changed_chunks(&before), chunks);
    }
}

#[test]
fn uniform_chunks_cost_next_to_nothing() {
    let mut grid = Grid::default();
    grid.fill([-256; 3], [255; 3], Block::STONE).unwrap();
    let uniform = grid.cell_bytes();
    assert!(uniform <= 32 * grid.chunks().len());
    grid.set([3, 3, 3], Block::AIR).unwrap();
    assert!(grid.cell_bytes() > uniform);
    grid.set([3, 3, 3], Block::STONE).unwrap();
    assert_eq!(grid.cell_bytes(), uniform);
    grid.fill([-MAX_COORDINATE; 3], [MAX_COORDINATE; 3], Block::AIR).unwrap();
    assert_eq!((grid.cell_bytes(), grid.bounds()), (0, None));
}

#[test]
fn a_chunk_holds_hundreds_of_kinds() {
    let mut grid = Grid::default();
    let cells = || cells_between(IVec3::ZERO, IVec3::new(9, 9, 5));
    let blocks: Vec<_> = cells().map(|cell| grid.register(BlockKind::new(cell.to_string())).unwrap()).collect();
    for (cell, &block) in cells().zip(&blocks) {
        grid.set(cell, block).unwrap();
    }
    assert!(cells().map(|cell| grid.get(cell)).eq(blocks));
}

#[test]
fn a_refused_edit_changes_nothing() {
    let foreign = Registry::default().register(BlockKind::new("ruby")).unwrap();
    let mut grid = Grid::default();
    grid.set([MAX_COORDINATE, -MAX_COORDINATE, 0], Block::DIRT).unwrap();
    let before = grid.clone();
    assert_eq!(grid.set([0, 0, 0], foreign), Err(VoxelError::UnknownBlock(foreign)));
    assert_eq!(grid.set(IVec3::MIN, Block::DIRT), Err(VoxelError::OutOfRange(IVec3::MIN)));
    assert_eq!(grid.fill([-MAX_COORDINATE; 3], [MAX_COORDINATE; 3], Block::DIRT), Err(VoxelError::TooManyChunks));
    assert_eq!(grid.fill([0, 0, 0], [9000, 0, 9000], Block::DIRT), Err(VoxelError::TooMuchMemory));
    assert_eq!(grid, before);
    assert_eq!(grid.get(IVec3::MAX), Block::AIR);
}

#[test]
fn a_full_grid_refuses_one_more_chunk() {
    let mut grid = Grid::default();
    grid.fill([0; 3], [2047; 3], Block::STONE).unwrap();
    assert_eq!(grid.set([-1, 0, 0], Block::WATER), Err(VoxelError::TooManyChunks));
    assert_eq!((grid.get([-1, 0, 0]), grid.has_liquid()), (Block::AIR, false));
    assert_eq!((grid.chunks().len(), grid.bounds()), (MAX_CHUNKS, Some((IVec3::ZERO, IVec3::splat(2047)))));
}

#[test]
fn the_registry_knows_blocks_by_name() {
    let mut registry = Registry::default();
    let names = "air dirt grass stone wood planks coal iron gold diamond crafting_table water leaves sand glass";
    for (id, name) in names.split(' ').enumerate() {
        assert_eq!(registry.block(name).map(Block::id), Some(id as u16), "{name}");
    }
    let grass = registry.kind(Block::GRASS).unwrap();
    let tiles = [Face::PosY, Face::NegX, Face::NegY].map(|face| grass.tile(face));
    assert_eq!(tiles, [Tile::GRASS_TOP, Tile::GRASS_SIDE, Tile::DIRT]);

    let smoke = registry.register(BlockKind::new("연기").passable()).unwrap();
    assert_eq!(registry.block("연기"), Some(smoke));
    assert_eq!(registry.register(BlockKind::new("dirt")), Err(VoxelError::NameTaken("dirt".into())));
    assert_eq!(registry.register(BlockKind::new("")), Err(VoxelError::NameLength(0)));
    assert!(!Grid::new(registry).block_is_solid(smoke));
}
