//! The plugin, and the order of its systems.

use bevy::app::AnimationSystems;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::time::TimeSystems;

use crate::link::{Part, apply_components, follow_world, look_again, note_edits, note_moves, on_remove};
use crate::*;

/// Runs the world. Add it after `DefaultPlugins` or `MinimalPlugins`: it loads levels if there are assets, and draws
/// voxels if there are meshes and images.
///
/// It takes one step for each of `Time<Fixed>`, at any rate from 1 to 2,000 a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct AboardPlugin;

/// The plugin's stages, in their order. A game that writes components in `Update` or `FixedUpdate` needs none of them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AboardSystems {
    /// Components reach the world, and the world's changes reach entities. It comes before each `Step` and `Draw`.
    Sync,
    /// The tick, in `FixedPostUpdate`.
    Step,
    /// After the tick: messages, [`CharacterStatus`] and entities for new things.
    Publish,
    /// Writes `Transform`s between the last two ticks: just before `Update`, and again in `PostUpdate`.
    Draw,
    /// Places the cameras, in `PostUpdate` before transforms propagate.
    Cameras,
}

/// The two halves of a `Sync`. They are schedules so that each system sees each change once, wherever it is run from.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Follow;

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Apply;

/// In either, once entities and things are linked.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AfterLinks;

/// Within [`AboardSystems::Step`], the call that steps the world.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stepping;

pub(crate) fn follow(ecs: &mut World) {
    ecs.run_schedule(Follow);
}

pub(crate) fn synchronize(ecs: &mut World) {
    ecs.run_schedule(Follow);
    ecs.run_schedule(Apply);
}

impl Plugin for AboardPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<AboardWorld>()
            .init_resource::<TeleportLimits>()
            .add_message::<Refused>()
            .add_message::<OriginShifted>()
            .add_plugins((messages::add_messages, add_sync, add_tick, add_drawing));
        #[cfg(feature = "net")]
        app.add_plugins(session::plugin);
        #[cfg(feature = "levels")]
        app.add_plugins(add_levels);
        #[cfg(feature = "meshes")]
        app.add_plugins(add_meshes);
        #[cfg(feature = "animation")]
        {
            use origin::animated::{Unshifted, reshift, unshift};
            let around =
                (unshift.before(AnimationSystems), reshift.after(AnimationSystems).before(AboardSystems::Sync));
            app.init_resource::<Unshifted>().add_systems(PostUpdate, around.chain());
        }
    }
}

