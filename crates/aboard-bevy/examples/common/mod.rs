//! What the examples share: a sun, keys, and plain looks for whatever appears.

use aboard_bevy::prelude::*;
use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((DefaultPlugins, AboardPlugin))
        .insert_resource(ClearColor(Color::srgb(0.5, 0.7, 0.9)))
        .insert_resource(GlobalAmbientLight { brightness: 600.0, ..default() })
        .add_systems(Update, (play, dress));
    let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 5000.0, ..default() };
    app.world_mut().spawn((sun, Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
}

/// WASD walks or flies, space jumps or rises, C crouches or sinks, F grabs or sits, and the arrows steer.
fn play(keys: Res<ButtonInput<KeyCode>>, mut controls: Single<&mut Controls>, camera: Single<Entity, With<Camera>>) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyC, KeyD, KeyF, KeyS, KeyW};
    let held = |key| keys.pressed(key) || keys.just_pressed(key);
    let axis = |plus, minus| f32::from(held(plus)) - f32::from(held(minus));
    controls.space = Space::Camera(*camera);
    controls.direction = vec3(axis(KeyD, KeyA), 0.0, axis(KeyS, KeyW));
    controls.steer = vec3(axis(ArrowDown, ArrowUp), axis(ArrowLeft, ArrowRight), 0.0);
    (controls.jump, controls.crouch) = (held(KeyCode::Space), held(KeyC));
    (controls.grab, controls.interact) = (held(KeyF), held(KeyF));
}

fn dress(
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    solids: Query<(Entity, &Solid), Changed<Solid>>,
    crates: Query<(Entity, &Crate), Changed<Crate>>,
    characters: Query<Entity, Added<Character>>,
) {
    let mut look = |mesh: Mesh, colour: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(colour)));
    for (entity, solid) in &solids {
        if let Some(mesh) = solid.shape.mesh() {
            commands.entity(entity).insert(look(mesh, Oklcha::sequential_dispersed(entity.index_u32()).into()));
        }
    }
    for (entity, it) in &crates {
        commands.entity(entity).insert(look(Cuboid::from_size(it.size).into(), Color::srgb(0.5, 0.3, 0.2)));
    }
    for entity in &characters {
        let capsule = look(Capsule3d::new(0.3, 1.2).into(), Color::WHITE);
        commands.entity(entity).with_child((capsule, Transform::from_xyz(0.0, 0.9, 0.0)));
    }
}
