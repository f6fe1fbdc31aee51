//! Walkers that are wedged together in a doorway. One of them steps back, and the others go first.
//!
//! It depends only on ids, states and places, which every peer knows, so all agree on who that is.

use glam::DVec3;

use super::Turn;
use crate::Object;
use crate::movement::Sees;

/// The share of its wished speed below which a walker is stalled.
const STALLED: f64 = 0.15;
/// Seconds that it is jammed for before it yields to a lower id; and to a higher one that has not yielded to it, as
/// one does not that touches no wall. The second is longer than news takes to reach a peer.
const POLITE: f64 = 0.04;
const PATIENT: f64 = 0.6;
/// Metres that it steps back, and the most seconds that it takes for that.
const STEP_BACK: f64 = 0.6;
const LONGEST_YIELD: f64 = 1.0;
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
        -self.wish
    }

    /// After a walk.
    #[inline]
    pub(super) fn notice_jam(&mut self) {
        if self.ride.rider.contacts.len() > 1 && self.own.timers.yielding == 0.0 {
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
        let Some(rival) = rival.filter(|_| is_stalled && is_at_a_wall) else { return };
        // Every tick takes one off again.
        self.own.timers.jammed += 2.0 * self.ride.dt;
        if self.own.timers.jammed < if rival < self.id { POLITE } else { PATIENT } {
            return;
        }
        self.own.timers.jammed = 0.0;
        if self.would_yielding_help() {
            self.own.timers.yielding = (STEP_BACK / speed + self.own.settings.start_time / 2.0).min(LONGEST_YIELD);
        }
    }

    /// Not in a dead end, nor where two cannot pass for some way back: there they only stand against each other.
    fn would_yielding_help(&mut self) -> bool {
        let (sweep, forward, width) =
            (&mut self.ride.sweep, self.wish.normalize_or_zero(), 2.0 * self.own.settings.radius);
        let seen = sweep.filter.characters;
        sweep.see(Sees::Nobody);
        // Lifted, it passes a sill.
        let start = sweep.reach(self.ride.rider.now.position, sweep.up * sweep.footing.step_height);
        let is_open = sweep.slide_along(start, forward * 4.0 * PASSAGE).distance(start) > PASSAGE;
        let (behind, across) =
            (sweep.slide_along(start, forward * -(STEP_BACK + width)), forward.cross(sweep.up) * width);
        let leeway = sweep.reach(behind, across).distance(sweep.reach(behind, -across));
        sweep.see(seen);
        is_open && leeway >= width
    }
}
