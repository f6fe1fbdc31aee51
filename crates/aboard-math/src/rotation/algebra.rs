//! Products and equality of quaternions that stand for rotations.

use glam::DQuat;

use crate::IntoRotation;

/// How far a squared length may stray from 1. Above the rounding of one product, so that exact results stay exact.
const LENGTH_DRIFT: f64 = 1e-14;

/// `outer * inner`, kept at unit length however many turns are chained.
///
/// `compose(q, turn)` turns `q` about its own axes, and `compose(turn, q)` about those of its parent.
#[inline]
pub fn compose(outer: impl IntoRotation, inner: impl IntoRotation) -> DQuat {
    let product = outer.into_rotation() * inner.into_rotation();
    if (product.length_squared() - 1.0).abs() > LENGTH_DRIFT { product / product.length() } else { product }
}

/// The rotation `to` in the axes of `from`, so that `from * result` is `to`. Exactly the identity if they are the same.
#[inline]
pub fn relative(from: impl IntoRotation, to: impl IntoRotation) -> DQuat {
    let (from, to) = (from.into_rotation(), to.into_rotation());
    if same(from, to) { DQuat::IDENTITY } else { compose(from.conjugate(), to) }
}

/// Whether two quaternions are exactly equal, up to sign. For a tolerance use [`angle_between`](super::angle_between).
#[inline]
pub fn same(a: impl IntoRotation, b: impl IntoRotation) -> bool {
    let (a, b) = (a.into_rotation(), b.into_rotation());
    a == b || a == -b
}

/// The one of `q` and `-q` whose first non-zero of w, x, y, z is positive. Both give the same bits, to hash or send.
#[inline]
pub fn canonical(rotation: impl IntoRotation) -> DQuat {
    let q = rotation.into_rotation();
    let negative = [q.w, q.x, q.y, q.z].into_iter().find(|&part| part != 0.0).is_some_and(|part| part < 0.0);
    // Adding zero turns -0 into 0.
    (if negative { -q } else { q }) + DQuat::from_array([0.0; 4])
}
