//! `AboardSpawner`.

use aboard::{Birthplace, Character, CharacterId, Object, Spawner, SpawnerId};
use godot::prelude::*;

use super::{AboardCharacter, Edit, Kind, Thing};
use crate::editor::warnings;
use crate::error::Outcome;

/// Makes chasers, as its children, who go for the nearest of its targets and send `attacked`. To kill one, free it.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AboardSpawner {
    /// A scene with an `AboardCharacter` at its root.
    #[export]
    pub chaser_scene: Option<Gd<PackedScene>>,
    /// A volume on whose ground they are born, or voxels near whose edge they are.
    #[export(node_path = ("AboardVolume", "AboardVoxels"))]
    birthplace: NodePath,
    /// They chase the characters in this group.
    #[export]
    #[init(val = "players".into())]
    target_group: StringName,
    /// Seconds between births, and before the first.
    #[export(range = (0.02, 60.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 5.0)]
    interval: f64,
    /// How many are alive at once.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    #[init(val = 8)]
    limit: u32,
    /// Decides the places of birth.
    #[export]
    seed: u32,
    /// Metres from which they attack.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.6)]
    reach: f64,
    /// Seconds between two attacks.
    #[export(range = (0.02, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 1.0)]
    cooldown: f64,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AboardSpawner {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }
}

#[godot_api]
impl AboardSpawner {
    /// It has made a chaser.
    #[signal]
    fn spawned(chaser: Option<Gd<Node3D>>);
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    scene: Option<Gd<PackedScene>>,
    birthplace: Option<Birthplace>,
    targets: Vec<CharacterId>,
    numbers: (f64, u32, u32, f64, f64),
}

impl Settings {
    /// None while it has no place, or nobody to chase.
    fn spawner(&self) -> Outcome<Option<Spawner>> {
        let node = AboardCharacter::from_scene(self.scene.as_ref(), "chaser_scene")?;
        let character = Character::new().settings(node.bind().core_settings());
        node.free();
        let (Some(birthplace), [first, others @ ..]) = (self.birthplace, &self.targets[..]) else { return Ok(None) };
        let (interval, limit, seed, reach, cooldown) = self.numbers;
        let spawner = Spawner::new(birthplace, *first).other_targets(others.iter().copied()).character(character);
        Ok(Some(spawner.every(interval).limit(limit).seed(seed.into()).reach(reach).cooldown(cooldown)))
    }
}

impl Thing for AboardSpawner {
    type Settings = Settings;
    type Id = SpawnerId;
    const KIND: Kind = Kind::Fixture;
    const IS_SENT: bool = false;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Spawner(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        let birthplace = match edit.object_at(&self.birthplace) {
            Some(Object::Volume(id)) => Some(id.into()),
            Some(Object::Solid(id)) => Some(id.into()),
            _ => None,
        };
        let group =
            edit.node.get_tree_or_null().map(|tree| tree.get_nodes_in_group(&self.target_group)).unwrap_or_default();
        let targets =
            group.iter_shared().filter_map(|node| AboardCharacter::id(edit.stage.object_of(&node)?)).collect();
        let numbers = (self.interval, self.limit, self.seed, self.reach, self.cooldown);
        Ok(Settings { scene: self.chaser_scene.clone(), birthplace, targets, numbers })
    }

    fn add(&self, settings: &Settings, edit: &mut Edit) -> Outcome<Option<SpawnerId>> {
        if settings.scene.is_some() && (settings.birthplace.is_none() || settings.targets.is_empty()) {
            return Ok(None);
        }
        Ok(settings.spawner()?.map(|spawner| edit.stage.world.add_spawner(spawner)).transpose()?)
    }

    /// With nobody to chase it keeps its chasers, who then stand.
    fn update(settings: &Settings, old: Option<&Settings>, edit: &mut Edit, id: SpawnerId) -> Outcome {
        let spawner = if old.is_some() { settings.spawner()? } else { None };
        Ok(spawner.map_or(Ok(()), |spawner| {
            edit.stage.world.set_spawner(id, spawner.user_id(edit.stage.world.user_id(id)?))
        })?)
    }

    fn warnings(&self, node: &Gd<Node3D>) -> Vec<String> {
        let is_a_place = |it: Gd<Node>| it.is_class("AboardVolume") || it.is_class("AboardVoxels");
        let has_one = node.get_node_or_null(&self.birthplace).is_some_and(is_a_place);
        Vec::from_iter((!has_one).then(|| "Its birthplace must be an AboardVolume or an AboardVoxels.".into()))
    }
}
