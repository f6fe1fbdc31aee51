//! From the world to entities: for whatever changed it other than components.

use aboard::{FrameId, Object};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::world::CommandQueue;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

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
    let world = ecs.resource::<AboardWorld>();
    if !world.links.touched {
        return;
    }
    let mut queue = CommandQueue::default();
    ecs.resource_scope(|ecs, mut world: Mut<AboardWorld>| {
        Pass { ecs, world: &mut world, commands: Commands::new(&mut queue, ecs) }.run();
    });
    queue.apply(ecs);
}

/// Everything that has an entity of its own, with its user id. Carriers come before what they carry.
fn census(world: &aboard::World) -> Vec<(Object, u64)> {
    let crates: HashMap<FrameId, Object> = world.crates().map(|it| (it.own_frame(), it.id().into())).collect();
    let (mut objects, mut stack) = (Vec::new(), vec![FrameId::WORLD]);
    while let Some(frame) = stack.pop().and_then(|id| world.frame(id).ok()) {
        objects.extend(frame.parent().map(|_| crates.get(&frame.id()).copied().unwrap_or(frame.id().into())));
        stack.extend(frame.children());
    }
    objects.extend(world.solids().map(|solid| solid.object()).filter(|object| matches!(object, Object::Solid(_))));
    objects.extend(world.characters().map(|it| Object::from(it.id())));
    objects.extend(world.fields().map(|it| Object::from(it.id())));
    objects.extend(world.volumes().map(|it| Object::from(it.id())));
    objects.extend(world.seats().map(|it| Object::from(it.id())));
    objects.into_iter().map(|object| (object, world.user_id(object).unwrap_or_default())).collect()
}

struct Pass<'a> {
    ecs: &'a World,
    world: &'a mut AboardWorld,
    commands: Commands<'a, 'a>,
}

impl Pass<'_> {
    fn run(&mut self) {
        let AboardWorld { core, links, .. } = &mut *self.world;
        let replaced = std::mem::take(&mut links.replaced) | (links.tick != core.tick());
        (links.touched, links.tick) = (false, core.tick());
        let census = census(core);
        let mut lost = if replaced || census != links.census { self.drop_lost(&census, replaced) } else { default() };
        for &(object, user_id) in &census {
            if let Some(entity) = self.world.links.entity(object) {
                // Only these can be changed in the world and keep their handles.
                if replaced || matches!(object, Object::Character(_) | Object::Frame(_)) {
                    dispatch!(object, self.refresh(entity, replaced));
                }
                continue;
            }
            let known = lost.get_mut(&(std::mem::discriminant(&object), user_id)).filter(|_| replaced && user_id != 0);
            dispatch!(object, self.adopt(known.and_then(Vec::pop).map(|(entity, _)| entity), user_id));
        }
        for &(object, _) in &census {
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
        self.world.links.census = census;
    }

    /// Unlinks what is no longer in the world, and returns it by kind and user id.
    fn drop_lost(&mut self, census: &[(Object, u64)], replaced: bool) -> Lost {
        let present: HashSet<Object> = census.iter().map(|entry| entry.0).collect();
        let links = self.world.links.iter_mut();
        let mut links: Vec<_> = links
            .filter_map(|(entity, link)| Some((link.object?, link.user_id, link.carrier, link.kind, entity)))
            .collect();
        links.sort_unstable_by_key(|link| std::cmp::Reverse(link.0));
        let mut lost = Lost::default();
        for (object, user_id, carrier, kind, entity) in links {
            let listed = present.contains(&object) || matches!(object, Object::Spawner(_));
            let alive = listed && self.world.user_id(object) == Ok(user_id);
            if !alive || replaced && !dispatch!(object, self.is_same(entity, user_id, carrier)) {
                self.world.links.take(entity, kind);
                lost.entry((std::mem::discriminant(&object), user_id)).or_default().push((entity, object));
            }
        }
        lost
    }

    /// In another world, a handle with no user id may be a different thing's, which deserves a new entity.
    fn is_same<T: Part>(&self, id: T::Id, entity: Entity, user_id: u64, carrier: Option<FrameId>) -> bool {
        let known = self.ecs.get::<T>(entity);
        let tunable = matches!(id.into(), Object::Character(_));
        T::carrier(self.world, id) == carrier
            && (user_id != 0 || tunable || T::read(self.world, id, known).is_none_or(|(part, _)| known == Some(&part)))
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

    fn refresh<T: Part>(&mut self, id: T::Id, entity: Entity, replaced: bool) {
        let known = self.ecs.get::<T>(entity);
        let Some((part, site)) = T::read(self.world, id, known) else { return };
        let free = T::mobility(self.world, Some(id)) == Mobility::Free;
        let Some(link) = self.world.links.get_mut::<T::Id>(entity) else { return };
        // A change of the game's that is still to be applied stands, unless a load came after it.
        if known != Some(&part) && (replaced || link.applied() == known) {
            link.applied = Some(Box::new(part.clone()));
            self.commands.entity(entity).insert(part);
        }
        if link.placement.frame != site.frame || replaced && !free {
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
