//! Segment against a box, in the box's own axes.

use glam::DVec3;

use super::{Separation, between};

#[inline]
pub(super) fn separation(start: DVec3, axis: DVec3, half: DVec3) -> Separation {
    let nearest = start + axis * nearest_fraction(start, axis, half);
    between(nearest, nearest.max(-half).min(half)).unwrap_or_else(|| inside(start, axis, half, nearest))
}

/// The slope of the squared distance is linear between the places where the segment crosses a face's plane, so its
/// root is found exactly.
#[inline]
fn nearest_fraction(start: DVec3, axis: DVec3, half: DVec3) -> f64 {
    let slope = |fraction: f64| {
        let point = start + axis * fraction;
        (point - point.max(-half).min(half)).dot(axis)
    };
    let mut low = (0.0, slope(0.0));
    if low.1 >= 0.0 {
        return 0.0;
    }
    let mut high = (1.0, slope(1.0));
    if high.1 < 0.0 {
        return 1.0;
    }
    for crossing in [(half - start) / axis, (-half - start) / axis].map(|side| side.to_array()).as_flattened() {
        if *crossing > low.0 && *crossing < high.0 {
            let here = (*crossing, slope(*crossing));
            if here.1 < 0.0 { low = here } else { high = here }
        }
    }
    low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1)
}

/// The shortest way out: through a face, or past an edge.
#[cold]
fn inside(start: DVec3, axis: DVec3, half: DVec3, point: DVec3) -> Separation {
    let middle = start + axis / 2.0;
    let past_edges = DVec3::AXES.map(|edge| edge.cross(axis)).into_iter().filter(|way| way.length_squared() > 1e-12);
    let mut best = Separation { distance: f64::NEG_INFINITY, normal: DVec3::Y, point };
    for way in [DVec3::Y, DVec3::X, DVec3::Z].into_iter().chain(past_edges.map(DVec3::normalize)) {
        let distance = way.dot(middle).abs() - way.dot(axis).abs() / 2.0 - way.abs().dot(half);
        if distance > best.distance + 1e-12 {
            best = Separation { distance, normal: way * 1.0_f64.copysign(way.dot(middle)), point };
        }
    }
    best
}
