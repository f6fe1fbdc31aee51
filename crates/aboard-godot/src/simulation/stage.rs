//! What every link works on: the core's world, where it is shown, and which node is which thing.

use std::collections::{BTreeMap, HashMap, HashSet};

use aboard::glam::{DAffine3, DVec3};
use aboard::{CharacterId, FrameId, Object, Pose, World};
use aboard_engine::{Clock, TeleportLimits, View, When};
use godot::prelude::*;

use super::adoption::Claims;
use super::link::LinkRef;
use super::outbox::Action;
use super::shapes::Shapes;
use crate::convert::{ToCore, ToEngine};

/// Which characters take their input from their nodes.
pub enum Control {
    AllBut(HashSet<CharacterId>),
    Only(CharacterId),
}

pub struct Stage {
    pub root: Gd<Node3D>,
    pub world: World,
    /// Where Godot's origin is in the core's world.
    pub origin: DVec3,
    pub shapes: Shapes,
    pub limits: TeleportLimits,
    pub(super) control: Control,
    pub(super) when: When,
    pub(super) alpha: f64,
    pub(super) clock: Clock,
    /// For each frame that Godot draws elsewhere than the core does.
    pub(super) corrections: BTreeMap<FrameId, Pose>,
    /// Whether what the core moves is drawn apart from its parent.
    pub(super) detaches: bool,
    pub(super) is_paused: bool,
    pub(super) has_stepped: bool,
    pub(super) links: HashMap<InstanceId, LinkRef>,
    /// By the hash of its path, which is its things' `user_id`.
    pub(super) keys: HashMap<u64, Gd<Node3D>>,
    pub(super) things: HashMap<Object, Gd<Node3D>>,
    /// Where each node without a parent is in the world, while it has that transform. A trip far away and back would round it otherwise.
    pub(super) exact: HashMap<InstanceId, (Transform3D, DAffine3)>,
    pub(super) claims: Claims,
    pub(super) outbox: Vec<Action>,
}

impl Stage {
    pub fn new(root: Gd<Node3D>) -> Self {
        let (links, keys, things, exact, claims, outbox) = Default::default();
        Self {
            root,
            world: World::new(),
            origin: DVec3::ZERO,
            shapes: Shapes::default(),
            limits: TeleportLimits { speed: 100.0, spin: 1000.0 },
            control: Control::AllBut(HashSet::new()),
            when: When::InFrame,
            alpha: 1.0,
            clock: Clock::default(),
            corrections: BTreeMap::new(),
            detaches: false,
            is_paused: false,
            has_stepped: false,
            links,
            keys,
            things,
            exact,
            claims,
            outbox,
        }
    }

    pub fn to_world(&self, point: Vector3) -> DVec3 {
        point.to_core() + self.origin
    }

    /// Where a point that the core draws in `frame` is seen.
    pub fn to_scene(&self, frame: FrameId, point: DVec3) -> Vector3 {
        (self.shown(frame, Pose::at(point)).position - self.origin).to_engine()
    }

    /// A point of the scene, in the coordinates of a frame as it is seen.
    pub fn to_frame(&self, frame: FrameId, point: Vector3) -> DVec3 {
        self.shown_frame(frame).unwrap_or_default().inverse_point(self.to_world(point))
    }

    pub fn object_of<T: GodotClass>(&self, node: &Gd<T>) -> Option<Object> {
        self.links.get(&node.instance_id())?.try_borrow().ok()?.object
    }

    /// The frame that a node is, or else that it is fixed to.
    pub fn frame_of<T: GodotClass>(&self, node: &Gd<T>) -> Option<FrameId> {
        self.links.get(&node.instance_id())?.try_borrow().ok()?.frame()
    }

    pub fn node_of(&self, object: impl Into<Object>) -> Option<Gd<Node3D>> {
        let mut object = object.into();
        if let Object::Frame(frame) = object {
            object = self.world.frame(frame).ok().and_then(|frame| frame.owner()).unwrap_or(object);
        }
        self.things.get(&object).or_else(|| self.keys.get(&self.world.user_id(object).ok()?)).cloned()
    }

    /// Whether a thing is this peer's to change, rather than a host's.
    pub fn decides(&self, object: Object) -> bool {
        matches!(self.control, Control::AllBut(_)) || self.world.is_local(object)
    }

    pub fn controls(&self, character: CharacterId) -> bool {
        match &self.control {
            Control::AllBut(guests) => !guests.contains(&character),
            Control::Only(own) => character == *own || self.world.is_local(character),
        }
    }

    /// The same on every peer and in every run. Godot changes the `@` of a name that it made when that name is given to another node.
    pub(super) fn path_of(&self, node: &Gd<Node>) -> String {
        self.root.get_path_to(node).to_string().replace('@', "_")
    }

    /// By FNV-1a, since it is in saves. A node that was renamed may still have the one that is asked for.
    pub(super) fn free_key(&self, path: &str) -> u64 {
        let hash = path
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        (0..).map(|step| hash.wrapping_add(step)).find(|key| !self.keys.contains_key(key)).unwrap_or(hash)
    }

    /// The transform in the world of a node that has no parent.
    pub(super) fn affine_of_root(&self, node: &Gd<Node3D>) -> DAffine3 {
        let transform = node.get_transform();
        let exact = self.exact.get(&node.instance_id()).filter(|exact| exact.0 == transform);
        exact.map_or_else(|| DAffine3::from_translation(self.origin) * transform.to_core(), |exact| exact.1)
    }
}

impl View for Stage {
    fn world(&self) -> &World {
        &self.world
    }

    fn alpha(&self) -> f64 {
        self.alpha
    }

    fn shown(&self, frame: FrameId, pose: Pose) -> Pose {
        let first = Some(frame).filter(|_| !self.corrections.is_empty());
        let mut lineage = std::iter::successors(first, |&id| self.world.frame(id).ok()?.parent());
        lineage.find_map(|id| self.corrections.get(&id)).map_or(pose, |&correction| correction * pose)
    }
}