fn add_sync(app: &mut App) {
    fn add_part<T: Part>(app: &mut App) {
        app.add_observer(on_remove::<T>).add_systems(Apply, note_edits::<T>.before(apply_components));
    }
    fn add_to_frames<T: Component>(app: &mut App) {
        app.add_observer(look_again::<Remove, T>).add_systems(Apply, note_edits::<T>.before(apply_components));
    }
    app.add_systems(Follow, follow_world.before(AfterLinks))
        .add_systems(Apply, (note_moves, apply_components, commands::carry_out_orders).chain().before(AfterLinks))
        .edit_schedule(Follow, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
        .edit_schedule(Apply, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
        .add_observer(look_again::<Add, Disabled>)
        .add_observer(look_again::<Remove, Disabled>)
        .add_observer(link::redraw_enabled)
        .add_observer(link::note_orphan)
        .add_observer(components::release_controls)
        .add_observer(components::release_steering);
    add_part::<Frame>(app);
    add_part::<Solid>(app);
    add_part::<Character>(app);
    add_part::<Crate>(app);
    add_part::<Field>(app);
    add_part::<Volume>(app);
    add_part::<Seat>(app);
    add_part::<Spawner>(app);
    add_part::<Joint>(app);
    add_to_frames::<Motion>(app);
    #[cfg(feature = "bodies")]
    add_to_frames::<Body>(app);
    data::keep::<data::StoredName>(app);
}

fn add_tick(app: &mut App) {
    use AboardSystems::{Publish, Step, Sync};
    let before_step = (
        step::begin_step,
        step::match_tick_rate.run_if(not(is_attending)),
        drive::play_tracks,
        waiting::hold_newcomers,
    );
    let publish = (
        follow,
        components::add_steering,
        components::publish_status,
        moves::report_move_errors,
        messages::publish_messages,
    );
    app.init_resource::<step::StepHasRun>()
        .init_resource::<waiting::Held>()
        .configure_sets(FixedPostUpdate, ((Sync, Step, Publish).chain(), Stepping.in_set(Step)))
        .add_systems(First, drive::begin_frame.after(TimeSystems))
        .add_systems(FixedFirst, step::begin_tick)
        .add_systems(
            FixedPostUpdate,
            (
                (synchronize, components::send_controls, components::send_steering).chain().in_set(Sync),
                before_step.chain().in_set(Step).before(Stepping),
                step::step_alone.run_if(not(is_attending)).run_if(not(is_hosting)).in_set(Stepping),
                waiting::release_held.in_set(Step).after(Stepping),
                publish.chain().in_set(Publish),
            ),
        )
        .add_systems(
            FixedLast,
            (step::end_tick, (components::drop_presses, drive::play_tracks).run_if(step::is_paused)).chain(),
        );
}

#[cfg(feature = "net")]
fn is_hosting(host: Option<Res<Host>>) -> bool {
    host.is_some()
}

#[cfg(feature = "net")]
fn is_attending(client: Option<Res<Client>>) -> bool {
    client.is_some()
}

#[cfg(not(feature = "net"))]
use {never as is_attending, never as is_hosting};

#[cfg(not(feature = "net"))]
fn never() -> bool {
    false
}

fn add_drawing(app: &mut App) {
    use AboardSystems::{Cameras, Draw, Sync};
    app.init_resource::<draw::Blends>()
        .configure_sets(RunFixedMainLoop, (Sync, Draw).chain().in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(
            RunFixedMainLoop,
            (
                // So that a move made in `PreUpdate` is not taken for one made in a tick.
                synchronize.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
                (step::note_moment, synchronize).chain().in_set(Sync),
                (draw::draw, camera::carry_cameras).chain().in_set(Draw),
            ),
        )
        .configure_sets(
            PostUpdate,
            (Sync, Draw, Cameras).chain().after(AnimationSystems).before(TransformSystems::Propagate),
        )
        .add_systems(
            PostUpdate,
            (
                (synchronize, components::send_controls, components::drop_presses.run_if(step::is_paused))
                    .chain()
                    .in_set(Sync),
                (origin::shift_origin, draw::draw).chain().in_set(Draw),
                (camera::follow_in_third_person, camera::follow_in_first_person).in_set(Cameras),
                (
                    draw::swap_blends.after(Cameras).before(TransformSystems::Propagate),
                    draw::swap_blends.after(TransformSystems::Propagate),
                )
                    .chain(),
            ),
        );
}

#[cfg(feature = "levels")]
fn add_levels(app: &mut App) {
    let script = level::play_script.run_if(not(is_attending)).after(step::match_tick_rate).before(Stepping);
    app.add_message::<LevelSpawned>()
        .add_observer(level::restart_level)
        .add_observer(level::end_level)
        .add_systems(Follow, saves::disable_as_saved.after(AfterLinks))
        .add_systems(FixedPostUpdate, script.in_set(AboardSystems::Step));
    if app.is_plugin_added::<AssetPlugin>() {
        let moves = app.world_mut().get_resource_or_init::<moves::SharedMoves>().clone();
        app.init_asset::<LevelAsset>()
            .register_asset_loader(level::LevelLoader(moves))
            .add_systems(PostUpdate, level::start_levels.before(synchronize).in_set(AboardSystems::Sync));
    }
}

#[cfg(feature = "meshes")]
fn add_meshes(app: &mut App) {
    app.add_systems(PostUpdate, scene::build_scene_solids.before(synchronize).in_set(AboardSystems::Sync));
    if app.world().contains_resource::<Assets<Mesh>>() {
        app.add_systems(PostUpdate, components::watch_meshes.before(synchronize).in_set(AboardSystems::Sync));
        #[cfg(feature = "render")]
        app.add_plugins(sea::plugin);
        #[cfg(feature = "render")]
        if app.world().contains_resource::<Assets<Image>>() {
            app.add_plugins(voxel::plugin);
        }
    }
}
