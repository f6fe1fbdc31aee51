//! Rays: a walk over chunks, and within each a walk over cells.

use aboard_math::IntoVector;
use glam::{DVec3, IVec3};

use super::Grid;
use crate::Face;
use crate::chunk::{CHUNK_EDGE, Span};

/// Crossings closer than this part of their distance count as one.
const ROUNDING: f64 = 1e-14;

/// Where a ray meets a solid cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The cell to break. A block placed against it goes in `cell + face.normal()`.
    pub cell: IVec3,
    /// The face through which the ray's line enters the cell.
    pub face: Face,
    /// The hit is at `origin + direction * distance`. Zero if the ray starts inside the cell.
    pub distance: f64,
}

impl Grid {
    /// The first solid cell on `origin + direction * t` for `t` from 0 to `max`, which may be infinite.
    ///
    /// `origin` and `direction` are in cells. A ray that starts on a face and leaves it does not hit that cell. A ray
    /// with no direction, or one that is not finite, hits nothing.
    pub fn cast_ray(&self, origin: impl IntoVector, direction: impl IntoVector, max: f64) -> Option<RayHit> {
        let ray = Ray { origin: origin.into_vector(), direction: direction.into_vector(), max };
        if !(ray.origin.is_finite() && ray.direction.is_finite() && ray.direction != DVec3::ZERO && max >= 0.0) {
            return None;
        }
        let mut walk = ray.walk(self.bounds?.chunks(), f64::from(CHUNK_EDGE));
        for _ in 0..self.chunks.len() + 64 {
            let at = walk.next()?;
            if let Some(hit) = ray.hit_in(self, at) {
                return Some(hit);
            }
        }
        // Islands may lie millions of chunks apart: by now it is quicker to try each chunk.
        let hits = self.chunks.keys().filter_map(|at| ray.hit_in(self, *at));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.cell.to_array().cmp(&b.cell.to_array())))
    }
}

#[derive(Clone, Copy)]
struct Ray {
    origin: DVec3,
    direction: DVec3,
    max: f64,
}

impl Ray {
    fn hit_in(self, grid: &Grid, at: IVec3) -> Option<RayHit> {
        let chunk = grid.chunk(at);
        let cell = self.walk(chunk.extent()?.shifted(at * CHUNK_EDGE), 1.0).find(|&cell| chunk.is_solid(cell))?;
        let (entries, _) = self.crossings(Span::point(cell), 1.0);
        let entry = entries.max_element();
        let face = |axis| Face::new(axis, self.direction[axis] < 0.0);
        // On the line between two cells of a wall, the line also meets a face that lies buried.
        let mut met = (0..3).filter(|&axis| entries[axis] >= entry - entry.abs() * ROUNDING).map(face);
        let face = met.find(|face| !grid.is_solid(cell + face.normal())).unwrap_or(face(entries.max_position()));
        Some(RayHit { cell, face, distance: if entry > 0.0 { entry } else { 0.0 } })
    }

    /// For each axis, when the line enters and when it leaves a box of cubes with the given edge.
    fn crossings(self, span: Span, edge: f64) -> (DVec3, DVec3) {
        let low = span.min.as_dvec3() * edge - self.origin;
        let high = (span.max + 1).as_dvec3() * edge - self.origin;
        let (a, b) = (low / self.direction, high / self.direction);
        let parallel = self.direction.cmpeq(DVec3::ZERO);
        let between = low.cmple(DVec3::ZERO) & high.cmpgt(DVec3::ZERO);
        let forever = DVec3::select(between, DVec3::INFINITY, DVec3::NEG_INFINITY);
        (DVec3::select(parallel, -forever, a.min(b)), DVec3::select(parallel, forever, a.max(b)))
    }

    /// The cubes of `span` that the ray passes through, in order.
    fn walk(self, span: Span, edge: f64) -> impl Iterator<Item = IVec3> {
        let (entries, exits) = self.crossings(span, edge);
        let (entry, exit) = (entries.max_element().max(0.0), exits.min_element());
        let first = (entry <= self.max && entry <= exit && exit > 0.0).then(|| {
            let point = (self.origin + self.direction * entry) / edge;
            let cube = DVec3::select(self.direction.cmplt(DVec3::ZERO), point.ceil() - 1.0, point.floor());
            cube.as_ivec3().clamp(span.min, span.max)
        });
        std::iter::successors(first, move |&cube| {
            // Each crossing is found from the origin, so that no error adds up along the way.
            let (_, exits) = self.crossings(Span::point(cube), edge);
            let axis = exits.min_position();
            let next = cube + Face::new(axis, self.direction[axis] > 0.0).normal();
            (exits[axis] <= self.max && exits[axis].is_finite() && span.contains(Span::point(next))).then_some(next)
        })
    }
}
