//! Finds the entities whose components the game has written.

use aboard::Object;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::{Allow, ArchetypeFilter};
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;

use super::Watched;
use crate::AboardWorld;

/// What the filter `Changed` gives. Bevy keeps no list of changes, so this runs through each table's ticks in bulk, which is many
/// times quicker than asking entity by entity.
#[derive(SystemParam)]
pub(crate) struct Edited<'w, 's, T: Component, F: ArchetypeFilter + 'static = ()> {
    all: Query<'w, 's, (Entity, Ref<'static, T>), F>,
    ticks: SystemChangeTick,
}

/// Ticks that are looked at together, with no branch between them.
const RUN: usize = 256;

impl<T: Component, F: ArchetypeFilter> Edited<'_, '_, T, F> {
    pub fn for_each(&self, mut visit: impl FnMut(Entity, &T)) {
        let Ok(tables) = self.all.contiguous_iter() else {
            let changed = self.all.iter().filter(|(_, value)| value.is_changed());
            return changed.for_each(|(entity, value)| visit(entity, &value));
        };
        let now = self.ticks.this_run().get();
        let since = now.wrapping_sub(self.ticks.last_run().get());
        let is_new = |tick: &Tick| now.wrapping_sub(tick.get()) < since;
        for (entities, values) in tables {
            let runs = values.changed_ticks_slice().chunks(RUN).enumerate();
            for (run, ticks) in runs.filter(|(_, ticks)| ticks.iter().fold(false, |any, tick| any | is_new(tick))) {
                let rows = (run * RUN..).zip(ticks).filter(|(_, tick)| is_new(tick));
                rows.for_each(|(row, _)| visit(entities[row], &values[row]));
            }
        }
    }
}

pub(crate) fn note_edits<T: Component>(mut world: ResMut<AboardWorld>, edited: Edited<T>) {
    let pending = &mut world.bypass_change_detection().links.pending;
    edited.for_each(|entity, _| _ = pending.insert(entity));
}

/// A disabled entity still places its children, and its data is still saved.
pub(crate) type AllWatched = (With<Watched>, Or<(With<Disabled>, Without<Disabled>)>);

pub(crate) fn note_moves(
    mut world: ResMut<AboardWorld>,
    transforms: Edited<Transform, AllWatched>,
    parents: Edited<ChildOf, AllWatched>,
) {
    let links = &mut world.bypass_change_detection().links;
    transforms.for_each(|entity, transform| {
        let moves_itself = |object| matches!(object, Object::Frame(_) | Object::Character(_) | Object::Crate(_));
        let is_as_drawn =
            links.of(entity).any(|link| link.object.is_some_and(moves_itself) && link.placement.own == *transform);
        if !is_as_drawn {
            links.pending.insert(entity);
        }
    });
    parents.for_each(|entity, _| _ = links.pending.insert(entity));
}

/// For a change that leaves no tick behind.
pub(crate) fn look_again<E: EntityEvent, T: Component>(event: On<E, T>, mut world: ResMut<AboardWorld>) {
    world.bypass_change_detection().links.pending.insert(event.event_target());
}

/// Bevy propagates no transform of a disabled entity, and does not catch up when that is enabled.
pub(crate) fn redraw_enabled(removal: On<Remove, Disabled>, mut transforms: Query<&mut Transform, Allow<Disabled>>) {
    transforms.get_mut(removal.entity).into_iter().for_each(|mut transform| transform.set_changed());
}

pub(crate) fn note_orphan(
    removal: On<Remove, ChildOf>,
    mut world: ResMut<AboardWorld>,
    watched: Query<(), AllWatched>,
) {
    if watched.contains(removal.entity) {
        world.bypass_change_detection().links.pending.insert(removal.entity);
    }
}
