//! Keeps entities and the world in step, both ways.

mod apply;
mod bodies;
mod follow;
mod id;
mod part;
mod placement;

use std::any::{Any, TypeId};

use std::collections::BTreeSet;

use aboard::{ChangeReader, FrameId, Object, Pose};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

pub(crate) use self::apply::{apply_components, on_remove};
pub(crate) use self::bodies::remove_body;
pub(crate) use self::follow::{Adopted, follow_world};
pub use self::id::Id;
pub(crate) use self::part::{Edit, Mobility, Part, Site, Trouble, placed};
pub(crate) use self::placement::Placement;
pub use self::placement::{Belongings, BelongsTo};
use crate::AboardError;
use crate::error::Told;

/// One component of one entity, and what it made in the world.
pub(crate) struct Link {
    /// That of its handle.
    kind: TypeId,
    /// None if it was refused.
    pub object: Option<Object>,
    /// The frame that it is, for a frame, a crate or a character that something hangs from.
    pub carrier: Option<FrameId>,
    user_id: u64,
    /// The entity's place and its component as the world last had them, to tell the game's changes from the plugin's.
    pub placement: Placement,
    applied: Option<Box<dyn Any + Send + Sync>>,
    /// When a component that was refused had last changed. One with a NaN is not even equal to itself.
    refused: Option<Tick>,
    told: Told,
    pub drive: Option<Drive>,
    body: Option<crate::Body>,
    body_told: Told,
}

/// The game's last move of a frame. While the frame is still there, its `Transform` is the game's.
#[derive(Clone, Copy)]
pub(crate) struct Drive {
    pub local_pose: Pose,
    /// It was made in the fixed schedule, so it is blended for drawing.
    pub in_tick: bool,
}

#[derive(Default)]
pub(crate) struct Links {
    by_entity: EntityHashMap<Vec<Link>>,
    by_object: HashMap<Object, Entity>,
    /// Removed since the last tick, whose events may still name them.
    pub departed: HashMap<Object, Entity>,
    /// Entities to look at although nothing of theirs changed.
    pending: EntityHashSet,
    reader: ChangeReader,
    /// What has changed by other means than components, and has yet to reach entities.
    unread: BTreeSet<Object>,
    /// The world has been replaced, or has returned to a snapshot.
    replaced: bool,
    unnamed: u64,
}

impl Link {
    fn new<T: Part>(core: &aboard::World, id: Option<T::Id>, user_id: u64, part: &T) -> Self {
        Self {
            kind: TypeId::of::<T::Id>(),
            object: id.map(Into::into),
            carrier: id.and_then(|id| T::carrier(core, id)),
            user_id,
            placement: Placement::default(),
            applied: Some(Box::new(part.clone())),
            refused: None,
            told: Told::default(),
            drive: None,
            body: None,
            body_told: Told::default(),
        }
    }

    fn applied<T: Part>(&self) -> Option<&T> {
        self.applied.as_ref()?.downcast_ref()
    }

    fn objects(&self) -> impl Iterator<Item = Object> + use<> {
        self.object.into_iter().chain(self.carrier.map(Object::from))
    }
}

impl Links {
    pub fn id<I: Id>(&self, entity: Entity) -> Result<I, AboardError> {
        self.objects(entity).find_map(I::of).ok_or(AboardError::Missing { entity, kind: I::KIND })
    }

    pub fn objects(&self, entity: Entity) -> impl Iterator<Item = Object> {
        self.by_entity.get(&entity).into_iter().flatten().flat_map(Link::objects)
    }

    pub fn entity(&self, object: Object) -> Option<Entity> {
        self.by_object.get(&object).copied()
    }

    pub fn get<I: Id>(&self, entity: Entity) -> Option<&Link> {
        self.by_entity.get(&entity)?.iter().find(|link| link.kind == TypeId::of::<I>())
    }

    pub fn get_mut<I: Id>(&mut self, entity: Entity) -> Option<&mut Link> {
        self.by_entity.get_mut(&entity)?.iter_mut().find(|link| link.kind == TypeId::of::<I>())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Entity, &mut Link)> {
        self.by_entity.iter_mut().flat_map(|(&entity, links)| links.iter_mut().map(move |link| (entity, link)))
    }

    /// Has a component applied again, because something that it refers to has changed.
    pub fn invalidate<I: Id>(&mut self, entity: Entity) {
        if let Some(link) = self.get_mut::<I>(entity) {
            (link.applied, link.refused) = (None, None);
            self.pending.insert(entity);
        }
    }

    /// Takes in the world's record of changes.
    pub fn read_changes(&mut self, core: &mut aboard::World) {
        let changes = core.changes(&mut self.reader);
        // Before the first reading nothing is linked, so there is nothing to replace.
        self.replaced |= (changes.is_new_world() || changes.was_restored()) && !self.by_entity.is_empty();
        self.unread.extend(changes.things());
    }

    /// Passes over the changes since the last reading, which components have made.
    fn skip_changes(&mut self, core: &mut aboard::World) {
        core.changes(&mut self.reader);
    }

    /// For a character that has gained or lost a frame of its own.
    fn set_carrier(&mut self, entity: Entity, carrier: Option<FrameId>) {
        let Some(link) = self.get_mut::<aboard::CharacterId>(entity) else { return };
        if let Some(old) = std::mem::replace(&mut link.carrier, carrier) {
            self.by_object.remove(&Object::Frame(old));
        }
        self.by_object.extend(carrier.map(|frame| (Object::Frame(frame), entity)));
    }

    /// For a world that has none of the old one's things: each entity that lives on is added to it.
    pub fn start_over(&mut self) {
        let pending = self.by_entity.keys().chain(&self.pending).copied().collect();
        *self = Self { pending, unnamed: self.unnamed, ..default() };
    }

    fn insert(&mut self, entity: Entity, link: Link) {
        for object in link.objects() {
            self.by_object.insert(object, entity);
        }
        self.by_entity.entry(entity).or_default().push(link);
    }

    fn take(&mut self, entity: Entity, kind: TypeId) -> Option<Link> {
        let links = self.by_entity.get_mut(&entity)?;
        let link = links.remove(links.iter().position(|link| link.kind == kind)?);
        if links.is_empty() {
            self.by_entity.remove(&entity);
        }
        for object in link.objects() {
            self.by_object.remove(&object);
            self.departed.insert(object, entity);
        }
        Some(link)
    }

    /// What a save knows an entity's things by: its name, or else its turn among the unnamed. Never 0.
    fn user_id(&mut self, entity: Entity, name: Option<&Name>) -> u64 {
        let known = self.by_entity.get(&entity).into_iter().flatten().map(|link| link.user_id).find(|&id| id != 0);
        // FNV-1a, since saves outlive any one version of a library's hasher.
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        known.or(name.map(|name| name.bytes().fold(0xcbf2_9ce4_8422_2325, mix) | 1 << 63)).unwrap_or_else(|| {
            self.unnamed += 1;
            self.unnamed | 1 << 62
        })
    }
}
