//! Levels, glTF and saves, through the public API.
#![allow(clippy::unwrap_used, clippy::panic)]

mod gltf_file;
mod models;
