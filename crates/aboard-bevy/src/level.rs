//! Levels as assets.

use std::io;

use aboard::Snapshot;
use aboard_level::{Level, Names, Script};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::AboardWorld;
use crate::error::refuse;
use crate::link::Adopted;
use crate::moves::SharedMoves;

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

/// Plays a level once it has loaded, and again from the start when its file changes.
///
/// Each of its things becomes an entity with its component and its `Name`, which [`BelongsTo`](crate::BelongsTo) this one.
/// The level sets gravity, but the tick rate stays the game's. There is one level at a time: a new one replaces the last
/// and whatever was added by calls, while entities that the game spawned are carried over.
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
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelSpawned {
    /// The entity with the [`LevelRoot`].
    pub root: Entity,
}

pub(crate) struct ActiveLevel {
    pub root: Entity,
    pub fingerprint: u64,
    script: Script,
    tick_rate: f64,
}

/// The level that a root last tried to play; without a fingerprint, one that did not load.
#[derive(Component, PartialEq)]
pub(crate) struct Played(AssetId<LevelAsset>, Option<u64>);

pub(crate) fn start_levels(
    mut commands: Commands,
    mut world: ResMut<AboardWorld>,
    (levels, server): (Res<Assets<LevelAsset>>, Res<AssetServer>),
    roots: Query<(Entity, &LevelRoot, Option<&Played>)>,
    adopted: Query<Entity, With<Adopted>>,
    mut spawned: MessageWriter<LevelSpawned>,
) {
    for (root, LevelRoot(handle), played) in &roots {
        let level = levels.get(handle);
        let now = Played(handle.id(), level.map(LevelAsset::fingerprint));
        if played == Some(&now) {
            continue;
        }
        let Some(level) = level else {
            if let bevy::asset::LoadState::Failed(error) = server.load_state(handle) {
                commands.entity(root).insert(now);
                refuse(&mut commands, root, crate::AboardError::NotAdded(error.to_string()));
            }
            continue;
        };
        commands.entity(root).insert(now);
        let old_root = world.level.take().map(|old| old.root).filter(|&old| old != root);
        for entity in adopted.iter().chain(old_root) {
            commands.entity(entity).try_despawn();
        }
        world.core.restore(&level.start);
        world.links.start_over();
        let LevelAsset { names, script, tick_rate, fingerprint, .. } = level.clone();
        (world.names, world.level) = (names, Some(ActiveLevel { root, fingerprint, script, tick_rate }));
        spawned.write(LevelSpawned { root });
        return;
    }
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
        let (name, mut files) = (context.path().to_string(), HashMap::<String, Result<Vec<u8>, String>>::new());
        // Parsing cannot wait for a file, so it starts again after each one that it asks for.
        loop {
            let mut wanted = None;
            let parsed = Level::parse_onto(&self.0.world(), &name, &text, |path| match files.get(path) {
                Some(file) => file.clone().map_err(io::Error::other),
                None => {
                    wanted = Some(path.to_owned());
                    Err(io::ErrorKind::WouldBlock.into())
                }
            });
            let Some(path) = wanted else { return Ok(parsed?.into()) };
            let beside = context.path().resolve_embed(&std::path::PathBuf::from(&path).into());
            files.insert(path, context.read_asset_bytes(beside).await.map_err(|error| error.to_string()));
        }
    }

    fn extensions(&self) -> &[&str] {
        &["level.toml"]
    }
}
