//! The tree of frames: definitions, scripted motion, attachment and the poses derived from them.

mod attachments;
mod collider;
mod definition;
mod keyframes;
mod loads;
mod motion;
mod node;
mod script;
mod span;
mod transform;
mod tree;

pub use self::definition::{Absolute, Frame};
pub use self::keyframes::Ends;
pub(crate) use self::loads::Carry;
pub use self::motion::{Motion, MotionParts, Sway};
pub(crate) use self::node::{Drive, DynamicState, FrameNode, Moment, Span, Trajectory, Twist};
pub(crate) use self::script::{MAX_PLAY_SPEED, Script};
pub use self::script::{OnCrush, Playhead};
pub(crate) use self::transform::Transform;
pub(crate) use self::tree::Frames;
