//! A whole world in one file.

mod envelope;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use aboard::{Moves, Snapshot, UncheckedSnapshot, World};
use serde::{Deserialize, Serialize};

use crate::{Draft, Names, files, limits};

/// A world as it was after some tick, with the names of its things and whatever else the game wants kept.
///
/// ```
/// use aboard_level::Save;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot-1.save");
/// let mut world = aboard::World::default();
/// world.step();
/// Save::new(&world).with_game_data(*b"3 lives").write(&path)?;
///
/// let save = Save::read(&path)?;
/// assert_eq!(save.world().tick(), 1);
/// assert_eq!(save.game_data(), b"3 lives");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Save(Contents);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Contents<S = Snapshot> {
    world: S,
    #[serde(default)]
    names: Names,
    #[serde(default)]
    level: Option<u64>,
    #[serde(default, with = "serde_bytes")]
    game: Vec<u8>,
}

impl Save {
    /// Takes the state of `world`. This is quick; encoding and writing can then be left to another thread.
    pub fn new(world: &World) -> Self {
        Self(Contents { world: world.snapshot(), names: Names::default(), level: None, game: Vec::new() })
    }

    /// Keeps the names that a level gave.
    #[must_use]
    pub fn with_names(self, names: Names) -> Self {
        Self(Contents { names, ..self.0 })
    }

    /// Keeps the [fingerprint](crate::Level::fingerprint) of the level that the world began as.
    #[must_use]
    pub fn with_level(self, fingerprint: u64) -> Self {
        Self(Contents { level: Some(fingerprint), ..self.0 })
    }

    /// Keeps bytes of the game's own, such as scores and inventories, under the same checksum.
    #[must_use]
    pub fn with_game_data(self, bytes: impl Into<Vec<u8>>) -> Self {
        Self(Contents { game: bytes.into(), ..self.0 })
    }

    /// A new world that plays on as the saved one would have, with the same ids.
    pub fn world(&self) -> World {
        self.0.world.clone().into()
    }

    /// The saved state, for [`World::restore`].
    pub fn snapshot(&self) -> &Snapshot {
        &self.0.world
    }

    /// What [`with_names`](Self::with_names) was given, or no names.
    pub fn names(&self) -> &Names {
        &self.0.names
    }

    /// What [`with_level`](Self::with_level) was given.
    pub fn level(&self) -> Option<u64> {
        self.0.level
    }

    /// What [`with_game_data`](Self::with_game_data) was given, or no bytes.
    pub fn game_data(&self) -> &[u8] {
        &self.0.game
    }

    /// The bytes of a save file.
    ///
    /// # Errors
    /// [`SaveError::TooLarge`] or [`SaveError::Invalid`] for a world past the limits, rather than a save that could not be opened again.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
        let mut body = Vec::new();
        ciborium::into_writer(&self.0, &mut body).map_err(|error| match error {
            ciborium::ser::Error::Value(cause) => SaveError::Invalid(cause),
            ciborium::ser::Error::Io(cause) => SaveError::Invalid(cause.to_string()),
        })?;
        let bytes = envelope::seal(&body);
        check_size(&bytes)?;
        Ok(bytes)
    }

    /// Reads the bytes of a save file.
    ///
    /// # Errors
    /// When they are not a whole, undamaged save of a known version that describes a possible world, or one that needs a
    /// move of the game's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        Self::from_bytes_with(bytes, &Moves::new())
    }

    /// The same for a game that has [moves](World::register_move) of its own. The save's world has them registered.
    ///
    /// # Errors
    /// Also [`SaveError::Move`], which names a move that the save needs and that is not among these.
    pub fn from_bytes_with(bytes: &[u8], moves: &Moves) -> Result<Self, SaveError> {
        check_size(bytes)?;
        let contents = ciborium::from_reader(envelope::open(bytes)?).map_err(|error| match error {
            ciborium::de::Error::Semantic(_, cause) => SaveError::Invalid(cause),
            _ => SaveError::Invalid("it is not well-formed CBOR".to_owned()),
        });
        let Contents::<UncheckedSnapshot> { world, names, level, game } = contents?;
        Ok(Self(Contents { world: world.with_moves(moves).map_err(SaveError::Move)?, names, level, game }))
    }

    /// Replaces the file at `path` in one step: a kill or a full disk leaves the earlier save whole.
    ///
    /// # Errors
    /// When the save is too large or the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let (path, bytes) = (path.as_ref(), self.to_bytes()?);
        let written = Draft::begin(path).and_then(|mut draft| draft.write_all(&bytes).and_then(|()| draft.publish()));
        written.map_err(|error| SaveError::Unwritable(path.to_owned(), error))
    }

    /// Reads the file at `path`.
    ///
    /// # Errors
    /// When the file cannot be read, and as [`from_bytes`](Self::from_bytes).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, SaveError> {
        Self::read_with(path, &Moves::new())
    }

    /// The same for a game that has [moves](World::register_move) of its own.
    ///
    /// # Errors
    /// When the file cannot be read, and as [`from_bytes_with`](Self::from_bytes_with).
    pub fn read_with(path: impl AsRef<Path>, moves: &Moves) -> Result<Self, SaveError> {
        let (path, name) = (path.as_ref(), path.as_ref().display());
        let bytes = files::read_at_most(path, limits::MAX_SAVE_BYTES);
        let bytes =
            bytes.map_err(|error| SaveError::Unreadable(io::Error::new(error.kind(), format!("{name}: {error}"))))?;
        Self::from_bytes_with(&bytes, moves)
    }
}

fn check_size(bytes: &[u8]) -> Result<(), SaveError> {
    if bytes.len() as u64 > limits::MAX_SAVE_BYTES { Err(SaveError::TooLarge) } else { Ok(()) }
}

/// A save that cannot be written or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The file cannot be read. The error names its path.
    #[error("cannot read the save {0}")]
    Unreadable(io::Error),
    /// The file cannot be written. What was there before is unchanged.
    #[error("cannot write {0}: {1}")]
    Unwritable(PathBuf, io::Error),
    /// The file does not begin as a save does.
    #[error("not an aboard save")]
    NotASave,
    /// The save was written in a later version of the format.
    #[error("the save is of version {0}; this release reads version 1")]
    Version(u32),
    /// The end of the file is missing.
    #[error("the save is cut short")]
    CutShort,
    /// The contents are not those that were written.
    #[error("the save is damaged: its checksum does not match")]
    Damaged,
    /// The contents are no possible world, or one past the limits.
    #[error("the save's world is not valid: {0}")]
    Invalid(String),
    /// The save needs a move that was not given, or that cannot read its state.
    #[error("the save cannot be played: {0}")]
    Move(aboard::Error),
    /// The save is past [`limits::MAX_SAVE_BYTES`].
    #[error("the save is over the limit of {} MiB", limits::MAX_SAVE_BYTES >> 20)]
    TooLarge,
}
