use glam::IVec3;
use serde::{Deserialize, Serialize};

/// A side of a cell, named by the way it looks. `PosY` is the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Face {
    /// Toward -X.
    NegX,
    /// Toward +X.
    PosX,
    /// The bottom.
    NegY,
    /// The top.
    PosY,
    /// Toward -Z.
    NegZ,
    /// Toward +Z.
    PosZ,
}

impl Face {
    /// All six, in the order of their declaration.
    pub const ALL: [Self; 6] = [Self::NegX, Self::PosX, Self::NegY, Self::PosY, Self::NegZ, Self::PosZ];

    /// The step from a cell to its neighbour behind this face.
    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis()] * if self.is_positive() { 1 } else { -1 }
    }

    pub(crate) fn new(axis: usize, positive: bool) -> Self {
        Self::ALL[axis * 2 + usize::from(positive)]
    }

    pub(crate) fn axis(self) -> usize {
        self as usize / 2
    }

    pub(crate) fn is_positive(self) -> bool {
        self as usize % 2 == 1
    }
}
