//! Yaw, pitch and roll.

use glam::{DMat3, DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::IntoRotation;
use crate::degrees::{atan2, sin_cos, wind_toward, wrap};

/// Degrees from a pole within which rounding, not the rotation, would decide how yaw and roll share their one axis.
const POLE_WIDTH: f64 = 1e-8;

/// A rotation for people: the matrix `Ry(yaw) Rx(pitch) Rz(roll)`, in degrees.
///
/// Angles have no limits and are kept as given. `==` compares the angles, so yaw 0 differs from yaw 360; to compare
/// rotations use [`rotation::angle_between`](crate::rotation::angle_between). In a file each angle defaults to 0.
///
/// ```
/// use aboard_math::{Rotator, glam::DVec3};
///
/// let left = Rotator::from_yaw(90.0);
/// assert!(left.forward().abs_diff_eq(DVec3::NEG_X, 1e-15));
/// assert!((Rotator::from_rotation(left.to_quat()).yaw - 90.0).abs() < 1e-12);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rotator {
    /// Degrees about +Y; positive turns left.
    pub yaw: f64,
    /// Degrees about +X; positive looks up.
    pub pitch: f64,
    /// Degrees about +Z; positive lifts the right side.
    pub roll: f64,
}

impl Rotator {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(0.0, 0.0, 0.0);

    /// A rotator of three angles in degrees.
    pub const fn new(yaw: f64, pitch: f64, roll: f64) -> Self {
        Self { yaw, pitch, roll }
    }

    /// Turned left by `degrees`.
    pub const fn from_yaw(degrees: f64) -> Self {
        Self::new(degrees, 0.0, 0.0)
    }

    /// Looking up by `degrees`.
    pub const fn from_pitch(degrees: f64) -> Self {
        Self::new(0.0, degrees, 0.0)
    }

    /// With the right side lifted by `degrees`.
    pub const fn from_roll(degrees: f64) -> Self {
        Self::new(0.0, 0.0, degrees)
    }

    /// The angles of any rotation: yaw and roll in (-180, 180], pitch in [-90, 90], and roll 0 when looking straight
    /// up or down. A `Rotator` is returned as it is. A quaternion need not have unit length; a zero one gives NaN.
    pub fn from_rotation(rotation: impl IntoRotation) -> Self {
        rotation.as_rotator().unwrap_or_else(|| Self::from_quat(rotation.into_rotation()))
    }

    /// The angles of a pure rotation matrix, in the ranges of [`from_rotation`](Self::from_rotation).
    pub fn from_matrix(matrix: DMat3) -> Self {
        Self::from_rotation(matrix)
    }

    fn from_quat(quat: DQuat) -> Self {
        let [x, y, z, w] = (quat / quat.length()).to_array();
        // These two points lie at the angles (yaw - roll) / 2 and (yaw + roll) / 2. Each shrinks to nothing only at
        // the pole where its angle stops mattering, so no precision is lost there as it is with an arcsine.
        let difference = DVec2::new(w + x, y - z);
        let sum = DVec2::new(w - x, y + z);
        let half_difference = atan2(difference.y, difference.x);
        let half_sum = atan2(sum.y, sum.x);
        let pitch = atan2(2.0 * (w * x - y * z), difference.length() * sum.length()) + 0.0;
        if 90.0 - pitch.abs() <= POLE_WIDTH {
            let half_yaw = if pitch > 0.0 { half_difference } else { half_sum };
            return Self::new(wrap(2.0 * half_yaw), pitch, 0.0);
        }
        Self::new(wrap(half_sum + half_difference), pitch, wrap(half_sum - half_difference))
    }

    /// The unit quaternion.
    #[inline]
    pub fn to_quat(self) -> DQuat {
        let [(sy, cy), (sp, cp), (sr, cr)] = [self.yaw, self.pitch, self.roll].map(|angle| sin_cos(0.5 * angle));
        DQuat::from_xyzw(
            cy * sp * cr + sy * cp * sr,
            sy * cp * cr - cy * sp * sr,
            cy * cp * sr - sy * sp * cr,
            cy * cp * cr + sy * sp * sr,
        )
    }

    /// The matrix `M` that turns a vector as `M * v`.
    pub fn to_matrix(self) -> DMat3 {
        DMat3::from_quat(self.to_quat())
    }

    /// Where the rotation sends -Z.
    pub fn forward(self) -> DVec3 {
        self.to_quat() * DVec3::NEG_Z
    }

    /// Where the rotation sends +X.
    pub fn right(self) -> DVec3 {
        self.to_quat() * DVec3::X
    }

    /// Where the rotation sends +Y.
    pub fn up(self) -> DVec3 {
        self.to_quat() * DVec3::Y
    }

    /// Whether no angle is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.yaw.is_finite() && self.pitch.is_finite() && self.roll.is_finite()
    }

    /// Of all rotators for this rotation, the one whose angles are nearest to `previous`.
    ///
    /// Fed its own last answer, it counts whole turns and lets pitch run on over a pole, so that a camera or an
    /// inspector sees no jump.
    ///
    /// ```
    /// use aboard_math::Rotator;
    ///
    /// let over_the_pole = Rotator::new(180.0, 89.0, 180.0);
    /// assert_eq!(over_the_pole.nearest_to(Rotator::new(720.0, 89.0, 0.0)), Rotator::new(720.0, 91.0, 0.0));
    /// ```
    #[must_use]
    pub fn nearest_to(self, previous: Self) -> Self {
        let pitch = wrap(self.pitch);
        if (pitch.abs() - 90.0).abs() <= POLE_WIDTH {
            // Only yaw - roll (looking up) or yaw + roll (looking down) is fixed: each takes half of its change.
            let sign = -pitch.signum();
            let share = 0.5 * wrap((self.yaw - previous.yaw) + sign * (self.roll - previous.roll));
            let pitch = wind_toward(self.pitch, previous.pitch);
            return Self::new(previous.yaw + share, pitch, previous.roll + sign * share);
        }
        let direct = self.wound_toward(previous);
        let flipped = Self::new(self.yaw + 180.0, 180.0 - self.pitch, self.roll + 180.0).wound_toward(previous);
        if flipped.distance_squared(previous) < direct.distance_squared(previous) { flipped } else { direct }
    }

    fn wound_toward(self, target: Self) -> Self {
        Self::new(
            wind_toward(self.yaw, target.yaw),
            wind_toward(self.pitch, target.pitch),
            wind_toward(self.roll, target.roll),
        )
    }

    fn distance_squared(self, other: Self) -> f64 {
        DVec3::new(self.yaw - other.yaw, self.pitch - other.pitch, self.roll - other.roll).length_squared()
    }
}

impl From<Rotator> for DQuat {
    fn from(rotator: Rotator) -> Self {
        rotator.to_quat()
    }
}

impl From<DQuat> for Rotator {
    fn from(quat: DQuat) -> Self {
        Self::from_quat(quat)
    }
}
