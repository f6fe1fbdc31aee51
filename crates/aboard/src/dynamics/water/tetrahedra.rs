//! Volumes as tetrahedra, and cutting them by planes.

use aboard_math::Pose;
use glam::{DMat3, DVec3};

use crate::space::collision::{Aabb, HalfSpace};

/// Each plane may cut a tetrahedron into three, so the sides of round water would make thousands of one.
const FEW_PLANES: usize = 6;

impl HalfSpace {
    pub(super) fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    pub(super) fn placed(self, by: Pose) -> Self {
        Self::through(by.point(self.normal * self.offset), by.vector(self.normal))
    }

    /// Of the lowest and the highest corner.
    pub(super) fn heights(&self, bounds: &Aabb) -> (f64, f64) {
        let (middle, spread) = (self.height(bounds.center()), bounds.half_extents().dot(self.normal.abs()));
        (middle - spread, middle + spread)
    }

    fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }
}

/// The integrals of 1, r and r rᵀ over a volume.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moments {
    pub volume: f64,
    pub first: DVec3,
    pub second: DMat3,
}

pub(super) fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Moments {
    pub const NONE: Self = Self { volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    pub fn add(&mut self, other: Self) {
        self.volume += other.volume;
        self.first += other.first;
        self.second += other.second;
    }

    /// The part of a ball in a half-space. Its spread is taken to be that of a ball of its volume's share.
    pub fn of_cap(centre: DVec3, radius: f64, under: &HalfSpace) -> Self {
        let depth = (radius - under.height(centre)).clamp(0.0, 2.0 * radius);
        let volume = std::f64::consts::PI * depth * depth * (3.0 * radius - depth) / 3.0;
        let middle = centre - under.normal * (0.75 * (2.0 * radius - depth).powi(2) / (3.0 * radius - depth));
        let second = outer(middle, middle) + DMat3::IDENTITY * (radius * depth / 10.0);
        Self { volume, first: middle * volume, second: second * volume }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tetrahedron {
    pub corners: [DVec3; 4],
    /// What its volume counts for: negative where it takes back what others have counted.
    pub weight: f64,
}

impl Tetrahedron {
    /// Positive if the first three corners run anticlockwise as seen from the far side of the fourth.
    pub fn signed_volume(&self) -> f64 {
        let [a, b, c, d] = self.corners;
        (a - d).cross(b - d).dot(c - d) / 6.0
    }

    pub fn moments(&self) -> Moments {
        let (volume, sum) = (self.signed_volume().abs() * self.weight, self.corners.iter().sum::<DVec3>());
        let squares = self.corners.iter().fold(outer(sum, sum), |all, &corner| all + outer(corner, corner));
        Moments { volume, first: sum * (volume / 4.0), second: squares * (volume / 20.0) }
    }

    /// The three that fill the prism between two triangles.
    pub fn prism([a, b, c]: [DVec3; 3], [d, e, f]: [DVec3; 3], weight: f64) -> [Self; 3] {
        [[a, b, c, d], [b, c, d, e], [c, d, e, f]].map(|corners| Self { corners, weight })
    }

    /// Visits its part in a half-space.
    fn clip(&self, space: &HalfSpace, visit: &mut dyn FnMut(Self)) {
        let mut corners = self.corners.map(|corner| (space.height(corner), corner));
        corners.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let cut = |inner: usize, outer: usize| {
            let ((low, from), (high, to)) = (corners[inner], corners[outer]);
            from.lerp(to, low / (low - high))
        };
        let [a, b, c, _] = corners.map(|(_, corner)| corner);
        let prism = match corners.iter().filter(|(height, _)| *height < 0.0).count() {
            0 => return,
            1 => return visit(Self { corners: [a, cut(0, 1), cut(0, 2), cut(0, 3)], ..*self }),
            2 => Self::prism([a, cut(0, 2), cut(0, 3)], [b, cut(1, 2), cut(1, 3)], self.weight),
            3 => Self::prism([a, b, c], [cut(0, 3), cut(1, 3), cut(2, 3)], self.weight),
            _ => return visit(*self),
        };
        prism.into_iter().for_each(visit);
    }

    /// Whether none of it is in the half-space, and whether all of it is, but for rounding.
    fn sides(&self, space: &HalfSpace) -> (bool, bool) {
        let heights = self.corners.map(|corner| space.height(corner));
        (heights.iter().all(|&height| height > -1e-9), heights.iter().all(|&height| height < 1e-9))
    }

    /// Visits its part in all of the half-spaces.
    pub fn inside(&self, region: &[HalfSpace], visit: &mut dyn FnMut(Self)) {
        if region.len() > FEW_PLANES {
            return self.inside_many(region, visit);
        }
        let Some((first, rest)) = region.split_first() else { return visit(*self) };
        self.clip(first, &mut |part| part.inside(rest, visit));
    }

    /// Cuts it as one polyhedron, and divides only what is left.
    fn inside_many(&self, region: &[HalfSpace], visit: &mut dyn FnMut(Self)) {
        let [a, b, c, d] = self.corners;
        let mut faces = vec![vec![a, b, c], vec![a, b, d], vec![a, c, d], vec![b, c, d]];
        for space in region {
            if faces.iter().flatten().all(|&corner| space.height(corner) <= 1e-9) {
                continue;
            }
            faces.iter_mut().for_each(|face| clip_polygon(face, space));
            faces.retain(|face| face.iter().any(|&corner| space.height(corner) < -1e-9));
            let rim = faces.iter().flatten().copied().filter(|&corner| space.height(corner) >= -1e-9).collect();
            faces.push(convex_polygon(rim, space.normal));
        }
        let Some(&apex) = faces.iter().flatten().next() else { return };
        for face in faces.iter().filter(|face| face.len() > 2) {
            face[1..].windows(2).for_each(|edge| visit(Self { corners: [face[0], edge[0], edge[1], apex], ..*self }));
        }
    }

    /// Visits its part that is in none of the regions.
    pub fn outside(&self, regions: &[&[HalfSpace]], visit: &mut dyn FnMut(Self)) {
        let Some((region, others)) = regions.split_first() else { return visit(*self) };
        self.outside_one(region, &mut |part| part.outside(others, visit));
    }

    fn outside_one(&self, region: &[HalfSpace], visit: &mut dyn FnMut(Self)) {
        if region.iter().any(|space| self.sides(space).0) {
            return visit(*self);
        }
        let Some(cutting) = region.iter().position(|space| !self.sides(space).1) else { return };
        self.clip(&region[cutting].flipped(), visit);
        self.clip(&region[cutting], &mut |part| part.outside_one(&region[cutting + 1..], visit));
    }
}

/// Puts the corners of a convex polygon in order, each once.
fn convex_polygon(mut corners: Vec<DVec3>, normal: DVec3) -> Vec<DVec3> {
    let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
    let (across, along) = normal.any_orthonormal_pair();
    let angle = |corner: &DVec3| libm::atan2(along.dot(corner - middle), across.dot(corner - middle));
    corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    corners.dedup_by(|a, b| a.distance_squared(*b) < 1e-18);
    corners
}

/// Cuts a convex polygon down to its part in a half-space.
pub(super) fn clip_polygon(polygon: &mut Vec<DVec3>, space: &HalfSpace) {
    if polygon.iter().all(|&corner| space.height(corner) <= 1e-9) {
        return;
    }
    let whole = std::mem::take(polygon);
    for (&from, &to) in whole.iter().zip(whole.iter().cycle().skip(1)) {
        let (start, end) = (space.height(from), space.height(to));
        polygon.extend((start <= 0.0).then_some(from));
        polygon.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_planes_leave_the_same_volume_in_few_parts() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5;
        for _ in 0..100 {
            let whole = Tetrahedron { corners: [(); 4].map(|()| point() * 8.0), weight: 1.0 };
            let ball = [(); 14].map(|()| HalfSpace { normal: point().normalize(), offset: 0.5 });
            let (mut at_once, mut in_turn, mut parts) = (0.0, 0.0, 0);
            whole.inside(&ball, &mut |part| (at_once, parts) = (at_once + part.moments().volume, parts + 1));
            let add = &mut |part: Tetrahedron| in_turn += part.moments().volume;
            whole.inside(&ball[..4], &mut |part| part.inside(&ball[4..9], &mut |part| part.inside(&ball[9..], add)));
            assert!((at_once - in_turn).abs() < 1e-7 && parts < 80, "{at_once} {in_turn} {parts}");
        }
    }
}
