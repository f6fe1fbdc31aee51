//! Levels as assets.

use std::io;

use aboard::{FrameId, Object, Snapshot};
use aboard_level::{Level, LevelFiles, Names, Script};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, LoadState};
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;

use crate::error::refuse;
use crate::link::{Adopted, Link, Placement, Watched, carry_over};
use crate::moves::SharedMoves;
use crate::plugin::synchronize;
use crate::{AboardError, AboardWorld, Belongings, Frame};

/// What a save knows the frame of a level's root by.
const ROOT_USER_ID: u64 = 1 << 61;

/// A level, from a `.toml` file in the assets or from an [`aboard_level::Level`].
#[derive(Asset, TypePath, Clone, Debug)]
pub struct LevelAsset {
    start: Snapshot,
    names: Names,
    script: Script,
    tick_rate: f64,
    fingerprint: u64,
}

impl From<Level> for LevelAsset {
    fn from(level: Level) -> Self {
        let fingerprint = level.fingerprint();
        let (world, names, script) = level.into_parts();
        Self { start: world.snapshot(), names, script, tick_rate: world.tick_rate(), fingerprint }
    }
}

impl LevelAsset {
    /// See [`Level::fingerprint`].
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

/// Plays a level once it has loaded, and again from the start when it is inserted again or its file changes.
///
/// Each of its things becomes an entity with its component and its `Name`, which [`BelongsTo`](crate::BelongsTo) this one.
/// The level sets gravity, but the tick rate stays the game's. There is one level at a time: a new one replaces the last
/// and whatever was added by calls, while entities that the game spawned are carried over as they are.
///
/// If the entity has a `Transform`, it becomes a [`Frame`] that the level is on.
///
/// ```
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// fn setup(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(LevelRoot(assets.load("harbour.level.toml")));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct LevelRoot(pub Handle<LevelAsset>);

/// A level has begun, and its entities exist.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelSpawned {
    /// The entity with the [`LevelRoot`].
    #[event_target]
    pub root: Entity,
}

pub(crate) struct ActiveLevel {
    pub root: Entity,
    pub fingerprint: u64,
    script: Script,
    tick_rate: f64,
    /// Its root has been made a frame.
    is_placed: bool,
}

/// The level that a root last tried to play; without a fingerprint, one that did not load.
#[derive(Component, PartialEq)]
pub(crate) struct Played(AssetId<LevelAsset>, Option<u64>);

pub(crate) fn start_levels(ecs: &mut World, roots: &mut QueryState<(Entity, &LevelRoot, Option<&Played>)>) {
    let levels = ecs.resource::<Assets<LevelAsset>>();
    let due = roots.iter(ecs).filter_map(|(root, LevelRoot(handle), played)| {
        let level = levels.get(handle);
        let now = Played(handle.id(), level.map(LevelAsset::fingerprint));
        let outcome = match (level, ecs.resource::<AssetServer>().load_state(handle)) {
            _ if played == Some(&now) => return None,
            (Some(level), _) => Ok(level.clone()),
            (None, LoadState::Failed(error)) => Err(AboardError::NotAdded(error.to_string())),
            (None, _) => return None,
        };
        Some((root, now, outcome))
    });
    if let Some((root, now, outcome)) = due.min_by_key(|(root, ..)| root.index_u32()) {
        ecs.entity_mut(root).insert(now);
        match outcome {
            Ok(level) => start(ecs, root, level),
            Err(error) => refuse(&mut ecs.commands(), root, error),
        }
        ecs.flush();
    }
    place_level(ecs);
}

fn start(ecs: &mut World, root: Entity, level: LevelAsset) {
    // What the game has just spawned or changed is carried over too.
    synchronize(ecs);
    let mut adopted: EntityHashSet =
        ecs.query_filtered::<Entity, (With<Adopted>, Allow<Disabled>)>().iter(ecs).collect();
    let is_placed = ecs.get::<Transform>(root).is_some();
    let world = ecs.resource_mut::<AboardWorld>().into_inner();
    adopted.retain(|&entity| !world.links.is_the_games(entity));
    let old_root = world.level_root().filter(|&old| old != root);
    let mut frame = None;
    carry_over(
        world,
        root,
        |entity| !adopted.contains(&entity) && Some(entity) != old_root,
        |core| {
            core.restore(&level.start);
            let things: Vec<Object> = core.changes(&mut default()).things().collect();
            frame = is_placed.then(|| put_on_frame(core, things)).flatten();
            frame
        },
    );
    let LevelAsset { names, script, tick_rate, fingerprint, .. } = level;
    world.names = names;
    world.level = Some(ActiveLevel { root, fingerprint, script, tick_rate, is_placed });
    frame.into_iter().for_each(|frame| link_root(ecs, root, frame));
    for entity in adopted.into_iter().chain(old_root) {
        ecs.try_despawn(entity).ok();
    }
    synchronize(ecs);
    ecs.write_message(LevelSpawned { root });
    ecs.trigger(LevelSpawned { root });
}

