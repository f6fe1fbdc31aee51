//! What gives way when scenery closes on a body from both sides.
//!
//! The largest frame that an island touches is taken for the room, and holds against anything. Scenery that moves
//! against it is only strong enough to take the whole island along. So a press sinks into a body that it has pinned,
//! and never drives it through the wall.

use super::Solver;
use super::constraint::SOFTNESS;
use crate::FrameId;
use crate::bodies::contact::{Manifold, Search};
use crate::bodies::roster::Context;

/// Metres that scenery must sink into a body to be crushing it.
const CRUSH_DEPTH: f64 = 0.003;
/// A contact is as soft as usual under up to this many times its own mass. Under more it is stiffer, or it would sink.
const USUAL_LOAD: f64 = 10.0;

/// A member that scenery has pinned.
#[derive(Clone, Copy)]
pub(in crate::bodies) struct Crush {
    pub member: usize,
    /// The frame that gives way, and the one that holds.
    pub jaws: [FrameId; 2],
    /// It sank deeper in this tick.
    pub closing: bool,
}

/// Metres across the largest of a frame and those above it that it moves with.
fn size(cx: &Context, frame: FrameId) -> f64 {
    let together = cx.frames.lineage(frame).take_while(|&id| cx.frames.move_together(id, frame));
    together.filter_map(|id| cx.state.stage.solids.of(id)).fold(0.0, |most, own| own.bounds.extents().length().max(most))
}

impl Solver {
    /// Puts the live constraints in order, and says how soft and how strong each is.
    pub(super) fn rank(&mut self, search: &Search, island: &[usize]) {
        let (cx, members) = (&search.cx, &search.roster.members);
        let live = || (0..self.links.len()).filter(|&index| self.links[index].live);
        let mut firmest = None::<FrameId>;
        for manifold in live().map(|index| &self.manifolds[index]) {
            let frame = manifold.meeting.frames[1];
            let is_firmer = |known: FrameId| !cx.frames.move_together(known, frame) && size(cx, frame) > size(cx, known);
            if manifold.meeting.other.is_none() && !manifold.is_with_a_character() && firmest.is_none_or(is_firmer) {
                firmest = Some(frame);
            }
        }
        self.firmest = firmest;

        let (mut heaviest, mut mass, mut fastest) = (0.0, 0.0, 0.0);
        for &index in island {
            let member = &members[index];
            heaviest = member.mass.amount.max(heaviest);
            mass += member.mass.amount;
            fastest = member.motion.velocity.linear.length_squared().max(fastest);
            self.nodes[index].walls = 0;
        }
        self.order.clear();
        self.bouncy.clear();
        self.firm.clear();
        let mut yielding = Vec::new();
        for index in 0..self.links.len() {
            if !self.links[index].live {
                continue;
            }
            let (manifold, gives_way) = (&self.manifolds[index], self.jaws(search, &self.manifolds[index]).is_some());
            let (constraint, meeting) = (&mut self.constraints[index], &manifold.meeting);
            let lightest = constraint.sides.iter().fold(0.0, |most, (_, it)| members[it].motion.inverse_mass.max(most));
            constraint.softness = SOFTNESS * (USUAL_LOAD / (heaviest * lightest)).min(1.0);
            if manifold.is_with_a_character() || members[meeting.body].footing.is_some() {
                // Nothing would undo its sinking.
                constraint.softness = 0.0;
            }
            constraint.strength = f64::INFINITY;
            if gives_way || (meeting.other.is_none() && matches!(meeting.objects[1], crate::Object::Character(_))) {
                let reach = members[meeting.body].outline.reach;
                let drift = meeting.drift.linear.length() + meeting.drift.angular.length() * reach;
                constraint.strength = 2.0 * mass * (fastest.sqrt() + drift + 1.0);
                yielding.push(index);
            } else if meeting.other.is_none() {
                self.nodes[meeting.body].walls += 1;
                self.firm.push(index);
            } else {
                self.order.push(index);
            }
            if constraint.restitution > 0.0 {
                self.bouncy.push(index);
            }
        }
        self.order.append(&mut yielding);
        self.order.append(&mut self.firm);
    }

    /// If a manifold's scenery moves against what holds firm, or a limb against its body: those two frames.
    fn jaws(&self, search: &Search, manifold: &Manifold) -> Option<[FrameId; 2]> {
        let (frames, meeting) = (search.cx.frames, &manifold.meeting);
        let against = |frame: FrameId, firm: FrameId| (!frames.move_together(frame, firm)).then_some([frame, firm]);
        let limb = manifold.sides().find_map(|(side, member, _)| against(meeting.frames[side], search.roster.members[member].frame?));
        limb.or_else(|| against(meeting.frames[1], self.firmest.filter(|_| meeting.other.is_none())?))
    }

    /// After a run.
    pub fn crushes<'a>(&'a self, search: &'a Search) -> impl Iterator<Item = Crush> {
        self.order.iter().filter(|&&index| self.constraints[index].strength.is_finite()).filter_map(|&index| {
            let manifold = &self.manifolds[index];
            let is_crushing = manifold.loaded && manifold.gap() < -CRUSH_DEPTH && !manifold.is_with_a_character();
            let jaws = self.jaws(search, manifold).filter(|_| is_crushing)?;
            // A body's own limb crushes the other side.
            let is_own_limb = jaws[0] == manifold.meeting.frames[0];
            let member = manifold.meeting.other.filter(|_| is_own_limb).unwrap_or(manifold.meeting.body);
            Some(Crush { member, jaws, closing: manifold.gap() < self.links[index].first_gap })
        })
    }
}
