//! The moves that a game has registered, by name, and their states as bytes.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::space::check;
use crate::{Error, Move, Step};

/// The most bytes in one move's state.
const MAX_STATE_BYTES: usize = 1024;

/// The [`Move`]s that a world knows, by name. From [`World::moves`](crate::World::moves). Clones share them.
#[derive(Clone, Default)]
pub struct Moves(Vec<(Arc<str>, Arc<dyn AnyMove>)>);

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl Moves {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a move, or replaces the one of that name.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless the name has 1 to 256 bytes.
    pub fn register(&mut self, name: &str, rule: impl Move) -> Result<(), Error> {
        check::text("name", name)?;
        self.0.retain(|(known, _)| &**known != name);
        self.0.push((name.into(), Arc::new(rule)));
        Ok(())
    }

    /// Their names.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.iter().map(|(name, _)| &**name)
    }

    /// Takes those of `other` that it has no move of the same name for.
    pub(crate) fn add_missing(&mut self, other: &Self) {
        for entry in &other.0 {
            if self.find(&entry.0).is_err() {
                self.0.push(entry.clone());
            }
        }
    }

    pub(crate) fn find(&self, name: &str) -> Result<&dyn AnyMove, Error> {
        let found = self.0.iter().find(|(known, _)| &**known == name);
        found.map(|(_, rule)| &**rule).ok_or_else(|| Error::UnknownMove(name.into()))
    }
}

/// A move whose state is bytes.
pub(crate) trait AnyMove: Send + Sync {
    /// Runs the step's phase. True if the move is under way after it. After an error the state is as it was.
    fn run(&self, name: &str, state: &mut Vec<u8>, step: &mut Step) -> Result<bool, Error>;

    fn check(&self, name: &str, state: &[u8]) -> Result<(), Error>;
}

impl<M: Move> AnyMove for M {
    fn run(&self, name: &str, bytes: &mut Vec<u8>, step: &mut Step) -> Result<bool, Error> {
        let before: M::State = decode_state(name, bytes)?;
        let mut state = before.clone();
        let goes_on = step.run(self, &mut state)?;
        if state != before {
            encode_state(name, &state, bytes)?;
        }
        Ok(goes_on)
    }

    fn check(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        check::count("a move's state", bytes.len(), 0, MAX_STATE_BYTES)?;
        decode_state::<M::State>(name, bytes).map(drop)
    }
}

/// No bytes are the default state.
pub(crate) fn decode_state<T: Default + DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, Error> {
    if bytes.is_empty() {
        return Ok(T::default());
    }
    ciborium::from_reader_with_buffer(bytes, &mut [0; MAX_STATE_BYTES]).map_err(|error| {
        let cause =
            if let ciborium::de::Error::Semantic(_, cause) = error { cause } else { "it is damaged".to_owned() };
        Error::MoveState { name: name.into(), cause }
    })
}

/// After an error the bytes are as they were.
pub(crate) fn encode_state<T: Serialize>(name: &str, state: &T, bytes: &mut Vec<u8>) -> Result<(), Error> {
    let mut buffer = [0; MAX_STATE_BYTES];
    let mut unused = &mut buffer[..];
    ciborium::into_writer(state, &mut unused).map_err(|error| {
        let cause = match error {
            ciborium::ser::Error::Value(cause) => cause,
            ciborium::ser::Error::Io(_) => format!("it is over {MAX_STATE_BYTES} bytes"),
        };
        Error::MoveState { name: name.into(), cause }
    })?;
    let length = MAX_STATE_BYTES - unused.len();
    bytes.clear();
    bytes.extend_from_slice(&buffer[..length]);
    Ok(())
}
