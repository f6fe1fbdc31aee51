//! Draws the surface of water that has waves.

use aboard::glam::{DVec2, DVec3};
use aboard::{Outline, Pose, VolumeRef};
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use crate::link::Edited;
use crate::scene::OnlyForShow;
use crate::{AboardSystems, AboardWorld, ToBevy, Volume};

/// Cells from the camera to each edge of the water, and how many of those are of the finest size.
const CELLS: i32 = 40;
const FINE_CELLS: i32 = 20;
/// To the length of the shortest wave, and at most to that of the longest.
const CELLS_A_RIPPLE: f64 = 8.0;
const CELLS_A_SWELL: f64 = 48.0;

/// On the entity that the plugin draws a [`Volume`]'s waves with. Its vertices are on the surface that things float on; they are
/// closest around the camera, and far away the sea is drawn calm. Give it another material for your own look, or hide it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[require(OnlyForShow, NoFrustumCulling, NotShadowCaster, Transform, Visibility)]
#[non_exhaustive]
pub struct SeaSurface {
    /// The entity of the water.
    pub water: Entity,
}

pub(crate) fn plugin(app: &mut App) {
    let systems = (add_surfaces, shape_surfaces).chain();
    app.add_systems(PostUpdate, systems.after(AboardSystems::Cameras).before(TransformSystems::Propagate));
}

fn add_surfaces(
    mut commands: Commands,
    (edited, surfaces): (Edited<Volume>, Query<&SeaSurface>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, Option<ResMut<Assets<StandardMaterial>>>),
) {
    edited.for_each(|water, volume| {
        if !volume.waves.is_empty() && surfaces.iter().all(|surface| surface.water != water) {
            let mut surface = commands.spawn((SeaSurface { water }, Mesh3d(meshes.add(flat_grid()))));
            materials.iter_mut().for_each(|materials| _ = surface.insert(MeshMaterial3d(materials.add(sea_water()))));
        }
    });
}

fn sea_water() -> StandardMaterial {
    StandardMaterial {
        base_color: Color::srgba(0.1, 0.45, 0.7, 0.88),
        perceptual_roughness: 0.22,
        alpha_mode: AlphaMode::Blend,
        cull_mode: None,
        ..default()
    }
}

fn flat_grid() -> Mesh {
    let side = 2 * CELLS as u16 + 1;
    let corners = (0..side - 1).flat_map(|x| (0..side - 1).map(move |z| x * side + z));
    let indices = corners.flat_map(|at| [at, at + 1, at + side, at + 1, at + side + 1, at + side]);
    let count = usize::from(side).pow(2);
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::ZERO; count])
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; count])
        .with_inserted_indices(Indices::U16(indices.collect()))
}

fn shape_surfaces(
    mut commands: Commands,
    (world, mut meshes): (Res<AboardWorld>, ResMut<Assets<Mesh>>),
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
    surfaces: Query<(Entity, &SeaSurface, &Mesh3d, &mut Transform)>,
    volumes: Query<&Volume, Allow<Disabled>>,
) {
    let eye = cameras.iter().find(|(camera, _)| camera.is_active).map_or(Vec3::ZERO, |(_, place)| place.translation());
    for (entity, surface, mesh, mut transform) in surfaces {
        if !volumes.get(surface.water).is_ok_and(|volume| !volume.waves.is_empty()) {
            commands.entity(entity).despawn();
            continue;
        }
        let Some(mut mesh) = meshes.get_mut(&mesh.0) else { continue };
        let water = world.id(surface.water).ok().and_then(|id| world.volume(id).ok());
        let shown = water.and_then(|water| shape(&world, water, world.to_world(eye), &mut mesh));
        *transform = shown.map_or(Transform::from_scale(Vec3::ZERO), |pose| world.scene_transform(pose));
    }
}

/// Returns where in the world the mesh is to be shown.
fn shape(world: &AboardWorld, water: VolumeRef, eye: DVec3, mesh: &mut Mesh) -> Option<Pose> {
    let (Outline::Cuboid { size }, frame) = (water.shape().outline(), world.frame(water.frame()).ok()?) else {
        return None;
    };
    let half = (size * water.local_scale() * frame.scale()).abs() / 2.0;
    let lengths = || water.waves().iter().map(|wave| wave.length);
    let longest = lengths().reduce(f64::max)?;
    let cell = (lengths().reduce(f64::min)? / CELLS_A_RIPPLE).max(longest / CELLS_A_SWELL);

    let (calm, shown) = (water.local_pose() * Pose::at(DVec3::Y * half.y), world.shown_frame(water.frame())?);
    let (below, edge) = ((shown * calm).inverse_point(eye), DVec2::new(half.x, half.z));
    // In whole cells, so that the fine vertices keep their places on the water as the camera moves.
    let middle = ((DVec2::new(below.x, below.z) / cell).round() * cell).clamp(-edge, edge);
    let own = calm * Pose::at([middle.x, 0.0, middle.y]);
    let (pose, surface) = (frame.pose_at(world.alpha()) * own, water.surface_at(world.alpha()));
    let [xs, zs] = [0, 1].map(|axis| lines(cell, [-edge[axis] - middle[axis], edge[axis] - middle[axis]]));
    let vertex = |(x, width): (f64, f64), (z, depth): (f64, f64)| {
        // Waves that so large a cell cannot show would only flicker.
        let (flat, share) = (DVec3::new(x, 0.0, z), (2.0 - 6.0 * width.max(depth) / longest).clamp(0.0, 1.0));
        let wave = (share > 0.0).then(|| surface(pose.point(flat)));
        let (height, normal) = wave.map_or((0.0, DVec3::Y), |it| (it.height, pose.inverse_vector(it.normal)));
        (flat.with_y(height * share).to_bevy(), DVec3::Y.lerp(normal, share).normalize().to_bevy())
    };
    let (positions, normals): (Vec<Vec3>, Vec<Vec3>) =
        xs.iter().flat_map(|&x| zs.iter().map(move |&z| vertex(x, z))).unzip();
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, positions);
    mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    Some(shown * own)
}

/// Where the grid's lines cross one axis, each with the width of its cell. The outer cells grow by one ratio until they reach the edges.
fn lines(cell: f64, [least, most]: [f64; 2]) -> Vec<(f64, f64)> {
    let fine = cell * f64::from(FINE_CELLS);
    let line = |count: i32| {
        let (reach, steps) = (if count < 0 { -least } else { most }, f64::from(count.abs() - FINE_CELLS));
        let growth = (reach / fine).max(1.0).powf(1.0 / f64::from(CELLS - FINE_CELLS));
        let distance = if steps > 0.0 { fine * growth.powf(steps) } else { cell * f64::from(count.abs()) };
        (distance.min(reach).copysign(count.into()), if steps > 0.0 { distance * (growth - 1.0) } else { cell })
    };
    (-CELLS..=CELLS).map(line).collect()
}
