//! Which frame a body is simulated in, and passing it to another.

use aboard_math::Pose;
use glam::DVec3;

use super::contact::Manifold;
use super::member::Member;
use super::node::Wrench;
use super::roster::{Context, Roster};
use super::solver::{JointConstraint, Joints};
use super::{Dynamics, Reader};
use crate::space::frame::{Drive, Frames, Moment, Span, Twist};
use crate::space::tolerances::bodies::{SUNK, UPWARD};
use crate::space::zone::Location;
use crate::{Event, FrameId};

/// Seconds that a body stays in a frame that no longer holds it up, so that a bounce changes nothing.
pub(super) const CARRY_TIME: f64 = 0.5;
/// A body that is not a ship carries those that it outweighs by this. Heavier ones share its space, and so can tip
/// it, or be thrown by it.
const CARRY_RATIO: f64 = 50.0;
/// Metres a second against a crate below which a body that lies on it passes into its frame.
const BOARDING_SPEED: f64 = 1.0;

/// The pose of `frame` in `base` at a moment of the tick. It is found by way of the nearest frame that carries both, so
/// it has the same bits wherever that is.
pub(super) fn pose_within(frames: &Frames, frame: FrameId, base: FrameId, moment: Moment) -> Pose {
    let mut below = None;
    for id in frames.lineage(frame) {
        if id == base {
            return below.unwrap_or(Pose::IDENTITY);
        }
        if frames.is_within(base, id) {
            return below.unwrap_or(Pose::IDENTITY).relative_to(pose_within(frames, base, id, moment));
        }
        let Span { from, to } = frames[id].relative_span;
        let link = match moment {
            Moment::Tick(0.0) => from,
            Moment::Tick(fraction) if fraction < 1.0 && from != to => from.blend(to, fraction),
            Moment::Tick(_) => to,
            Moment::Now => frames[id].relative,
        };
        below = Some(below.map_or(link, |below| link * below));
    }
    frames.pose_in(frame, base, moment)
}

impl Reader<'_> {
    /// A frame's motion in its parent, where that is not what its span says. A span has only a body's mean motion in the
    /// tick; and nothing of a crate's until crates have moved, when that of the last tick is the best guess.
    fn own_motion(&self, id: FrameId) -> Option<Twist> {
        let frame = &self.stage.frames[id];
        match frame.drive {
            Drive::Body => self
                .bodies
                .nodes
                .get(&id)
                .filter(|node| !node.remote && frame.carry.is_none())
                .map(|node| node.velocity),
            Drive::Crate(owner) if frame.anchor != id => {
                let rider = &self.crates.get(owner)?.rider;
                Some(Twist {
                    linear: (rider.now.position - rider.before.position) * self.stage.tick_rate,
                    angular: DVec3::ZERO,
                })
            }
            _ => None,
        }
    }

    /// The motion, in a frame `base` above it, of something that has `own` at a point of a space.
    fn motion_within(&self, (space, base): (FrameId, FrameId), mut point: DVec3, mut own: Twist) -> Twist {
        let (frames, rate) = (&self.stage.frames, self.stage.tick_rate);
        if base == FrameId::WORLD {
            return self.motion_in_world(space, point, own);
        }
        for id in frames.lineage(space).take_while(|&id| id != base) {
            let (span, pose) = (frames[id].relative_span, frames[id].relative);
            let mean = || Twist { linear: (span.to.position - span.from.position) * rate, angular: span.turn() * rate };
            let link = self.own_motion(id).unwrap_or_else(mean);
            own = own.rotated(pose) + link.shifted(pose.vector(point));
            point = pose.point(point);
        }
        own
    }

    /// How a point of a space moves through the world.
    fn carried_velocity(&self, space: FrameId, point: DVec3) -> Twist {
        let frames = &self.stage.frames;
        let arm = frames[space].span.to.vector(point);
        let mut velocity = frames[space].twist.shifted(arm);
        for id in frames.lineage(space) {
            let Some(own) = self.own_motion(id) else { continue };
            let (frame, parent) = (&frames[id], &frames[frames[id].parent]);
            let carried = parent.twist.shifted(parent.span.to.vector(frame.relative.position));
            let correction = carried + own.rotated(parent.pose) - frame.twist;
            velocity = velocity + correction.shifted(frames[space].span.to.position + arm - frame.span.to.position);
        }
        velocity
    }

    /// The motion through the world of something that has `own` at a point of a space.
    pub(super) fn motion_in_world(&self, space: FrameId, point: DVec3, own: Twist) -> Twist {
        self.carried_velocity(space, point) + own.rotated(self.stage.frames[space].pose)
    }

    /// The other way round.
    pub fn motion_in_space(&self, space: FrameId, point: DVec3, in_world: Twist) -> Twist {
        let (pose, own) = (self.stage.frames[space].pose, in_world - self.carried_velocity(space, point));
        Twist { linear: pose.inverse_vector(own.linear), angular: pose.inverse_vector(own.angular) }
    }
}

