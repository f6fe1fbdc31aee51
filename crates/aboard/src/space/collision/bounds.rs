//! Axis-aligned bounds, still and swept.

use aboard_math::Pose;
use glam::{DAffine3, DMat3, DVec3};
pub(crate) use parry3d_f64::bounding_volume::Aabb;

/// What Parry's box lacks, and branch-free tests for the hot loops.
pub(crate) trait Bounds: Sized {
    fn overlaps(&self, other: &Self) -> bool;
    fn encloses(&self, other: &Self) -> bool;
    fn union(&self, other: &Self) -> Self;
    fn padded(&self, margin: f64) -> Self;
    fn moved(&self, offset: DVec3) -> Self;
    fn swept(&self, travel: DVec3) -> Self;
    fn mapped(&self, map: &DAffine3) -> Self;

    #[inline]
    fn placed(&self, pose: &Pose) -> Self {
        self.mapped(&DAffine3 { matrix3: DMat3::from_quat(pose.rotation), translation: pose.position })
    }
}

impl Bounds for Aabb {
    #[inline]
    fn overlaps(&self, other: &Self) -> bool {
        (self.mins.cmple(other.maxs) & other.mins.cmple(self.maxs)).all()
    }

    #[inline]
    fn encloses(&self, other: &Self) -> bool {
        (self.mins.cmple(other.mins) & other.maxs.cmple(self.maxs)).all()
    }

    #[inline]
    fn union(&self, other: &Self) -> Self {
        Self { mins: self.mins.min(other.mins), maxs: self.maxs.max(other.maxs) }
    }

    #[inline]
    fn padded(&self, margin: f64) -> Self {
        Self { mins: self.mins - margin, maxs: self.maxs + margin }
    }

    #[inline]
    fn moved(&self, offset: DVec3) -> Self {
        Self { mins: self.mins + offset, maxs: self.maxs + offset }
    }

    #[inline]
    fn swept(&self, travel: DVec3) -> Self {
        Self { mins: self.mins + travel.min(DVec3::ZERO), maxs: self.maxs + travel.max(DVec3::ZERO) }
    }

    #[inline]
    fn mapped(&self, map: &DAffine3) -> Self {
        let centre = map.transform_point3((self.mins + self.maxs) * 0.5);
        let half = map.matrix3.abs() * ((self.maxs - self.mins) * 0.5);
        Self { mins: centre - half, maxs: centre + half }
    }
}

/// The space that a box passes through along a straight line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    pub start: Aabb,
    pub travel: DVec3,
}

impl Corridor {
    pub fn mapped(&self, map: &DAffine3) -> Self {
        Self { start: self.start.mapped(map), travel: map.transform_vector3(self.travel) }
    }

    /// The fractions of the travel between which the box overlaps `other`.
    pub fn crossing(&self, other: &Aabb) -> Option<(f64, f64)> {
        let (low, high) = (other.mins - self.start.maxs, other.maxs - self.start.mins);
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..3 {
            if self.travel[axis] != 0.0 {
                let (a, b) = (low[axis] / self.travel[axis], high[axis] / self.travel[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }

    pub fn touches(&self, other: &Aabb) -> bool {
        self.crossing(other).is_some()
    }
}
