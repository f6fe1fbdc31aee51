//! Sliding, stepping and snapping against what was gathered, for any convex shape and any up. Everything that
//! walks or is pushed uses it, and the stand-alone [`Mover`] too.

mod buffers;
mod cast;
mod crowd;
mod depenetration;
mod encounter;
mod face;
mod fixtures;
mod footing;
mod gather;
mod ground_gravity;
mod mover;
mod nearby;
mod placing;
mod planes;
mod probe;
mod response;
mod ride;
mod rider;
mod room;
mod slide;
mod snap;
mod stairs;
mod steps;
mod sweep;
mod tumbling;
mod upright;
mod walk;

use glam::DVec3;

pub(crate) use self::buffers::{Buffers, Pull, Reports, Workspace};
pub(crate) use self::crowd::{Crowd, Member};
pub(crate) use self::footing::{Footing, Support};
pub use self::mover::Mover;
pub(crate) use self::nearby::Nearby;
pub(crate) use self::placing::CHEST;
pub(crate) use self::planes::Planes;
#[cfg(feature = "bodies")]
pub(crate) use self::ride::DECK_RATIO;
pub(crate) use self::ride::{MoverConfig, Ride};
pub use self::rider::{Contact, Ground};
pub(crate) use self::rider::{Form, MAX_HEIGHT, MIN_RADIUS, Place, Rider, check_box, check_capsule};
pub(crate) use self::slide::{Contacts, SlideMode};
pub(crate) use self::sweep::{CharacterFilter, Filter, Scratch, Sweep};
pub(crate) use self::walk::WallResponse;

/// The part of `vector` across the unit vector `up`.
#[inline]
pub(crate) fn level(vector: DVec3, up: DVec3) -> DVec3 {
    vector - up * vector.dot(up)
}

/// A level vector raised or lowered into the plane of a walkable `normal`.
#[inline]
pub(crate) fn onto_slope(flat: DVec3, normal: DVec3, up: DVec3) -> DVec3 {
    flat - up * (flat.dot(normal) / normal.dot(up).max(1e-2))
}

/// The same, but as long as it was.
#[inline]
pub(crate) fn along_slope(flat: DVec3, normal: DVec3, up: DVec3) -> DVec3 {
    let sloped = onto_slope(flat, normal, up);
    let (was, is) = (flat.length_squared(), sloped.length_squared());
    if is > was { sloped * (was / is).sqrt() } else { sloped }
}

/// `from` moved toward `to` by no more than `limit`.
#[inline]
pub(crate) fn approach(from: DVec3, to: DVec3, limit: f64) -> DVec3 {
    let gap = to - from;
    if gap.length_squared() <= limit * limit { to } else { from + gap * (limit / gap.length()) }
}
