//! Rides a ship that Avian moves, while Avian's balls bounce off the character and its ray finds it.

mod common;

use aboard_bevy::avian::{AboardAvianPlugin, ProxyOf};
use aboard_bevy::prelude::*;
use avian3d::prelude::*;
use bevy::prelude::*;

fn main() {
    App::new()
        .add_plugins((common::plugin, PhysicsPlugins::default(), AboardAvianPlugin::default()))
        .add_systems(Startup, setup)
        .add_systems(Update, shine_beam)
        .run();
}

#[derive(Component)]
struct Deck;

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    commands.spawn((Solid::cylinder(80.0, 1.0), Transform::from_xyz(0.0, -4.0, 0.0)));
    // The Collider is for Avian's props, and the Solid for characters.
    let hull = Cuboid::new(8.0, 0.5, 14.0);
    let ship = commands
        .spawn((Deck, Frame, Solid::new(hull), RigidBody::Kinematic, Collider::from(hull), TransformInterpolation))
        .insert((LinearVelocity(Vec3::NEG_Z * 0.5), AngularVelocity(Vec3::Y * 0.1)))
        .id();
    let player = commands.spawn((Character::new(), ChildOf(ship), Transform::from_xyz(0.0, 0.25, 2.0))).id();
    commands.spawn((Camera3d::default(), ThirdPersonCamera::new(player).distance(9.0)));

    let ball = (Mesh3d(meshes.add(Sphere::new(0.3))), MeshMaterial3d(materials.add(Color::srgb(0.9, 0.2, 0.2))));
    for index in 0..12 {
        let place = Transform::from_xyz(0.1 * (index % 3 - 1) as f32, 3.0 + 2.0 * index as f32, 1.5);
        commands.spawn((RigidBody::Dynamic, Collider::sphere(0.3), AngularDamping(3.0), ball.clone(), place));
    }
}

/// A beam across the deck, which turns red on meeting a character.
fn shine_beam(space: SpatialQuery, deck: Single<&Transform, With<Deck>>, proxies: Query<&ProxyOf>, mut gizmos: Gizmos) {
    let from = deck.transform_point(vec3(-4.0, 1.3, 2.0));
    let hit = space.cast_ray(from, deck.right(), 8.0, true, &SpatialQueryFilter::default());
    let caught = hit.is_some_and(|hit| proxies.contains(hit.entity));
    let colour = if caught { Color::srgb(1.0, 0.0, 0.0) } else { Color::WHITE };
    gizmos.ray(from, deck.right() * hit.map_or(8.0, |hit| hit.distance), colour);
}
