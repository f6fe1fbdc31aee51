//! From the world to entities: for whatever changed it other than components.

use std::collections::BTreeSet;

use aboard::{ChangeReader, FrameId, Object};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::world::CommandQueue;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::id::Kind;
use super::implied::{self, ImpliedFrame};
use super::{Known, Link, Mobility, Part, Placement, Watched, Whereabouts, motions, user_id_for};
use crate::origin::Exact;
use crate::{AboardWorld, Character, Crate, Field, Frame, Joint, Seat, Solid, Spawner, ToAboard, Volume};

/// Calls a method with the component and the handle that an object's kind has.
macro_rules! dispatch {
    ($object:expr, $pass:ident.$method:ident($($argument:expr),*)) => {
        match $object {
            Object::Frame(id) => $pass.$method::<Frame>(id, $($argument),*),
            Object::Solid(id) => $pass.$method::<Solid>(id, $($argument),*),
            Object::Character(id) => $pass.$method::<Character>(id, $($argument),*),
            Object::Crate(id) => $pass.$method::<Crate>(id, $($argument),*),
            Object::Field(id) => $pass.$method::<Field>(id, $($argument),*),
            Object::Volume(id) => $pass.$method::<Volume>(id, $($argument),*),
            Object::Seat(id) => $pass.$method::<Seat>(id, $($argument),*),
            Object::Spawner(id) => $pass.$method::<Spawner>(id, $($argument),*),
            Object::Joint(id) => $pass.$method::<Joint>(id, $($argument),*),
            _ => Default::default(),
        }
    };
}

/// On an entity that was made for a thing of the world, and not the other way round.
#[derive(Component)]
#[require(Watched)]
#[cfg_attr(feature = "render", require(Visibility))]
pub(crate) struct Adopted;

pub(crate) fn follow_world(ecs: &mut World) {
    let world = ecs.resource_mut::<AboardWorld>().into_inner();
    world.read_changes();
    let links = &mut world.links;
    links.followed = std::mem::take(&mut links.unread);
    let is_another_world = links.followed.is_new_world() || links.followed.was_restored();
    // Before the first reading nothing is linked, so there is nothing to replace.
    let has_links = !(links.by_entity.is_empty() && links.shelved.is_empty()) || links.followed.was_restored();
    let are_links_kept = std::mem::take(&mut links.are_links_kept) && !links.followed.was_restored();
    links.was_replaced = is_another_world && has_links && !are_links_kept;
    world.is_new_to_peers |= is_another_world;
    let is_from_host = std::mem::take(&mut links.are_changes_the_hosts);
    if links.followed.things().next().is_none() && !links.was_replaced {
        return;
    }
    let disabled = if links.was_replaced { disabled_by_user_id(ecs) } else { HashMap::new() };
    let mut queue = CommandQueue::default();
    ecs.resource_scope(|ecs, mut world: Mut<AboardWorld>| {
        Pass { ecs, world: &mut world, commands: Commands::new(&mut queue, ecs), is_from_host }.run(&disabled);
    });
    queue.apply(ecs);
}

/// A load may have the things of entities that are disabled now.
fn disabled_by_user_id(ecs: &mut World) -> HashMap<u64, Entity> {
    let mut named = ecs.query_filtered::<(Entity, &Name), With<Disabled>>();
    let named = named.iter(ecs).map(|(entity, name)| (user_id_for(name), entity));
    let shelved = ecs.resource::<AboardWorld>().links.shelved.iter();
    let shelved = shelved.flat_map(|(&entity, shelved)| shelved.links.iter().map(move |link| (link.user_id, entity)));
    named.chain(shelved).filter(|&(user_id, _)| user_id != 0).collect()
}

