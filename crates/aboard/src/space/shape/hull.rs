//! Convex hulls.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::shape::ConvexPolyhedron;
use parry3d_f64::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};

use super::faces::Faces;
use crate::Error;
use crate::space::check;
use crate::space::tolerances::SLOP;

const MAX_POINTS: usize = 1 << 20;
/// Points around an unevenly scaled round shape: it is then at most 0.25% too small.
const SEGMENTS: usize = 64;
const RINGS: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub(crate) struct Hull {
    points: Vec<DVec3>,
    /// Facing outward. A hull that stands for a round shape, or for the core of a moving one, has none.
    triangles: Vec<[u32; 3]>,
    /// Outward normals of the flat faces, each with its plane's distance from the origin.
    #[serde(skip_serializing)]
    faces: Vec<(DVec3, f64)>,
    /// Worked out from the triangles when a capsule first comes near.
    #[serde(skip_serializing)]
    surface: OnceLock<Faces>,
    #[serde(skip_serializing)]
    pub bounds: Aabb,
    /// Worked out when a rigid body first meets it.
    #[serde(skip_serializing)]
    #[cfg_attr(not(feature = "bodies"), expect(dead_code))]
    polyhedron: OnceLock<Option<Arc<ConvexPolyhedron>>>,
}

#[derive(Deserialize)]
struct Stored {
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl TryFrom<Stored> for Hull {
    type Error = Error;

    fn try_from(Stored { points, triangles }: Stored) -> Result<Self, Error> {
        check_points(&points).and(check::indices(&triangles, points.len()))?;
        let faces = triangles.iter().filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            (b - a).cross(c - a).try_normalize().map(|normal| (normal, normal.dot(a)))
        });
        let faces = faces.collect();
        Ok(Self { triangles, ..Self::new(points, faces) })
    }
}

fn check_points(points: &[DVec3]) -> Result<(), Error> {
    check::count("hull", points.len(), 4, MAX_POINTS)?;
    points.iter().try_for_each(|&point| check::position("hull", point).map(drop))
}

/// Whether some four of the points make a tetrahedron. Parry builds flat hulls too, but they have no inside.
fn has_volume(points: &[DVec3]) -> bool {
    let farthest = |reach: &dyn Fn(DVec3) -> DVec3| {
        let reaches = points.iter().map(|&point| reach(point - points[0]));
        reaches.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    };
    let length = farthest(&|offset| offset);
    let along = length.normalize_or_zero();
    let normal = farthest(&|offset| offset.cross(along)).normalize_or_zero();
    farthest(&|offset| normal * offset.dot(normal)).length() > check::MIN_SIZE.max(length.length() * 1e-6)
}

impl Hull {
    fn new(points: Vec<DVec3>, faces: Vec<(DVec3, f64)>) -> Self {
        let bounds = Aabb::from_points(points.iter().copied());
        Self { bounds, points, triangles: Vec::new(), faces, surface: OnceLock::new(), polyhedron: OnceLock::new() }
    }

    pub fn around(points: &[DVec3]) -> Result<Self, Error> {
        check_points(points)?;
        let flat = || Error::invalid("hull", "flat", "points that enclose a volume");
        if !has_volume(points) {
            return Err(flat());
        }
        let (points, triangles) = try_convex_hull(points).map_err(|_| flat())?;
        Stored { points, triangles }.try_into()
    }

    pub fn capsule(radius: f64, height: f64) -> Self {
        let rings = (0..=RINGS).flat_map(|index| {
            let (sin, cos) = libm::sincos(FRAC_PI_2 * index as f64 / RINGS as f64);
            let level = height / 2.0 - radius + radius * sin;
            ring(radius * cos, level).chain(ring(radius * cos, -level))
        });
        Self::new(rings.collect(), Vec::new())
    }

    pub fn cylinder(radius: f64, height: f64) -> Self {
        let half = height / 2.0;
        Self::new(ring(radius, half).chain(ring(radius, -half)).collect(), vec![(DVec3::Y, half), (DVec3::NEG_Y, half)])
    }

    pub fn scaled(&self, scale: DVec3) -> Self {
        let faces = self.faces.iter().map(|&(normal, offset)| {
            let (normal, length) = (normal / scale).normalize_and_length();
            (normal, offset / length)
        });
        let is_mirrored = scale.element_product() < 0.0;
        let triangles =
            self.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect();
        Self { triangles, ..Self::new(self.points.iter().map(|&point| point * scale).collect(), faces.collect()) }
    }

    /// The hull with each point drawn `depth` toward the middle.
    pub fn shrunk(&self, depth: f64) -> Self {
        let middle = self.points.iter().sum::<DVec3>() / self.points.len() as f64;
        let inradius = self.faces.iter().map(|&(normal, offset)| offset - normal.dot(middle)).reduce(f64::min);
        let factor = (1.0 - depth / inradius.unwrap_or(self.bounds.half_extents().min_element())).max(0.0);
        Self::new(self.points.iter().map(|&point| middle + (point - middle) * factor).collect(), Vec::new())
    }

    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    /// With its faces and edges; none if it is too thin to have any.
    #[cfg(feature = "bodies")]
    pub fn polyhedron(&self) -> Option<Arc<ConvexPolyhedron>> {
        self.polyhedron.get_or_init(|| ConvexPolyhedron::from_convex_hull(&self.points).map(Arc::new)).clone()
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// None if it has no triangles.
    #[inline]
    pub fn surface(&self) -> Option<&Faces> {
        (!self.triangles.is_empty()).then(|| self.surface.get_or_init(|| Faces::new(&self.points, &self.triangles)))
    }

    /// Visits the normals of the faces that `point` lies on.
    pub fn visit_faces_at(&self, point: DVec3, visit: impl FnMut(DVec3)) {
        let is_on = |(normal, offset): &&(DVec3, f64)| (normal.dot(point) - offset).abs() < SLOP;
        match self.surface() {
            Some(surface) => surface.visit_at(point, visit),
            None => self.faces.iter().filter(is_on).map(|face| face.0).for_each(visit),
        }
    }
}

fn ring(radius: f64, level: f64) -> impl Iterator<Item = DVec3> {
    (0..SEGMENTS).map(move |index| {
        let (sin, cos) = libm::sincos(TAU * index as f64 / SEGMENTS as f64);
        DVec3::new(radius * cos, level, radius * sin)
    })
}
