//! Gravity fields.

use aboard_math::IntoVector;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::region::Region;
use crate::space::check;
use crate::space::placement::{Placement, placement_methods};
use crate::{Error, Shape};

/// Gravity that replaces the world's, carried by a frame. Strengths are in metres a second squared.
///
/// Where fields overlap, the highest priority wins, then the nearest.
///
/// ```
/// # use aboard::{Field, Shape, Solid, World};
/// let mut world = World::default();
/// world.add_solid(Solid::sphere(10.0))?;
/// world.add_field(Field::point(9.81).within(Shape::sphere(30.0)))?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(alias = "gravity zone")]
pub struct Field {
    pub(crate) law: Law,
    pub(crate) placement: Placement,
    pub(crate) within: Option<Shape>,
    pub(crate) priority: i32,
    pub(crate) on_touch: bool,
    #[serde(default = "super::region::unscaled")]
    pub(crate) scale: DVec3,
}

/// How a [`Field`] pulls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are `Field`'s constructors, with their arguments")]
pub enum Law {
    Direction(DVec3),
    Point { strength: f64 },
    InverseSquare { strength: f64, radius: f64 },
    Ring { strength: f64 },
}

impl Field {
    /// The same acceleration everywhere, in the field's own axes. Zero makes a place with no gravity.
    pub fn direction(acceleration: impl IntoVector) -> Self {
        Self::of(Law::Direction(acceleration.into_vector()))
    }

    /// Toward the field's position, equally strong at any distance.
    pub fn point(strength: f64) -> Self {
        Self::of(Law::Point { strength })
    }

    /// Toward the field's position: `strength` out to `radius` metres, and falling with the square of distance beyond.
    pub fn inverse_square(strength: f64, radius: f64) -> Self {
        Self::of(Law::InverseSquare { strength, radius })
    }

    /// Away from the field's own Y axis, as inside a ring station. A negative strength pulls toward the axis.
    pub fn ring(strength: f64) -> Self {
        Self::of(Law::Ring { strength })
    }

    fn of(law: Law) -> Self {
        Self { law, placement: Placement::default(), within: None, priority: 0, on_touch: false, scale: DVec3::ONE }
    }

    placement_methods!();

    /// The scale of its shape along its own axes, as for a [`Solid`](crate::Solid::scaled).
    #[must_use]
    pub fn scaled(mut self, scale: impl IntoVector) -> Self {
        self.scale = scale.into_vector();
        self
    }

    /// Limits it to a shape about its position; a mesh stands for its hull. Without one it reaches everywhere.
    #[must_use]
    pub fn within(mut self, shape: Shape) -> Self {
        self.within = Some(shape);
        self
    }

    /// Its rank among overlapping fields; 0 by default.
    #[must_use]
    pub fn priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    /// Makes it belong to its frame's ground. It takes hold of whoever touches a solid on that frame, and stays, in the
    /// air too, until another such ground is touched. Meanwhile only a field of higher priority overrules it.
    #[must_use]
    pub fn on_touch(mut self) -> Self {
        self.on_touch = true;
        self
    }

    pub(crate) fn is_same(&self, Self { law, placement, within, priority, on_touch, scale }: &Self) -> bool {
        let is_same_shape = match (&self.within, within) {
            (Some(a), Some(b)) => a.is_same(b),
            (a, b) => a.is_none() && b.is_none(),
        };
        is_same_shape
            && self.scale == *scale
            && (self.law, self.placement, self.priority, self.on_touch) == (*law, *placement, *priority, *on_touch)
    }

    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        let strength = |strength| check::range("strength", strength, -check::MAX_SPEED, check::MAX_SPEED).map(drop);
        match self.law {
            Law::Direction(acceleration) => drop(check::vector("direction", acceleration, check::MAX_SPEED)?),
            Law::Point { strength: value } | Law::Ring { strength: value } => strength(value)?,
            Law::InverseSquare { strength: value, radius } => {
                strength(value).and(check::size("radius", radius).map(drop))?
            }
        }
        check::scale(self.scale)?;
        self.placement = self.placement.checked()?;
        self.within = self.within.as_ref().map(Shape::filled).transpose()?;
        Ok(self)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FieldNode {
    pub field: Field,
    #[serde(skip)]
    pub region: Region,
    /// Of its scale, since a mirror mirrors a direction.
    #[serde(skip)]
    signs: DVec3,
}

impl FieldNode {
    pub fn new(field: Field, frame_scale: DVec3) -> Self {
        let region = Region::bake(field.within.as_ref(), &field.placement, frame_scale, field.scale);
        Self { signs: (frame_scale * field.scale).signum(), field, region }
    }

    /// Whether its direction changes from place to place.
    pub fn is_curved(&self) -> bool {
        !matches!(self.field.law, Law::Direction(_))
    }

    /// At a point of its frame, in the frame's axes.
    pub fn acceleration(&self, point: DVec3) -> DVec3 {
        let pose = self.region.pose;
        let inward = pose.position - point;
        match self.field.law {
            Law::Direction(acceleration) => pose.vector(acceleration * self.signs),
            Law::Point { strength } => inward.normalize_or_zero() * strength,
            Law::InverseSquare { strength, radius } => {
                inward.normalize_or_zero() * strength * (radius * radius / inward.length_squared()).min(1.0)
            }
            Law::Ring { strength } => {
                -inward.reject_from_normalized(pose.vector(DVec3::Y)).normalize_or_zero() * strength
            }
        }
    }
}
