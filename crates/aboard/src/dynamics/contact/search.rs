//! The broad phase: what is near a member, and what each such thing is to it.

use std::ops::Range;

use super::Manifold;
use super::collide::{Buffers, Collider, Obstacle};
use crate::FrameId;
use crate::dynamics::member::{Member, Progress, Who};
use crate::dynamics::riders::Bystanders;
use crate::dynamics::roster::{Context, Roster};
use crate::dynamics::space::pose_within;
use crate::space::collision::{Aabb, Bounds, swept_bounds};
use crate::space::frame::{Drive, Moment};
use crate::space::tolerances::bodies::MARGIN;

/// A body that is deep inside this many others looks for no more of its size. Bodies that are all put on one spot
/// would otherwise have a manifold for every pair.
const MAX_OVERLAPS: usize = 4;

/// Who may be the other side of a contact. All else is scenery, which moves as its frame does.
#[derive(Clone, Copy)]
pub(in crate::dynamics) enum Scope<'a> {
    /// Before islands are formed: all that at least so many bodies carry.
    Level(usize),
    /// The members that have this island. They have left the courses that the index knows by up to `stray` metres.
    Island { islands: &'a [usize], island: usize, stray: f64 },
    /// Nobody; and what hangs from this frame is left out.
    Outside(FrameId),
}

/// A member that comes near something, too late in the tick for its manifold to be known yet.
#[derive(Clone, Copy)]
pub(in crate::dynamics) struct Approach {
    pub body: usize,
    pub other: Option<usize>,
    pub frame: FrameId,
}

#[derive(Default)]
pub(in crate::dynamics) struct Found {
    pub manifolds: Vec<Manifold>,
    pub approaches: Vec<Approach>,
}

impl Found {
    pub fn clear(&mut self) {
        self.manifolds.clear();
        self.approaches.clear();
    }
}

#[derive(Default)]
pub(in crate::dynamics) struct Scratch {
    pub bystanders: Bystanders,
    buffers: Buffers,
    frames: Vec<FrameId>,
    near: Vec<Who>,
    /// For each member, the round in which it was last searched, and whom it has been tried against in that.
    searches: Vec<(u64, Range<usize>)>,
    partners: Vec<Who>,
    round: u64,
}

impl Scratch {
    /// Within a round, each pair is tried once.
    pub fn begin_round(&mut self) {
        self.round += 1;
        self.partners.clear();
    }

    fn has_tried(&self, member: usize, partner: Who) -> bool {
        let search = self.searches.get(member).filter(|(round, _)| *round == self.round);
        search.is_some_and(|(_, partners)| self.partners[partners.clone()].binary_search(&partner).is_ok())
    }
}

pub(in crate::dynamics) struct Search<'a> {
    pub cx: Context<'a>,
    pub roster: &'a mut Roster,
    pub scratch: &'a mut Scratch,
    pub scope: Scope<'a>,
    /// Seconds into the tick.
    pub now: f64,
}

