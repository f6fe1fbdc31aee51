//! Segment against sphere or capsule.

use glam::DVec3;

use super::{Separation, between};

/// The nearest points of two segments, each given as a start and a length.
#[inline]
pub(super) fn nearest(a: DVec3, along_a: DVec3, b: DVec3, along_b: DVec3) -> (DVec3, DVec3) {
    let fraction = |reach: f64, squared: f64| if squared > 0.0 { (reach / squared).clamp(0.0, 1.0) } else { 0.0 };
    let offset = b - a;
    let skew = along_a.cross(along_b);
    // Begin where the lines are nearest; clamping each end in turn then settles the rest.
    let on_a = a + along_a * fraction(offset.cross(along_b).dot(skew), skew.length_squared());
    let on_b = b + along_b * fraction((on_a - b).dot(along_b), along_b.length_squared());
    (a + along_a * fraction((on_b - a).dot(along_a), along_a.length_squared()), on_b)
}

pub(super) fn separation(start: DVec3, axis: DVec3, base: DVec3, length: DVec3, radius: f64) -> Separation {
    let (own, point) = nearest(start, axis, base, length);
    let core = between(own, point).unwrap_or_else(|| {
        let sideways = || axis.try_normalize().or(length.try_normalize()).unwrap_or(DVec3::Y).any_orthonormal_vector();
        let skew = axis.cross(length);
        let normal = if skew.length_squared() > 1e-12 { skew.normalize() } else { sideways() };
        Separation { distance: 0.0, normal, point }
    });
    Separation { distance: core.distance - radius, normal: core.normal, point: point + core.normal * radius }
}
