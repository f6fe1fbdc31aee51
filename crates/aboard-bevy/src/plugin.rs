//! The plugin, and the order of its systems.

use bevy::app::AnimationSystems;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;

use crate::link::{apply_components, follow_world, on_remove};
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

impl Plugin for AboardPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<AboardWorld>()
            .init_resource::<draw::Blends>()
            .add_message::<Refused>()
            .add_message::<OriginShifted>()
            .add_message::<LevelSpawned>()
            .add_plugins((messages::add_messages, session::add_messages, add_observers, add_tick, add_drawing));
        if app.is_plugin_added::<AssetPlugin>() {
            let moves = app.world_mut().get_resource_or_init::<moves::SharedMoves>().clone();
            app.init_asset::<LevelAsset>().register_asset_loader(level::LevelLoader(moves));
            let start = level::start_levels.before(scene::build_scene_solids).in_set(AboardSystems::Sync);
            app.add_systems(PostUpdate, start);
        }
        if app.world().contains_resource::<Assets<Mesh>>() {
            app.add_systems(PostUpdate, components::watch_meshes.before(follow_world).in_set(AboardSystems::Sync));
            if app.world().contains_resource::<Assets<Image>>() {
                app.add_plugins(voxel::plugin);
            }
        }
    }
}

fn add_observers(app: &mut App) {
    app.add_observer(on_remove::<Frame>)
        .add_observer(on_remove::<Solid>)
        .add_observer(on_remove::<Character>)
        .add_observer(on_remove::<Crate>)
        .add_observer(on_remove::<Field>)
        .add_observer(on_remove::<Volume>)
        .add_observer(on_remove::<Seat>)
        .add_observer(on_remove::<Spawner>)
        .add_observer(link::remove_body)
        .add_observer(components::stop_motion)
        .add_observer(level::end_level);
}

fn sync() -> ScheduleConfigs<ScheduleSystem> {
    (follow_world, apply_components).chain().in_set(AboardSystems::Sync)
}

fn add_tick(app: &mut App) {
    use AboardSystems::{Publish, Step, Sync};
    let (hosting, attending) = (resource_exists::<Host>, resource_exists::<Client>);
    let paused = |time: Res<Time<Virtual>>| time.is_paused();
    app.configure_sets(FixedPostUpdate, (Sync, Step, Publish).chain())
        .add_systems(FixedFirst, step::begin_tick)
        .add_systems(
            FixedPostUpdate,
            (
                (sync(), components::apply_motions, components::send_controls).chain().in_set(Sync),
                (
                    (step::match_tick_rate, level::play_script).chain().run_if(not(attending)),
                    step::step_alone.run_if(not(hosting)).run_if(not(attending)),
                    session::serve::<true>.run_if(hosting),
                    session::attend::<true>.run_if(attending),
                )
                    .chain()
                    .in_set(Step),
                (
                    follow_world,
                    components::publish_status,
                    moves::report_move_errors,
                    messages::publish_messages,
                    session::mark_local_player,
                )
                    .chain()
                    .in_set(Publish),
            ),
        )
        .add_systems(
            PreUpdate,
            (session::serve::<false>.run_if(hosting), session::attend::<false>.run_if(attending)).run_if(paused),
        );
}

fn add_drawing(app: &mut App) {
    use AboardSystems::{Cameras, Draw, Sync};
    app.configure_sets(RunFixedMainLoop, (Sync, Draw).chain().in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(
            RunFixedMainLoop,
            (
                (draw::note_moment, sync()).chain().in_set(Sync),
                (draw::draw, camera::carry_cameras).chain().in_set(Draw),
            ),
        )
        // So that a move made in `PreUpdate` is not taken for one made in a tick.
        .add_systems(
            RunFixedMainLoop,
            (follow_world, apply_components).chain().in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .configure_sets(
            PostUpdate,
            (Sync, Draw, Cameras).chain().after(AnimationSystems).before(TransformSystems::Propagate),
        )
        .add_systems(
            PostUpdate,
            (
                (scene::build_scene_solids, sync(), components::send_controls).chain().in_set(Sync),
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
