//! Giving the things of a save, or of the host, to the nodes that they are of.

use std::collections::{BTreeMap, HashMap, HashSet};

use aboard::glam::DVec3;
use aboard::{ChangeReader, Changes, FrameId, GameData, Object, SolidId, World};
use aboard_engine::Decomposed;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use super::description::{Description, Instance, Properties};
use super::link::{Link, Pass, remove};
use super::outbox::Action;
use super::{Shared, Simulation, Stage};
use crate::convert::ToCore;
use crate::error::{Outcome, report};
use crate::nodes::{Edit, Kind};

pub enum Occasion {
    /// The world is a save's, or what a host has left behind.
    Load,
    Join,
    HostsChanges(Changes),
}

/// Spawned scenes by path, each with its things.
type Instances = BTreeMap<String, (Instance, HashSet<Object>)>;

/// Things that wait for their nodes.
#[derive(Default)]
pub struct Claims {
    things: HashMap<u64, Object>,
    /// Those of Godot's collision, by their node's key, their frame and their place.
    solids: HashMap<(u64, FrameId, [u64; 3]), Vec<SolidId>>,
    /// The keys of those, by where their nodes were last.
    paths: HashMap<String, u64>,
    /// The nodes that enter now were made for these things, at those paths.
    are_awaited: bool,
    /// The nodes that enter now were made for the host's things.
    pub are_the_hosts: bool,
}

impl Claims {
    pub fn offer(&mut self, key: u64, object: Object) {
        self.things.insert(key, object);
    }

    fn expect(&mut self, are_awaited: bool, are_the_hosts: bool) {
        self.are_awaited = are_awaited;
        self.are_the_hosts = are_the_hosts;
    }

    /// The key of the thing for a node. One that has been moved in the tree has the key of its first path.
    fn key_for(&self, key: u64, path: impl FnOnce() -> String) -> Option<u64> {
        let waits = |key: &u64| self.things.contains_key(key);
        let (by_key, by_path) = (
            Some(key).filter(waits),
            (!self.paths.is_empty()).then(|| self.paths.get(&path()).copied()).flatten().filter(waits),
        );
        if self.are_awaited { by_path.or(by_key) } else { by_key.or(by_path) }
    }

    pub fn take_solid(&mut self, key: u64, frame: FrameId, position: DVec3) -> Option<SolidId> {
        self.solids.get_mut(&(key, frame, position.to_array().map(f64::to_bits)))?.pop()
    }

    fn add(&mut self, world: &World, object: Object) -> Option<()> {
        let key = world.user_id(object).ok().filter(|&key| key != 0)?;
        match object {
            Object::Frame(id) if id == FrameId::WORLD || world.frame(id).ok()?.owner().is_some() => {}
            Object::Solid(id) if world.solid(id).ok()?.grid().is_none() => {
                let solid = world.solid(id).ok().filter(|solid| solid.object() == object)?;
                let place = solid.local_pose().position.to_array().map(f64::to_bits);
                self.solids.entry((key, solid.frame(), place)).or_default().push(id);
            }
            _ => {
                self.offer(key, object);
                self.paths.insert(world.data::<Description>(object).ok()??.path, key);
            }
        }
        None
    }
}

impl Link {
    /// Takes the thing that waits for it, if one does.
    pub(super) fn claim(&mut self, stage: &mut Stage) {
        let fits =
            |object: &Object| self.role.as_ref().map_or(matches!(object, Object::Frame(_)), |role| role.fits(*object));
        let key = stage.claims.key_for(self.key, || stage.path_of(&self.node.clone().upcast())).unwrap_or(self.key);
        let waiting =
            if self.kind == Kind::Root { Some(FrameId::WORLD.into()) } else { stage.claims.things.get(&key).copied() };
        let Some(object) = waiting.filter(fits) else { return };
        stage.claims.things.remove(&key);
        if !stage.keys.contains_key(&key) {
            stage.keys.remove(&std::mem::replace(&mut self.key, key));
            stage.keys.insert(key, self.node.clone());
        }
        self.set_object(stage, Some(object));
        self.move_node_to_thing(stage);
        self.take_from_world(stage);
        self.take_properties(stage);
        if std::mem::take(&mut self.is_absent) {
            self.node.set_process_mode(ProcessMode::INHERIT);
            stage.outbox.push(Action::SetAbsent(self.node.clone(), false));
        }
    }

