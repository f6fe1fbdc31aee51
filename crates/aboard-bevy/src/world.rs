//! The resource that holds the simulation.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use aboard::glam::DVec3;
use aboard::{FrameId, Object, Pose, Snapshot};
use aboard_engine::Clock;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::commands::Order;
use crate::link::{Links, Mobility, Part};
use crate::step::Pace;
use crate::{AboardError, Frame, Id, ToAboard, ToBevy};

/// The [`aboard::World`] behind the components, which it dereferences to.
///
/// Whatever appears in it gets an entity with the matching component, and loses that when it goes: so a game may mix
/// components with calls, levels, saves and replication.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// fn launch(mut world: ResMut<AboardWorld>, mut entered: MessageReader<Entered>) -> Result {
///     for entered in entered.read() {
///         if let Ok(character) = world.id(entered.who) {
///             world.character_mut(character)?.set_velocity([0.0, 15.0, 0.0])?;
///         }
///     }
///     Ok(())
/// }
/// ```
#[derive(Resource, Default)]
pub struct AboardWorld {
    pub(crate) core: aboard::World,
    pub(crate) links: Links,
    pub(crate) origin: DVec3,
    /// The share of the last tick that is drawn; none within the fixed schedule.
    pub(crate) alpha: Option<f64>,
    /// From where the core would draw a frame to where the game does, for those that it moves between ticks.
    pub(crate) corrections: HashMap<FrameId, Pose>,
    pub(crate) tick_cost: Duration,
    /// Counts steps, which the tick does not across a load.
    pub(crate) steps: u64,
    pub(crate) pace: Pace,
    pub(crate) clock: Clock,
    /// Commands that wait for their entities to be in the world.
    pub(crate) orders: Vec<(Entity, Order)>,
    /// The frames that the game has put bodies on since the last tick, which is when they pass to them.
    #[cfg(feature = "bodies")]
    pub(crate) boarding: HashMap<FrameId, FrameId>,
    /// A level has started or a save was loaded, and a host has yet to hear of it.
    pub(crate) is_new_to_peers: bool,
    /// Characters, crates and bodies that have not had a tick yet.
    pub(crate) newcomers: Vec<Entity>,
    /// On a host, the characters that clients play.
    #[cfg(feature = "net")]
    pub(crate) guests: Vec<aboard::CharacterId>,
    /// On a host, the fingerprint of the level that it played in the last tick.
    #[cfg(feature = "net")]
    pub(crate) hosted_level: Option<u64>,
    /// It follows a host's.
    pub(crate) is_client: bool,
    #[cfg(feature = "levels")]
    pub(crate) names: aboard_level::Names,
    #[cfg(feature = "levels")]
    pub(crate) level: Option<crate::level::ActiveLevel>,
}

impl AboardWorld {
    /// The handle of the frame, solid, character or other thing that an entity is. A crate also has a [`FrameId`].
    ///
    /// # Errors
    /// [`AboardError::Missing`].
    pub fn id<I: Id>(&self, entity: Entity) -> Result<I, AboardError> {
        self.links.id(entity)
    }

    /// The entity of a thing. There is none for [`FrameId::WORLD`], nor for what was added since the last
    /// [`Sync`](crate::AboardSystems::Sync).
    pub fn entity(&self, object: impl Into<Object>) -> Option<Entity> {
        self.links.entity(match object.into() {
            Object::Solid(id) => self.core.solid(id).map_or(id.into(), |solid| solid.object()),
            other => other,
        })
    }

