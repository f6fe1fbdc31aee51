//! Bodies' part of a tick.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::build::Build;
use super::member::{Member, Progress};
use super::patch::{Party, Patch};
use super::rest::Piles;
use super::riders::Bystander;
use super::search::{Scratch, Search};
use super::space::{Claim, pose_within, span_within};
use super::{Bodies, solver};
use crate::frame::{Frames, Moment, Span, Twist};
use crate::world::Scene;
use crate::{Event, FrameId, World};

/// Metres a second below which a new contact is not worth an event.
const SOFTEST_STRIKE: f64 = 0.25;

#[derive(Default)]
pub(crate) struct BodyCache {
    pub(super) builds: BTreeMap<FrameId, Arc<Build>>,
    work: Work,
}

impl BodyCache {
    pub fn forget(&mut self) {
        self.builds.clear();
    }
}

/// Buffers, which are kept so that only the solver allocates.
#[derive(Default)]
struct Work {
    members: Members,
    claims: Vec<Claim>,
    piles: Piles,
    /// Each member's depth in the tree, its space and its place.
    order: Vec<(usize, FrameId, usize)>,
    bystanders: Vec<Bystander>,
    scratch: Scratch,
    /// Of the space in hand: its members that are awake, their patches, and how far out each touches something.
    awake: Vec<usize>,
    patches: Vec<Patch>,
    radii: Vec<(usize, f64)>,
}

/// The bodies that this world simulates, in order of id; and the kilograms of the puppets.
#[derive(Default)]
pub(super) struct Members(Vec<Member>, Vec<(FrameId, f64)>);

impl Deref for Members {
    type Target = [Member];

    fn deref(&self) -> &[Member] {
        &self.0
    }
}

impl DerefMut for Members {
    fn deref_mut(&mut self) -> &mut [Member] {
        &mut self.0
    }
}

impl Members {
    pub fn find(&self, id: FrameId) -> Option<usize> {
        self.binary_search_by_key(&id, |member| member.id).ok()
    }

    /// Whether `id` is a puppet that gives way to `member`, as its own peer will find too.
    pub fn is_lighter_puppet(&self, id: FrameId, member: &Member) -> bool {
        self.1.binary_search_by_key(&id, |puppet| puppet.0).is_ok_and(|place| self.1[place].1 < member.own_mass())
    }

    /// The member that `frame` is or hangs from, unless that carries `member` too.
    pub fn stranger(&self, bodies: &Bodies, frames: &Frames, member: &Member, frame: FrameId) -> Option<usize> {
        self.find(bodies.carriers(frames, frame).next().filter(|&owner| !frames.is_within(member.space, owner))?)
    }
}

impl World {
    /// One space after another, outermost first, so that cargo knows where its ship has gone.
    pub(crate) fn move_bodies(&mut self) {
        if self.state.bodies.nodes.is_empty() {
            return self.cache.bodies.forget();
        }
        let mut work = std::mem::take(&mut self.cache.bodies.work);
        self.muster(&mut work);
        let order = std::mem::take(&mut work.order);
        for space in order.chunk_by(|a, b| a.1 == b.1) {
            self.find_patches(&mut work, space.iter().map(|&(.., index)| index));
            self.solve_space(&mut work);
            self.conclude_space(&mut work);
        }
        for (.., index) in order.iter().filter(|it| work.members[it.2].progress != Progress::Asleep) {
            self.choose_space(&work.members, *index, work.claims[*index]);
        }
        work.order = order;
        self.cache.bodies.work = work;
    }

    fn dt(&self) -> f64 {
        1.0 / self.state.stage.tick_rate
    }

    /// Lists the members, and moves their frames as if nothing were in the way, which shows what may be.
    fn muster(&mut self, work: &mut Work) {
        let (dt, stage, builds) = (self.dt(), &self.state.stage, &mut self.cache.bodies.builds);
        builds.retain(|&id, build| self.state.bodies.nodes.contains_key(&id) && build.is_current(&stage.solids, id));
        work.members.0.clear();
        work.members.1.clear();
        for (&id, node) in &mut self.state.bodies.nodes {
            if !builds.contains_key(&id) {
                builds.extend(Build::new(&stage.solids, id, &mut work.scratch.polyhedra).map(|it| (id, Arc::new(it))));
            }
            let puppet = builds.get(&id).filter(|_| node.puppet);
            work.members.1.extend(puppet.map(|build| (id, build.volume.amount * node.settings.density)));
            match builds.get(&id).filter(|_| !node.puppet) {
                Some(build) => work.members.0.push(Member::new(id, &stage.frames[id], node, build.clone())),
                None => (node.force, node.impulse) = Default::default(),
            }
        }
        work.members.take_on_loads(&self.state);
        work.order.clear();
        work.bystanders.clear();
        for (index, member) in work.members.iter_mut().enumerate() {
            member.set_out(std::mem::take(&mut self.state.bodies.of(member.id).impulse), dt);
            work.order.push((self.state.stage.frames.lineage(member.space).count(), member.space, index));
            if member.progress == Progress::Awake {
                self.place_body(member);
            }
        }
        work.order.sort_unstable();
        work.claims.clear();
        work.claims.resize(work.members.len(), Claim::default());
        work.piles.reset(work.members.len());
    }

    fn place_body(&mut self, member: &Member) {
        let stage = &mut self.state.stage;
        stage.frames.place(member.id, member.space, Span { from: member.start, to: member.end() }, stage.tick_rate);
        self.cache.index.follow(stage, member.id);
    }

