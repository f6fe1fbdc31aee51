//! A thing that the host tells of only now and then is played that much later, so that it still moves evenly.

use std::collections::{BTreeMap, BTreeSet};

use aboard::World;
use aboard::replica::{self, PoseUpdate, Thing};

use crate::Fault;
use crate::sample;
use crate::stream::Connection;

const MAX_SECONDS: f64 = 0.5;
/// A lag that has more than it needs shrinks by this share of each tick.
const SLEW: f64 = 0.1;

/// Metres of a jump that need no hiding.
const UNNOTICED: f64 = 0.02;

/// Metres a second above which a thing coasts through a wait for its next update. Anything slower stands.
const FAST: f64 = 10.0;

/// All in ticks.
#[derive(Clone, Copy)]
struct Lag {
    ticks: f64,
    /// What was never needed in the last second, and the least slack so far in this one.
    spare: f64,
    least_slack: f64,
}

#[derive(Default)]
pub(super) struct Lags {
    lags: BTreeMap<Thing, Lag>,
    /// What had not come to rest when it was last played.
    moving: BTreeSet<Thing>,
}

impl Lags {
    /// Ticks by which things are played later than the rest.
    pub fn iter(&self) -> impl Iterator<Item = (Thing, f64)> {
        self.lags.iter().map(|(&thing, lag)| (thing, lag.ticks))
    }

    fn of(&self, thing: Thing) -> f64 {
        self.lags.get(&thing).map_or(0.0, |lag| lag.ticks)
    }

    pub fn clear(&mut self) {
        self.lags.clear();
    }

    pub fn begin_tick(&mut self, world: &World) {
        if world.tick().is_multiple_of(world.tick_rate().ceil() as u64) {
            self.moving.retain(|&thing| replica::exists(world, thing));
            self.lags.retain(|&thing, lag| lag.ticks > 0.0 && replica::exists(world, thing));
            self.lags.values_mut().for_each(|lag| lag.spare = std::mem::replace(&mut lag.least_slack, f64::INFINITY));
        }
        for lag in self.lags.values_mut() {
            let shed = lag.spare.clamp(0.0, SLEW).min(lag.ticks);
            lag.ticks -= shed;
            lag.spare -= shed;
            lag.least_slack -= shed;
        }
    }

    pub fn play(&mut self, world: &World, connection: &Connection, thing: Thing) -> Result<Option<PoseUpdate>, Fault> {
        let (time, tick_rate) = (connection.time() - self.of(thing), world.tick_rate());
        let Some(played) = sample::play(&connection.tracks, thing, time, tick_rate)? else { return Ok(None) };
        if played.slack < 0.0 {
            let ticks = (self.of(thing) - played.slack).min(MAX_SECONDS * tick_rate);
            self.lags.insert(thing, Lag { ticks, spare: 0.0, least_slack: 0.0 });
        } else if let Some(lag) = self.lags.get_mut(&thing) {
            lag.least_slack = lag.least_slack.min(played.slack);
        }
        if played.slack.is_infinite() {
            self.moving.remove(&thing);
            return Ok(Some(played.seen));
        }
        // If word that it had set off was lost, the next finds it well on its way.
        let has_set_off = self.moving.insert(thing);
        let earlier = if has_set_off { sample::play(&connection.tracks, thing, time - 1.0, tick_rate)? } else { None };
        let shown = earlier.zip(replica::rider(world, thing));
        let has_jumped =
            shown.is_some_and(|(earlier, shown)| earlier.seen.position.distance(shown.positions[1]) > UNNOTICED);
        let would_jerk = played.slack < 0.0 && played.seen.velocity.length() > FAST;
        Ok(Some(PoseUpdate { is_out_of_step: has_jumped || would_jerk, ..played.seen }))
    }
}
