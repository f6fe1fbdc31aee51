//! An island's joints. They are measured again after each substep, and solved before the contacts, so that walls have the last word.

use std::collections::BTreeMap;

use glam::DMat3;

use super::direct::DirectSolver;
use super::joint::JointConstraint;
use super::rows::{Row, Stabilisation};
use crate::FrameId;
use crate::dynamics::member::Member;
use crate::dynamics::roster::{Context, Roster};
use crate::dynamics::ties::Strain;

/// How many times the last tick's load a link is made steady for.
const LOAD_MARGIN: f64 = 4.0;

#[derive(Default)]
pub(in crate::dynamics) struct Joints {
    joints: Vec<JointConstraint>,
    /// The members that have any, in order.
    pub(super) joined: Vec<usize>,
    /// The members that have been given more inertia for this tick, and how much.
    steadied: BTreeMap<usize, f64>,
    direct: DirectSolver,
    /// For each of its rows: the joint, and the place among that one's impulses.
    slots: Vec<(usize, usize)>,
}

impl Joints {
    /// Takes those of an island whose members are in one space. `islands` has the island of each member.
    pub fn collect(&mut self, cx: &Context, roster: &Roster, island: &[usize], islands: &[usize]) {
        self.joints.clear();
        self.steadied.clear();
        for &index in island.iter().filter(|_| !roster.ties.all().is_empty()) {
            let Some(own) = roster.members[index].body() else { continue };
            let fellow = |body: Option<FrameId>| {
                roster.member_at(body?).filter(|&other| islands.get(other) == islands.get(index))
            };
            for tie in roster.ties.of(own) {
                let (members, far) = (tie.bodies.map(fellow), usize::from(tie.bodies[0] == Some(own)));
                let is_to_own_cargo =
                    members[far].is_none() && tie.bodies[far].is_some_and(|it| cx.frames.is_within(it, own));
                if members[0].or(members[1]) == Some(index) && !is_to_own_cargo {
                    self.joints.push(JointConstraint::new(tie.joint, &cx.state.stage.joints[tie.joint], members));
                }
            }
        }
        self.joints.sort_unstable_by_key(|joint| joint.id);
        let mut first_at = BTreeMap::new();
        for (place, joint) in self.joints.iter_mut().enumerate() {
            let firsts = joint.members.into_iter().flatten().map(|member| *first_at.entry(member).or_insert(place));
            joint.first_neighbour = firsts.min().unwrap_or(place);
        }
        self.joined.clear();
        self.joined.extend(first_at.into_keys());
        self.slots.clear();
        self.direct.begin(0.0);
    }

    pub fn is_empty(&self) -> bool {
        self.joints.is_empty()
    }

    /// Those that have not broken.
    pub fn iter(&self) -> impl Iterator<Item = &JointConstraint> {
        self.joints.iter().filter(|joint| !joint.is_broken)
    }

    pub fn strains(&self, dt: f64) -> impl Iterator<Item = Strain> {
        self.joints.iter().map(move |it| Strain {
            joint: it.id,
            member: it.leader(),
            impulses: it.impulses,
            position: it.position,
            force: it.borne.length() / dt,
            is_broken: it.is_broken,
        })
    }

    /// For a tick of substeps of so many `seconds`, before its contacts are made.
    pub(super) fn begin(&mut self, cx: &Context, members: &mut [Member], seconds: f64) {
        self.measure(cx, members, 0.0, seconds);
        self.steady_links(members, seconds);
        if !self.steadied.is_empty() {
            self.measure(cx, members, 0.0, seconds);
        }
    }

