//! What the plugin adds to a frame, among few and many solids that do not change. One character walks, and has a parameter set in each
//! frame. The peer is the same entities and the same world in an app without the plugin, which steps that world by hand.

#![allow(clippy::unwrap_used, reason = "a benchmark fails as a test does")]

use std::time::{Duration, Instant};

use aboard_bevy::aboard;
use aboard_bevy::prelude::*;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

const FRAMES: u32 = 100;
const ROUNDS: usize = 9;

fn place(index: usize) -> Vec3 {
    vec3((index % 100) as f32 * 2.0, -0.5, (index / 100) as f32 * 2.0)
}

fn app(solids: usize, has_plugin: bool) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin)).insert_resource(Time::<Fixed>::from_hz(60.0));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
    let parts = (0..solids)
        .map(|index| (Solid::cuboid([2.0, 1.0, 2.0]), Transform::from_translation(place(index)), Name::new("tile")));
    app.world_mut().spawn_batch(parts);
    app.world_mut().spawn(Character::new());
    if has_plugin {
        app.add_plugins(AboardPlugin);
    } else {
        let mut world = AboardWorld::default();
        for index in 0..solids {
            world.add_solid(aboard::Solid::cuboid([2.0, 1.0, 2.0]).at(place(index).to_aboard())).unwrap();
        }
        world.add_character(aboard::Character::new()).unwrap();
        app.insert_resource(world).add_systems(FixedPostUpdate, |mut world: ResMut<AboardWorld>| world.step());
    }
    app.add_systems(Update, play).finish();
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app
}

fn play(mut world: ResMut<AboardWorld>) {
    let (id, tick) = (world.characters().next().unwrap().id(), world.tick() as i64);
    world.set_input(id, aboard::Input::walk([if tick % 40 < 20 { 1.0 } else { -1.0 }, 0.0, 0.0])).unwrap();
    world.character_mut(id).unwrap().set_parameter("tick", tick).unwrap();
}

fn microseconds_a_frame(app: &mut App) -> f64 {
    let start = Instant::now();
    (0..FRAMES).for_each(|_| app.update());
    start.elapsed().as_secs_f64() * 1e6 / f64::from(FRAMES)
}

fn main() {
    let mut apps =
        [(10, false), (10, true), (10_000, false), (10_000, true)].map(|(solids, has_plugin)| app(solids, has_plugin));
    // In turns, so that a change in the machine's speed meets them all.
    let rounds: Vec<[f64; 4]> = (0..ROUNDS).map(|_| apps.each_mut().map(microseconds_a_frame)).collect();
    let best = [0, 1, 2, 3].map(|app| rounds.iter().map(|round| round[app]).fold(f64::MAX, f64::min));
    println!("solids  without the plugin  with it  (microseconds a frame)");
    println!("    10  {:18.0}  {:7.0}\n 10000  {:18.0}  {:7.0}", best[0], best[1], best[2], best[3]);
    let (bevys, plugins) = (best[2] - best[0], (best[3] - best[2]) - (best[1] - best[0]));
    println!("The unchanged solids add {plugins:.0} in the plugin, and {bevys:.0} in Bevy itself.");
}
