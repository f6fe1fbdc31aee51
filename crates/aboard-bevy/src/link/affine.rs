//! Bevy multiplies transforms as matrices, so a turned child of an unevenly scaled parent is stretched along the parent's axes.

use aboard::Pose;
use aboard::glam::{DAffine3, DMat3, DQuat, DVec3};

/// A shear below this is the rounding of a right angle in single precision, under a long scale.
const LEAST_SHEAR: f64 = 1e-4;
/// Scales that differ by less than this share are one, so that a ball stays a ball.
const SAME_SCALE: f64 = 1e-6;

/// A matrix as a shear, then a scale, then a pose.
#[derive(Clone, Copy)]
pub(crate) struct Decomposed {
    pub pose: Pose,
    pub scale: DVec3,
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
