//! Plays a timeline that arrives unevenly at an even pace, as little behind as the link allows.

use std::collections::VecDeque;

/// The delay covers the worst lateness of this many seconds.
const MEMORY_SECONDS: u64 = 4;
/// An outage is not jitter: the delay exceeds the least lateness by no more than this many seconds.
const MAX_CUSHION_SECONDS: f64 = 0.25;
/// A tick that comes this much earlier than any has is not jitter: the sender has skipped ahead, and the past says nothing.
const SKIP_SECONDS: f64 = 0.05;
/// The cushion is a mean over about this many seconds.
const MEAN_SECONDS: f64 = 0.5;
/// Play runs this much faster or slower to change its delay, which the eye does not notice.
const SLEW: f64 = 0.1;
/// Further behind than this many seconds, play hurries in proportion.
const HURRY_SECONDS: f64 = 0.1;

#[derive(Debug)]
pub(super) struct Playhead {
    time: f64,
    second: u64,
    /// The newest tick that had arrived at each recent local tick, the latest first.
    arrivals: VecDeque<u64>,
    /// For how many ticks in a row play has been held up.
    starved_ticks: u64,
    cushion: f64,
}

impl Playhead {
    pub fn new(start: u64, second: u64) -> Self {
        Self { time: start as f64, second, arrivals: VecDeque::new(), starved_ticks: 0, cushion: 0.0 }
    }

    /// In the sender's ticks.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether play is held up by a gap in what arrives, and not yet by an outage.
    pub fn is_starved(&self) -> bool {
        self.starved_ticks > 0 && self.starved_ticks as f64 <= MAX_CUSHION_SECONDS * self.second as f64
    }

    /// Ticks by which a late packet is later than the usual one.
    pub fn cushion(&self) -> f64 {
        self.cushion
    }

    pub fn skip_to(&mut self, tick: u64) {
        self.time = self.time.max(tick as f64);
    }

    /// Lets one local tick pass. Play never passes `limit`, and is never left behind `floor`.
    pub fn advance(&mut self, newest: u64, limit: u64, floor: u64) {
        self.arrivals.truncate((MEMORY_SECONDS * self.second) as usize);
        let best_before = (1..).zip(&self.arrivals).map(|(age, newest)| newest + age).max();
        if best_before.is_some_and(|best| newest as f64 > best as f64 + (SKIP_SECONDS * self.second as f64).max(2.0)) {
            self.arrivals.clear();
        }
        self.arrivals.push_front(newest);
        // What would be newest now, had the link stayed as it was at each of those ticks.
        let projected = (0..).zip(&self.arrivals).map(|(age, newest)| newest + age);
        let (worst, best) = projected.fold((u64::MAX, 0), |(low, high), tick| (low.min(tick), high.max(tick)));
        let second = self.second as f64;
        let target = worst.max(best.saturating_sub((MAX_CUSHION_SECONDS * second) as u64)).min(newest) as f64;
        self.cushion += (newest as f64 - target - self.cushion) / (MEAN_SECONDS * second).max(1.0);
        let behind = target - (self.time + 1.0);
        let hurry = (behind / second - HURRY_SECONDS) * 3.0;
        let wanted = if behind <= hurry.max(SLEW) {
            target.max(self.time + 1.0 - SLEW)
        } else {
            self.time + 1.0 + hurry.max(SLEW)
        };
        let time = wanted.min(limit as f64).max(floor as f64).max(self.time);
        self.starved_ticks = if time - self.time < 1.0 - 2.0 * SLEW { self.starved_ticks + 1 } else { 0 };
        self.time = time;
    }
}
