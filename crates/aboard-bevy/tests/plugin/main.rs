//! The plugin, headless. It is one binary because linking Bevy is slow.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod avian;
mod bodies;
mod cameras;
mod components;
mod drawing;
mod game;
mod input;
mod levels;
mod manual;
mod meshes;
mod moves;
mod origin;
mod queries;
mod reflection;
mod saves;
mod sessions;
mod voxels;
