//! Convex pieces of solids, as Parry's contact generators take them.

mod boxes;
mod caps;

use std::sync::Arc;

use aboard_math::{Pose, rotation};
use glam::{DQuat, DVec3};
use parry3d_f64::query::{
    self, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions, TrackedContact,
};
use parry3d_f64::shape::{
    Ball, Capsule, ConvexPolyhedron, Cuboid, Cylinder, HalfSpace, PackedFeatureId, Shape, Triangle,
};

use self::boxes::Met;
use crate::space::collision::Primitive;

/// The cosine of the angle within which a contact's normal is taken to be that of a flat face.
const FLUSH: f64 = 0.99995;

/// Metres within which a cylinder touches so exactly, as one that a level has placed does, that GJK's normal may be a
/// degree off. It is then asked again from so many metres away.
const DEGENERATE: f64 = 1e-6;
const CLEAR: f64 = 1e-3;

/// How far a flat face bears on a ball around the point where they touch, as a share of the ball's radius.
const FOOTPRINT: f64 = 1.0 / 16.0;

/// Parry's contact manifold of two pieces.
pub(super) type Touching = ContactManifold<(), ()>;

#[derive(Clone)]
enum Kind {
    Ball(Ball),
    Capsule(Capsule),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Triangle(Triangle),
    Hull(Arc<ConvexPolyhedron>),
}

#[derive(Clone)]
pub(super) struct Convex {
    kind: Kind,
    pub pose: Pose,
}

fn for_parry(pose: Pose) -> parry3d_f64::math::Pose {
    parry3d_f64::math::Pose::from_parts(pose.position, pose.rotation)
}

/// A point of the first piece.
fn touch_point(point: DVec3, gap: f64) -> TrackedContact<()> {
    TrackedContact::new(point, DVec3::ZERO, PackedFeatureId::UNKNOWN, PackedFeatureId::UNKNOWN, gap)
}

impl Convex {
    /// None for a triangle or a hull with no extent.
    pub fn new(primitive: &Primitive) -> Option<Self> {
        let (kind, position, rotation) = match *primitive {
            Primitive::Triangle([a, b, c]) => {
                (b - a).cross(c - a).try_normalize()?;
                (Kind::Triangle(Triangle::new(DVec3::ZERO, b - a, c - a)), a, DQuat::IDENTITY)
            }
            Primitive::Cuboid { centre, axes, half } => {
                (Kind::Cuboid(Cuboid::new(half)), centre, DQuat::from_mat3(&axes))
            }
            Primitive::Round { start, axis: DVec3::ZERO, radius } => {
                (Kind::Ball(Ball::new(radius)), start, DQuat::IDENTITY)
            }
            Primitive::Round { start, axis, radius } => {
                (Kind::Capsule(Capsule::new(DVec3::ZERO, axis, radius)), start, DQuat::IDENTITY)
            }
            Primitive::Cylinder { centre, axis, half_height, radius } => {
                (Kind::Cylinder(Cylinder::new(half_height, radius)), centre, rotation::between(DVec3::Y, axis))
            }
            Primitive::Hull { pose, ref hull } => (Kind::Hull(hull.polyhedron()?), pose.position, pose.rotation),
        };
        Some(Self { kind, pose: Pose { position, rotation } })
    }

    #[inline]
    pub fn placed(&self, by: Pose) -> Self {
        Self { kind: self.kind.clone(), pose: by * self.pose }
    }

    #[inline]
    pub fn moved(&self, by: DVec3) -> Self {
        Self { kind: self.kind.clone(), pose: Pose { position: self.pose.position + by, ..self.pose } }
    }

    fn shape(&self) -> &dyn Shape {
        match &self.kind {
            Kind::Ball(shape) => shape,
            Kind::Capsule(shape) => shape,
            Kind::Cuboid(shape) => shape,
            Kind::Cylinder(shape) => shape,
            Kind::Triangle(shape) => shape,
            Kind::Hull(shape) => &**shape,
        }
    }

    /// How far it reaches along the unit vector `direction`, from the origin of its coordinates.
    pub fn extent(&self, direction: DVec3) -> f64 {
        let own = self.pose.inverse_vector(direction);
        let farthest = self.shape().as_support_map().map_or(DVec3::ZERO, |shape| shape.local_support_point(own));
        self.pose.position.dot(direction) + farthest.dot(own)
    }

    pub fn is_round(&self) -> bool {
        matches!(self.kind, Kind::Ball(_) | Kind::Capsule(_) | Kind::Cylinder(_))
    }

    /// Moves a point of its round side to where that side reaches farthest along the unit vector `direction`. Off that
    /// line, a rolling thing would seem to be turning into the ground.
    #[inline]
    pub fn crest_near(&self, point: DVec3, direction: DVec3) -> Option<DVec3> {
        let (axis, radius) = match self.kind {
            Kind::Ball(Ball { radius }) => return Some(self.pose.position + direction * radius),
            Kind::Capsule(Capsule { segment, radius }) => {
                let (axis, length) = self.pose.vector(segment.b).normalize_and_length();
                let along = (point - self.pose.position).dot(axis).clamp(0.0, length);
                return Some(self.pose.position + axis * along + direction * radius);
            }
            Kind::Cylinder(Cylinder { radius, .. }) => (self.pose.vector(DVec3::Y), radius),
            _ => return None,
        };
        let (across, offset) = (direction.reject_from_normalized(axis), point - self.pose.position);
        let is_lying = across.length_squared() > 0.5;
        is_lying.then(|| self.pose.position + offset.project_onto_normalized(axis) + across.normalize() * radius)
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        self.shape().distance_to_local_point(self.pose.inverse_point(point), true)
    }

