//! Which frame a body is simulated in, and passing it to another.

use aboard_math::Pose;
use glam::DVec3;

use super::member::Member;
use super::patch::Patch;
use super::tick::Members;
use crate::frame::{Drive, FrameNode, Frames, Moment, Span, Twist};
use crate::world::WorldState;
use crate::{Event, FrameId, Object, World};

/// Seconds that a body stays in a frame that no longer holds it up, so that a bounce changes nothing.
pub(super) const CARRY_TIME: f64 = 0.5;
/// A body that is not a ship carries those that it outweighs by this. Heavier ones share its space, and so can tip
/// it, or be thrown by it.
const CARRY_RATIO: f64 = 50.0;
/// The cosine of the steepest surface that counts as holding a body up.
const UPWARD: f64 = 0.5;

/// The pose of `frame` in `base` at the start or the end of the tick. Below `base` it is found without passing through
/// the world, so it has the same bits wherever `base` is.
pub(super) fn pose_within(frames: &Frames, frame: FrameId, base: FrameId, moment: Moment) -> Pose {
    let mut below = Pose::IDENTITY;
    for id in frames.lineage(frame) {
        if id == base {
            return below;
        }
        let Span { from, to } = frames[id].relative_span;
        below = if moment == Moment::START { from } else { to } * below;
    }
    frames.pose_in(frame, base, moment)
}

pub(super) fn span_within(frames: &Frames, frame: FrameId, base: FrameId) -> Span {
    let from = pose_within(frames, frame, base, Moment::START);
    if frames.move_together(frame, base) {
        Span::still(from)
    } else {
        Span { from, to: pose_within(frames, frame, base, Moment::END) }
    }
}

/// The motion through the world of something at `position` in a space.
pub(super) fn into_world(space: &FrameNode, position: DVec3, own: Twist) -> Twist {
    Twist {
        linear: space.velocity_at(position) + space.pose.vector(own.linear),
        angular: space.twist.angular + space.pose.vector(own.angular),
    }
}

pub(super) fn out_of_world(space: &FrameNode, position: DVec3, world: Twist) -> Twist {
    Twist {
        linear: space.pose.inverse_vector(world.linear - space.velocity_at(position)),
        angular: space.pose.inverse_vector(world.angular - space.twist.angular),
    }
}

/// What a member's contacts say about where it belongs.
#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    /// The frame that holds it up, and how squarely. The space that it is in outranks all others.
    support: Option<(FrameId, f64)>,
    /// The space of a body that it runs into.
    met: Option<FrameId>,
}

impl Members {
    /// Notes what a patch means for the spaces of both its sides.
    pub fn claim(&self, state: &WorldState, patch: &Patch, claims: &mut [Claim]) {
        let (meeting, frames) = (&patch.meeting, &state.stage.frames);
        let member = &self[meeting.body];
        if matches!(meeting.object, Object::Character(_)) {
            return;
        }
        if let Some(other) = self.stranger(&state.bodies, frames, member, meeting.frame).map(|index| &self[index])
            && other.space != member.space
            && state.bodies.nodes.get(&other.id).is_some_and(|node| node.landed)
            && self.may_carry(state, other.space, member)
        {
            claims[meeting.body].met.get_or_insert(other.space);
        }
        let peer = patch.members().nth(1).map(|peer| (peer, member.id, -meeting.normal));
        for (index, frame, normal) in [(meeting.body, meeting.frame, meeting.normal)].into_iter().chain(peer) {
            let (member, claim) = (&self[index], &mut claims[index]);
            let upward = -normal.dot(member.gravity.normalize_or_zero());
            if upward > UPWARD && patch.is_touching() {
                let frame = self.carrier(state, frame, member);
                let rank = if frame == member.space { 2.0 } else { upward };
                claim.support = claim.support.filter(|best| best.1 >= rank).or(Some((frame, rank)));
            }
        }
    }

    /// The space for a member that lies on `ground`: that frame, or the nearest above it that is fit to be one.
    fn carrier(&self, state: &WorldState, ground: FrameId, member: &Member) -> FrameId {
        let (frames, mass) = (&state.stage.frames, member.own_mass());
        let fit = |&id: &FrameId| match frames[id].drive {
            Drive::Fixed => false,
            Drive::Crate(owner) => state.crates[owner].mass >= mass,
            // One that carries it already, by its interior perhaps, goes on doing so.
            Drive::Body if !frames.is_within(member.space, id) => self.find(id).is_none_or(|index| {
                self[index].settings.ship.is_some() || self[index].own_mass() >= CARRY_RATIO * mass
            }),
            _ => true,
        };
        frames.lineage(ground).filter(fit).find(|&id| self.may_carry(state, id, member)).unwrap_or(FrameId::WORLD)
    }

    /// A body is never carried by a lighter one, and so never by itself.
    fn may_carry(&self, state: &WorldState, frame: FrameId, member: &Member) -> bool {
        let mut carriers = state.bodies.carriers(&state.stage.frames, frame);
        carriers.all(|id| match self.find(id) {
            Some(index) => self[index].own_mass() > member.own_mass(),
            None => !self.is_lighter_puppet(id, member),
        })
    }
}

impl World {
    /// Ends a member's tick in the frame that has it: its support's, else the one that still carries it, else its
    /// interior's, else the world.
    pub(super) fn choose_space(&mut self, members: &Members, index: usize, claim: Claim) {
        let (member, scene, state) = (&members[index], self.scene(), &self.state);
        let (frames, support) = (&state.stage.frames, claim.support.map(|(frame, _)| frame));
        let held_by = support.or(claim.met);
        let carry = state.bodies.nodes.get(&member.id).map_or(0.0, |node| node.carry - 1.0 / state.stage.tick_rate);
        let carry = if held_by.is_some() { CARRY_TIME } else { carry.max(0.0) };
        let to = held_by.unwrap_or_else(|| {
            let interior =
                scene.interior_at(&member.spot(&scene, Moment::END), |id| members.may_carry(state, id, member));
            let home = interior.map_or(FrameId::WORLD, |id| state.stage.volumes[id].volume.placement.frame);
            if carry > 0.0 && frames.is_within(member.space, home) { member.space } else { home }
        });
        let cyclic = frames.is_within(to, member.id);
        let node = self.state.bodies.of(member.id);
        (node.carry, node.landed) = (carry, support.is_some() || (node.landed && carry > 0.0));
        if to != member.space && !cyclic {
            let event = self.pass_body(member.id, to);
            self.events.push(event);
        }
    }

    /// Gives a body to the world, for when its space is about to go.
    pub(crate) fn free_body(&mut self, id: FrameId) {
        let event = self.pass_body(id, FrameId::WORLD);
        self.state.pending_events.push(event);
    }

    /// Keeps its pose and its velocity in the world.
    fn pass_body(&mut self, id: FrameId, to: FrameId) -> Event {
        let (node, stage) = (self.state.bodies.of(id), &mut self.state.stage);
        let (frames, from) = (&stage.frames, stage.frames[id].parent);
        let moving = into_world(&frames[from], frames[id].relative.position, node.velocity);
        let start = frames[id].span.from.relative_to(frames[to].span.from);
        let end = frames[id].pose.relative_to(frames[to].pose);
        node.velocity = out_of_world(&frames[to], end.position, moving);
        node.rest = Default::default();
        stage.frames.place(id, to, Span { from: start, to: end }, stage.tick_rate);
        self.cache.index.follow(stage, id);
        Event::ChangedFrame { who: id.into(), from, to }
    }
}
