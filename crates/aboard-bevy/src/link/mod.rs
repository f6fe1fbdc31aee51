//! Keeps entities and the world in step, both ways.

mod apply;
#[cfg(feature = "bodies")]
mod bodies;
mod changed;
mod follow;
mod id;
mod implied;
mod motions;
mod part;
mod placement;
mod rider;
mod shelf;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use aboard::glam::DMat3;
use aboard::{ChangeReader, Changes, FrameId, Object, Pose};
use aboard_engine::Drive;
pub(crate) use aboard_engine::Relocation;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

pub(crate) use self::apply::{apply_components, give_character_a_frame, on_remove};
pub(crate) use self::changed::{AllWatched, Edited, look_again, note_edits, note_moves, note_orphan, redraw_enabled};
#[cfg(feature = "levels")]
pub(crate) use self::follow::Adopted;
pub(crate) use self::follow::follow_world;
pub use self::id::Id;
use self::id::Kind;
pub(crate) use self::part::{
    Change, Edit, Known, Mobility, Move, NamesEntities, Part, Trouble, Whereabouts, placed, set_what_is_accepted,
};
pub use self::placement::{Belongings, BelongsTo};
pub(crate) use self::placement::{Placement, Site, Watched, ancestors};
use self::shelf::Shelved;
#[cfg(feature = "levels")]
pub(crate) use self::shelf::carry_over;
use crate::error::Told;
use crate::{AboardError, AboardWorld, ToAboard};

/// One component of one entity, and what it made in the world.
pub(crate) struct Link {
    /// That of its handle.
    kind: TypeId,
    /// None if it was refused.
    pub object: Option<Object>,
    /// The frame that it is, for a frame, a crate or a character that something hangs from.
    pub carrier: Option<FrameId>,
    user_id: u64,
    /// A client's own game has added it.
    is_local: bool,
    /// The entity's place and its component as the world last had them, to tell the game's changes from the plugin's.
    pub placement: Placement,
    applied: Option<Box<dyn Any + Send + Sync>>,
    /// When the component had last changed then. One with a NaN is not even equal to itself.
    applied_at: Option<Tick>,
    told: Told,
    /// See [`Move::drawn_on`].
    pub drawn_on: Option<(FrameId, Pose)>,
    pub drive: Option<Box<Drive>>,
    motion: Option<Box<motions::Applied>>,
    #[cfg(feature = "bodies")]
    body: Option<Box<bodies::Applied>>,
}

#[derive(Default)]
pub(crate) struct Links {
    by_entity: EntityHashMap<Vec<Link>>,
    by_object: HashMap<Object, Entity>,
    /// Removed since the last tick, whose events may still name them.
    pub departed: HashMap<Object, Entity>,
    /// Entities whose components are to be applied.
    pub pending: EntityHashSet,
    /// Those whose next move is a teleport.
    pub teleported: EntityHashSet,
    /// Those whose solids wait for an asset.
    pub loading: EntityHashSet,
    /// Those that have got a new handle in this pass.
    pub renewed: EntityHashSet,
    shelved: EntityHashMap<Shelved>,
    reader: ChangeReader,
    /// What has changed by other means than components, and has yet to reach entities.
    unread: Changes,
    /// What reached them last.
    pub followed: Changes,
    /// Those changes are a host's, and so mean nothing for what is local.
    pub are_changes_the_hosts: bool,
    /// Though the changes tell of a new world, the links have been made right for it.
    are_links_kept: bool,
    /// Whether the changes that were followed last replaced the world, so that any handle may be another thing's.
    pub was_replaced: bool,
    unnamed: u64,
}

impl Link {
    pub fn new<T: Part>(core: &aboard::World, id: Option<T::Id>, user_id: u64, part: &T, placement: Placement) -> Self {
        Self {
            kind: TypeId::of::<T::Id>(),
            object: id.map(Into::into),
            carrier: id.and_then(|id| T::carrier(core, id)),
            user_id,
            is_local: id.is_some_and(|id| core.is_local(id)),
            placement,
            applied: Some(Box::new(part.clone())),
            applied_at: None,
            told: Told::default(),
            drawn_on: None,
            drive: None,
            motion: None,
            #[cfg(feature = "bodies")]
            body: None,
        }
    }

    fn applied<T: Part>(&self) -> Option<&T> {
        self.applied.as_ref()?.downcast_ref()
    }

    fn objects(&self) -> impl Iterator<Item = Object> + use<> {
        self.object.into_iter().chain(self.carrier.map(Object::from))
    }

    /// How Bevy scales and shears what is below a carrier's entity. A character or a crate loses its parent's scale with its parent.
    fn stretch(&self) -> DMat3 {
        match self.object {
            Some(Object::Frame(_)) => self.placement.drawn().stretch(),
            _ => DMat3::from_diagonal(self.placement.own.scale.to_aboard()),
        }
    }

