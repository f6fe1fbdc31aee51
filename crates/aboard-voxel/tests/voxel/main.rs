//! The crate through its public API, against slow and obvious models.

#![allow(clippy::unwrap_used, clippy::panic)]

mod grids;
mod meshes;
mod rays;
mod saving;
mod support;
mod terrain;
mod vox;
mod vox_damage;
mod vox_file;
