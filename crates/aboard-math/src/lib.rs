//! Poses and rotations for `aboard`.
//!
//! Axes are right-handed: +X right, +Y up, -Z forward. Lengths are metres and angles are degrees. `q` and `-q` are
//! one rotation everywhere. Trigonometry comes from `libm`, so results do not depend on the platform's C library.
//!
//! ```
//! use aboard_math::{Pose, Rotator, glam::DVec3};
//!
//! let ship = Pose::new([100.0, 0.0, 0.0], Rotator::from_yaw(90.0));
//! let bow = ship.point(DVec3::new(0.0, 0.0, -10.0));
//! assert!(bow.abs_diff_eq(DVec3::new(90.0, 0.0, 0.0), 1e-12));
//! ```

mod convert;
mod degrees;
mod engine;
mod pose;
pub mod rotation;
mod rotator;

pub use convert::{IntoRotation, IntoVector};
pub use engine::Engine;
pub use glam;
pub use pose::Pose;
pub use rotator::Rotator;