    /// For after its thing was unpacked. False if that was left out.
    fn rename(&mut self, core: &aboard::World, handles: &BTreeMap<Object, Object>) -> bool {
        let frame = |old: FrameId| FrameId::of(*handles.get(&old.into())?);
        self.object = self.object.and_then(|old| handles.get(&old).copied());
        self.carrier = self.carrier.and_then(frame);
        self.placement.frame = frame(self.placement.frame).unwrap_or(self.placement.frame);
        self.is_local = self.object.is_some_and(|object| core.is_local(object));
        self.drawn_on = None;
        self.object.is_some()
    }
}

impl Links {
    pub fn id<I: Id>(&self, entity: Entity) -> Result<I, AboardError> {
        self.objects(entity).find_map(I::of).ok_or(AboardError::Missing { entity, kind: I::KIND })
    }

    fn of(&self, entity: Entity) -> impl Iterator<Item = &Link> {
        self.by_entity.get(&entity).into_iter().flatten()
    }

    pub fn objects(&self, entity: Entity) -> impl Iterator<Item = Object> {
        self.of(entity).flat_map(Link::objects)
    }

    /// The thing that has the entity's data: the one that carries the others, if any does.
    pub fn main_object(&self, entity: Entity) -> Option<Object> {
        main_object(self.of(entity))
    }

    /// Whether the game once spawned an entity's things, though a load may have made this entity for them.
    #[cfg(feature = "levels")]
    pub fn is_the_games(&self, entity: Entity) -> bool {
        let shelved = self.shelved.get(&entity).into_iter().flat_map(|shelved| &shelved.links);
        self.of(entity).chain(shelved).any(|link| is_the_games(link.user_id))
    }

    pub fn entity(&self, object: Object) -> Option<Entity> {
        self.by_object.get(&object).copied()
    }

    pub fn get<I: Id>(&self, entity: Entity) -> Option<&Link> {
        self.of(entity).find(|link| link.kind == TypeId::of::<I>())
    }

    pub fn get_mut<I: Id>(&mut self, entity: Entity) -> Option<&mut Link> {
        self.by_entity.get_mut(&entity)?.iter_mut().find(|link| link.kind == TypeId::of::<I>())
    }

    fn carrier(&self, entity: Entity) -> Option<&Link> {
        self.of(entity).find(|link| link.carrier.is_some())
    }

    /// Those of disabled entities too.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Entity, &mut Link)> {
        let shelved = self.shelved.iter_mut().map(|(entity, shelved)| (entity, &mut shelved.links));
        let all = self.by_entity.iter_mut().chain(shelved);
        all.flat_map(|(&entity, links)| links.iter_mut().map(move |link| (entity, link)))
    }

    /// Has a component applied again, because something that it refers to has changed.
    pub fn invalidate<I: Id>(&mut self, entity: Entity) {
        if let Some(link) = self.get_mut::<I>(entity) {
            link.applied = None;
            self.pending.insert(entity);
        }
    }

    /// For a character that has gained or lost a frame of its own.
    fn set_carrier(&mut self, entity: Entity, carrier: Option<FrameId>) {
        let Some(link) = self.get_mut::<aboard::CharacterId>(entity) else { return };
        if let Some(old) = std::mem::replace(&mut link.carrier, carrier) {
            self.by_object.remove(&Object::Frame(old));
        }
        self.by_object.extend(carrier.map(|frame| (Object::Frame(frame), entity)));
    }

    pub fn insert(&mut self, entity: Entity, link: Link) {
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
        let known = self.of(entity).map(|link| link.user_id).find(|&id| id != 0);
        known.or(name.map(user_id_for)).unwrap_or_else(|| {
            self.unnamed += 1;
            self.unnamed | 1 << 62
        })
    }
}

fn main_object<'a>(links: impl Iterator<Item = &'a Link>) -> Option<Object> {
    let rank = |object: &Object| (!matches!(object, Object::Character(_) | Object::Crate(_)), *object);
    links.filter_map(|link| link.object).min_by_key(rank)
}

/// Whether a thing was made from an entity that the game spawned, in this run or in the one that saved it.
fn is_the_games(user_id: u64) -> bool {
    user_id >> 62 != 0
}

/// FNV-1a, since saves outlive any one version of a library's hasher.
fn user_id_for(name: &Name) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    name.bytes().fold(0xcbf2_9ce4_8422_2325, mix) | 1 << 63
}

impl AboardWorld {
    /// Takes in the world's record of changes.
    fn read_changes(&mut self) {
        let changes = self.core.changes(&mut self.links.reader);
        self.links.unread.append(changes);
    }

    /// For edits that entities have already, and that need not come back to them.
    pub(crate) fn unrecorded<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        self.read_changes();
        let outcome = edit(self);
        self.core.changes(&mut self.links.reader);
        outcome
    }
}