impl Search<'_> {
    /// Finds the contacts of a member from now to the end of the tick, but for those with members that have already
    /// found it in this round.
    pub fn contacts_of(&mut self, body: usize, found: &mut Found) {
        let (cx, member) = (self.cx, &self.roster.members[body]);
        let stray = if let Scope::Island { stray, .. } = self.scope { stray } else { 0.0 };
        let (space, local) = (member.space, member.region(cx.dt - self.now));

        let (mut frames, mut near) = (std::mem::take(&mut self.scratch.frames), std::mem::take(&mut self.scratch.near));
        // Before islands are formed, all that a body carries is passed over. A ship may have thousands.
        let own = self.roster.members[body].frame.filter(|_| matches!(self.scope, Scope::Level(_)));
        self.frames_in(space, &local.padded(stray), own, &mut frames);
        for frame in frames.drain(..) {
            near.extend(self.meet_frame(body, frame, found));
        }
        self.drain(body, found);
        self.list_characters(body, &local.padded(stray), &mut near);
        near.sort_unstable();
        near.dedup();
        self.meet_all(body, &local, &near, found);
        near.clear();
        self.scratch.frames = frames;
        self.scratch.near = near;
    }

    /// Whether a member touches a frame's solids, or will.
    pub fn touches(&mut self, body: usize, frame: FrameId) -> bool {
        let mut found = Found::default();
        self.collide(body, &Obstacle::frame(frame, None), &mut found);
        self.drain(body, &mut found);
        !found.manifolds.is_empty() || !found.approaches.is_empty()
    }

    /// Collides a member with a frame that is scenery to it. Else returns the body or crate that the frame is part of.
    fn meet_frame(&mut self, body: usize, frame: FrameId, found: &mut Found) -> Option<Who> {
        let (frames, member) = (self.cx.frames, &self.roster.members[body]);
        if matches!(self.scope, Scope::Outside(root) if frames.is_within(frame, root)) {
            return None;
        }
        let base = frames.lineage(frame).find(|&id| frames[id].is_simulated());
        if let Some(wearer) = frames.character_carrying(frame) {
            // What hangs from a character moves without limit of force, so it stops only what the character could.
            let is_light =
                member.body().is_some() && member.own_mass <= self.cx.state.characters[wearer].own.settings.mass;
            if !is_light || member.frame.is_some_and(|own| frames.is_within(frame, own)) {
                return None;
            }
        } else if let Some(base) = base.filter(|&base| !frames.is_within(member.space, base)) {
            let who = if let Drive::Crate(id) = frames[base].drive { Who::Crate(id) } else { Who::Body(base) };
            if self.is_carried(member, base, who)
                || self.is_borne_through_the_air(base)
                || member.body().is_some_and(|own| self.roster.ties.keep_apart(own, base))
            {
                return None;
            }
            if who != Who::Body(base) || self.roster.is_simulated(base) {
                return Some(who);
            }
            // A lighter puppet gives way, as its own peer will find too.
            if member.body().is_some() && self.roster.own_mass(base) < member.own_mass {
                return None;
            }
        }
        if member.body().zip(base).is_some_and(|(own, carrier)| self.roster.ties.keep_apart(own, carrier)) {
            return None;
        }
        let owner = self.owner_of(body, frame);
        self.collide(body, &Obstacle::frame(frame, owner), found);
        None
    }

    /// A body in hand stands still until its carrier has moved. In the air that may be at any speed, so it does the avoiding.
    fn is_borne_through_the_air(&self, frame: FrameId) -> bool {
        let node = &self.cx.frames[frame];
        let carrier = node.carry.as_ref().and_then(|carry| self.cx.state.characters.get(carry.by));
        node.drive == Drive::Body && carrier.is_some_and(|it| it.rider.ground.is_none())
    }

    /// Whether what is on `frame` moves with a member: it is the member, or rides it and is not being solved beside it.
    fn is_carried(&self, member: &Member, frame: FrameId, who: Who) -> bool {
        let is_beside = || {
            let other = self.roster.find(&self.cx, who).map(|other| &self.roster.members[other]);
            who != member.who && other.is_some_and(|other| other.space == member.space)
        };
        member.frame.is_some_and(|own| self.cx.frames.is_within(frame, own)) && !is_beside()
    }

    fn list_characters(&mut self, body: usize, region: &Aabb, near: &mut Vec<Who>) {
        let (cx, first) = (self.cx, near.len());
        let member = &self.roster.members[body];
        if cx.state.characters.is_empty() || member.frame.is_none() || matches!(self.scope, Scope::Outside(_)) {
            return;
        }
        let region = swept_bounds(&cx.frames[member.space], region);
        near.extend(self.scratch.bystanders.near(&cx, region).map(Who::Character));
        let mut index = first;
        while let Some(&who) = near.get(index) {
            match who.rider(&cx.state).is_some_and(|rider| self.is_carried(member, rider.frame, who)) {
                true => drop(near.swap_remove(index)),
                false => index += 1,
            }
        }
    }

    /// Starts with those after it, so that where it gives up each has met different ones.
    fn meet_all(&mut self, body: usize, region: &Aabb, near: &[Who], found: &mut Found) {
        let (own, reach) = (self.roster.members[body].who, self.roster.members[body].outline.reach);
        let (before, after) = near.split_at(near.partition_point(|&who| who < own));
        let (first, mut overlaps) = (self.scratch.partners.len(), 0);
        for &who in after.iter().chain(before) {
            let known = self.roster.find(&self.cx, who);
            let is_alike = |other: &Member| other.progress != Progress::Dormant && other.outline.reach < 2.0 * reach;
            let is_surplus =
                overlaps >= MAX_OVERLAPS && known.is_some_and(|other| is_alike(&self.roster.members[other]));
            if is_surplus
                || known.is_some_and(|other| self.scratch.has_tried(other, own) || self.is_out_of_reach(other, region))
            {
                continue;
            }
            let count = found.manifolds.len();
            self.meet(body, who, found);
            self.scratch.partners.push(who);
            overlaps += usize::from(found.manifolds[count..].iter().any(|it| it.gap() < -MARGIN.min(reach / 4.0)));
        }
        let scratch = &mut *self.scratch;
        scratch.partners[first..].sort_unstable();
        scratch.searches.resize(scratch.searches.len().max(body + 1), (0, 0..0));
        scratch.searches[body] = (scratch.round, first..scratch.partners.len());
    }

    /// Lists, in order, the frames whose solids the index expects in a region of a space, but for `skipped` and its
    /// children.
    pub fn frames_in(&self, space: FrameId, region: &Aabb, skipped: Option<FrameId>, frames: &mut Vec<FrameId>) {
        let (stage, in_world) = (self.cx.scene.stage, swept_bounds(&self.cx.frames[space], region));
        self.cx.scene.index.visit_frames(
            stage,
            Moment::END,
            |it| it.overlaps(&in_world),
            |id| {
                if skipped.is_none_or(|skipped| id != skipped && stage.frames[id].parent != skipped) {
                    frames.push(id);
                }
            },
        );
        // The index knows only the world's axes, and what is met must not depend on how the outermost frame moves.
        if let Some(outer) = stage.frames.lineage(space).take_while(|&id| id != FrameId::WORLD).last() {
            let swept = |frame: FrameId, own: &Aabb| {
                let [from, to] = [Moment::START, Moment::END].map(|at| pose_within(&stage.frames, frame, outer, at));
                own.placed(&from).union(&own.placed(&to))
            };
            let region = if space == outer { *region } else { swept(space, region) };
            frames.retain(|&frame| {
                let is_simulated =
                    stage.frames.lineage(frame).take_while(|&id| id != outer).any(|id| stage.frames[id].is_simulated());
                let is_aboard = is_simulated && stage.frames.is_within(frame, outer);
                !is_aboard || stage.solids.of(frame).is_some_and(|own| swept(frame, &own.bounds).overlaps(&region))
            });
        }
        frames.sort_unstable();
    }

    /// Whether a member of the island stays out of a region on its present course, which the index does not know.
    fn is_out_of_reach(&self, other: usize, region: &Aabb) -> bool {
        let (Scope::Island { islands, island, .. }, member) = (self.scope, &self.roster.members[other]) else {
            return false;
        };
        islands.get(other) == Some(&island) && !member.region(self.cx.dt - self.now).overlaps(&region.padded(-MARGIN))
    }

    fn meet(&mut self, body: usize, who: Who, found: &mut Found) {
        let cx = self.cx;
        let Some(other) = self.partner(body, who) else {
            self.meet_as_scenery(body, who, found);
            return self.drain(body, found);
        };
        // The smaller leads, since the other's pieces are found by their tree.
        let rank = |index: usize| {
            let member = &self.roster.members[index];
            (member.body().is_none(), member.frame.is_none(), member.outline.reach, member.who)
        };
        let (leader, follower) = if rank(body) < rank(other) { (body, other) } else { (other, body) };
        match (self.roster.members[follower].who, self.roster.members[follower].frame) {
            (Who::Character(id), _) => self.collide(leader, &Obstacle::character(&cx, id, Some(follower)), found),
            (_, frame) => {
                for limb in 0..=self.roster.members[follower].outline.limbs.len() {
                    let limbs = &self.roster.members[follower].outline.limbs;
                    let Some(frame) = limbs.get(limb).map(|limb| limb.0).or(frame) else { continue };
                    self.collide(leader, &Obstacle { is_owner: true, ..Obstacle::frame(frame, Some(follower)) }, found);
                }
            }
        }
        self.drain(leader, found);
    }

    fn meet_as_scenery(&mut self, body: usize, who: Who, found: &mut Found) {
        let cx = self.cx;
        let root = match who {
            Who::Body(id) => id,
            Who::Crate(id) => cx.state.crates[id].frame,
            Who::Character(id) => {
                let owner = self.owner_of(body, cx.state.characters[id].rider.frame);
                return self.collide(body, &Obstacle { is_owner: false, ..Obstacle::character(&cx, id, owner) }, found);
            }
        };
        let owner = self.owner_of(body, cx.frames[root].parent);
        for frame in [root].into_iter().chain(cx.frames.limbs(root)) {
            self.collide(body, &Obstacle::frame(frame, owner), found);
        }
    }

    /// The member that takes the reaction of scenery on `frame`: the body that carries it, unless that carries both.
    fn owner_of(&mut self, body: usize, frame: FrameId) -> Option<usize> {
        let (frames, member) = (self.cx.frames, &self.roster.members[body]);
        let carrier = self.roster.carrier_of(frames, frame).filter(|&id| !frames.is_within(member.space, id))?;
        self.partner(body, Who::Body(carrier)).filter(|&owner| owner != body)
    }

    /// The member that `who` is, if it is to be solved together with `body`.
    fn partner(&mut self, body: usize, who: Who) -> Option<usize> {
        let (cx, member) = (self.cx, &self.roster.members[body]);
        match self.scope {
            Scope::Outside(_) => None,
            Scope::Island { islands, island, .. } => {
                self.roster.find(&cx, who).filter(|&other| islands.get(other) == Some(&island))
            }
            Scope::Level(level) => {
                let home = match who {
                    Who::Body(id) => cx.frames[id].parent,
                    _ if who.yields_to(&cx.state, member) => who.rider(&cx.state)?.frame,
                    _ => return None,
                };
                // The innermost carrier that has already been solved.
                let carriers = || cx.frames.lineage(member.home).filter(|&id| self.roster.is_simulated(id));
                let solved = if level == 0 { None } else { carriers().nth(member.level.saturating_sub(level)) };
                if solved.is_some_and(|solved| !cx.frames.is_within(home, solved)) {
                    return None;
                }
                self.roster.enlist(&cx, who).filter(|&other| self.roster.members[other].progress != Progress::Solved)
            }
        }
    }

    fn collide(&mut self, body: usize, obstacle: &Obstacle, found: &mut Found) {
        let (members, buffers) = (&self.roster.members, &mut self.scratch.buffers);
        let Some(until) = Collider { cx: &self.cx, members, buffers, body, obstacle, now: self.now }.run() else {
            return;
        };
        let course = &mut self.roster.members[body].course;
        course.until = course.until.min(until);
        found.approaches.push(Approach { body, other: obstacle.owner, frame: obstacle.frame });
    }

    fn drain(&mut self, body: usize, found: &mut Found) {
        self.scratch.buffers.drain_into(self.cx.frames, &self.roster.members[body], &mut found.manifolds);
    }
}
