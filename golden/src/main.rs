//! Plays levels with a little of everything, and compares their bits with those that every platform must give.
//!
//! The exit status is the number of the first level that differs, since in WebAssembly it can print nothing.

use std::error::Error;
use std::io;
use std::process::ExitCode;

use aboard::Pose;
use aboard_level::Level;

macro_rules! tour {
    ($name:literal) => {
        ($name, include_str!(concat!("../../crates/aboard-cli/tour/", $name, ".toml")))
    };
}

/// When movement is changed on purpose, copy in the hashes that it prints.
const LEVELS: [((&str, &str), u32); 8] = [
    (tour!("rides"), 0xffe7_6cc2),
    (tour!("turntable"), 0xaef7_a7b0),
    (tour!("planets"), 0x52df_0d44),
    (tour!("chasers"), 0x2750_39ce),
    (tour!("ship"), 0xa362_9fb8),
    (tour!("gear"), 0x0da1_a75f),
    (tour!("boarders"), 0x28d3_9507),
    (("heap", include_str!("../heap.toml")), 0xb78b_2ad5),
];

/// Of every pose in every tick, and of a save at the end.
fn hash(name: &str, text: &str) -> Result<u32, Box<dyn Error>> {
    let model = |_: &str| io::Result::Ok(include_bytes!("../seesaw.gltf").to_vec());
    let (mut level, mut hasher) = (Level::parse_with(name, text, model)?, crc32fast::Hasher::new());
    for _ in 0..(level.seconds() * level.world().tick_rate()) as u64 {
        level.step();
        let world = level.world();
        let poses = world.frames().map(|it| it.pose()).chain(world.characters().map(|it| it.pose()));
        for Pose { position, rotation } in poses {
            position.to_array().into_iter().chain(rotation.to_array()).for_each(|it| hasher.update(&it.to_le_bytes()));
        }
    }
    // Without the level's fingerprint, which is of its text.
    hasher.update(&aboard_level::Save::new(level.world()).to_bytes()?);
    Ok(hasher.finalize())
}

/// The numbers of those that differ, from 1.
fn mismatches() -> Vec<u8> {
    let differs = |(number, ((name, text), golden)): (u8, ((&str, &str), u32))| {
        match hash(name, text) {
            Ok(found) if found == golden => return None,
            Ok(found) => println!("{name} is now {:#06x}_{:04x}", found >> 16, found & 0xffff),
            Err(error) => println!("{name}: {error}"),
        }
        Some(number)
    };
    (1..).zip(LEVELS).filter_map(differs).collect()
}

fn main() -> ExitCode {
    mismatches().first().map_or(ExitCode::SUCCESS, |&number| number.into())
}

#[test]
fn every_level_gives_its_golden_bits() {
    assert_eq!(mismatches(), [0_u8; 0]);
}
