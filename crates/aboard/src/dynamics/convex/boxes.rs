//! The contact manifold of two boxes that meet on a face: the separating axis test, then clipping. Most contacts are of
//! this kind, and Parry's general way takes several times as long.

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::{DMat3, DVec3};

use super::{Touching, touch_point};

/// Metres by which another axis must part them better than a face does, and by which a corner may overhang a face.
/// Without it, rounding would choose anew in every tick.
const PREFERENCE: f64 = 1e-4;

/// What the separating axis test has found.
#[derive(PartialEq, Eq)]
pub(super) enum Met {
    Apart,
    /// The manifold has been filled.
    OnAFace,
    EdgeToEdge,
}

/// `between` is the pose of the second in the first, and each has its half extents.
pub(super) fn touch([first, second]: [DVec3; 2], between: Pose, margin: f64, touching: &mut Touching) -> Met {
    let (axes, offset) = (DMat3::from_quat(between.rotation), between.position);
    let (spread, back) = (axes.abs(), axes.transpose());
    let seen = back * -offset;
    let gaps = [offset.abs() - first - spread * second, seen.abs() - second - spread.transpose() * first];
    let [own_gap, other_gap] = [gaps[0].max_element(), gaps[1].max_element()];
    let face_gap = own_gap.max(other_gap);
    if face_gap > margin {
        return Met::Apart;
    }
    match edge_gap([first, second], &axes, offset) {
        gap if gap > margin => return Met::Apart,
        gap if gap > face_gap + PREFERENCE => return Met::EdgeToEdge,
        _ => {}
    }
    let mut add = |point: DVec3, gap: f64| touching.points.push(touch_point(point, gap));
    let normal;
    if own_gap > other_gap + PREFERENCE {
        let axis = gaps[0].max_position();
        normal = DVec3::AXES[axis] * offset[axis].signum();
        clip([first, second], (&axes, offset), (axis, normal), |point, gap| add(point - normal * gap, gap));
    } else {
        let axis = gaps[1].max_position();
        let outward = DVec3::AXES[axis] * seen[axis].signum();
        normal = axes * -outward;
        clip([second, first], (&back, seen), (axis, outward), |point, gap| add(axes * point + offset, gap));
    }
    touching.local_n1 = normal;
    Met::OnAFace
}

/// The widest gap along an axis that is across an edge of each.
fn edge_gap([first, second]: [DVec3; 2], axes: &DMat3, offset: DVec3) -> f64 {
    let (mut widest, back) = (f64::MIN, axes.transpose());
    for theirs in [axes.x_axis, axes.y_axis, axes.z_axis] {
        let DVec3 { x, y, z } = theirs;
        for across in [DVec3::new(0.0, -z, y), DVec3::new(z, 0.0, -x), DVec3::new(-y, x, 0.0)] {
            let square = across.length_squared();
            if square > 1e-6 {
                let gap = offset.dot(across).abs() - first.dot(across.abs()) - second.dot((back * across).abs());
                widest = widest.max(gap / square.sqrt());
            }
        }
    }
    widest
}

/// Visits the corners of what the incident box's nearest face has over a face of the reference box, each with its
/// height. All is in the reference box's coordinates.
fn clip(
    [reference, incident]: [DVec3; 2],
    (axes, offset): (&DMat3, DVec3),
    (axis, normal): (usize, DVec3),
    mut visit: impl FnMut(DVec3, f64),
) {
    let facing = axes.transpose() * normal;
    let nearest = facing.abs().max_position();
    let edge = |step: usize| axes.col((nearest + step) % 3) * incident[(nearest + step) % 3];
    let (middle, a, b) = (offset - edge(0) * facing[nearest].signum(), edge(1), edge(2));
    let mut polygon = ArrayVec::<DVec3, 8>::new();
    polygon.extend([middle + a + b, middle - a + b, middle - a - b, middle + a - b]);
    for side in [(axis + 1) % 3, (axis + 2) % 3] {
        for sign in [1.0, -1.0] {
            let beyond = |point: &DVec3| point[side] * sign - reference[side];
            if polygon.iter().all(|point| beyond(point) <= PREFERENCE) {
                continue;
            }
            let whole = polygon.take();
            for (index, from) in whole.iter().enumerate() {
                let to = &whole[(index + 1) % whole.len()];
                let (start, end) = (beyond(from), beyond(to));
                if start <= 0.0 {
                    polygon.try_push(*from).ok();
                }
                if start * end < 0.0 {
                    polygon.try_push(from.lerp(*to, start / (start - end))).ok();
                }
            }
        }
    }
    polygon.iter().for_each(|&point| visit(point, point.dot(normal) - reference[axis]));
}
