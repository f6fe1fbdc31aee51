//! Segment against a triangle that is solid from both sides.

use glam::DVec3;

use super::{Separation, between, round};
use crate::space::tolerances::SIDE_ON;

#[inline]
pub(super) fn separation(start: DVec3, axis: DVec3, corners: &[DVec3; 3]) -> Separation {
    // Distance is convex along the segment: an end is the answer if the rest leads away from its nearest point.
    let foot = nearest_to(start, corners);
    if let Some(separation) = between(start, foot).filter(|it| it.normal.dot(axis) >= -SIDE_ON) {
        return separation;
    }
    beside_the_line(start, axis, corners).unwrap_or_else(|| past_the_start(start, axis, corners))
}

/// Seen along the segment, it is a point. None if that is within the triangle.
#[inline(never)]
fn beside_the_line(start: DVec3, axis: DVec3, corners: &[DVec3; 3]) -> Option<Separation> {
    let along = axis * axis.length_squared().recip();
    let from_start = |corner: DVec3| {
        let share = (corner - start).dot(along);
        (corner - start - axis * share, share)
    };
    let [a, b, c] = [from_start(corners[0]), from_start(corners[1]), from_start(corners[2])];
    let on_edge = |(from, first): (DVec3, f64), (to, last): (DVec3, f64)| {
        let edge = to - from;
        let part = (-from.dot(edge) / (edge.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        (from + edge * part, first + (last - first) * part)
    };
    let nearer = |one: (DVec3, f64), other: (DVec3, f64)| {
        if other.0.length_squared() < one.0.length_squared() { other } else { one }
    };
    let (offset, share) = nearer(nearer(on_edge(a, b), on_edge(b, c)), on_edge(c, a));
    // From outside, all of the triangle lies beyond its nearest point.
    let is_outside = a.0.dot(offset).min(b.0.dot(offset)).min(c.0.dot(offset)) > 0.0;
    if !is_outside {
        return None;
    }
    let own = start + axis * share.clamp(0.0, 1.0);
    between(own, if (0.0..=1.0).contains(&share) { own + offset } else { nearest_to(own, corners) })
}

#[inline(never)]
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
