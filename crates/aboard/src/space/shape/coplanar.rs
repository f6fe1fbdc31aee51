//! Merging coplanar triangles, by those edge collapses that leave the surface where it is. A finely divided wall then costs a mover
//! what two triangles do. No vertex moves, so a mesh that was watertight stays so.

use arrayvec::ArrayVec;
use glam::DVec3;

use crate::space::collision::Aabb;
use crate::space::tolerances::SLOP;

/// A vertex with more triangles than this stays, which bounds the work for each.
const MAX_FAN: usize = 24;
/// The squared sine by which a triangle may turn: that of single-precision vertices a few centimetres apart.
const MAX_TURN_SQUARED: f64 = 1e-8;
/// The least height of a new triangle, as a share of its longest edge. A sliver's normal is all rounding.
const LEAST_HEIGHT: f64 = 1e-4;
/// The surface may shift by this share of a mesh's size, since a small one may be scaled up; and never by more than a sweep ignores.
const RELATIVE_ERROR: f64 = 2e-6;
const NONE: u32 = u32::MAX;

pub(super) struct Merged {
    /// The indices of the triangles that are as they were.
    pub kept: Vec<u32>,
    pub new: Vec<[u32; 3]>,
}

/// A triangle around a vertex, with its other two corners in their order.
#[derive(Clone, Copy)]
struct Wedge {
    corner: u32,
    next: u32,
    last: u32,
}

type Fan = ArrayVec<Wedge, MAX_FAN>;

struct Surface<'a> {
    vertices: &'a [DVec3],
    /// Three for each triangle, all `NONE` for one that has gone. Vertices at one place have become one.
    corners: Vec<u32>,
    /// Each vertex's corners, as a linked list.
    first_corner: Vec<u32>,
    next_corner: Vec<u32>,
    /// By the triangle: metres by which it may be off the given surface; none if it is as it was given.
    errors: Vec<Option<f32>>,
    max_error: f64,
}

