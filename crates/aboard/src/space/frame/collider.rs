//! How movers meet the solids of a frame. They ask these, and never what kind of thing the frame is.

use glam::DVec3;

use super::{Drive, FrameNode, Frames, Span};
use crate::FrameId;
use crate::space::tolerances::TIPPING_RATE;

impl FrameNode {
    /// Whether it gives way to whatever presses on it, so that it is never the wall of a room.
    #[inline]
    pub fn is_loose(&self) -> bool {
        matches!(self.drive, Drive::Crate(_) | Drive::Character(_))
    }

    /// Whether contacts move it, so that it has a mass to compare with a mover's.
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        matches!(self.drive, Drive::Body)
    }

    /// Whether it is turning to a new up. Such a turn must neither carry nor fling a mover.
    #[inline]
    pub fn is_tipping(&self, tick_rate: f64) -> bool {
        let Span { from, to } = &self.relative_span;
        self.is_loose() && from.vector(DVec3::Y).distance(to.vector(DVec3::Y)) * tick_rate > TIPPING_RATE.to_radians()
    }
}

impl Frames {
    /// The innermost body that a frame is, or is on.
    #[inline]
    pub fn nearest_body(&self, frame: FrameId) -> Option<FrameId> {
        self.lineage(frame).find(|&id| self[id].is_dynamic())
    }

    /// Sweeps pass through a suspended frame and all that it carries. It lasts for a part of one tick.
    pub fn set_suspended(&mut self, id: FrameId, suspended: bool) {
        let was = std::mem::replace(&mut self[id].suspended, suspended);
        self.suspended_count = self.suspended_count + usize::from(suspended) - usize::from(was);
    }

    #[inline]
    pub fn is_suspended(&self, id: FrameId) -> bool {
        self.suspended_count > 0 && self.lineage(id).any(|id| self[id].suspended)
    }
}
