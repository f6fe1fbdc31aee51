//! Things that are out of the world for a while, with their state: those of disabled entities, those whose frame has gone, and the
//! game's own while a level starts.

use std::collections::BTreeMap;

#[cfg(feature = "levels")]
use aboard::Object;
use aboard::{Error, FrameId, GameData, JointId, Parcel};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::{Kind, Link, Links, Placement};
use crate::AboardWorld;

/// One entity's things.
pub(super) struct Shelved {
    pub links: Vec<Link>,
    parcel: Parcel,
    /// The entity of the frame that it was on.
    carrier: Option<Entity>,
    /// A rider returns to that frame, and anything else to the one that its entity is below by then.
    is_rider: bool,
    /// How many frames were above it. Its carrier must come back first.
    depth: usize,
    /// For a joint, the frames that it joined and their entities. It returns once they have.
    ends: Vec<(FrameId, Entity)>,
    /// It is here only because one of those is.
    #[cfg_attr(not(feature = "levels"), expect(dead_code, reason = "only saves read it"))]
    is_taken_along: bool,
}

impl Links {
    /// Does nothing unless the entity's things are on the shelf.
    pub fn set_shelved_data<T: GameData>(&mut self, entity: Entity, value: Option<&T>) -> Result<(), Error> {
        let Some(shelved) = self.shelved.get_mut(&entity) else { return Ok(()) };
        super::main_object(shelved.links.iter()).map_or(Ok(()), |main| shelved.parcel.set_data(main, value))
    }

    /// Whether it has never been in the world.
    pub(super) fn is_unknown(&self, entity: Entity) -> bool {
        !self.by_entity.contains_key(&entity) && !self.shelved.contains_key(&entity)
    }
}

/// Takes out the things of the pending entities that have been disabled, and puts back those of the others.
pub(super) fn update(ecs: &World, world: &mut AboardWorld) {
    let is_disabled = |entity: Entity| ecs.get::<Disabled>(entity).is_some();
    let mut going: Vec<Entity> = world.links.pending.iter().copied().filter(|&entity| is_disabled(entity)).collect();
    going.retain(|entity| world.links.by_entity.contains_key(entity));
    // What is fixed to their frames cannot stay either, and comes back at once on the frame above.
    let mut next = 0;
    while let Some(&entity) = going.get(next) {
        going.extend(ecs.get::<Children>(entity).into_iter().flatten());
        next += 1;
    }
    shelve(world, going);

    let links = &world.links;
    let joints = links.shelved.iter().filter(|(_, shelved)| !shelved.ends.is_empty()).map(|(entity, _)| entity);
    let returning = links.pending.iter().chain(joints).filter(|&&entity| !is_disabled(entity));
    let mut returning: Vec<_> =
        returning.filter_map(|&it| Some((links.shelved.get(&it)?.depth, it.index_u32(), it))).collect();
    returning.sort_unstable();
    for (.., entity) in returning {
        put_back(ecs, world, entity);
    }
}

/// For before a frame is removed: those of these entities that are fixed to it, and live on, come back on the frame above.
pub(super) fn shelve_all_on(world: &mut AboardWorld, frame: FrameId, entities: impl Iterator<Item = Entity>) {
    let is_on_frame = |world: &AboardWorld, object| {
        std::iter::successors(world.carrier_of(object), |&id| world.frame(id).ok()?.parent()).any(|id| id == frame)
    };
    let fixed = entities.filter(|&entity| world.links.main_object(entity).is_some_and(|it| is_on_frame(world, it)));
    shelve(world, fixed.collect());
}

/// All are packed before any is removed, since removing a frame would take along what is on it.
fn shelve(world: &mut AboardWorld, mut entities: Vec<Entity>) {
    if entities.is_empty() {
        return;
    }
    let asked: EntityHashSet = entities.iter().copied().collect();
    let is_going = |frame| world.entity(frame).is_some_and(|entity| asked.contains(&entity));
    let joints = world.joints().filter(|joint| is_going(joint.settings().a) || is_going(joint.settings().b));
    entities.extend(joints.filter_map(|joint| world.entity(joint.id()).filter(|&it| world.links.of(it).count() == 1)));
    entities.sort_unstable_by_key(|entity| entity.index_u32());
    entities.dedup();
    let with_parcel =
        |entity| Some((entity, Shelved { is_taken_along: !asked.contains(&entity), ..pack(world, entity)? }));
    let packed: Vec<_> = entities.into_iter().filter_map(with_parcel).collect();
    for (entity, mut shelved) in packed {
        let kinds: Vec<_> = world.links.of(entity).map(|link| link.kind).collect();
        shelved.links.extend(kinds.into_iter().filter_map(|kind| world.links.take(entity, kind)));
        shelved.links.iter().filter_map(|link| link.object).for_each(|object| super::id::remove(world, object));
        world.links.shelved.insert(entity, shelved);
        world.links.pending.insert(entity);
    }
}