pub(super) fn merge(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Merged {
    let mut surface = Surface::new(vertices, triangles);
    let mut open: Vec<u32> = (0..vertices.len() as u32).collect();
    // A vertex that has taken in another waits for the next round, so that triangles grow evenly and not into long fans.
    let mut has_grown = vec![false; vertices.len()];
    while !open.is_empty() {
        let mut stirred = Vec::new();
        for &vertex in &open {
            let Some(fan) = surface.fan(vertex).filter(|_| !has_grown[vertex as usize]) else { continue };
            if let Some((target, error)) = surface.best_collapse(vertex, &fan) {
                surface.collapse(vertex, &fan, target, error);
                has_grown[target as usize] = true;
                stirred.extend(neighbours(&fan));
            }
        }
        stirred.sort_unstable();
        stirred.dedup();
        stirred.iter().for_each(|&vertex| has_grown[vertex as usize] = false);
        open = stirred;
    }
    let left =
        || (0..).zip(surface.corners.as_chunks::<3>().0).zip(&surface.errors).filter(|((_, it), _)| it[0] != NONE);
    let mut new: Vec<[u32; 3]> =
        left().filter(|(_, error)| error.is_some()).map(|((_, &corners), _)| corners).collect();
    new.shrink_to_fit();
    Merged { kept: left().filter(|(_, error)| error.is_none()).map(|((index, _), _)| index).collect(), new }
}

/// For each vertex, the first of those at its place. Exporters part vertices wherever a normal or a texture has a seam.
fn weld(vertices: &[DVec3]) -> Vec<u32> {
    let place = |index: &u32| (vertices[*index as usize] + 0.0).to_array().map(f64::to_bits);
    let mut order: Vec<u32> = (0..vertices.len() as u32).collect();
    order.sort_by_cached_key(place);
    let mut first = vec![0; vertices.len()];
    for alike in order.chunk_by(|a, b| place(a) == place(b)) {
        alike.iter().for_each(|&index| first[index as usize] = alike[0]);
    }
    first
}

/// Each once.
fn neighbours(fan: &Fan) -> impl Iterator<Item = u32> {
    let ends = fan.iter().map(|wedge| wedge.last).filter(|&last| fan.iter().all(|wedge| wedge.next != last));
    fan.iter().map(|wedge| wedge.next).chain(ends)
}

impl<'a> Surface<'a> {
    fn new(vertices: &'a [DVec3], triangles: &[[u32; 3]]) -> Self {
        let welded = weld(vertices);
        let corners: Vec<u32> = triangles.as_flattened().iter().map(|&vertex| welded[vertex as usize]).collect();
        let mut first_corner = vec![NONE; vertices.len()];
        let link =
            |(corner, &vertex): (usize, &u32)| std::mem::replace(&mut first_corner[vertex as usize], corner as u32);
        let next_corner = corners.iter().enumerate().map(link).collect();
        let size = Aabb::from_points(vertices.iter().copied()).extents().max_element();
        let (errors, max_error) = (vec![None; triangles.len()], (size * RELATIVE_ERROR).min(SLOP));
        Self { vertices, corners, first_corner, next_corner, errors, max_error }
    }

    /// The triangles around a vertex, unless they are too many. Those that have gone are unlinked on the way.
    fn fan(&mut self, vertex: u32) -> Option<Fan> {
        let (mut fan, mut corner) = (Fan::new(), self.first_corner[vertex as usize]);
        while corner != NONE {
            let following = self.next_corner[corner as usize];
            if self.corners[corner as usize] != NONE {
                let [next, last] = [1, 2].map(|turn| self.corners[(corner / 3 * 3 + (corner + turn) % 3) as usize]);
                fan.try_push(Wedge { corner, next, last }).ok()?;
            } else if let Some(before) = fan.last() {
                self.next_corner[before.corner as usize] = following;
            } else {
                self.first_corner[vertex as usize] = following;
            }
            corner = following;
        }
        Some(fan)
    }

    /// Whether the edge to a neighbour does not just join two triangles that face the same way. The two sides of a sheet do not.
    fn is_rim(&self, vertex: u32, fan: &Fan, neighbour: u32) -> bool {
        let from_vertex = |index: u32| self.vertices[index as usize] - self.vertices[vertex as usize];
        let normal_of_only = |corner: fn(&Wedge) -> u32| {
            let mut wedges = fan.iter().filter(|wedge| corner(wedge) == neighbour);
            let only = wedges.next().filter(|_| wedges.next().is_none())?;
            Some(from_vertex(only.next).cross(from_vertex(only.last)))
        };
        let normals = normal_of_only(|wedge| wedge.next).zip(normal_of_only(|wedge| wedge.last));
        normals.is_none_or(|(one, other)| one.dot(other) <= 0.0)
    }

    /// The nearest neighbour that a vertex can become, and the error after that.
    fn best_collapse(&self, vertex: u32, fan: &Fan) -> Option<(u32, f32)> {
        let length = |target: u32| self.vertices[vertex as usize].distance_squared(self.vertices[target as usize]);
        let inherited = fan.iter().filter_map(|wedge| self.errors[wedge.corner as usize / 3]).fold(0.0, f32::max);
        let mut best: Option<(u32, f32)> = None;
        for target in neighbours(fan).filter(|&target| target != vertex) {
            if best.is_none_or(|(best, _)| length(target) < length(best))
                && let Some(shift) = self.shift_by_collapse(vertex, fan, target, self.max_error - f64::from(inherited))
            {
                best = Some((target, inherited + shift as f32));
            }
        }
        best
    }

    /// Metres by which the surface would shift, if that is no more than `allowed`.
    fn shift_by_collapse(&self, vertex: u32, fan: &Fan, target: u32, allowed: f64) -> Option<f64> {
        let from_vertex = |index: u32| self.vertices[index as usize] - self.vertices[vertex as usize];
        let (way, mut shift) = (from_vertex(target), 0.0_f64);
        for wedge in fan {
            let (a, b) = (from_vertex(wedge.next), from_vertex(wedge.last));
            let (old, new) = (a.cross(b), (a - way).cross(b - way));
            let (old_squared, new_squared) = (old.length_squared(), new.length_squared());
            if wedge.next != target && wedge.last != target {
                let longest = [a - way, b - way, a - b].map(DVec3::length_squared).into_iter().fold(0.0, f64::max);
                let keeps_normal = old.dot(new) > 0.0
                    && old.cross(new).length_squared() <= MAX_TURN_SQUARED * old_squared * new_squared;
                if !keeps_normal || new_squared < (LEAST_HEIGHT * longest).powi(2) {
                    return None;
                }
                shift = shift.max(old.dot(way).abs() / old_squared.max(new_squared).sqrt());
            }
        }
        for end in neighbours(fan).filter(|&end| end != target && self.is_rim(vertex, fan, end)).map(from_vertex) {
            // The vertex must lie on the new rim.
            if end.dot(way) >= 0.0 {
                return None;
            }
            shift = shift.max(end.cross(way).length() / end.distance(way));
        }
        let is_left = fan.iter().any(|wedge| wedge.next != target && wedge.last != target);
        (is_left && shift <= allowed).then_some(shift)
    }

    fn collapse(&mut self, vertex: u32, fan: &Fan, target: u32, error: f32) {
        self.first_corner[vertex as usize] = NONE;
        for wedge in fan {
            let (corner, triangle) = (wedge.corner as usize, wedge.corner as usize / 3);
            if wedge.next == target || wedge.last == target {
                self.corners[3 * triangle..][..3].fill(NONE);
            } else {
                self.corners[corner] = target;
                self.next_corner[corner] = std::mem::replace(&mut self.first_corner[target as usize], wedge.corner);
                self.errors[triangle] = Some(error);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;
    use crate::space::collision::{Body, Primitive};

    /// Terraces with level treads, slopes and holes, as a soup with no shared vertex.
    fn terraces(random: &mut fastrand::Rng, turn: DQuat) -> Vec<[DVec3; 3]> {
        let heights: Vec<f64> = (0..25).map(|_| f64::from(random.u8(..3)) * 0.3).collect();
        let point = |x: usize, z: usize| turn * DVec3::new(x as f64 / 5.0, heights[x / 6 * 5 + z / 6], z as f64 / 5.0);
        let cells = (0..24).flat_map(|x| (0..24).map(move |z| (x, z)));
        let halves =
            cells.flat_map(|(x, z)| [[(x, z), (x, z + 1), (x + 1, z)], [(x + 1, z), (x, z + 1), (x + 1, z + 1)]]);
        halves
            .filter(|_| random.u8(..100) > 0)
            .map(|half| half.map(|(x, z)| point(x, z).as_vec3().as_dvec3()))
            .collect()
    }

    fn merged(soup: &[[DVec3; 3]]) -> Vec<[DVec3; 3]> {
        let triangles: Vec<[u32; 3]> = (0..soup.len() as u32).map(|index| [0, 1, 2].map(|it| 3 * index + it)).collect();
        let Merged { kept, new } = merge(soup.as_flattened(), &triangles);
        let parts = kept.into_iter().map(|index| triangles[index as usize]).chain(new);
        parts.map(|part| part.map(|vertex| soup.as_flattened()[vertex as usize])).collect()
    }

    fn distance(soup: &[[DVec3; 3]], point: DVec3) -> f64 {
        let to = |corners: &[DVec3; 3]| Body::ball(0.0).separation(point, &Primitive::Triangle(*corners)).distance;
        soup.iter().map(to).fold(f64::INFINITY, f64::min)
    }

    #[test]
    fn the_surface_stays_where_it_was_with_far_fewer_triangles() {
        for seed in 0..6 {
            let mut random = fastrand::Rng::with_seed(seed);
            let given = terraces(&mut random, DQuat::from_scaled_axis(DVec3::new(0.3, 0.7, 0.1) * seed as f64));
            let fewer = merged(&given);
            assert!(fewer.len() < given.len() / 3, "{} of {} are left", fewer.len(), given.len());
            for (one, other) in [(&given, &fewer), (&fewer, &given)] {
                for [a, b, c] in one.iter().step_by(2) {
                    let inside = a.lerp(*b, random.f64()).lerp(*c, random.f64());
                    assert!(distance(other, inside) <= SLOP, "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn a_torn_sheet_keeps_its_holes_with_one_side_two_or_any_mixture() {
        let windings: [&[[usize; 3]]; 3] = [&[[0, 1, 2]], &[[0, 1, 2], [1, 0, 2]], &[[1, 0, 2]]];
        for seed in 0..90 {
            let mut random = fastrand::Rng::with_seed(seed);
            let cells = (0..6).flat_map(|x| (0..6).map(move |z| (x, z)));
            let halves =
                cells.flat_map(|(x, z)| [[(x, z), (x, z + 1), (x + 1, z)], [(x + 1, z), (x, z + 1), (x + 1, z + 1)]]);
            let halves: Vec<_> = halves.map(|half| half.map(|(x, z)| DVec3::new(x.into(), 0.0, z.into()))).collect();
            let mut given = Vec::new();
            for half in &halves {
                let sides = windings[if seed % 3 == 2 { random.usize(..3) } else { seed as usize % 3 }];
                let is_torn_out = random.u8(..4) == 0;
                given.extend(sides.iter().filter(|_| !is_torn_out).map(|side| side.map(|corner| half[corner])));
            }
            let fewer = merged(&given);
            for middle in halves.iter().map(|[a, b, c]| (a + b + c) / 3.0) {
                assert!((distance(&fewer, middle) - distance(&given, middle)).abs() <= SLOP, "seed {seed}: {middle}");
            }
        }
    }

    #[test]
    fn a_sheet_with_two_sides_keeps_its_corners() {
        let rim = [[0.0, 0.0], [1.0, 0.0], [1.2, 1.0], [0.0, 1.0]].map(|[x, z]| DVec3::new(x, 0.0, z));
        let (front, back) = (DVec3::new(0.4, 0.0, 0.5), DVec3::new(0.6, 0.0, 0.5));
        let sides = (0..4).flat_map(|at| [[rim[at], front, rim[(at + 1) % 4]], [rim[at], rim[(at + 1) % 4], back]]);
        let fewer = merged(&sides.collect::<Vec<_>>());
        assert!(rim.iter().all(|corner| fewer.as_flattened().contains(corner)));
    }
}
