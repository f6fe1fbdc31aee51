//! A thing that the host tells of only now and then is played that much later, so that it still moves evenly.

use std::collections::BTreeMap;

use aboard::World;
use aboard::replica::{self, PoseUpdate, Thing};

use crate::Fault;
use crate::sample;
use crate::stream::Connection;

const MAX_SECONDS: f64 = 0.5;
/// A lag that has more than it needs shrinks by this share of each tick.
const SLEW: f64 = 0.1;

/// All in ticks.
#[derive(Clone, Copy)]
struct Lag {
    ticks: f64,
    /// What was never needed in the last second, and the least slack so far in this one.
    spare: f64,
    least_slack: f64,
}

#[derive(Default)]
pub(super) struct Lags(BTreeMap<Thing, Lag>);

impl Lags {
    /// Ticks by which things are played later than the rest.
    pub fn iter(&self) -> impl Iterator<Item = (Thing, f64)> {
        self.0.iter().map(|(&thing, lag)| (thing, lag.ticks))
    }

    pub fn of(&self, thing: Thing) -> f64 {
        self.0.get(&thing).map_or(0.0, |lag| lag.ticks)
    }

    pub fn begin_tick(&mut self, world: &World) {
        if world.tick().is_multiple_of(world.tick_rate().ceil() as u64) {
            self.0.retain(|&thing, lag| lag.ticks > 0.0 && replica::exists(world, thing));
            self.0.values_mut().for_each(|lag| lag.spare = std::mem::replace(&mut lag.least_slack, f64::INFINITY));
        }
        for lag in self.0.values_mut() {
            let shed = lag.spare.clamp(0.0, SLEW).min(lag.ticks);
            lag.ticks -= shed;
            lag.spare -= shed;
            lag.least_slack -= shed;
        }
    }

    pub fn play(&mut self, connection: &Connection, thing: Thing, tick_rate: f64) -> Result<Option<PoseUpdate>, Fault> {
        let time = connection.time() - self.of(thing);
        let Some(played) = sample::play(&connection.tracks, thing, time, tick_rate)? else { return Ok(None) };
        if played.slack < 0.0 {
            let ticks = (self.of(thing) - played.slack).min(MAX_SECONDS * tick_rate);
            self.0.insert(thing, Lag { ticks, spare: 0.0, least_slack: 0.0 });
        } else if let Some(lag) = self.0.get_mut(&thing) {
            lag.least_slack = lag.least_slack.min(played.slack);
        }
        Ok(Some(played.seen))
    }
}