    /// The normal of its flat face that is all but `normal`, or else `normal`. A floor then holds things up along
    /// its own normal, however they rock on it.
    #[inline]
    pub fn flush(&self, normal: DVec3) -> DVec3 {
        let own = self.pose.inverse_vector(normal);
        let face = match &self.kind {
            Kind::Cuboid(_) => DVec3::AXES[own.abs().max_position()],
            Kind::Cylinder(_) => DVec3::Y,
            Kind::Triangle(triangle) => triangle.b.cross(triangle.c).normalize(),
            _ => return normal,
        };
        if face.dot(own).abs() > FLUSH { self.pose.vector(face * face.dot(own).signum()) } else { normal }
    }

    /// Fills `manifold` with where the two are within `margin`, itself being the first, and says if there is any.
    pub fn touch(&self, other: &Self, margin: f64, manifold: &mut Touching) -> bool {
        if let (Kind::Cuboid(own), Kind::Cuboid(theirs)) = (&self.kind, &other.kind) {
            manifold.clear();
            manifold.local_n1 = DVec3::ZERO;
            let between = other.pose.relative_to(self.pose);
            if boxes::touch([own.half_extents, theirs.half_extents], between, margin, manifold) != Met::EdgeToEdge {
                return manifold.points.iter().any(|point| point.dist <= margin);
            }
        }
        let mut found = self.touch_shape(other.pose, other.shape(), margin, manifold);
        let gap = manifold.points.iter().fold(f64::INFINITY, |least, point| least.min(point.dist));
        if found && gap.abs() < DEGENERATE && [self, other].iter().any(|it| matches!(it.kind, Kind::Cylinder(_))) {
            let away = manifold.local_n1 * CLEAR;
            let apart = other.moved(self.pose.vector(away));
            found = self.touch_shape(apart.pose, other.shape(), margin + CLEAR, manifold);
            manifold.points.iter_mut().for_each(|point| point.dist -= away.dot(manifold.local_n1));
        }
        if found {
            self.add_chords(other, manifold);
        }
        found
    }

    fn add_chords(&self, other: &Self, manifold: &mut Touching) {
        let (normal, points) = (manifold.local_n1, &mut manifold.points);
        if let Kind::Cylinder(cylinder) = &self.kind {
            let other = (other.shape(), other.pose.relative_to(self.pose));
            caps::chords(cylinder, other, normal, |point, gap| points.push(touch_point(point, gap)));
        } else if let Kind::Cylinder(cylinder) = &other.kind {
            let own = self.pose.relative_to(other.pose);
            caps::chords(cylinder, (self.shape(), own), own.vector(-normal), |point, gap| {
                points.push(touch_point(own.inverse_point(point) - normal * gap, gap));
            });
        }
    }

    /// The same against scenery, where a ball is a small flat footprint. On one point a keel would rock for ever.
    pub fn rest_on(&self, ground: &Self, margin: f64, manifold: &mut Touching) -> bool {
        let Kind::Ball(Ball { radius }) = ground.kind else { return self.touch(ground, margin, manifold) };
        let nearest = self.shape().project_local_point(self.pose.inverse_point(ground.pose.position), true).point;
        let (up, distance) = (self.pose.point(nearest) - ground.pose.position).normalize_and_length();
        let (gap, footprint) = (distance - radius, FOOTPRINT * radius);
        if gap < -footprint {
            return self.touch(ground, margin, manifold);
        }
        if !self.touch_shape(Pose::at(ground.pose.position + up * radius), &HalfSpace::new(up), margin, manifold) {
            return false;
        }
        for point in &mut manifold.points {
            let share = (footprint / point.local_p1.distance(nearest)).min(1.0);
            (point.local_p1, point.dist) = (nearest.lerp(point.local_p1, share), gap + (point.dist - gap) * share);
        }
        true
    }

    fn touch_shape(&self, pose: Pose, other: &dyn Shape, margin: f64, manifold: &mut Touching) -> bool {
        // Parry would start from what the last pair left here.
        manifold.clear();
        manifold.local_n1 = DVec3::ZERO;
        let between = for_parry(pose.relative_to(self.pose));
        let found = DefaultQueryDispatcher.contact_manifold_convex_convex(
            &between,
            self.shape(),
            other,
            None,
            None,
            margin,
            manifold,
        );
        found.is_ok() && manifold.local_n1.is_normalized() && manifold.points.iter().any(|point| point.dist <= margin)
    }

    /// After a touch that found nothing: whether that is since they are out of range. Flat faces that are in range may
    /// also have no point over each other, and then Parry has left their normal.
    pub fn is_beyond(&self, other: &Self, touching: &Touching) -> bool {
        let is_flat = |it: &Self| matches!(it.kind, Kind::Cuboid(_) | Kind::Triangle(_));
        !(is_flat(self) && is_flat(other)) || touching.local_n1 == DVec3::ZERO
    }

    /// The share of `travel` after which it is `gap` from `other`.
    pub fn cast(&self, travel: DVec3, other: &Self, gap: f64) -> Option<f64> {
        let options = ShapeCastOptions { target_distance: gap, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let (from, to) = (for_parry(self.pose), for_parry(other.pose));
        let hit = query::cast_shapes(&from, travel, self.shape(), &to, DVec3::ZERO, other.shape(), options);
        Some(hit.ok()??.time_of_impact)
    }
}
