//! One contact manifold as the solver works on it.

use glam::{DMat4, DVec3, DVec4};

use super::friction::Friction;
use super::lanes::Lanes;
use crate::dynamics::contact::{Impact, Manifold};
use crate::dynamics::member::Member;
use crate::space::frame::Twist;
use crate::space::tolerances::bodies::IMPACT_SPEED;

/// The share of an overlap that is undone in a substep, and of its impulse that an overlapping point forgets. They are
/// those of a heavily damped spring at a quarter of the substep rate. Without the second, a stack would ring.
const RECOVERY: f64 = 0.073;
pub(super) const SOFTNESS: f64 = 0.029;
/// Metres within which a point has arrived.
const ARRIVED: f64 = 2e-4;
/// A slope that is as good as a step.
const STEEP: f64 = 1e12;
/// Metres a second below which nothing bounces, so that bouncing ends.
const SLOWEST_BOUNCE: f64 = 0.5;
/// Metres a second that are not worth correcting.
pub(super) const NEGLIGIBLE: f64 = 1e-5;
/// Of the points of one manifold among themselves.
const MAX_SWEEPS: usize = 12;
/// How far the points' shares of the load may change before friction is moved to the new centre of pressure.
const RECENTRE: f64 = 0.1;
/// The share by which an impulse may differ from the last, and be the same load.
const STEADY: f64 = 0.25;

/// The members that a contact is between.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub body: usize,
    pub other: Option<usize>,
}

impl Sides {
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (usize, usize)> {
        [(0, self.body)].into_iter().chain(self.other.map(|other| (1, other)))
    }

