//! Flies a raft with loose cargo. F sits down; then WASD, space and C fly, and the arrows steer.

mod common;

use aboard_bevy::prelude::*;
use bevy::prelude::*;

fn main() {
    App::new().add_plugins(common::plugin).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands) {
    commands.spawn((Solid::cylinder(60.0, 1.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    for (x, z) in [(-12.0, -20.0), (10.0, -35.0), (-5.0, -50.0)] {
        commands.spawn((Solid::cuboid([3.0, 16.0, 3.0]), Transform::from_xyz(x, 8.0, z)));
    }

    let engines = Ship::new(Vec3::splat(120e3), Vec3::splat(100e3)).assisted(25.0, 40.0);
    let raft = commands
        .spawn((
            Body::new().mass(4000.0).ship(engines),
            Solid::cuboid([5.0, 0.4, 9.0]),
            Transform::from_xyz(0.0, 0.2, 0.0),
            children![
                (Seat::new(), Transform::from_xyz(0.0, 0.2, -3.0)),
                (Solid::cuboid([1.5, 0.9, 0.3]), Transform::from_xyz(0.0, 0.65, -4.0)),
                // Whatever is inside travels in the raft's own coordinates.
                (Volume::interior(Cuboid::new(5.0, 4.0, 9.0)), Transform::from_xyz(0.0, 2.0, 0.0)),
                (Body::new().mass(30.0), Solid::cylinder(0.35, 1.0), Transform::from_xyz(1.5, 0.7, 1.0)),
                (Crate::new(), Transform::from_xyz(-1.5, 0.7, 1.5)),
            ],
        ))
        .id();
    let player = commands.spawn((Character::new(), ChildOf(raft), Transform::from_xyz(0.0, 0.2, -2.0))).id();
    commands.spawn((Camera3d::default(), ThirdPersonCamera::new(player).distance(9.0), FloatingOrigin::default()));
}
