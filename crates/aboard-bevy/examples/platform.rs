//! Rides a turning platform. WASD walks, space jumps, F grabs the crate, and Q and E turn the camera.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, AboardPlugin)).add_systems(Startup, setup).add_systems(Update, play).run();
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    let mut look = |mesh: Mesh, colour: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)));
    let (ground, disc) = (Cuboid::new(60.0, 1.0, 60.0), Cylinder::new(6.0, 0.5));
    commands.spawn((
        Solid::new(ground),
        look(ground.into(), Color::srgb(0.3, 0.5, 0.3)),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    let platform = commands
        .spawn((Motion::new().spin(Vec3::Y * 20.0), Solid::new(disc), look(disc.into(), Color::srgb(0.8, 0.6, 0.3))))
        .id();
    commands.spawn((
        Crate::new(),
        look(Cuboid::default().into(), Color::srgb(0.5, 0.3, 0.2)),
        ChildOf(platform),
        Transform::from_xyz(-2.0, 0.75, -2.0),
    ));

    // A character's Transform is its feet.
    let body = (look(Capsule3d::new(0.3, 1.2).into(), Color::WHITE), Transform::from_xyz(0.0, 0.9, 0.0));
    let player = commands
        .spawn((Character::new(), ChildOf(platform), Transform::from_xyz(0.0, 0.25, 3.0), children![body]))
        .id();
    let camera = commands.spawn((Camera3d::default(), ThirdPersonCamera::new(player))).id();
    commands.entity(player).insert(Controls::default().space(Space::Camera(camera)));
    commands.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn play(keys: Res<ButtonInput<KeyCode>>, mut controls: Single<&mut Controls>) {
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    controls.direction = vec3(axis(KeyCode::KeyD, KeyCode::KeyA), 0.0, axis(KeyCode::KeyS, KeyCode::KeyW));
    controls.jump = keys.pressed(KeyCode::Space) || keys.just_pressed(KeyCode::Space);
    controls.grab = keys.pressed(KeyCode::KeyF);
}
