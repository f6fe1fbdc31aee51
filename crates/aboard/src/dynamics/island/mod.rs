//! Islands: all that touches, or may within the tick, whichever frames it lives in.
//!
//! Cargo that touches only its carrier and other cargo is an island in the carrier's coordinates. It is solved after
//! the carrier, which then takes the recoil. As soon as it touches anything else, the carrier joins its island.

mod gather;
mod level;
mod run;
mod sets;

pub(super) use self::level::Runner;
pub(super) use self::run::Results;
pub(super) use self::sets::Sets;
use super::contact::{Found, Manifold, Scope, Scratch, Search};
use super::member::{Progress, Who};
use super::roster::{Context, Roster};
use super::water::Hulls;
use crate::FrameId;
use crate::space::collision::Bounds;
use crate::space::tolerances::bodies::MARGIN;

/// Metres around a fast impact in which other bodies join its island, in case it sends something their way. Beyond
/// that they are scenery to it for the rest of the tick.
const RICOCHET_RANGE: f64 = 4.0;
/// What outweighs the other side of an impact by this is not sent anywhere by it.
const UNMOVED_RATIO: f64 = 20.0;

#[derive(Default)]
pub(super) struct Islands {
    /// The members that take part, in the order that they were found to.
    pub queue: Vec<usize>,
    searched: usize,
    sets: Sets,
    /// The manifolds of the start of the tick.
    pub found: Found,
    /// For each member, the lowest of its island.
    pub of: Vec<usize>,
    near: Vec<FrameId>,
}

impl Islands {
    pub fn clear(&mut self) {
        self.queue.clear();
        self.searched = 0;
        self.sets.clear();
        self.found.clear();
    }

    /// Makes a dormant member take part.
    pub fn wake(&mut self, roster: &mut Roster, index: usize) {
        if roster.members[index].progress == Progress::Dormant {
            roster.members[index].progress = Progress::Queued;
            self.queue.push(index);
        }
    }

    /// Finds the contacts of all who take part, and of all whom they bring in. Carriers below `level` have been solved.
    pub fn form(&mut self, cx: &Context, roster: &mut Roster, scratch: &mut Scratch, hulls: &mut Hulls, level: usize) {
        let mut felt = self.searched;
        while let Some(&index) = self.queue.get(self.searched) {
            for &index in &self.queue[felt..] {
                let member = &mut roster.members[index];
                member.body().into_iter().for_each(|id| member.feel(cx, hulls, id));
            }
            felt = self.queue.len();
            let first = self.found.manifolds.len();
            Search { cx: *cx, roster, scratch, scope: Scope::Level(level), now: 0.0 }
                .contacts_of(index, &mut self.found);
            roster.members[index].progress = Progress::Searched;
            self.searched += 1;
            for place in first..self.found.manifolds.len() {
                let meeting = &self.found.manifolds[place].meeting;
                self.connect(cx, roster, (meeting.body, meeting.other), meeting.frames[1], level);
                self.allow_for_ricochet(
                    &mut Search { cx: *cx, roster, scratch, scope: Scope::Level(level), now: 0.0 },
                    place,
                );
            }
            self.follow_ties(cx, roster, index, level);
            while let Some(approach) = self.found.approaches.pop() {
                roster.members[approach.body].is_near_something = true;
                self.connect(cx, roster, (approach.body, approach.other), approach.frame, level);
            }
        }
        self.of.clear();
        self.of.extend((0..roster.members.len()).map(|index| self.sets.find(index)));
    }

    /// Joins a body with those that joints tie it to. Its own cargo is solved after it, as if they only touched.
    fn follow_ties(&mut self, cx: &Context, roster: &mut Roster, index: usize, level: usize) {
        let Some(own) = roster.members[index].body().filter(|_| !roster.ties.all().is_empty()) else { return };
        for tie in roster.ties.of(own).collect::<Vec<_>>() {
            let far = usize::from(tie.bodies[0] == Some(own));
            let joint = &cx.state.stage.joints[tie.joint].joint;
            if tie.bodies[far].is_some_and(|other| cx.frames.is_within(other, own)) {
                continue;
            }
            let peer = tie.bodies[far].filter(|&other| !cx.frames.is_within(own, other));
            let peer = peer.and_then(|other| roster.enlist(cx, Who::Body(other)));
            let peer = peer.filter(|&other| roster.members[other].progress != Progress::Solved);
            self.connect(cx, roster, (index, peer), [joint.a, joint.b][far], level);
        }
    }

