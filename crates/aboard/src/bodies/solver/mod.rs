//! Hands the patches of one space to Rapier for one tick.
//!
//! Each side of a patch becomes a Rapier body at its centre, with the axes of the space. Their colliders are only
//! balls that overlap, so that Rapier asks about the pair, and [`Answers`] replies with the patches.

mod answers;

use glam::DVec3;
use rapier3d_f64::dynamics::SpringCoefficients;
use rapier3d_f64::prelude::{
    ActiveHooks, ColliderBuilder, ContactModificationContext, IntegrationParameters, MassProperties, NarrowPhase,
    PhysicsHooks, PhysicsWorld, RigidBodyBuilder, SharedShape,
};

use self::answers::{Answers, Side, Ticket};
use super::member::Member;
use super::patch::{Load, Party, Patch};
use super::search::MARGIN;
use crate::frame::Twist;

/// Substeps a second. With half as many, a box on a much lighter one sinks into it.
const SUBSTEP_RATE: f64 = 480.0;
/// Metres a second below which nothing bounces, so that bouncing ends.
const SLOWEST_BOUNCE: f64 = 0.5;

fn parameters(patches: &[Patch], dt: f64) -> IntegrationParameters {
    let softness =
        SpringCoefficients { natural_frequency: SUBSTEP_RATE / 4.0, ..SpringCoefficients::contact_defaults() };
    // A blow has no last tick to start from, nor has a stack that was just put down. With one pass, the corner that is
    // solved first takes too much of it.
    let blow = patches.iter().any(|patch| patch.closing > SLOWEST_BOUNCE);
    let unrehearsed = patches.iter().flat_map(|patch| &patch.points).all(|point| point.load == Load::default());
    let passes = if blow || unrehearsed { 6 } else { 1 };
    IntegrationParameters {
        dt,
        num_solver_iterations: (SUBSTEP_RATE * dt).round().clamp(2.0, 64.0) as usize,
        num_internal_pgs_iterations: passes,
        num_internal_stabilization_iterations: passes,
        // Dealt again in full by the next substep, a blow buckles a falling stack.
        warmstart_coefficient: if blow { 0.5 } else { 1.0 },
        contact_softness: softness,
        static_contact_softness: softness,
        normalized_prediction_distance: 2.5 * MARGIN,
        normalized_max_linear_velocity: f64::MAX,
        // The patches already look ahead, and are already clustered.
        max_ccd_substeps: 0,
        contact_clustering: false,
        contact_recycling: false,
        ..IntegrationParameters::default()
    }
}

fn moving(builder: RigidBodyBuilder, position: DVec3, velocity: Twist) -> RigidBodyBuilder {
    builder
        .translation(position)
        .linvel(velocity.linear)
        .angvel(velocity.angular)
        .can_sleep(false)
        .allow_fast_rotation(true)
}

/// Moves the members that `radii` gives a ball for, by their place, and fills in what the patches bore.
pub(super) fn solve(members: &mut [Member], radii: &[(usize, f64)], patches: &mut [Patch], dt: f64) {
    let Some(origin) = radii.first().map(|&(index, _)| members[index].centre()) else { return };
    let mut rapier =
        PhysicsWorld { gravity: DVec3::ZERO, integration_parameters: parameters(patches, dt), ..Default::default() };
    let mut insert = |body: RigidBodyBuilder, centre: DVec3, radius: f64| {
        let ball = SharedShape::ball(radius + MARGIN);
        let side = Side::new(&*ball, centre);
        let collider = ColliderBuilder::new(ball).density(0.0).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS);
        (rapier.insert(body, collider).0, side)
    };
    let dynamic = radii.iter().map(|&(index, radius)| {
        let member = &members[index];
        let (moments, axes) = member.mass.principal();
        let mass = MassProperties::with_principal_inertia_frame(
            DVec3::ZERO,
            member.mass.amount,
            moments,
            member.start.rotation * axes,
        );
        let body = moving(RigidBodyBuilder::dynamic(), member.centre() - origin, member.velocity);
        insert(body.additional_mass_properties(mass).gyroscopic_forces_enabled(true), member.centre(), radius)
    });
    let dynamic: Vec<_> = dynamic.collect();
    let side_of = |index: usize| dynamic[radii.partition_point(|it| it.0 < index)].1;

    let mut answers = Answers::default();
    for (index, patch) in patches.iter().enumerate() {
        let at = patch.points[0].position - patch.meeting.normal * patch.points[0].gap;
        let gap = patch.points[0].gap.abs();
        let other = match patch.meeting.party {
            Party::Still => insert(RigidBodyBuilder::fixed().translation(at - origin), at, gap).1,
            Party::Moving(_) => {
                insert(moving(RigidBodyBuilder::kinematic_velocity_based(), at - origin, patch.motion), at, gap).1
            }
            Party::Peer(peer) => side_of(peer),
            Party::Yielding(_) => continue,
        };
        answers.add(index, patch, side_of(patch.meeting.body), other);
    }
    rapier.narrow_phase = NarrowPhase::with_query_dispatcher(answers);
    for (&(index, _), &(handle, _)) in radii.iter().zip(&dynamic) {
        let (member, body) = (&members[index], &mut rapier.bodies[handle]);
        body.add_force(member.acceleration * member.mass.amount, false);
        body.add_torque(member.torque, false);
    }

    rapier.step_with_events(&Surfaces(patches), &());

    for (&(index, _), &(handle, _)) in radii.iter().zip(&dynamic) {
        let (member, body) = (&mut members[index], &rapier.bodies[handle]);
        (member.shift, member.turn) = (body.translation() - (member.centre() - origin), *body.rotation());
        member.jolt = (body.linvel() - member.velocity.linear - member.acceleration * dt) * member.mass.amount;
        member.velocity = Twist { linear: body.linvel(), angular: body.angvel() };
    }
    for manifold in rapier.narrow_phase.contact_pairs().flat_map(|pair| pair.solver_manifolds()) {
        let ticket = Ticket::from(manifold.data.user_data);
        for (point, solved) in patches[ticket.patch].points.iter_mut().zip(&manifold.points) {
            let (data, friction) = (solved.data, solved.data.warmstart_tangent_world * ticket.sign());
            point.load = Load { normal: data.warmstart_impulse, friction, twist: data.warmstart_twist_impulse };
            point.impulse = data.impulse;
        }
    }
}

/// Gives each manifold its patch's friction, bounce and conveyor.
struct Surfaces<'a>(&'a [Patch]);

impl PhysicsHooks for Surfaces<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let Some(contacts) = context.rigid_mut() else { return };
        let ticket = Ticket::from(*contacts.user_data);
        let Patch { meeting, closing, .. } = &self.0[ticket.patch];
        *contacts.friction = meeting.friction;
        *contacts.restitution = if *closing > SLOWEST_BOUNCE { meeting.restitution } else { 0.0 };
        let belt = meeting.belt.reject_from_normalized(meeting.normal) * -ticket.sign();
        contacts.solver_contacts.iter_mut().for_each(|contact| contact.tangent_velocity = belt);
    }
}
