//! `AboardWater`, and its waves.

use aboard::glam::DVec3;
use aboard::{Layers, Object, Volume, VolumeId, Wave, rotation};
use aboard_engine::View;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

use super::proxy::Region;
use super::volume::place;
use super::{Edit, Kind, Thing, call, typed};
use crate::convert::{ToCore, ToEngine};
use crate::editor::warnings;
use crate::error::Outcome;

/// A sine that travels over `AboardWater` as on a deep sea.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct AboardWave {
    /// Metres from trough to crest; at most half its length.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    height: f64,
    /// Metres from crest to crest.
    #[export(range = (0.1, 300.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 30.0)]
    length: f64,
    /// Where it goes: radians to the left of the water's -Z.
    #[export(range = (-180.0, 180.0, 0.1, radians_as_degrees))]
    heading: f64,
    base: Base<Resource>,
}

/// Water, given by one `CollisionShape3D`. Characters swim in it, and bodies float. It draws nothing: ask `get_surface` where its waves are.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct AboardWater {
    /// Up to 16, about the top of a box.
    #[export]
    waves: Array<Option<Gd<AboardWave>>>,
    /// Metres a second that it flows, in its own axes.
    #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, hide_slider, suffix = "m/s"))]
    current: Vector3,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for AboardWater {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let array = (property == "waves").then(|| typed(&value)).flatten();
        array.map(|array| self.waves = array).is_some()
    }
}

#[godot_api]
impl AboardWater {
    /// The point of its surface above or below a global position.
    #[func(gd_self)]
    fn get_surface(this: Gd<Self>, position: Vector3) -> Vector3 {
        Self::surface(&this, position).0
    }

    /// The normal of its surface there.
    #[func(gd_self)]
    fn get_surface_normal(this: Gd<Self>, position: Vector3) -> Vector3 {
        Self::surface(&this, position).1
    }
}

impl AboardWater {
    fn surface(this: &Gd<Self>, position: Vector3) -> (Vector3, Vector3) {
        call(this, |stage, id| {
            let water = stage.world.volume(id)?;
            let surface = water.surface_at(stage.alpha())(stage.to_world(position));
            Ok((stage.to_scene(water.frame(), surface.point), surface.normal.to_engine()))
        })
    }
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    region: Option<Region>,
    waves: Vec<Wave>,
    current: DVec3,
    mask: Layers,
}

impl Thing for AboardWater {
    type Settings = Settings;
    type Id = VolumeId;
    const KIND: Kind = Kind::Fixture;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Volume(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        let wave = |wave: Gd<AboardWave>| {
            let AboardWave { height, length, heading, .. } = *wave.bind();
            Wave::new(height, length, rotation::about(DVec3::Y, heading.to_degrees()) * DVec3::NEG_Z)
        };
        let (waves, mask) =
            (self.waves.iter_shared().flatten().map(wave).collect(), Layers(self.base().get_collision_mask()));
        Ok(Settings { region: Region::of(edit)?, waves, current: self.current.to_core(), mask })
    }

    fn add(&self, settings: &Settings, edit: &mut Edit) -> Outcome<Option<VolumeId>> {
        let Some(region) = &settings.region else { return Ok(None) };
        Ok(Some(edit.stage.world.add_volume(Volume::water(region.shape()?).on(edit.frame))?))
    }

    fn update(settings: &Settings, old: Option<&Settings>, edit: &mut Edit, id: VolumeId) -> Outcome {
        let Some(region) = &settings.region else { return Ok(edit.stage.world.remove_volume(id)?) };
        let mut water = edit.stage.world.volume_mut(id)?;
        place(&mut water, region, old.and_then(|old| old.region.as_ref()))?;
        Ok(water
            .set_mask(settings.mask)
            .and(water.set_current(settings.current))
            .and(water.set_waves(settings.waves.clone()))?)
    }
}
