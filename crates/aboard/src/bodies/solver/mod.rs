//! Takes one island through a tick.
//!
//! Each substep is a "soft step" (Catto, *Solver2D*, 2024): forces, a warm start, a pass that also undoes overlaps, the
//! move, and a pass that takes that extra velocity back. Manifolds hold only near the courses that they were found for.
//! So before each move, whoever would leave its course has its contacts found again, and if need be the move is cut
//! short. That is the continuous collision: nothing goes where it has not looked.

mod constraint;
mod converge;
mod course;
mod friction;
mod lanes;
mod strength;

use glam::{DVec3, DVec4};

use self::constraint::{Constraint, Pass};
use self::converge::{Active, SETTLED};
pub(super) use self::strength::Crush;
use super::contact::{CachedContact, Found, Manifold, Search};
use super::member::Member;
use super::tolerances::substeps;
use crate::FrameId;
use crate::frame::Twist;

/// Searches at one instant, and the least share of a substep that a move takes. They bound the work of a tick.
const MAX_SEARCHES: usize = 3;
const LEAST_MOVE: f64 = 1.0 / 32.0;

/// A member's centre at some seconds into the tick.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub member: usize,
    pub seconds: f64,
    pub centre: DVec3,
}

/// What the solver keeps for each member.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The first of its constraints.
    first: Option<usize>,
    /// How many of them are with scenery.
    walls: u32,
    /// The convergence that last went through them.
    stamp: u64,
    /// Its velocity as the tick began, and the metres by which it has left that course.
    expected: Twist,
    strayed: f64,
}

/// What it keeps for each constraint.
#[derive(Clone, Copy)]
struct Link {
    /// The next constraint of each side.
    next: [Option<usize>; 2],
    stamp: u64,
    live: bool,
    /// Its least gap when it was found.
    first_gap: f64,
}

#[derive(Default)]
pub(super) struct Solver {
    /// Where members were when they had left their courses.
    pub bends: Vec<Bend>,
    /// Side by side.
    pub manifolds: Vec<Manifold>,
    constraints: Vec<Constraint>,
    links: Vec<Link>,
    /// By the place among the members.
    nodes: Vec<Node>,
    /// The live constraints, the firmest last; and those of them that bounce.
    order: Vec<usize>,
    bouncy: Vec<usize>,
    /// The scenery that gives way to no other.
    firmest: Option<FrameId>,
    /// There has been a blow in this substep.
    struck: bool,
    stamp: u64,
    active: Vec<Active>,
    firm: Vec<usize>,
    due: Vec<usize>,
    found: Found,
    cached: Vec<CachedContact>,
}

impl Solver {
    /// Moves the members of an island, whose `manifolds` are those of the start of the tick, and leaves in them what
    /// they bore.
    pub fn run(&mut self, search: &mut Search, island: &[usize]) {
        let count = substeps(search.cx.dt);
        let seconds = search.cx.dt / f64::from(count);
        self.begin(search, island);
        for substep in 0..count {
            search.now = f64::from(substep) * seconds;
            self.substep(search, island, seconds);
        }
        let members = &mut search.roster.members;
        for &index in &self.order {
            self.constraints[index].conclude_substep(members);
            self.constraints[index].report(&mut self.manifolds[index]);
        }
        for &index in island {
            let member = &mut members[index];
            member.catch_up(search.cx.dt - member.course.since);
        }
    }

    fn begin(&mut self, search: &mut Search, island: &[usize]) {
        let members = &mut search.roster.members;
        self.constraints.clear();
        self.links.clear();
        self.nodes.resize(members.len(), Node::default());
        for &index in island {
            self.nodes[index] = Node { expected: members[index].motion.velocity, ..Node::default() };
        }
        for index in 0..self.manifolds.len() {
            self.constrain(members, index, 0.0);
        }
        self.rank(search, island);
    }

