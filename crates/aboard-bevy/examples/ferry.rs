//! Rides a ferry that an `AnimationPlayer` moves, in a glTF scene. WASD walks, space jumps, and Q and E turn the camera.

mod common;

use aboard_bevy::prelude::*;
use bevy::prelude::*;

fn main() {
    App::new().add_plugins(common::plugin).add_systems(Startup, setup).add_observer(sail).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((WorldAssetRoot(assets.load("ferry.gltf#Scene0")), SceneSolids::all().skip("Sea").frame("Ferry")));

    // It waits where it is until the scene has loaded.
    let start = Transform::from_xyz(0.0, 0.0, 1.0);
    let player = commands.spawn((Character::new(), start)).id();
    commands.spawn((Camera3d::default(), ThirdPersonCamera::new(player).distance(12.0)));
    commands.spawn((Volume::trigger(Cuboid::new(400.0, 2.0, 400.0)), Transform::from_xyz(0.0, -4.0, 0.0))).observe(
        |entered: On<Entered>, mut commands: Commands| {
            commands.entity(entered.who).teleport(Transform::from_xyz(-6.0, 0.0, 0.0));
        },
    );
}

fn sail(
    added: On<Add, AnimationPlayer>,
    mut commands: Commands,
    (assets, mut graphs): (Res<AssetServer>, ResMut<Assets<AnimationGraph>>),
    mut players: Query<&mut AnimationPlayer>,
) -> Result {
    let (graph, crossing) = AnimationGraph::from_clip(assets.load("ferry.gltf#Animation0"));
    players.get_mut(added.entity)?.play(crossing).repeat();
    commands.entity(added.entity).insert(AnimationGraphHandle(graphs.add(graph)));
    Ok(())
}
