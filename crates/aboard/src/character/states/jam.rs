//! Walkers that are wedged together in a doorway. One of them steps back, and the others go first.
//!
//! It depends only on ids, states and places, which every peer knows, so all agree on who that is.

use glam::DVec3;

use super::Turn;
use crate::Object;
use crate::movement::{Sees, Sweep};

/// The share of its wished speed below which a walker is stalled.
const STALLED: f64 = 0.15;
/// Seconds that it is jammed for at a wall before it yields to a lower id; and before it does to a higher one that has
/// not yielded to it. The second is longer than news takes to reach a peer.
const POLITE: f64 = 0.04;
const PATIENT: f64 = 0.6;
/// Metres that it steps back, and the most seconds that it takes for that.
const STEP_BACK: f64 = 0.6;
const LONGEST_YIELD: f64 = 1.0;
/// Metres that it goes to its right for each that it goes back.
const ASIDE: f64 = 0.25;
/// Metres that must be open ahead.
const PASSAGE: f64 = 1.0;

impl Turn<'_> {
    /// One that yields backs into those behind it, who are then moved aside.
    #[inline]
    pub(super) fn wish_in_a_jam(&mut self) -> DVec3 {
        if self.own.timers.yielding == 0.0 {
            return self.wish;
        }
        if self.ride.sweep.filter.characters == Sees::Crowd {
            self.ride.sweep.see(Sees::Overlaps);
        }
        // A little to one side, or two who meet squarely would do so again.
        self.wish.cross(self.ride.sweep.up) * ASIDE - self.wish
    }

    /// After a walk.
    #[inline]
    pub(super) fn notice_jam(&mut self) {
        if !self.ride.rider.contacts.is_empty() && self.own.timers.yielding == 0.0 {
            self.count_jam();
        }
    }

    fn count_jam(&mut self) {
        let (rider, sweep, settings) = (&*self.ride.rider, &self.ride.sweep, &self.own.settings);
        let speed = self.wish.length() * settings.walk_speed * self.pace();
        let progress = (rider.now.position - rider.before.position).dot(self.wish.normalize_or_zero());
        let is_at_a_wall =
            rider.contacts.iter().any(|it| !matches!(it.object, Object::Character(_)) && !sweep.is_walkable(it.normal));
        let mates =
            rider.contacts.iter().filter_map(|it| if let Object::Character(id) = it.object { Some(id) } else { None });
        let rival = mates.filter(|&id| sweep.scene.crowd.get(id).is_some_and(|member| member.is_walking)).min();
        let is_stalled = progress.max(rider.velocity.length() * self.ride.dt) < STALLED * speed * self.ride.dt;
        let Some(rival) = rival.filter(|_| is_stalled) else { return };
        let patience = match (rival < self.id, is_at_a_wall) {
            (true, true) => POLITE,
            (true, false) => PATIENT / 2.0,
            (false, _) => PATIENT,
        };
        // Every tick takes one off again. One who is stuck for good looks for a way only now and then.
        let before = self.own.timers.jammed;
        self.own.timers.jammed = (before + 2.0 * self.ride.dt) % (PATIENT + POLITE + 2.0 * self.ride.dt);
        let is_due = before < patience && before + 2.0 * self.ride.dt >= patience;
        if is_due && self.would_yielding_help(is_at_a_wall) {
            self.own.timers.jammed = 0.0;
            self.own.timers.yielding = (STEP_BACK / speed + self.own.settings.start_time / 2.0).min(LONGEST_YIELD);
        }
    }

    /// Only in a narrow place that leads on, and has room for two a little way back. Anywhere else they just stand against
    /// each other.
    fn would_yielding_help(&mut self, is_at_a_wall: bool) -> bool {
        let (sweep, forward) = (&mut self.ride.sweep, self.wish.normalize_or_zero());
        let (seen, width) = (sweep.filter.characters, 2.0 * self.own.settings.radius);
        let has_room_for_two = |sweep: &mut Sweep, at: DVec3, slant: f64| {
            let across = (forward.cross(sweep.up) + forward * slant).normalize_or_zero() * (2.0 * width);
            sweep.reach(at, across).distance(sweep.reach(at, -across)) > 1.5 * width
        };
        sweep.see(Sees::Nobody);
        // Lifted, it passes a sill.
        let start = sweep.reach(self.ride.rider.now.position, sweep.up * sweep.footing.step_height);
        let between = sweep.reach(start, forward * (width / 2.0));
        let helps = (is_at_a_wall
            || [0.0, 1.0, -1.0].into_iter().any(|slant| !has_room_for_two(sweep, between, slant)))
            && sweep.slide_along(start, forward, PASSAGE).is_some()
            && sweep
                .slide_along(start, -forward, STEP_BACK + width)
                .is_some_and(|behind| has_room_for_two(sweep, behind, 0.0));
        sweep.see(seen);
        helps
    }
}
