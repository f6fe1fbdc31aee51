//! `AboardCrate`.

use aboard::glam::DVec3;
use aboard::{Crate, CrateId, Layers, Object};
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, BoxShape3D, IAnimatableBody3D};
use godot::prelude::*;

use super::proxy::{set_own_shape, warn_of_shapes};
use super::{Edit, Kind, Thing, call};
use crate::convert::{ToCore, ToEngine};
use crate::editor::warnings;
use crate::error::Outcome;

/// A box that characters push, pull, carry and stand on. It stays upright, rides like a character, and has its middle at its origin.
#[derive(GodotClass)]
#[class(tool, init, base = AnimatableBody3D)]
pub struct AboardCrate {
    /// Metres from side to side. Its scale multiplies this.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Vector3::ONE)]
    size: Vector3,
    /// Kilograms.
    #[export(range = (0.1, 1000.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = 50.0)]
    mass: f64,
    /// Metres of the highest step that it is pushed up.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.15)]
    step_height: f64,
    /// Properties that clients are sent and saves keep: `health`, or a child's as `Label:text`.
    #[export_group(name = "Replication")]
    #[export]
    replicated_properties: PackedStringArray,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl IAnimatableBody3D for AboardCrate {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.set_size(self.size);
        }
    }
}

#[godot_api]
impl AboardCrate {
    /// It has come down, at so many metres a second.
    #[signal]
    fn landed(speed: f64);
    /// Something leaves it no room.
    #[signal]
    fn crushed(by: Option<Gd<Node3D>>);
    /// Something else carries it now, or the world itself.
    #[signal]
    fn frame_changed(frame: Option<Gd<Node3D>>);

    #[func]
    fn set_size(&mut self, size: Vector3) {
        self.size = size;
        if size.is_finite() && size.to_core().min_element() > 0.0 {
            let mut shape = BoxShape3D::new_gd();
            shape.set_size(size);
            set_own_shape(&mut self.base_mut().clone().upcast(), Some(shape.upcast()), 0.0);
        }
    }

    /// Whether it rests on something.
    #[func(gd_self)]
    fn is_on_floor(this: Gd<Self>) -> bool {
        call(&this, |stage, id| Ok(stage.world.crate_ref(id)?.is_grounded()))
    }

    /// Metres a second through the world.
    #[func(gd_self)]
    fn get_real_velocity(this: Gd<Self>) -> Vector3 {
        call(&this, |stage, id| Ok(stage.world.crate_ref(id)?.world_velocity().to_engine()))
    }
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    size: DVec3,
    mass: f64,
    step_height: f64,
    layers: Layers,
    mask: Layers,
}

impl Thing for AboardCrate {
    type Settings = Settings;
    type Id = CrateId;
    const KIND: Kind = Kind::Rider;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Crate(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        let (layers, mask) = (Layers(self.base().get_collision_layer()), Layers(self.base().get_collision_mask()));
        let size = self.size.to_core() * edit.place.scale.abs();
        Ok(Settings { size, mass: self.mass, step_height: self.step_height, layers, mask })
    }

    fn add(&self, settings: &Settings, edit: &mut Edit) -> Outcome<Option<CrateId>> {
        let (frame, pose) = edit.footing();
        Ok(Some(
            edit.stage
                .world
                .add_crate(Crate::new().size(settings.size).on(frame).at(pose.position).rotated(pose.rotation))?,
        ))
    }

    fn update(settings: &Settings, _: Option<&Settings>, edit: &mut Edit, id: CrateId) -> Outcome {
        let mut it = edit.stage.world.crate_mut(id)?;
        let each = [
            it.set_size(settings.size),
            it.set_mass(settings.mass),
            it.set_step_height(settings.step_height),
            it.set_layers(settings.layers),
            it.set_mask(settings.mask),
        ];
        Ok(each.into_iter().collect::<Result<(), _>>()?)
    }

    fn replicated(&self) -> PackedStringArray {
        self.replicated_properties.clone()
    }

    fn warnings(&self, node: &Gd<Node3D>) -> Vec<String> {
        warn_of_shapes(node, "Set its size.")
    }
}
