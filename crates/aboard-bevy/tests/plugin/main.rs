//! The plugin, headless. It is one binary because linking Bevy is slow.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod animation;
mod avian;
mod bodies;
mod cameras;
mod commands;
mod components;
mod data;
mod disabled;
mod drawing;
mod driven;
mod edits;
mod game;
mod gear;
mod input;
mod levels;
mod manual;
mod meshes;
mod moves;
mod observers;
mod origin;
mod pauses;
mod queries;
mod random;
mod reflection;
mod riders;
mod saves;
mod scales;
mod sessions;
mod steering;
mod voxels;
