//! One island's tick, from its members' forces to what is to be written back.

use aboard_math::Pose;
use glam::{DMat3, DVec3};

use super::gather::{self, Visitor};
use crate::dynamics::contact::{CachedContact, Found, Manifold, Search};
use crate::dynamics::forces::Load;
use crate::dynamics::member::{Member, Progress, within_limits};
use crate::dynamics::node::Wrench;
use crate::dynamics::push::Knockback;
use crate::dynamics::roster::{Context, Roster};
use crate::dynamics::sleep::Piles;
use crate::dynamics::solver::{Bend, Crush, Solver};
use crate::dynamics::space::{Claim, pose_within};
use crate::dynamics::ties::Strain;
use crate::space::frame::{Moment, Span, Twist};
use crate::space::tolerances::bodies::IMPACT_SPEED;
use crate::{FrameId, Object};

/// Metres a second from which a blow sends a character or a crate skidding along its ground.
const STAGGERING: f64 = 8.0;

/// An impact that is to be told of. Vectors are the world's.
#[derive(Clone, Copy)]
pub(in crate::dynamics) struct Strike {
    pub body: FrameId,
    pub other: Object,
    pub speed: f64,
    pub point: DVec3,
    pub normal: DVec3,
    pub impulse: f64,
}

/// What the islands have found, besides each member's outcome.
#[derive(Default)]
pub(in crate::dynamics) struct Results {
    /// With the place of the member that led each.
    pub contacts: Vec<(usize, CachedContact)>,
    /// By the place among the members.
    pub claims: Vec<Claim>,
    /// Impulses on bodies that were not in the island, in their own coordinates.
    pub recoils: Vec<(FrameId, Wrench)>,
    /// Of the island in hand. Sums across islands would depend on how those are shared among threads.
    first_own_recoil: usize,
    pub strikes: Vec<Strike>,
    pub crushes: Vec<Crush>,
    pub knocks: Vec<Knockback>,
    /// The bodies that have borne on a character or a crate that gives way.
    pub shovers: Vec<FrameId>,
    pub bends: Vec<Bend>,
    pub strains: Vec<Strain>,
}

impl Results {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.claims.clear();
        self.recoils.clear();
        self.strikes.clear();
        self.crushes.clear();
        self.knocks.clear();
        self.shovers.clear();
        self.bends.clear();
        self.strains.clear();
    }

    /// Takes all of another's but the claims.
    pub(super) fn take_from(&mut self, other: &mut Self) {
        self.contacts.append(&mut other.contacts);
        self.recoils.append(&mut other.recoils);
        self.strikes.append(&mut other.strikes);
        self.crushes.append(&mut other.crushes);
        self.knocks.append(&mut other.knocks);
        self.shovers.append(&mut other.shovers);
        self.bends.append(&mut other.bends);
        self.strains.append(&mut other.strains);
    }

    /// `pose` is that of the impulse's space in the body.
    fn recoil(&mut self, body: FrameId, pose: Pose, impulse: Load, point: DVec3) {
        if impulse == Load::default() {
            return;
        }
        if self.recoils[self.first_own_recoil..].last().is_none_or(|(last, _)| *last != body) {
            self.recoils.push((body, Wrench::default()));
        }
        if let Some((_, wrench)) = self.recoils.last_mut() {
            wrench.add_at(pose.vector(impulse.force), pose.point(point));
            wrench.moment += pose.vector(impulse.torque);
        }
    }
}

/// Solves one island after another.
#[derive(Default)]
pub(super) struct IslandSolver {
    pub results: Results,
    pub solver: Solver,
    piles: Piles,
    visitors: Vec<Visitor>,
    /// Of each member of the island in hand: its momentum and centre as it set out.
    momenta: Vec<(Load, DVec3)>,
    found: Found,
}

