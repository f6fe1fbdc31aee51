//! Convex shapes as corners, faces and half-spaces.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec3;
use parry3d_f64::transformation::try_convex_hull;

use super::tetrahedra::Tetrahedron;
use crate::dynamics::mass::{Mass, SHELL};
use crate::space::collision::{HalfSpace, Primitive};

/// Corners around a round shape, and rings from its equator to a pole. Its tetrahedra are weighted to its true volume.
const SEGMENTS: u32 = 24;
const RINGS: u32 = 4;

pub(super) type Triangle = [DVec3; 3];

fn ring(centre: DVec3, axis: DVec3, radius: f64) -> impl Iterator<Item = DVec3> {
    let (a, b) = axis.any_orthonormal_pair();
    (0..SEGMENTS).map(move |index| {
        let (sin, cos) = libm::sincos(TAU * f64::from(index) / f64::from(SEGMENTS));
        centre + (a * cos + b * sin) * radius
    })
}

/// Points whose convex hull it is, or all but is.
pub(super) fn corners(primitive: &Primitive) -> Vec<DVec3> {
    match *primitive {
        Primitive::Triangle(corners) => corners.to_vec(),
        Primitive::Cuboid { centre, axes, half } => {
            let sign = |bits: u32| if bits & 1 == 0 { -1.0 } else { 1.0 };
            (0..8).map(|it| centre + axes * (half * DVec3::new(sign(it), sign(it >> 1), sign(it >> 2)))).collect()
        }
        Primitive::Cylinder { centre, axis, half_height, radius } => {
            [-half_height, half_height].into_iter().flat_map(|end| ring(centre + axis * end, axis, radius)).collect()
        }
        Primitive::Round { start, axis, radius } => {
            let along = axis.normalize_or(DVec3::Y);
            let rings = (0..RINGS).flat_map(|index| {
                let (sin, cos) = libm::sincos(FRAC_PI_2 * f64::from(index) / f64::from(RINGS));
                let rise = along * (radius * sin);
                ring(start - rise, along, radius * cos).chain(ring(start + axis + rise, along, radius * cos))
            });
            rings.chain([start - along * radius, start + axis + along * radius]).collect()
        }
        Primitive::Hull { pose, ref hull } => hull.points().iter().map(|&point| pose.point(point)).collect(),
    }
}

/// The faces of the convex hull of some points, and its corners. Both are empty if there are too few.
pub(super) fn hull_of(points: &[DVec3]) -> (Vec<Triangle>, Vec<DVec3>) {
    let (corners, faces) = (points.len() > 3).then(|| try_convex_hull(points).ok()).flatten().unwrap_or_default();
    (faces.iter().map(|face| face.map(|corner| corners[corner as usize])).collect(), corners)
}

/// Those of a convex solid with these faces, each plane once.
pub(super) fn half_spaces(faces: &[Triangle]) -> Vec<HalfSpace> {
    let middle = faces.iter().flatten().sum::<DVec3>() / (3 * faces.len()) as f64;
    let mut spaces = Vec::<HalfSpace>::new();
    for &[a, b, c] in faces {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
        let normal = if normal.dot(a - middle) < 0.0 { -normal } else { normal };
        if spaces.iter().rev().take(64).all(|known| known.normal.dot(normal) < 1.0 - 1e-12) {
            spaces.push(HalfSpace::through(a, normal));
        }
    }
    spaces
}

/// Fills a convex solid with these faces.
pub(super) fn fan(faces: &[Triangle]) -> Vec<Tetrahedron> {
    let whole = faces.iter().map(|&[a, b, c]| Tetrahedron { corners: [a, b, c, faces[0][0]], weight: 1.0 });
    whole.filter(|tetrahedron| tetrahedron.signed_volume() != 0.0).collect()
}

pub(super) fn tetrahedra(primitive: &Primitive) -> Vec<Tetrahedron> {
    match *primitive {
        Primitive::Triangle([a, b, c]) => {
            let half = (b - a).cross(c - a).normalize_or_zero() * (SHELL / 2.0);
            Tetrahedron::prism([a - half, b - half, c - half], [a + half, b + half, c + half], 1.0).to_vec()
        }
        Primitive::Cuboid { .. } => {
            let at = corners(primitive);
            let five = [[0, 1, 2, 4], [3, 1, 2, 7], [5, 1, 4, 7], [6, 2, 4, 7], [1, 2, 4, 7]];
            five.map(|it| Tetrahedron { corners: it.map(|corner| at[corner]), weight: 1.0 }).to_vec()
        }
        _ => {
            let mut filled = fan(&hull_of(&corners(primitive)).0);
            let volume: f64 = filled.iter().map(|it| it.signed_volume().abs()).sum();
            let weight = Mass::volume_of(primitive).amount / volume;
            filled.iter_mut().for_each(|it| it.weight = weight);
            filled
        }
    }
}

/// Adds half-spaces that bound a shape as seen from near `point`. A round side is its tangent there.
pub(super) fn bound(primitive: &Primitive, point: DVec3, spaces: &mut Vec<HalfSpace>) {
    let mut slab = |centre: DVec3, axis: DVec3, half: f64| {
        spaces.extend([axis, -axis].map(|normal| HalfSpace::through(centre + normal * half, normal)));
    };
    let tangent = |core: DVec3, radius: f64| {
        (point - core).try_normalize().map(|normal| HalfSpace::through(core + normal * radius, normal))
    };
    match *primitive {
        Primitive::Cuboid { centre, axes, half } => (0..3).for_each(|axis| slab(centre, axes.col(axis), half[axis])),
        Primitive::Cylinder { centre, axis, half_height, radius } => {
            slab(centre, axis, half_height);
            spaces.extend(tangent(centre + (point - centre).project_onto_normalized(axis), radius));
        }
        Primitive::Round { start, axis, radius } => {
            let share = (point - start).dot(axis) / axis.length_squared().max(f64::MIN_POSITIVE);
            spaces.extend(tangent(start + axis * share.clamp(0.0, 1.0), radius));
        }
        Primitive::Hull { pose, ref hull } => {
            let Some(polyhedron) = hull.polyhedron() else { return };
            spaces.extend(polyhedron.faces().iter().map(|face| {
                let corner = polyhedron.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
                HalfSpace::through(pose.point(polyhedron.points()[corner as usize]), pose.vector(face.normal))
            }));
        }
        Primitive::Triangle(_) => {}
    }
}
