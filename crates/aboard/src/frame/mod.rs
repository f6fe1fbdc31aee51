//! The tree of frames: definitions, scripted motion, attachment and the poses derived from them.

mod attach;
mod definition;
mod edit;
mod keyframes;
mod motion;
mod node;
mod playback;
mod script;
mod span;
mod transform;
mod tree;
mod view;

pub use self::attach::Keep;
pub use self::definition::{Absolute, Frame};
pub use self::edit::FrameMut;
pub use self::keyframes::Ends;
pub use self::motion::Motion;
pub(crate) use self::node::{Bearing, Drive, FrameNode, Moment, Span, Trajectory, Twist};
pub use self::script::{OnCrush, Playhead};
pub(crate) use self::transform::Transform;
pub(crate) use self::tree::Frames;
pub use self::view::FrameRef;
