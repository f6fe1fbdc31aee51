//! `AboardField`.

use aboard::glam::DVec3;
use aboard::{Field, FieldId, Law, Object, Pose};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D};
use godot::prelude::*;

use super::proxy::{Region, set_own_shape};
use super::{Edit, Kind, Thing, choice};
use crate::editor::warnings;
use crate::error::Outcome;

/// Which way a field pulls.
#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Pull {
    #[default]
    Down,
    Point,
    InverseSquare,
    Ring,
}

/// Gravity of its own, for a planet or for a ship that rolls. A character's up follows it.
///
/// It reaches through one `CollisionShape3D`, about which it then pulls, or without one everywhere. Fields do not add up: the highest `priority` wins, and then the nearest.
#[derive(GodotClass)]
#[class(tool, init, base = Area3D)]
pub struct AboardField {
    /// Along its -Y; toward its origin; the same but fading beyond `radius`; or away from its Y axis.
    #[export(enum = (Down, Point, InverseSquare, Ring))]
    pull: i64,
    /// Metres a second squared.
    #[export(range = (0.0, 50.0, 0.01, or_greater, or_less, suffix = "m/s²"))]
    #[init(val = 9.8)]
    strength: f64,
    /// For the inverse square: metres out to which it has its whole strength.
    #[export(range = (0.01, 1000.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 10.0)]
    radius: f64,
    /// Whether it takes hold of whoever touches its frame, and only of them: for walking on walls.
    #[export]
    on_touch: bool,
    base: Base<Area3D>,
}

#[godot_api]
impl IArea3D for AboardField {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        // Godot warns of an area with no shape owner.
        if what == Node3DNotification::ENTER_TREE {
            set_own_shape(&mut self.base_mut().clone().upcast(), None, 0.0);
        }
    }
}

#[godot_api]
impl AboardField {
    #[constant]
    const PULL_DOWN: i64 = Pull::Down as i64;
    #[constant]
    const PULL_POINT: i64 = Pull::Point as i64;
    #[constant]
    const PULL_INVERSE_SQUARE: i64 = Pull::InverseSquare as i64;
    #[constant]
    const PULL_RING: i64 = Pull::Ring as i64;
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    region: Option<Region>,
    pose: Pose,
    law: Law,
    priority: i32,
    on_touch: bool,
}

impl Thing for AboardField {
    type Settings = Settings;
    type Id = FieldId;
    const KIND: Kind = Kind::Fixture;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Field(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        let Self { strength, radius, on_touch, .. } = *self;
        let region = Region::of(edit)?;
        let pose = region.as_ref().map_or(edit.place.pose, |region| region.pose);
        let law = match choice("pull", self.pull)? {
            Pull::Down => Law::Direction(pose.inverse_vector(edit.place.pose.vector(DVec3::NEG_Y)) * strength),
            Pull::Point => Law::Point { strength },
            Pull::InverseSquare => Law::InverseSquare { strength, radius },
            Pull::Ring => Law::Ring { strength },
        };
        Ok(Settings { region, pose, law, priority: self.base().get_priority(), on_touch })
    }

    fn add(&self, _: &Settings, edit: &mut Edit) -> Outcome<Option<FieldId>> {
        Ok(Some(edit.stage.world.add_field(Field::direction(DVec3::ZERO).on(edit.frame))?))
    }

    fn update(settings: &Settings, _: Option<&Settings>, edit: &mut Edit, id: FieldId) -> Outcome {
        let (mut field, region) = (edit.stage.world.field_mut(id)?, settings.region.as_ref());
        let each = [
            field.set_shape(region.map(Region::shape).transpose()?),
            field.set_local_pose(settings.pose),
            field.set_local_scale(region.map_or(DVec3::ONE, |region| region.scale)),
            field.set_law(settings.law),
            field.set_priority(settings.priority),
            field.set_on_touch(settings.on_touch),
        ];
        Ok(each.into_iter().collect::<Result<(), _>>()?)
    }
}
