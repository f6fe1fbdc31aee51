//! `AboardWorld`: its properties, saves and the origin.

mod online;
mod queries;

use std::rc::Rc;

use aboard::glam::DVec3;
use aboard::{FrameId, Object};
use aboard_engine::TeleportLimits;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;

use super::{Edit, Kind, Thing, role_of, typed};
use crate::convert::{ToCore, ToEngine};
use crate::editor::warnings;
use crate::error::{Outcome, Report};
use crate::simulation::{Shared, call, world_above};

/// Runs the characters, platforms and ships below it, with Godot's physics tick.
///
/// It takes in the collision of every `StaticBody3D`, `AnimatableBody3D`, CSG shape and `GridMap` below it, and follows what is added, moved, disabled or freed. Whatever moves carries its riders.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AboardWorld {
    /// What the project's default gravity is multiplied by, wherever no `AboardField` reaches.
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    gravity_scale: f64,
    /// A platform that gains more metres a second than this in one move has been teleported, and throws nobody.
    #[export_group(name = "Teleports", prefix = "teleport_")]
    #[export(range = (1.0, 1000.0, 1.0, or_greater, suffix = "m/s"))]
    #[init(val = 100.0)]
    teleport_speed: f64,
    /// The same for radians a second.
    #[export(range = (1.0, 10000.0, 1.0, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = 1000.0_f64.to_radians())]
    teleport_spin: f64,
    /// For a large world: the player or the camera. Everything is shifted to keep it near Godot's origin.
    #[export_group(name = "Floating Origin", prefix = "origin_")]
    #[export(node_path = ("Node3D"))]
    origin_viewer: NodePath,
    /// Metres that it may stray.
    #[export(range = (1.0, 4096.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 256.0)]
    origin_threshold: f64,
    /// The scene that each guest plays, with an `AboardCharacter` at its root.
    #[export_group(name = "Online and Saves")]
    #[export]
    player_scene: Option<Gd<PackedScene>>,
    /// The node that guests start at, as its children. Leave it empty for this one.
    #[export(node_path = ("Node3D"))]
    player_start: NodePath,
    /// Scenes that are made on clients when the host adds them, and made again by a load.
    #[export]
    spawnable_scenes: Array<Option<Gd<PackedScene>>>,
    /// How many guests may play at once.
    #[export(range = (1.0, 64.0, 1.0, or_greater))]
    #[init(val = 8)]
    max_players: u32,
    /// Whether each guest moves its own character and is believed. That is only for friends.
    #[export]
    trust_clients: bool,
    /// Properties that clients are sent and saves keep: `health`, or a child's as `Label:text`.
    #[export_group(name = "Replication")]
    #[export]
    replicated_properties: PackedStringArray,
    shared: Option<Rc<Shared>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AboardWorld {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let array = (property == "spawnable_scenes").then(|| typed(&value)).flatten();
        array.map(|array| self.spawnable_scenes = array).is_some()
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE && self.shared.is_none() && !Engine::singleton().is_editor_hint() {
            self.shared = Some(Shared::new(self.to_gd().upcast()));
        }
    }
}

#[godot_api]
impl AboardWorld {
    /// Everything has been shifted. Add `shift` to any global position that the game keeps.
    #[signal]
    fn origin_shifted(shift: Vector3);
    /// On a host: a guest has its character.
    #[signal]
    fn player_joined(character: Option<Gd<Node3D>>, player_name: GString);
    /// On a host: a guest has gone. Its character is freed after this.
    #[signal]
    fn player_left(character: Option<Gd<Node3D>>, reason: GString);
    /// On a client: it has the host's world, and this character to play.
    #[signal]
    fn joined(character: Option<Gd<Node3D>>);
    /// On a client: it was refused, or has lost its host. The world goes on alone.
    #[signal]
    fn disconnected(reason: GString);
    /// Another peer has called `send_message`. The sender is its character, or null for the host.
    #[signal]
    fn message_received(message: Variant, sender: Option<Gd<Node3D>>);

    /// The world that a node is below, or null.
    #[func]
    fn of(node: Option<Gd<Node>>) -> Option<Gd<Self>> {
        world_above(&node?)
    }