    /// Gives an impulse to the first, and its opposite to the second.
    #[inline(always)]
    pub fn apply(self, members: &mut [Member], linear: DVec3, moments: [DVec3; 2]) {
        let motion = &mut members[self.body].motion;
        motion.velocity.linear += linear * motion.inverse_mass;
        motion.velocity.angular += motion.inverse_inertia * moments[0];
        if let Some(other) = self.other {
            let motion = &mut members[other].motion;
            motion.velocity.linear -= linear * motion.inverse_mass;
            motion.velocity.angular -= motion.inverse_inertia * moments[1];
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// Seconds into the tick.
    pub now: f64,
    /// One over the seconds in which a gap may close; and over those of a substep.
    pub closing_rate: f64,
    pub substep_rate: f64,
    /// It comes after the members have moved. It takes back the velocity that undid overlaps, and solves friction.
    pub relaxing: bool,
    /// Metres a second of change below which a contact has settled.
    pub tolerance: f64,
    /// Metres a second at which an overlap is undone, at most.
    pub depenetration_speed: f64,
}

/// Along the normal at each point, and of friction.
#[derive(Clone, Copy, Default)]
pub(super) struct Impulses {
    pub normal: DVec4,
    pub friction: DVec3,
}

/// A blow whose bounce is still to come.
#[derive(Clone, Copy, Default)]
pub(super) struct Blow {
    /// Metres a second at which the sides closed.
    pub speed: f64,
    /// Newton seconds that were borne in this substep by the constraint that this one replaced.
    pub inherited: f64,
}

pub(super) struct Constraint {
    pub sides: Sides,
    normal: DVec3,
    points: usize,
    /// Each side's arms to the points, crossed with the normal.
    levers: [Lanes; 2],
    /// How an impulse at each point changes the speed at each; and one over the diagonal of that.
    coupling: DMat4,
    mass: DVec4,
    /// Each gap now, and what it would be had nothing moved since the members' poses and the start of the tick.
    pub gap: DVec4,
    base_gap: DVec4,
    drift: DVec4,
    pub impulse: DVec4,
    /// What the next substep starts from.
    remembered: Impulses,
    /// Newton seconds in the last substep.
    last_borne: f64,
    /// The most that the forces on its island could put on it in a substep.
    pub heaviest_load: f64,
    pub softness: f64,
    /// The most that a point may bear in a substep.
    pub strength: f64,
    /// It has passed on a blow in this substep. The next must not deal that again.
    pub shaken: bool,
    pub blow: Blow,
    pub loaded: bool,
    pub restitution: f64,
    friction: Friction,
    arms: [Lanes; 2],
    motion: Twist,
    pub impact: Impact,
}

impl Constraint {
    pub fn new(manifold: &Manifold, members: &[Member], now: f64) -> Self {
        let meeting = &manifold.meeting;
        let (sides, normal) = (Sides { body: meeting.body, other: meeting.other }, meeting.normal);
        let (mut arms, mut coupling) = ([Lanes::default(); 2], [DVec4::ZERO; 4]);
        let (mut used, mut gap, mut loads) = (DVec4::ZERO, DVec4::ZERO, DVec4::ZERO);
        for (lane, point) in manifold.points.iter().enumerate() {
            for (side, index) in sides.iter() {
                arms[side].set(lane, point.positions[side] - members[index].centre_now());
            }
            used[lane] = 1.0;
            gap[lane] = point.gap;
            loads[lane] = point.load;
        }
        let (levers, points) = ([arms[0].cross(normal), arms[1].cross(normal)], manifold.points.len());
        let mut mass = DVec4::ZERO;
        for lane in 0..points {
            for (side, index) in sides.iter() {
                let motion = &members[index].motion;
                coupling[lane] +=
                    used * motion.inverse_mass + levers[side].dot(motion.inverse_inertia * levers[side].get(lane));
            }
            mass[lane] = 1.0 / coupling[lane][lane];
        }
        let mut friction = Friction::new(meeting.friction, normal);
        let [first, second, _] = friction.axes;
        let across = DVec3::new(manifold.friction.dot(first), manifold.friction.dot(second), manifold.twist);
        let total = loads.element_sum();
        let shares = if total > 0.0 { loads / total } else { used / points as f64 };
        let mut motion = meeting.drift;
        for (side, index, toward) in manifold.sides().filter(|&(_, index, _)| members[index].footing.is_some()) {
            motion.linear += members[index].stride_over(toward) * [-1.0, 1.0][side];
        }
        friction.centre(members, sides, &arms, shares, motion);
        let mut constraint = Self {
            sides,
            normal,
            points,
            levers,
            coupling: DMat4::from_cols(coupling[0], coupling[1], coupling[2], coupling[3]),
            mass,
            gap,
            base_gap: gap,
            drift: used * meeting.drift.linear.dot(normal) + levers[0].dot(meeting.drift.angular),
            impulse: DVec4::ZERO,
            remembered: Impulses { normal: loads, friction: across },
            last_borne: 0.0,
            heaviest_load: 0.0,
            softness: SOFTNESS,
            strength: f64::INFINITY,
            shaken: false,
            blow: Blow::default(),
            loaded: false,
            restitution: meeting.restitution,
            friction,
            arms,
            motion,
            impact: Impact::default(),
        };
        constraint.base_gap -= constraint.widening(members, now);
        constraint
    }

    /// How fast each gap opens by the motion that `of` picks from each member.
    #[inline(always)]
    fn opening(&self, members: &[Member], of: impl Fn(&Member) -> &Twist) -> DVec4 {
        let along = |side: usize, twist: &Twist| self.levers[side].dot(twist.angular) + twist.linear.dot(self.normal);
        let own = along(0, of(&members[self.sides.body]));
        self.sides.other.map_or(own, |other| own - along(1, of(&members[other])))
    }

    #[inline]
    fn widening(&self, members: &[Member], now: f64) -> DVec4 {
        self.opening(members, |member| &member.motion.moved) + self.drift * now
    }

    #[inline]
    pub fn measure_gaps(&mut self, members: &[Member], now: f64) {
        self.gap = self.base_gap + self.widening(members, now);
    }

    pub fn impulses(&self) -> Impulses {
        Impulses { normal: self.impulse, friction: self.friction.impulse }
    }

    /// Changes its impulses to these, and the members' velocities with them.
    #[inline]
    pub fn set_impulses(&mut self, members: &mut [Member], new: Impulses) {
        let normal = new.normal - self.impulse;
        let (linear, moments) = self.friction.spread(new.friction - self.friction.impulse);
        let moment = |side: usize| moments[side] + self.levers[side].weighted_sum(normal);
        self.sides.apply(members, linear + self.normal * normal.element_sum(), [moment(0), moment(1)]);
        self.impulse = new.normal;
        self.friction.impulse = new.friction;
    }

    /// How much kinetic energy a change of its impulses stands for, but for a factor.
    pub fn weigh(&self, change: &Impulses) -> f64 {
        (change.normal.length_squared() + change.friction.truncate().length_squared()) / self.mass.max_element()
    }

    #[inline]
    pub fn warm_start(&mut self, members: &mut [Member]) {
        if self.remembered.normal != DVec4::ZERO {
            self.set_impulses(members, self.remembered);
        }
    }

    /// Returns by how many metres a second it changed the speeds at its points, and whether it met a blow.
    #[inline]
    pub fn solve(&mut self, members: &mut [Member], pass: &Pass) -> (f64, bool) {
        let speed = self.opening(members, |member| &member.motion.velocity) + self.drift;
        // With no branch for each point.
        let (apart, sunk) = (self.gap.max(DVec4::ZERO), self.gap.min(DVec4::ZERO));
        let (mut target, mut softness) = (apart * pass.closing_rate, DVec4::ZERO);
        if pass.relaxing {
            // What has not arrived is left for the next substep, so that a blow is dealt and bounces all in one.
            target += (apart - ARRIVED).max(DVec4::ZERO) * STEEP;
        } else {
            target += (sunk * (RECOVERY * pass.substep_rate)).max(DVec4::splat(-pass.depenetration_speed));
            softness = (DVec4::splat(self.softness) - apart * STEEP).max(DVec4::ZERO);
        }
        let (before, first_error) = (self.impulse, speed + target);
        let wanted = ((before - self.mass * first_error) * (DVec4::ONE - softness)).max(DVec4::ZERO);
        let mut change = 0.0;
        let mut struck = false;
        if ((wanted - before).abs() - self.mass * NEGLIGIBLE).max_element() > 0.0 {
            struck = speed.min_element() < -IMPACT_SPEED && self.note_blow(speed, wanted);
            change = (self.sweep(first_error, softness, pass.tolerance / 16.0) - first_error).abs().max_element();
            let added = self.impulse - before;
            let moments = [self.levers[0].weighted_sum(added), self.levers[1].weighted_sum(added)];
            self.sides.apply(members, self.normal * added.element_sum(), moments);
        }
        if pass.relaxing {
            change = change.max(self.solve_friction(members));
        } else {
            self.friction.loosen(members, self.sides, self.impulse.element_sum() + self.blow.inherited);
        }
        (change, struck)
    }

    /// True if a point that bore nothing now `wants` to, at a speed that makes it a blow.
    #[cold]
    fn note_blow(&mut self, speed: DVec4, wants: DVec4) -> bool {
        let fresh = wants.cmpgt(DVec4::ZERO) & (self.impulse + self.remembered.normal).cmpeq(DVec4::ZERO);
        let closing = DVec4::select(fresh, -speed, DVec4::ZERO).max_element();
        if closing > IMPACT_SPEED {
            self.blow.speed = self.blow.speed.max(closing);
        }
        closing > IMPACT_SPEED
    }

    /// Projected Gauss-Seidel among its own points. Returns their errors in speed, once those change by less than
    /// `agreed`.
    #[inline]
    fn sweep(&mut self, mut error: DVec4, softness: DVec4, agreed: f64) -> DVec4 {
        if self.points == 1 {
            let new = ((1.0 - softness.x) * (self.impulse.x - self.mass.x * error.x)).max(0.0).min(self.strength);
            error.x += self.coupling.x_axis.x * (new - std::mem::replace(&mut self.impulse.x, new));
            return error;
        }
        let (mut impulse, kept) = (self.impulse.to_array(), (DVec4::ONE - softness).to_array());
        let columns = [self.coupling.x_axis, self.coupling.y_axis, self.coupling.z_axis, self.coupling.w_axis];
        for _ in 0..MAX_SWEEPS {
            let before = error;
            for lane in 0..4 {
                let free = kept[lane] * (impulse[lane] - self.mass[lane] * error[lane]);
                let new = if free > 0.0 { if free < self.strength { free } else { self.strength } } else { 0.0 };
                error += columns[lane] * (new - impulse[lane]);
                impulse[lane] = new;
            }
            if (error - before).abs().max_element() < agreed {
                break;
            }
        }
        self.impulse = impulse.into();
        error
    }

    #[inline]
    fn solve_friction(&mut self, members: &mut [Member]) -> f64 {
        let total = self.impulse.element_sum();
        if self.friction.coefficient == 0.0 {
            return 0.0;
        }
        if (self.impulse - self.friction.shares * total).abs().max_element() > RECENTRE * total {
            let impulses = self.impulses();
            self.set_impulses(members, Impulses { friction: DVec3::ZERO, ..impulses });
            self.friction.centre(members, self.sides, &self.arms, self.impulse / total, self.motion);
            self.set_impulses(members, impulses);
        }
        self.friction.solve(members, self.sides, self.impulse, self.blow.inherited)
    }

    /// Newton seconds that it has borne in this substep beyond the load that it had.
    pub fn compression(&self) -> f64 {
        (self.blow.inherited + self.impulse.element_sum() - self.remembered.normal.element_sum()).max(0.0)
    }

    /// Joules that stopping a blow has taken, if it is one to bounce from. A blow that passes through several
    /// contacts is counted by each.
    pub fn absorbed(&self) -> f64 {
        if self.blow.speed < SLOWEST_BOUNCE { 0.0 } else { self.compression() * self.blow.speed / 2.0 }
    }

    /// Gives back a share of the impulse that stopped a blow, but never more than the square of that share of the
    /// `energy` that it took. True if it did.
    pub fn bounce(&mut self, members: &mut [Member], energy: f64) -> bool {
        let (stopped, total) = (self.compression(), self.impulse.element_sum());
        if energy == 0.0 {
            return false;
        }
        let shares = if total > 0.0 { self.impulse / total } else { self.friction.shares };
        let mass = 1.0 / shares.dot(self.coupling * shares);
        let parting = shares.dot(self.opening(members, |member| &member.motion.velocity) + self.drift).max(0.0);
        let fastest = (parting * parting + 2.0 * self.restitution * self.restitution * energy / mass).sqrt();
        let rebound = (self.restitution * stopped).min(mass * (fastest - parting));
        self.set_impulses(members, Impulses { normal: self.impulse + shares * rebound, ..self.impulses() });
        // From here on the solver may not take any of that back.
        self.shaken = true;
        self.conclude_substep(members);
        self.remembered = Impulses::default();
        self.shaken = true;
        true
    }

    /// Notes what it bore, and leaves it with no impulse.
    #[inline]
    pub fn conclude_substep(&mut self, members: &[Member]) {
        let total = self.impulse.element_sum();
        self.loaded |= total > 0.0;
        if self.blow.speed > 0.0 {
            self.impact.impulse += self.compression();
            if self.blow.speed > self.impact.speed {
                let shares = if total > 0.0 { self.impulse / total } else { self.friction.shares };
                self.impact.speed = self.blow.speed;
                self.impact.point = members[self.sides.body].centre_now() + self.arms[0].weighted_sum(shares);
            }
        }
        // What comes again and again alike is a load, which the warm start of a neighbour made look like a blow.
        let change = (total - std::mem::replace(&mut self.last_borne, total)).abs();
        let is_steady = change < STEADY * total && total < self.heaviest_load;
        if (self.shaken || self.blow.speed > 0.0) && !is_steady {
            let load = self.remembered.normal.element_sum();
            let kept = ((total + self.blow.inherited) / load).min(1.0);
            self.remembered =
                Impulses { normal: self.remembered.normal * kept, friction: self.remembered.friction * kept };
        } else {
            self.remembered = self.impulses();
        }
        self.impulse = DVec4::ZERO;
        self.friction.impulse = DVec3::ZERO;
        self.blow = Blow::default();
        self.shaken = false;
    }

    /// Writes what it has borne into its manifold.
    pub fn report(&self, manifold: &mut Manifold) {
        for (lane, point) in manifold.points.iter_mut().enumerate() {
            point.load = self.remembered.normal[lane];
            point.gap = self.gap[lane];
        }
        let [first, second, _] = self.friction.axes;
        manifold.friction = first * self.remembered.friction.x + second * self.remembered.friction.y;
        manifold.twist = self.remembered.friction.z;
        manifold.impact = self.impact;
        manifold.loaded |= self.loaded || self.impulse != DVec4::ZERO;
    }
}
