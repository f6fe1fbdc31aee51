//! The world, through its public API.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a test fails by panicking")]

mod bodies;
mod chasers;
mod crates;
mod data;
mod frames;
mod game;
mod gravity;
mod movement;
mod moves;
mod support;
mod voxels;
mod ways;
mod yard;
