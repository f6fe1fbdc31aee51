//! The components that stand for things in the world.

#[cfg(feature = "bodies")]
mod body;
mod character;
mod controls;
mod crates;
mod field;
mod frame;
mod joint;
#[cfg(feature = "meshes")]
mod meshes;
mod motion;
mod seat;
mod shape;
#[cfg(feature = "bodies")]
mod ship;
mod solid;
mod spawner;
mod status;
mod steering;
mod volume;

#[cfg(feature = "bodies")]
pub use self::body::Body;
pub use self::character::{Character, Facing};
pub use self::controls::{Controls, Space};
pub(crate) use self::controls::{drop_presses, release_controls, send_controls};
pub use self::crates::Crate;
pub use self::field::{Field, Law};
pub use self::frame::Frame;
pub use self::joint::{Joint, JointKind, Motor};
#[cfg(feature = "meshes")]
pub(crate) use self::meshes::watch_meshes;
pub use self::motion::{Ends, Keyframes, Motion, MotionPath, OnCrush, Sway};
pub use self::seat::Seat;
pub(crate) use self::shape::BuiltShapes;
pub use self::shape::{Blocks, Shape, Triangles};
#[cfg(feature = "bodies")]
pub use self::ship::{Assist, Fin, Ship, Thruster};
pub use self::solid::Solid;
pub use self::spawner::Spawner;
pub(crate) use self::status::publish_status;
pub use self::status::{CharacterState, CharacterStatus};
pub use self::steering::{Steering, SteeringGoal, SteeringProgress};
pub(crate) use self::steering::{add_steering, release_steering, send_steering};
pub use self::volume::{Role, Volume, Wave};
