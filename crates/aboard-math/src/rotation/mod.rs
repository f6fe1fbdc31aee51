//! Building, blending and measuring rotations. Angles are degrees, positive by the right-hand rule.
//!
//! Arguments take any form of [rotation](crate::IntoRotation) or [vector](crate::IntoVector). Quaternions must have
//! unit length, and their sign never changes the rotation or angle that comes out. Nothing here panics.
//!
//! ```
//! use aboard_math::{Rotator, rotation};
//!
//! let target = rotation::look_along([-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]).unwrap();
//! let turret = rotation::turn_toward(Rotator::IDENTITY, target, 30.0);
//! assert!((rotation::twist_angle(turret, [0.0, 1.0, 0.0]) - 30.0).abs() < 1e-12);
//! ```

mod algebra;
mod blend;
mod build;
mod measure;

pub use algebra::{canonical, compose, relative, same};
pub use blend::{nlerp, slerp, turn_toward};
pub use build::{about, between, from_matrix, from_turn, look_along};
pub use measure::{angle_between, signed_angle, swing_twist, to_turn, twist_angle};
