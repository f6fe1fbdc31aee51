//! Hosts and clients playing together.

#![allow(clippy::unwrap_used, clippy::panic)]

mod authority;
mod bad_input;
mod blocks;
mod boarders;
mod conformance;
mod crowds;
mod data;
mod edits;
mod fleet;
mod gear;
mod joining;
mod link;
mod moves;
mod parameters;
mod party;
#[cfg(feature = "quic")]
mod quic;
mod riding;
mod sessions;
mod ships;
mod taking;
#[cfg(feature = "quic")]
mod wire;
mod world;
