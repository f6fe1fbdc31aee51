use aboard_voxel::{Block, BlockKind, Grid, Tile};
use proptest::prelude::*;

use crate::support::*;

fn sample() -> Grid {
    let mut grid = Grid::default();
    let lava = grid.register(BlockKind::new("lava").liquid().with_tile(Tile::new(40)).with_tint([9, 8, 7, 6])).unwrap();
    grid.fill([-32, 0, 0], [-1, 31, 31], Block::STONE).unwrap();
    grid.fill([1, 0, 0], [2, 0, 0], lava).unwrap();
    grid
}

const SAMPLE: &[u8] = b"\x01\x04lava\x01\x01((((((\x09\x08\x07\x06\
    \x02\x01\x00\x00\x01\x03\x80\x80\x02\x00\x00\x00\x03\x00\x01\x40\x02\x00\xfd\xff\x01";

#[test]
fn the_schema_never_changes() {
    assert_eq!(postcard::to_stdvec(&sample()).unwrap(), SAMPLE);
    assert_eq!(postcard::from_bytes::<Grid>(SAMPLE).unwrap(), sample());
}

#[test]
fn damage_is_named() {
    for (chunks, cause) in [
        (r#"{"at":[0,0,0],"runs":[[3,5]]}"#, "does not have 32768 cells"),
        (r#"{"at":[0,0,0],"runs":[[99,32768]]}"#, "block number 99"),
        (r#"{"at":[2147483647,0,0],"runs":[[3,32768]]}"#, "from the origin"),
        (r#"{"at":[0,0,0],"runs":[[3,32768]]},{"at":[0,0,0],"runs":[[3,32768]]}"#, "repeated"),
    ] {
        let error = serde_json::from_str::<Grid>(&format!(r#"{{"blocks":[],"chunks":[{chunks}]}}"#)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn equal_grids_give_equal_bytes_and_come_back(fills in fills(MIXED)) {
        let (grid, mut rebuilt) = (grid_of(&fills), Grid::default());
        for (cell, block) in model_of(&fills).into_iter().rev() {
            rebuilt.set(cell, block).unwrap();
        }
        let bytes = postcard::to_stdvec(&grid).unwrap();
        prop_assert_eq!(&bytes, &postcard::to_stdvec(&rebuilt).unwrap());
        let text = serde_json::to_string(&grid).unwrap();
        for loaded in [postcard::from_bytes::<Grid>(&bytes).unwrap(), serde_json::from_str(&text).unwrap()] {
            prop_assert!(loaded.cells().eq(grid.cells()));
            prop_assert_eq!((loaded.bounds(), loaded.has_liquid()), (grid.bounds(), grid.has_liquid()));
        }
    }
}

#[test]
fn any_one_bad_byte_is_refused_or_gives_a_sound_grid() {
    for (index, byte) in (0..SAMPLE.len()).flat_map(|index| (0..=255).step_by(5).map(move |byte| (index, byte))) {
        let mut bytes = SAMPLE.to_vec();
        bytes[index] = byte;
        if let Ok(grid) = postcard::from_bytes::<Grid>(&bytes) {
            assert_eq!(postcard::from_bytes::<Grid>(&postcard::to_stdvec(&grid).unwrap()).unwrap(), grid);
        }
    }
}
