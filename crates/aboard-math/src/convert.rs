//! The types that arguments accept as vectors and rotations.

use glam::{DMat3, DQuat, DVec3, Mat3, Quat, Vec3, Vec3A};

use crate::Rotator;

mod sealed {
    pub trait Vector {}
    pub trait Rotation {}
}

/// A vector as any engine holds it: `DVec3`, `Vec3`, `Vec3A`, `[f32; 3]` or `[f64; 3]`.
pub trait IntoVector: sealed::Vector {
    /// The same three numbers, unchecked.
    fn into_vector(self) -> DVec3;
}

/// A rotation in any form: a [`Rotator`], `DQuat`, `Quat`, `[f32; 4]` or `[f64; 4]` (x, y, z, w), `DMat3` or `Mat3`.
///
/// A matrix must be a pure rotation; [`rotation::from_matrix`](crate::rotation::from_matrix) checks one that may not be.
pub trait IntoRotation: sealed::Rotation {
    /// The quaternion, neither checked nor normalised, so that the receiver can name a bad value.
    fn into_rotation(self) -> DQuat;

    /// The angles as they were given, if this is a [`Rotator`]. A quaternion cannot remember a yaw of 720.
    fn as_rotator(&self) -> Option<Rotator> {
        None
    }
}

macro_rules! conversions {
    ($public:ident: $seal:ident, fn $method:ident -> $target:ty { $($source:ty => |$value:ident| $body:expr,)* }) => {$(
        impl sealed::$seal for $source {}

        impl $public for $source {
            #[inline]
            fn $method(self) -> $target {
                let $value = self;
                $body
            }
        }
    )*};
}

conversions!(IntoVector: Vector, fn into_vector -> DVec3 {
    DVec3 => |vector| vector,
    Vec3 => |vector| vector.as_dvec3(),
    Vec3A => |vector| vector.as_dvec3(),
    [f64; 3] => |xyz| DVec3::from_array(xyz),
    [f32; 3] => |xyz| Vec3::from_array(xyz).as_dvec3(),
});

conversions!(IntoRotation: Rotation, fn into_rotation -> DQuat {
    DQuat => |quat| quat,
    Quat => |quat| quat.as_dquat(),
    [f64; 4] => |xyzw| DQuat::from_array(xyzw),
    [f32; 4] => |xyzw| Quat::from_array(xyzw).as_dquat(),
    DMat3 => |matrix| DQuat::from_mat3(&matrix),
    Mat3 => |matrix| DQuat::from_mat3(&matrix.as_dmat3()),
});

impl sealed::Rotation for Rotator {}

impl IntoRotation for Rotator {
    #[inline]
    fn into_rotation(self) -> DQuat {
        self.to_quat()
    }

    #[inline]
    fn as_rotator(&self) -> Option<Rotator> {
        Some(*self)
    }
}
