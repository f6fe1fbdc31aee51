//! Finds a member's contacts again when it leaves the course that they were found for.

use glam::DVec3;

use super::constraint::Blow;
use super::{Bend, Solver};
use crate::dynamics::contact::{Scope, Search};
use crate::dynamics::member::{Course, Member};
use crate::space::frame::Twist;
use crate::space::tolerances::bodies::MARGIN;

/// The cosine of the angle within which a new manifold is taken to be the successor of an old one.
const ALIKE: f64 = 0.9;

/// In an island of more members than this, a thick body may leave its course by more than the margin, and so sink that
/// far into what it has not seen. It is still far from passing through.
const CROWD: usize = 32;

impl Member {
    /// Metres, at most, that any of its points goes by this motion. A ball's turn does not count.
    pub fn farthest(&self, motion: Twist) -> f64 {
        motion.linear.length() + motion.angular.length() * self.outline.swing
    }

    /// Metres by which it has left a straight course that began when its contacts were found.
    fn off_course(&self, velocity: Twist, now: f64) -> f64 {
        let (moved, age) = (self.motion.moved, now - self.course.since);
        self.farthest(Twist {
            linear: moved.linear - velocity.linear * age,
            angular: moved.angular - velocity.angular * age,
        })
    }

    /// Seconds from `now` for which its contacts hold at its present velocity, if that is less than `left`.
    fn safe_for(&self, now: f64, left: f64, dt: f64, has_contacts: bool, is_crowded: bool) -> Option<f64> {
        let (motion, Course { velocity, since, until }) = (&self.motion, self.course);
        let mut safe = if until < dt { until - now } else { left };
        let room = if is_crowded { self.outline.crowded_slack() } else { 0.9 * MARGIN };
        let age = now + left - since;
        let ahead =
            |moved: DVec3, now: DVec3, expected: DVec3| (moved + now * left - expected * age).abs().element_sum();
        let swing = ahead(motion.moved.angular, motion.velocity.angular, velocity.angular) * self.outline.swing;
        if ahead(motion.moved.linear, motion.velocity.linear, velocity.linear) + swing > room {
            let slack = room + self.sag(dt - since) / 2.0 - self.off_course(velocity, now);
            let straying = self.farthest(motion.velocity - velocity);
            if straying * safe > slack {
                safe = slack / straying;
            }
        }
        let most = 1.5 * self.outline.max_turn;
        let turned = motion.moved.angular + motion.velocity.angular * left;
        if has_contacts && !self.outline.is_ball() && turned.length_squared() > most * most {
            safe = safe.min((most - motion.moved.angular.length()) / motion.velocity.angular.length());
        }
        (safe < left).then_some(safe.max(0.0))
    }
}

impl Solver {
    /// Returns the seconds, up to `left`, for which all contacts hold. Lists as due the members whose contacts hold
    /// for less, unless a search would find just the same.
    pub(super) fn list_due(&mut self, search: &Search, island: &[usize], left: f64) -> f64 {
        self.due.clear();
        let (mut least, is_crowded) = (left, island.len() > CROWD);
        for &index in island {
            let member = &search.roster.members[index];
            let Some(safe) =
                member.safe_for(search.now, left, search.cx.dt, self.nodes[index].first.is_some(), is_crowded)
            else {
                continue;
            };
            least = least.min(safe);
            let has_veered = member.farthest(member.motion.velocity - member.course.velocity) * left > MARGIN / 2.0;
            if member.course.since < search.now || has_veered {
                self.due.push(index);
            }
        }
        least
    }

    /// Replaces the manifolds of the members that are due. Returns the place of the first new one.
    pub(super) fn search_again(&mut self, search: &mut Search, island: &[usize]) -> usize {
        let (now, first_new) = (search.now, self.manifolds.len());
        self.stamp += 1;
        for place in 0..self.due.len() {
            let index = self.due[place];
            self.retire_contacts_of(index);
            let (member, node) = (&mut search.roster.members[index], &mut self.nodes[index]);
            node.strayed += member.off_course(node.expected, now);
            if (member.motion.velocity.linear - member.course.velocity.linear).length() * search.cx.dt > 4.0 * MARGIN {
                self.bends.push(Bend { member: index, seconds: now, centre: member.centre_now() });
            }
            member.catch_up(now - member.course.since);
            member.set_course(now);
            member.weigh();
            member.accelerate(search.cx.dt);
            self.joints.reweigh(&mut search.roster.members, index);
        }
        if let Scope::Island { stray, .. } = &mut search.scope {
            let strays = island.iter().map(|&index| {
                let (member, node) = (&search.roster.members[index], &self.nodes[index]);
                let ahead = member.farthest(member.motion.velocity - node.expected) * (search.cx.dt - now);
                node.strayed + member.off_course(node.expected, now) + ahead
            });
            *stray = strays.fold(0.0, f64::max);
        }
        search.scratch.begin_round();
        for &index in &self.due {
            search.contacts_of(index, &mut self.found);
        }
        self.manifolds.append(&mut self.found.manifolds);
        self.found.clear();
        self.stop_advances(&mut search.roster.members, first_new);
        for index in first_new..self.manifolds.len() {
            self.succeed(&mut search.roster.members, index, now);
        }
        self.rank(search, island, first_new);
        first_new
    }

    fn retire_contacts_of(&mut self, member: usize) {
        let mut next = self.nodes[member].first;
        while let Some(index) = next {
            next = self.next_of(index, member);
            if std::mem::take(&mut self.links[index].live) {
                self.links[index].stamp = self.stamp;
                self.constraints[index].report(&mut self.manifolds[index]);
                self.manifolds[index].retired = true;
            }
        }
    }

    /// Makes the constraint of a new manifold, which takes over the load and the blow of the one that it replaces.
    fn succeed(&mut self, members: &mut [Member], index: usize, now: f64) {
        let meeting = self.manifolds[index].meeting;
        let mut led = std::iter::successors(self.nodes[meeting.body].first, |&it| self.next_of(it, meeting.body));
        let predecessor = led.find(|&old| {
            let theirs = &self.manifolds[old].meeting;
            self.links[old].stamp == self.stamp
                && (theirs.body, theirs.other, theirs.frames) == (meeting.body, meeting.other, meeting.frames)
                && theirs.normal.dot(meeting.normal) > ALIKE
        });
        let Some(old) = predecessor else { return self.constrain(members, index, now) };
        self.links[old].stamp = 0;
        self.cached.clear();
        self.cached.extend(self.manifolds[old].cached());
        let (was_loaded, loaded) = (self.manifolds[old].was_loaded, self.manifolds[old].loaded);
        let impact = std::mem::take(&mut self.manifolds[old].impact);
        let manifold = &mut self.manifolds[index];
        manifold.warm_start(&self.cached);
        manifold.was_loaded = was_loaded;
        manifold.loaded = loaded;
        self.constrain(members, index, now);

        let blow = self.constraints[old].blow;
        let inherited = blow.inherited + self.constraints[old].impulse.element_sum();
        let new = &mut self.constraints[index];
        new.blow = Blow { speed: blow.speed, inherited };
        new.impact = impact;
        new.shaken = true;
    }
}
