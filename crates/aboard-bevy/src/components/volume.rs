//! Triggers, interiors, water and ladders.

use aboard::{Layers, VolumeId};
use bevy::prelude::*;

use crate::convert::{mirrored_enum, setters};
use crate::link::{Change, Edit, Known, Part, Trouble, Whereabouts, placed};
use crate::{Shape, ToAboard, ToBevy};

aboard::with_roles!(mirrored_enum! {
    /// What a [`Volume`] does.
    Role = Role
});

/// A shape that blocks nobody, but means something. It is placed and scaled as a [`Solid`](crate::Solid) is. A
/// mesh stands for its hull.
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
    /// For water in a box, up to 16 waves about the box's top. The plugin draws them as a [`SeaSurface`](crate::SeaSurface).
    pub waves: Vec<Wave>,
    /// For water, the metres a second at which it flows, in its own axes.
    pub current: Vec3,
}

/// A train of waves. It travels as waves on deep water do: the longer, the faster.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Debug, PartialEq)]
#[non_exhaustive]
pub struct Wave {
    /// Metres from trough to crest.
    pub height: f32,
    /// Metres from crest to crest.
    pub length: f32,
    /// Where it travels, in the water's own axes. Only X and Z count.
    pub direction: Vec3,
}

impl Wave {
    /// A wave of this height and length, in metres.
    pub fn new(height: f32, length: f32, direction: Vec3) -> Self {
        Self { height, length, direction }
    }

    fn to_core(self) -> aboard::Wave {
        aboard::Wave::new(self.height.into(), self.length.into(), self.direction.to_aboard())
    }

    fn read(wave: &aboard::Wave) -> Self {
        Self::new(wave.height as f32, wave.length as f32, wave.direction.to_bevy())
    }
}

impl Default for Volume {
    fn default() -> Self {
        Self::trigger(Shape::default())
    }
}

impl Volume {
    /// A [`Role::Trigger`].
    pub fn trigger(shape: impl Into<Shape>) -> Self {
        Self {
            role: Role::Trigger,
            shape: shape.into(),
            mask: Layers::ALL.0,
            felt_acceleration: 0.0,
            waves: Vec::new(),
            current: Vec3::ZERO,
        }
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

    setters!(mask: u32, felt_acceleration: f32, waves: impl Into<Vec<Wave>>, current: impl Into<Vec3>);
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
        let volume = placed!(new(self.shape.build(edit)?), edit).scaled(edit.site.scale).mask(Layers(self.mask));
        let volume = volume.waves(self.waves.iter().copied().map(Wave::to_core)).current(self.current.to_aboard());
        Ok(edit.world.add_volume(volume.felt_acceleration(self.felt_acceleration.into()))?)
    }

    fn update(&self, change: Change<Self>, id: &mut VolumeId, edit: &mut Edit) -> Result<(), Trouble> {
        if edit.world.volume(*id)?.role() != self.role.into() {
            let new = self.add(edit)?;
            return edit.replace(id, new);
        }
        edit.pass_to_frame(self, id, edit.world.volume(*id)?.frame())?;
        let (id, is_reshaped) = (*id, change.has(self, |it| &it.shape) || edit.is_shear_new());
        let mut reshape = || {
            let shape = self.shape.build(edit)?;
            Ok(edit.world.volume_mut(id)?.set_shape(shape)?)
        };
        let reshaped = if is_reshaped { reshape() } else { Ok(()) };
        let placed = edit.place(|world, site| {
            let mut volume = world.volume_mut(id)?;
            volume.set_local_pose(site.pose).and(volume.set_local_scale(site.scale))
        });
        let mut volume = edit.world.volume_mut(id)?;
        let outcomes = [
            placed,
            change.set(self, |it| &it.mask, |&mask| volume.set_mask(Layers(mask))),
            change.set(self, |it| &it.felt_acceleration, |&share| volume.set_felt_acceleration(share.into())),
            change.set(self, |it| &it.waves, |waves| volume.set_waves(waves.iter().copied().map(Wave::to_core))),
            change.set(self, |it| &it.current, |current| volume.set_current(current.to_aboard())),
        ];
        reshaped.and(outcomes.into_iter().try_for_each(|outcome| Ok(outcome?)))
    }

    fn read(world: &crate::AboardWorld, id: VolumeId, known: Known<Self>) -> Option<(Self, Whereabouts)> {
        let volume = world.volume(id).ok()?;
        let part = Self {
            role: volume.role().into(),
            shape: Shape::read(volume.shape(), known.part.map(|known| &known.shape), known.is_sheared()),
            mask: volume.mask().0,
            felt_acceleration: volume.felt_acceleration() as f32,
            waves: volume.waves().iter().map(Wave::read).collect(),
            current: volume.current().to_bevy(),
        };
        Some((part, Whereabouts::scaled(world, volume.frame(), volume.local_pose(), volume.local_scale())?))
    }
}