    /// Makes the constraint of the next manifold.
    fn constrain(&mut self, members: &mut [Member], index: usize, now: f64) {
        let manifold = &self.manifolds[index];
        let mut next = [None; 2];
        for (side, member, normal) in manifold.sides() {
            next[side] = self.nodes[member].first.replace(index);
            if side == 1 || manifold.meeting.other.is_none() {
                members[member].stop_advancing(-normal);
            }
        }
        self.links.push(Link { next, stamp: 0, live: true, first_gap: manifold.gap() });
        self.constraints.push(Constraint::new(manifold, members, now));
    }

    fn next_of(&self, constraint: usize, member: usize) -> Option<usize> {
        self.links[constraint].next[usize::from(self.constraints[constraint].sides.body != member)]
    }

    fn substep(&mut self, search: &mut Search, island: &[usize], seconds: f64) {
        let members = &mut search.roster.members;
        for &index in island {
            let motion = &mut members[index].motion;
            motion.velocity.linear += motion.acceleration.linear * seconds;
            motion.velocity.angular += motion.acceleration.angular * seconds;
        }
        for &index in &self.order {
            if search.now > 0.0 {
                self.constraints[index].conclude_substep(members);
            }
            self.constraints[index].warm_start(members);
        }
        self.struck = false;

        let end = search.now + seconds;
        let mut pass = Pass { now: search.now, closing_rate: 0.0, substep_rate: 1.0 / seconds, relaxing: false };
        let (mut left, mut searches, mut moved) = (seconds, 0, false);
        while left > 0.0 {
            pass.now = search.now;
            pass.closing_rate = 1.0 / left;
            self.solve(&mut search.roster.members, island, &pass, std::mem::take(&mut moved));
            let safe = self.list_due(search, island, left);
            if !self.due.is_empty() && searches < MAX_SEARCHES {
                self.search_again(search, island);
                searches += 1;
                continue;
            }
            let part = safe.max(LEAST_MOVE * seconds);
            let part = if part < left - LEAST_MOVE * seconds / 2.0 { part } else { left };
            move_members(&mut search.roster.members, island, part, seconds);
            left -= part;
            search.now = end - left;
            searches = 0;
            moved = true;
        }
        let members = &mut search.roster.members;
        let relaxing = Pass { now: end, closing_rate: 1.0 / seconds, relaxing: true, ..pass };
        self.solve(members, island, &relaxing, true);
        self.bounce(members, &relaxing);
    }

    /// One pass over all the contacts, and more over those that need it.
    fn solve(&mut self, members: &mut [Member], island: &[usize], pass: &Pass, moved: bool) {
        if !pass.relaxing {
            island.iter().for_each(|&index| members[index].motion.loaded = false);
        }
        for &index in &self.order {
            let constraint = &mut self.constraints[index];
            if moved {
                constraint.measure_gaps(members, pass.now);
            }
            let (change, struck) = constraint.solve(members, pass);
            self.struck |= struck;
            if change > SETTLED {
                self.active.push(Active::new(index, change));
            }
            if !pass.relaxing && constraint.impulse != DVec4::ZERO {
                constraint.sides.iter().for_each(|(_, member)| members[member].motion.loaded = true);
            }
        }
        if !self.active.is_empty() {
            self.converge(members, pass);
        }
    }

    fn bounce(&mut self, members: &mut [Member], pass: &Pass) {
        if !self.struck {
            return;
        }
        for &index in &self.bouncy {
            if self.constraints[index].bounce(members) {
                self.active.push(Active::new(index, f64::MAX));
            }
        }
        if !self.active.is_empty() {
            self.converge(members, pass);
        }
    }
}

/// Moves them for `part` of a substep. One that nothing bears on follows its parabola exactly.
fn move_members(members: &mut [Member], island: &[usize], part: f64, substep: f64) {
    for &index in island {
        let motion = &mut members[index].motion;
        let lead = if motion.loaded { 0.0 } else { substep / 2.0 };
        motion.moved.linear += (motion.velocity.linear - motion.acceleration.linear * lead) * part;
        motion.moved.angular += (motion.velocity.angular - motion.acceleration.angular * lead) * part;
    }
}