fn pack(world: &AboardWorld, entity: Entity) -> Option<Shelved> {
    let main = world.links.main_object(entity)?;
    let frame = world.carrier_of(main);
    let depth = std::iter::successors(frame, |&id| world.frame(id).ok()?.parent()).count();
    let (carrier, is_rider) = (frame.and_then(|frame| world.entity(frame)), world.is_rider(main));
    let joint = JointId::of(main).and_then(|id| world.joint(id).ok()).map(|joint| joint.settings());
    let ends =
        joint.iter().flat_map(|joint| [joint.a, joint.b]).filter_map(|end| Some((end, world.entity(end)?))).collect();
    let (parcel, depth) = (world.pack(world.links.objects(entity)), if joint.is_some() { usize::MAX } else { depth });
    Some(Shelved { links: Vec::new(), parcel, carrier, is_rider, depth, ends, is_taken_along: false })
}

fn put_back(ecs: &World, world: &mut AboardWorld, entity: Entity) {
    let ends = world.links.shelved.get(&entity).into_iter().flat_map(|shelved| &shelved.ends);
    let Some(ends) = ends.map(|&(old, end)| Some((old, world.id(end).ok()?))).collect::<Option<BTreeMap<_, FrameId>>>()
    else {
        return;
    };
    let Some(Shelved { links, parcel, carrier, is_rider, .. }) = world.links.shelved.remove(&entity) else { return };
    let old_frame = carrier.and_then(|carrier| world.id(carrier).ok());
    let frame = if is_rider { old_frame } else { Some(Placement::of(ecs, world, entity).frame) };
    let mut handles = world.core.unpack(&parcel, |old| if ends.is_empty() { frame } else { ends.get(&old).copied() });
    for mut link in links {
        if let Some(frame) = old_frame.filter(|_| link.placement.frame != FrameId::WORLD) {
            handles.entry(link.placement.frame.into()).or_insert(frame.into());
        }
        if link.rename(&world.core, &handles) {
            world.links.insert(entity, link);
        }
    }
    world.links.renewed.insert(entity);
}

impl AboardWorld {
    /// Puts the things of disabled entities in a copy of the world, and returns them.
    #[cfg(feature = "levels")]
    pub(crate) fn unpack_disabled_into(&self, copy: &mut aboard::World) -> Vec<Object> {
        let mut shelved: Vec<_> = self.links.shelved.iter().collect();
        shelved.sort_unstable_by_key(|(entity, shelved)| (shelved.depth, entity.index_u32()));
        let (mut frames, mut things) = (BTreeMap::new(), Vec::new());
        for (&entity, Shelved { links, parcel, carrier, ends, is_taken_along, .. }) in shelved {
            let entity_of = |old| ends.iter().find(|end| end.0 == old).map(|end| end.1).or(*carrier);
            let handles =
                copy.unpack(parcel, |old| entity_of(old).and_then(|it| frames.get(&it).copied().or(self.id(it).ok())));
            let new = |old: Option<Object>| handles.get(&old?).copied();
            let own_frames = links.iter().filter_map(|link| new(link.carrier.map(Into::into)));
            frames.extend(own_frames.filter_map(Kind::of).map(|frame: FrameId| (entity, frame)));
            things.extend(links.iter().filter(|_| !is_taken_along).filter_map(|link| new(link.object)));
        }
        things
    }
}

/// Replaces the world by `start`, and brings along the things of the entities that are `kept`. `start` returns the frame, if any,
/// that takes the place of that of the entity `root`.
#[cfg(feature = "levels")]
pub(crate) fn carry_over(
    world: &mut AboardWorld,
    root: Entity,
    is_kept: impl Fn(Entity) -> bool,
    start: impl FnOnce(&mut aboard::World) -> Option<FrameId>,
) {
    let old_root = world.id::<FrameId>(root).ok();
    world.links.take(root, std::any::TypeId::of::<FrameId>());
    let mut kept = std::mem::take(&mut world.links.by_entity);
    kept.retain(|&entity, _| is_kept(entity));
    world.links.by_object.clear();
    world.links.departed.clear();
    let parcel = world.pack(kept.values().flatten().flat_map(Link::objects));
    let new_root = start(&mut world.core);
    let mut handles: BTreeMap<Object, Object> =
        world.core.unpack(&parcel, |old| new_root.filter(|_| Some(old) == old_root));
    handles.extend(old_root.zip(new_root).map(|(old, new)| (Object::Frame(old), Object::Frame(new))));
    for (entity, links) in kept {
        for mut link in links {
            if link.rename(&world.core, &handles) {
                world.links.insert(entity, link);
            } else {
                world.links.pending.insert(entity);
            }
        }
    }
    // Entities have kept their things, so this is no replacement to them: only the level's things are news.
    world.links.reader = default();
    world.links.unread = world.core.changes(&mut world.links.reader);
    world.links.are_links_kept = true;
}
