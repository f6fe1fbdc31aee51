//! The game's own components, kept in the world as [`GameData`].

use std::borrow::Borrow;

use aboard::{GameData, Object};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::AboardWorld;
use crate::error::refuse;
use crate::link::{AllWatched, Edited};
use crate::plugin::{AfterLinks, Apply, Follow};

/// Registers a game's own components for saves and for co-op.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// #[derive(Component, serde::Serialize, serde::Deserialize)]
/// struct Health(u32);
///
/// impl aboard_bevy::aboard::GameData for Health {
///     const NAME: &str = "health";
/// }
///
/// App::new().add_plugins((MinimalPlugins, AboardPlugin)).add_game_data::<Health>();
/// ```
pub trait AddGameData {
    /// On an entity that is a thing of the world, this component is from now on in saves and snapshots, and a host's reaches its
    /// clients. It is inserted, changed and removed there as it was here. An `Entity` in it means nothing elsewhere.
    fn add_game_data<T: Component + GameData>(&mut self) -> &mut Self;
}

impl AddGameData for App {
    fn add_game_data<T: Component + GameData>(&mut self) -> &mut Self {
        keep::<AsItIs<T>>(self);
        self
    }
}

/// How a component is stored.
pub(crate) trait Storage: 'static {
    type Component: Component;
    type Data: GameData;
    /// Whether a loaded world that lacks it takes it away.
    const IS_REMOVED_BY_LOADS: bool;

    fn data(component: &Self::Component) -> impl Borrow<Self::Data>;
    fn component(data: Self::Data) -> Self::Component;
}

struct AsItIs<T>(T);

impl<T: Component + GameData> Storage for AsItIs<T> {
    type Component = T;
    type Data = T;
    const IS_REMOVED_BY_LOADS: bool = true;

    fn data(component: &T) -> impl Borrow<T> {
        component
    }

    fn component(data: T) -> T {
        data
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredName(String);

impl GameData for StoredName {
    const NAME: &str = "aboard-bevy/name";
}

impl Storage for StoredName {
    type Component = Name;
    type Data = Self;
    const IS_REMOVED_BY_LOADS: bool = false;

    fn data(name: &Name) -> impl Borrow<Self> {
        Self(name.to_string())
    }

    fn component(data: Self) -> Name {
        Name::new(data.0)
    }
}

/// The name for a thing's new entity.
pub(crate) fn name_of(world: &AboardWorld, thing: Object) -> Option<Name> {
    let stored = world.data::<StoredName>(thing).ok().flatten().map(|name| name.0);
    #[cfg(feature = "levels")]
    let stored = stored.or_else(|| world.names.name(thing).map(str::to_owned));
    stored.map(Name::new)
}

pub(crate) fn keep<S: Storage>(app: &mut App) {
    app.add_systems(Follow, pull::<S>.in_set(AfterLinks)).add_systems(Apply, push::<S>.in_set(AfterLinks));
}

/// From the world to components.
fn pull<S: Storage>(mut commands: Commands, world: Res<AboardWorld>, holders: Query<Entity, With<S::Component>>) {
    let links = &world.links;
    let changed = links.followed.data().filter(|&(_, name)| name == S::Data::NAME).map(|(thing, _)| thing);
    let mut entities: Vec<Entity> = changed.filter_map(|thing| world.entity(thing)).collect();
    if links.was_replaced {
        entities.extend(world.all_data::<S::Data>().filter_map(|(thing, _)| world.entity(thing)).chain(&holders));
    }
    entities.sort_unstable();
    entities.dedup();
    for entity in entities.into_iter().filter(|&entity| links.main_object(entity).is_some()) {
        match links.objects(entity).find_map(|thing| world.data::<S::Data>(thing).transpose()) {
            Some(Ok(data)) => _ = commands.entity(entity).insert(S::component(data)),
            Some(Err(error)) => refuse(&mut commands, entity, error),
            None if links.was_replaced && !S::IS_REMOVED_BY_LOADS => {}
            None => _ = commands.entity(entity).remove::<S::Component>(),
        }
    }
}

/// From components to the world.
fn push<S: Storage>(
    mut commands: Commands,
    mut world: ResMut<AboardWorld>,
    edited: Edited<S::Component, AllWatched>,
    mut removed: RemovedComponents<S::Component>,
    components: Query<&S::Component, Allow<Disabled>>,
) {
    let mut entities: Vec<Entity> = world.links.renewed.iter().copied().chain(removed.read()).collect();
    edited.for_each(|entity, _| entities.push(entity));
    if entities.is_empty() {
        return;
    }
    world.unrecorded(|world| {
        for entity in entities {
            let data = components.get(entity).ok().map(S::data);
            let data: Option<&S::Data> = data.as_ref().map(Borrow::borrow);
            world.links.set_shelved_data(entity, data).unwrap_or_else(|error| refuse(&mut commands, entity, error));
            // What is a host's is the host's to write.
            let Some(main) = world.links.main_object(entity).filter(|&it| !world.is_client || world.is_local(it))
            else {
                continue;
            };
            for thing in world.links.objects(entity).collect::<Vec<_>>() {
                let is_main = thing == main || matches!((main, thing), (Object::Crate(_), Object::Frame(_)));
                let stored = match data.filter(|_| is_main) {
                    Some(data) => world.core.set_data(thing, data),
                    None => world.core.remove_data::<S::Data>(thing),
                };
                stored.unwrap_or_else(|error| refuse(&mut commands, entity, error));
            }
        }
    });
}
