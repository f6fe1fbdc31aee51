//! The moves that every character has. They use only the public API: `tests/built_in.rs` builds these same files
//! outside the crate.

pub mod air_jump;
pub mod custom;
pub mod ladder;
pub mod mantle;
pub mod swim;
pub mod wall_jump;
