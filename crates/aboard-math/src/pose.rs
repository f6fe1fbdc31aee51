//! Rigid transforms.

use std::ops::Mul;

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::{IntoRotation, IntoVector, rotation};

/// A position and a rotation: the rigid transform from local coordinates to those of a parent.
///
/// `parent * child` is the child's pose in the space that `parent` is given in. Equality is exact, except that
/// `q` and `-q` are the same rotation.
///
/// ```
/// use aboard_math::{Pose, Rotator};
///
/// let ship = Pose::new([1e9, 0.0, 0.0], Rotator::from_yaw(30.0));
/// let seat = Pose::new([0.0, 2.0, 0.0], Rotator::IDENTITY);
/// assert!((ship * seat).relative_to(ship).position.abs_diff_eq(seat.position, 1e-12));
/// ```
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pose {
    /// Where the local origin is, in metres.
    pub position: DVec3,
    /// How the local axes are turned. Every method expects unit length.
    pub rotation: DQuat,
}

impl Pose {
    /// At the origin and not turned.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY };

    /// A pose of the values as given: nothing is checked or normalised.
    #[inline]
    pub fn new(position: impl IntoVector, rotation: impl IntoRotation) -> Self {
        Self { position: position.into_vector(), rotation: rotation.into_rotation() }
    }

    /// At a position, and not turned.
    #[inline]
    pub fn at(position: impl IntoVector) -> Self {
        Self::new(position, DQuat::IDENTITY)
    }

    /// The pose that undoes this one.
    #[inline]
    #[must_use]
    pub fn inverse(self) -> Self {
        Self { position: self.inverse_vector(-self.position), rotation: self.rotation.conjugate() }
    }

    /// A local point in the parent's coordinates.
    #[inline]
    pub fn point(self, local: impl IntoVector) -> DVec3 {
        self.position + self.vector(local)
    }

    /// A local direction or velocity in the parent's axes.
    #[inline]
    pub fn vector(self, local: impl IntoVector) -> DVec3 {
        self.rotation * local.into_vector()
    }

    /// A point of the parent in local coordinates.
    #[inline]
    pub fn inverse_point(self, point: impl IntoVector) -> DVec3 {
        self.inverse_vector(point.into_vector() - self.position)
    }

    /// A direction or velocity of the parent in local axes.
    #[inline]
    pub fn inverse_vector(self, vector: impl IntoVector) -> DVec3 {
        self.rotation.conjugate() * vector.into_vector()
    }

    /// This pose as seen from `parent`, both being given in one space.
    ///
    /// It is `parent.inverse() * self`, but subtracts the positions first and so stays precise far from the origin.
    #[inline]
    #[must_use]
    pub fn relative_to(self, parent: Self) -> Self {
        Self {
            position: parent.inverse_point(self.position),
            rotation: rotation::relative(parent.rotation, self.rotation),
        }
    }

    /// The pose a fraction `t` of the way to `other`, along a straight line and the short arc.
    ///
    /// The ends are exact, and so is whatever the two poses have in common: a thing at rest does not shimmer.
    #[inline]
    #[must_use]
    pub fn blend(self, other: Self, t: f64) -> Self {
        let position = if t == 1.0 { other.position } else { self.position + (other.position - self.position) * t };
        Self { position, rotation: rotation::slerp(self.rotation, other.rotation, t) }
    }

    /// Whether no number is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }
}

impl Mul for Pose {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self { position: self.point(child.position), rotation: rotation::compose(self.rotation, child.rotation) }
    }
}

impl PartialEq for Pose {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && rotation::same(self.rotation, other.rotation)
    }
}
