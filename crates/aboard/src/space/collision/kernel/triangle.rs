//! Segment against a triangle that is solid from both sides.

use glam::DVec3;

use super::{Separation, between, round};

#[inline]
pub(super) fn separation(start: DVec3, axis: DVec3, corners: &[DVec3; 3]) -> Separation {
    // Distance is convex along the segment: an end is the answer if the rest leads away from its nearest point.
    let foot = nearest_to(start, corners);
    if (start - foot).dot(axis) >= 0.0
        && let Some(separation) = between(start, foot)
    {
        return separation;
    }
    past_the_start(start, axis, corners)
}

fn past_the_start(start: DVec3, axis: DVec3, corners: &[DVec3; 3]) -> Separation {
    let end = start + axis;
    let head = nearest_to(end, corners);
    if (end - head).dot(axis) <= 0.0
        && let Some(separation) = between(end, head)
    {
        return separation;
    }
    let [a, b, c] = *corners;
    let normal = (b - a).cross(c - a).try_normalize().unwrap_or(DVec3::Y);
    let (low, high) = (normal.dot(start - a), normal.dot(end - a));
    let crossed = |point| {
        // Out by the side that most of the segment is on.
        let side = 1.0_f64.copysign(low + high);
        Separation { distance: (low * side).min(high * side).min(0.0), normal: normal * side, point }
    };
    let through = if low * high < 0.0 { start + axis * (low / (low - high)) } else { start };
    let mut best = (through, nearest_to(through, corners));
    let others = [(a, b), (b, c), (c, a)].map(|(from, to)| round::nearest(start, axis, from, to - from));
    for pair in others.into_iter().chain([(end, head)]) {
        if pair.0.distance_squared(pair.1) < best.0.distance_squared(best.1) {
            best = pair;
        }
    }
    between(best.0, best.1).unwrap_or_else(|| crossed(best.1))
}

#[inline]
fn nearest_to(point: DVec3, &[a, b, c]: &[DVec3; 3]) -> DVec3 {
    let (ab, ac, offset) = (b - a, c - a, point - a);
    let normal = ab.cross(ac);
    let area = normal.length_squared();
    let turned = normal.cross(offset);
    // The weights of `b` and `c` in the point's projection, times `area`.
    let (toward_b, toward_c) = (turned.dot(ac), -turned.dot(ab));
    let beyond = [toward_c < 0.0, toward_b < 0.0, toward_b + toward_c > area];
    if beyond == [false; 3] && area > 0.0 {
        return point - normal * (normal.dot(offset) / area);
    }
    let mut best = (f64::INFINITY, a);
    for (beyond, (from, edge)) in beyond.into_iter().zip([(a, ab), (a, ac), (b, c - b)]) {
        if beyond || area == 0.0 {
            let reach = (point - from).dot(edge);
            let on_edge = if reach > 0.0 { from + edge * (reach / edge.length_squared()).min(1.0) } else { from };
            let distance = point.distance_squared(on_edge);
            if distance < best.0 {
                best = (distance, on_edge);
            }
        }
    }
    best.1
}