    /// Finds who is awake in a space and what they touch. A sleeper that is touched joins them.
    fn find_patches(&mut self, work: &mut Work, space: impl Iterator<Item = usize> + Clone) {
        let Work { members, bystanders, scratch, awake, patches, .. } = work;
        let dt = self.dt();
        for index in space.clone() {
            let member = &mut members[index];
            let helm = member.settings.ship.and_then(|_| self.state.pilot_helm(member.id));
            let scene = Scene { stage: &self.state.stage, index: &self.cache.index, crowd: &self.cache.crowd };
            let node = self.state.bodies.of(member.id);
            member.feel(&scene, node, helm, dt);
            if scene.stage.has_changes() || !node.rest.suits(member) {
                member.progress = Progress::Awake;
            }
        }
        let (scene, bodies) = (self.scene(), &self.state.bodies);
        awake.clear();
        patches.clear();
        awake.extend(space.filter(|&index| {
            members[index].progress == Progress::Awake
                || Search { scene, bodies, members, bystanders, scratch, patches }.is_approached(index)
        }));
        awake.iter().for_each(|&index| members[index].progress = Progress::Awake);
        if bystanders.is_empty() && !awake.is_empty() {
            Bystander::gather(&self.state, bystanders);
        }
        let mut next = 0;
        while let Some(&index) = awake.get(next) {
            let known = patches.len();
            Search { scene, bodies, members, bystanders, scratch, patches }.all_of(index);
            members[index].progress = Progress::Searched;
            for side in patches[known..].iter().flat_map(Patch::members) {
                if members[side].progress == Progress::Asleep {
                    members[side].progress = Progress::Awake;
                    awake.push(side);
                }
            }
            next += 1;
        }
    }

    fn solve_space(&mut self, work: &mut Work) {
        let Work { members, awake, patches, radii, .. } = work;
        let (dt, frames) = (self.dt(), &self.state.stage.frames);
        radii.clear();
        for patch in patches.iter_mut().filter(|patch| !matches!(patch.meeting.party, Party::Yielding(_))) {
            let (member, point) = (&members[patch.meeting.body], patch.points[0]);
            if let Party::Moving(frame) = patch.meeting.party {
                let span = span_within(frames, frame, member.space);
                let at = point.position - patch.meeting.normal * point.gap;
                patch.motion =
                    Twist { linear: (span.to.point(span.from.inverse_point(at)) - at) / dt, angular: span.turn() / dt };
            }
            if !patch.recall(&mut self.state.bodies.of(member.id).footholds, member.start) {
                let theirs = patch
                    .members()
                    .nth(1)
                    .map_or(patch.motion.linear, |peer| members[peer].velocity_at(point.position));
                patch.closing = (theirs - member.velocity_at(point.position)).dot(patch.meeting.normal);
            }
            let smaller =
                patch.members().map(|side| &members[side]).min_by(|a, b| a.build.reach().total_cmp(&b.build.reach()));
            if let Some(bullet) = smaller.filter(|it| patch.closing * dt > it.build.reach()) {
                patch.centre_on(bullet.centre());
            }
            radii.extend(patch.members().map(|side| (side, members[side].centre().distance(patch.points[0].position))));
        }
        radii.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        radii.dedup_by_key(|it| it.0);
        solver::solve(members, radii, patches, dt);
        for &index in awake.iter() {
            if radii.binary_search_by_key(&index, |it| it.0).is_err() {
                members[index].fly(dt);
            }
            members[index].limit_speed(dt);
        }
    }

    /// Writes what the solver found back into the state.
    fn conclude_space(&mut self, work: &mut Work) {
        let (Work { members, claims, piles, awake, patches, .. }, dt) = (work, self.dt());
        piles.settle(&mut self.state.bodies, members, awake, patches, dt);
        for member in awake.iter().map(|&index| &members[index]) {
            let node = self.state.bodies.of(member.id);
            node.footholds.clear();
            node.velocity = member.velocity.shifted(-member.end().vector(member.mass.centre));
            self.place_body(member);
        }
        let first_event = self.events.len();
        for patch in patches.iter() {
            let (member, other) = (&members[patch.meeting.body], patch.meeting.object);
            members.claim(&self.state, patch, claims);
            self.state.bodies.of(member.id).footholds.extend(patch.footholds(member.start));
            self.push_back(members, patch, patches);
            let told = |event: &Event| matches!(*event, Event::Struck { body, other: it, .. } if (body, it) == (member.id, other));
            if patch.closing > SOFTEST_STRIKE && patch.is_loaded() && !self.events[first_event..].iter().any(told) {
                self.events.push(Event::Struck { body: member.id, other, speed: patch.closing });
            }
        }
    }

    /// A heavier body of another space stood firm in this tick, and takes the blow in its next.
    fn push_back(&mut self, members: &Members, patch: &Patch, all: &[Patch]) {
        let (member, frames) = (&members[patch.meeting.body], &self.state.stage.frames);
        if let Party::Moving(frame) = patch.meeting.party
            && let Some(struck) = members.stranger(&self.state.bodies, frames, member, frame).map(|it| members[it].id)
        {
            let pose = pose_within(frames, member.space, struck, Moment::START);
            // Rapier does not total friction. It is what the normal impulses leave unexplained, shared as they are.
            let (mut friction, mut borne) = (member.jolt, 0.0);
            for other in all.iter().filter(|it| it.members().any(|side| side == patch.meeting.body)) {
                let impulse: f64 = other.points.iter().map(|point| point.impulse).sum();
                friction -=
                    other.meeting.normal * if other.meeting.body == patch.meeting.body { impulse } else { -impulse };
                borne += impulse;
            }
            for point in patch.points.iter().filter(|point| point.impulse > 0.0) {
                let blow = pose.vector(patch.meeting.normal + friction / borne) * -point.impulse;
                self.state.bodies.of(struck).impulse.add_at(blow, pose.point(point.position));
            }
        }
    }
}
