//! A convex shape placed on a frame, with an inside.

use aboard_math::Pose;
use glam::DVec3;

use crate::Shape;
use crate::space::collision::{Aabb, Body, Primitive};
use crate::space::placement::Placement;
use crate::space::tolerances::EPSILON;

/// What a field or a volume that was saved without a scale has.
pub(super) fn unscaled() -> DVec3 {
    DVec3::ONE
}

/// In its frame's rigid coordinates. It is derived from a definition, and so never stored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    pub pose: Pose,
    /// None for a field that reaches everywhere.
    pub shape: Option<Primitive>,
    /// The box around it, in its own axes.
    pub own_bounds: Option<Aabb>,
}

impl Region {
    pub fn bake(shape: Option<&Shape>, placement: &Placement, frame_scale: DVec3, own_scale: DVec3) -> Self {
        let transform = placement.baked(frame_scale, own_scale);
        let unturned = shape.and_then(|shape| shape.convex(crate::space::frame::Transform::scaling(transform.scale)));
        let own_bounds = unturned.as_ref().map(Primitive::bounds);
        Self { pose: transform.pose, shape: unturned.map(|shape| shape.placed(&transform.pose)), own_bounds }
    }

    /// In its frame; none for a field that reaches everywhere.
    pub fn bounds(&self) -> Option<Aabb> {
        self.shape.as_ref().map(Primitive::bounds)
    }

    /// The volume of the box around it, by which the smallest is known.
    pub fn size(&self) -> f64 {
        self.own_bounds.map_or(f64::INFINITY, |bounds| bounds.extents().element_product())
    }

    /// Whether a point of the frame is inside, or within `margin` metres of it.
    #[inline]
    pub fn holds(&self, point: DVec3, margin: f64) -> bool {
        self.shape.as_ref().is_none_or(|shape| Body::ball(margin).is_within(EPSILON, point, shape))
    }
}
