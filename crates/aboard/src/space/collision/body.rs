//! A convex shape that moves: how far it is from a primitive, and when it would hit one.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::{Aabb, Bounds, Primitive, kernel};
use crate::space::tolerances::{ROUNDING, SLOP};

const MAX_NEWTON_STEPS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// Negative where they overlap.
    pub distance: f64,
    /// The way out, from the primitive toward the body.
    pub normal: DVec3,
    /// On the primitive.
    pub point: DVec3,
}

/// Where a sweep meets a primitive.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// Of the travel.
    pub fraction: f64,
    /// The fraction at which it would overlap by more than a sweep ignores. Unlike `fraction`, it is well defined for a graze.
    pub sinks_at: f64,
    pub contact: Separation,
}

/// Everything within `radius` of a core, about the position that it is given.
#[derive(Clone, Debug)]
pub(crate) struct Body {
    core: Primitive,
    radius: f64,
    pub bounds: Aabb,
}

impl Body {
    pub fn new(shape: Primitive) -> Self {
        let bounds = shape.bounds();
        let (core, radius) = match shape {
            Primitive::Round { start, axis, radius } => return Self::capsule(start, axis, radius),
            Primitive::Cuboid { centre, axes, half } => {
                let rounding = ROUNDING.min(half.min_element());
                (Primitive::Cuboid { centre, axes, half: half - rounding }, rounding)
            }
            Primitive::Cylinder { centre, axis, half_height, radius } => {
                let rounding = ROUNDING.min(half_height).min(radius);
                let (half_height, radius) = (half_height - rounding, radius - rounding);
                (Primitive::Cylinder { centre, axis, half_height, radius }, rounding)
            }
            Primitive::Hull { pose, hull } => {
                (Primitive::Hull { pose, hull: Arc::new(hull.shrunk(ROUNDING)) }, ROUNDING)
            }
            Primitive::Triangle(_) => return Self { core: shape, radius: ROUNDING, bounds: bounds.padded(ROUNDING) },
        };
        Self { core, radius, bounds }
    }

    #[inline(always)]
    pub fn capsule(start: DVec3, axis: DVec3, radius: f64) -> Self {
        let bounds = Aabb::new(start, start).padded(radius).swept(axis);
        Self { core: Primitive::Round { start, axis, radius: 0.0 }, radius, bounds }
    }

    pub fn ball(radius: f64) -> Self {
        Self::capsule(DVec3::ZERO, DVec3::ZERO, radius)
    }

    /// How round it is where it meets an edge.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The start and the axis of its core, if it is a capsule.
    #[inline]
    pub fn segment(&self) -> Option<(DVec3, DVec3)> {
        if let Primitive::Round { start, axis, .. } = self.core { Some((start, axis)) } else { None }
    }

    /// How it is turned, if it is a box.
    pub fn axes(&self) -> DMat3 {
        if let Primitive::Cuboid { axes, .. } = self.core { axes } else { DMat3::IDENTITY }
    }

    /// How far it extends from its position, at most.
    pub fn reach(&self) -> f64 {
        self.bounds.mins.abs().max(self.bounds.maxs.abs()).length()
    }

    #[inline]
    pub fn separation(&self, position: DVec3, other: &Primitive) -> Separation {
        let mut separation = match (&self.core, other) {
            (&Primitive::Round { start, axis, .. }, Primitive::Hull { pose, hull })
                if let Some(near) = kernel::near_hull(position + start, axis, 1.5 * self.radius, pose, hull) =>
            {
                near
            }
            (&Primitive::Round { start, axis, .. }, _) => kernel::segment(position + start, axis, other),
            (core, &Primitive::Round { start, axis, radius }) => {
                let seen = kernel::segment(start - position, axis, core);
                let distance = seen.distance - radius;
                Separation { distance, normal: -seen.normal, point: position + seen.point + seen.normal * distance }
            }
            (core, _) => kernel::convex(core, position, other),
        };
        separation.distance -= self.radius;
        separation
    }

    /// Whether its separation is less than `distance`. This never measures a deep overlap, which would allocate.
    #[inline]
    pub fn is_within(&self, distance: f64, position: DVec3, other: &Primitive) -> bool {
        let closed_form = matches!(self.core, Primitive::Round { .. }) && !matches!(other, Primitive::Hull { .. });
        (!closed_form && distance >= -self.radius && kernel::cores_meet(&self.core, position, other))
            || self.separation(position, other).distance < distance
    }

    /// Where it touches `other` along `travel`. `first` is the separation at
    /// `position`. A body that already overlaps may move in any way that goes no deeper.
    ///
    /// Distance is convex along the sweep, so each Newton step stops short of the hit.
    #[inline]
    pub fn cast(&self, position: DVec3, travel: DVec3, other: &Primitive, first: Separation) -> Option<Touch> {
        self.cast_between((0.0, 1.0), position, travel, other, first)
    }

    /// The same, but it may give up on what it does not sink into within the fraction `limit`. It starts from `fraction`, where it has
    /// not sunk in yet and has the separation `now`.
    #[inline(always)]
    pub fn cast_between(
        &self,
        (mut fraction, limit): (f64, f64),
        position: DVec3,
        travel: DVec3,
        other: &Primitive,
        mut now: Separation,
    ) -> Option<Touch> {
        let floor = if fraction > 0.0 { -SLOP } else { (-SLOP).min(now.distance - 1e-9) };
        let mut steps = 1;
        loop {
            let closing = -now.normal.dot(travel);
            let distance_at = |later: f64| now.distance - closing * (later - fraction);
            if closing <= 0.0 || distance_at(1.0) >= floor || distance_at(limit) > -SLOP / 2.0 {
                return None;
            }
            let sinks_at = fraction + (now.distance - floor) / closing;
            if now.distance <= floor + 0.1 * SLOP || steps == MAX_NEWTON_STEPS {
                // Back out of the slop, so that it ends up touching.
                let fraction = (fraction + now.distance.min(0.0) / closing).max(0.0);
                return Some(Touch { fraction, sinks_at, contact: now });
            }
            fraction = sinks_at;
            now = self.separation(position + travel * fraction, other);
            steps += 1;
        }
    }
}
