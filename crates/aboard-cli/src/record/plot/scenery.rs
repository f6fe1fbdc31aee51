//! The outlines of solids, drawn behind a path so that it can be read.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use aboard::glam::{DVec2, DVec3, IVec3};
use aboard::voxel::{Face, Grid};
use aboard::{FrameId, FrameRef, Outline, SolidRef, World};

pub type Edge = [DVec3; 2];

/// Bounds the work for a frame. The solids after that are left out.
const MOST_EDGES: usize = 200_000;
const MOST_CELLS: usize = 200_000;
const SIDES_OF_A_CIRCLE: u32 = 48;
/// The cosine of the least bend between two triangles that is drawn, about 14 degrees.
const CREASE: f64 = 0.97;

/// The edges of the solids that are on `frame`, or on frames below it that at most turn on the spot, in its coordinates.
pub fn edges(world: &World, frame: FrameId) -> Vec<Edge> {
    let Ok(root) = world.frame(frame) else { return Vec::new() };
    let crates: Vec<_> = world.crates().map(|it| it.own_frame()).collect();
    let (mut edges, mut waiting) = (Vec::new(), vec![root]);
    while let Some(frame) = waiting.pop() {
        for solid in frame.solids().filter_map(|id| world.solid(id).ok()) {
            let pose = frame.pose().relative_to(root.pose()) * solid.local_pose();
            let own = own_edges(solid).into_iter().take(MOST_EDGES - edges.len());
            edges.extend(own.map(|edge| edge.map(|end| pose.point(end * solid.scale()))));
            if edges.len() == MOST_EDGES {
                return edges;
            }
        }
        let children = frame.children().filter(|&id| world.body(id).is_err() && !crates.contains(&id));
        let place = |child: &FrameRef, alpha| frame.pose_at(alpha).inverse_point(child.pose_at(alpha).position);
        let stays = |child: &FrameRef| place(child, 0.0).distance(place(child, 1.0)) < 1e-6;
        waiting.extend(children.filter_map(|id| world.frame(id).ok()).filter(stays));
    }
    edges
}

fn own_edges(solid: SolidRef) -> Vec<Edge> {
    match solid.outline() {
        Some(Outline::Cuboid { size }) => cube_edges().map(|edge| edge.map(|end| (end - 0.5) * size)).collect(),
        Some(Outline::Sphere { radius }) => (0..3).flat_map(|axis| circle(axis, radius, 0.0)).collect(),
        Some(Outline::Cylinder { radius, height }) => drum(radius, height / 2.0).collect(),
        Some(Outline::Capsule { radius, height }) => {
            let half = height / 2.0 - radius;
            let caps = [0, 2].into_iter().flat_map(|axis| circle(axis, radius, 0.0));
            let caps = caps.map(|edge| edge.map(|end| end + DVec3::Y * half.copysign(end.y)));
            caps.chain(drum(radius, half)).collect()
        }
        Some(Outline::Triangles { vertices, triangles }) => creases(vertices, triangles),
        _ => solid.grid().zip(solid.cell_size()).map_or(Vec::new(), |(grid, cell)| ridges(grid, cell)),
    }
}

/// The rims of a mesh and the sides at which it bends. Exporters repeat vertices, so sides are matched by place.
fn creases(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Edge> {
    let mut unmatched = BTreeMap::<_, (Edge, DVec3)>::new();
    for triangle in triangles.iter().take(MOST_EDGES) {
        let [a, b, c] = triangle.map(|corner| vertices[corner as usize]);
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        for side in [[a, b], [b, c], [c, a]] {
            let mut key = side.map(|end| (end + 0.0).to_array().map(f64::to_bits));
            key.sort_unstable();
            if unmatched.insert(key, (side, normal)).is_some_and(|(_, other)| normal.dot(other).abs() > CREASE) {
                unmatched.remove(&key);
            }
        }
    }
    unmatched.into_values().map(|(side, _)| side).collect()
}

/// Of the cube from zero to one.
fn cube_edges() -> impl Iterator<Item = Edge> {
    (0..12).map(|n| {
        let [along, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(n / 4 + turn) % 3]);
        let start = u * (n % 2) as f64 + v * (n / 2 % 2) as f64;
        [start, start + along]
    })
}

fn circle(axis: usize, radius: f64, offset: f64) -> impl Iterator<Item = Edge> {
    let [along, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
    let point = move |step| {
        let DVec2 { x, y } = DVec2::from_angle(TAU * f64::from(step) / f64::from(SIDES_OF_A_CIRCLE)) * radius;
        along * offset + u * x + v * y
    };
    (0..SIDES_OF_A_CIRCLE).map(move |step| [point(step), point(step + 1)])
}

fn drum(radius: f64, half: f64) -> impl Iterator<Item = Edge> {
    let sides = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z];
    let sides = sides.map(|side| [half, -half].map(|y| side * radius + DVec3::Y * y));
    circle(1, radius, half).chain(circle(1, radius, -half)).chain(sides)
}

/// The edges of cells at which two exposed faces meet.
fn ridges(grid: &Grid, size: f64) -> Vec<Edge> {
    let of_cell = |cell: IVec3| {
        cube_edges().filter_map(move |[start, end]| {
            // From the cell's middle, an edge's middle lies toward the two neighbours that share it.
            let toward = (start + end - 1.0).as_ivec3();
            let mut sides = Face::ALL.into_iter().map(Face::normal).filter(|side| side.dot(toward) > 0);
            sides.all(|side| !grid.is_solid(cell + side)).then(|| [start, end].map(|it| (cell.as_dvec3() + it) * size))
        })
    };
    grid.solid_cells().take(MOST_CELLS).flat_map(of_cell).collect()
}

/// The part of a line that is within `reach` of `middle` on both axes.
pub fn clipped([start, end]: [DVec2; 2], middle: DVec2, reach: f64) -> Option<[DVec2; 2]> {
    let along = end - start;
    let [low, high] = [-reach, reach].map(|side| (middle + side - start) / along);
    let (enters, leaves) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
    (enters < leaves).then(|| [start + along * enters, start + along * leaves])
}
