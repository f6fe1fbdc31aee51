//! Moving from one rotation to another along the short arc.

use glam::DQuat;

use super::{canonical, compose, from_turn, relative, same, to_turn};
use crate::IntoRotation;

/// The rotation a fraction `t` of the way along the short arc, at a steady rate. A `t` outside 0 to 1 runs on.
///
/// The ends are exact, and two equal rotations give `from` exactly. The sign is on the side of `from`.
#[inline]
pub fn slerp(from: impl IntoRotation, to: impl IntoRotation, t: f64) -> DQuat {
    blend(from.into_rotation(), to.into_rotation(), t, |arc| from_turn(to_turn(arc) * t))
}

/// Like [`slerp`] without trigonometry: the same path, ends and middle, but fastest in the middle.
#[inline]
pub fn nlerp(from: impl IntoRotation, to: impl IntoRotation, t: f64) -> DQuat {
    blend(from.into_rotation(), to.into_rotation(), t, |arc| DQuat::IDENTITY * (1.0 - t) + arc * t)
}

/// `from` followed by a part, of any length, of the arc to `to`.
#[inline]
fn blend(from: DQuat, to: DQuat, t: f64, part_of: impl FnOnce(DQuat) -> DQuat) -> DQuat {
    if t == 0.0 || same(from, to) {
        return from;
    }
    // A half turn has two short arcs. The sign of a dot product would choose differently for `to` and `-to`.
    let signed = relative(from, to);
    let arc = canonical(signed);
    if t == 1.0 {
        return if arc == signed { to } else { -to };
    }
    compose(from, part_of(arc))
}

/// `from` turned toward `to` by at most `max_degrees` (a rate times the time step).
///
/// It arrives at exactly `to` and never overshoots. A limit that is zero, negative or NaN turns nothing.
#[inline]
pub fn turn_toward(from: impl IntoRotation, to: impl IntoRotation, max_degrees: f64) -> DQuat {
    let (from, to) = (from.into_rotation(), to.into_rotation());
    if max_degrees <= 0.0 || max_degrees.is_nan() {
        return from;
    }
    let turn = to_turn(relative(from, to));
    let remaining = turn.length();
    if remaining <= max_degrees { to } else { compose(from, from_turn(turn * (max_degrees / remaining))) }
}
