//! From components to the world.

use std::any::TypeId;
use std::collections::BTreeSet;

use aboard::{FrameId, SpawnerId};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemState;
use bevy::ecs::world::CommandQueue;
use bevy::prelude::*;

use super::id::Kind;
use super::part::BuiltShapes;
use super::placement::{Watched, ancestors};
use super::{BelongsTo, Drive, Edit, Link, Links, Mobility, Part, Placement, Trouble, bodies};
use crate::{AboardWorld, Body, Character, Crate, Field, Frame, Seat, Solid, Spawner, Volume};

type Redefined = Or<(
    Changed<Frame>,
    Changed<Body>,
    Changed<Crate>,
    Changed<Character>,
    Changed<Solid>,
    Changed<Field>,
    Changed<Volume>,
    Changed<Seat>,
    Changed<Spawner>,
)>;
type Moved = (With<Watched>, Or<(Changed<Transform>, Changed<ChildOf>)>);
type Changes<'w, 's> =
    (Query<'w, 's, Entity, Redefined>, Query<'w, 's, Entity, Moved>, RemovedComponents<'w, 's, ChildOf>);

pub(crate) fn apply_components(ecs: &mut World, changes: &mut SystemState<Changes<'static, 'static>>) -> Result {
    let (redefined, moved, mut orphaned) = changes.get(ecs)?;
    let mut entities: Vec<Entity> = redefined.iter().chain(&moved).collect();
    entities.extend(orphaned.read().filter(|&entity| ecs.get::<Watched>(entity).is_some()));
    entities.extend(ecs.resource_mut::<AboardWorld>().bypass_change_detection().links.pending.drain());
    if entities.is_empty() {
        return Ok(());
    }
    let mut queue = CommandQueue::default();
    ecs.resource_scope(|ecs, mut world: Mut<AboardWorld>| {
        let commands = Commands::new(&mut queue, ecs);
        let world = &mut *world;
        world.links.read_changes(&mut world.core);
        Pass { ecs, world, commands, shapes: default(), renewed: default() }.run(entities);
        world.links.skip_changes(&mut world.core);
    });
    queue.apply(ecs);
    Ok(())
}

struct Pass<'a> {
    ecs: &'a World,
    world: &'a mut AboardWorld,
    commands: Commands<'a, 'a>,
    shapes: BuiltShapes,
    /// Those that got a new handle.
    renewed: EntityHashSet,
}

