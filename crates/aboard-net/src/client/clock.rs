//! Keeps a client's tick ahead of the host's by just enough that its input arrives in time for the tick that it is of.

/// Seconds of error that are left to the pace.
const TOLERATED_SECONDS: f64 = 0.25;
/// The share of each new measure that is believed, since each has the link's jitter in it.
const TRUST: f64 = 0.05;
const MAX_SLEW: f64 = 0.05;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Beat {
    Step,
    /// The client is ahead. Ticks never go back, so it lets the host catch up.
    Wait,
    /// Skips this many ticks, then steps.
    Skip(u64),
}

pub(super) struct Clock {
    /// Ticks that the client is behind where it should be.
    error: f64,
    second: f64,
    newest_heard: u64,
    knows_round_trip: bool,
    is_waiting: bool,
}

impl Clock {
    pub fn new(start: u64, second: u64) -> Self {
        Self { error: 0.0, second: second as f64, newest_heard: start, knows_round_trip: false, is_waiting: false }
    }

    pub fn is_set(&self) -> bool {
        self.knows_round_trip
    }

    pub fn pace(&self) -> f64 {
        1.0 + (self.error / self.second).clamp(-MAX_SLEW, MAX_SLEW)
    }

    /// What to do for the tick after `tick`, given the host's newest tick and how many ticks to be ahead of that.
    pub fn beat(&mut self, tick: u64, newest: u64, lead: Option<f64>) -> Beat {
        let (tolerated, is_setting) = (TOLERATED_SECONDS * self.second, !self.knows_round_trip);
        // In an outage the newest tick stands still, which says nothing about the host's clock.
        if std::mem::replace(&mut self.newest_heard, newest) < newest {
            let measured = newest as f64 + lead.unwrap_or(0.0) - (tick + 1) as f64;
            // A packet can be late but never early, so one from far ahead is believed at once.
            let is_certain = is_setting || measured > tolerated;
            self.error = if is_certain { measured } else { self.error + TRUST * (measured - self.error) };
            self.knows_round_trip = lead.is_some();
        }
        if self.error > if is_setting { 1.0 } else { tolerated } {
            return Beat::Skip(std::mem::take(&mut self.error).round() as u64);
        }
        self.is_waiting = self.error < if self.is_waiting { -1.0 } else { -tolerated } && !is_setting;
        if self.is_waiting {
            self.error += 1.0;
            return Beat::Wait;
        }
        Beat::Step
    }
}
