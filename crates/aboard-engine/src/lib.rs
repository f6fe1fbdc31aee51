//! What the plugins for Bevy and Godot share: frames that the game moves, the game's writes to what is drawn, cameras, and the
//! floating origin. It serves those plugins, and is not part of the promised API.

mod affine;
mod camera;
mod drive;
mod origin;
mod relocation;
mod view;

pub use self::affine::{Decomposed, sheared};
pub use self::camera::{FirstPerson, Orbit, PITCH_LIMIT, ThirdPerson};
pub use self::drive::{Clock, Drive, TeleportLimits, When};
pub use self::origin::next_origin;
pub use self::relocation::{Relocation, Write};
pub use self::view::View;
