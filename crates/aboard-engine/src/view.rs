//! The world as it is on the screen.

use aboard::{FrameId, Pose, World};

/// A frame that the game moves is drawn by the engine, ahead of where the ticks have it. Whatever rides it is shown with it.
pub trait View {
    /// The world that is shown.
    fn world(&self) -> &World;

    /// How far through the last tick the picture is.
    fn alpha(&self) -> f64;

    /// Where something in `frame` is seen, which the core draws at `pose`.
    fn shown(&self, frame: FrameId, pose: Pose) -> Pose;

    /// Where a frame is seen.
    fn shown_frame(&self, frame: FrameId) -> Option<Pose> {
        Some(self.shown(frame, self.world().frame(frame).ok()?.pose_at(self.alpha())))
    }
}
