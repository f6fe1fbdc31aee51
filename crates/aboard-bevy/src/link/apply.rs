//! From components to the world.

use std::any::TypeId;
use std::collections::BTreeSet;

use aboard::FrameId;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;

use super::id::Kind;
use super::implied::{self, ImpliedFrame};
use super::{
    BelongsTo, Change, Edit, Link, Mobility, Move, NamesEntities, Part, Placement, Trouble, Watched, ancestors,
    motions, shelf,
};
use crate::components::BuiltShapes;
use crate::{AboardWorld, Character, Crate, Field, Frame, Joint, Seat, Solid, Spawner, ToBevy, Volume};

pub(crate) fn apply_components(ecs: &mut World) {
    let links = &mut ecs.resource_mut::<AboardWorld>().into_inner().links;
    links.renewed.clear();
    if links.pending.is_empty() && links.loading.is_empty() {
        return;
    }
    while run_pass(ecs) == Progress::Again {}
}

/// A pass may leave work for another: frames that it has implied, and disabled things that it has added only to shelve them.
#[derive(PartialEq)]
enum Progress {
    Done,
    Again,
}

fn run_pass(ecs: &mut World) -> Progress {
    let mut queue = CommandQueue::default();
    let unfinished = ecs.resource_scope(|ecs, mut world: Mut<AboardWorld>| {
        let commands = Commands::new(&mut queue, ecs);
        world.unrecorded(|world| Pass { ecs, world, commands, shapes: default() }.run())
    });
    queue.apply(ecs);
    let progress = if unfinished.is_empty() { Progress::Done } else { Progress::Again };
    ecs.resource_mut::<AboardWorld>().links.pending.extend(unfinished);
    progress
}

struct Pass<'a> {
    ecs: &'a World,
    world: &'a mut AboardWorld,
    commands: Commands<'a, 'a>,
    shapes: BuiltShapes,
}

/// Parents first and then in order of spawning, so that the same game gets the same handles.
type Rank = (usize, u32, Entity);

