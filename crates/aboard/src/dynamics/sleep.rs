//! Sleep. Bodies that touch fall asleep together, and then keep their poses to the last bit.
//!
//! When anything changes around a sleeper, its tick is tried. If that leaves its whole pile still, the result is thrown
//! away, so neither a passenger's steps nor a block dug beside it make it creep.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::contact::Manifold;
use super::island::Sets;
use super::member::Member;
use super::roster::Context;
use super::solver::Joints;
use crate::Error;
use crate::space::check;
use crate::space::frame::Twist;
use crate::space::tolerances::bodies::{TOUCHING, UPWARD};

/// Metres a second below which a body's every point counts as still. With less, a barrel that creeps out from under a
/// heap keeps all of it awake for many seconds.
const STILL: f64 = 0.01;
/// Seconds of that before it sleeps.
const DOZE: f64 = 0.4;
/// The share of its gravity at which a sleeper that is tried may gather speed, and sleep on.
const BALANCED: f64 = 0.01;
/// The share of the way to slipping or tipping that gravity may turn by before a pile is tried.
const CAUTION: f64 = 0.5;
/// With more points under it than this, a body's footprint is judged by these alone.
const MAX_FOOTPRINT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Rest {
    Awake {
        still_for: f64,
    },
    /// With what it was at rest under.
    Asleep {
        gravity: DVec3,
        mass: f64,
        centre: DVec3,
        /// The share of that gravity by which it may change and surely move nothing. A ship may sway this far.
        #[serde(default)]
        leeway: f64,
    },
}

impl Default for Rest {
    fn default() -> Self {
        Self::Awake { still_for: 0.0 }
    }
}

impl Rest {
    pub fn is_asleep(&self) -> bool {
        matches!(self, Self::Asleep { .. })
    }

    pub fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Awake { still_for } => check::range("rest", still_for, 0.0, DOZE).map(drop),
            Self::Asleep { gravity, mass, centre, leeway } => {
                check::stored("rest", &[gravity, centre, DVec3::new(mass, leeway, 0.0)])
            }
        }
    }
}

impl Member {
    /// Seconds that a body has been still for, with the tick that it has just been through.
    fn still_for(&self, dt: f64) -> f64 {
        let (end, Twist { linear, angular }) = (self.outcome.pose, self.outcome.velocity);
        let speed = linear.length() + angular.length() * self.outline.reach;
        let most = if self.outcome.rest.is_asleep() {
            STILL.min(BALANCED * self.forces.weight().length() * dt)
        } else {
            STILL
        };
        if speed > most {
            return 0.0;
        }
        let turn = 2.0 * (end.rotation * self.start.rotation.conjugate()).xyz().length();
        let shift = end.point(self.mass.centre).distance(self.start.point(self.mass.centre));
        match self.outcome.rest {
            _ if shift + turn * self.outline.reach > STILL * dt => 0.0,
            Rest::Awake { still_for } => (still_for + dt).min(DOZE),
            Rest::Asleep { .. } => DOZE,
        }
    }

    fn up(&self) -> DVec3 {
        -self.forces.weight().normalize_or_zero()
    }
}

/// The members of an island that touch each other.
#[derive(Clone, Copy)]
struct Pile {
    /// It bears on scenery that stands still.
    grounded: bool,
    restless: bool,
    /// How high its highest centre of mass is.
    top: f64,
    leeway: f64,
}

impl Default for Pile {
    fn default() -> Self {
        Self { grounded: false, restless: false, top: f64::MIN, leeway: 1.0 }
    }
}

#[derive(Default)]
pub(super) struct Piles {
    sets: Sets,
    /// By the place of the pile's lowest member.
    piles: Vec<Pile>,
    /// The manifolds that hold up the members of piles that sleep: the member, the manifold and its side.
    supports: Vec<(usize, usize, usize)>,
}

impl Piles {
    fn of(&mut self, member: usize) -> &mut Pile {
        let lowest = self.sets.find(member);
        &mut self.piles[lowest]
    }

    /// Decides who sleeps among the members of an island, and takes back the sleepers' motion.
    pub fn settle(
        &mut self,
        cx: &Context,
        members: &mut [Member],
        island: &[usize],
        manifolds: &[Manifold],
        joints: &Joints,
    ) {
        let mut is_any_still = false;
        for &index in island {
            let member = &mut members[index];
            let still_for = if member.body().is_some() { member.still_for(cx.dt) } else { DOZE };
            member.outcome.rest = Rest::Awake { still_for };
            is_any_still |= still_for == DOZE;
        }
        if !is_any_still {
            return;
        }
        self.form(members, island, manifolds, joints);
        self.measure_leeway(members, island, manifolds);
        for &index in island {
            let Pile { grounded: true, restless: false, leeway, .. } = *self.of(index) else { continue };
            let member = &mut members[index];
            let (home, weight) = (member.pose * member.outcome.pose.inverse(), member.forces.weight());
            let is_home = member.space == member.home;
            let gravity = if is_home { weight } else { home.inverse_vector(weight) };
            let own = if is_home { member.outcome.velocity } else { member.outcome.velocity.rotated(home) };
            member.motion.velocity = member.motion.velocity - own;
            member.outcome.pose = member.start;
            member.outcome.velocity = Twist::default();
            let (mass, centre) = member.laden;
            member.outcome.rest = Rest::Asleep { gravity, mass, centre, leeway };
        }
    }

