//! What a save or a client needs to know of a thing's node. It is kept in the world as data on that thing.

use aboard::{GameData, Object};
use godot::classes::ClassDb;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::link::Link;
use super::outbox::Action;
use super::{Shared, Simulation, Stage};
use crate::error::{Outcome, Report};
use crate::nodes::{AboardSpawner, AboardWorld};

#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    /// From the world.
    pub path: String,
    /// Of the scene that it is in, if that may be spawned.
    pub instance: Option<Instance>,
    /// A dictionary of its class's own properties.
    settings: ByteBuf,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Instance {
    pub path: String,
    pub file: String,
    /// In its parent, for the sake of what is in it and is not of the core.
    transform: ByteBuf,
}

/// A dictionary of the properties that the game has chosen.
#[derive(Serialize, Deserialize)]
pub(super) struct Properties(ByteBuf);

impl GameData for Description {
    const NAME: &str = "godot.node";
}

impl GameData for Properties {
    const NAME: &str = "godot.properties";
}

fn encode(value: &impl ToGodot) -> ByteBuf {
    var_to_bytes(&value.to_variant()).to_vec().into()
}

/// It never makes an object, so a host or a file cannot run code.
fn decode<T: FromGodot>(bytes: &[u8]) -> Option<T> {
    bytes_to_var(&bytes.into()).try_to().ok()
}

impl Instance {
    pub fn transform(&self) -> Option<Transform3D> {
        decode(&self.transform).filter(|it: &Transform3D| it.is_finite())
    }
}

fn settings_of(node: &Gd<Node3D>) -> Vec<StringName> {
    let listed = ClassDb::singleton()
        .class_get_property_list_ex(&StringName::from(&node.get_class()))
        .no_inheritance(true)
        .done();
    let stored = |property: VarDictionary| {
        let (usage, kind) =
            (property.get("usage")?.try_to::<i64>().ok()? as u64, property.get("type")?.try_to::<i32>().ok()?);
        let is_plain = ![VariantType::OBJECT.ord(), VariantType::ARRAY.ord()].contains(&kind);
        let name = property.get("name")?.to_string();
        (is_plain && usage & PropertyUsageFlags::STORAGE.ord() != 0 && name != "replicated_properties")
            .then(|| StringName::from(&name))
    };
    let inherited = ["collision_layer", "collision_mask"].into_iter().filter(|_| node.is_class("CollisionObject3D"));
    listed.iter_shared().filter_map(stored).chain(inherited.map(StringName::from)).collect()
}

/// A property is named as `health`, or with a child as `Label:text`.
pub(super) fn resolve(node: &Gd<Node3D>, path: &NodePath) -> (Option<Gd<Node>>, NodePath) {
    let text = path.to_string();
    let (child, property) = text.split_once(':').unwrap_or((".", &text));
    (node.get_node_or_null(if child.is_empty() { "." } else { child }), property.into())
}

impl Simulation {
    /// Those that a host or a save may have made here.
    pub(super) fn spawnable_scenes(&self) -> Vec<Gd<PackedScene>> {
        let spawners = self.links.iter().filter_map(|link| link.borrow().node.clone().try_cast::<AboardSpawner>().ok());
        let world = self.stage.root.clone().try_cast::<AboardWorld>().ok();
        let chasers = spawners.filter_map(|spawner| spawner.bind().chaser_scene.clone());
        world.into_iter().flat_map(|world| world.bind().scenes()).chain(chasers).collect()
    }
}

impl Link {
    /// What its data is kept on.
    fn holder(&self) -> Option<Object> {
        self.object.or(self.collision.first().map(Object::from))
    }

    /// The root of the nearest of these scenes that it is in.
    pub(super) fn instance_of(&self, stage: &Stage, scenes: &[Gd<PackedScene>]) -> Option<Gd<Node>> {
        let lineage = std::iter::successors(Some(self.node.clone().upcast::<Node>()), |node| node.get_parent());
        let is_listed = |file: GString| !file.is_empty() && scenes.iter().any(|scene| scene.get_path() == file);
        lineage
            .take_while(|node| node.instance_id() != stage.root.instance_id())
            .find(|node| is_listed(node.get_scene_file_path()))
    }

