//! What the tests share.

use std::path::{Path, PathBuf};

use aboard::glam::DVec3;
use aboard::{CharacterRef, FrameRef};
use aboard_level::Level;

/// The bytes before a save's body.
pub const SAVE_HEADER: usize = 24;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

pub fn everything() -> Level {
    Level::load(fixture("everything.toml")).unwrap_or_else(|error| panic!("{error}"))
}

pub fn parse(text: &str) -> Level {
    Level::parse("test.toml", text).unwrap_or_else(|error| panic!("{error}"))
}

/// Plays until the time `seconds`.
pub fn played(mut level: Level, seconds: f64) -> Level {
    while level.world().tick() < (seconds * level.world().tick_rate()).round() as u64 {
        assert_eq!(level.step(), []);
    }
    level
}

pub fn character<'a>(level: &'a Level, name: &str) -> CharacterRef<'a> {
    level.world().character(level.names().character(name).unwrap()).unwrap()
}

pub fn frame<'a>(level: &'a Level, name: &str) -> FrameRef<'a> {
    level.world().frame(level.names().frame(name).unwrap()).unwrap()
}

#[track_caller]
pub fn assert_near(found: DVec3, wanted: [f64; 3], within: f64) {
    assert!(found.distance(wanted.into()) <= within, "{found} is not within {within} of {wanted:?}");
}

/// A save file with this body and a checksum that holds.
pub fn sealed(body: &ciborium::Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(body, &mut bytes).unwrap();
    let (length, checksum) = (bytes.len() as u64, crc32fast::hash(&bytes));
    [&b"\x89ABRD\r\n\x1a\x01\0\0\0"[..], &length.to_le_bytes(), &checksum.to_le_bytes(), &bytes].concat()
}

pub fn body_of(level: &Level) -> ciborium::Value {
    ciborium::from_reader(&level.save().to_bytes().unwrap()[SAVE_HEADER..]).unwrap()
}
