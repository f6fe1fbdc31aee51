//! Collision layers.

use serde::{Deserialize, Serialize};

/// A set of up to 32 layers, one a bit. A thing is *in* some layers and has a *mask* of those that it meets.
///
/// What a level calls layer `n` is `Layers(1 << (n - 1))`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[doc(alias = "collision groups", alias = "LayerMask", alias = "collision channel")]
pub struct Layers(pub u32);

impl Layers {
    /// Every layer: the default mask.
    pub const ALL: Self = Self(u32::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);
    /// The lowest bit, which everything is in by default.
    pub const FIRST: Self = Self(1);

    /// Whether the two sets share a layer.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitAnd for Layers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl std::ops::Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}