    fn take_from_world(&mut self, stage: &mut Stage) {
        let has_settings = self.take_settings(stage);
        let place = Decomposed::of(self.node.get_global_transform().to_core(), DVec3::ONE);
        let edit = &mut Edit { stage, node: &self.node, frame: FrameId::WORLD, place, is_active: true };
        self.role.iter_mut().for_each(|role| role.bind(edit, has_settings));
        let path = self.object.and_then(|it| Some(stage.world.data::<Description>(it).ok()??.path));
        let elsewhere = path.filter(|path| *path != stage.path_of(&self.node.clone().upcast()));
        stage.outbox.extend(elsewhere.map(|path| Action::Move(self.node.clone(), path)));
    }

    /// A node of the scene that is not in a save or on the host is hidden rather than freed, since another may bring it back.
    fn set_absent(&mut self, stage: &mut Stage) {
        if self.role.as_ref().is_some_and(|role| !self.is_hosts || role.is_sent()) && !self.is_absent {
            self.is_absent = true;
            self.node.set_process_mode(ProcessMode::DISABLED);
            stage.outbox.push(Action::SetAbsent(self.node.clone(), true));
        }
    }
}

impl Simulation {
    /// Returns the scenes that the things are in.
    fn gather_claims(&mut self, changes: &Changes) -> Instances {
        let (stage, mut instances) = (&mut self.stage, BTreeMap::new());
        let described = changes.data().filter(|it| it.1 == Description::NAME).map(|it| it.0);
        for object in changes.things().chain(described).collect::<std::collections::BTreeSet<_>>() {
            if !stage.things.contains_key(&object) && !stage.world.is_local(object) {
                stage.claims.add(&stage.world, object);
            }
            if let Ok(Some(Description { instance: Some(instance), .. })) = stage.world.data(object) {
                instances.entry(instance.path.clone()).or_insert((instance, HashSet::new())).1.insert(object);
            }
        }
        instances
    }

    /// Lets go of every thing, and frees the spawned scenes that the new world does not have.
    fn start_afresh(&mut self, is_joining: bool) -> Instances {
        self.links.iter().for_each(|link| link.borrow_mut().forget(&mut self.stage));
        self.stage.claims = Claims::default();
        self.stage.corrections.clear();
        self.stage.clock.playing.clear();
        self.stage.alpha = 1.0;
        self.spawned.clear();
        let everything = self.stage.world.changes(&mut ChangeReader::default());
        let (instances, scenes) = (self.gather_claims(&everything), self.spawnable_scenes());
        let stage = &mut self.stage;
        let keys = HashSet::<u64>::from_iter(
            stage.claims.things.keys().copied().chain(stage.claims.solids.keys().map(|it| it.0)),
        );
        for mut link in self.links.iter().map(|link| link.borrow_mut()) {
            let root = link.instance_of(stage, &scenes);
            let is_known = !is_joining || link.is_of_level || root.is_some() || link.kind == Kind::Root;
            link.is_hosts = is_joining && (is_known || keys.contains(&link.key));
            link.claim(stage);
            // A guest plays on, whether or not the save has it.
            if self
                .guests
                .values()
                .any(|guest| guest.is_instance_valid() && (*guest == link.node || guest.is_ancestor_of(&link.node)))
            {
                continue;
            }
            if link.object.is_none() && is_known {
                link.set_absent(stage);
            }
            let is_wanted = |root: &Gd<Node>| {
                instances.get(&stage.path_of(root)).is_some_and(|it| root.get_scene_file_path() == it.0.file.as_str())
            };
            let unwanted = root.filter(|root| !is_wanted(root));
            stage.outbox.extend(unwanted.map(Action::Free));
        }
        instances
    }

    fn follow_host(&mut self, changes: &Changes) -> Instances {
        let stage = &mut self.stage;
        let link_of = |stage: &Stage, node: Option<&Gd<Node3D>>| stage.links.get(&node?.instance_id()).cloned();
        for object in changes.things().filter(|&it| stage.world.user_id(it).is_err()).collect::<Vec<_>>() {
            self.spawned.iter_mut().for_each(|(_, things)| _ = things.remove(&object));
            if let Some(link) = link_of(stage, stage.things.get(&object)).filter(|link| link.borrow().is_hosts) {
                link.borrow_mut().forget(stage);
                link.borrow_mut().set_absent(stage);
            }
        }
        for (object, name) in changes.data() {
            match link_of(stage, stage.things.get(&object)) {
                Some(link) if name == Description::NAME => link.borrow_mut().take_from_world(stage),
                Some(link) if name == Properties::NAME => link.borrow().take_properties(stage),
                _ => {}
            }
        }
        let instances = self.gather_claims(changes);
        let stage = &mut self.stage;
        for key in Vec::from_iter(stage.claims.things.keys().copied()) {
            link_of(stage, stage.keys.get(&key))
                .filter(|link| link.borrow().is_hosts)
                .inspect(|link| link.borrow_mut().claim(stage));
        }
        instances
    }

