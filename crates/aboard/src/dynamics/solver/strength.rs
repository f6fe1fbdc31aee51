//! What gives way when scenery closes on a body from both sides.
//!
//! The largest frame that an island touches is taken for the room, and holds against anything. Scenery that moves
//! against it is only strong enough to take the whole island along. So a press sinks into a body that it has pinned,
//! and never drives it through the wall.

use super::Solver;
use super::constraint::SOFTNESS;
use super::converge::tolerance;
use crate::dynamics::contact::{Manifold, Search};
use crate::dynamics::roster::Context;
use crate::space::tolerances::bodies::{MARGIN, SUBSTEP_RATE};
use crate::{FrameId, Object};

/// Metres that scenery must sink into a body to be crushing it.
const CRUSH_DEPTH: f64 = 0.003;
/// A contact is as soft as usual under up to this many times its own mass. Under more it is stiffer, or it would sink.
const USUAL_LOAD: f64 = 10.0;

/// How many times its weight an island may put on one contact at rest.
const LEVERAGE: f64 = 3.0;
/// The island's heaviest body is as a room to those that it is this many times the size of.
const HULL_RATIO: f64 = 3.0;
/// Metres a second, in each substep, that scenery which is already deep in a body may push it by.
const LINGERING: f64 = 0.25;

/// Which contacts hold when not all can. They are solved in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rank {
    /// Between two members.
    Loose,
    /// With scenery that moves against the room.
    Yielding,
    Firm,
}

/// A member that scenery has pinned.
#[derive(Clone, Copy)]
pub(in crate::dynamics) struct Crush {
    pub member: usize,
    /// The frame that gives way, and the one that holds.
    pub crushers: [FrameId; 2],
    /// It sank deeper in this tick.
    pub closing: bool,
}

/// Metres across the largest of a frame and those above it that it moves with.
fn size(cx: &Context, frame: FrameId) -> f64 {
    let together = cx.frames.lineage(frame).take_while(|&id| cx.frames.move_together(id, frame));
    together
        .filter_map(|id| cx.state.stage.solids.of(id))
        .fold(0.0, |most, own| own.bounds.extents().length().max(most))
}

/// If a manifold's scenery moves against what holds firm, or a limb against its body: those two frames.
fn crushers(search: &Search, manifold: &Manifold, firmest: Option<FrameId>) -> Option<[FrameId; 2]> {
    let (frames, meeting) = (search.cx.frames, &manifold.meeting);
    let against = |frame: FrameId, firm: FrameId| (!frames.move_together(frame, firm)).then_some([frame, firm]);
    let limb = manifold
        .sides()
        .find_map(|(side, member, _)| against(meeting.frames[side], search.roster.members[member].frame?));
    limb.or_else(|| {
        let firmest = firmest.filter(|_| meeting.other.is_none())?;
        against(meeting.frames[1], firmest).or(has_crushed(search, manifold).then_some([meeting.frames[1], firmest]))
    })
}

/// Whether a manifold's scenery had already sunk into its body in the last tick.
fn has_crushed(search: &Search, manifold: &Manifold) -> bool {
    let body = || search.roster.members[manifold.meeting.body].body();
    manifold.gap() < -CRUSH_DEPTH
        && body().is_some_and(|id| search.cx.node(id).crusher == Some(manifold.meeting.frames[1]))
}

