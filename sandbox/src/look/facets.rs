//! Builds coloured, flat-shaded meshes whose textures keep their size on any shape.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use super::noise::between;

/// Metres that one repeat of a texture covers.
const REPEAT: f32 = 2.0;

/// A mesh in the making.
#[derive(Default)]
pub struct Facets {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colours: Vec<[f32; 4]>,
}

/// One circle of a turned shape, and the colour of the band from it to the next.
#[derive(Clone, Copy)]
pub struct Ring(pub f32, pub f32, pub Color);

impl Facets {
    /// Adds a convex polygon, anticlockwise from outside.
    pub fn polygon(&mut self, corners: &[Vec3], colour: Color) {
        let normal = normal_of(corners);
        let across = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
        let down = across.cross(normal);
        self.fan(corners, colour, |_, at| Vec2::new(at.dot(across), at.dot(down)));
    }

    /// Adds a convex polygon that is seen from both sides.
    pub fn two_sided<const N: usize>(&mut self, mut corners: [Vec3; N], colour: Color) {
        self.polygon(&corners, colour);
        corners.reverse();
        self.polygon(&corners, colour);
    }

    fn fan(&mut self, corners: &[Vec3], colour: Color, uv: impl Fn(usize, Vec3) -> Vec2) {
        let normal = normal_of(corners);
        for corner in (2..corners.len()).flat_map(|last| [0, last - 1, last]) {
            self.positions.push(corners[corner]);
            self.normals.push(normal);
            self.uvs.push(uv(corner, corners[corner]) / REPEAT);
            self.colours.push(colour.to_linear().to_f32_array());
        }
    }

    /// Adds a face of a convex shape about `centre`, whichever way its corners run.
    fn outward(&mut self, centre: Vec3, corners: &[Vec3], colour: Color) {
        let mut placed: Vec<_> = corners.iter().map(|corner| centre + *corner).collect();
        if normal_of(corners).dot(corners[0]) < 0.0 {
            placed.reverse();
        }
        self.polygon(&placed, colour);
    }

    /// Adds a box whose edges are cut off, so that they catch the light.
    pub fn block(&mut self, centre: Vec3, size: Vec3, colour: Color, edge: Color) {
        let half = size / 2.0;
        let inner = half - (size.min_element() * 0.2).min(0.07);
        // The corner, in the octant `sign`, of the face across `axis`.
        let corner = |sign: Vec3, axis: usize| sign * (inner + (half - inner) * Vec3::AXES[axis]);
        for axis in 0..3 {
            let (second, third) = ((axis + 1) % 3, (axis + 2) % 3);
            let octant = |a, b, c| Vec3::AXES[axis] * a + Vec3::AXES[second] * b + Vec3::AXES[third] * c;
            let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
            for side in [-1.0, 1.0] {
                let face = square.map(|(b, c)| corner(octant(side, b, c), axis));
                self.outward(centre, &face, colour);
            }
            for (b, c) in square {
                let ends = [(-1.0, second), (1.0, second), (1.0, third), (-1.0, third)];
                self.outward(centre, &ends.map(|(a, on)| corner(octant(a, b, c), on)), edge);
                for a in [-1.0, 1.0].into_iter().filter(|_| axis == 0) {
                    self.outward(centre, &[0, 1, 2].map(|on| corner(octant(a, b, c), on)), edge);
                }
            }
        }
    }

    /// Turns a profile of radii and heights, listed from the top down, about Y.
    pub fn turned(&mut self, centre: Vec3, sides: u32, profile: &[Ring]) {
        for band in profile.windows(2) {
            let (upper, lower) = (band[0], band[1]);
            // A whole number of repeats leaves no seam.
            let girth = (upper.0.max(lower.0) * TAU / REPEAT).round().max(1.0) * REPEAT;
            for side in 0..sides {
                let steps = [(upper, side), (lower, side), (lower, side + 1), (upper, side + 1)];
                let turn = |step: u32| step as f32 / sides as f32;
                let corners = steps.map(|(ring, step)| centre + on_ring(ring, turn(step)));
                if (upper.1 - lower.1).abs() < 1e-4 {
                    self.polygon(&corners, upper.2);
                } else {
                    let uv = |index: usize, at: Vec3| Vec2::new(turn(steps[index].1) * girth, -at.y);
                    self.fan(&corners, upper.2, uv);
                }
            }
        }
    }

    /// Like [`Self::turned`], but rough as rock below its first ring.
    pub fn crag(&mut self, sides: u32, profile: &[Ring]) {
        let point = |level: usize, side: u32| {
            let Ring(radius, height, colour) = profile[level];
            let key = (level, side % sides, radius.to_bits());
            let rough = |by: f32, salt: u8| between(-by, by, (key, salt)) * level.min(1) as f32;
            let ring = Ring(radius * (1.0 + rough(0.12, 0)), height * (1.0 + rough(0.16, 1)), colour);
            on_ring(if radius > 0.0 { ring } else { profile[level] }, side as f32 / sides as f32)
        };
        for (level, ring) in profile.iter().enumerate().take(profile.len() - 1) {
            for side in 0..sides {
                let colour = ring.2.darker(between(0.0, 0.05, (level, side)));
                let (first, opposite) = (point(level, side), point(level + 1, side + 1));
                self.polygon(&[first, point(level + 1, side), opposite], colour);
                self.polygon(&[first, opposite, point(level, side + 1)], colour);
            }
        }
    }

    /// Adds a faceted ball, each facet coloured by its direction from the centre.
    pub fn ball(&mut self, centre: Vec3, radii: Vec3, detail: u32, paint: impl Fn(Vec3) -> Color) {
        let Ok(ball) = Sphere::new(1.0).mesh().ico(detail) else { return };
        for Triangle3d { vertices } in ball.triangles().into_iter().flatten() {
            let colour = paint(vertices.iter().sum::<Vec3>().normalize());
            self.polygon(&vertices.map(|corner| centre + corner * radii), colour);
        }
    }
}

impl From<Facets> for Mesh {
    fn from(facets: Facets) -> Self {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, facets.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, facets.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, facets.uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, facets.colours)
    }
}

fn on_ring(Ring(radius, height, _): Ring, turn: f32) -> Vec3 {
    let (sin, cos) = (turn * TAU).sin_cos();
    Vec3::new(radius * sin, height, radius * cos)
}

/// Summed over the whole fan, since a band that ends in a point has two corners in one place.
fn normal_of(corners: &[Vec3]) -> Vec3 {
    let area = |pair: &[Vec3]| (pair[0] - corners[0]).cross(pair[1] - corners[0]);
    corners.windows(2).map(area).sum::<Vec3>().normalize_or(Vec3::Y)
}
