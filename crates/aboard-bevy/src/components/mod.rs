//! The components that stand for things in the world.

mod body;
mod character;
mod controls;
mod crates;
mod field;
mod frame;
mod motion;
mod seat;
mod shape;
mod solid;
mod spawner;
mod status;
mod volume;

pub use self::body::{Assist, Body, Ship};
pub use self::character::{Character, Facing};
pub(crate) use self::controls::send_controls;
pub use self::controls::{Controls, Space};
pub use self::crates::Crate;
pub use self::field::{Field, Law};
pub use self::frame::Frame;
pub use self::motion::{Ends, Keyframes, Motion, MotionPath, OnCrush, Sway};
pub(crate) use self::motion::{apply_motions, stop_motion};
pub use self::seat::Seat;
pub(crate) use self::shape::watch_meshes;
pub use self::shape::{Blocks, Shape, Triangles};
pub use self::solid::Solid;
pub use self::spawner::Spawner;
pub(crate) use self::status::publish_status;
pub use self::status::{CharacterState, CharacterStatus};
pub use self::volume::{Role, Volume};