/// What a member's contacts say about where it belongs.
#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    /// The frame that holds it up, and its rank: any but a crate first, then the body's present space, then the one
    /// that holds it most squarely.
    support: Option<(FrameId, (bool, bool, f64))>,
    /// Others hold it up too.
    shared: bool,
}

impl Claim {
    pub fn support(self) -> Option<FrameId> {
        self.support.map(|(frame, _)| frame)
    }
}

impl Roster {
    /// Notes what a manifold means for the spaces of both its sides.
    pub fn claim(&self, cx: &Context, manifold: &Manifold, claims: &mut [Claim]) {
        if manifold.is_with_a_character() || !(manifold.loaded || manifold.gap() < SUNK) {
            return;
        }
        for (side, index, normal) in manifold.sides() {
            let (member, claim) = (&self.members[index], &mut claims[index]);
            let upward = -normal.dot(member.forces.weight().normalize_or_zero());
            if upward > UPWARD && member.body().is_some() {
                let frame = self.space_on(cx, manifold.meeting.frames[1 - side], member);
                let rank = (!cx.frames[frame].is_crate(), frame == member.home, upward);
                claim.shared |= claim.support.is_some_and(|(known, _)| known != frame);
                claim.support = claim.support.filter(|best| best.1 >= rank).or(Some((frame, rank)));
            }
        }
    }

    /// Gives joined bodies that nothing holds up the space of what they hang from, or else of a fellow that is held up.
    pub fn claim_by_joints(&self, cx: &Context, joints: &Joints, claims: &mut [Claim]) {
        let claim = |claims: &mut [Claim], index: usize, frame: FrameId| {
            claims[index].support = Some((self.space_on(cx, frame, &self.members[index]), Default::default()));
        };
        // What floats at the end of a line is not aboard.
        let is_free = |claims: &[Claim], joint: &JointConstraint, index: usize| {
            claims[index].support.is_none() && (!joint.is_a_line || self.members[index].forces.water.is_none())
        };
        let ends = || joints.iter().filter(|joint| joint.is_holding()).flat_map(|joint| [(joint, 0), (joint, 1)]);
        let ends = || ends().filter_map(|(joint, side)| Some((joint, joint.members[side]?, 1 - side)));
        for (joint, index, far) in ends() {
            let carries = |other: usize| {
                let space = self.space_on(cx, joint.frames[far], &self.members[index]);
                // From farther out, the carrier's every turn would swing it through whatever is there.
                let room = 2.0 * self.members[other].outline.reach + self.members[index].outline.reach;
                let is_close = !joint.is_a_line && joint.arms[0] + joint.arms[1] <= room;
                is_close && self.members[other].frame.is_some_and(|body| cx.frames.is_within(space, body))
            };
            if is_free(claims, joint, index) && joint.members[far].is_none_or(carries) {
                claim(claims, index, joint.frames[far]);
            }
        }
        let mut has_spread = true;
        while std::mem::take(&mut has_spread) {
            for (joint, index, far) in ends() {
                let held = joint.members[far].and_then(|other| claims[other].support());
                let is_outside =
                    |&frame: &FrameId| self.members[index].frame.is_none_or(|own| !cx.frames.is_within(frame, own));
                if let Some(frame) = held.filter(is_outside).filter(|_| is_free(claims, joint, index)) {
                    claim(claims, index, frame);
                    has_spread = true;
                }
            }
        }
    }

    /// The space for a member that lies on `ground`: that frame, or the nearest above it that is fit to be one.
    fn space_on(&self, cx: &Context, ground: FrameId, member: &Member) -> FrameId {
        let frames = cx.frames;
        let is_fit = |id: FrameId| match frames[id].drive {
            _ if frames[id].carry.is_some() => false,
            // One that is still being struck would pass on its every start and stop, and with them energy.
            Drive::Crate(owner) => {
                let rider = &cx.state.crates[owner].rider;
                let has_settled = || rider.velocity.distance(member.motion.velocity.linear) < BOARDING_SPEED;
                rider.ground.is_some() && (frames.is_within(member.home, id) || has_settled())
            }
            Drive::Character(_) => false,
            // One that carries it already, by its interior perhaps, goes on doing so.
            Drive::Body if self.is_simulated(id) && !frames.is_within(member.home, id) => {
                self.own_mass(id) >= CARRY_RATIO * member.own_mass
                    || (self.own_mass(id) > member.own_mass && cx.node(id).settings.ship.is_some())
            }
            _ => true,
        };
        // A frame that hangs on a body or a crate is as fit as that is.
        let fit = |&id: &FrameId| {
            frames[id].drive != Drive::Fixed
                && frames.lineage(id).find(|&id| frames[id].is_simulated()).is_none_or(is_fit)
        };
        frames.lineage(ground).filter(fit).find(|&id| self.may_carry(&cx.state, id, member)).unwrap_or(FrameId::WORLD)
    }

    /// A body is never carried by a lighter one, and so never by itself.
    fn may_carry(&self, state: &Reader, frame: FrameId, member: &Member) -> bool {
        state.bodies.carriers(&state.stage.frames, frame).all(|id| match self.is_simulated(id) {
            true => self.own_mass(id) > member.own_mass,
            false => self.own_mass(id) >= member.own_mass,
        })
    }

