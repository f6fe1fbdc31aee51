//! The `aboard` command, run as a user runs it.
#![allow(clippy::unwrap_used, clippy::panic)]

mod run;
mod support;
mod tour;
