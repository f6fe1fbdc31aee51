//! Rotations from axes, directions and matrices.

use glam::{DMat3, DQuat, DVec3};

use crate::{IntoVector, degrees};

/// The rotation about `unit_axis` by `degrees`.
#[inline]
pub fn about(unit_axis: impl IntoVector, degrees: f64) -> DQuat {
    let (sin, cos) = degrees::sin_cos(0.5 * degrees);
    from_parts(unit_axis.into_vector() * sin, cos)
}

/// The rotation about `turn` by its length in degrees, such as a spin times a time. Zero gives exactly the identity.
#[inline]
pub fn from_turn(turn: impl IntoVector) -> DQuat {
    let turn = turn.into_vector();
    let degrees = turn.length();
    if degrees == 0.0 { DQuat::IDENTITY } else { about(turn / degrees, degrees) }
}

/// The smallest rotation that takes one unit vector to another, precise however nearly equal or opposite they are.
///
/// Equal vectors give exactly the identity; opposite ones give a half turn about some axis across them.
#[inline]
pub fn between(from_unit: impl IntoVector, to_unit: impl IntoVector) -> DQuat {
    let (from, to) = (from_unit.into_vector(), to_unit.into_vector());
    let cos = from.dot(to);
    // Crossing with the small sum or difference gives `from x to` without the cancellation.
    let unscaled = if cos >= 0.0 {
        from_parts(from.cross(to - from), 1.0 + cos)
    } else {
        let axis = from.cross(to + from);
        let sin_squared = axis.length_squared();
        if sin_squared < 1e-30 {
            from_parts(from.any_orthogonal_vector(), 0.0)
        } else {
            from_parts(axis, sin_squared / (1.0 - cos))
        }
    };
    unscaled / unscaled.length()
}

/// The rotation that sends -Z along `forward`, with +Y as near to `up` as that allows. Lengths do not matter.
///
/// `None` if either is zero or not finite, or if they are parallel, which leaves the roll open.
pub fn look_along(forward: impl IntoVector, up: impl IntoVector) -> Option<DQuat> {
    let back = -forward.into_vector().try_normalize()?;
    let across = up.into_vector().try_normalize()?.cross(back);
    if across.length() < 1e-12 {
        return None;
    }
    // Nearly parallel vectors leave `across` slightly askew, which would bend the direction of view.
    let up = back.cross(across).normalize();
    Some(DQuat::from_mat3(&DMat3::from_cols(up.cross(back), up, back)).normalize())
}

/// The unit quaternion of a matrix, or `None` if the matrix mirrors, is not finite, or scales or shears by more than
/// 1e-4, which leaves room for `f32` rounding.
pub fn from_matrix(matrix: DMat3) -> Option<DQuat> {
    let rigid = (matrix.transpose() * matrix).abs_diff_eq(DMat3::IDENTITY, 2e-4) && matrix.determinant() > 0.0;
    rigid.then(|| DQuat::from_mat3(&matrix).normalize())
}

#[inline]
pub(super) fn from_parts(vector: DVec3, w: f64) -> DQuat {
    DQuat::from_vec4(vector.extend(w))
}
