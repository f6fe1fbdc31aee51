//! Axis-aligned bounds, still and swept.

use aboard_math::Pose;
use glam::{DAffine3, DMat3, DVec3};
pub(crate) use parry3d_f64::bounding_volume::Aabb;

use crate::space::tolerances::{BOUNDS_MARGIN, EPSILON};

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

/// A box with its edges and corners rounded off. It holds a shape of that roundness wherever its bounds hold the shape's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundedBox {
    pub bounds: Aabb,
    pub radius: f64,
}

impl RoundedBox {
    #[inline]
    pub fn core(&self) -> Aabb {
        self.bounds.padded(-self.radius)
    }

    #[inline]
    pub fn touches(&self, other: &Aabb) -> bool {
        let core = self.core();
        let gap = (other.mins - core.maxs).max(core.mins - other.maxs).max(DVec3::ZERO);
        gap.length_squared() <= self.radius * self.radius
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

    /// In the coordinates of a frame that has `pose`.
    pub fn seen_from(&self, pose: &Pose) -> Self {
        Self { start: self.start.placed(&pose.inverse()), travel: pose.inverse_vector(self.travel) }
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

    /// For testing many boxes.
    #[inline]
    pub fn slabs(&self) -> Slabs {
        // The margin covers what multiplying by a reciprocal rounds otherwise than dividing.
        let start = self.start.padded(EPSILON + 1e-14 * self.travel.abs().max_element());
        Slabs { start, fractions_a_metre: self.travel.abs().max(DVec3::splat(1e-100)).copysign(self.travel).recip() }
    }

    /// Whether the box may touch a triangle's plane between two fractions of the travel.
    #[inline]
    pub fn meets_plane_of(&self, [a, b, c]: [DVec3; 3], (enter, leave): (f64, f64)) -> bool {
        let normal = (b - a).cross(c - a);
        let reach = normal.abs().dot(self.start.half_extents() + BOUNDS_MARGIN);
        let (height, rate) = (normal.dot(self.start.center() - a), normal.dot(self.travel));
        let (first, last) = (height + rate * enter, height + rate * leave);
        first.min(last) <= reach && first.max(last) >= -reach
    }
}

/// A corridor that is ready for the slab test, with no division and no branch.
pub(crate) struct Slabs {
    start: Aabb,
    fractions_a_metre: DVec3,
}

impl Slabs {
    /// As [`Corridor::crossing`], or a little more.
    #[inline]
    pub fn crossing(&self, other: &Aabb) -> Option<(f64, f64)> {
        let low = (other.mins - self.start.maxs) * self.fractions_a_metre;
        let high = (other.maxs - self.start.mins) * self.fractions_a_metre;
        let (enter, leave) =
            (low.min(high).max(DVec3::ZERO).max_element(), low.max(high).min(DVec3::ONE).min_element());
        (enter <= leave).then_some((enter, leave))
    }

    /// Whether it touches a box within a fraction of its travel.
    #[inline]
    pub fn touches_within(&self, fraction: f64, other: &Aabb) -> bool {
        self.crossing(other).is_some_and(|(enter, _)| enter <= fraction)
    }
}
