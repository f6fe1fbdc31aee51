//! Segment against a hull, where the segment's start is the nearest of it: as a walker's is to its floor.

use aboard_math::Pose;
use glam::DVec3;

use super::{Separation, between};
use crate::space::shape::Hull;

/// None where that is not so, or the start is inside or beyond `reach`.
#[inline(never)]
pub(in crate::space::collision) fn near_hull(
    start: DVec3,
    axis: DVec3,
    reach: f64,
    pose: &Pose,
    hull: &Hull,
) -> Option<Separation> {
    let point = pose.point(hull.surface()?.nearest(pose.inverse_point(start), reach)?);
    between(start, point).filter(|separation| separation.normal.dot(axis) >= 0.0)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::space::collision::{Primitive, kernel};

    #[test]
    fn it_agrees_with_gjk_on_faces_edges_and_corners_of_hulls_of_many_points() -> Result<(), crate::Error> {
        let (mut random, mut answered) = (fastrand::Rng::with_seed(1), 0);
        let mut vector = || DVec3::from([(); 3].map(|()| random.f64() - 0.5));
        for (count, scale) in [(8, DVec3::ONE), (64, DVec3::new(-3.0, 0.2, 1.0)), (256, DVec3::splat(2.0))] {
            let drum = |at: u32| (vector().with_y(0.0).normalize() * 2.0).with_y(f64::from(at % 2));
            let points = [(0..count).map(drum).collect::<Vec<_>>(), (0..count).map(|_| vector().normalize()).collect()];
            for points in points {
                let hull = Arc::new(Hull::around(&points)?.scaled(scale));
                for point in hull.points().iter().cycle().take(400) {
                    let start = *point * (1.0 + vector().x / 4.0) + vector() * 0.6;
                    let Some(found) = near_hull(start, DVec3::ZERO, 0.45, &Pose::IDENTITY, &hull) else { continue };
                    let wanted = kernel::segment(
                        start,
                        DVec3::ZERO,
                        &Primitive::Hull { pose: Pose::IDENTITY, hull: hull.clone() },
                    );
                    assert!((found.distance - wanted.distance).abs() < 1e-6, "{found:?} for {wanted:?}");
                    answered += 1;
                }
            }
        }
        assert!(answered > 1000, "only {answered} were answered");
        Ok(())
    }
}
