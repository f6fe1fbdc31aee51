use aboard_voxel::{Block, Face, Grid};
use glam::{DVec3, IVec3};
use proptest::prelude::*;

use crate::support::*;

/// When the ray enters one cell, if it does.
fn entry(cell: IVec3, origin: DVec3, direction: DVec3) -> Option<f64> {
    let (a, b) = ((cell.as_dvec3() - origin) / direction, (cell.as_dvec3() + 1.0 - origin) / direction);
    let entry = a.min(b).max_element().max(0.0);
    (entry < a.max(b).min_element()).then_some(entry)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_ray_finds_the_nearest_solid_cell(
        fills in fills(MIXED),
        origin in prop::array::uniform3(prop_oneof![-8.0..8.0, -90.0..90.0]),
        toward in prop::array::uniform3(-6.0..6.0),
        max in 0.3..3.0,
    ) {
        let (grid, origin) = (grid_of(&fills), DVec3::from(origin));
        let direction = DVec3::from(toward) - origin;
        let entries = grid.solid_cells().filter_map(|cell| Some((cell, entry(cell, origin, direction)?)));
        let nearest = entries.filter(|(_, at)| *at <= max).min_by(|a, b| a.1.total_cmp(&b.1));
        let hit = grid.cast_ray(origin, direction, max);
        prop_assert_eq!(hit.map(|hit| (hit.cell, hit.distance)), nearest);
        if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
            let just_before = origin + direction * (hit.distance - 1e-9);
            prop_assert_eq!(just_before.floor().as_ivec3(), hit.cell + hit.face.normal());
        }
    }
}

#[test]
fn rays_along_axes_and_from_faces() {
    let mut grid = Grid::default();
    grid.fill([-40, -1, -40], [40, -1, 40], Block::STONE).unwrap();
    let cast = |origin: [f64; 3], direction: [f64; 3]| {
        grid.cast_ray(origin, direction, f64::INFINITY).map(|hit| (hit.cell.to_array(), hit.face, hit.distance))
    };
    assert_eq!(cast([0.0, 4.0, 32.0], [0.0, -2.0, 0.0]), Some(([0, -1, 32], Face::PosY, 2.0)));
    assert_eq!(cast([0.5, 0.0, 0.5], [9.0, -1.0, 0.0]), Some(([0, -1, 0], Face::PosY, 0.0)));
    assert_eq!(cast([0.0, 3.0, 0.5], [1.0, -1.0, 0.0]), Some(([3, -1, 0], Face::PosY, 3.0)));
    assert_eq!(cast([0.5, 0.0, 0.5], [1.0, 0.0, 0.0]), None);
    assert_eq!(cast([0.5, -1.0, 0.5], [0.0, -1.0, 0.0]), None);
    assert_eq!(cast([0.5, -0.5, 0.5], [0.0; 3]), None);
    assert_eq!(cast([f64::NAN, 3.0, 0.5], [0.0, -1.0, 0.0]), None);
}

#[test]
fn a_ray_crosses_the_void_between_far_islands() {
    let mut grid = Grid::default();
    for x in [-999_999_999, 999_999_000, 999_999_999] {
        grid.set([x, 0, 0], Block::STONE).unwrap();
    }
    let hit = grid.cast_ray([0.0, 0.5, 0.5], [1.0, 0.0, 0.0], f64::MAX).unwrap();
    assert_eq!((hit.cell.x, hit.face, hit.distance), (999_999_000, Face::NegX, 999_999_000.0));
    assert_eq!(grid.cast_ray([0.0, 0.5, 0.5], [1.0, 0.0, 0.0], 9e8), None);
}
