//! Places on meshes, and the links between those that no floor joins.

use glam::{DVec2, DVec3, IVec2};
use serde::{Deserialize, Serialize};

use super::MeshId;

/// Metres that waiting for a lift counts for.
pub(super) const WAIT: f64 = 20.0;

/// How a walker gets from one place to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Passage {
    /// On foot, or swimming.
    Walk,
    /// Up a ledge, over a rail or across a gap.
    Jump,
    /// By walking off an edge.
    Drop,
    /// Up or down a ladder.
    Climb,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub mesh: MeshId,
    pub(super) tile: IVec2,
    pub(super) rect: u16,
    /// In the mesh's chart.
    pub point: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub from: Site,
    pub to: Site,
    /// The unit direction that it leaves in.
    pub outward: DVec2,
    /// Metres on the level, and up.
    pub length: f64,
    pub rise: f64,
    pub passage: Passage,
    /// It is there only when a frame has come further along its motion.
    pub waits: bool,
}

impl Link {
    /// In metres of walking.
    pub(super) fn cost(&self) -> f64 {
        let effort = match self.passage {
            Passage::Walk => 0.2,
            Passage::Drop => 1.0 - self.rise / 2.0,
            Passage::Jump => 3.0 + self.length,
            Passage::Climb => 1.0 + 2.0 * self.rise.abs(),
        };
        self.length + effort + if self.waits { WAIT } else { 0.0 }
    }
}