impl IslandSolver {
    /// The solver must have the island's manifolds.
    pub fn run(&mut self, search: &mut Search, island: &[usize], islands: &[usize]) {
        let cx = search.cx;
        self.results.first_own_recoil = self.results.recoils.len();
        let carrier = self.prepare(search, island, islands);
        self.solver.joints.collect(&cx, search.roster, island, islands);
        if let [index] = *island
            && self.solver.joints.is_empty()
            && self.solver.manifolds.is_empty()
            && !search.roster.members[index].is_near_something
        {
            search.roster.members[index].fly(cx.dt);
        } else {
            for manifold in &mut self.solver.manifolds {
                let leader = search.roster.members[manifold.meeting.body].body();
                manifold.warm_start(leader.map_or(&[], |id| &cx.node(id).contacts));
            }
            self.solver.run(search, island);
            self.results.crushes.extend(self.solver.crushes(search));
            self.results.bends.append(&mut self.solver.bends);
        }

        let members = &mut search.roster.members;
        for &index in island {
            let member = &mut members[index];
            member.motion.velocity = within_limits(member.motion.velocity);
            member.outcome.pose = member.pose;
            member.outcome.velocity = member.motion.velocity;
            member.progress = Progress::Solved;
        }
        self.visitors.iter().for_each(|visitor| gather::send_home(&cx, members, visitor));
        self.piles.settle(&cx, members, island, &self.solver.manifolds, &self.solver.joints);
        if let Some(carrier) = carrier {
            self.note_recoil(&cx, search.roster, island, carrier);
        }
        for manifold in &self.solver.manifolds {
            self.results.note(&cx, search.roster, manifold);
        }
        self.results.strains.extend(self.solver.joints.strains(cx.dt));
        search.roster.claim_by_joints(&cx, &self.solver.joints, &mut self.results.claims);
    }

    /// Brings the members into one space, and settles their forces. Returns the body that carries them all.
    fn prepare(&mut self, search: &mut Search, island: &[usize], islands: &[usize]) -> Option<FrameId> {
        let (cx, roster) = (search.cx, &mut *search.roster);
        let outermost = island.iter().map(|&index| &roster.members[index]).min_by_key(|member| member.level)?;
        let (carrier, home) = (outermost.carrier, outermost.home);
        self.visitors.clear();
        for &index in island.iter().filter(|_| carrier.is_some()) {
            // Its carrier has now gone where it really goes.
            let member = &mut roster.members[index];
            member.body().into_iter().for_each(|id| member.feel_weight(&cx, id, cx.node(id)));
        }
        if island.iter().any(|&index| roster.members[index].home != home) {
            gather::gather(&cx, roster, island, islands, &mut self.visitors);
        }
        let mut reacted = false;
        for &index in island {
            reacted |= self.pull_back(&cx, roster, index, islands);
        }
        self.momenta.clear();
        for &index in island.iter().filter(|_| reacted || carrier.is_some() || !self.visitors.is_empty()) {
            let member = &mut roster.members[index];
            member.accelerate(cx.dt);
            // Damping is the doing of its space too.
            let velocity = if self.visitors.is_empty() { member.outcome.velocity } else { member.motion.velocity };
            self.momenta.push((member.momentum(velocity), member.centre));
        }
        if !self.visitors.is_empty() {
            search.scratch.begin_round();
            island.iter().for_each(|&index| search.contacts_of(index, &mut self.found));
            std::mem::swap(&mut self.solver.manifolds, &mut self.found.manifolds);
            self.found.clear();
        }
        carrier
    }

    /// A field on a body pulls that body as hard as it pulls a member. True if that changed another member's forces.
    fn pull_back(&mut self, cx: &Context, roster: &mut Roster, index: usize, islands: &[usize]) -> bool {
        let member = &roster.members[index];
        let source = roster.carrier_of(cx.frames, member.forces.source);
        let Some(source) = source.filter(|&id| !cx.frames.is_within(member.space, id)) else { return false };
        let (force, centre) = (member.forces.gravity * -member.mass.amount, member.centre);
        if let Some(other) = roster.member_at(source).filter(|&other| islands.get(other) == islands.get(index)) {
            let other = &mut roster.members[other];
            other.forces.inner.add_at(force, centre - other.centre);
            return true;
        }
        if member.body().is_some() {
            let pose = pose_within(cx.frames, member.space, source, Moment::START);
            self.results.recoil(source, pose, Load { force: force * cx.dt, torque: DVec3::ZERO }, centre);
        }
        false
    }

