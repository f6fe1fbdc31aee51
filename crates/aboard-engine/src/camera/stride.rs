//! Takes the jolts of steps and crouching out of a camera's height.

use aboard::glam::DVec3;
use aboard::{CharacterRef, FrameId};

use super::eased;
use crate::View;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stride {
    /// The frame, the feet in it, and the height.
    last: Option<(FrameId, DVec3, f64)>,
    /// Metres that the camera is above where it belongs.
    lag: f64,
}

impl Stride {
    /// The metres above the feet of a point that is `below_top` under the top of the head.
    pub fn height(&mut self, view: &impl View, character: CharacterRef, below_top: f64, ease: (f64, f64)) -> f64 {
        let (alpha, frame, height) = (view.alpha(), character.frame(), character.height());
        let carrier = view.world().frame(frame).map(|frame| frame.pose_at(alpha)).unwrap_or_default();
        let feet = character.pose_at(alpha).relative_to(carrier);
        let limit = character.settings().step_height * 1.5;
        if let Some((old_frame, old_feet, old_height)) = self.last.replace((frame, feet.position, height)) {
            // Measured in the frame, so that a lift is no stair.
            let rise = (feet.position - old_feet).dot(feet.vector(DVec3::Y));
            let stepped = old_frame == frame && character.is_grounded() && rise.abs() <= limit;
            let bound = self.lag.abs().max(limit);
            self.lag = (self.lag - if stepped { rise } else { 0.0 }).clamp(-bound, bound) - (height - old_height);
        }
        self.lag *= 1.0 - eased(ease.0, ease.1);
        height - below_top + self.lag
    }
}
