//! Levels, glTF and saves for [`aboard`].
//!
//! A [`Level`] is a TOML file: a world, the [`Names`] of its things, and a [`Script`] of timed input and edits.
//!
//! ```
//! use aboard_level::Level;
//!
//! let text = r#"
//!     solid = [{ box = [20, 1, 20], position = [0, -0.5, 0] }]
//!     character = [{ name = "player" }]
//!     input = [{ who = "player", move = [1, 0, 0] }]
//! "#;
//! let mut level = Level::parse("example.toml", text)?;
//! let player = level.names().character("player").ok_or("no player")?;
//! for _ in 0..60 {
//!     level.step();
//! }
//! assert!(level.world().character(player)?.pose().position.x > 4.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Save`] is a whole world at one tick, and a [`Model`] is the triangles of a glTF file.

mod build;
mod draft;
mod error;
mod fetch;
mod files;
mod level;
pub mod limits;
mod model;
mod names;
mod save;
mod script;
mod text;

#[doc(hidden)]
pub use draft::Draft;
pub use error::{LevelError, Problem};
pub use fetch::LevelFiles;
pub use level::Level;
pub use model::{Model, ModelError, Triangles};
pub use names::Names;
pub use save::{Save, SaveError};
pub use script::{Cue, Playback, Refusal, Script};

/// The manual's code runs as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
#[doc = include_str!("../../../docs/saves.md")]
struct Manual;