    /// The carrier's mass includes its cargo, as if that were at rest in it. So what momentum the cargo has gained
    /// there, other than from outside, the carrier has lost.
    fn note_recoil(&mut self, cx: &Context, roster: &Roster, island: &[usize], carrier: FrameId) {
        let (members, outer) = (&roster.members, &cx.frames[cx.frames[carrier].parent]);
        let own_spin = roster.member_at(carrier).map_or(DVec3::ZERO, |index| members[index].outcome.velocity.angular);
        let spin = outer.twist.angular + outer.span.to.vector(own_spin);
        for (&index, &(before, centre)) in island.iter().zip(&self.momenta) {
            let member = &members[index];
            if member.body().is_none() {
                continue;
            }
            let (after, outer) = (member.momentum(member.motion.velocity), member.forces.outer);
            let seconds = cx.dt * member.forces.response;
            // Nor does it feel its space turn, so the carrier feels the Coriolis force in its place.
            let Span { from, to } = cx.frames[member.space].span;
            let kept =
                if from.rotation == to.rotation { before.force } else { to.inverse_vector(from.vector(before.force)) };
            let swung = to.inverse_vector(spin).cross(member.centre - centre) * member.mass.amount;
            let force = kept - after.force + outer.force * seconds - swung;
            let torque = before.torque - after.torque + outer.torque * seconds;
            let pose = pose_within(cx.frames, member.space, carrier, Moment::END);
            self.results.recoil(carrier, pose, Load { force, torque }, centre.midpoint(member.centre));
        }
    }
}

impl Member {
    /// At its present pose, about its centre.
    fn momentum(&self, velocity: Twist) -> Load {
        let axes = DMat3::from_quat(self.pose.rotation);
        let torque = axes * (self.mass.inertia() * (axes.transpose() * velocity.angular));
        Load { force: velocity.linear * self.mass.amount, torque }
    }
}

impl Results {
    fn note(&mut self, cx: &Context, roster: &Roster, manifold: &Manifold) {
        let (meeting, leader) = (&manifold.meeting, &roster.members[manifold.meeting.body]);
        let Some(id) = leader.body() else { return };
        if !manifold.retired {
            self.contacts.extend(manifold.cached().map(|contact| (meeting.body, contact)));
            roster.claim(cx, manifold, &mut self.claims);
        }
        let (space, other) = (&cx.frames[leader.space], meeting.other.map(|other| &roster.members[other]));
        let normal = space.span.to.vector(meeting.normal);
        let impact = manifold.impact;
        if let Some((rider, footing)) = other.and_then(|it| Some((it, it.footing?))).filter(|_| manifold.loaded) {
            self.shovers.push(id);
            // On the ground it keeps its feet under a steady push.
            if !footing.grounded || impact.speed > STAGGERING {
                let velocity = space.velocity_at(rider.centre) + space.span.to.vector(rider.motion.velocity.linear);
                let speed = -velocity.dot(normal);
                self.knocks.push(Knockback {
                    who: rider.who,
                    direction: -normal,
                    speed,
                    was_grounded: footing.grounded,
                });
            }
        }
        let is_own_rider = other.is_some_and(|it| it.footing.is_some() && cx.frames.is_within(it.home, id));
        if impact.speed > IMPACT_SPEED && impact.impulse > 0.0 && !manifold.was_loaded && !is_own_rider {
            let point = space.span.to.point(impact.point);
            let strike = Strike {
                body: id,
                other: meeting.objects[1],
                speed: impact.speed,
                point,
                normal,
                impulse: impact.impulse,
            };
            let is_lighter = |other: &&Member| (other.own_mass, other.who) < (leader.own_mass, leader.who);
            let lighter =
                other.filter(is_lighter).and_then(Member::body).filter(|_| matches!(strike.other, Object::Solid(_)));
            self.strikes.push(lighter.map_or(strike, |body| Strike {
                body,
                other: meeting.objects[0],
                normal: -normal,
                ..strike
            }));
        }
    }
}
