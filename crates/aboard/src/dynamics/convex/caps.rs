//! Where an edge crosses the flat end of a cylinder. Parry takes that end for a square inside it, which turns to face the
//! deepest point. A barrel that stands over an edge would then lose one end of its support after the other, and rock.

use aboard_math::Pose;
use glam::{DVec3, Vec3Swizzles};
use parry3d_f64::shape::{Cylinder, PolygonalFeature, Shape};

/// The cosine of the angle within which a contact is on the end.
const END_ON: f64 = 0.999;

/// Visits the ends of what the other shape's nearest edges have over the cylinder's end: each on that end, and with its
/// gap. `toward` is the contact's normal, out of the cylinder. All is in the cylinder's coordinates.
pub(super) fn chords(
    cylinder: &Cylinder,
    (other, pose): (&dyn Shape, Pose),
    toward: DVec3,
    mut visit: impl FnMut(DVec3, f64),
) {
    let Some((other, border)) = other.as_polygonal_feature_map().filter(|_| toward.y.abs() > END_ON) else { return };
    let mut feature = PolygonalFeature::default();
    other.local_support_feature(pose.inverse_vector(-toward), &mut feature);
    let corner = |index: usize| pose.point(feature.vertices[index % feature.num_vertices]) - toward * border;
    let end = cylinder.half_height.copysign(toward.y);
    let edges = if feature.num_vertices == 2 { 1 } else { feature.num_vertices };
    for (from, to) in (0..edges).map(|index| (corner(index), corner(index + 1))) {
        let (start, way) = (from.xz(), (to - from).xz());
        let middle = -start.dot(way) / way.length_squared();
        let half = ((cylinder.radius.powi(2) - (start + way * middle).length_squared()) / way.length_squared()).sqrt();
        // With no crossing, `half` is not a number.
        if middle - half < 1.0 && middle + half > 0.0 {
            for point in [(middle - half).max(0.0), (middle + half).min(1.0)].map(|share| from.lerp(to, share)) {
                visit(point.with_y(end), (point.y - end) / toward.y);
            }
        }
    }
}
