//! Gravity fields.

use aboard::FieldId;
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::{Change, Edit, Known, Part, Trouble, Whereabouts, placed};
use crate::{Shape, ToAboard, ToBevy};

/// Gravity that replaces the world's. It is placed as a [`Solid`](crate::Solid) is, and its scale stretches the shape that it is within.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// let planet = (Solid::sphere(10.0), Field::point(9.81).within(Sphere::new(30.0)));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Field {
    /// How it pulls.
    pub law: Law,
    /// The shape that it is limited to; with none it reaches everywhere.
    pub within: Option<Shape>,
    /// Where fields overlap the highest wins, then the nearest.
    pub priority: i32,
    /// Whether it takes hold of whoever touches its frame's ground: see [`aboard::Field::on_touch`].
    pub on_touch: bool,
}

/// How a [`Field`] pulls. Strengths are in metres a second squared.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub enum Law {
    /// The same acceleration everywhere, in the field's own axes.
    Direction(Vec3),
    /// Toward the field's origin.
    Point {
        /// The same at any distance.
        strength: f32,
    },
    /// Toward the field's origin, and weaker far from it.
    InverseSquare {
        /// Out to `radius`.
        strength: f32,
        /// Metres beyond which the pull falls with the square of distance.
        radius: f32,
    },
    /// Away from the field's Y axis.
    Ring {
        /// The same at any distance.
        strength: f32,
    },
}

impl Default for Law {
    fn default() -> Self {
        Self::Direction(Vec3::NEG_Y * 9.81)
    }
}

impl From<Law> for aboard::Law {
    fn from(law: Law) -> Self {
        match law {
            Law::Direction(acceleration) => Self::Direction(acceleration.to_aboard()),
            Law::Point { strength } => Self::Point { strength: strength.into() },
            Law::InverseSquare { strength, radius } => {
                Self::InverseSquare { strength: strength.into(), radius: radius.into() }
            }
            Law::Ring { strength } => Self::Ring { strength: strength.into() },
        }
    }
}

impl Field {
    /// The same acceleration everywhere, in its own axes. Zero makes a place with no gravity.
    pub fn direction(acceleration: impl Into<Vec3>) -> Self {
        Self { law: Law::Direction(acceleration.into()), ..default() }
    }

    /// Toward its origin, equally strong at any distance.
    pub fn point(strength: f32) -> Self {
        Self { law: Law::Point { strength }, ..default() }
    }

    /// Toward its origin: `strength` out to `radius` metres, and falling with the square of distance beyond.
    pub fn inverse_square(strength: f32, radius: f32) -> Self {
        Self { law: Law::InverseSquare { strength, radius }, ..default() }
    }

    /// Away from its own Y axis, as inside a ring station.
    pub fn ring(strength: f32) -> Self {
        Self { law: Law::Ring { strength }, ..default() }
    }

    /// Limits it to a shape; a mesh stands for its hull.
    #[must_use]
    pub fn within(self, shape: impl Into<Shape>) -> Self {
        Self { within: Some(shape.into()), ..self }
    }

    setters!(priority: i32, on_touch: bool);
}

impl Part for Field {
    type Id = FieldId;

    fn add(&self, edit: &mut Edit) -> Result<FieldId, Trouble> {
        let mut field = match self.law {
            Law::Direction(acceleration) => aboard::Field::direction(acceleration.to_aboard()),
            Law::Point { strength } => aboard::Field::point(strength.into()),
            Law::InverseSquare { strength, radius } => aboard::Field::inverse_square(strength.into(), radius.into()),
            Law::Ring { strength } => aboard::Field::ring(strength.into()),
        };
        if let Some(shape) = &self.within {
            field = field.within(shape.build(edit)?);
        }
        let field = placed!(field, edit).scaled(edit.site.scale).priority(self.priority);
        Ok(edit.world.add_field(if self.on_touch { field.on_touch() } else { field })?)
    }

    fn update(&self, change: Change<Self>, id: &mut FieldId, edit: &mut Edit) -> Result<(), Trouble> {
        edit.pass_to_frame(self, id, edit.world.field(*id)?.frame())?;
        let (id, is_reshaped) = (*id, change.has(self, |it| &it.within) || edit.is_shear_new());
        let mut reshape = || {
            let shape = self.within.as_ref().map(|shape| shape.build(edit)).transpose()?;
            Ok(edit.world.field_mut(id)?.set_shape(shape)?)
        };
        let reshaped = if is_reshaped { reshape() } else { Ok(()) };
        let placed = edit.place(|world, site| {
            let mut field = world.field_mut(id)?;
            field.set_local_pose(site.pose).and(field.set_local_scale(site.scale))
        });
        let mut field = edit.world.field_mut(id)?;
        let outcomes = [
            placed,
            change.set(self, |it| &it.law, |&law| field.set_law(law.into())),
            change.set(self, |it| &it.priority, |&priority| field.set_priority(priority)),
            change.set(self, |it| &it.on_touch, |&on_touch| field.set_on_touch(on_touch)),
        ];
        reshaped.and(outcomes.into_iter().try_for_each(|outcome| Ok(outcome?)))
    }

    fn read(world: &crate::AboardWorld, id: FieldId, known: Known<Self>) -> Option<(Self, Whereabouts)> {
        let field = world.field(id).ok()?;
        let plain = match field.law() {
            aboard::Law::Direction(acceleration) => Self::direction(acceleration.to_bevy()),
            aboard::Law::Point { strength } => Self::point(strength as f32),
            aboard::Law::InverseSquare { strength, radius } => Self::inverse_square(strength as f32, radius as f32),
            aboard::Law::Ring { strength } => Self::ring(strength as f32),
            _ => return None,
        };
        let within = field
            .shape()
            .map(|shape| Shape::read(shape, known.part.and_then(|known| known.within.as_ref()), known.is_sheared()));
        let part = Self { within, priority: field.priority(), on_touch: field.is_on_touch(), ..plain };
        Some((part, Whereabouts::scaled(world, field.frame(), field.local_pose(), field.local_scale())?))
    }
}
