//! Which bodies the joints tie together in a tick, and writing back what the joints bore.

use super::Dynamics;
use super::island::Results;
use super::roster::{Context, Roster};
use crate::space::frame::Frames;
use crate::space::joint::JointImpulses;
use crate::{Event, FrameId, Joint, JointId};

/// Metres by which a rope may be longer than its winch has wound it.
const WOUND: f64 = 1e-4;

/// A joint that has something to move.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub joint: JointId,
    /// The simulated body that each end is, or is on.
    pub bodies: [Option<FrameId>; 2],
}

#[derive(Clone, Default)]
pub(super) struct Ties {
    ties: Vec<Tie>,
    /// Each body with the places of its ties, in order.
    by_body: Vec<(FrameId, usize)>,
    /// The pairs of bodies that do not collide, the lower first, in order.
    apart: Vec<[FrameId; 2]>,
}

/// What a joint has been through in a tick.
#[derive(Clone, Copy)]
pub(super) struct Strain {
    pub joint: JointId,
    /// The place among the members of one of its bodies.
    pub member: usize,
    pub impulses: JointImpulses,
    /// See [`crate::JointRef::position`].
    pub position: f64,
    /// Newtons.
    pub force: f64,
    pub is_broken: bool,
}

impl Ties {
    pub fn all(&self) -> &[Tie] {
        &self.ties
    }

    pub fn of(&self, body: FrameId) -> impl Iterator<Item = Tie> {
        let from_first = &self.by_body[self.by_body.partition_point(|it| it.0 < body)..];
        from_first.iter().take_while(move |it| it.0 == body).map(|it| self.ties[it.1])
    }

    #[inline]
    pub fn keep_apart(&self, one: FrameId, other: FrameId) -> bool {
        !self.apart.is_empty() && self.apart.binary_search(&[one.min(other), one.max(other)]).is_ok()
    }
}

impl Roster {
    pub fn list_ties(&mut self, cx: &Context) {
        let mut listed = std::mem::take(&mut self.ties);
        listed.ties.clear();
        listed.by_body.clear();
        listed.apart.clear();
        for (joint, node) in cx.state.stage.joints.iter() {
            let ends = [node.joint.a, node.joint.b];
            if !node.joint.collide && ends.iter().all(|&end| cx.frames[end].is_dynamic()) {
                listed.apart.push([ends[0].min(ends[1]), ends[0].max(ends[1])]);
            }
            let bodies = ends.map(|end| self.carrier_of(cx.frames, end));
            if bodies[0] != bodies[1] {
                listed.by_body.extend(bodies.into_iter().flatten().map(|body| (body, listed.ties.len())));
                listed.ties.push(Tie { joint, bodies });
            }
        }
        listed.by_body.sort_unstable();
        listed.apart.sort_unstable();
        self.ties = listed;
    }
}

impl super::Bodies {
    /// Wakes the bodies that a joint's frames are, or are on.
    pub fn wake_ends(&mut self, frames: &Frames, joint: &Joint) {
        for end in [joint.a, joint.b].into_iter().filter(|&end| frames.nodes.get(end).is_some()) {
            let body = self.carriers(frames, end).next();
            if let Some(node) = body.and_then(|body| self.nodes.get_mut(&body)) {
                node.rest = Default::default();
            }
        }
    }
}

impl Dynamics<'_> {
    /// Before the bodies' outcomes are stored. Returns the joints that broke.
    pub(super) fn store_strains(&mut self, roster: &Roster, results: &mut Results) -> Vec<Joint> {
        let (stage, mut broken) = (&mut *self.scene.stage, Vec::new());
        results.strains.sort_unstable_by_key(|strain| strain.joint);
        for strain in &results.strains {
            let (member, dt) = (&roster.members[strain.member], 1.0 / stage.tick_rate);
            let was_asleep = member.body().is_some_and(|id| self.bodies.nodes[&id].rest.is_asleep());
            let Some(node) = stage.joints.get_mut(strain.joint) else { continue };
            let (length, wanted) = (node.joint.length.unwrap_or(0.0), node.winding(dt) * dt);
            // A winch that has stalled takes in only the slack.
            let wound = wanted.max((strain.position - length - WOUND).min(0.0));
            let wound = if wound < 0.0 && wound > wanted { (wound + WOUND).min(0.0) } else { wound };
            // As with contacts, a sleeper that was tried and slept on keeps what it had.
            if !(was_asleep && member.outcome.rest.is_asleep()) {
                node.impulses = strain.impulses;
                node.force = strain.force;
            }
            node.joint.length.iter_mut().for_each(|length| *length = (*length + wound).max(0.0));
            if strain.is_broken {
                let Joint { a, b, .. } = node.joint;
                broken.extend(stage.joints.remove(strain.joint).map(|node| node.joint));
                self.events.push(Event::JointBroke { joint: strain.joint, a, b, force: strain.force });
            }
            if strain.is_broken || wound != 0.0 {
                stage.record_thing(strain.joint);
            }
        }
        broken
    }
}
