//! Getting a level's files before it is built, where they arrive asynchronously.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use toml::de::DeValue;

use crate::text::Source;
use crate::{files, limits, model};

/// The keys whose value is the path of a file.
const FILE_KEYS: [&str; 2] = ["file", "mesh"];

/// The files that a level needs, for a loader that must await each. The level is then built once.
///
/// ```
/// # use aboard_level::{Level, LevelFiles};
/// # let text = "solid = [{ box = [1, 1, 1] }]";
/// # let fetch = |path: &str| std::fs::read(path);
/// let mut files = LevelFiles::of(text);
/// while let Some(path) = files.wanted() {
///     let bytes = fetch(&path); // Await it here.
///     files.insert(path, bytes);
/// }
/// let level = Level::parse_with("harbour.toml", text, |path| files.get(path))?;
/// # Ok::<(), aboard_level::LevelError>(())
/// ```
#[derive(Debug, Default)]
pub struct LevelFiles {
    wanted: BTreeSet<String>,
    fetched: BTreeMap<String, io::Result<Vec<u8>>>,
    bytes: u64,
}

impl LevelFiles {
    /// For the text of a level. One that cannot be parsed needs none.
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        let Ok(document) = Source::decode("", text.as_ref()).and_then(Source::parse) else { return Self::default() };
        let tables = document.get_ref().values().flat_map(|value| match value.get_ref() {
            DeValue::Array(tables) => tables.iter().collect(),
            _ => vec![value],
        });
        let paths =
            tables.flat_map(|table| FILE_KEYS.map(|key| table.get_ref().get(key)?.get_ref().as_str())).flatten();
        Self { wanted: paths.map(files::portable).collect(), ..Self::default() }
    }

    /// The next path to fetch, relative to the level. A model may add those of its buffers.
    pub fn wanted(&mut self) -> Option<String> {
        self.wanted.pop_first().filter(|_| self.bytes <= limits::MAX_ASSET_BYTES)
    }

    /// Takes a file's bytes, or why there are none.
    pub fn insert(&mut self, path: String, bytes: io::Result<Vec<u8>>) {
        let content = bytes.as_deref().unwrap_or_default();
        self.bytes += content.len() as u64;
        let buffers = model::buffer_paths(content).into_iter().map(|buffer| files::beside_path(&path, &buffer));
        self.wanted.extend(buffers.filter(|buffer| *buffer != path && !self.fetched.contains_key(buffer)));
        self.fetched.insert(path, bytes);
    }

    /// What was inserted for a path.
    ///
    /// # Errors
    /// The one that was inserted; or that the file was not fetched, since the others were past the limit.
    pub fn get(&self, path: &str) -> io::Result<Vec<u8>> {
        files::check_size(self.bytes, limits::MAX_ASSET_BYTES)?;
        match self.fetched.get(path) {
            Some(Ok(bytes)) => Ok(bytes.clone()),
            Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