    /// The scene to make for an instance, and its parent. None if it is there.
    fn prepare(&self, instance: &Instance) -> Outcome<Option<(Gd<PackedScene>, Gd<Node>)>> {
        let (root, Instance { path, file, .. }) = (&self.stage.root, instance);
        if self.find(path).is_some() {
            return Ok(None);
        }
        let scene = self.spawnable_scenes().into_iter().find(|scene| scene.get_path() == file.as_str());
        let scene = scene.ok_or_else(|| format!("{path:?} is of {file:?}, which is not among spawnable_scenes"))?;
        let parent = path.rsplit_once('/').map_or(Some(root.clone().upcast()), |(parent, _)| self.find(parent));
        Ok(Some((scene, parent.ok_or_else(|| format!("{path:?} has no parent here"))?)))
    }

    /// Only downward, whatever the path says.
    pub(super) fn find(&self, path: &str) -> Option<Gd<Node>> {
        path.split('/').try_fold(self.stage.root.clone().upcast::<Node>(), |node, name| {
            node.get_children().iter_shared().find(|child| child.get_name().to_string().replace('@', "_") == name)
        })
    }

    /// On a client they stay unseen, since the host has them. After a load they go, since nothing would show them.
    fn drop_unclaimed(&mut self, is_load: bool) {
        let stage = &mut self.stage;
        if is_load {
            self.links.iter().for_each(|link| link.borrow_mut().follow(stage, Pass::All));
        }
        let Claims { things, solids, .. } = std::mem::take(&mut stage.claims);
        for &object in things.values() {
            if let Ok(Some(Description { path, .. })) = stage.world.data(object) {
                report(
                    &stage.root,
                    format!("there is no node for {path:?}; load its scene first, or add that to spawnable_scenes"),
                );
            }
        }
        for object in things.into_values().chain(solids.into_values().flatten().map(Object::from)).filter(|_| is_load) {
            remove(&mut stage.world, object).ok();
        }
        let emptied = self.spawned.extract_if(.., |(_, things)| things.is_empty());
        stage.outbox.extend(emptied.map(|(root, _)| Action::Free(root)));
        self.list_actors();
    }
}

impl Shared {
    pub fn adopt(&self, occasion: Occasion) -> Outcome {
        let is_load = matches!(occasion, Occasion::Load);
        let instances = self.with(|simulation| match &occasion {
            Occasion::HostsChanges(changes) => simulation.follow_host(changes),
            _ => simulation.start_afresh(!is_load),
        })?;
        self.dispatch()?;
        // In order of path, so that a scene comes before those in it.
        for (path, (instance, things)) in instances {
            let (root, prepared) =
                self.with(|simulation| (simulation.stage.root.clone(), simulation.prepare(&instance)))?;
            match prepared {
                Ok(Some((scene, parent))) => self.instantiate(&instance, &scene, parent, !is_load)?,
                Ok(None) => {}
                Err(cause) => report(&root, cause),
            }
            self.with(|simulation| {
                let Some(node) = simulation.find(&path).filter(|_| !is_load) else { return };
                match simulation.spawned.iter_mut().find(|it| it.0.instance_id_unchecked() == node.instance_id()) {
                    Some((_, known)) => known.extend(things),
                    None => simulation.spawned.push((node, things)),
                }
            })?;
        }
        self.with(|simulation| simulation.drop_unclaimed(is_load))
    }

    fn instantiate(
        &self,
        instance: &Instance,
        scene: &Gd<PackedScene>,
        mut parent: Gd<Node>,
        is_the_hosts: bool,
    ) -> Outcome {
        let mut node = scene.instantiate().ok_or_else(|| format!("{:?} cannot be instantiated", instance.file))?;
        node.set_name(instance.path.rsplit('/').next().unwrap_or_default());
        if let (Ok(mut node), Some(transform)) = (node.clone().try_cast::<Node3D>(), instance.transform()) {
            node.set_transform(transform);
        }
        self.with(|simulation| simulation.stage.claims.expect(true, is_the_hosts))?;
        parent.add_child(&node);
        self.with(|simulation| simulation.stage.claims.expect(false, false))
    }
}
