//! What all the riders of one frame would each find out for themselves in a tick.

use glam::DVec3;

use super::Scene;
use crate::FrameId;
use crate::collision::{Aabb, Bounds, swept_bounds};
use crate::frame::Moment;
use crate::zone::{Pull, Role};

/// Metres around a frame's solids that are searched for other frames: more than a usual rider's height.
pub(crate) const SURROUNDINGS: f64 = 2.5;

#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    /// Gravity and up, if they are the same all over the frame.
    pub even_pull: Option<(Pull, DVec3)>,
    /// No other frame's solids come into this region of it.
    pub vacant: Aabb,
    /// Nothing moves against the frame within its surroundings, and no edit or water can wake a rider.
    pub calm: bool,
}

impl Scene<'_> {
    /// Only while the characters move, when nothing else does.
    #[inline]
    pub fn outlook(&self, frame: FrameId) -> Option<&Outlook> {
        Some(self.index.outlook_slot(frame)?.get_or_init(|| self.look_out(frame)))
    }

    fn look_out(&self, frame: FrameId) -> Outlook {
        let (stage, pull) = (self.stage, self.world_pull(frame));
        let even_pull = pull.up().filter(|_| stage.fields.is_empty()).map(|up| (pull, up));
        let Some(own) = stage.solids.of(frame) else {
            return Outlook { even_pull, vacant: Aabb::new_invalid(), calm: false };
        };
        let around = own.bounds.padded(SURROUNDINGS);
        let (swept, mut alone, mut still) = (swept_bounds(&stage.frames[frame], &around), true, true);
        self.index.visit_frames(
            stage,
            Moment::END,
            |bounds| bounds.overlaps(&swept),
            |other| {
                alone &= other == frame;
                still &= stage.frames.move_together(other, frame);
            },
        );
        let calm = still && !stage.disturbed && !self.index.has(Role::Water);
        Outlook { even_pull, vacant: if alone { around } else { Aabb::new_invalid() }, calm }
    }
}
