use aboard_voxel::{VoxFileError, VoxelError, read_vox};

use crate::support::sorted;
use crate::vox_file::*;

fn dot() -> Vec<u8> {
    model([1, 1, 1], &[[0, 0, 0, 1]])
}

/// The cells, back in the file's axes.
fn cells(chunks: &[Vec<u8>]) -> Vec<[i32; 3]> {
    sorted(read_vox(&file(chunks)).unwrap().solid_cells().map(|cell| [cell.x, -cell.z - 1, cell.y].into()))
}

fn refusal(chunks: &[Vec<u8>]) -> VoxFileError {
    read_vox(&file(chunks)).unwrap_err()
}

pub fn busy_scene() -> Vec<Vec<u8>> {
    vec![
        dot(),
        model([1, 1, 2], &[[0, 0, 0, 2], [0, 0, 1, 2]]),
        shape(9, &[(1, "4"), (0, "0")]),
        transform(0, 1, &[("_r", "4")]),
        group(1, &[2, 3, 4, 5]),
        transform_with(2, &[], 9, 3, &[&[("_f", "7"), ("_t", "70 0 0")], &[("_t", "10 0 0")]]),
        transform_with(3, &[("_hidden", "1")], 9, 3, &[&[("_t", "20 0 0")]]),
        transform_with(4, &[], 9, 6, &[&[("_t", "30 0 0")]]),
        transform(5, 9, &[("_t", "40 -5 6")]),
        layer(6, "1"),
        layer(3, "0"),
    ]
}

#[test]
fn a_scene_shows_the_first_frame_of_what_is_not_hidden() {
    assert_eq!(cells(&busy_scene()), [[10, 0, 0], [40, -5, 6]]);
}

#[test]
fn without_a_scene_the_first_model_is_centred() {
    assert_eq!(cells(&[model([4, 5, 1], &[[0, 0, 0, 1], [3, 4, 0, 1]]), dot()]), [[-2, -2, 0], [1, 2, 0]]);
}

#[test]
fn rotations_turn_about_the_centre_and_nest() {
    // The rows are (0 -1 0), (1 0 0) and (0 0 1): a quarter turn about Z, which takes (1.5, -0.5) to (0.5, 1.5).
    let (quarter, corner) = (("_r", "17"), model([4, 3, 1], &[[3, 0, 0, 1]]));
    assert_eq!(cells(&[corner.clone(), transform(0, 1, &[quarter]), shape(1, &[(0, "0")])]), [[0, 1, 0]]);
    let (outer, inner) = (transform(0, 1, &[quarter, ("_t", "0 0 5")]), transform(1, 2, &[quarter, ("_t", "10 0 0")]));
    assert_eq!(cells(&[corner, outer, inner, shape(2, &[(0, "0")])]), [[-2, 10, 5]]);
}

#[test]
fn colours_become_tinted_blocks() {
    let palette = chunk("RGBA", &[(0..=255).flat_map(|index| [index, 20, 30, 255]).collect()]);
    let glass = chunk("MATL", &[words(&[9]), dict(&[("_type", "_glass"), ("_trans", "0.5")])]);
    let grid = read_vox(&file(&[model([2, 1, 1], &[[0, 0, 0, 5], [1, 0, 0, 9]]), palette, glass])).unwrap();
    let kinds = grid.cells().map(|(_, block)| grid.registry().kind(block).unwrap());
    let looks = Vec::from_iter(kinds.map(|kind| (kind.name(), kind.tint(), kind.is_see_through())));
    assert_eq!(looks, [("vox_5", [4, 20, 30, 255], false), ("vox_9", [8, 20, 30, 127], true)]);
}

#[test]
fn each_kind_of_damage_is_named() {
    let placed = |frame: Attributes| vec![dot(), transform(0, 1, frame), shape(1, &[(0, "0")])];
    let short_model = [chunk("SIZE", &[words(&[1, 1, 1])]), chunk("XYZI", &[words(&[2, 0])])].concat();
    for (chunks, cause) in [
        (placed(&[("_r", "0")]), "node 0 has the bad rotation \"0\""),
        (placed(&[("_r", "7")]), "bad rotation"),
        (placed(&[("_t", "1 2")]), "bad translation"),
        (vec![dot(), transform(0, 1, &[]), group(1, &[0])], "node 0 contains itself"),
        (vec![dot(), transform(0, 5, &[])], "node 5, which is not"),
        (vec![dot(), shape(0, &[(1, "0")])], "model 1, which is not"),
        (vec![dot(), group(0, &[]), group(0, &[])], "two nodes"),
        (vec![dot(), model([2, 2, 2], &[[0, 2, 0, 1]])], "model 1 has a cell at [0, 2, 0], outside"),
        (vec![short_model, dot()], "the model at byte 44 is damaged"),
        (vec![chunk("SIZE", &[words(&[1, 1, 1])]), dot()], "the model at byte 20 is damaged"),
        (vec![dot(), chunk("nGRP", &[words(&[0, 0, 9])])], "a node is damaged"),
        (vec![dot(), chunk("RGBA", &[words(&[0])])], "palette"),
        (vec![], "no model"),
    ] {
        let error = refusal(&chunks).to_string();
        assert!(error.contains(cause), "{error}");
    }
    let whole = file(&busy_scene());
    assert!((0..whole.len()).all(|length| read_vox(&whole[..length]).is_err()));
}

#[test]
fn scenes_past_the_limits_are_refused() {
    let doubling = |levels: u32, model: Vec<u8>| {
        let groups = (0..levels).map(|id| group(id, &[id + 1, id + 1]));
        Vec::from_iter(groups.chain([model, shape(levels, &[(0, "0")])]))
    };
    assert_eq!(refusal(&doubling(60, dot())), VoxFileError::TooManyNodes);
    assert_eq!(refusal(&doubling(18, model([1; 3], &[[0, 0, 0, 1]; 1000]))), VoxFileError::TooManyCells);
    assert_eq!(refusal(&doubling(5000, dot())), VoxFileError::TooDeep);
    assert_eq!(refusal(&[dot(), chunk("NOTE", &[vec![0; 9 << 20]])]), VoxFileError::TooLarge);
    let far = [dot(), transform(0, 1, &[("_t", "2147483647 0 0")]), shape(1, &[(0, "0")])];
    assert!(matches!(refusal(&far), VoxFileError::Grid(VoxelError::OutOfRange(_))));

    let nested = (0..100_000).rev().flat_map(|inner| [b"MAIN".to_vec(), words(&[0, inner * 12])].concat());
    assert!(matches!(refusal(&[nested.collect()]), VoxFileError::Damaged { .. }));
}