impl Solver {
    /// Puts the live constraints in order, and says how soft and how strong those from `first_new` on are.
    pub(super) fn rank(&mut self, search: &Search, island: &[usize], first_new: usize) {
        let members = &search.roster.members;
        let firmest = self.find_firmest(search, first_new);
        let known = if std::mem::replace(&mut self.firmest, firmest) == firmest { first_new } else { 0 };
        let (mut heaviest, mut mass, mut weight, mut fastest) = (island[0], 0.0, 0.0, 0.0);
        for &index in island {
            let member = &members[index];
            heaviest = if member.mass.amount > members[heaviest].mass.amount { index } else { heaviest };
            mass += member.mass.amount;
            weight += member.mass.amount * member.motion.acceleration.linear.length();
            fastest = member.motion.velocity.linear.length_squared().max(fastest);
        }
        let ratio_of = |index: usize| members[heaviest].mass.amount * members[index].motion.inverse_mass;
        self.mass_ratio = island.iter().fold(1.0, |most, &index| ratio_of(index).max(most));

        let ranks = &mut self.ranks;
        for (index, link) in self.links.iter_mut().enumerate().filter(|(_, link)| link.live) {
            if index < known {
                ranks[link.rank as usize].push(index);
                continue;
            }
            let (manifold, gives_way) =
                (&self.manifolds[index], crushers(search, &self.manifolds[index], self.firmest).is_some());
            let (constraint, meeting) = (&mut self.constraints[index], &manifold.meeting);
            let (leader, is_with_a_character) = (&members[meeting.body], manifold.is_with_a_character());
            let ratio = constraint.sides.iter().fold(1.0, |most, (_, member)| ratio_of(member).max(most));
            // Nothing would undo the sinking of a body into a character.
            let is_rigid = is_with_a_character || leader.footing.is_some();
            constraint.softness = if is_rigid { 0.0 } else { SOFTNESS * (USUAL_LOAD / ratio).min(1.0) };
            constraint.strength = f64::INFINITY;
            constraint.heaviest_load = LEVERAGE * weight / SUBSTEP_RATE;
            let is_hull =
                |other: usize| other == heaviest && members[other].outline.reach > HULL_RATIO * leader.outline.reach;
            link.rank = Rank::Loose;
            if gives_way || (meeting.other.is_none() && matches!(meeting.objects[1], Object::Character(_))) {
                let drift = meeting.drift.linear.length() + meeting.drift.angular.length() * leader.outline.reach;
                let has_pinned = link.first_gap < -MARGIN.min(leader.outline.bounds.extents().min_element() / 4.0);
                // A character never turns, so a limb that crushed one with all its might would spin its own body.
                let (mass, speed) = match meeting.other.map(|other| &members[other]) {
                    Some(other) if is_with_a_character => {
                        let speed = leader.motion.velocity.linear.distance(other.motion.velocity.linear);
                        (leader.mass.amount.min(other.mass.amount), speed)
                    }
                    _ => (mass, fastest.sqrt()),
                };
                constraint.strength =
                    if has_pinned { leader.mass.amount * LINGERING } else { 2.0 * mass * (speed + drift + 1.0) };
                link.rank = Rank::Yielding;
            } else if meeting.other.is_none_or(is_hull) {
                link.rank = Rank::Firm;
            }
            ranks[link.rank as usize].push(index);
            if constraint.restitution > 0.0 && index >= first_new {
                self.bouncy.push(index);
            }
        }
        let [_, yielding, firm] = &*ranks;
        for &index in firm.iter().filter(|_| !yielding.is_empty()) {
            self.constraints[index].softness = 0.0;
        }
        self.order.clear();
        ranks.iter_mut().for_each(|rank| self.order.append(rank));
        self.bouncy.retain(|&index| self.links[index].live);
        self.tolerance = tolerance(self.mass_ratio, self.order.len());
    }

    /// Among the firmest so far and the scenery of the manifolds from `first_new` on.
    fn find_firmest(&self, search: &Search, first_new: usize) -> Option<FrameId> {
        let (cx, new) = (&search.cx, self.manifolds[first_new..].iter());
        let scenery =
            new.filter(|it| it.meeting.other.is_none() && !it.is_with_a_character() && !has_crushed(search, it));
        self.firmest.into_iter().chain(scenery.map(|manifold| manifold.meeting.frames[1])).reduce(|firmest, frame| {
            let is_firmer = !cx.frames.move_together(firmest, frame) && size(cx, frame) > size(cx, firmest);
            if is_firmer { frame } else { firmest }
        })
    }

    /// After a run.
    pub fn crushes<'a>(&'a self, search: &'a Search) -> impl Iterator<Item = Crush> {
        self.order.iter().filter(|&&index| self.constraints[index].strength.is_finite()).filter_map(|&index| {
            let manifold = &self.manifolds[index];
            let is_crushing = manifold.loaded && manifold.gap() < -CRUSH_DEPTH && !manifold.is_with_a_character();
            let crushers = crushers(search, manifold, self.firmest).filter(|_| is_crushing)?;
            // A body's own limb crushes the other side.
            let is_own_limb = crushers[0] == manifold.meeting.frames[0];
            let member = manifold.meeting.other.filter(|_| is_own_limb).unwrap_or(manifold.meeting.body);
            Some(Crush { member, crushers, closing: manifold.gap() < self.links[index].first_gap })
        })
    }
}
