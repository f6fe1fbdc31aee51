//! Which moment of each thing a client has on its screen.

use std::collections::BTreeMap;

use aboard::replica::Thing;
use serde::{Deserialize, Serialize};

use crate::sample;
use crate::stream::Key;

/// Delays are counted in these parts of a tick.
const PER_TICK: f64 = 16.0;
/// Ticks by which a lag may change untold.
const LAG_TOLERANCE: f64 = 0.4;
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
    exceptions: BTreeMap<Key, Shown>,
}

/// Changes to a view's exceptions; those that end come first.
pub(crate) type Amendments = Vec<(Key, Option<Shown>)>;

impl Shown {
    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Later(a), Self::Later(b)) => (a.ticks() - b.ticks()).abs() < LAG_TOLERANCE,
            _ => self == other,
        }
    }
}

impl View {
    /// What brings its exceptions near enough to these.
    pub fn amendments_for(&self, exceptions: &BTreeMap<Key, Shown>) -> Amendments {
        let ended = self.exceptions.keys().filter(|key| !exceptions.contains_key(key)).map(|&key| (key, None));
        let is_news =
            |(key, shown): &(&Key, &Shown)| !self.exceptions.get(key).is_some_and(|known| known.is_like(**shown));
        ended.chain(exceptions.iter().filter(is_news).map(|(&key, &shown)| (key, Some(shown)))).collect()
    }

    pub fn amend(&mut self, amendments: &Amendments) {
        for &(key, shown) in amendments {
            self.exceptions.remove(&key);
            self.exceptions.extend(shown.filter(|_| self.exceptions.len() < MAX_EXCEPTIONS).map(|shown| (key, shown)));
        }
    }

    /// In ticks.
    pub fn delay_of(&self, thing: Thing) -> f64 {
        match self.exceptions.get(&sample::key(thing)) {
            Some(Shown::Present) => 0.0,
            Some(Shown::Later(lag)) => self.delay.ticks() + lag.ticks(),
            None => self.delay.ticks(),
        }
    }
}
