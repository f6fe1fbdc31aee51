//! A hull's surface as flat polygons in a tree, so that what is near it costs the same however many points it has.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::space::collision::{Aabb, Bounds};
use crate::space::tolerances::{NEGLIGIBLE, SLOP};
use crate::space::trees::PackedTree;

#[derive(Clone, Debug)]
struct Face {
    normal: DVec3,
    /// A disc that lies within it, which spares a face with many edges their tests.
    centre: DVec3,
    inner_radius_squared: f64,
    /// Anticlockwise as seen from outside, in no order: a start and a length each.
    edges: Vec<(DVec3, DVec3)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Faces {
    faces: Vec<Face>,
    tree: PackedTree,
}

impl Faces {
    /// `triangles` face outward.
    pub fn new(points: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let sides = |index: usize| [0, 1, 2].map(|side| (triangles[index][side], triangles[index][(side + 1) % 3]));
        let owners: BTreeMap<_, _> =
            (0..triangles.len()).flat_map(|index| sides(index).map(|side| (side, index))).collect();
        let corners = |index: usize| triangles[index].map(|corner| points[corner as usize]);
        let (mut faces, mut face_of) = (Vec::new(), vec![None; triangles.len()]);
        for first in 0..triangles.len() {
            let [a, b, c] = corners(first);
            let Some(normal) = (b - a).cross(c - a).try_normalize().filter(|_| face_of[first].is_none()) else {
                continue;
            };
            let is_flush =
                |index: usize| corners(index).iter().all(|&corner| normal.dot(corner - a).abs() <= NEGLIGIBLE / 10.0);
            let (mut open, mut edges) = (vec![first], Vec::new());
            face_of[first] = Some(first);
            while let Some(index) = open.pop() {
                for (from, to) in sides(index) {
                    match owners.get(&(to, from)).map(|&other| (other, face_of[other])) {
                        Some((_, Some(face))) if face == first => {}
                        Some((other, None)) if is_flush(other) => {
                            face_of[other] = Some(first);
                            open.push(other);
                        }
                        _ => edges.push((points[from as usize], points[to as usize] - points[from as usize])),
                    }
                }
            }
            faces.extend(Face::new(normal, edges));
        }
        let bounds_of = |face: u32| Aabb::from_points(faces[face as usize].edges.iter().map(|edge| edge.0));
        Self { tree: PackedTree::new(0..faces.len() as u32, bounds_of, 1), faces }
    }

    /// The nearest point of the surface to one that is outside it, if that is within `reach`.
    #[inline]
    pub fn nearest(&self, point: DVec3, reach: f64) -> Option<DVec3> {
        let mut near = arrayvec::ArrayVec::<(f64, u32), 64>::new();
        let mut is_complete = true;
        self.tree.visit(&Aabb::new(point, point).padded(reach), |index| {
            let face = &self.faces[index as usize];
            let height = face.normal.dot(point - face.centre);
            is_complete &= height <= 0.0 || near.try_push((height, index)).is_ok();
        });
        // The nearest point is on a face that looks at it; if it is within one, then on the one whose plane is farthest.
        let &(height, index) =
            near.iter().max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).filter(|_| is_complete)?;
        let (face, mut best) = (&self.faces[index as usize], None::<(f64, u32, DVec3)>);
        if face.holds(point - face.normal * height) {
            return Some(point - face.normal * height);
        }
        for (_, index) in near {
            let on_rim = self.faces[index as usize].nearest_on_rim(point);
            if best.is_none_or(|(least, other, _)| (on_rim.distance_squared(point), index) < (least, other)) {
                best = Some((on_rim.distance_squared(point), index, on_rim));
            }
        }
        best.filter(|best| best.0 <= reach * reach).map(|best| best.2)
    }

    /// Visits the normals of the faces that a point lies on.
    #[inline]
    pub fn visit_at(&self, point: DVec3, mut visit: impl FnMut(DVec3)) {
        self.tree.visit(&Aabb::new(point, point).padded(SLOP), |index| {
            let face = &self.faces[index as usize];
            if face.normal.dot(point - face.centre).abs() < SLOP {
                visit(face.normal);
            }
        });
    }
}

impl Face {
    fn new(normal: DVec3, edges: Vec<(DVec3, DVec3)>) -> Option<Self> {
        let centre = edges.iter().map(|edge| edge.0).sum::<DVec3>() / edges.len() as f64;
        let depths = edges.iter().map(|&(start, along)| (start - centre).dot(along.cross(normal).normalize_or_zero()));
        let inner_radius = depths.reduce(f64::min)?.max(0.0);
        Some(Self { normal, centre, inner_radius_squared: inner_radius * inner_radius, edges })
    }

    /// For a point of its plane.
    #[inline]
    fn holds(&self, point: DVec3) -> bool {
        point.distance_squared(self.centre) < self.inner_radius_squared
            || self.edges.iter().all(|&(start, along)| along.cross(self.normal).dot(point - start) <= 0.0)
    }

    fn nearest_on_rim(&self, point: DVec3) -> DVec3 {
        let on = |&(start, along): &(DVec3, DVec3)| {
            start + along * ((point - start).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
        };
        let nearer = |a: DVec3, b: DVec3| if b.distance_squared(point) < a.distance_squared(point) { b } else { a };
        self.edges.iter().map(on).reduce(nearer).unwrap_or(self.centre)
    }
}