    fn form(&mut self, members: &[Member], island: &[usize], manifolds: &[Manifold], joints: &Joints) {
        self.piles.resize(members.len(), Pile::default());
        for &index in island {
            self.sets.isolate(index);
            self.piles[index] = Pile::default();
        }
        for meeting in manifolds.iter().map(|manifold| &manifold.meeting) {
            meeting.other.into_iter().for_each(|other| self.sets.join(meeting.body, other));
        }
        for joint in joints.iter() {
            let mut sides = joint.members.into_iter().flatten();
            sides.next().zip(sides.next()).into_iter().for_each(|(one, other)| self.sets.join(one, other));
        }
        for joint in joints.iter() {
            let pile = self.of(joint.leader());
            pile.grounded |= joint.members.contains(&None) && joint.is_holding();
            pile.restless |= joint.is_driven;
        }
        for manifold in manifolds.iter().filter(|manifold| manifold.loaded) {
            let (meeting, pile) = (&manifold.meeting, self.of(manifold.meeting.body));
            let is_body = members[meeting.body].body().is_some();
            let is_driven = meeting.drift != Twist::default();
            pile.grounded |= meeting.other.is_none() && !is_driven;
            // Nothing would tell it when a character walks away.
            pile.restless |= is_body && (is_driven || manifold.is_with_a_character());
        }
        for &index in island {
            let (member, pile) = (&members[index], self.of(index));
            pile.restless |= member.outcome.rest != Rest::Awake { still_for: DOZE };
            pile.top = pile.top.max(member.centre.dot(member.up()));
        }
    }

    fn measure_leeway(&mut self, members: &[Member], island: &[usize], manifolds: &[Manifold]) {
        let mut supports = std::mem::take(&mut self.supports);
        for (place, manifold) in manifolds.iter().enumerate().filter(|(_, manifold)| !manifold.retired) {
            let Pile { grounded: true, restless: false, .. } = self.of(manifold.meeting.body) else { continue };
            let upward = manifold.sides().filter(|&(_, index, normal)| normal.dot(members[index].up()) > UPWARD);
            supports.extend(upward.map(|(side, index, _)| (index, place, side)));
        }
        supports.sort_unstable();
        for &index in island.iter().filter(|&&index| members[index].body().is_some()) {
            let from_first = &supports[supports.partition_point(|it| it.0 < index)..];
            let own =
                from_first.iter().take_while(|it| it.0 == index).map(|&(_, place, side)| (&manifolds[place], side));
            let pile = self.of(index);
            pile.leeway = pile.leeway.min(CAUTION * steadiness(own, members[index].up(), pile.top));
        }
        supports.clear();
        self.supports = supports;
    }
}

/// The tangent of the angle that gravity can turn by before a body slips on these supports or tips over them, under a
/// pile whose weight is no higher than `top`.
fn steadiness<'a>(supports: impl Iterator<Item = (&'a Manifold, usize)>, up: DVec3, top: f64) -> f64 {
    let (mut load, mut grip, mut pressure) = (0.0, 0.0, DVec3::ZERO);
    let mut footprint = arrayvec::ArrayVec::<DVec3, MAX_FOOTPRINT>::new();
    for (manifold, side) in supports {
        let borne: f64 = manifold.points.iter().map(|point| point.load).sum();
        load += borne;
        grip += manifold.meeting.friction * borne - manifold.friction.length();
        for point in manifold.points.iter().filter(|point| point.gap < TOUCHING / 4.0) {
            pressure += point.positions[side] * point.load;
            footprint.try_push(point.positions[side]).ok();
        }
    }
    if load <= 0.0 || footprint.len() < 3 {
        return 0.0;
    }
    let centre = pressure / load;
    let mut inside = f64::INFINITY;
    for (&from, &to) in footprint.iter().flat_map(|from| footprint.iter().map(move |to| (from, to))) {
        let Some(inward) = up.cross(to - from).try_normalize() else { continue };
        if footprint.iter().all(|&point| (point - from).dot(inward) > -1e-9) {
            inside = inside.min((centre - from).dot(inward));
        }
    }
    let tipping = if inside.is_finite() { inside / (top - centre.dot(up)).max(1e-3) } else { 0.0 };
    tipping.min(grip / load).max(0.0)
}
