//! Any convex core against any primitive, by Parry's GJK: for hulls and crates.

use glam::DVec3;
use parry3d_f64::math::Pose;
use parry3d_f64::query::details::{contact_support_map_support_map, intersection_test_support_map_support_map};
use parry3d_f64::shape::SupportMap;

use super::{Primitive, Separation};

/// A primitive seen from the mover, where the numbers are small.
struct Seen<'a> {
    primitive: &'a Primitive,
    from: DVec3,
}

impl SupportMap for Seen<'_> {
    fn local_support_point(&self, direction: DVec3) -> DVec3 {
        self.primitive.support(direction) - self.from
    }
}

pub(in crate::space::collision) fn convex(core: &Primitive, position: DVec3, other: &Primitive) -> Separation {
    let (own, seen) = (Seen { primitive: core, from: DVec3::ZERO }, Seen { primitive: other, from: position });
    let contact = contact_support_map_support_map(&Pose::IDENTITY, &own, &seen, f64::MAX);
    match contact.filter(|contact| contact.dist.is_finite() && contact.normal1.is_normalized()) {
        Some(contact) => {
            let normal = -contact.normal1;
            // EPA's depth may fall short of the way out.
            let distance = if contact.dist < 0.0 { along(normal, &own, &seen).distance } else { contact.dist };
            Separation { distance, normal, point: position + contact.point2 }
        }
        None => overlap_along_best_guess(&own, &seen),
    }
}

fn along(normal: DVec3, own: &Seen, seen: &Seen) -> Separation {
    let point = seen.local_support_point(normal);
    Separation { distance: normal.dot(own.local_support_point(-normal) - point), normal, point: point + seen.from }
}

pub(in crate::space::collision) fn cores_meet(core: &Primitive, position: DVec3, other: &Primitive) -> bool {
    let (own, seen) = (Seen { primitive: core, from: DVec3::ZERO }, Seen { primitive: other, from: position });
    intersection_test_support_map_support_map(&Pose::IDENTITY, &own, &seen)
}

/// EPA gives up on flat overlaps. Any direction is a true, if long, way out; take the best of a few.
#[cold]
fn overlap_along_best_guess(own: &Seen, seen: &Seen) -> Separation {
    let face = match *seen.primitive {
        Primitive::Triangle([a, b, c]) => (b - a).cross(c - a).normalize_or(DVec3::Y),
        _ => DVec3::Y,
    };
    let along = |normal| along(normal, own, seen);
    let ways = DVec3::AXES.into_iter().flat_map(|way| [way, -way]).chain([-face]);
    ways.map(along).fold(along(face), |best, next| if next.distance > best.distance { next } else { best })
}
