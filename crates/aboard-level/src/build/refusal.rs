//! Finding the line of a value that the world refused, so that ranges are written once, in the world.

use aboard::Error;
use aboard::voxel::VoxelError;

use crate::Problem;
use crate::text::{Result, Table, Value};

/// What the world calls a value, and the keys that hold it under another word.
const OTHER_WORDS: &[(&str, &[&str])] = &[
    ("size", &["box", "interior"]),
    ("radius", &["sphere"]),
    ("strength", &["point", "ring"]),
    ("direction", &["move", "waves"]),
    ("look_yaw", &["look"]),
    ("look_pitch", &["look"]),
    ("time", &["seek", "play_to", "keyframes"]),
    ("points", &["hull"]),
    ("anchor", &["anchor_a", "anchor_b"]),
    ("height", &["waves"]),
    ("length", &["waves"]),
];

pub(super) trait OrRefused<T> {
    /// Blames the key of `table` that the error names, or else the table.
    fn or_refused(self, table: &Table) -> Result<T>;
}

impl<T, E: Into<Error>> OrRefused<T> for std::result::Result<T, E> {
    fn or_refused(self, table: &Table) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            let culprit = match &error {
                Error::Invalid { name, .. } | Error::Voxel(VoxelError::BadSetting { name, .. }) => find(table, name),
                _ => None,
            };
            match culprit {
                Some(value) => value.refused(error),
                None => table.error(Problem::Refused { key: table.title().to_owned(), error }),
            }
        })
    }
}

fn find<'a>(table: &Table<'a>, name: &str) -> Option<Value<'a>> {
    let nested = || {
        let mut tables = table.entries().filter(|value| value.toml().is_table());
        tables.find_map(|value| value.read::<Table>().ok()?.peek(name))
    };
    let renamed = || OTHER_WORDS.iter().find(|words| words.0 == name)?.1.iter().find_map(|key| table.peek(key));
    table.peek(name).or_else(nested).or_else(renamed)
}
