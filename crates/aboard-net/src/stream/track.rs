//! The recent samples of each thing.

use std::array;
use std::collections::{BTreeMap, VecDeque};

/// Three of position, then angles: those that change most often come first.
pub(crate) const CHANNELS: usize = 12;
pub(crate) type Values = [i64; CHANNELS];

/// Names a track. Small neighbouring keys are cheapest to send.
pub(crate) type Key = u64;

/// The part of a sample that cannot be blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tag {
    /// Tells apart the things that have used this key.
    pub generation: u64,
    pub frame: u64,
    /// Changes with each teleport.
    pub cut: u64,
    pub state: u64,
    pub ground: u64,
    pub link: u64,
}

impl Tag {
    fn blends_with(&self, other: &Tag) -> bool {
        (self.generation, self.frame, self.cut) == (other.generation, other.frame, other.cut)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sample {
    pub tick: u64,
    pub tag: Tag,
    pub values: Values,
    /// The change since the tick before.
    pub steps: Values,
}

/// A track at some time between ticks: `fraction` of the way from one set of values to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    /// The tick of the last sample at or before this time.
    pub tick: u64,
    pub tag: Tag,
    pub from: Values,
    pub to: Values,
    pub fraction: f64,
    /// Change per tick.
    pub steps: Values,
    /// Ticks from the time to the last sample, negative if that is past. Infinite if the thing has come to rest.
    pub slack: f64,
}

/// Samples in order of tick. A thing at rest adds none.
#[derive(Debug, Default)]
pub(super) struct Track(pub VecDeque<Sample>);

impl Track {
    pub fn exactly(&self, tick: u64) -> Option<&Sample> {
        self.0.get(self.0.binary_search_by_key(&tick, |sample| sample.tick).ok()?)
    }

    fn insert(&mut self, sample: Sample, kept_ticks: u64) {
        if let Err(place) = self.0.binary_search_by_key(&sample.tick, |known| known.tick) {
            self.0.insert(place, sample);
        }
        while self.0.get(1).is_some_and(|second| second.tick + kept_ticks <= sample.tick) {
            self.0.pop_front();
        }
    }

    fn at(&self, time: f64) -> Option<Moment> {
        let later = self.0.partition_point(|sample| sample.tick as f64 <= time);
        let before = self.0.get(later.checked_sub(1)?)?;
        let (tick, since) = (before.tick, time - before.tick as f64);
        let Sample { tag, values, steps, .. } = *before;
        let last = self.0.back()?;
        let slack = if last.steps == [0; CHANNELS] { f64::INFINITY } else { last.tick as f64 - time };
        let held = Moment { tick, tag, from: values, to: values, fraction: 0.0, steps, slack };
        let Some(after) = self.0.get(later).filter(|_| since > 0.0) else { return Some(held) };
        if !tag.blends_with(&after.tag) {
            return Some(Moment { to: array::from_fn(|i| values[i] + steps[i]), fraction: since.min(1.0), ..held });
        }
        // A sample also tells where the thing was a tick earlier: that fills a hole, and keeps a rest from creeping.
        let approach = array::from_fn(|i| after.values[i] - after.steps[i]);
        let gap = (after.tick - 1 - tick) as f64;
        Some(if since <= gap {
            Moment { to: approach, fraction: since / gap, ..held }
        } else {
            Moment { from: approach, to: after.values, fraction: since - gap, steps: after.steps, ..held }
        })
    }
}

#[derive(Debug)]
pub(crate) struct Tracks {
    pub(super) by_key: BTreeMap<Key, Track>,
    /// Ticks in a second: how old a baseline may be, and how late a packet. Tracks are kept for the sum of the two.
    pub(super) second: u64,
}

impl Tracks {
    pub fn new(second: u64) -> Self {
        Self { by_key: BTreeMap::new(), second }
    }

    /// Adds this tick's sample, unless the thing is known to be at rest. `values` is given the previous ones.
    /// `first_steps` stand in where there are none to subtract.
    pub fn record(
        &mut self,
        key: Key,
        tick: u64,
        tag: Tag,
        first_steps: Values,
        values: impl FnOnce(&Values) -> Values,
    ) {
        let last = self.by_key.get(&key).and_then(|track| track.0.back());
        let continued = last.filter(|last| last.tag.blends_with(&tag));
        let values = values(continued.map_or(&[0; CHANNELS], |last| &last.values));
        let steps = continued.map_or(first_steps, |last| array::from_fn(|i| values[i] - last.values[i]));
        let at_rest = |last: &Sample| last.tag == tag && last.values == values && last.steps == [0; CHANNELS];
        if !last.is_some_and(at_rest) {
            self.insert(key, Sample { tick, tag, values, steps });
        }
    }

    pub(super) fn insert(&mut self, key: Key, sample: Sample) {
        self.by_key.entry(key).or_default().insert(sample, 2 * self.second);
    }

    /// Drops the tracks that are not `wanted`.
    pub fn retain(&mut self, mut wanted: impl FnMut(Key) -> bool) {
        self.by_key.retain(|&key, _| wanted(key));
    }

    /// Drops the tracks that are not `wanted` and that no packet after `tick` can refer to.
    pub fn forget_stale(&mut self, tick: u64, mut wanted: impl FnMut(Key) -> bool) {
        let kept_ticks = 2 * self.second;
        self.by_key.retain(|&key, track| wanted(key) || track.0.back().is_some_and(|it| it.tick + kept_ticks >= tick));
    }

    pub fn at(&self, key: Key, time: f64) -> Option<Moment> {
        self.by_key.get(&key)?.at(time)
    }
}