/// For a root that gets its `Transform` only after its level has begun.
fn place_level(ecs: &mut World) {
    let unplaced =
        ecs.resource::<AboardWorld>().level.as_ref().filter(|level| !level.is_placed).map(|level| level.root);
    let Some(root) = unplaced.filter(|&root| ecs.get::<Transform>(root).is_some()) else { return };
    let belongings: Vec<Entity> = ecs.get::<Belongings>(root).into_iter().flat_map(Belongings::iter).collect();
    let world = ecs.resource_mut::<AboardWorld>().into_inner();
    let things = belongings.into_iter().flat_map(|entity| world.links.objects(entity)).collect();
    world.level.iter_mut().for_each(|level| level.is_placed = true);
    if world.id::<FrameId>(root).is_err()
        && let Some(frame) = put_on_frame(&mut world.core, things)
    {
        link_root(ecs, root, frame);
    }
}

fn put_on_frame(core: &mut aboard::World, things: Vec<Object>) -> Option<FrameId> {
    let frame = core.add_frame_under(things).ok()?;
    core.set_user_id(frame, ROOT_USER_ID).ok().map(|()| frame)
}

/// The frame is at the world's origin, and is teleported to the root's place when that is next applied.
fn link_root(ecs: &mut World, root: Entity, frame: FrameId) {
    let world = ecs.resource_mut::<AboardWorld>().into_inner();
    let placement = Placement { offset: default(), ..Placement::root(world, default()) };
    world.links.insert(root, Link::new(&world.core, Some(frame), ROOT_USER_ID, &Frame, placement));
    world.links.teleported.insert(root);
    world.links.pending.insert(root);
    ecs.entity_mut(root).insert((Frame, Watched));
}

pub(crate) fn is_loading(ecs: &mut World) -> bool {
    ecs.contains_resource::<Assets<LevelAsset>>()
        && ecs.query_filtered::<(), (With<LevelRoot>, Without<Played>)>().iter(ecs).next().is_some()
}

pub(crate) fn restart_level(insertion: On<Insert, LevelRoot>, mut commands: Commands) {
    commands.entity(insertion.entity).try_remove::<Played>();
}

pub(crate) fn end_level(removal: On<Remove, LevelRoot>, mut commands: Commands, mut world: ResMut<AboardWorld>) {
    if world.level.take_if(|level| level.root == removal.entity).is_some() {
        world.names = Names::default();
    }
    commands.entity(removal.entity).try_remove::<Played>();
}

/// Plays the cues that fall in the coming tick, which may be longer or shorter than the level's.
pub(crate) fn play_script(mut commands: Commands, world: ResMut<AboardWorld>) {
    let AboardWorld { core, links, level: Some(level), .. } = world.into_inner() else { return };
    let [first, end] = [0.0, 1.0].map(|ahead| {
        let level_ticks = (core.tick() as f64 + ahead) * level.tick_rate / core.tick_rate();
        level_ticks.round() as u64
    });
    for cue in (first..end).flat_map(|tick| level.script.at(tick)) {
        if let (Some(refusal), Some(entity)) = (cue.play(core), links.entity(cue.object())) {
            refuse(&mut commands, entity, refusal.error);
        }
    }
}

#[derive(TypePath)]
pub(crate) struct LevelLoader(pub SharedMoves);

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<LevelAsset> {
        let mut text = Vec::new();
        reader.read_to_end(&mut text).await?;
        let mut files = LevelFiles::of(&text);
        while let Some(path) = files.wanted() {
            let beside = context.path().resolve_embed(&std::path::PathBuf::from(&path).into());
            files.insert(path, context.read_asset_bytes(beside).await.map_err(io::Error::other));
        }
        Ok(Level::parse_onto(&self.0.world(), &context.path().to_string(), &text, |path| files.get(path))?.into())
    }

    fn extensions(&self) -> &[&str] {
        &["level.toml"]
    }
}
