//! Takes one island through a tick.
//!
//! Each substep is a "soft step" (Catto, *Solver2D*, 2024): forces, a warm start, a pass that also undoes overlaps, the
//! move, and a pass that takes that extra velocity back. Manifolds hold only near the courses that they were found for.
//! So before each move, whoever would leave its course has its contacts found again, and if need be the move is cut
//! short. That is the continuous collision: nothing goes where it has not looked.

mod constraint;
mod converge;
mod course;
mod direct;
mod friction;
mod joint;
mod joints;
mod lanes;
mod rows;
mod strength;

use glam::{DVec3, DVec4};

use self::constraint::{Constraint, Pass};
use self::converge::Active;
pub(super) use self::joint::JointConstraint;
pub(super) use self::joints::Joints;
pub(super) use self::strength::Crush;
use self::strength::Rank;
use super::contact::{CachedContact, Found, Manifold, Search};
use super::member::Member;
use crate::FrameId;
use crate::space::frame::Twist;
use crate::space::tolerances::bodies::substeps;

/// Searches at one instant, and the least share of a substep that a move takes. They bound the work of a tick.
const MAX_SEARCHES: usize = 3;
const LEAST_MOVE: f64 = 1.0 / 32.0;

/// Metres a second at which an overlap is undone, at most. Those speeds add up along a chain, so it is less in an island
/// with more than a few overlaps of so many metres.
const DEPENETRATION_SPEED: f64 = 2.0;
const FEW_DEEP: f64 = 4.0;
const DEEP: f64 = 0.1;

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
    /// The convergence that last went through them.
    stamp: u64,
    /// Its velocity as the tick began, and the metres by which it has left that course.
    expected: Twist,
    strayed: f64,
    /// Its velocity in this substep before any contact.
    before: Twist,
}

/// What it keeps for each constraint.
#[derive(Clone, Copy)]
struct Link {
    /// The next constraint of each side.
    next: [Option<usize>; 2],
    stamp: u64,
    live: bool,
    rank: Rank,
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
    pub joints: Joints,
    links: Vec<Link>,
    /// By the place among the members.
    nodes: Vec<Node>,
    /// The live constraints, the firmest last; and those of them that bounce.
    order: Vec<usize>,
    bouncy: Vec<usize>,
    /// The scenery that gives way to no other.
    firmest: Option<FrameId>,
    /// Of the island's heaviest member to its lightest.
    mass_ratio: f64,
    /// Metres a second of change below which a contact has settled.
    tolerance: f64,
    depenetration_speed: f64,
    /// There has been a blow in this substep.
    struck: bool,
    stamp: u64,
    active: Vec<Active>,
    firm: Vec<usize>,
    ranks: [Vec<usize>; 3],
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
        if !self.joints.is_empty() {
            self.joints.begin(&search.cx, &mut search.roster.members, seconds);
        }
        self.begin(search, island);
        for substep in 0..count {
            search.now = f64::from(substep) * seconds;
            self.substep(search, island, seconds);
        }
        let members = &mut search.roster.members;
        for &index in &self.order {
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
        self.stop_advances(members, 0);
        for index in 0..self.manifolds.len() {
            self.constrain(members, index, 0.0);
        }
        let deep = self.links.iter().filter(|link| link.first_gap < -DEEP).count();
        self.depenetration_speed = DEPENETRATION_SPEED / (deep as f64 / FEW_DEEP).max(1.0).sqrt();
        self.bouncy.clear();
        self.firmest = None;
        self.struck = false;
        self.rank(search, island, 0);
    }

    /// Of the characters and crates in the manifolds from `first` on.
    fn stop_advances(&self, members: &mut [Member], first: usize) {
        for manifold in &self.manifolds[first..] {
            let met = manifold.sides().filter(|&(side, ..)| side == 1 || manifold.meeting.other.is_none());
            met.for_each(|(_, member, normal)| members[member].stop_advancing(-normal));
        }
    }

    /// Makes the constraint of the next manifold.
    fn constrain(&mut self, members: &mut [Member], index: usize, now: f64) {
        let manifold = &self.manifolds[index];
        let mut next = [None; 2];
        for (side, member, _) in manifold.sides() {
            next[side] = self.nodes[member].first.replace(index);
        }
        self.links.push(Link { next, stamp: 0, live: true, rank: Rank::Loose, first_gap: manifold.gap() });
        self.constraints.push(Constraint::new(manifold, members, now));
    }

    fn next_of(&self, constraint: usize, member: usize) -> Option<usize> {
        self.links[constraint].next[usize::from(self.constraints[constraint].sides.body != member)]
    }