impl Pass<'_> {
    fn rank(&self, entity: Entity) -> Rank {
        (ancestors(self.ecs, entity).count(), entity.index_u32(), entity)
    }

    /// Returns the entities that need another pass.
    fn run(&mut self) -> Vec<Entity> {
        let links = &mut self.world.links;
        links.pending.extend(links.loading.drain());
        shelf::update(self.ecs, self.world);
        let pending = std::mem::take(&mut self.world.links.pending);
        let mut waiting: BTreeSet<Rank> = pending.into_iter().map(|entity| self.rank(entity)).collect();
        let (mut done, mut unfinished) = (Vec::new(), Vec::new());
        while let Some((.., entity)) = waiting.pop_first() {
            let carrying = |world: &AboardWorld| world.links.carrier(entity).map(|link| (link.carrier, link.stretch()));
            let before = carrying(self.world);
            let is_enabled = self.ecs.get::<Disabled>(entity).is_none();
            // What is spawned disabled passes through the world, so that saves have it.
            if is_enabled || self.world.links.is_unknown(entity) {
                let placement = self.world.links.get::<FrameId>(entity).map(|link| link.placement);
                self.apply_all(entity);
                done.push(entity);
                if let Some((parent, implied)) = implied::needed(self.ecs, self.world, entity, placement) {
                    self.commands.entity(parent).insert((Frame, implied));
                    unfinished.push(parent);
                }
            }
            if before.is_none() || before != carrying(self.world) {
                let children = self.ecs.get::<Children>(entity).into_iter().flatten().copied();
                let watched = children.filter(|&child| self.ecs.get::<Watched>(child).is_some());
                waiting.extend(watched.map(|child| self.rank(child)));
            }
        }
        #[cfg(feature = "bodies")]
        self.apply_bodies(&done);
        self.apply_last::<Spawner>(&done);
        self.apply_last::<Joint>(&done);
        self.world.links.teleported.clear();
        let is_passing =
            |&it: &Entity| self.ecs.get::<Disabled>(it).is_some() && self.world.links.main_object(it).is_some();
        unfinished.extend(done.into_iter().filter(is_passing));
        unfinished
    }

    fn apply_all(&mut self, entity: Entity) {
        self.apply::<Frame>(entity);
        motions::apply(self.ecs, self.world, &mut self.commands, entity);
        self.apply::<Crate>(entity);
        self.apply::<Character>(entity);
        self.apply::<Solid>(entity);
        self.apply::<Field>(entity);
        self.apply::<Volume>(entity);
        self.apply::<Seat>(entity);
    }

    /// After the solids, which give them their mass.
    #[cfg(feature = "bodies")]
    fn apply_bodies(&mut self, entities: &[Entity]) {
        let world = &*self.world;
        let carrier_of_solid = |&entity: &Entity| world.entity(world.solid(world.id(entity).ok()?).ok()?.frame());
        let carriers = entities.iter().filter_map(carrier_of_solid).chain(entities.iter().copied());
        let frames = carriers.filter(|&entity| world.links.get::<FrameId>(entity).is_some());
        for (.., entity) in frames.map(|entity| self.rank(entity)).collect::<BTreeSet<_>>() {
            if super::bodies::apply(self.ecs, self.world, &mut self.commands, entity) {
                self.world.newcomers.push(entity);
                self.world.id(entity).into_iter().for_each(|id| self.set_free::<Frame>(entity, id));
            }
        }
    }

    fn apply_last<T: NamesEntities>(&mut self, entities: &[Entity]) {
        let mut due: BTreeSet<Rank> = BTreeSet::new();
        due.extend(entities.iter().filter(|&&it| self.ecs.get::<T>(it).is_some()).map(|&it| self.rank(it)));
        if !self.world.links.renewed.is_empty()
            && let Some(mut all) = self.ecs.try_query::<(Entity, &T)>()
        {
            for (entity, part) in all.iter(self.ecs) {
                if part.named().any(|named| self.world.links.renewed.contains(&named)) {
                    self.world.links.invalidate::<T::Id>(entity);
                    due.insert(self.rank(entity));
                }
            }
        }
        due.retain(|(.., entity)| !self.world.links.shelved.contains_key(entity));
        for (.., entity) in due {
            self.apply::<T>(entity);
        }
    }

    fn apply<T: Part>(&mut self, entity: Entity) {
        let (ecs, world) = (self.ecs, &mut *self.world);
        let Some(part) = ecs.get::<T>(entity) else { return };
        let linked = world.links.get::<T::Id>(entity).and_then(|link| link.object);
        let id = linked.filter(|&object| world.user_id(object).is_ok()).and_then(T::Id::of);
        let mobility = T::mobility(world, id);
        if T::HAS_A_PLACE {
            let own = (mobility == Mobility::Fixed).then_some(entity);
            give_character_a_frame(world, own.into_iter().chain(ancestors(ecs, entity)));
        }
        let placement = match mobility {
            Mobility::Fixed => Placement::of_fixed(ecs, world, entity),
            Mobility::Hung | Mobility::Free => Placement::of(ecs, world, entity),
        };
        let placement = placement.unless_collapsed(world.links.get::<T::Id>(entity).map(|link| link.placement));
        let moved = self.move_of::<T>(entity, &placement, mobility);
        let changed_at = ecs.entity(entity).get_change_ticks::<T>().map(|ticks| ticks.changed);
        let world = &mut *self.world;
        let is_lost = linked.is_some() && id.is_none();
        let is_as_applied = world.links.get::<T::Id>(entity).is_some_and(|link| {
            link.applied::<T>().is_some_and(|applied| link.applied_at == changed_at || applied == part)
        });
        if let Some(link) =
            world.links.get_mut::<T::Id>(entity).filter(|_| is_as_applied && moved.is_none() && !is_lost)
        {
            link.placement = placement;
            return self.settle::<T>(entity, id);
        }

        let implied = ecs.get::<ImpliedFrame>(entity).filter(|_| TypeId::of::<T>() == TypeId::of::<Frame>());
        let user_id = id.and_then(|id| world.user_id(id).ok()).or(implied.map(|implied| implied.user_id));
        let user_id = user_id.unwrap_or_else(|| world.links.user_id(entity, ecs.get(entity)));
        let link = world.links.get_mut::<T::Id>(entity);
        let old = link.as_ref().and_then(|link| link.applied::<T>().cloned());
        let mut drive = link.and_then(|link| link.drive.take());
        let change = if is_as_applied { Change::None } else { old.as_ref().map_or(Change::Whole, Change::From) };
        let (site, shapes) = (placement.site(), &mut self.shapes);
        let mut edit = Edit { ecs, world, shapes, drive: &mut drive, entity, user_id, placement, site, moved };
        let mut new = id;
        let outcome = match &mut new {
            Some(id) => part.update(change, id, &mut edit),
            None => part.add(&mut edit).map(|id| new = Some(id)),
        };
        if new.is_none() && matches!(outcome, Err(Trouble::NotYet)) {
            world.links.take(entity, TypeId::of::<T::Id>());
            world.links.loading.insert(entity);
            return;
        }
        if new != id || is_lost || world.links.get::<T::Id>(entity).is_none() {
            world.links.take(entity, TypeId::of::<T::Id>());
            world.links.insert(entity, Link::new(&world.core, new, user_id, part, placement));
            world.links.renewed.insert(entity);
            if mobility == Mobility::Free && new.is_some() {
                world.newcomers.push(entity);
            }
        }
        let Some(link) = world.links.get_mut::<T::Id>(entity) else { return };
        link.drive = drive;
        link.placement = placement;
        link.drawn_on = link.drawn_on.filter(|_| mobility == Mobility::Free && ecs.get::<ChildOf>(entity).is_none());
        link.applied = Some(Box::new(part.clone()));
        link.applied_at = changed_at;
        match outcome {
            Ok(()) => link.told.note(&mut self.commands, entity, changed_at, None),
            Err(Trouble::Refused(error)) => link.told.note(&mut self.commands, entity, changed_at, Some(error)),
            Err(Trouble::NotYet) => {
                link.applied = None;
                world.links.loading.insert(entity);
            }
        }
        self.settle::<T>(entity, new);
    }

    /// None if the entity is where the world has its thing.
    fn move_of<T: Part>(&self, entity: Entity, placement: &Placement, mobility: Mobility) -> Option<Move> {
        let links = &self.world.links;
        let link = links.get::<T::Id>(entity)?;
        let plain = ancestors(self.ecs, entity).take_while(|&ancestor| links.carrier(ancestor).is_none());
        let is_teleport =
            !links.teleported.is_empty() && [entity].into_iter().chain(plain).any(|it| links.teleported.contains(&it));
        let is_put_aboard = mobility == Mobility::Free && placement.frame != FrameId::WORLD;
        let differs = link.placement != *placement && !link.placement.site().is_same(&placement.site());
        (differs || is_put_aboard || is_teleport).then_some(Move {
            from: link.placement,
            is_teleport,
            drawn_on: link.drawn_on,
        })
    }

    /// Has its later moves noticed.
    fn settle<T: Part>(&mut self, entity: Entity, id: Option<T::Id>) {
        match id {
            Some(id) if T::mobility(self.world, Some(id)) == Mobility::Free => self.set_free::<T>(entity, id),
            _ => self.watch(ancestors(self.ecs, entity)),
        }
        self.watch([entity]);
    }

    fn watch(&mut self, entities: impl IntoIterator<Item = Entity>) {
        for entity in entities.into_iter().filter(|&entity| self.ecs.get::<Watched>(entity).is_none()) {
            self.commands.entity(entity).insert(Watched);
        }
    }

    /// Takes a rider out of the hierarchy, lest it be moved or despawned with a frame that it has long left.
    fn set_free<T: Part>(&mut self, entity: Entity, id: T::Id) {
        let ecs = self.ecs;
        let Some(link) = self.world.links.get::<T::Id>(entity).filter(|_| ecs.get::<ChildOf>(entity).is_some()) else {
            return;
        };
        let Some((_, place)) = T::read(self.world, id, super::Known { part: None, placement: None }) else { return };
        // A body's solids have its parents' scale, and keep it.
        let scale =
            if place.scale.is_some() { link.placement.drawn().scale.to_bevy() } else { link.placement.own.scale };
        let placement = Placement::root(self.world, self.world.scene_transform(place.pose).with_scale(scale));
        let mut rider = self.commands.entity(entity);
        rider.remove::<ChildOf>().insert(placement.own);
        let lineage: Vec<Entity> = ancestors(ecs, entity).collect();
        let is_frame = |&it: &Entity| self.world.id::<FrameId>(it).is_ok() && ecs.get::<ImpliedFrame>(it).is_none();
        let top_frame = lineage.iter().rposition(is_frame);
        if let Some(&scene) = lineage.get(top_frame.map_or(0, |top| top + 1)) {
            rider.insert_if_new(BelongsTo(scene));
        }
        let drawn_on =
            self.world.carrier_of(id.into()).and_then(|frame| Some((frame, self.world.frame(frame).ok()?.pose())));
        if let Some(link) = self.world.links.get_mut::<T::Id>(entity) {
            link.placement = placement;
            link.drawn_on = drawn_on;
        }
    }
}