    /// A light link under great tension would twang faster than substeps can follow, and so gain energy. It is given the inertia that
    /// slows that enough, as by Andrews, Teichmann and Kry (2017).
    fn steady_links(&mut self, members: &mut [Member], seconds: f64) {
        let mut moments = BTreeMap::<usize, f64>::new();
        for (&(place, _), row) in self.slots.iter().zip(&self.direct.rows) {
            for (member, arm) in row.ends.into_iter().zip(self.joints[place].arms) {
                let moment = arm * row.linear.length() * row.impulse.abs();
                member.into_iter().for_each(|member| *moments.entry(member).or_default() += moment);
            }
        }
        for (index, moment) in moments {
            let inverse = members[index].motion.inverse_inertia;
            let least = 1.0 / (inverse.x_axis.x + inverse.y_axis.y + inverse.z_axis.z);
            let lacking = LOAD_MARGIN * moment * seconds - least;
            if lacking > 0.0 {
                // It keeps its angular momentum.
                let slowing = add_inertia(&mut members[index], lacking);
                members[index].motion.velocity.angular = slowing * members[index].motion.velocity.angular;
                self.steadied.insert(index, lacking);
            }
        }
    }

    /// For after a member's inertia has been worked out afresh. A factor of the old one would overshoot, and diverge.
    pub(super) fn reweigh(&mut self, members: &mut [Member], index: usize) {
        if let Some(&inertia) = self.steadied.get(&index) {
            add_inertia(&mut members[index], inertia);
        }
        self.direct.forget_factors();
    }

    /// For where the members are `now`, in seconds into the tick.
    pub(super) fn measure(&mut self, cx: &Context, members: &[Member], now: f64, seconds: f64) {
        self.store_impulses();
        self.direct.begin(seconds);
        self.slots.clear();
        for place in 0..self.joints.len() {
            self.joints[place].first_row = self.slots.len();
            let first = self.joints[self.joints[place].first_neighbour].first_row;
            let joint = &mut self.joints[place];
            if !joint.is_broken {
                let rows = joint.measure(cx, members, now, seconds);
                self.slots.extend(rows.iter().map(|&(slot, _)| (place, slot)));
                self.direct.add(
                    rows.iter().map(|&(slot, row)| Row { impulse: joint.impulses[slot], ..row }),
                    first,
                    members,
                );
            }
        }
    }

    fn store_impulses(&mut self) {
        for (&(place, slot), row) in self.slots.iter().zip(&self.direct.rows) {
            self.joints[place].impulses[slot] = row.impulse;
        }
    }

    #[inline]
    pub(super) fn warm_start(&self, members: &mut [Member]) {
        self.direct.rows.iter().for_each(|row| row.apply(members, row.impulse));
    }

    #[inline]
    pub(super) fn mark_loaded(&self, members: &mut [Member]) {
        let loaded = self.direct.rows.iter().filter(|row| row.impulse != 0.0).flat_map(|row| row.ends).flatten();
        loaded.for_each(|index| members[index].motion.loaded = true);
    }

    #[inline]
    pub(super) fn solve(&mut self, members: &mut [Member], is_relaxing: bool) {
        let stabilisation = if is_relaxing { Stabilisation::Off } else { Stabilisation::On };
        if !self.is_empty() {
            self.direct.solve(members, stabilisation);
        }
    }

    /// A joint breaks as soon as it has borne what its breaking force would in the whole tick.
    pub(super) fn conclude_substep(&mut self, cx: &Context, members: &[Member], now: f64, seconds: f64) {
        self.store_impulses();
        for (&(place, _), row) in self.slots.iter().zip(&self.direct.rows) {
            self.joints[place].borne += row.linear * row.impulse;
        }
        let mut has_broken = false;
        for joint in self.joints.iter_mut().filter(|joint| !joint.is_broken) {
            joint.is_broken = joint.borne.length() > joint.break_force * cx.dt;
            has_broken |= joint.is_broken;
        }
        if has_broken {
            self.measure(cx, members, now, seconds);
        }
    }
}

/// Adds so much about every axis. Returns what that multiplies the spin of a given angular momentum by.
fn add_inertia(member: &mut Member, inertia: f64) -> DMat3 {
    let motion = &mut member.motion;
    let slowing = (DMat3::IDENTITY + motion.inverse_inertia * inertia).inverse();
    motion.inverse_inertia = slowing * motion.inverse_inertia;
    motion.acceleration.angular = slowing * motion.acceleration.angular;
    slowing
}