    /// What the editor would warn of for a node of this addon.
    #[func]
    fn get_warnings(node: Option<Gd<Node3D>>) -> PackedStringArray {
        node.and_then(|node| role_of(&node)).map(|role| role.warnings()).unwrap_or_default()
    }

    /// Puts a platform, a character, a crate or a body at a global transform. Riders go along, nobody gains velocity, and nothing between is hit.
    #[func(gd_self)]
    fn teleport(this: Gd<Self>, node: Option<Gd<Node3D>>, to: Transform3D) {
        call(&this, |simulation, _| simulation.teleport(&mut node.ok_or("the node to teleport is null")?, to));
    }

    /// How many steps it has made. It is the host's count on a client.
    #[func(gd_self)]
    fn get_tick(this: Gd<Self>) -> i64 {
        call(&this, |simulation, _| Ok(simulation.stage.world.tick().try_into()?))
    }

    /// Where Godot's origin is in the level, which is zero until it has been shifted.
    #[func(gd_self)]
    fn get_origin(this: Gd<Self>) -> Vector3 {
        call(&this, |simulation, _| Ok(simulation.stage.origin.to_engine()))
    }

    /// All that it simulates, with the replicated properties, as bytes for a file.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> PackedByteArray {
        Shared::of(&this).and_then(|shared| shared.save()).or_report(&this).unwrap_or_default().into()
    }

    /// Returns to a save of this scene, and takes its guests along. It returns false, and changes nothing, if the bytes are refused.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> bool {
        Shared::of(&this).and_then(|shared| shared.load(bytes.as_slice())).or_report(&this).is_some()
    }
}

impl AboardWorld {
    /// With the metres that it may stray.
    pub fn viewer(&self) -> Option<(Gd<Node3D>, f64)> {
        let path = Some(&self.origin_viewer).filter(|path| !path.is_empty())?;
        Some((self.base().get_node_or_null(path)?.try_cast().ok()?, self.origin_threshold))
    }

    pub fn scenes(&self) -> Vec<Gd<PackedScene>> {
        self.spawnable_scenes.iter_shared().chain([self.player_scene.clone()]).flatten().collect()
    }
}

impl Thing for AboardWorld {
    /// Its gravity's scale, and the limits of a sweep.
    type Settings = [f64; 3];
    type Id = FrameId;
    const KIND: Kind = Kind::Root;
    const STAYS_WHEN_DISABLED: bool = true;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Frame(id) = object { Some(id) } else { None }
    }

    fn settings(&self, _: &mut Edit) -> Outcome<[f64; 3]> {
        Ok([self.gravity_scale, self.teleport_speed, self.teleport_spin.to_degrees()])
    }

    fn add(&self, _: &[f64; 3], _: &mut Edit) -> Outcome<Option<FrameId>> {
        Ok(Some(FrameId::WORLD))
    }

    fn update(&[scale, speed, spin]: &[f64; 3], _: Option<&[f64; 3]>, edit: &mut Edit, _: FrameId) -> Outcome {
        let setting = |name: &str| ProjectSettings::singleton().get_setting(&format!("physics/3d/default_{name}"));
        let down = setting("gravity_vector").try_to::<Vector3>().map_or(DVec3::NEG_Y, ToCore::to_core);
        edit.stage.limits = TeleportLimits { speed, spin };
        Ok(edit.stage.world.set_gravity(down * setting("gravity").try_to_relaxed::<f64>().unwrap_or(9.8) * scale)?)
    }

    fn replicated(&self) -> PackedStringArray {
        self.replicated_properties.clone()
    }

    fn warnings(&self, _: &Gd<Node3D>) -> Vec<String> {
        let player = self
            .player_scene
            .as_ref()
            .map(|scene| super::AboardCharacter::from_scene(Some(scene), "player_scene").map(Gd::free));
        let is_lost = !self.origin_viewer.is_empty() && self.viewer().is_none();
        let viewer = is_lost.then(|| "Its origin_viewer is not a Node3D that is there.".into());
        player.and_then(Result::err).map(|cause| cause.to_string()).into_iter().chain(viewer).collect()
    }
}
