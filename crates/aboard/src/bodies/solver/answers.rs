//! Rapier's narrow phase, answered from patches that are already known.

use std::collections::BTreeMap;

use glam::DVec3;
use parry3d_f64::math::Pose;
use parry3d_f64::query::details::NormalConstraints;
use parry3d_f64::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, NonlinearRigidMotion, PersistentQueryDispatcher,
    QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection, TrackedContact, Unsupported,
};
use parry3d_f64::shape::{PackedFeatureId, Shape};
use rapier3d_f64::geometry::{ContactData, ContactManifold, ContactManifoldData};

use crate::bodies::patch::Patch;

/// One side of a patch: the address of its ball, by which it is asked about, and its centre in the space.
#[derive(Clone, Copy)]
pub(super) struct Side {
    address: usize,
    centre: DVec3,
}

fn address(ball: &dyn Shape) -> usize {
    std::ptr::from_ref(ball).cast::<()>().addr()
}

impl Side {
    pub fn new(ball: &dyn Shape, centre: DVec3) -> Self {
        Self { address: address(ball), centre }
    }
}

/// What a manifold carries through Rapier: its patch, and which way round Rapier took the pair.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub patch: usize,
    body_first: bool,
}

impl Ticket {
    /// Rapier's vectors are those on its first collider. This makes them the body's, and back.
    pub fn sign(self) -> f64 {
        if self.body_first { 1.0 } else { -1.0 }
    }
}

impl From<u32> for Ticket {
    fn from(bits: u32) -> Self {
        Self { patch: (bits >> 1) as usize, body_first: bits & 1 == 1 }
    }
}

type Answer = (usize, Patch, [Side; 2]);

#[derive(Default)]
pub(super) struct Answers {
    /// By the two addresses, the lower first.
    pairs: BTreeMap<[usize; 2], Vec<Answer>>,
}

fn key(a: usize, b: usize) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

impl Answers {
    pub fn add(&mut self, index: usize, patch: &Patch, body: Side, other: Side) {
        self.pairs.entry(key(body.address, other.address)).or_default().push((index, patch.clone(), [body, other]));
    }
}

fn manifold(ticket: Ticket, patch: &Patch, [body, other]: [Side; 2]) -> ContactManifold {
    let (normal, mut manifold) = (patch.meeting.normal, ContactManifold::new());
    (manifold.local_n1, manifold.local_n2) = (-normal * ticket.sign(), normal * ticket.sign());
    manifold.data.user_data = (ticket.patch as u32) << 1 | u32::from(ticket.body_first);
    manifold.points.extend(patch.points.iter().map(|point| {
        let (own, theirs) = (point.position - body.centre, point.position - other.centre - normal * point.gap);
        let unnamed = PackedFeatureId::UNKNOWN;
        let data = ContactData {
            warmstart_impulse: point.load.normal,
            warmstart_tangent_world: point.load.friction * ticket.sign(),
            warmstart_twist_impulse: point.load.twist,
            ..ContactData::default()
        };
        TrackedContact { data, ..TrackedContact::flipped(own, theirs, unnamed, unnamed, point.gap, !ticket.body_first) }
    }));
    manifold
}

/// Methods that Rapier calls only for sensors, scene queries and its own continuous collision.
macro_rules! never_asked {
    ($($name:ident($($argument:ty),*) -> $answer:ty;)*) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$answer, Unsupported> {
            Err(Unsupported)
        })*
    };
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Answers {
    fn contact_manifolds(
        &self,
        _: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        _: f64,
        manifolds: &mut Vec<ContactManifold>,
        _: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        manifolds.clear();
        for (index, patch, sides) in self.pairs.get(&key(address(first), address(second))).into_iter().flatten() {
            manifolds.push(manifold(
                Ticket { patch: *index, body_first: sides[0].address == address(first) },
                patch,
                *sides,
            ));
        }
        Ok(())
    }

    never_asked! {
        contact_manifold_convex_convex(
            &Pose, &dyn Shape, &dyn Shape, Option<&dyn NormalConstraints>, Option<&dyn NormalConstraints>, f64,
            &mut ContactManifold
        ) -> ();
    }
}

impl QueryDispatcher for Answers {
    never_asked! {
        intersection_test(&Pose, &dyn Shape, &dyn Shape) -> ShapeIntersection;
        distance(&Pose, &dyn Shape, &dyn Shape) -> ShapeDistance;
        contact(&Pose, &dyn Shape, &dyn Shape, f64) -> Option<Contact>;
        closest_points(&Pose, &dyn Shape, &dyn Shape, f64) -> ClosestPoints;
        cast_shapes(&Pose, DVec3, &dyn Shape, &dyn Shape, ShapeCastOptions) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            &NonlinearRigidMotion, &dyn Shape, &NonlinearRigidMotion, &dyn Shape, f64, f64, bool
        ) -> Option<ShapeCastHit>;
    }
}