/// If the nearest of these entities that can carry anything is a character, makes sure that it has a frame.
pub(crate) fn give_character_a_frame(world: &mut AboardWorld, lineage: impl Iterator<Item = Entity>) {
    let AboardWorld { core, links, .. } = world;
    let mut frameless = lineage.take_while(|&entity| links.id::<FrameId>(entity).is_err());
    let character = frameless.find_map(|entity| Some((entity, links.id(entity).ok()?)));
    drop(frameless);
    if let Some((entity, id)) = character {
        links.set_carrier(entity, core.character_mut(id).ok().map(|mut character| character.own_frame()));
    }
}

/// Takes a thing out of the world at once.
pub(crate) fn on_remove<T: Part>(removal: On<Remove, T>, world: ResMut<AboardWorld>, family: Query<&Children>) {
    let (world, entity) = (world.into_inner(), removal.entity);
    world.links.shelved.remove(&entity);
    let Some(link) = world.links.take(entity, TypeId::of::<T::Id>()) else { return };
    // After a load its handle may be another thing's.
    let Some(id) = link.object.filter(|&object| world.user_id(object) == Ok(link.user_id)).and_then(T::Id::of) else {
        return;
    };
    if let Some(frame) = link.carrier {
        shelf::shelve_all_on(world, frame, family.iter_descendants(entity).chain([entity]));
    }
    id.remove(world).ok();
}
