//! Finds what the bodies of a space touch in a tick, or would touch before it ends.

use aboard_math::Pose;
use glam::DVec3;

use super::Bodies;
use super::convex::{Convex, Manifold, Polyhedra};
use super::member::{Member, Progress};
use super::patch::{Meeting, Party, Patch, Touches};
use super::riders::Bystander;
use super::space::span_within;
use super::tick::Members;
use crate::collision::{Aabb, Bounds, Corridor, Part, SolidNode, swept_bounds};
use crate::frame::{Moment, Span};
use crate::world::Scene;
use crate::{FrameId, Object, SolidId};

/// Metres within which two pieces are given to the solver, on top of what they may move by.
pub(super) const MARGIN: f64 = 0.02;
/// The cosine of the steepest angle at which a one-way solid, or a character's head, is come down on.
const FROM_ABOVE: f64 = 0.7;

#[derive(Default)]
pub(super) struct Scratch {
    pub polyhedra: Polyhedra,
    touches: Touches,
    manifold: Manifold,
    frames: Vec<FrameId>,
    parts: Vec<(SolidId, Part)>,
}

pub(super) struct Search<'a> {
    pub scene: Scene<'a>,
    pub bodies: &'a Bodies,
    pub members: &'a Members,
    pub bystanders: &'a [Bystander],
    pub scratch: &'a mut Scratch,
    pub patches: &'a mut Vec<Patch>,
}

/// A body's tick as another frame sees it.
struct Approach {
    /// The body's poses in that frame.
    span: Span,
    /// That frame's pose in the space, as the tick starts.
    frame: Pose,
    /// Radians.
    turn: f64,
    margin: f64,
}

/// The tick of a part of the body, in that frame.
struct Course {
    corridor: Corridor,
    /// Metres that turning may move it by.
    swing: f64,
    margin: f64,
}

impl Approach {
    fn course(&self, bounds: &Aabb) -> Course {
        let Span { from, to } = self.span;
        let swing = self.turn * bounds.half_extents().length();
        let (margin, travel) = (self.margin + swing, to.point(bounds.center()) - from.point(bounds.center()));
        Course { corridor: Corridor { start: bounds.placed(&from).padded(margin), travel }, swing, margin }
    }
}

