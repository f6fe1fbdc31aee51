//! Hops between turning planets from a level file, with the gizmos on. WASD walks, space jumps, and Q and E turn.

mod common;

use aboard_bevy::prelude::*;
use bevy::prelude::*;

fn main() {
    App::new().add_plugins((common::plugin, AboardDebugPlugin)).add_systems(Startup, setup).add_observer(watch).run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(LevelRoot(assets.load("planets.level.toml")));
}

/// The level's things are entities like any other, and have its names.
fn watch(added: On<Add, Character>, mut commands: Commands, names: Query<&Name>) {
    if names.get(added.entity).is_ok_and(|name| name.as_str() == "player") {
        commands.spawn((Camera3d::default(), ThirdPersonCamera::new(added.entity).distance(12.0)));
    }
}