impl Pass<'_> {
    /// Parents first and then in order of spawning, so that the same game gets the same handles.
    fn run(&mut self, entities: Vec<Entity>) {
        let ecs = self.ecs;
        let rank = |entity: Entity| (ancestors(ecs, entity).count(), entity.index_u32(), entity);
        let (mut waiting, mut spawners): (BTreeSet<_>, _) = (entities.into_iter().map(rank).collect(), BTreeSet::new());
        let mut weighty = BTreeSet::new();
        while let Some((.., entity)) = waiting.pop_first() {
            let carrier = self.world.id::<FrameId>(entity).ok();
            self.apply::<Frame>(entity);
            self.apply::<Crate>(entity);
            self.apply::<Character>(entity);
            self.apply::<Solid>(entity);
            self.apply::<Field>(entity);
            self.apply::<Volume>(entity);
            self.apply::<Seat>(entity);
            spawners.extend(ecs.get::<Spawner>(entity).map(|_| rank(entity)));
            let solid = self.world.id(entity).ok().and_then(|id| self.world.solid(id).ok());
            let carriers = solid.and_then(|solid| self.world.entity(solid.frame())).into_iter().chain([entity]);
            weighty.extend(carriers.filter(|&entity| ecs.get::<Body>(entity).is_some()).map(rank));
            if carrier.is_none() || carrier != self.world.id(entity).ok() {
                let children = ecs.get::<Children>(entity).into_iter().flatten().copied();
                waiting.extend(children.filter(|&child| ecs.get::<Watched>(child).is_some()).map(rank));
            }
        }
        for (.., entity) in weighty {
            if bodies::apply(ecs, self.world, &mut self.commands, entity) {
                self.apply::<Frame>(entity);
            }
        }
        if !self.renewed.is_empty()
            && let Some(mut all) = ecs.try_query::<(Entity, &Spawner)>()
        {
            for (entity, spawner) in all.iter(ecs) {
                if self.renewed.contains(&spawner.voxels) || self.renewed.contains(&spawner.target) {
                    self.world.links.invalidate::<SpawnerId>(entity);
                    spawners.insert(rank(entity));
                }
            }
        }
        for (.., entity) in spawners {
            self.apply::<Spawner>(entity);
        }
    }

    fn apply<T: Part>(&mut self, entity: Entity) {
        let (ecs, AboardWorld { core, links, origin, alpha, .. }) = (self.ecs, &mut *self.world);
        let Some(part) = ecs.get::<T>(entity) else { return };
        let id = links
            .get::<T::Id>(entity)
            .and_then(|link| link.object)
            .filter(|&object| core.user_id(object).is_ok())
            .and_then(T::Id::of);
        let mobility = T::mobility(core, id);
        if !is_spawner::<T>() {
            let own = (mobility == Mobility::Fixed).then_some(entity);
            give_character_a_frame(core, links, own.into_iter().chain(ancestors(ecs, entity)));
        }
        let placement = match mobility {
            Mobility::Fixed => Placement::of_fixed(ecs, links, entity),
            Mobility::Hung | Mobility::Free => Placement::of(ecs, links, entity),
        };
        let link = links.get::<T::Id>(entity);
        let moved_from = link.map(|link| link.placement).filter(|&old| old != placement);
        let lost = id.is_none() && link.is_some_and(|link| link.object.is_some());
        let adrift = mobility == Mobility::Free && id.is_some() && ecs.get::<ChildOf>(entity).is_some();
        let changed = ecs.entity(entity).get_change_ticks::<T>().map(|ticks| ticks.changed);
        let known = link.is_some_and(|link| link.applied() == Some(part) || link.refused == changed);
        if known && moved_from.is_none() && !lost && !adrift {
            return;
        }

        let user_id = id.and_then(|id| core.user_id(id).ok()).unwrap_or_else(|| links.user_id(entity, ecs.get(entity)));
        let (site, shapes) = (placement.site(*origin), &mut self.shapes);
        let mut edit = Edit { ecs, world: core, links, shapes, entity, user_id, site, placement, moved_from };
        let outcome = match id {
            Some(id) => part.update(links.get::<T::Id>(entity).and_then(Link::applied), id, &mut edit),
            None => part.add(&mut edit),
        };
        let refused = changed.filter(|_| outcome.is_err());
        let (new, error) = match outcome {
            Ok(new) => (Some(new), None),
            Err(Trouble::NotYet) => {
                links.pending.insert(entity);
                return;
            }
            Err(Trouble::Refused(error)) => (id, Some(error)),
        };

        if new != id || lost || links.get::<T::Id>(entity).is_none() {
            links.take(entity, TypeId::of::<T::Id>());
            links.insert(entity, Link::new(core, new, user_id, part));
            self.renewed.insert(entity);
        }
        if let Some(link) = links.get_mut::<T::Id>(entity) {
            let frame = link.carrier.and_then(|frame| core.frame(frame).ok());
            link.drive = frame.map(|frame| Drive { local_pose: frame.local_pose(), in_tick: alpha.is_none() });
            (link.placement, link.refused) = (placement, refused);
            link.applied = Some(Box::new(part.clone()));
            link.told.note(&mut self.commands, entity, changed, error);
        }
        match new {
            Some(id) if T::mobility(core, new) == Mobility::Free => self.set_free::<T>(entity, id),
            _ => self.watch(ancestors(ecs, entity)),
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
        let Some((_, site)) = ecs.get::<ChildOf>(entity).and_then(|_| T::read(self.world, id, None)) else { return };
        let scale = ecs.get::<Transform>(entity).map_or(Vec3::ONE, |transform| transform.scale);
        let own = self.world.scene_transform(site.pose).with_scale(scale);
        let mut rider = self.commands.entity(entity);
        rider.remove::<ChildOf>().insert(own);
        let lineage: Vec<Entity> = ancestors(ecs, entity).collect();
        let top_frame = lineage.iter().rposition(|&ancestor| self.world.id::<FrameId>(ancestor).is_ok());
        if let Some(&scene) = lineage.get(top_frame.map_or(0, |top| top + 1)) {
            rider.insert_if_new(BelongsTo(scene));
        }
        if let Some(link) = self.world.links.get_mut::<T::Id>(entity) {
            link.placement = Placement { own, ..default() };
        }
    }
}

/// If the nearest of these entities that can carry anything is a character, makes sure that it has a frame.
fn give_character_a_frame(core: &mut aboard::World, links: &mut Links, lineage: impl Iterator<Item = Entity>) {
    let mut frameless = lineage.take_while(|&entity| links.id::<FrameId>(entity).is_err());
    let character = frameless.find_map(|entity| Some((entity, links.id(entity).ok()?)));
    drop(frameless);
    if let Some((entity, id)) = character {
        links.set_carrier(entity, core.character_mut(id).ok().map(|mut character| character.own_frame()));
    }
}

/// A spawner has no place, and so may be anywhere.
fn is_spawner<T: Part>() -> bool {
    TypeId::of::<T>() == TypeId::of::<Spawner>()
}

/// Takes a thing out of the world at once.
pub(crate) fn on_remove<T: Part>(removal: On<Remove, T>, world: ResMut<AboardWorld>, family: Query<&Children>) {
    let AboardWorld { core, links, .. } = world.into_inner();
    let entity = removal.entity;
    let Some(link) = links.take(entity, TypeId::of::<T::Id>()) else { return };
    // After a load its handle may be another thing's.
    let own = link.object.filter(|&object| core.user_id(object) == Ok(link.user_id));
    if own.and_then(T::Id::of).is_none_or(|id| id.remove(core).is_err()) || link.carrier.is_none() {
        return;
    }
    // What it carried went with it. Those of their entities that live on are added again, on the frame above.
    for entity in family.iter_descendants(entity).chain([entity]) {
        let gone = |link: &&Link| link.object.is_some_and(|object| core.user_id(object).is_err());
        while let Some(kind) = links.by_entity.get(&entity).and_then(|all| all.iter().find(gone)).map(|it| it.kind) {
            links.take(entity, kind);
            links.pending.insert(entity);
        }
    }
}
