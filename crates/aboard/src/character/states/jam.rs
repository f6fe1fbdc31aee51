//! Walkers that are wedged together in a doorway. One of them steps back, and the others go first.
//!
//! It depends only on ids, states and places, which every peer knows, so all agree on who that is.

use glam::DVec3;

use super::Controller;
use crate::Object;
use crate::kinematic::{CharacterFilter, Sweep};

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
/// Metres ahead within which a doorway is looked for, and that must be open beyond it.
const NEAR: f64 = 1.5;
const PASSAGE: f64 = 1.0;
/// In its own widths: how far it can go from side to side in a doorway, at most; and where two can pass, at least.
const NARROW: f64 = 2.0;
const ROOMY: f64 = 1.5;

impl Controller<'_> {
    /// One that yields backs into those behind it, who are then moved aside.
    #[inline]
    pub(super) fn wish_in_a_jam(&mut self) -> DVec3 {
        if self.own.timers.yielding == 0.0 {
            return self.wish;
        }
        if self.ride.sweep.filter.characters == CharacterFilter::Crowd {
            self.ride.sweep.see(CharacterFilter::Overlaps);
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
        let rival = mates.filter(|&id| sweep.crowd.get(id).is_some_and(|member| member.is_walking)).min();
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
        if is_due && self.would_yielding_help() {
            self.own.timers.jammed = 0.0;
            self.own.timers.yielding = (STEP_BACK / speed + self.own.settings.start_time / 2.0).min(LONGEST_YIELD);
        }
    }

    /// Only at a doorway that leads on, that nobody stands in, and that has room for two a little way back. Anywhere else
    /// they just stand against each other.
    fn would_yielding_help(&mut self) -> bool {
        let (sweep, forward) = (&mut self.ride.sweep, self.wish.normalize_or_zero());
        let (seen, width) = (sweep.filter.characters, 2.0 * self.own.size().radius);
        sweep.see(CharacterFilter::Standing);
        // Lifted, it passes a sill.
        let start = sweep.reach(self.ride.rider.now.position, sweep.up * sweep.footing.step_height);
        let helps = find_doorway(sweep, start, forward, width)
            .and_then(|doorway| sweep.slide_along(doorway, forward, PASSAGE))
            .and_then(|_| sweep.slide_along(start, -forward, STEP_BACK + width))
            .is_some_and(|behind| leeway(sweep, behind, forward.cross(sweep.up), width) > ROOMY);
        sweep.see(seen);
        helps
    }
}

/// The first narrow place that a walker of this width would come to.
fn find_doorway(sweep: &mut Sweep, start: DVec3, forward: DVec3, width: f64) -> Option<DVec3> {
    let (stretch, right, mut position) = (width.max(NEAR / 4.0) / 2.0, forward.cross(sweep.up), start);
    for _ in 0..(NEAR / stretch).ceil() as u32 {
        let mut slants = [0.0, 1.0, -1.0].into_iter().map(|slant| (right + forward * slant).normalize_or_zero());
        if slants.any(|across| leeway(sweep, position, across, width) < NARROW) {
            return Some(position);
        }
        position = sweep.slide_along(position, forward, stretch)?;
    }
    None
}

/// How many of its widths a walker can go from side to side along the unit vector `across`, if that is few.
fn leeway(sweep: &mut Sweep, position: DVec3, across: DVec3, width: f64) -> f64 {
    let far = across * (1.1 * NARROW * width);
    sweep.reach(position, far).distance(sweep.reach(position, -far)) / width
}
