//! Contact planes, solved together.

use arrayvec::ArrayVec;
use glam::DVec3;

use crate::space::tolerances::{EPSILON, LEVERAGE, NEGLIGIBLE, PARALLEL_SINE_SQUARED, PLANE_TOLERANCE, SETTLED};

const CAPACITY: usize = 12;

/// Allows the vectors whose part along `normal` is at least `least`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub least: f64,
    /// It only keeps a mover from riding up a steep slope, and gives way rather than crush it.
    pub yields: bool,
}

impl Plane {
    #[inline]
    fn shortfall(&self, vector: DVec3) -> f64 {
        self.least - self.normal.dot(vector)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Planes(ArrayVec<Plane, CAPACITY>);

impl Planes {
    pub fn add(&mut self, normal: DVec3, least: f64) {
        self.push(Plane { normal, least, yields: false });
    }

    pub fn add_yielding(&mut self, normal: DVec3, least: f64) {
        self.push(Plane { normal, least, yields: true });
    }

    /// When it is full the oldest plane goes: it will be met again if it still matters.
    fn push(&mut self, plane: Plane) {
        if self.0.is_full() {
            self.0.remove(0);
        }
        self.0.push(plane);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn normals(&self) -> impl Iterator<Item = DVec3> {
        self.0.iter().map(|plane| plane.normal)
    }

    pub fn drop_yielding(&mut self) {
        self.0.retain(|plane| !plane.yields);
    }

    /// The normal of the one plane that would bear a weight as these do together: for two, the plane of their crease.
    pub fn bearing_normal(&self, up: DVec3) -> Option<DVec3> {
        let support = self.solve(-up)? + up;
        (support.length_squared() > NEGLIGIBLE * NEGLIGIBLE).then(|| support.normalize())
    }

    /// The most that any one plane asks for.
    pub fn greatest_demand(&self) -> f64 {
        self.0.iter().fold(0.0, |most, plane| plane.least.max(most))
    }

    /// The allowed velocity nearest to `wish`; none if they close in, or would shoot the mover out of a wedge. Planes
    /// that all allow `along`, as the walls of one room allow its own velocity, never close in.
    pub fn way_out(&mut self, wish: DVec3, along: DVec3) -> Option<DVec3> {
        let gentle = |planes: &Self| {
            planes.solve(wish).filter(|way| {
                way.length() <= wish.length() + LEVERAGE * planes.greatest_demand() + EPSILON
                    || planes.0.iter().all(|plane| plane.shortfall(along) <= PLANE_TOLERANCE)
            })
        };
        gentle(self).or_else(|| {
            self.drop_yielding();
            gentle(self)
        })
    }

    /// The allowed vector nearest to `wish`, exactly; none if the planes leave no room.
    ///
    /// If the answer for the earlier planes breaks the next, the new answer lies on that one: so the search drops from
    /// space to a plane to a crease.
    pub fn solve(&self, wish: DVec3) -> Option<DVec3> {
        let mut best = wish;
        for (index, plane) in self.0.iter().enumerate() {
            if plane.shortfall(best) > PLANE_TOLERANCE {
                best = on_plane(wish + plane.normal * plane.shortfall(wish), plane.normal, &self.0[..index])?;
            }
        }
        Some(best)
    }
}

fn on_plane(wish: DVec3, normal: DVec3, others: &[Plane]) -> Option<DVec3> {
    let mut best = wish;
    for (index, other) in others.iter().enumerate() {
        if other.shortfall(best) > PLANE_TOLERANCE {
            let toward = other.normal - normal * other.normal.dot(normal);
            let steepness = toward.length_squared();
            if steepness > PARALLEL_SINE_SQUARED {
                let crease = normal.cross(toward) / steepness.sqrt();
                best = on_crease(wish + toward * (other.shortfall(wish) / steepness), crease, &others[..index])?;
            } else if other.shortfall(best) > NEGLIGIBLE {
                return None;
            }
        }
    }
    Some(best)
}

fn on_crease(wish: DVec3, crease: DVec3, others: &[Plane]) -> Option<DVec3> {
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    for other in others {
        let (rate, shortfall) = (other.normal.dot(crease), other.shortfall(wish));
        if rate * rate <= PARALLEL_SINE_SQUARED {
            if shortfall > NEGLIGIBLE {
                return None;
            }
        } else if rate > 0.0 {
            low = low.max(shortfall / rate);
        } else {
            high = high.min(shortfall / rate);
        }
    }
    (low <= high + SETTLED).then(|| wish + crease * low.max(high.min(0.0)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn vector() -> impl Strategy<Value = DVec3> {
        [-1.0..1.0, -1.0..1.0, -1.0..1.0].prop_map(DVec3::from_array)
    }

    #[test]
    fn a_closing_gap_has_no_solution() {
        let mut planes = Planes::default();
        planes.add(DVec3::Y, 0.0);
        planes.add(DVec3::NEG_Y, 0.01);
        assert_eq!(planes.solve(DVec3::X), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn the_answer_is_allowed_and_nothing_allowed_lies_toward_the_wish(
            wish in vector(), allowed in vector(), sides in prop::collection::vec((vector(), 0.0..0.3), 1..8),
        ) {
            let mut planes = Planes::default();
            for (normal, slack) in sides {
                planes.add(normal.normalize(), normal.normalize().dot(allowed) - slack);
            }
            let best = planes.solve(wish).unwrap();
            prop_assert!(planes.0.iter().all(|plane| plane.shortfall(best) < 1e-8));
            prop_assert!((wish - best).dot(allowed - best) < 1e-8);
        }
    }
}
