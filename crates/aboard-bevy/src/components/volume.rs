//! Triggers, interiors, water and ladders.

use aboard::{Layers, VolumeId};
use bevy::prelude::*;

use crate::Shape;
use crate::convert::{mirrored_enum, setters};
use crate::link::{Edit, Part, Site, Trouble, placed};

mirrored_enum! {
    /// What a [`Volume`] does.
    Role = Role {
        /// It writes [`Entered`](crate::Entered) and [`Exited`](crate::Exited), however fast they pass.
        Trigger,
        /// Whoever is inside belongs to its frame, in the air too.
        Interior,
        /// Characters swim in it.
        Water,
        /// A character that walks into it along its -Z climbs along its +Y.
        Ladder,
    }
}

/// A shape that blocks nobody, but means something. It is placed as a [`Solid`](crate::Solid) is, but has no scale of
/// its own. A mesh stands for its hull.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct Volume {
    /// What it does.
    pub role: Role,
    /// Its shape.
    pub shape: Shape,
    /// The layers of those that it acts on, one a bit; all by default.
    pub mask: u32,
    /// For an interior, the share of its frame's acceleration that is felt inside: from 0, the default, to 1.
    pub felt_acceleration: f32,
}

impl Default for Volume {
    fn default() -> Self {
        Self::trigger(Shape::default())
    }
}

impl Volume {
    /// A [`Role::Trigger`].
    pub fn trigger(shape: impl Into<Shape>) -> Self {
        Self { role: Role::Trigger, shape: shape.into(), mask: Layers::ALL.0, felt_acceleration: 0.0 }
    }

    /// A [`Role::Interior`].
    pub fn interior(shape: impl Into<Shape>) -> Self {
        Self { role: Role::Interior, ..Self::trigger(shape) }
    }

    /// A [`Role::Water`].
    pub fn water(shape: impl Into<Shape>) -> Self {
        Self { role: Role::Water, ..Self::trigger(shape) }
    }

    /// A [`Role::Ladder`].
    pub fn ladder(shape: impl Into<Shape>) -> Self {
        Self { role: Role::Ladder, ..Self::trigger(shape) }
    }

    setters!(mask: u32, felt_acceleration: f32);
}

impl Part for Volume {
    type Id = VolumeId;

    fn add(&self, edit: &mut Edit) -> Result<VolumeId, Trouble> {
        let new = match self.role {
            Role::Trigger => aboard::Volume::trigger,
            Role::Interior => aboard::Volume::interior,
            Role::Water => aboard::Volume::water,
            Role::Ladder => aboard::Volume::ladder,
        };
        let volume = placed!(new(self.shape.build(edit)?), edit).mask(Layers(self.mask));
        Ok(edit.world.add_volume(volume.felt_acceleration(self.felt_acceleration.into()))?)
    }

    fn read(world: &aboard::World, id: VolumeId, known: Option<&Self>) -> Option<(Self, Site)> {
        let volume = world.volume(id).ok()?;
        let part = Self {
            role: volume.role().into(),
            shape: Shape::read(volume.shape(), known.map(|known| &known.shape)),
            mask: volume.mask().0,
            felt_acceleration: volume.felt_acceleration() as f32,
        };
        Some((part, Site::baked(world, volume.frame(), volume.local_pose(), None)?))
    }
}
