//! Rigid bodies.

use aboard::Layers;
use bevy::prelude::*;

use crate::convert::setters;
use crate::{Frame, Ship, ToAboard, ToBevy};

/// Has physics move a [`Frame`]. Its shape, mass and inertia come from the solids on it, and follow their edits.
///
/// It is placed and teleported as a [`Character`](crate::Character) is. To push it or read its velocity, see
/// [`aboard::World::body_mut`] and [`aboard::World::body`].
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// # fn setup(mut commands: Commands) {
/// commands.spawn((Body::new().mass(40.0), Solid::cylinder(0.3, 0.9), Transform::from_xyz(0.0, 3.0, 0.0)));
///
/// let engines = Ship::new(Vec3::splat(100e3), Vec3::splat(100e3)).assisted(30.0, 45.0);
/// let seat = (Seat::new(), Transform::from_xyz(0.0, 0.25, -2.0));
/// commands.spawn((Body::new().mass(4000.0).ship(engines), Solid::cuboid([4.0, 0.5, 8.0]), children![seat]));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Frame)]
#[non_exhaustive]
pub struct Body {
    /// Kilograms a cubic metre of its solids, unless it has a `mass`; 500 by default.
    pub density: f32,
    /// Kilograms, with the solids that it has when this is applied.
    pub mass: Option<f32>,
    /// Its coefficient of friction; 0.6 by default.
    pub friction: f32,
    /// The share of its speed that it bounces back with, from 0, the default, to 1.
    pub restitution: f32,
    /// E-foldings a second of its velocity; 0 by default.
    pub linear_damping: f32,
    /// E-foldings a second of its spin; 0 by default.
    pub angular_damping: f32,
    /// What gravity is multiplied by; 1 by default.
    pub gravity_scale: f32,
    /// The layers of what stops it, one a bit.
    pub mask: u32,
    /// Its engines.
    pub ship: Option<Ship>,
    /// Where its centre of mass is, in metres from its origin; by default, where its solids put it.
    pub centre_of_mass: Option<Vec3>,
    /// E-foldings a second at which water slows it along each of its own axes; by default, by its length along each.
    pub water_drag: Option<Vec3>,
    /// Metres a second that it starts with, in the axes of the frame that it is spawned on.
    pub start_velocity: Vec3,
    /// Degrees a second that it starts to turn with, about those axes.
    pub start_spin: Vec3,
}

impl Default for Body {
    fn default() -> Self {
        Self::read(aboard::Body::new(), None)
    }
}

impl Body {
    /// A body as dense as wood, at rest.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(density: f32, mass: f32, friction: f32, restitution: f32, linear_damping: f32, angular_damping: f32);
    setters!(gravity_scale: f32, mask: u32, ship: Ship, start_velocity: impl Into<Vec3>, start_spin: impl Into<Vec3>);
    setters!(centre_of_mass: Vec3, water_drag: Vec3);

    pub(crate) fn to_core(self) -> aboard::Body {
        let mut body = aboard::Body::new()
            .density(self.density.into())
            .friction(self.friction.into())
            .restitution(self.restitution.into())
            .damping(self.linear_damping.into(), self.angular_damping.into())
            .gravity_scale(self.gravity_scale.into())
            .mask(Layers(self.mask))
            .velocity(self.start_velocity.to_aboard())
            .spin(self.start_spin.to_aboard());
        body.centre_of_mass = self.centre_of_mass.map(ToAboard::to_aboard);
        body.water_drag = self.water_drag.map(ToAboard::to_aboard);
        body.ship = self.ship.map(Ship::to_core);
        self.mass.map_or(body, |mass| body.mass(mass.into()))
    }

    /// What the world does not keep is taken from `known`.
    pub(crate) fn read(body: aboard::Body, known: Option<&Self>) -> Self {
        let weighed = known.filter(|known| known.mass.is_some());
        Self {
            density: weighed.map_or(body.density as f32, |known| known.density),
            mass: weighed.and_then(|known| known.mass),
            friction: body.friction as f32,
            restitution: body.restitution as f32,
            linear_damping: body.linear_damping as f32,
            angular_damping: body.angular_damping as f32,
            gravity_scale: body.gravity_scale as f32,
            mask: body.mask.0,
            ship: body.ship.map(Ship::read),
            centre_of_mass: body.centre_of_mass.map(ToBevy::to_bevy),
            water_drag: body.water_drag.map(ToBevy::to_bevy),
            start_velocity: known.map_or(Vec3::ZERO, |known| known.start_velocity),
            start_spin: known.map_or(Vec3::ZERO, |known| known.start_spin),
        }
    }
}
