//! The sky, the sea of clouds, the sun and the camera's lens.

use std::f32::consts::TAU;

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster, NotShadowReceiver};
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::transform::TransformSystems;

use super::noise::{between, scatter};
use super::palette::*;
use crate::options::Options;

const TO_SUN: Vec3 = Vec3::new(-0.62, 0.56, 0.55);
const DOME_RADIUS: f32 = 1800.0;

#[derive(Component)]
struct Dome;

#[derive(Component)]
struct Clouds;

pub fn plugin(app: &mut App) {
    app.insert_resource(GlobalAmbientLight { color: SHADE, brightness: 1050.0, ..default() })
        .add_systems(Startup, spawn)
        .add_systems(Update, drift)
        .add_systems(PostUpdate, centre_dome.after(TransformSystems::Propagate));
}

/// What a camera needs to see the world as it is meant to look.
pub fn lens() -> impl Bundle {
    let lens = PerspectiveProjection { fov: 1.05, far: 2.0 * DOME_RADIUS, ..default() };
    let falloff = FogFalloff::Exponential { density: 0.0016 };
    (
        Camera3d::default(),
        Projection::from(lens),
        Tonemapping::KhronosPbrNeutral,
        DistanceFog { color: HORIZON.mix(&SKY, 0.4), falloff, ..default() },
    )
}

pub fn glow() -> impl Bundle {
    (Hdr, Bloom { intensity: 0.08, max_mip_dimension: 256, ..Bloom::NATURAL })
}

fn spawn(
    mut commands: Commands,
    options: Res<Options>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 24.0,
        maximum_distance: 130.0,
        ..default()
    };
    commands.spawn((
        DirectionalLight { color: SUN, illuminance: 3900.0, shadow_maps_enabled: !options.plain, ..default() },
        cascades.build(),
        Transform::default().looking_to(-TO_SUN, Vec3::Y),
    ));
    // Light thrown back by the clouds, without which all that faces away from the sun is one flat grey.
    commands.spawn((
        DirectionalLight { color: HORIZON, illuminance: 1300.0, ..default() },
        Transform::default().looking_to(TO_SUN.with_y(0.3), Vec3::Y),
    ));
    let painted = materials.add(StandardMaterial { unlit: true, fog_enabled: false, cull_mode: None, ..default() });
    let backdrop = (MeshMaterial3d(painted), NotShadowCaster, NotShadowReceiver);
    let dome = coloured(Sphere::new(DOME_RADIUS).mesh().uv(64, 96), |at, _| sky(at.normalize()));
    commands.spawn((Dome, Mesh3d(meshes.add(dome)), backdrop.clone()));
    commands.spawn((Clouds, Mesh3d(meshes.add(clouds())), backdrop));
}

fn sky(direction: Vec3) -> Color {
    let ramp = |from: f32, to: f32| ((direction.y - from) / (to - from)).clamp(0.0, 1.0);
    let air = HORIZON.mix(&SKY, ramp(-0.02, 0.26).powf(0.8)).mix(&ZENITH, ramp(0.18, 0.85));
    let toward_sun = direction.dot(TO_SUN.normalize()).max(0.0);
    let glare = SUN.to_linear() * (0.25 * toward_sun.powi(12) + 3.0 * toward_sun.powi(600));
    (air.mix(&NADIR, ramp(-0.03, -0.55)).to_linear() + glare).with_alpha(1.0).into()
}

/// Banks of puffs below the islands and round the horizon, with their shading and haze painted on.
fn clouds() -> Mesh {
    let puffs = (0..130).flat_map(|bank: u32| {
        let distance = 30.0 + 900.0 * (bank as f32 / 130.0).powf(1.6);
        let size = between(7.0, 12.0, (bank, 'r')) + distance * 0.035;
        let heading = Quat::from_rotation_y(bank as f32 * 0.382 * TAU);
        let height = between(-75.0, -50.0, (bank, 'y')) + distance * 0.07 * scatter((bank, 'h'));
        (-2..=2).map(move |puff: i32| {
            let radius = size * (1.0 - 0.24 * puff.abs() as f32) * between(0.8, 1.15, (bank, puff));
            let depth = distance + size * between(-0.5, 0.5, (puff, bank, 'z'));
            let centre = Vec3::new(puff as f32 * size * 0.8, height + radius * 0.4, depth);
            let shape = Sphere::new(radius).mesh().uv(14, 9).scaled_by(Vec3::new(1.15, 0.72, 1.15));
            shape.translated_by(centre).rotated_by(heading)
        })
    });
    let merged = puffs.reduce(|mut all, puff| {
        // Every puff has the same attributes, which is all that merging asks.
        let _ = all.merge(&puff);
        all
    });
    coloured(merged.unwrap_or_else(|| Sphere::default().into()), |at, normal| {
        let lit = (0.45 + 0.4 * normal.y + 0.35 * normal.dot(TO_SUN)).clamp(0.0, 1.0);
        let haze = (0.2 + at.length() / 1400.0).min(0.8);
        CLOUD_SHADE.mix(&CLOUD, lit).mix(&sky(at.normalize()), haze)
    })
}

fn coloured(mesh: Mesh, paint: impl Fn(Vec3, Vec3) -> Color) -> Mesh {
    let vectors = |id| mesh.attribute(id).and_then(|values| values.as_float3()).unwrap_or_default();
    let vertices = vectors(Mesh::ATTRIBUTE_POSITION).iter().zip(vectors(Mesh::ATTRIBUTE_NORMAL));
    let colours: Vec<_> =
        vertices.map(|(&at, &normal)| paint(at.into(), normal.into()).to_linear().to_f32_array()).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

fn drift(time: Res<Time>, mut clouds: Single<&mut Transform, With<Clouds>>) {
    clouds.rotate_y(0.002 * time.delta_secs());
}

fn centre_dome(
    camera: Single<&GlobalTransform, (With<Camera3d>, Without<Dome>)>,
    mut dome: Single<&mut GlobalTransform, With<Dome>>,
) {
    **dome = GlobalTransform::from_translation(camera.translation());
}
