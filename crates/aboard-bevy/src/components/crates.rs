//! Crates.

use aboard::{CrateId, FrameId, Layers};
use bevy::prelude::*;

use crate::convert::setters;
use crate::link::{Change, Edit, Known, Mobility, Part, Relocation, Trouble, Whereabouts, placed};
use crate::{ToAboard, ToBevy};

/// An upright box that falls, stacks and rides frames, stands like a wall when walked into, and slides when grabbed.
///
/// Its `Transform` is its centre, and is placed and teleported as a [`Character`](crate::Character)'s is. It carries
/// what is below it as a [`Frame`](crate::Frame) does. Its own scale multiplies its size.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility))]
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
        edit.site = edit.placement.without_scale().site();
        let new = placed!(aboard::Crate::new(), edit)
            .size((self.size * edit.placement.own.scale.abs()).to_aboard())
            .mass(self.mass.into())
            .step_height(self.step_height.into())
            .layers(Layers(self.layers))
            .mask(Layers(self.mask));
        Ok(edit.world.add_crate(if self.tag.is_empty() { new } else { new.tagged(self.tag.as_str()) })?)
    }

    fn update(&self, change: Change<Self>, &mut id: &mut CrateId, edit: &mut Edit) -> Result<(), Trouble> {
        let placed = relocate(id, edit);
        let scale = edit.placement.own.scale;
        let is_resized =
            change.has(self, |it| &it.size) || edit.moved.is_some_and(|moved| moved.from.own.scale != scale);
        let mut it = edit.world.crate_mut(id)?;
        let outcomes = [
            placed,
            if is_resized { it.set_size((self.size * scale.abs()).to_aboard()) } else { Ok(()) },
            change.set(self, |it| &it.mass, |&mass| it.set_mass(mass.into())),
            change.set(self, |it| &it.step_height, |&height| it.set_step_height(height.into())),
            change.set(self, |it| &it.layers, |&layers| it.set_layers(Layers(layers))),
            change.set(self, |it| &it.mask, |&mask| it.set_mask(Layers(mask))),
            change.set(self, |it| &it.tag, |tag| it.set_tag(Some(tag.as_str()).filter(|tag| !tag.is_empty()))),
        ];
        Ok(outcomes.into_iter().collect::<Result<(), _>>()?)
    }

    fn read(world: &crate::AboardWorld, id: CrateId, known: Known<Self>) -> Option<(Self, Whereabouts)> {
        let it = world.crate_ref(id).ok()?;
        let scale = known.placement.map_or(Vec3::ONE, |placement| placement.own.scale.abs());
        let known_size = known.part.map(|known| known.size).filter(|&size| size * scale == it.size().to_bevy());
        let part = Self {
            size: known_size.unwrap_or(it.size().to_bevy() / scale),
            mass: it.mass() as f32,
            step_height: it.step_height() as f32,
            layers: it.layers().0,
            mask: it.mask().0,
            tag: it.tag().unwrap_or_default().into(),
        };
        Some((part, Whereabouts::in_world(it.pose())))
    }

    fn mobility(_: &aboard::World, _: Option<CrateId>) -> Mobility {
        Mobility::Free
    }

    fn carrier(world: &aboard::World, id: CrateId) -> Option<FrameId> {
        Some(world.crate_ref(id).ok()?.own_frame())
    }
}

fn relocate(id: CrateId, edit: &mut Edit) -> Result<(), aboard::Error> {
    match edit.relocation(id.into(), edit.world.crate_ref(id)?.frame()) {
        Some(Relocation::Adjust { offset, rotation }) => {
            let mut it = edit.world.crate_mut(id)?;
            offset.map_or(Ok(()), |offset| it.nudge(offset))?;
            rotation.map_or(Ok(()), |rotation| it.face(rotation))
        }
        Some(Relocation::Teleport { frame, pose }) => {
            let centre = edit.before_scale(frame, pose)?;
            edit.world.teleport_crate(id, frame, centre)
        }
        None => Ok(()),
    }
}
