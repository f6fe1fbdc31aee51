//! A loaded level.

use std::io;
use std::path::Path;

use aboard::{Object, World};

use crate::text::Source;
use crate::{LevelError, Names, Problem, Refusal, Save, Script, build, files, limits};

/// A world, the names of its things, and its scripted input and edits.
///
/// To draw it, walk [`World::solids`], [`World::characters`] and [`World::crates`]. A game that steps the world itself
/// takes it with [`into_parts`](Self::into_parts).
#[derive(Clone, Debug)]
pub struct Level {
    pub(crate) world: World,
    pub(crate) names: Names,
    pub(crate) objects: Vec<Object>,
    pub(crate) script: Script,
    pub(crate) seconds: f64,
    pub(crate) fingerprint: u64,
}

impl Level {
    /// Reads a level file, and the files that it names from beside it.
    ///
    /// # Errors
    /// The file, the line and the cause of the first mistake.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Self::load_onto(&World::default(), path)
    }

    /// Like [`load`](Self::load), but onto a copy of `base`, as in [`parse_onto`](Self::parse_onto). A level can give characters
    /// the [moves](World::register_move) that `base` has.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_onto(base: &World, path: impl AsRef<Path>) -> Result<Self, LevelError> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let bytes = files::read_at_most(path, limits::MAX_LEVEL_BYTES);
        let bytes = bytes.map_err(|error| LevelError::new(&name, None, Problem::Unreadable(error)))?;
        Self::parse_onto(base, &name, bytes, files::beside(path))
    }

    /// Reads the text of a level that names no other file. Errors call it `name`.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse(name: &str, text: impl AsRef<[u8]>) -> Result<Self, LevelError> {
        Self::parse_with(name, text, |_| Err(io::Error::new(io::ErrorKind::NotFound, "this level has no folder")))
    }

    /// Reads the text of a level. `files` gives the bytes of each file that it needs, by its path relative to the level.
    ///
    /// Where files arrive asynchronously, fetch them first with [`LevelFiles`](crate::LevelFiles).
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse_with(
        name: &str,
        text: impl AsRef<[u8]>,
        files: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, LevelError> {
        Self::parse_onto(&World::default(), name, text, files)
    }

    /// Like [`parse_with`](Self::parse_with), but the level's world is a copy of `base` with the level added to it.
    ///
    /// Handles of `base` hold in the copy, and so do its tick rate and gravity unless the level gives its own. The
    /// script's times count from the present tick.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn parse_onto(
        base: &World,
        name: &str,
        text: impl AsRef<[u8]>,
        mut files: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, LevelError> {
        build::level(base.clone(), Source::decode(name, text.as_ref())?, &mut files)
    }

    /// Its world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its world, for input and changes of the game's own.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The names of its things.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Everything that it added to the world, named or not.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Its scripted input and edits.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// How long it asks to be played, in seconds.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// A checksum of its text and the files that it names, to tell whether two peers or a save have the same level.
    /// Line ends and a byte-order mark do not count.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Plays the script's cues for this tick and steps the world. Returns the cues that the world refused.
    pub fn step(&mut self) -> Vec<Refusal> {
        let refusals = self.script.play(&mut self.world);
        self.world.step();
        refusals
    }

    /// A save of its world as it is now, with its names and its fingerprint.
    pub fn save(&self) -> Save {
        Save::new(&self.world).with_names(self.names.clone()).with_level(self.fingerprint)
    }

    /// Takes it apart.
    pub fn into_parts(self) -> (World, Names, Script) {
        (self.world, self.names, self.script)
    }
}
