//! The classes that a game sees. Each says what its thing is made from, and how to change that in place.

mod body;
mod camera;
mod character;
mod crates;
mod field;
mod frame;
mod joint;
mod proxy;
mod role;
mod seat;
mod spawner;
mod volume;
mod voxels;
mod water;
mod world;

use aboard::{FrameId, Object, Pose, World};
use aboard_engine::{Decomposed, View};
use godot::classes::{CsgShape3D, GridMap, StaticBody3D};
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

pub use self::camera::AboardCamera;
pub use self::character::AboardCharacter;
pub use self::role::{Role, role_of};
pub use self::spawner::AboardSpawner;
pub use self::world::AboardWorld;
use crate::error::Outcome;
use crate::simulation::Stage;

/// How a node and its thing move.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The world itself.
    Root,
    /// Godot's own collision, which is a frame once it has moved.
    Scenery,
    Frame,
    /// A character or a crate, which passes from frame to frame.
    Rider,
    /// What stays where it is put in a frame.
    Fixture,
}

/// A node, where it is.
pub struct Edit<'a> {
    pub stage: &'a mut Stage,
    pub node: &'a Gd<Node3D>,
    pub frame: FrameId,
    /// In that frame. Of what the core moves, only the scale counts.
    pub place: Decomposed,
    /// Its process mode is not disabled.
    pub is_active: bool,
}

pub trait Thing: GodotClass + Bounds<Declarer = bounds::DeclUser> + Inherits<Node3D> {
    /// All that its thing is made from.
    type Settings: PartialEq + std::fmt::Debug;
    type Id: Copy + Into<Object>;
    const KIND: Kind;
    const STAYS_WHEN_DISABLED: bool = false;
    /// Whether clients have it.
    const IS_SENT: bool = true;

    fn id(object: Object) -> Option<Self::Id>;

    fn settings(&self, edit: &mut Edit) -> Outcome<Self::Settings>;

    /// None while it waits for something.
    fn add(&self, settings: &Self::Settings, edit: &mut Edit) -> Outcome<Option<Self::Id>>;

    /// `old` is none if they are not known.
    fn update(settings: &Self::Settings, old: Option<&Self::Settings>, edit: &mut Edit, id: Self::Id) -> Outcome;

    /// Adds it to an empty world, to find what would be refused.
    fn try_out(&self, settings: &Self::Settings, edit: &mut Edit) -> Outcome {
        self.add(settings, edit)?.map_or(Ok(()), |id| Self::update(settings, None, edit, id))
    }

    /// Before each tick, on clients too.
    fn tend(_this: &mut Gd<Self>, _edit: &mut Edit, _id: Self::Id) -> Outcome {
        Ok(())
    }

    /// Before its thing is removed.
    fn release(&mut self, _world: &World, _id: Self::Id) {}

    fn drop_presses(&mut self) {}

    fn replicated(&self) -> PackedStringArray {
        PackedStringArray::new()
    }

    fn warnings(&self, _node: &Gd<Node3D>) -> Vec<String> {
        Vec::new()
    }
}

impl Edit<'_> {
    /// Where a new rider starts. One that is put over a deck starts at rest on it, even if it is not that deck's child.
    fn footing(&self) -> (FrameId, Pose) {
        let (stage, pose) = (&*self.stage, self.place.pose);
        let ground = (self.frame == FrameId::WORLD)
            .then(|| stage.world.query().as_drawn(stage.alpha()).carrier_at(pose).ok()?);
        let carrier = ground.flatten().and_then(|frame| Some((frame, pose.relative_to(stage.shown_frame(frame)?))));
        carrier.unwrap_or((self.frame, pose))
    }

    /// The thing of the node at a path.
    fn object_at(&self, path: &NodePath) -> Option<Object> {
        self.stage.object_of(&self.node.get_node_or_null(path)?)
    }
}

/// Runs a call of the game's on a node's thing.
fn call<T: Thing + Inherits<Node>, V: Default>(node: &Gd<T>, call: impl FnOnce(&mut Stage, T::Id) -> Outcome<V>) -> V {
    crate::simulation::call(node, |simulation, object| {
        let id =
            object.and_then(T::id).ok_or("it is not in its world: it is disabled, was refused, or lacks a shape")?;
        call(&mut simulation.stage, id)
    })
}

/// Enums are plain numbers to Godot, since the bindings panic on one that is out of range.
fn choice<T: FromGodot + GodotConvert<Via = i64>>(name: &str, number: i64) -> Outcome<T> {
    Ok(T::try_from_godot(number)
        .map_err(|_| format!("{name} is {number}, but must be one of its class's constants"))?)
}

/// A script's plain array will do for a typed one, as it does for Godot's own properties.
fn typed<T: GodotClass>(value: &Variant) -> Option<Array<Option<Gd<T>>>> {
    value.try_to::<AnyArray>().ok()?.iter_shared().map(|item| item.try_to().ok()).collect()
}

pub fn is_aboards(node: &Gd<Node>) -> bool {
    node.clone()
        .try_cast::<Node3D>()
        .is_ok_and(|node| role_of(&node).is_some() || node.try_cast::<AboardCamera>().is_ok())
}

/// Whether a world takes it in.
pub fn is_linked(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        _ @ StaticBody3D => true,
        _ @ GridMap => true,
        csg @ CsgShape3D => csg.get_parent().is_none_or(|parent| parent.try_cast::<CsgShape3D>().is_err()),
        _ => is_aboards(node),
    }
}
