//! Engines multiply transforms as matrices, so a turned child of an unevenly scaled parent is stretched along the parent's axes.

use std::f64::consts::{PI, TAU};

use aboard::glam::{DAffine3, DMat3, DQuat, DVec3};
use aboard::{Error, Outline, Pose, Shape};

/// A shear below this is the rounding of a right angle in single precision, under a long scale.
const LEAST_SHEAR: f64 = 1e-4;
/// Scales that differ by less than this share are one, so that a ball stays a ball.
const SAME_SCALE: f64 = 1e-6;
/// The corners around a round shape that is sheared, and the rings from its equator to a pole.
const SEGMENTS: u32 = 32;
const RINGS: u32 = 8;

/// A matrix as a shear, then a scale, then a pose.
#[derive(Clone, Copy)]
pub struct Decomposed {
    /// Where it is.
    pub pose: Pose,
    /// Along its own axes.
    pub scale: DVec3,
    /// The core has no shear, so this is baked into shapes.
    pub shear: Option<DMat3>,
}

impl Decomposed {
    /// The scale takes the signs of `signs`, but for X if that would mirror it wrongly. The rotation keeps the Y axis where it is.
    pub fn of(affine: DAffine3, signs: DVec3) -> Self {
        let matrix = affine.matrix3;
        let mut signs = DVec3::ONE.copysign(signs);
        signs.x *= (matrix.determinant() * signs.element_product()).signum();
        let scale = rounded(DVec3::new(matrix.x_axis.length(), matrix.y_axis.length(), matrix.z_axis.length())) * signs;
        let up = (matrix.y_axis * signs.y).normalize();
        let back = (matrix.z_axis * signs.z).reject_from_normalized(up).normalize();
        let axes = DMat3::from_cols(up.cross(back), up, back);
        // With a scale of zero it is the scale that should be refused, and not the rotation.
        let rotation = if axes.is_finite() { DQuat::from_mat3(&axes).normalize() } else { DQuat::IDENTITY };
        let shear = DMat3::from_diagonal(scale.recip()) * axes.transpose() * matrix;
        let skew = axes.transpose() * matrix * DMat3::from_diagonal(scale.recip());
        let is_sheared = shear.is_finite() && !skew.abs_diff_eq(DMat3::IDENTITY, LEAST_SHEAR);
        Self { pose: Pose { position: affine.translation, rotation }, scale, shear: is_sheared.then_some(shear) }
    }

    /// All of it but the pose.
    pub fn stretch(&self) -> DMat3 {
        DMat3::from_diagonal(self.scale) * self.shear.unwrap_or(DMat3::IDENTITY)
    }
}

/// To the precision that they were written in.
fn rounded(lengths: DVec3) -> DVec3 {
    let [x, y, z] = lengths.as_vec3().as_dvec3().to_array();
    let or_same_as =
        |length: f64, other: f64| if (length - other).abs() <= SAME_SCALE * other { other } else { length };
    DVec3::new(x, or_same_as(y, x), or_same_as(z, x))
}

/// A shape with a shear baked in. A round one becomes a hull, as it does under an uneven scale.
pub fn sheared(shape: &Shape, shear: DMat3) -> Result<Shape, Error> {
    let ring = |radius: f64, y: f64| {
        let angles = (0..SEGMENTS).map(|step| TAU * f64::from(step) / f64::from(SEGMENTS));
        angles
            .flat_map(move |angle| [y, -y].map(|y| DVec3::new(radius * libm::cos(angle), y, radius * libm::sin(angle))))
    };
    let capsule = |radius: f64, height: f64| {
        let angles = (0..=RINGS).map(|step| PI / 2.0 * f64::from(step) / f64::from(RINGS));
        angles
            .flat_map(|angle| ring(radius * libm::cos(angle), height / 2.0 - radius + radius * libm::sin(angle)))
            .collect()
    };
    let corner = |size: DVec3, index: u32| {
        size / 2.0 * DVec3::from_array([1, 2, 4].map(|bit| if index & bit == 0 { 1.0 } else { -1.0 }))
    };
    let points: Vec<DVec3> = match shape.outline() {
        Outline::Cuboid { size } => (0..8).map(|index| corner(size, index)).collect(),
        Outline::Sphere { radius } => capsule(radius, 2.0 * radius),
        Outline::Capsule { radius, height } => capsule(radius, height),
        Outline::Cylinder { radius, height } => ring(radius, height / 2.0).collect(),
        Outline::Triangles { vertices, .. } if shape.is_convex() => vertices.to_vec(),
        Outline::Triangles { vertices, triangles } => {
            return Shape::mesh(vertices.iter().map(|&vertex| shear * vertex), triangles.iter().copied());
        }
        _ => Vec::new(),
    };
    Shape::hull(points.into_iter().map(|point| shear * point))
}
