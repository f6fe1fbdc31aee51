//! Hosts and clients playing together.

#![allow(clippy::unwrap_used, clippy::panic)]

mod authority;
mod bad_input;
mod blocks;
mod crowds;
mod edits;
mod joining;
mod link;
mod moves;
mod parameters;
mod party;
#[cfg(feature = "quic")]
mod quic;
mod riding;
mod ships;
mod taking;
mod world;
