//! Random damage to `.vox` files, to bytes and to whole chunks.

use aboard_voxel::read_vox;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::seeded;
use crate::vox::busy_scene;
use crate::vox_file::*;

#[derive(Clone, Debug)]
enum Damage {
    Byte(Index, u8),
    Word(Index, u32),
    /// The chunk's content is cut or padded, and its header says so.
    Resize(Index),
    Rename(&'static str),
    Swap(Index),
    Repeat,
    Remove,
}

/// Each is done to one chunk.
fn damages() -> impl Strategy<Value = Vec<(Index, Damage)>> {
    let byte = prop_oneof![0..10_u8, select(b"0123456789- .e".to_vec()), any::<u8>()];
    let word = prop_oneof![0..12_u32, select(vec![255, 256, 1 << 16, 1 << 24, i32::MAX as u32, 1 << 31, u32::MAX])];
    let ids = vec!["MAIN", "PACK", "SIZE", "XYZI", "RGBA", "MATL", "IMAP", "nTRN", "nGRP", "nSHP", "LAYR"];
    let damage = prop_oneof![
        4 => (any::<Index>(), byte).prop_map(|(at, byte)| Damage::Byte(at, byte)),
        4 => (any::<Index>(), word).prop_map(|(at, word)| Damage::Word(at, word)),
        1 => any::<Index>().prop_map(Damage::Resize),
        1 => select(ids).prop_map(Damage::Rename),
        1 => any::<Index>().prop_map(Damage::Swap),
        1 => Just(Damage::Repeat),
        1 => Just(Damage::Remove),
    ];
    prop::collection::vec((any::<Index>(), damage), 1..4)
}

fn damaged(mut chunks: Vec<Vec<u8>>, damages: Vec<(Index, Damage)>) -> Vec<u8> {
    for (which, damage) in damages {
        let (count, which) = (chunks.len(), which.index(chunks.len()));
        let bytes = &mut chunks[which];
        match damage {
            Damage::Byte(at, byte) => *at.get_mut(bytes) = byte,
            Damage::Word(at, word) => *at.get_mut(bytes.as_chunks_mut().0) = word.to_le_bytes(),
            Damage::Resize(length) => {
                let length = length.index(bytes.len());
                bytes.resize(12 + length, 0);
                bytes[4..8].copy_from_slice(&words(&[length as u32]));
            }
            Damage::Rename(id) => bytes[..4].copy_from_slice(id.as_bytes()),
            Damage::Swap(other) => chunks.swap(which, other.index(count)),
            Damage::Repeat => chunks.extend_from_within(which..=which),
            Damage::Remove => drop(chunks.remove(which)),
        }
    }
    file(&chunks)
}

proptest! {
    #![proptest_config(seeded(std::env::var("ABOARD_FUZZ_CASES").map_or(6000, |it| it.parse().unwrap())))]

    #[test]
    fn damaged_files_are_refused_or_give_a_sound_grid(damages in damages()) {
        let glass = chunk("MATL", &[words(&[2]), dict(&[("_type", "_glass"), ("_trans", "0.5")])]);
        if let Ok(grid) = read_vox(&damaged([busy_scene(), vec![glass]].concat(), damages)) {
            prop_assert!(grid.solid_count() <= 8, "more cells than four instances have");
        }
    }
}
