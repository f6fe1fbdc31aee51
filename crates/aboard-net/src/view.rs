//! Which moment of each thing a client has on its screen.

use std::collections::BTreeMap;

use aboard::glam::{DQuat, DVec3, DVec4};
use aboard::replica::Thing;
use aboard::{FrameId, Pose, rotation};
use serde::{Deserialize, Serialize};

use crate::sample;
use crate::stream::Key;

/// Delays are counted in these parts of a tick.
const PER_TICK: f64 = 16.0;
/// Ticks by which a lag may change untold.
const LAG_TOLERANCE: f64 = 0.4;
pub(crate) const MAX_GLIMPSES: usize = 3;
const MAX_GLIMPSE_METRES: f64 = 2.0;
const MAX_GLIMPSE_DEGREES: f64 = 15.0;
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
    /// Of the tick being played alone.
    pub glimpses: Vec<Glimpse>,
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

    /// In ticks: the delay of the thing's kind, and its own lag besides.
    pub fn delay_of(&self, thing: Thing) -> (f64, f64) {
        match self.exceptions.get(&sample::key(thing)) {
            Some(Shown::Present) => (0.0, 0.0),
            Some(Shown::Later(lag)) => (self.delay.ticks(), lag.ticks()),
            None => (self.delay.ticks(), 0.0),
        }
    }
}

/// Where a client drew a ship, in its parent. That differs from the host's ship for a round trip after another's change of
/// course. Only the low 16 bits of each millimetre are sent.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Glimpse {
    pub key: Key,
    position: [[u8; 2]; 3],
    rotation: [[u8; 2]; 4],
}

impl Glimpse {
    pub fn of(ship: FrameId, pose: Pose) -> Self {
        let position = (pose.position * 1e3).round().to_array().map(|part| (part as i64 as i16).to_le_bytes());
        let rotation = pose.rotation.to_array().map(|part| ((part * f64::from(i16::MAX)).round() as i16).to_le_bytes());
        Self { key: sample::key(Thing::Frame(ship)), position, rotation }
    }

    /// None if it is farther from the true pose than a change of course explains, or a client could shoot from anywhere.
    pub fn pose_near(&self, truth: Pose) -> Option<Pose> {
        let units = (truth.position * 1e3).round();
        let gap =
            |axis: usize| f64::from(i16::from_le_bytes(self.position[axis]).wrapping_sub(units[axis] as i64 as i16));
        let position = (units + DVec3::from_array([0, 1, 2].map(gap))) / 1e3;
        let rotation =
            DVec4::from_array(self.rotation.map(|part| f64::from(i16::from_le_bytes(part)))).try_normalize()?;
        let rotation = DQuat::from_vec4(rotation);
        let is_near = position.distance(truth.position) < MAX_GLIMPSE_METRES
            && rotation::angle_between(rotation, truth.rotation) < MAX_GLIMPSE_DEGREES;
        is_near.then_some(Pose { position, rotation })
    }
}
