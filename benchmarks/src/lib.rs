//! What the benchmarks share: scenes, the two sides that play them, and timing.

pub mod heaps;
pub mod ours;
pub mod rapier;
pub mod scene;
pub mod timing;
pub mod wander;

/// Any failure ends a benchmark with its message.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
