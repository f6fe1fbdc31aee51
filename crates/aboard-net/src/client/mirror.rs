//! Which things follow the host's samples, and which the client simulates.

use std::collections::{BTreeMap, BTreeSet};

use aboard::replica::{self, BodyKind, Phase, PoseUpdate, Thing};
use aboard::{CharacterId, FrameRef, World};

use super::forecast::Forecast;
use super::lags::Lags;
use crate::protocol::held_by;
use crate::smoothing::HandoverSmoother;
use crate::stream::{Connection, Key};
use crate::view::{Delay, Glimpse, MAX_EXCEPTIONS, MAX_GLIMPSES, Shown};
use crate::{Fault, sample};

/// A longer fall may never end, and meanwhile the host's game may have put the crate elsewhere.
const MAX_FALL_SECONDS: f64 = 3.0;

#[derive(Default)]
pub(super) struct Mirror {
    handovers: HandoverSmoother,
    forecast: Forecast,
    lags: Lags,
    /// The crate that the client simulates besides its character.
    controlled: Option<Thing>,
    lingering: BTreeMap<Thing, Lingering>,
}

/// A crate that has been let go of. The client goes on simulating it until the host's samples, which are late, will show
/// it lying there too; it would otherwise snap back, or stall in mid-air.
struct Lingering {
    /// Ticks by which those samples are late, at most.
    lag: u64,
    let_go_at: u64,
    /// When it was last held or falling.
    moved_at: u64,
}

impl Lingering {
    fn goes_on(&mut self, world: &World, thing: Thing) -> bool {
        let Thing::Crate(id) = thing else { return false };
        let Ok(it) = world.crate_ref(id) else { return false };
        if !it.is_grounded() && world.tick() < self.let_go_at + (MAX_FALL_SECONDS * world.tick_rate()) as u64 {
            self.moved_at = world.tick();
        }
        it.holder().is_none() && world.tick() < self.moved_at + self.lag
    }
}

impl Mirror {
    pub fn controlled(&self) -> Option<Thing> {
        self.controlled
    }

    pub fn stop_smoothing(&mut self) {
        self.handovers = HandoverSmoother::default();
        self.lags.clear();
    }

    /// Before the world steps.
    pub fn forecast(&mut self, world: &World, own: CharacterId, connection: &Connection) -> Result<(), Fault> {
        self.lags.begin_tick(world);
        self.forecast.advance(world, own, connection, &mut self.handovers)
    }

    pub fn place(
        &mut self,
        world: &mut World,
        phase: Phase,
        own: CharacterId,
        connection: &Connection,
    ) -> Result<(), Fault> {
        self.lingering.retain(|&thing, lingering| lingering.goes_on(world, thing));
        let is_remote = |thing: &Thing| {
            thing.phase() == phase
                && ![Some(Thing::Character(own)), self.controlled].contains(&Some(*thing))
                && !self.lingering.contains_key(thing)
        };
        let hosts = replica::moving_things(world)
            .filter(|&thing| !world.is_local(thing.object()) && !replica::is_carried(world, thing));
        for thing in hosts.filter(is_remote).collect::<Vec<_>>() {
            let mut seen = self.forecast.pose_update(thing);
            let mut is_out_of_step = self.forecast.has_switched(thing);
            if seen.is_none() {
                seen = self.lags.play(world, connection, thing)?;
                let is_overdue = connection.is_starved() && phase == Phase::Frames;
                is_out_of_step |= is_overdue || seen.is_some_and(|seen| seen.is_out_of_step);
            }
            self.handovers.place(world, thing, seen.map(|seen| PoseUpdate { is_out_of_step, ..seen }).as_ref());
        }
        Ok(())
    }

    /// The things that were not placed at the time being played. Those that lag are left out unless `in_full`.
    pub fn exceptions(&self, world: &World, own: CharacterId, in_full: bool) -> BTreeMap<Key, Shown> {
        let position = |thing| sample::whereabouts(world, thing).map(|(_, position)| position);
        let eye = position(Thing::Character(own)).unwrap_or_default();
        let distance = |thing| position(thing).map_or(f64::INFINITY, |position| position.distance(eye));
        let mut lagging: Vec<_> = self.lags.iter().filter(|it| in_full && !self.forecast.has(it.0)).collect();
        lagging.sort_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
        let present = self.forecast.bodies().map(Thing::Frame).chain(self.controlled).map(|it| (it, Shown::Present));
        let later = lagging.into_iter().map(|(thing, lag)| (thing, Shown::Later(Delay::of(lag))));
        let nearest = present.chain(later).take(MAX_EXCEPTIONS);
        nearest.map(|(thing, shown)| (sample::key(thing), shown)).collect()
    }

    /// The nearest ships that are forecast, beginning with any that carries the character.
    pub fn glimpses(&self, world: &World, own: CharacterId) -> Vec<Glimpse> {
        let Ok(character) = world.character(own) else { return Vec::new() };
        let ships =
            replica::bodies(world).filter(|&(id, kind)| kind == BodyKind::Ship && self.forecast.has(Thing::Frame(id)));
        let mut ships: Vec<_> = ships.filter_map(|(id, _)| world.frame(id).ok()).collect();
        let distance = |ship: &FrameRef| match ship.id() == character.frame() {
            true => 0.0,
            false => ship.pose().position.distance(character.pose().position),
        };
        ships.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        ships.iter().take(MAX_GLIMPSES).map(|ship| Glimpse::of(ship.id(), ship.local_pose())).collect()
    }

    /// The host never saw it as the client's, so its samples are right already.
    pub fn disown(&mut self) {
        self.controlled = None;
    }

    /// Takes over what the character has taken, and gives up what it has left.
    pub fn update(&mut self, world: &mut World, own: CharacterId, connection: &mut Connection) {
        let controlled = held_by(world, own);
        let old = std::mem::replace(&mut self.controlled, controlled);
        if old != controlled {
            let delay = (world.tick() as f64 - connection.time()).max(0.0);
            let (lag, now) = ((2.0 * delay + 0.25 * world.tick_rate()) as u64, world.tick());
            self.lingering.extend(old.map(|old| (old, Lingering { lag, let_go_at: now, moved_at: now })));
            controlled.into_iter().for_each(|thing| replica::hand_back(world, thing));
        }
        if world.tick().is_multiple_of(64) {
            self.handovers.prune(world);
            let keys: BTreeSet<_> = replica::moving_things(world).map(sample::key).collect();
            connection.tracks.forget_stale(connection.time() as u64, |key| keys.contains(&key));
        }
    }
}
