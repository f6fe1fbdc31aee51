use std::collections::BTreeMap;

use aboard_voxel::mesh::{Atlas, ChunkMesh, Indices, Mesh, MeshTracker, Mesher};
use aboard_voxel::{Block, BlockKind, Face, Grid, Tile};
use glam::{IVec3, Vec2, Vec3};
use proptest::prelude::*;

use crate::support::*;

fn atlas_mesher() -> Mesher {
    Mesher::atlas(Atlas::new(5, 4, 16).unwrap())
}

fn meshers() -> [Mesher; 3] {
    [Mesher::greedy(), Mesher::greedy().without_occlusion(), atlas_mesher()]
}

fn one_cell(block: Block) -> Grid {
    grid_of(&[Fill { from: IVec3::ZERO, to: IVec3::ZERO, block }])
}

fn is_opaque(grid: &Grid, cell: IVec3) -> bool {
    !grid.registry().kind(grid.get(cell)).unwrap().is_see_through()
}

/// Each face that a mesh covers: its cell, its normal and its tile.
fn faces_of(mesh: &Mesh, origin: IVec3) -> Vec<([i32; 3], [i32; 3], u32)> {
    let mut faces = Vec::new();
    for first in (0..mesh.positions.len()).step_by(4) {
        let normal = Vec3::from(mesh.normals[first]).as_ivec3();
        let [a, b] = [0, 2].map(|corner| origin + Vec3::from(mesh.positions[first + corner]).as_ivec3());
        let (min, max) = (a.min(b) - normal.max(IVec3::ZERO), a.max(b) - 1 - normal.min(IVec3::ZERO));
        faces.extend(cells_between(min, max).map(|cell| (cell.into(), normal.into(), mesh.tiles[first])));
    }
    faces
}

fn light_at(grid: &Grid, cell: IVec3, normal: IVec3, vertex: IVec3) -> f32 {
    let front = cell + normal;
    let outward = ((vertex - cell) * 2 - 1) * (1 - normal.abs());
    let steps = IVec3::AXES.map(|axis| axis * outward);
    let walls = steps.iter().filter(|&&step| step != IVec3::ZERO && is_opaque(grid, front + step)).count();
    if walls == 2 { 0.0 } else { (3 - walls - usize::from(is_opaque(grid, front + outward))) as f32 / 3.0 }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn triangles_wind_outward_and_enclose_the_cells(fills in fills(OPAQUE)) {
        let grid = grid_of(&fills);
        for mesher in meshers() {
            let mut six_volumes = 0;
            for chunk in mesher.mesh_all(&grid) {
                let mesh = &chunk.opaque;
                for triangle in Vec::from_iter(mesh.indices.iter().map(|index| index as usize)).as_chunks::<3>().0 {
                    let [a, b, c] = triangle.map(|index| chunk.origin() + Vec3::from(mesh.positions[index]).as_ivec3());
                    prop_assert_eq!((b - a).cross(c - a).signum().as_vec3(), Vec3::from(mesh.normals[triangle[0]]));
                    six_volumes += i64::from(a.dot(b.cross(c)));
                }
            }
            prop_assert_eq!(six_volumes, 6 * grid.solid_count() as i64);
        }
    }

    #[test]
    fn each_exposed_face_is_covered_once_in_the_right_mesh(fills in fills(MIXED)) {
        let grid = grid_of(&fills);
        let mut wanted = [Vec::new(), Vec::new()];
        for (cell, block) in grid.cells() {
            let kind = grid.registry().kind(block).unwrap();
            for face in Face::ALL {
                if !is_opaque(&grid, cell + face.normal()) && grid.get(cell + face.normal()) != block {
                    let face = (cell.to_array(), face.normal().to_array(), u32::from(kind.tile(face).index()));
                    wanted[usize::from(kind.is_see_through())].push(face);
                }
            }
        }
        wanted.iter_mut().for_each(|faces| faces.sort_unstable());
        for mesher in meshers() {
            let mut found = [Vec::new(), Vec::new()];
            for chunk in mesher.mesh_all(&grid) {
                found[0].extend(faces_of(&chunk.opaque, chunk.origin()));
                found[1].extend(faces_of(&chunk.see_through, chunk.origin()));
            }
            found.iter_mut().for_each(|faces| faces.sort_unstable());
            prop_assert_eq!(&found, &wanted);
        }
    }

    #[test]
    fn merged_quads_keep_the_light_of_every_face(fills in fills(MIXED)) {
        let grid = grid_of(&fills);
        for chunk in grid.chunks() {
            for quad in Mesher::greedy().quads(&grid, chunk).opaque {
                let ([a, b, _, d], normal) = (quad.corners().map(|corner| corner + chunk * 32), quad.face().normal());
                let (right, up) = ((b - a).signum(), (d - a).signum());
                for step in cells_between(IVec3::ZERO, b - right + d - up - 2 * a) {
                    let vertices = [IVec3::ZERO, right, right + up, up].map(|corner| a + step + corner);
                    let cell = vertices[0].min(vertices[2]) - normal.max(IVec3::ZERO);
                    prop_assert_eq!(quad.light(), vertices.map(|vertex| light_at(&grid, cell, normal, vertex)));
                }
            }
        }
    }

    #[test]
    fn the_tracker_hands_over_just_what_changed(fills in fills(MIXED), mesher in prop::sample::select(meshers().to_vec())) {
        let mut history = vec![Grid::default()];
        history.extend((1..=fills.len().min(8)).map(|count| grid_of(&fills[..count])));
        history.push(history[1].clone());
        let (mut tracker, mut drawn) = (MeshTracker::new(mesher), BTreeMap::<[i32; 3], ChunkMesh>::new());
        for grid in &history {
            for mesh in tracker.update(grid) {
                let old = drawn.remove(&mesh.chunk.to_array());
                prop_assert!(old.map_or(!mesh.is_empty(), |old| old != mesh), "chunk {} had not changed", mesh.chunk);
                drawn.extend((!mesh.is_empty()).then_some((mesh.chunk.to_array(), mesh)));
            }
            prop_assert!(drawn.values().eq(&mesher.mesh_all(grid)));
            prop_assert!(tracker.update(grid).is_empty());
        }
    }
}

