//! A light body that tumbles is no ground. It would swing a rider into all that is near, with a force that it does not have.

use super::ride::DECK_RATIO;
use super::{Ride, Support};
use crate::FrameId;
use crate::space::frame::Moment;
use crate::space::tolerances::TUMBLING_RATE;

impl Ride<'_> {
    #[inline]
    pub(super) fn is_tumbling(&self, ground: &Support) -> bool {
        self.sweep.scene.stage.frames.nearest_body(ground.frame).is_some_and(|body| self.throws_off(body))
    }

    fn throws_off(&self, body: FrameId) -> bool {
        let (stage, frames) = (self.sweep.scene.stage, &self.sweep.scene.stage.frames);
        let (state, parent) = (frames[body].dynamic, frames[body].parent);
        if state.mass >= DECK_RATIO * self.config.mass {
            return false;
        }
        // A craft takes its passengers' up along as it rolls.
        let is_craft = self.rider.is_passenger_of(body, self.field.source, stage);
        let up = frames.pose_in(self.rider.frame, parent, Moment::END).vector(self.sweep.up);
        !is_craft && state.spin.cross(up).length() > TUMBLING_RATE.to_radians()
    }
}
