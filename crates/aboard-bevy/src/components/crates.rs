//! Crates.

use aboard::{CrateId, FrameId, Layers};
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::{Edit, Mobility, Part, Site, Trouble, placed};
use crate::{ToAboard, ToBevy};

/// An upright box that falls, stacks and rides frames, stands like a wall when walked into, and slides when grabbed.
///
/// Its `Transform` is its centre, and is placed and teleported as a [`Character`](crate::Character)'s is. It carries
/// what is below it as a [`Frame`](crate::Frame) does. Changing it ends a grip.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Crate {
    /// Its full size, in metres; 1 each way by default.
    pub size: Vec3,
    /// Kilograms; 50 by default. Past its holder's `grab_mass`, weight slows it.
    pub mass: f32,
    /// Metres, of the highest sill that it is pushed over; 0.15 by default.
    pub step_height: f32,
    /// The layers that it is in, one a bit.
    pub layers: u32,
    /// The layers of what blocks it.
    pub mask: u32,
    /// A word for its surface; empty for none.
    pub tag: String,
}

impl Default for Crate {
    fn default() -> Self {
        let (layers, mask) = (Layers::FIRST.0, Layers::ALL.0);
        Self { size: Vec3::ONE, mass: 50.0, step_height: 0.15, layers, mask, tag: String::new() }
    }
}

impl Crate {
    /// A one-metre crate.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(size: impl Into<Vec3>, mass: f32, step_height: f32, layers: u32, mask: u32, tag: impl Into<String>);
}

impl Part for Crate {
    type Id = CrateId;

    fn add(&self, edit: &mut Edit) -> Result<CrateId, Trouble> {
        let new = placed!(aboard::Crate::new(), edit)
            .size(self.size.to_aboard())
            .mass(self.mass.into())
            .step_height(self.step_height.into())
            .layers(Layers(self.layers))
            .mask(Layers(self.mask));
        Ok(edit.world.add_crate(if self.tag.is_empty() { new } else { new.tagged(self.tag.as_str()) })?)
    }

    fn update(&self, old: Option<&Self>, id: CrateId, edit: &mut Edit) -> Result<CrateId, Trouble> {
        let present = edit.world.crate_ref(id)?;
        if let Some((frame, pose)) = edit.destination(present.frame(), present.local_pose()) {
            edit.world.teleport_crate(id, frame, pose)?;
        }
        if old == Some(self) {
            return Ok(id);
        }
        // The new one stands on the old one's base.
        let present = edit.world.crate_ref(id)?;
        let mut pose = present.local_pose();
        pose.position += pose.vector(aboard::glam::DVec3::Y) * (f64::from(self.size.y) - present.size().y) / 2.0;
        edit.site = Site::baked(edit.world, present.frame(), pose, None).unwrap_or(edit.site);
        let new = self.add(edit)?;
        edit.world.remove_crate(id)?;
        Ok(new)
    }

    fn read(world: &aboard::World, id: CrateId, _: Option<&Self>) -> Option<(Self, Site)> {
        let it = world.crate_ref(id).ok()?;
        let part = Self {
            size: it.size().to_bevy(),
            mass: it.mass() as f32,
            step_height: it.step_height() as f32,
            layers: it.layers().0,
            mask: it.mask().0,
            tag: it.tag().unwrap_or_default().into(),
        };
        Some((part, Site::in_world(it.pose())))
    }

    fn mobility(_: &aboard::World, _: Option<CrateId>) -> Mobility {
        Mobility::Free
    }

    fn carrier(world: &aboard::World, id: CrateId) -> Option<FrameId> {
        Some(world.crate_ref(id).ok()?.own_frame())
    }
}
