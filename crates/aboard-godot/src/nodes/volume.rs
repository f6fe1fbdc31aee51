//! `AboardVolume`.

use aboard::{Layers, Object, Volume, VolumeId, VolumeMut};
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

use super::proxy::Region;
use super::{Edit, Kind, Thing, call, choice};
use crate::editor::warnings;
use crate::error::Outcome;

/// What a volume does.
#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Purpose {
    #[default]
    Trigger,
    Interior,
    Ladder,
}

/// A region, given by one `CollisionShape3D`, that is carried by whatever it is below.
///
/// A trigger tells who is in it, at any speed. An interior keeps jumpers with its frame for good, and keeps water out. A ladder has its rungs on its -Z side.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct AboardVolume {
    /// Whether it is a trigger, an interior or a ladder.
    #[export(enum = (Trigger, Interior, Ladder))]
    role: i64,
    /// In an interior: the share of its frame's acceleration that is felt.
    #[export(range = (0.0, 1.0, 0.01))]
    felt_acceleration: f64,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for AboardVolume {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }
}

#[godot_api]
impl AboardVolume {
    #[constant]
    const ROLE_TRIGGER: i64 = Purpose::Trigger as i64;
    #[constant]
    const ROLE_INTERIOR: i64 = Purpose::Interior as i64;
    #[constant]
    const ROLE_LADDER: i64 = Purpose::Ladder as i64;

    /// A character, a crate or a body has come into this trigger.
    #[signal]
    fn entered(who: Option<Gd<Node3D>>);
    /// One has left it. It is null if it was freed.
    #[signal]
    fn exited(who: Option<Gd<Node3D>>);

    /// The characters, crates and bodies in this trigger.
    #[func(gd_self)]
    fn get_occupants(this: Gd<Self>) -> Array<Gd<Node3D>> {
        call(&this, |stage, id| Ok(stage.world.occupants(id)?.filter_map(|it| stage.node_of(it)).collect()))
    }
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    region: Option<Region>,
    purpose: Purpose,
    mask: Layers,
    felt_acceleration: f64,
}

pub(super) fn place(volume: &mut VolumeMut, region: &Region, old: Option<&Region>) -> Outcome {
    if old.is_some_and(|old| !old.has_shape_of(region)) {
        volume.set_shape(region.shape()?)?;
    }
    Ok(volume.set_local_pose(region.pose).and(volume.set_local_scale(region.scale))?)
}

impl Thing for AboardVolume {
    type Settings = Settings;
    type Id = VolumeId;
    const KIND: Kind = Kind::Fixture;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Volume(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        let mask = Layers(self.base().get_collision_mask());
        Ok(Settings {
            region: Region::of(edit)?,
            purpose: choice("role", self.role)?,
            mask,
            felt_acceleration: self.felt_acceleration,
        })
    }

    fn add(&self, settings: &Settings, edit: &mut Edit) -> Outcome<Option<VolumeId>> {
        let Some(region) = &settings.region else { return Ok(None) };
        let new = match settings.purpose {
            Purpose::Trigger => Volume::trigger,
            Purpose::Interior => Volume::interior,
            Purpose::Ladder => Volume::ladder,
        };
        Ok(Some(edit.stage.world.add_volume(new(region.shape()?).on(edit.frame))?))
    }

    fn update(settings: &Settings, old: Option<&Settings>, edit: &mut Edit, id: VolumeId) -> Outcome {
        // One that is removed is added again as it now is.
        let Some(region) = settings.region.as_ref().filter(|_| old.is_none_or(|old| old.purpose == settings.purpose))
        else {
            return Ok(edit.stage.world.remove_volume(id)?);
        };
        let mut volume = edit.stage.world.volume_mut(id)?;
        place(&mut volume, region, old.and_then(|old| old.region.as_ref()))?;
        volume.set_mask(settings.mask)?;
        if settings.purpose == Purpose::Interior {
            volume.set_felt_acceleration(settings.felt_acceleration)?;
        }
        Ok(())
    }
}
