use aboard_voxel::{Block, Face, Grid, Terrain, VoxelError};
use glam::IVec3;

use crate::support::cells_between;

fn generated(terrain: &Terrain, from: [i32; 3], to: [i32; 3]) -> Grid {
    let mut grid = Grid::default();
    terrain.generate(&mut grid, from, to).unwrap();
    grid
}

#[test]
fn land_has_every_feature_in_its_place() {
    let terrain = Terrain::new(3);
    let grid = generated(&terrain, [-64, -64, -64], [63, 31, 63]);
    assert!(grid.cell_bytes() < grid.cells().count(), "more than a byte for each cell that is not air");

    let (mut shallowest, mut hollow) = ([i32::MAX; 15], 0);
    for column in cells_between(IVec3::new(-63, 0, -63), IVec3::new(62, 0, 62)) {
        let surface = terrain.surface(column.x, column.z);
        assert_eq!(grid.get(column.with_y(surface - 1)), if surface > -3 { Block::GRASS } else { Block::SAND });
        for cell in (-64..32).map(|y| column.with_y(y)) {
            let block = grid.get(cell);
            let least = &mut shallowest[usize::from(block.id())];
            *least = (surface - cell.y).min(*least);
            hollow += usize::from(block == Block::AIR && cell.y < surface);
            if block == Block::WATER {
                let mut around = Face::ALL.into_iter().filter(|&face| face != Face::PosY);
                assert!(around.all(|face| grid.get(cell + face.normal()) != Block::AIR), "the lake leaks at {cell}");
            }
        }
    }
    let depth = |block: Block| shallowest[usize::from(block.id())];
    assert_eq!([Block::COAL, Block::IRON, Block::GOLD, Block::DIAMOND].map(depth), [4, 10, 20, 30]);
    assert!([Block::WATER, Block::WOOD, Block::LEAVES].iter().all(|&block| depth(block) < 0));
    assert!((20_000..250_000).contains(&hollow), "{hollow} cells of cave");
}

#[test]
fn land_depends_on_the_seed_and_not_on_the_boxes() {
    let terrain = Terrain::new(5).with_trees(1.0);
    let whole = generated(&terrain, [-20, -20, -20], [20, 20, 20]);
    let mut pieces = generated(&terrain, [-20, -20, -20], [11, 3, 20]);
    pieces.fill([-9, 4, -9], [9, 20, 9], Block::GOLD).unwrap();
    terrain.generate(&mut pieces, [11, 20, 20], [-20, 4, -20]).unwrap();
    terrain.generate(&mut pieces, [12, -20, -20], [20, 20, 20]).unwrap();
    assert_eq!(pieces, whole);
    assert_ne!(generated(&Terrain::new(6).with_trees(1.0), [-20; 3], [20; 3]), whole);
}

#[test]
fn the_origin_is_a_place_to_stand() {
    for seed in (0..20).chain([u64::MAX]) {
        let grid = generated(&Terrain::new(seed).with_trees(1.0), [0, -1, 0], [0, 12, 0]);
        assert!(grid.cells().eq([(IVec3::NEG_Y, Block::GRASS)]), "seed {seed}");
    }
}

#[test]
fn features_can_be_left_out() {
    let plain = Terrain::new(1).with_hills(0.0, 50.0).with_caves(0.0).with_trees(0.0).with_ores(0.0);
    let mut layers = Grid::default();
    for (top, block) in [(-1, Block::GRASS), (-2, Block::DIRT), (-4, Block::STONE)] {
        layers.fill([0, -40, 0], [40, top, 40], block).unwrap();
    }
    assert_eq!(generated(&plain, [0, -40, 0], [40, 9, 40]), layers);
}

#[test]
fn extremes_work_or_are_refused() {
    let far = 999_999_990;
    let steep = Terrain::new(1).with_hills(4096.0, 4.0).with_water_level(i32::MAX);
    assert!(generated(&steep, [far, -far, -far], [far + 9, 9 - far, 9 - far]).solid_count() > 0);

    let mut grid = Grid::default();
    assert_eq!(Terrain::new(1).generate(&mut grid, [-far; 3], [far; 3]), Err(VoxelError::TooMuchTerrain));
    let error = Terrain::new(1).with_hills(f64::NAN, 50.0).generate(&mut grid, [0; 3], [1; 3]).unwrap_err();
    assert_eq!(error.to_string(), "`hill_height` must be from 0 to 4,096");
}
