//! Keeps a mesh for each chunk, made off the main thread.

use aboard::voxel::mesh::{self, ChunkMesh, MeshTracker, Mesher};
use aboard::voxel::{CHUNK_EDGE, Grid};
use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};

use super::VoxelMaterials;
use crate::link::Edited;
use crate::scene::OnlyForShow;
use crate::{AboardWorld, Shape, Solid, ToBevy};

/// On the children that the plugin gives a voxel [`Solid`]: the meshes of its chunks.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[require(OnlyForShow)]
#[non_exhaustive]
pub struct VoxelChunk {
    /// Which chunk, counted in chunks.
    pub chunk: IVec3,
    /// Whether this is its water and glass, rather than its opaque blocks.
    pub see_through: bool,
}

/// A chunk and its new mesh; none if it has become empty.
type Remeshed = (VoxelChunk, Option<Mesh>);

/// What a grid is drawn with.
#[derive(Component)]
pub(super) struct Drawing {
    cell: f32,
    /// As of the last task, finished or not.
    grid: Grid,
    /// The task has it while there is one.
    tracker: Option<MeshTracker>,
    task: Option<Task<(MeshTracker, Vec<Remeshed>)>>,
    chunks: HashMap<VoxelChunk, Entity>,
}

pub(super) fn track_grids(
    mut commands: Commands,
    edited: Edited<Solid>,
    drawings: Query<(Entity, &Drawing, Option<&Solid>)>,
) {
    let cell_of = |solid: &Solid| if let Shape::Voxels { cell, .. } = solid.shape { Some(cell) } else { None };
    for (entity, drawing, _) in
        drawings.iter().filter(|(_, drawing, solid)| solid.and_then(cell_of) != Some(drawing.cell))
    {
        drawing.chunks.values().for_each(|&chunk| commands.entity(chunk).try_despawn());
        commands.entity(entity).remove::<Drawing>();
    }
    edited.for_each(|entity, solid| {
        let Some(cell) = cell_of(solid) else { return };
        let tracker = Some(MeshTracker::new(Mesher::greedy()));
        commands.entity(entity).insert_if_new(Drawing {
            cell,
            grid: default(),
            tracker,
            task: None,
            chunks: default(),
        });
    });
}

/// All the chunks that an edit changed are swapped in one frame, so no gap shows between them.
pub(super) fn mesh_grids(
    mut commands: Commands,
    world: Res<AboardWorld>,
    (mut meshes, materials): (ResMut<Assets<Mesh>>, Res<VoxelMaterials>),
    mut drawings: Query<(Entity, &mut Drawing)>,
) {
    for (entity, drawing) in &mut drawings {
        let drawing = drawing.into_inner();
        if let Some((tracker, changed)) = drawing.task.as_mut().and_then(check_ready) {
            (drawing.tracker, drawing.task) = (Some(tracker), None);
            for (chunk, mesh) in changed {
                drawing.chunks.remove(&chunk).into_iter().for_each(|old| commands.entity(old).try_despawn());
                let Some(mesh) = mesh else { continue };
                let corner = chunk.chunk.as_vec3() * CHUNK_EDGE as f32 * drawing.cell;
                let place = Transform::from_translation(corner).with_scale(Vec3::splat(drawing.cell));
                let material = if chunk.see_through { &materials.see_through } else { &materials.opaque };
                let looks = (Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone()));
                let mut child = commands.spawn((chunk, ChildOf(entity), place, looks));
                drawing.chunks.insert(chunk, child.insert_if(NotShadowCaster, || chunk.see_through).id());
            }
        }
        let grid = world.id(entity).ok().and_then(|id| world.solid(id).ok()?.grid());
        if let Some(grid) = grid.filter(|&grid| drawing.task.is_none() && *grid != drawing.grid).cloned()
            && let Some(mut tracker) = drawing.tracker.take()
        {
            drawing.grid = grid.clone();
            drawing.task = Some(AsyncComputeTaskPool::get().spawn(async move {
                let changed = tracker.update(&grid).into_iter().flat_map(both_meshes).collect();
                (tracker, changed)
            }));
        }
    }
}

fn both_meshes(meshes: ChunkMesh) -> [Remeshed; 2] {
    let chunk = meshes.chunk.to_bevy();
    [(meshes.opaque, false), (meshes.see_through, true)]
        .map(|(mesh, see_through)| (VoxelChunk { chunk, see_through }, (!mesh.is_empty()).then(|| to_mesh(mesh))))
}

fn to_mesh(mesh: mesh::Mesh) -> Mesh {
    let shade = |(&tint, &light): (&[u8; 4], &f32)| {
        let tint = LinearRgba::from(Srgba::from_u8_array(tint));
        (tint * (0.4 + 0.6 * light)).with_alpha(tint.alpha).to_f32_array()
    };
    let colours: Vec<[f32; 4]> = mesh.tints.iter().zip(&mesh.light).map(shade).collect();
    let layers: Vec<[f32; 2]> = mesh.tiles.iter().map(|&tile| [tile as f32, 0.0]).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, mesh.uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, layers)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(match mesh.indices {
            mesh::Indices::U16(indices) => Indices::U16(indices),
            mesh::Indices::U32(indices) => Indices::U32(indices),
        })
}
