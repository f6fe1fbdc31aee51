//! Segment against a cylinder about the origin.

use glam::DVec3;

use super::{Separation, between};

/// Halvings that pin the nearest point to a part in 1e13 of the segment.
const HALVINGS: usize = 44;

pub(super) struct Cylinder {
    pub along: DVec3,
    pub half_height: f64,
    pub radius: f64,
}

impl Cylinder {
    #[inline]
    pub fn separation(&self, start: DVec3, axis: DVec3) -> Separation {
        let foot = self.nearest_to(start);
        if (start - foot).dot(axis) >= 0.0 {
            return between(start, foot).unwrap_or_else(|| self.inside(start, axis, foot));
        }
        let nearest = start + axis * self.nearest_fraction(start, axis);
        between(nearest, self.nearest_to(nearest)).unwrap_or_else(|| self.inside(start, axis, nearest))
    }

    #[inline]
    fn nearest_to(&self, point: DVec3) -> DVec3 {
        let level = point.dot(self.along);
        let outward = (point - self.along * level).clamp_length_max(self.radius);
        outward + self.along * level.clamp(-self.half_height, self.half_height)
    }

    fn nearest_fraction(&self, start: DVec3, axis: DVec3) -> f64 {
        if axis.cross(self.along).length_squared() < 1e-20 {
            // Upright beside an upright cylinder: the first point that is level with it.
            let level = start.dot(self.along);
            let gap = level.clamp(-self.half_height, self.half_height) - level;
            return (gap / axis.dot(self.along)).clamp(0.0, 1.0);
        }
        // Against the rim the closed form is a quartic; the slope only rises, so halving is surer.
        let leads_nearer = |fraction: f64| {
            let point = start + axis * fraction;
            (point - self.nearest_to(point)).dot(axis) < 0.0
        };
        if leads_nearer(1.0) {
            return 1.0;
        }
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..HALVINGS {
            let middle = (low + high) / 2.0;
            if leads_nearer(middle) { low = middle } else { high = middle }
        }
        high
    }

    /// The shorter way out: through a cap, or through the side.
    #[cold]
    fn inside(&self, start: DVec3, axis: DVec3, point: DVec3) -> Separation {
        let middle = start + axis / 2.0;
        let level = middle.dot(self.along);
        let cap = level.abs() - axis.dot(self.along).abs() / 2.0 - self.half_height;
        let (from, across) = (start - self.along * start.dot(self.along), axis - self.along * axis.dot(self.along));
        let (nearest, _) = super::round::nearest(from, across, DVec3::ZERO, DVec3::ZERO);
        let (outward, reach) = if nearest.length() > 1e-6 {
            nearest.normalize_and_length()
        } else {
            let skew = self.along.cross(across);
            (if skew.length() > 1e-6 { skew.normalize() } else { self.along.any_orthonormal_vector() }, 0.0)
        };
        if cap >= reach - self.radius {
            Separation { distance: cap, normal: self.along * 1.0_f64.copysign(level), point }
        } else {
            Separation { distance: reach - self.radius, normal: outward, point }
        }
    }
}