    fn describe(&mut self, stage: &mut Stage, scenes: &[Gd<PackedScene>]) -> Outcome {
        self.is_described = true;
        let instance = self.instance_of(stage, scenes).map(|root| Instance {
            path: stage.path_of(&root),
            file: root.get_scene_file_path().to_string(),
            transform: encode(&root.try_cast::<Node3D>().map(|root| root.get_transform()).unwrap_or_default()),
        });
        let Some(holder) = self.holder().filter(|_| self.role.is_some() || instance.is_some()) else { return Ok(()) };
        let mut settings = VarDictionary::new();
        for name in self.role.iter().flat_map(|_| settings_of(&self.node)) {
            settings.set(&name.to_variant(), &self.node.get(&name));
        }
        let description =
            Description { path: stage.path_of(&self.node.clone().upcast()), instance, settings: encode(&settings) };
        Ok(stage.world.set_data(holder, &description)?)
    }

    /// Gives its node the settings that the world has for it. Returns whether it has any.
    pub(super) fn take_settings(&mut self, stage: &Stage) -> bool {
        let description = self.object.and_then(|it| stage.world.data::<Description>(it).ok()?);
        let Some(settings) = description.and_then(|it| decode::<VarDictionary>(&it.settings)) else { return false };
        for name in self.role.iter().flat_map(|_| settings_of(&self.node)).collect::<Vec<_>>() {
            let own = self.node.get(&name);
            if let Some(value) =
                settings.get(&name.to_variant()).filter(|it| it.get_type() == own.get_type() && *it != own)
            {
                self.node.set(&name, &value);
            }
        }
        true
    }

    /// Only those that this node lists itself are set.
    pub(super) fn take_properties(&self, stage: &mut Stage) {
        let properties = self.object.and_then(|it| stage.world.data::<Properties>(it).ok()?);
        let Some(values) = properties.and_then(|it| decode::<VarDictionary>(&it.0)) else { return };
        for name in self.role.iter().flat_map(|role| role.replicated().to_vec()) {
            let set = |value| Action::SetProperty(self.node.clone(), NodePath::from(&name), value);
            stage.outbox.extend(values.get(&name.to_variant()).map(set));
        }
    }
}

impl Shared {
    /// Brings the world's data up to date with the nodes.
    pub fn describe(&self) -> Outcome {
        let wanted = self.with(|simulation| {
            let (mut scenes, mut wanted) = (None, Vec::new());
            for link in simulation.links.clone() {
                let is_new = !link.borrow().is_described;
                if is_new {
                    let scenes = scenes.get_or_insert_with(|| simulation.spawnable_scenes());
                    let mut link = link.borrow_mut();
                    link.describe(&mut simulation.stage, scenes).or_report(&link.node);
                }
                let link = link.borrow();
                let names = link.role.as_ref().map(|role| role.replicated()).filter(|names| !names.is_empty());
                wanted.extend(names.zip(link.object).map(|(names, object)| (link.node.clone(), object, names, is_new)));
            }
            wanted
        })?;
        for (node, object, names, is_new) in wanted.into_iter().filter(|it| it.0.is_instance_valid()) {
            let mut values = VarDictionary::new();
            for name in names.as_slice() {
                match read(&node, name) {
                    Ok(value) => values.set(&name.to_variant(), &value),
                    Err(cause) if is_new => crate::error::report(&node, cause),
                    Err(_) => {}
                }
            }
            self.with(|simulation| simulation.stage.world.set_data(object, &Properties(encode(&values))))?
                .or_report(&node);
        }
        Ok(())
    }
}

fn read(node: &Gd<Node3D>, name: &GString) -> Outcome<Variant> {
    let (holder, property) = resolve(node, &name.into());
    let holder = holder.ok_or_else(|| format!("replicated_properties has \"{name}\", but there is no such child"))?;
    let value = holder.get_indexed(&property);
    let is_listed =
        || holder.get_property_list().iter_shared().any(|it| it.get_or_nil("name").to_string() == property.to_string());
    match value.get_type() {
        VariantType::OBJECT => Err(format!("replicated_properties has \"{name}\", which is an object").into()),
        VariantType::NIL if !is_listed() => {
            Err(format!("replicated_properties has \"{name}\", but there is no such property").into())
        }
        _ => Ok(value),
    }
}
