//! What the benchmarks share: scenes, the sides that play them, and timing.

pub mod heaps;
#[cfg(feature = "jolt")]
pub mod jolt;
pub mod ours;
pub mod rapier;
pub mod scene;
pub mod timing;
pub mod wander;

/// Any failure ends a benchmark with its message.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;