    /// Joins the two sides of a contact, and the carriers of each up to the one that they share.
    fn connect(
        &mut self,
        cx: &Context,
        roster: &mut Roster,
        (body, other): (usize, Option<usize>),
        frame: FrameId,
        level: usize,
    ) {
        self.wake(roster, body);
        let member = &roster.members[body];
        let mut carriers = [member.carrier, None];
        match other {
            Some(other) => {
                carriers[1] = roster.members[other].carrier;
                self.wake(roster, other);
                self.sets.join(body, other);
            }
            None => {
                carriers[1] = roster.carrier_of(cx.frames, frame).filter(|&id| cx.frames.is_within(member.home, id))
            }
        }
        while carriers[0] != carriers[1] {
            let depths = carriers.map(|carrier| carrier.map_or(0, |id| roster.level_of(cx.frames, id)));
            let deeper = usize::from(depths[1] > depths[0]);
            let unsolved = carriers[deeper].filter(|_| depths[deeper] > level);
            let Some(carrier) = unsolved.and_then(|id| roster.enlist(cx, Who::Body(id))) else { return };
            self.wake(roster, carrier);
            self.sets.join(body, carrier);
            carriers[deeper] = roster.members[carrier].carrier;
        }
    }

    /// Joins to the sides of a fast impact the bodies that it may send them into.
    fn allow_for_ricochet(&mut self, search: &mut Search, place: usize) {
        let (cx, roster) = (&{ search.cx }, &*search.roster);
        let manifold = &self.found.manifolds[place];
        let range =
            (closing_speed(manifold, roster, cx.dt) * cx.dt * (1.0 + manifold.meeting.restitution)).min(RICOCHET_RANGE);
        if range < 4.0 * MARGIN {
            return;
        }
        let lightest =
            manifold.sides().fold(f64::INFINITY, |least, (_, index, _)| roster.members[index].mass.amount.min(least));
        for (_, index, _) in manifold.sides() {
            let member = &search.roster.members[index];
            if member.body().is_none() || member.mass.amount > UNMOVED_RATIO * lightest {
                continue;
            }
            let (carrier, mut near) = (member.carrier, std::mem::take(&mut self.near));
            search.frames_in(member.home, &member.region(cx.dt).padded(range), member.frame, &mut near);
            for frame in near.drain(..) {
                let Some(id) = search.roster.carrier_of(cx.frames, frame) else { continue };
                if search.roster.carrier_of(cx.frames, cx.frames[id].parent) == carrier
                    && let Some(other) = search.roster.enlist(cx, Who::Body(id))
                {
                    self.wake(search.roster, other);
                    self.sets.join(index, other);
                }
            }
            self.near = near;
        }
    }
}

/// Roughly, the metres a second at which the sides of a manifold meet in this tick; zero if they do not.
fn closing_speed(manifold: &Manifold, roster: &Roster, dt: f64) -> f64 {
    let (meeting, point) = (&manifold.meeting, &manifold.points[0]);
    let leader = &roster.members[meeting.body];
    let mut velocity = (leader.motion.velocity + meeting.drift).at(point.positions[0] - leader.centre);
    match meeting.other.map(|other| &roster.members[other]) {
        Some(other) if other.home == leader.home => {
            velocity -= other.motion.velocity.at(point.positions[1] - other.centre)
        }
        // Its velocity is in other axes.
        Some(other) => velocity -= meeting.normal * other.motion.velocity.linear.length(),
        None => {}
    }
    let closing = -velocity.dot(meeting.normal);
    if closing * dt > manifold.gap() { closing } else { 0.0 }
}
