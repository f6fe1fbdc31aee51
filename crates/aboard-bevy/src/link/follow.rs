//! From the world to entities: for whatever changed it other than components.

use std::collections::BTreeSet;

use aboard::{ChangeReader, FrameId, Object};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::world::CommandQueue;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::id::Kind;
use super::placement::Watched;
use super::{BelongsTo, Link, Mobility, Part, Placement, Site, bodies};
use crate::origin::Exact;
use crate::{AboardWorld, Character, Crate, Field, Frame, Seat, Solid, Spawner, Volume};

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
            _ => Default::default(),
        }
    };
}

/// On an entity that was made for a thing of the world, and not the other way round.
#[derive(Component)]
pub(crate) struct Adopted;

pub(crate) fn follow_world(ecs: &mut World) {
    let AboardWorld { core, links, .. } = ecs.resource_mut::<AboardWorld>().into_inner();
    links.read_changes(core);
    if links.unread.is_empty() && !links.replaced {
        return;
    }
    let mut queue = CommandQueue::default();
    ecs.resource_scope(|ecs, mut world: Mut<AboardWorld>| {
        Pass { ecs, world: &mut world, commands: Commands::new(&mut queue, ecs) }.run();
    });
    queue.apply(ecs);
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
}

impl Pass<'_> {
    fn run(&mut self) {
        let AboardWorld { core, links, .. } = &mut *self.world;
        let (replaced, mut changed) = (std::mem::take(&mut links.replaced), std::mem::take(&mut links.unread));
        if replaced {
            // Even a thing that is as it was may be on a frame that gets a new entity.
            changed.extend(core.changes(&mut ChangeReader::default()).things());
            changed.extend(links.iter_mut().filter_map(|(_, link)| link.object));
        }
        let mut lost = self.drop_lost(&changed, replaced);
        let present = carriers_first(self.world, &changed);
        for &object in &present {
            let user_id = self.world.user_id(object).unwrap_or_default();
            if let Some(entity) = self.world.links.entity(object) {
                dispatch!(object, self.refresh(entity, user_id, replaced));
                continue;
            }
            let known = lost.get_mut(&(std::mem::discriminant(&object), user_id)).filter(|_| replaced && user_id != 0);
            dispatch!(object, self.adopt(known.and_then(Vec::pop).map(|(entity, _)| entity), user_id));
        }
        for &object in &present {
            if let Object::Frame(id) = object {
                bodies::follow(self.ecs, self.world, &mut self.commands, id, replaced);
            }
        }
        // Last, since those that live on may have had to leave them.
        let mut despawned = EntityHashSet::default();
        for (entity, object) in lost.into_values().flatten() {
            if self.world.links.by_entity.contains_key(&entity) {
                dispatch!(object, self.strip(entity));
            } else if despawned.insert(entity) {
                self.commands.entity(entity).try_despawn();
            }
        }
    }

    /// Unlinks what is no longer in the world, and returns it by kind and user id.
    fn drop_lost(&mut self, changed: &BTreeSet<Object>, replaced: bool) -> Lost {
        let mut lost = Lost::default();
        for &object in changed.iter().rev() {
            let Some(entity) = self.world.links.entity(object) else { continue };
            let mut links = self.world.links.by_entity.get(&entity).into_iter().flatten();
            let Some(&Link { user_id, carrier, kind, .. }) = links.find(|link| link.object == Some(object)) else {
                continue;
            };
            let is_there = match self.world.user_id(object) {
                Ok(present) if replaced => {
                    present == user_id && dispatch!(object, self.is_same(entity, user_id, carrier))
                }
                present => present.is_ok(),
            };
            if !is_there {
                self.world.links.take(entity, kind);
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

    /// In another world, a handle with no user id may be a different thing's, which deserves a new entity.
    fn is_same<T: Part>(&self, id: T::Id, entity: Entity, user_id: u64, carrier: Option<FrameId>) -> bool {
        let known = self.ecs.get::<T>(entity);
        let is_alike = || user_id != 0 || T::read(self.world, id, known).is_none_or(|(part, _)| known == Some(&part));
        match id.into() {
            Object::Character(_) => true,
            Object::Frame(id) if self.world.frame(id).is_ok_and(|frame| frame.owner().is_some()) => false,
            Object::Solid(id) if self.world.solid(id).is_ok_and(|solid| solid.object() != id.into()) => false,
            _ => T::carrier(self.world, id) == carrier && is_alike(),
        }
    }

    fn adopt<T: Part>(&mut self, id: T::Id, known: Option<Entity>, user_id: u64) {
        let Some((part, site)) = T::read(self.world, id, known.and_then(|entity| self.ecs.get(entity))) else { return };
        let entity = known.unwrap_or_else(|| self.commands.spawn((Adopted, Watched, Visibility::default())).id());
        let (object, link) = (id.into(), Link::new(self.world, Some(id), user_id, &part));
        self.world.links.insert(entity, link);
        if let Some(name) = self.world.names.name(object) {
            self.commands.entity(entity).insert_if_new(Name::new(name.to_owned()));
        }
        if let Some(level) = self.world.level.as_ref().filter(|_| known.is_none()) {
            self.commands.entity(entity).insert(BelongsTo(level.root));
        }
        self.place::<T>(id, entity, site, known.is_some());
        // Last, so that an observer finds the entity whole.
        self.commands.entity(entity).insert(part);
    }

    fn refresh<T: Part>(&mut self, id: T::Id, entity: Entity, user_id: u64, replaced: bool) {
        let known = self.ecs.get::<T>(entity);
        let Some((part, site)) = T::read(self.world, id, known) else { return };
        let mobility = T::mobility(self.world, Some(id));
        let placement = Placement::of_fixed(self.ecs, &self.world.links, entity);
        let Some(link) = self.world.links.get_mut::<T::Id>(entity) else { return };
        link.user_id = user_id;
        // A change of the game's that is still to be applied stands, unless a load came after it.
        if known != Some(&part) && (replaced || link.applied() == known) {
            link.applied = Some(Box::new(part.clone()));
            self.commands.entity(entity).insert(part);
        }
        let may_have_moved = mobility == Mobility::Fixed && link.placement == placement;
        if link.placement.frame != site.frame || may_have_moved || replaced && mobility != Mobility::Free {
            self.place::<T>(id, entity, site, true);
        }
    }

    /// Puts an entity where its thing is. One that was there already stays in its place in the hierarchy.
    fn place<T: Part>(&mut self, id: T::Id, entity: Entity, site: Site, existed: bool) {
        let (origin, mobility) = (self.world.origin, T::mobility(self.world, Some(id)));
        let parent = self.world.entity(site.frame);
        let mut placement = Placement { frame: site.frame, ..default() };
        let mut commands = self.commands.entity(entity);
        if parent != Some(entity) {
            let old = existed.then(|| Placement::of(self.ecs, &self.world.links, entity));
            let parented = existed && self.ecs.get::<ChildOf>(entity).is_some();
            match (old.filter(|old| old.frame == site.frame && !(parented && mobility == Mobility::Free)), parent) {
                (Some(old), _) => placement = old,
                (None, Some(parent)) => drop(commands.insert(ChildOf(parent))),
                (None, None) => drop(commands.remove::<ChildOf>()),
            }
            let mut own = placement.own_for(site, origin);
            if let Some(old) = old.filter(|_| !matches!(id.into(), Object::Solid(_) | Object::Frame(_))) {
                own.scale = old.own.scale;
            }
            placement.own = own;
            let own = old.filter(|old| old.is_near(&placement)).map_or(own, |old| old.own);
            placement.own = own;
            commands.insert(own);
            if parent.is_none() && placement.offset == Transform::IDENTITY {
                commands.insert(Exact { position: site.pose.position, shown: own.translation });
            }
        }
        if let Some(link) = self.world.links.get_mut::<T::Id>(entity) {
            (link.placement, link.drive) = (placement, None);
        }
    }

    fn strip<T: Part>(&mut self, _: T::Id, entity: Entity) {
        self.commands.entity(entity).try_remove::<T>();
    }
}

type Lost = HashMap<(std::mem::Discriminant<Object>, u64), Vec<(Entity, Object)>>;
