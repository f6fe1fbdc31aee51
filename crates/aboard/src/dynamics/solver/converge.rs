//! Solves on where one pass was not enough: around a blow, or under something heavy.
//!
//! Gauss-Seidel needs about as many passes as one mass outweighs the next. Each pass here also goes on in the direction
//! of the last, which takes about the square root of that: the nonsmooth nonlinear conjugate gradient method of
//! Silcowitz-Hansen, Niebe and Erleben (2010).

use glam::DVec4;

use super::Solver;
use super::constraint::{Impulses, Pass};
use super::strength::Rank;
use crate::dynamics::member::Member;

/// Metres a second: a contact that a pass changes by less is left alone. Under something far heavier it is down to an
/// eighth of that, since what is left there makes the light side creep.
const SETTLED: f64 = 0.004;
/// In an island of more contacts than this the tolerance grows with their number, up to so many times. Something in a
/// large heap is always being struck.
const FEW_CONTACTS: f64 = 12.0;
const MAX_CROWDING: f64 = 64.0;
/// The contacts that may be solved after a pass, on top of a share of the island's. It is multiplied by the square
/// root of the ratio of masses, up to a limit; and again while one is left with more than `VIOLENT` metres a second,
/// which could take a small body far into another within the substep.
const BUDGET: f64 = 96.0;
const MAX_MASS_FACTOR: f64 = 64.0;
const VIOLENT: f64 = 10.0;
const VIOLENCE_FACTOR: f64 = 4.0;
/// Passes over the scenery alone when that was not enough.
const LAST_PASSES: usize = 24;

/// A contact that is still being solved.
#[derive(Clone, Copy)]
pub(super) struct Active {
    pub constraint: usize,
    /// Metres a second that it was last changed by.
    pub change: f64,
    step: Impulses,
    direction: Impulses,
}

impl Active {
    pub fn new(constraint: usize, change: f64) -> Self {
        Self { constraint, change, step: Impulses::default(), direction: Impulses::default() }
    }
}

pub(super) fn tolerance(mass_ratio: f64, contacts: usize) -> f64 {
    let crowding = (contacts as f64 / FEW_CONTACTS).clamp(1.0, MAX_CROWDING);
    SETTLED * crowding / (mass_ratio.sqrt() / 4.0).clamp(1.0, 8.0)
}

impl Solver {
    /// Solves the active contacts, and those that they disturb, until they settle or the budget is spent.
    pub(super) fn converge(&mut self, members: &mut [Member], pass: &Pass) {
        self.stamp += 1;
        self.active.iter().for_each(|active| self.links[active.constraint].stamp = self.stamp);
        for place in 0..self.joints.joined.len() {
            self.activate_contacts_of(self.joints.joined[place]);
        }
        let (mut spent, mut last_effort) = (0, 0.0);
        let mut worst = self.active.iter().fold(0.0, |worst, active| active.change.max(worst));
        while worst > pass.tolerance {
            self.widen(members, pass);
            spent += self.active.len();
            let violence = if worst > VIOLENT { VIOLENCE_FACTOR } else { 1.0 };
            if spent > self.order.len() / 8 + (BUDGET * self.mass_ratio.sqrt().min(MAX_MASS_FACTOR) * violence) as usize
            {
                self.favour_scenery(members, pass);
                break;
            }
            self.joints.solve(members, pass.relaxing);
            let effort;
            (worst, effort) = self.pass_over_active(members, pass);
            if worst > pass.tolerance {
                self.go_on(members, if effort < last_effort { effort / last_effort } else { 0.0 });
            }
            last_effort = effort;
        }
        for active in self.active.drain(..) {
            self.constraints[active.constraint].shaken |= self.struck;
        }
    }

    /// Adds the other contacts of each member that the last pass has stirred.
    fn widen(&mut self, members: &[Member], pass: &Pass) {
        for place in 0..self.active.len() {
            let Active { constraint, change, .. } = self.active[place];
            if change <= pass.tolerance {
                continue;
            }
            let sides = self.constraints[constraint].sides;
            let both: f64 = sides.iter().map(|(_, index)| members[index].motion.inverse_mass).sum();
            for (_, index) in sides.iter() {
                let is_stirred = change * members[index].motion.inverse_mass > both * pass.tolerance / 4.0;
                if is_stirred {
                    self.activate_contacts_of(index);
                }
            }
        }
    }

    #[inline]
    fn activate_contacts_of(&mut self, member: usize) {
        if std::mem::replace(&mut self.nodes[member].stamp, self.stamp) == self.stamp {
            return;
        }
        let mut next = self.nodes[member].first;
        while let Some(neighbour) = next {
            next = self.next_of(neighbour, member);
            let link = &mut self.links[neighbour];
            if link.live && std::mem::replace(&mut link.stamp, self.stamp) != self.stamp {
                self.active.push(Active::new(neighbour, 0.0));
            }
        }
    }

    /// Returns the greatest change in speed, and the sum of the changes' energies.
    fn pass_over_active(&mut self, members: &mut [Member], pass: &Pass) -> (f64, f64) {
        let (mut worst, mut effort) = (0.0, 0.0);
        for active in &mut self.active {
            let constraint = &mut self.constraints[active.constraint];
            let before = constraint.impulses();
            let (change, struck) = constraint.solve(members, pass);
            let after = constraint.impulses();
            self.struck |= struck;
            active.change = change;
            active.step = Impulses { normal: after.normal - before.normal, friction: after.friction - before.friction };
            worst = change.max(worst);
            effort += constraint.weigh(&active.step);
        }
        (worst, effort)
    }

    /// Adds a share of the way that the impulses have been going. With none, that way is forgotten.
    fn go_on(&mut self, members: &mut [Member], share: f64) {
        for active in &mut self.active {
            let ahead =
                Impulses { normal: active.direction.normal * share, friction: active.direction.friction * share };
            active.direction =
                Impulses { normal: ahead.normal + active.step.normal, friction: ahead.friction + active.step.friction };
            if share > 0.0 {
                let constraint = &mut self.constraints[active.constraint];
                let now = constraint.impulses();
                let normal = (now.normal + ahead.normal).max(DVec4::ZERO);
                constraint.set_impulses(members, Impulses { normal, friction: now.friction + ahead.friction });
            }
        }
    }

    /// When not all can be satisfied, bodies overlap each other, or what crushes them, rather than the walls.
    fn favour_scenery(&mut self, members: &mut [Member], pass: &Pass) {
        self.firm.clear();
        let active = self.active.iter().map(|active| active.constraint);
        self.firm.extend(active.filter(|&index| self.links[index].rank == Rank::Firm));
        for _ in 0..LAST_PASSES {
            self.stamp += 1;
            for &index in &self.firm {
                let constraint = &mut self.constraints[index];
                if constraint.solve(members, pass).0 > pass.tolerance {
                    self.nodes[constraint.sides.body].stamp = self.stamp;
                }
            }
            self.firm.retain(|&index| self.nodes[self.constraints[index].sides.body].stamp == self.stamp);
        }
    }
}