#[test]
fn the_tracker_notices_another_registry() {
    let tinted = |tint| {
        let mut grid = one_cell(Block::STONE);
        let paint = grid.register(BlockKind::new("paint").with_tint(tint)).unwrap();
        grid.set([40, 0, 0], paint).unwrap();
        grid
    };
    let mut tracker = MeshTracker::new(Mesher::greedy());
    tracker.update(&tinted([255, 0, 0, 255]));
    let changed = tracker.update(&tinted([0, 0, 255, 255]));
    assert_eq!(Vec::from_iter(changed.iter().map(|mesh| mesh.opaque.tints[0])), [[0, 0, 255, 255]]);
}

#[test]
fn a_box_is_six_quads_with_a_tile_for_each_cell() {
    let grid = grid_of(&[Fill { from: IVec3::ZERO, to: IVec3::new(31, 4, 8), block: Block::STONE }]);
    let mesh = Mesher::greedy().mesh(&grid, [0, 0, 0]).opaque;
    assert_eq!(mesh.positions.len(), 24);
    for (a, b) in (0..24).map(|a| (a, a / 4 * 4 + (a + 1) % 4)) {
        let cells = Vec3::from(mesh.positions[a]).distance(mesh.positions[b].into());
        assert_eq!(Vec2::from(mesh.uvs[a]).distance(mesh.uvs[b].into()), cells);
    }
}

#[test]
fn atlas_uvs_are_upright_and_half_a_texel_inside_their_tile() {
    let mesh = atlas_mesher().mesh(&one_cell(Block::GRASS), [0, 0, 0]).opaque;
    for vertex in 0..24 {
        let corner = Vec2::new((mesh.tiles[vertex] % 5) as f32, (mesh.tiles[vertex] / 5) as f32) * 16.0;
        let texel = Vec2::from(mesh.uvs[vertex]) * Vec2::new(80.0, 64.0) - corner;
        assert!((texel - 8.0).abs().abs_diff_eq(Vec2::splat(7.5), 1e-4), "{texel}");
        let (normal, from_centre) = (Vec3::from(mesh.normals[vertex]), Vec3::from(mesh.positions[vertex]) - 0.5);
        if normal.y == 0.0 {
            assert_eq!(
                (texel.x > 8.0, texel.y < 8.0),
                (from_centre.dot(Vec3::Y.cross(normal)) > 0.0, from_centre.y > 0.0)
            );
        }
    }
    assert!(Atlas::new(0, 1, 16).is_err() && Atlas::new(u32::MAX, 1, 16).is_err());
}

#[test]
fn the_built_in_atlas_shows_each_block_its_own_tile() {
    let (atlas, picture) = Atlas::built_in();
    let mesh = Mesher::atlas(atlas).mesh(&one_cell(Block::SAND), [0, 0, 0]).opaque;
    let top_left = (Vec2::from(mesh.uvs[3]) * atlas.pixel_size().as_vec2()).as_uvec2();
    let start = (top_left.y * atlas.pixel_size().x + top_left.x) as usize * 4;
    assert_eq!(picture[start..][..64], Tile::SAND.pixels().unwrap()[..64]);
    assert_eq!(Tile::new(500).pixels(), None);
}

#[test]
fn indices_widen_when_they_must() {
    let mut grid = Grid::default();
    let mut scattered = cells_between(IVec3::ZERO, IVec3::splat(31)).filter(|cell| cell.element_sum() % 2 == 0);
    let mut add = |count| {
        scattered.by_ref().take(count).for_each(|cell| assert!(grid.set(cell, Block::DIRT).is_ok()));
        Mesher::greedy().mesh(&grid, [0, 0, 0]).opaque.indices
    };
    assert!(matches!(add(2730), Indices::U16(indices) if indices.iter().max() == Some(&65_519)));
    assert!(matches!(add(1), Indices::U32(indices) if indices.iter().max() == Some(&65_543)));
}
