//! Angles and parts of rotations.

use glam::{DQuat, DVec3};

use super::build::from_parts;
use super::{canonical, relative};
use crate::degrees::{atan2, wrap};
use crate::{IntoRotation, IntoVector};

/// A part of a unit vector or quaternion shorter than this is rounding, and points nowhere.
const NEGLIGIBLE: f64 = 1e-14;

/// The axis of a rotation times its angle, from 0 to 180 degrees: the inverse of [`from_turn`](super::from_turn).
///
/// It is precise for tiny angles, and exactly zero for the identity.
#[inline]
pub fn to_turn(rotation: impl IntoRotation) -> DVec3 {
    let q = canonical(rotation);
    let sin = q.xyz().length();
    if sin == 0.0 { DVec3::ZERO } else { q.xyz() * (2.0 * atan2(sin, q.w) / sin) }
}

/// The angle of the short arc from `a` to `b`, from 0 to 180 degrees.
#[inline]
pub fn angle_between(a: impl IntoRotation, b: impl IntoRotation) -> f64 {
    let arc = relative(a, b);
    2.0 * atan2(arc.xyz().length(), arc.w.abs())
}

/// The degrees about `axis`, in (-180, 180], from one vector to another as seen along that axis.
///
/// Lengths do not matter. The angle is 0 if any of the three is zero, or if a vector lies along the axis.
#[inline]
pub fn signed_angle(from: impl IntoVector, to: impl IntoVector, axis: impl IntoVector) -> f64 {
    let axis = axis.into_vector();
    // Crossing with the axis flattens both vectors, and turns them by the same quarter turn.
    let flatten = |vector: DVec3| {
        let flat = axis.cross(vector);
        let rounding = NEGLIGIBLE * NEGLIGIBLE * axis.length_squared() * vector.length_squared();
        if flat.length_squared() <= rounding && rounding.is_finite() { None } else { Some(flat) }
    };
    match (flatten(from.into_vector()), flatten(to.into_vector())) {
        (Some(from), Some(to)) => wrap(atan2(from.cross(to).dot(axis), from.dot(to) * axis.length())),
        _ => 0.0,
    }
}

/// The degrees, in (-180, 180], of the twist that [`swing_twist`] finds: how far a rotation turns about `axis`.
#[inline]
pub fn twist_angle(rotation: impl IntoRotation, axis: impl IntoVector) -> f64 {
    half_twist(canonical(rotation), axis.into_vector()).map_or(0.0, |(_, sin, cos)| wrap(2.0 * atan2(sin, cos)))
}

/// Splits a rotation into `(swing, twist)` with `rotation = swing * twist`: a twist about `axis`, then the smallest
/// swing that takes the axis where the rotation does.
///
/// The axis may have any length. If it is zero, or the rotation turns it right over, the twist is the identity.
#[inline]
pub fn swing_twist(rotation: impl IntoRotation, axis: impl IntoVector) -> (DQuat, DQuat) {
    let q = rotation.into_rotation();
    let twist = half_twist(canonical(q), axis.into_vector())
        .map_or(DQuat::IDENTITY, |(axis, sin, cos)| from_parts(axis * sin, cos) / (sin * sin + cos * cos).sqrt());
    (q * twist.conjugate(), twist)
}

/// The unit axis, and the sine and cosine of half the twist times a common factor, where the twist is defined.
#[inline]
fn half_twist(q: DQuat, axis: DVec3) -> Option<(DVec3, f64, f64)> {
    let length = axis.length();
    let axis = axis / length;
    let sin = q.xyz().dot(axis);
    let undefined = length == 0.0 || (sin.abs() < NEGLIGIBLE && q.w.abs() < NEGLIGIBLE);
    (!undefined).then_some((axis, sin, q.w))
}
