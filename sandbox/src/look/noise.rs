//! Repeatable scatter for textures and scenery.

use std::hash::{BuildHasher, Hash};

use bevy::platform::hash::FixedHasher;

/// A number in `0..1` that depends only on `key`.
pub fn scatter(key: impl Hash) -> f32 {
    // One round leaves neighbouring keys in visible stripes.
    let bits = FixedHasher.hash_one(FixedHasher.hash_one(key));
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// A number in `low..high` that depends only on `key`.
pub fn between(low: f32, high: f32, key: impl Hash) -> f32 {
    low + (high - low) * scatter(key)
}