    /// Whether a member is farther from the body that it is in than that is large. The body's every turn would swing it.
    fn is_far_from_carrier(&self, cx: &Context, member: &Member) -> bool {
        let bounds = self
            .builds
            .last(member.home)
            .map(|build| build.bounds)
            .filter(|_| cx.frames[member.home].drive == Drive::Body);
        bounds.is_some_and(|bounds| {
            let centre = member.outcome.pose.point(member.mass.centre);
            centre.distance(centre.clamp(bounds.mins, bounds.maxs))
                > bounds.half_extents().length() + member.outline.reach
        })
    }

    /// The frame that holds a member up. A crate does not take along what also lies on something else.
    fn support_of(&self, cx: &Context, member: &Member, claim: Claim) -> Option<FrameId> {
        let (frame, _) = claim.support?;
        let is_bridge = claim.shared && cx.frames[frame].is_crate();
        Some(if is_bridge { self.space_on(cx, cx.frames[frame].parent, member) } else { frame })
    }
}

impl Dynamics<'_> {
    /// Ends a body's tick in the frame that has it: its support's, else the one that still carries it, else its
    /// interior's, else the world.
    pub(super) fn choose_space(&mut self, roster: &Roster, member: &Member, id: FrameId, claim: Claim) {
        let cx = self.context();
        let (frames, support) = (cx.frames, roster.support_of(&cx, member, claim));
        let carry = match support {
            Some(_) => CARRY_TIME,
            None if roster.is_far_from_carrier(&cx, member) => 0.0,
            None => (cx.node(id).carry - cx.dt).max(0.0),
        };
        let to = support.unwrap_or_else(|| {
            let point = member.outcome.pose.point(member.mass.centre);
            let spot = Location { point, moment: Moment::END, ..member.spot() };
            // What floats beside a ship is not aboard.
            let has_the_water = |id| member.forces.water.is_none_or(|water| frames.is_within(water, id));
            let interior =
                cx.scene.interior_at(&spot, |id| has_the_water(id) && roster.may_carry(&cx.state, id, member));
            let outer = interior.map_or(FrameId::WORLD, |id| cx.state.stage.volumes[id].volume.placement.frame);
            if carry > 0.0 && frames.is_within(member.home, outer) { member.home } else { outer }
        });
        let moves = to != member.home && !frames.is_within(to, id);
        let node = self.bodies.of(id);
        node.landed = support.is_some() || (node.landed && carry > 0.0);
        node.carry = carry;
        if moves {
            self.answer_for_space(roster, member, id, -1.0);
            let event = self.pass_body(id, to);
            self.events.push(event);
            self.answer_for_space(roster, member, id, 1.0);
        }
    }

    /// Keeps momentum when a body enters or leaves a lift or a crate on a carrier. The carrier feels no reaction while
    /// those move the body, so without this a lift that throws things off would propel it.
    fn answer_for_space(&mut self, roster: &Roster, member: &Member, id: FrameId, sign: f64) {
        let frames = &self.scene.stage.frames;
        let (space, centre) = (frames[id].parent, frames[id].relative.point(member.mass.centre));
        let Some(carrier) = roster.carrier_of(frames, space).filter(|&carrier| carrier != space) else { return };
        let taken_along =
            self.read().motion_within((space, carrier), centre, Twist::default()).linear * member.mass.amount;
        let mut recoil = Wrench::default();
        recoil.add_at(taken_along * sign, pose_within(frames, space, carrier, Moment::END).point(centre));
        if recoil != Wrench::default() {
            self.take_recoil(roster, carrier, recoil);
        }
    }

    /// Gives a body to the world, for when its space is about to go.
    pub fn free_body(&mut self, id: FrameId) {
        let event = self.pass_body(id, FrameId::WORLD);
        self.events.push(event);
    }

    /// Keeps its pose and its velocity in the world.
    fn pass_body(&mut self, id: FrameId, to: FrameId) -> Event {
        let (state, frames) = (self.read(), &self.scene.stage.frames);
        let from = frames[id].parent;
        let base = frames.lineage(from).find(|&id| frames.is_within(to, id)).unwrap_or(FrameId::WORLD);
        let [start, end] = [Moment::START, Moment::Now].map(|moment| pose_within(frames, id, to, moment));
        let moving = state.motion_within((from, base), frames[id].relative.position, state.bodies.nodes[&id].velocity);
        let carried = state.motion_within((to, base), end.position, Twist::default());
        let velocity = (moving - carried).rotated(pose_within(frames, to, base, Moment::Now).inverse());
        let (node, stage) = (self.bodies.of(id), &mut *self.scene.stage);
        node.velocity = velocity;
        node.rest = Default::default();
        stage.frames.place(id, to, Span { from: start, to: end }, stage.tick_rate);
        self.scene.index.follow(stage, id);
        Event::ChangedFrame { who: id.into(), from, to }
    }
}
