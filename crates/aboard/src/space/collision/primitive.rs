//! The convex pieces that all solids break down into.

use std::sync::Arc;

use aboard_math::Pose;
use glam::{DMat3, DVec3};

use super::{Aabb, Bounds};
use crate::space::shape::Hull;

/// A contact normal must lean this far toward a face for the face to count as touched. It keeps the hidden faces
/// at a seam from being taken for ledges.
const FACING: f64 = 0.04;

#[derive(Clone, Debug)]
pub(crate) enum Primitive {
    Triangle([DVec3; 3]),
    Cuboid {
        centre: DVec3,
        axes: DMat3,
        half: DVec3,
    },
    /// Everything within `radius` of a segment: a capsule, or a sphere if `axis` is zero.
    Round {
        start: DVec3,
        axis: DVec3,
        radius: f64,
    },
    Cylinder {
        centre: DVec3,
        axis: DVec3,
        half_height: f64,
        radius: f64,
    },
    Hull {
        pose: Pose,
        hull: Arc<Hull>,
    },
}

impl Default for Primitive {
    fn default() -> Self {
        Self::Round { start: DVec3::ZERO, axis: DVec3::ZERO, radius: 0.0 }
    }
}

impl Primitive {
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let around = |centre: DVec3, half: DVec3| Aabb { mins: centre - half, maxs: centre + half };
        match self {
            &Self::Triangle([a, b, c]) => Aabb { mins: a.min(b).min(c), maxs: a.max(b).max(c) },
            &Self::Cuboid { centre, axes, half } => around(centre, axes.abs() * half),
            &Self::Round { start, axis, radius } => around(start, DVec3::splat(radius)).swept(axis),
            &Self::Cylinder { centre, axis, half_height, radius } => {
                let rim = (DVec3::ONE - axis * axis).max(DVec3::ZERO).map(f64::sqrt);
                around(centre, axis.abs() * half_height + rim * radius)
            }
            Self::Hull { pose, hull } => hull.bounds.placed(pose),
        }
    }

    pub fn placed(&self, by: &Pose) -> Self {
        match self {
            Self::Triangle(corners) => Self::Triangle(corners.map(|corner| by.point(corner))),
            &Self::Cuboid { centre, axes, half } => {
                Self::Cuboid { centre: by.point(centre), axes: DMat3::from_quat(by.rotation) * axes, half }
            }
            &Self::Round { start, axis, radius } => {
                Self::Round { start: by.point(start), axis: by.vector(axis), radius }
            }
            &Self::Cylinder { centre, axis, half_height, radius } => {
                Self::Cylinder { centre: by.point(centre), axis: by.vector(axis), half_height, radius }
            }
            Self::Hull { pose, hull } => Self::Hull { pose: *by * *pose, hull: hull.clone() },
        }
    }

    /// The farthest point along `direction`, leaving out a round shape's radius.
    pub fn support(&self, direction: DVec3) -> DVec3 {
        let farthest = |points: &[DVec3], direction: DVec3| {
            let farther = |a: DVec3, b: DVec3| if b.dot(direction) > a.dot(direction) { b } else { a };
            points.iter().copied().reduce(farther).unwrap_or_default()
        };
        match self {
            Self::Triangle(corners) => farthest(corners, direction),
            &Self::Cuboid { centre, axes, half } => centre + axes * half.copysign(axes.mul_transpose_vec3(direction)),
            &Self::Round { start, axis, .. } => farthest(&[start, start + axis], direction),
            &Self::Cylinder { centre, axis, half_height, radius } => {
                // Crossing twice keeps the rim's direction across the axis even when it is all rounding error.
                let outward = axis.cross(direction).cross(axis).normalize_or_zero();
                centre + axis * half_height.copysign(axis.dot(direction)) + outward * radius
            }
            Self::Hull { pose, hull } => pose.point(farthest(hull.points(), pose.inverse_vector(direction))),
        }
    }

    /// The normal of the most upward face at a contact. At an edge this is the ledge, where `normal` only points at
    /// the middle of whatever touches it.
    pub fn surface(&self, point: DVec3, normal: DVec3, up: DVec3) -> DVec3 {
        let mut best: Option<DVec3> = None;
        let mut offer = |face: DVec3| {
            let lean = face.dot(normal);
            let face = if lean < 0.0 { -face } else { face };
            if lean.abs() > FACING && best.is_none_or(|best| face.dot(up) > best.dot(up)) {
                best = Some(face);
            }
        };
        match self {
            &Self::Triangle([a, b, c]) => offer((b - a).cross(c - a).normalize_or_zero()),
            Self::Cuboid { axes, .. } => [axes.x_axis, axes.y_axis, axes.z_axis].into_iter().for_each(offer),
            Self::Round { .. } => {}
            &Self::Cylinder { axis, .. } => {
                offer(axis);
                offer(axis.cross(normal).cross(axis).normalize_or_zero());
            }
            Self::Hull { pose, hull } => {
                hull.visit_faces_at(pose.inverse_point(point), |face| {
                    let face = pose.vector(face);
                    if face.dot(normal) > 0.0 {
                        offer(face);
                    }
                });
            }
        }
        best.unwrap_or(normal)
    }
}