impl Search<'_> {
    /// Adds the patches of a member, but for those with peers that were searched before it.
    pub fn all_of(&mut self, body: usize) {
        self.among_frames(body, |_, _| true);
        let member = &self.members[body];
        let region = self.region(member);
        for bystander in Bystander::near(self.bystanders, &region) {
            if !self.scene.stage.frames.is_within(bystander.frame, member.id) {
                self.meet_character(body, bystander);
            }
        }
        self.scratch.touches.drain_into(self.patches);
    }

    /// Whether something that moves in its space, and is not a peer that would wake it, comes up to a sleeper.
    pub fn is_approached(&mut self, body: usize) -> bool {
        let before = self.patches.len();
        self.among_frames(body, |party, span| matches!(party, Party::Moving(_)) && span.from != span.to);
        self.scratch.touches.drain_into(self.patches);
        self.patches.drain(before..).count() > 0
    }

    fn region(&self, member: &Member) -> Aabb {
        swept_bounds(&self.scene.stage.frames[member.id], &member.build.bounds.padded(self.margin(member)))
    }

    fn margin(&self, member: &Member) -> f64 {
        MARGIN + member.acceleration.length() / (self.scene.stage.tick_rate * self.scene.stage.tick_rate)
    }

    fn among_frames(&mut self, body: usize, wanted: impl Fn(Party, Span) -> bool) {
        let (stage, members) = (self.scene.stage, self.members);
        let (member, mut near) = (&members[body], std::mem::take(&mut self.scratch.frames));
        let region = self.region(member);
        self.scene.index.visit_frames(stage, Moment::END, |bounds| bounds.overlaps(&region), |frame| near.push(frame));
        near.sort_unstable();
        for frame in near.drain(..).filter(|&frame| !stage.frames.is_within(frame, member.id)) {
            match self.party(member, frame) {
                party if !wanted(party, span_within(&stage.frames, frame, member.space)) => {}
                Party::Peer(peer) if members[peer].progress == Progress::Searched => {}
                // The same one of a pair always leads, since it keeps their footholds.
                Party::Peer(peer) if peer < body => self.meet_solids(peer, member.id, Party::Peer(body)),
                party => self.meet_solids(body, frame, party),
            }
        }
        self.scratch.frames = near;
    }

    fn party(&self, member: &Member, frame: FrameId) -> Party {
        let frames = &self.scene.stage.frames;
        let Some(index) = self.members.stranger(self.bodies, frames, member, frame) else {
            let carrier = self.bodies.carriers(frames, frame).next().filter(|&id| !frames.is_within(member.space, id));
            let yields = carrier.is_some_and(|id| self.members.is_lighter_puppet(id, member));
            return if yields { Party::Yielding(frame) } else { self.scenery(member, frame) };
        };
        let other = &self.members[index];
        if other.id == frame && other.space == member.space {
            Party::Peer(index)
        } else if (other.own_mass(), other.id) > (member.own_mass(), member.id) {
            Party::Moving(frame)
        } else {
            Party::Yielding(frame)
        }
    }

    fn scenery(&self, member: &Member, frame: FrameId) -> Party {
        if self.scene.stage.frames.move_together(frame, member.space) { Party::Still } else { Party::Moving(frame) }
    }

    fn approach(&self, member: &Member, frame: FrameId) -> Approach {
        let other = span_within(&self.scene.stage.frames, frame, member.space);
        let span = Span { from: member.start, to: member.end() }.relative_to(other);
        let turn = 2.0 * (span.to.rotation * span.from.rotation.conjugate()).xyz().length();
        Approach { span, frame: other.from, turn, margin: self.margin(member) }
    }

    fn meet_solids(&mut self, body: usize, frame: FrameId, party: Party) {
        let (solids, member) = (&*self.scene.stage.solids, &self.members[body]);
        let (Some(theirs), approach) = (solids.of(frame), self.approach(member, frame)) else { return };
        let whole = approach.course(&member.build.bounds).corridor;
        if theirs.near(|bounds| whole.touches(bounds)).next().is_none() {
            return;
        }
        let peer = if let Party::Peer(peer) = party { &self.members[peer].settings } else { &member.settings };
        let mask = if matches!(party, Party::Peer(_)) { peer.mask } else { crate::Layers::ALL };
        let friction = member.settings.friction.midpoint(peer.friction);
        let restitution = member.settings.restitution.max(peer.restitution);
        let belt = |node: &SolidNode, pose: Pose| pose.vector(node.pose.vector(node.solid.surface_velocity));

        let mut parts = std::mem::take(&mut self.scratch.parts);
        for piece in member.build.pieces.iter().filter(|piece| solids.nodes[piece.solid].solid.layers.meets(mask)) {
            let (course, own) = (approach.course(&piece.bounds), &solids.nodes[piece.solid]);
            let near = theirs.near(|bounds| course.corridor.touches(bounds));
            for id in near.filter(|&id| solids.nodes[id].solid.layers.meets(member.settings.mask)) {
                solids.nodes[id].parts_along(&course.corridor, |part| {
                    parts.push((id, part));
                    1.0
                });
            }
            parts.sort_unstable();
            parts.dedup();
            for (id, part) in parts.drain(..) {
                let (node, primitive) = (&solids.nodes[id], solids.nodes[id].primitive(part));
                if course.corridor.touches(&primitive.bounds())
                    && let Some(other) = Convex::new(&primitive, &mut self.scratch.polyhedra)
                {
                    let (object, friction) = (node.object(id), friction * node.solid.grip * own.solid.grip);
                    let belt = belt(node, approach.frame) - belt(own, member.start);
                    let meeting =
                        Meeting { body, party, object, frame, normal: DVec3::ZERO, friction, restitution, belt };
                    let only_from = node.solid.one_way.then(|| node.pose.vector(DVec3::Y));
                    self.meet(meeting, (&piece.shape, &other), (&approach, &course), only_from);
                }
            }
        }
        self.scratch.parts = parts;
    }

    /// A character stops a body that is no heavier. A heavier one pushes it along, until it has nowhere to go.
    fn meet_character(&mut self, body: usize, who: &Bystander) {
        let (member, object, frame) = (&self.members[body], Object::from(who.id), who.frame);
        let leant_on =
            self.bodies.nodes.get(&member.id).is_some_and(|node| node.footholds.iter().any(|it| it.object == object));
        let firm = member.own_mass() <= who.mass || who.crushed || leant_on;
        let capsule = Convex::new(&who.capsule, &mut self.scratch.polyhedra);
        let Some(capsule) =
            capsule.filter(|_| who.layers.meets(member.settings.mask) && (firm || who.stands.is_some()))
        else {
            return;
        };
        let (approach, party, restitution) =
            (self.approach(member, frame), self.scenery(member, frame), member.settings.restitution);
        let meeting =
            Meeting { body, party, object, frame, normal: DVec3::ZERO, friction: 0.0, restitution, belt: DVec3::ZERO };
        let bounds = who.capsule.bounds();
        for piece in
            member.build.pieces.iter().filter(|it| self.scene.stage.solids.nodes[it.solid].solid.layers.meets(who.mask))
        {
            let course = approach.course(&piece.bounds);
            if course.corridor.touches(&bounds) {
                self.meet(meeting, (&piece.shape, &capsule), (&approach, &course), who.stands.filter(|_| !firm));
            }
        }
    }

    /// Notes where two pieces touch: now, or else where the body's course first brings them together, so that nothing
    /// is too fast to be stopped and nothing is stopped by what it only passes.
    fn meet(
        &mut self,
        meeting: Meeting,
        (own, other): (&Convex, &Convex),
        path: (&Approach, &Course),
        only_from: Option<DVec3>,
    ) {
        let ((approach, course), Scratch { manifold, touches, .. }) = (path, &mut *self.scratch);
        let (own, travel) = (own.placed(approach.span.from), course.corridor.travel);
        let mut ahead = DVec3::ZERO;
        let touch = if matches!(meeting.party, Party::Peer(_)) { Convex::touch } else { Convex::rest_on };
        if !touch(&own, other, course.margin, manifold) {
            let fast = travel.length() > MARGIN;
            let Some(share) = fast.then(|| own.cast(travel, other, course.swing + 1e-3)).flatten() else { return };
            ahead = travel * share;
            if !touch(&own.placed(Pose::at(ahead)), other, course.margin, manifold) {
                return;
            }
        }
        let normal = other.flush(-own.pose.vector(manifold.local_n1));
        let points = manifold
            .points
            .iter()
            .map(|point| (approach.frame.point(own.pose.point(point.local_p1)), point.dist - ahead.dot(normal)));
        let sunk = || points.clone().any(|(_, gap)| gap < -2.0 * MARGIN);
        if only_from.is_none_or(|above| normal.dot(above) > FROM_ABOVE && !sunk()) {
            let reach = course.margin + (-travel.dot(normal)).max(0.0);
            let meeting = Meeting { normal: approach.frame.vector(normal), ..meeting };
            touches.add(
                meeting,
                own.placed(approach.frame),
                other.placed(approach.frame),
                points.filter(|it| it.1 <= reach),
            );
        }
    }
}