    fn substep(&mut self, search: &mut Search, island: &[usize], seconds: f64) {
        if std::mem::take(&mut self.struck) {
            // A blow has sent someone a new way, on which the planes of the old would stop it where there is nothing.
            self.list_due(search, island, seconds);
            if !self.due.is_empty() {
                self.search_again(search, island);
            }
        }
        let members = &mut search.roster.members;
        for &index in island {
            let motion = &mut members[index].motion;
            motion.velocity.linear += motion.acceleration.linear * seconds;
            motion.velocity.angular += motion.acceleration.angular * seconds;
            self.nodes[index].before = motion.velocity;
        }
        self.order.iter().for_each(|&index| self.constraints[index].warm_start(members));

        self.joints.warm_start(members);
        self.joints.solve(members, false);
        let end = search.now + seconds;
        let (rate, tolerance) = (1.0 / seconds, self.tolerance);
        let mut pass = Pass {
            now: search.now,
            closing_rate: rate,
            substep_rate: rate,
            relaxing: false,
            tolerance,
            depenetration_speed: self.depenetration_speed,
        };
        let (mut left, mut searches) = (seconds, 0);
        self.solve(&mut search.roster.members, island, &pass);
        loop {
            let safe = self.list_due(search, island, left);
            if !self.due.is_empty() && searches < MAX_SEARCHES {
                let first_new = self.search_again(search, island);
                self.solve_new(&mut search.roster.members, first_new, &pass);
                searches += 1;
                continue;
            }
            let part = safe.max(LEAST_MOVE * seconds);
            let part = if part < left - LEAST_MOVE * seconds / 2.0 { part } else { left };
            move_members(&mut search.roster.members, island, part, seconds);
            left -= part;
            if left <= 0.0 {
                break;
            }
            // The velocities still hold for all of the substep, as far as the present contacts go.
            search.now = end - left;
            pass.now = search.now;
            pass.closing_rate = 1.0 / left;
            searches = 0;
            self.order.iter().for_each(|&index| self.constraints[index].measure_gaps(&search.roster.members, pass.now));
        }
        let members = &mut search.roster.members;
        if !self.joints.is_empty() {
            self.joints.measure(&search.cx, members, end, seconds);
            self.joints.solve(members, true);
        }
        let relaxing = Pass { now: end, closing_rate: rate, relaxing: true, ..pass };
        self.solve(members, island, &relaxing);
        self.bounce(members, island, &relaxing);
        if !self.joints.is_empty() {
            self.joints.conclude_substep(&search.cx, members, end, seconds);
        }
        self.order.iter().for_each(|&index| self.constraints[index].conclude_substep(members));
    }

    /// One pass over all the contacts, and more over those that need it.
    fn solve(&mut self, members: &mut [Member], island: &[usize], pass: &Pass) {
        if !pass.relaxing {
            island.iter().for_each(|&index| members[index].motion.loaded = false);
            self.joints.mark_loaded(members);
        }
        for &index in &self.order {
            let constraint = &mut self.constraints[index];
            if pass.relaxing {
                constraint.measure_gaps(members, pass.now);
            }
            let (change, struck) = constraint.solve(members, pass);
            self.struck |= struck;
            if change > pass.tolerance {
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

    /// Solves the constraints from `first` on, which a search has just added.
    fn solve_new(&mut self, members: &mut [Member], first: usize, pass: &Pass) {
        for index in first..self.constraints.len() {
            let (change, struck) = self.constraints[index].solve(members, pass);
            self.struck |= struck;
            if change > 0.0 {
                self.constraints[index].sides.iter().for_each(|(_, member)| members[member].motion.loaded = true);
                self.active.push(Active::new(index, change));
            }
        }
        if !self.active.is_empty() {
            self.converge(members, pass);
        }
    }

    fn bounce(&mut self, members: &mut [Member], island: &[usize], pass: &Pass) {
        let claimed: f64 =
            self.bouncy.iter().filter(|_| self.struck).map(|&index| self.constraints[index].absorbed()).sum();
        if claimed == 0.0 {
            return;
        }
        // Carnot's theorem: a collision with no bounce takes the energy of the changes in velocity, in any frame.
        let taken: f64 = island
            .iter()
            .map(|&index| members[index].energy(members[index].motion.velocity - self.nodes[index].before))
            .sum();
        for &index in &self.bouncy {
            let constraint = &mut self.constraints[index];
            if constraint.bounce(members, constraint.absorbed() * (taken / claimed).min(1.0)) {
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
