//! Hosts and clients playing together.

#![allow(clippy::unwrap_used, clippy::panic)]

mod link;
#[cfg(feature = "quic")]
mod quic;
