//! Which moment of each thing a client has on its screen.

use aboard::replica::Thing;
use serde::{Deserialize, Serialize};

use crate::sample;
use crate::stream::Key;

/// Delays are counted in these parts of a tick.
const PER_TICK: f64 = 16.0;
/// Past this many, things are taken to be as late as the rest.
pub(crate) const MAX_EXCEPTIONS: usize = 96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delay(u16);

impl Delay {
    pub fn of(ticks: f64) -> Self {
        Self((ticks * PER_TICK).round() as u16)
    }

    fn ticks(self) -> f64 {
        f64::from(self.0) / PER_TICK
    }
}

/// How a thing differs from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shown {
    /// At the client's own tick.
    Present,
    Later(Delay),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    /// Behind the client's own tick.
    pub delay: Delay,
    /// Of several for one thing, the first counts.
    pub exceptions: Vec<(Key, Shown)>,
}

impl View {
    /// In ticks.
    pub fn delay_of(&self, thing: Thing) -> f64 {
        match self.exceptions.iter().take(MAX_EXCEPTIONS).find(|it| it.0 == sample::key(thing)) {
            Some((_, Shown::Present)) => 0.0,
            Some((_, Shown::Later(lag))) => self.delay.ticks() + lag.ticks(),
            None => self.delay.ticks(),
        }
    }
}