    /// Returns to a snapshot, of this world or another.
    ///
    /// At the next [`Sync`](crate::AboardSystems::Sync), entities whose things are in it take their old places and
    /// settings, the others are despawned, and things that have no entity get one. An entity that the game spawned is
    /// known by its `Name`, or without one by its turn among the unnamed.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.core.restore(snapshot);
    }

    /// The point of the world that Bevy's origin stands for. Only a [`FloatingOrigin`](crate::FloatingOrigin) moves it.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// A point in Bevy's coordinates, in the world's.
    pub fn to_world(&self, point: Vec3) -> DVec3 {
        self.origin + point.to_aboard()
    }

    /// A point of the world, in Bevy's coordinates.
    pub fn to_scene(&self, point: DVec3) -> Vec3 {
        (point - self.origin).to_bevy()
    }

    /// Where a joint's two anchors are drawn, in the scene: the ends of a rope.
    pub fn joint_ends(&self, joint: aboard::JointRef) -> [Vec3; 2] {
        let (ends, aboard::Joint { a, b, .. }) = (joint.ends_at(self.alpha()), joint.settings());
        [(a, ends[0]), (b, ends[1])].map(|(frame, end)| self.to_scene(self.shown(frame, Pose::at(end)).position))
    }

    /// How long the last step took, without the work of keeping entities in step.
    pub fn tick_cost(&self) -> Duration {
        self.tick_cost
    }

    /// The moment that `Transform`s show, for the core's `pose_at`.
    pub fn alpha(&self) -> f64 {
        self.alpha.unwrap_or(1.0)
    }

    /// The entity of the level that is being played.
    pub(crate) fn level_root(&self) -> Option<Entity> {
        #[cfg(feature = "levels")]
        return self.level.as_ref().map(|level| level.root);
        #[cfg(not(feature = "levels"))]
        None
    }

    #[cfg(feature = "net")]
    pub(crate) fn level_fingerprint(&self) -> Option<u64> {
        #[cfg(feature = "levels")]
        return self.level.as_ref().map(|level| level.fingerprint);
        #[cfg(not(feature = "levels"))]
        None
    }

    /// The frame that a thing is on or in.
    pub(crate) fn carrier_of(&self, object: Object) -> Option<FrameId> {
        match object {
            Object::Frame(id) => self.frame(id).ok()?.parent(),
            Object::Solid(id) => Some(self.solid(id).ok()?.frame()),
            Object::Character(id) => Some(self.character(id).ok()?.frame()),
            Object::Crate(id) => Some(self.crate_ref(id).ok()?.frame()),
            Object::Field(id) => Some(self.field(id).ok()?.frame()),
            Object::Volume(id) => Some(self.volume(id).ok()?.frame()),
            Object::Seat(id) => Some(self.seat(id).ok()?.frame()),
            _ => None,
        }
    }

    /// Whether it is a character, a crate or a body.
    pub(crate) fn is_rider(&self, object: Object) -> bool {
        match object {
            Object::Frame(id) => Frame::mobility(self, Some(id)) == Mobility::Free,
            other => matches!(other, Object::Character(_) | Object::Crate(_)),
        }
    }

    pub(crate) fn scene_transform(&self, pose: Pose) -> Transform {
        Pose::new(pose.position - self.origin, pose.rotation).to_bevy()
    }

    /// Where something that the core draws at `pose` on `frame` is seen.
    pub(crate) fn shown(&self, frame: FrameId, pose: Pose) -> Pose {
        self.corrections.get(&frame).map_or(pose, |&correction| correction * pose)
    }

    /// Where a frame is seen.
    pub(crate) fn shown_frame(&self, frame: FrameId) -> Option<Pose> {
        aboard_engine::View::shown_frame(self, frame)
    }
}

impl Deref for AboardWorld {
    type Target = aboard::World;

    fn deref(&self) -> &aboard::World {
        &self.core
    }
}

impl DerefMut for AboardWorld {
    fn deref_mut(&mut self) -> &mut aboard::World {
        &mut self.core
    }
}

impl aboard_engine::View for AboardWorld {
    fn world(&self) -> &aboard::World {
        &self.core
    }

    fn alpha(&self) -> f64 {
        self.alpha()
    }

    fn shown(&self, frame: FrameId, pose: Pose) -> Pose {
        self.shown(frame, pose)
    }
}
