//! What host and client both do: send each other a timeline of samples and notes, and play it back evenly.
//!
//! A *sample* is one thing's pose at one tick; losing one is harmless. A *note* is anything that must arrive once and in
//! order; a tick's notes travel as a *batch*. Nothing here knows what either means.

mod bits;
mod channel;
mod codec;
mod connection;
mod journal;
mod outbox;
mod playhead;
mod receipt;
mod schedule;
mod track;

pub(crate) use channel::{Arrival, Channel, Limits};
pub use connection::Traffic;
pub(crate) use connection::{Connection, MAX_TICK};
pub(crate) use track::{CHANNELS, Key, Moment, Tag, Tracks, Values};