/// The things among these that have entities of their own. Carriers come before what they carry.
fn carriers_first(world: &aboard::World, changed: &BTreeSet<Object>) -> Vec<Object> {
    let depth = |frame| std::iter::successors(world.frame(frame).ok(), |it| world.frame(it.parent()?).ok()).count();
    let rank = |object: Object| match object {
        Object::Frame(id) => {
            world.frame(id).ok().filter(|it| it.parent().is_some() && it.owner().is_none()).map(|_| depth(id))
        }
        Object::Crate(id) => world.crate_ref(id).ok().map(|it| depth(it.own_frame())),
        Object::Character(id) => world.character(id).ok().map(|it| it.own_frame().map_or(usize::MAX, depth)),
        Object::Solid(id) => world.solid(id).ok().filter(|it| it.object() == object).map(|_| usize::MAX),
        Object::Spawner(_) => None,
        _ => world.user_id(object).ok().map(|_| usize::MAX),
    };
    let mut ranked: Vec<_> = changed.iter().filter_map(|&object| Some((rank(object)?, object))).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, object)| object).collect()
}

struct Pass<'a> {
    ecs: &'a World,
    world: &'a mut AboardWorld,
    commands: Commands<'a, 'a>,
    is_from_host: bool,
}

impl Pass<'_> {
    fn run(&mut self, disabled: &HashMap<u64, Entity>) {
        let AboardWorld { core, links, .. } = &mut *self.world;
        let replaced = links.was_replaced;
        let mut changed: BTreeSet<Object> = links.followed.things().collect();
        if replaced {
            // Even a thing that is as it was may be on a frame that gets a new entity.
            changed.extend(core.changes(&mut ChangeReader::default()).things());
            changed.extend(links.by_object.keys());
        }
        let parents = if replaced { implied::candidates(self.ecs, self.world) } else { HashMap::new() };
        let mut lost = self.drop_lost(&changed, replaced);
        let present = carriers_first(self.world, &changed);
        for &object in &present {
            let user_id = self.world.user_id(object).unwrap_or_default();
            if let Some(entity) = self.world.links.entity(object) {
                dispatch!(object, self.refresh(entity, user_id, replaced));
                continue;
            }
            let known = lost.get_mut(&(std::mem::discriminant(&object), user_id)).filter(|_| replaced && user_id != 0);
            let known = known.and_then(Vec::pop).map(|(entity, _)| entity);
            let known = known.or_else(|| self.enable(object, *disabled.get(&user_id)?));
            let known = known.or_else(|| self.imply(object, *parents.get(&user_id)?, user_id));
            dispatch!(object, self.adopt(known, user_id));
        }
        for id in present.into_iter().filter_map(FrameId::of) {
            motions::follow(self.ecs, self.world, &mut self.commands, id);
            #[cfg(feature = "bodies")]
            super::bodies::follow(self.ecs, self.world, &mut self.commands, id);
        }
        // Last, since those that live on may have had to leave them.
        let mut despawned = EntityHashSet::default();
        for (entity, object) in lost.into_values().flatten() {
            let is_lent = self.world.level_root() == Some(entity) || self.ecs.get::<ImpliedFrame>(entity).is_some();
            if self.world.links.by_entity.contains_key(&entity) || is_lent {
                dispatch!(object, self.strip(entity));
            } else if despawned.insert(entity) {
                self.commands.entity(entity).try_despawn();
            }
        }
    }

    /// Makes a plain parent the frame that it was in the loaded world.
    fn imply(&mut self, object: Object, parent: Entity, user_id: u64) -> Option<Entity> {
        FrameId::of(object)?;
        self.commands.entity(parent).insert(ImpliedFrame { user_id });
        Some(parent)
    }

    /// Gives a disabled entity back to its thing, unless it has one of that kind already.
    fn enable(&mut self, object: Object, entity: Entity) -> Option<Entity> {
        let is_alike =
            |link: &Link| link.object.as_ref().map(std::mem::discriminant) == Some(std::mem::discriminant(&object));
        if self.world.links.of(entity).any(is_alike) {
            return None;
        }
        self.world.links.shelved.remove(&entity);
        self.commands.entity(entity).remove::<Disabled>().insert(Watched);
        Some(entity)
    }

    /// Unlinks what is no longer in the world, and returns it by kind and user id. What is local is added again instead, if a
    /// host has taken its place.
    fn drop_lost(&mut self, changed: &BTreeSet<Object>, replaced: bool) -> Lost {
        let mut lost = Lost::default();
        for &object in changed.iter().rev() {
            let Some(entity) = self.world.links.entity(object) else { continue };
            let link = self.world.links.of(entity).find(|link| link.object == Some(object));
            let Some(&Link { user_id, carrier, kind, is_local, .. }) = link else { continue };
            let is_there = match self.world.user_id(object) {
                Ok(present) if replaced => {
                    present == user_id && dispatch!(object, self.is_same(entity, user_id, carrier))
                }
                present => present.is_ok(),
            };
            if is_there {
                continue;
            }
            self.world.links.take(entity, kind);
            if is_local && self.is_from_host {
                self.world.links.pending.insert(entity);
            } else {
                lost.entry((std::mem::discriminant(&object), user_id)).or_default().push((entity, object));
            }
        }
        self.follow_characters_frames(changed);
        lost
    }

    /// Before any other thing is linked, since after a load such a frame's handle may be another's.
    fn follow_characters_frames(&mut self, changed: &BTreeSet<Object>) {
        let AboardWorld { core, links, .. } = &mut *self.world;
        let frames = || changed.iter().filter_map(|&object| FrameId::of(object));
        for entity in frames().filter_map(|id| links.entity(id.into())).collect::<Vec<_>>() {
            links.set_carrier(entity, None);
        }
        for (id, owner) in frames().filter_map(|id| Some((id, core.frame(id).ok()?.owner()?))) {
            links.entity(owner).into_iter().for_each(|entity| links.set_carrier(entity, Some(id)));
        }
    }

    fn read<T: Part>(&self, id: T::Id, entity: Option<Entity>) -> Option<(T, Whereabouts)> {
        let part = entity.and_then(|entity| self.ecs.get(entity));
        let placement = entity.filter(|_| part.is_some()).map(|entity| self.placement_of::<T>(id, entity));
        T::read(self.world, id, Known { part, placement })
    }

    fn placement_of<T: Part>(&self, id: T::Id, entity: Entity) -> Placement {
        match T::mobility(self.world, Some(id)) {
            Mobility::Fixed => Placement::of_fixed(self.ecs, self.world, entity),
            Mobility::Hung | Mobility::Free => Placement::of(self.ecs, self.world, entity),
        }
    }

    /// In another world, a handle with no user id may be a different thing's, which deserves a new entity.
    fn is_same<T: Part>(&self, id: T::Id, entity: Entity, user_id: u64, carrier: Option<FrameId>) -> bool {
        let known = self.ecs.get::<T>(entity);
        let is_alike = || user_id != 0 || self.read::<T>(id, Some(entity)).is_none_or(|(part, _)| known == Some(&part));
        match id.into() {
            Object::Character(_) => true,
            Object::Frame(id) if self.world.frame(id).is_ok_and(|frame| frame.owner().is_some()) => false,
            Object::Solid(id) if self.world.solid(id).is_ok_and(|solid| solid.object() != id.into()) => false,
            _ => T::carrier(self.world, id) == carrier && is_alike(),
        }
    }

    fn adopt<T: Part>(&mut self, id: T::Id, known: Option<Entity>, user_id: u64) {
        let Some((part, place)) = self.read::<T>(id, known) else { return };
        let entity = known.unwrap_or_else(|| self.commands.spawn(Adopted).id());
        let link = Link::new(self.world, Some(id), user_id, &part, Placement::root(self.world, default()));
        self.world.links.insert(entity, link);
        if let Some(name) = crate::data::name_of(self.world, id.into()) {
            self.commands.entity(entity).insert_if_new(name);
        }
        if let Some(root) = self.world.level_root().filter(|_| known.is_none() && !super::is_the_games(user_id)) {
            self.commands.entity(entity).insert(super::BelongsTo(root));
        }
        self.place::<T>(id, entity, place, known.is_some());
        // Last, so that an observer finds the entity whole.
        self.commands.entity(entity).insert(part);
    }

    fn refresh<T: Part>(&mut self, id: T::Id, entity: Entity, user_id: u64, replaced: bool) {
        let known = self.ecs.get::<T>(entity);
        let Some((part, place)) = self.read::<T>(id, Some(entity)) else { return };
        let (mobility, placement) = (T::mobility(self.world, Some(id)), self.placement_of::<T>(id, entity));
        let Some(link) = self.world.links.get_mut::<T::Id>(entity) else { return };
        link.user_id = user_id;
        // A change of the game's that is still to be applied stands, unless a load came after it.
        if known != Some(&part) && (replaced || link.applied() == known) {
            link.applied = Some(Box::new(part.clone()));
            self.commands.entity(entity).insert(part);
        }
        let is_unmoved = link.placement.frame == placement.frame
            && link.placement.own == placement.own
            && link.placement.site().is_same(&placement.site());
        let may_have_moved = match mobility {
            Mobility::Fixed => is_unmoved || replaced,
            Mobility::Hung => {
                replaced || is_unmoved && place.scale.is_some_and(|it| it != link.placement.drawn().scale)
            }
            Mobility::Free => replaced,
        };
        if link.placement.frame != place.frame || may_have_moved {
            self.place::<T>(id, entity, place, true);
        }
    }

    /// Puts an entity where its thing is. One that was there already stays in its place in the hierarchy.
    fn place<T: Part>(&mut self, id: T::Id, entity: Entity, place: Whereabouts, existed: bool) {
        if !T::HAS_A_PLACE {
            return;
        }
        let (world, is_free) = (&*self.world, T::mobility(self.world, Some(id)) == Mobility::Free);
        let parent = world.entity(place.frame);
        let mut placement = Placement::on(world, place.frame, default());
        let mut commands = self.commands.entity(entity);
        if parent != Some(entity) {
            let old = existed.then(|| Placement::of(self.ecs, world, entity));
            let is_adrift = is_free && self.ecs.get::<ChildOf>(entity).is_some();
            match (old.filter(|old| old.frame == place.frame && !is_adrift), parent) {
                (Some(old), _) => placement = old,
                (None, Some(parent)) => drop(commands.insert(ChildOf(parent))),
                (None, None) => drop(commands.remove::<ChildOf>()),
            }
            placement.own = match (place.scale, old.map(|old| old.own.scale)) {
                (Some(_), Some(scale)) if is_free => placement.own_for(place.pose, scale.to_aboard()),
                (Some(scale), _) => placement.own_for(place.pose, scale),
                (None, scale) => {
                    placement.own_for(place.pose, placement.frame_scale.signum()).with_scale(scale.unwrap_or(Vec3::ONE))
                }
            };
            placement.own = old.filter(|old| old.is_near(&placement)).map_or(placement.own, |old| old.own);
            commands.insert(placement.own);
            if parent.is_none() && placement.offset == Placement::root(world, default()).offset {
                commands.insert(Exact { position: place.pose.position, shown: placement.own.translation });
            }
        }
        let drawn_on = world.carrier_of(id.into()).and_then(|frame| Some((frame, world.frame(frame).ok()?.pose())));
        if let Some(link) = self.world.links.get_mut::<T::Id>(entity) {
            link.placement = placement;
            link.drive = None;
            link.drawn_on = drawn_on.filter(|_| is_free);
        }
    }

    fn strip<T: Part>(&mut self, _: T::Id, entity: Entity) {
        self.commands.entity(entity).try_remove::<T>();
    }
}

type Lost = HashMap<(std::mem::Discriminant<Object>, u64), Vec<(Entity, Object)>>;
