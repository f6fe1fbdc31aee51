//! Exact distances from a segment, the core of a capsule, to each primitive.

mod convex;
mod cuboid;
mod cylinder;
mod hull;
#[cfg(test)]
mod oracle;
mod round;
mod triangle;

use glam::DVec3;

pub(super) use self::convex::{convex, cores_meet};
pub(super) use self::hull::near_hull;
use super::{Primitive, Separation};
use crate::space::tolerances::CROSSING;

#[inline]
pub(super) fn segment(start: DVec3, axis: DVec3, other: &Primitive) -> Separation {
    match other {
        Primitive::Triangle(corners) => triangle::separation(start, axis, corners),
        Primitive::Cuboid { centre, axes, half } => {
            let local =
                cuboid::separation(axes.mul_transpose_vec3(start - *centre), axes.mul_transpose_vec3(axis), *half);
            Separation { distance: local.distance, normal: *axes * local.normal, point: *centre + *axes * local.point }
        }
        &Primitive::Round { start: base, axis: length, radius } => round::separation(start, axis, base, length, radius),
        &Primitive::Cylinder { centre, axis: along, half_height, radius } => {
            let local = cylinder::Cylinder { along, half_height, radius }.separation(start - centre, axis);
            Separation { point: centre + local.point, ..local }
        }
        Primitive::Hull { .. } => convex(&Primitive::Round { start: DVec3::ZERO, axis, radius: 0.0 }, start, other),
    }
}

/// The separation of two nearest points, unless they coincide.
#[inline]
fn between(on_segment: DVec3, point: DVec3) -> Option<Separation> {
    let offset = on_segment - point;
    let distance = offset.length();
    (distance > CROSSING).then(|| Separation { distance, normal: offset * (1.0 / distance), point })
}
