//! How often a player is told of each thing: in every tick of what is near, and rarely of what is far.

use aboard::glam::DVec3;
use aboard::replica::Thing;
use aboard::{FrameId, World};

use crate::sample;
use crate::stream::Key;

/// Updates a second for what is beyond so many metres. Anything nearer is sent in every tick.
const RATES: [(f64, f64); 4] = [(160.0, 6.0), (80.0, 10.0), (40.0, 15.0), (20.0, 30.0)];
/// What rides the same vessel counts as this much nearer, and so does a frame, whose origin may be far from its edge.
const NEARER: f64 = 4.0;

#[derive(Clone, Copy)]
struct Spot {
    position: DVec3,
    /// The outermost frame that carries it, or is it.
    vessel: Option<FrameId>,
    is_frame: bool,
}

/// Where everything is in this tick, by key.
#[derive(Default)]
pub(super) struct Interest {
    spots: Vec<Option<Spot>>,
    /// The squares of the distances in `RATES`, with their intervals.
    intervals: [(f64, u64); RATES.len()],
}

impl Interest {
    pub fn begin(&mut self, tick_rate: f64) {
        self.spots.clear();
        self.intervals = RATES.map(|(metres, rate)| (metres * metres, ((tick_rate / rate).round() as u64).max(1)));
    }

    pub fn note(&mut self, world: &World, thing: Thing) {
        let key = sample::key(thing) as usize;
        self.spots.resize(self.spots.len().max(key + 1), None);
        self.spots[key] = Spot::of(world, thing);
    }

    /// Ticks between the updates of a thing for the player whose character is `viewer`.
    pub fn interval(&self, viewer: Key, key: Key) -> u64 {
        let spot = |key: Key| self.spots.get(key as usize)?.as_ref();
        let (Some(viewer), Some(thing)) = (spot(viewer), spot(key)) else { return 1 };
        let squared = viewer.position.distance_squared(thing.position);
        let squared = match (thing.vessel.is_some() && thing.vessel == viewer.vessel, thing.is_frame) {
            (true, true) => 0.0,
            (false, false) => squared,
            _ => squared / (NEARER * NEARER),
        };
        self.intervals.iter().find(|step| squared > step.0).map_or(1, |step| step.1)
    }
}

impl Spot {
    fn of(world: &World, thing: Thing) -> Option<Self> {
        let (frame, position) = sample::whereabouts(world, thing)?;
        let vessel = sample::lineage(world, frame).take_while(|&id| id != FrameId::WORLD).last();
        Some(Self { position, vessel, is_frame: matches!(thing, Thing::Frame(_)) })
    }
}
