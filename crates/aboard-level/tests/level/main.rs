//! Levels, glTF and saves, through the public API.
#![allow(clippy::unwrap_used, clippy::panic)]

mod compressed;
mod features;
mod fuzz;
mod gltf_file;
mod mistakes;
mod models;
mod moves;
mod saves;
mod scenes;
mod schema;
mod scripts;
mod support;
