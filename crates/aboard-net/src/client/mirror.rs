//! Which things follow the host's samples, and which the client simulates.

use std::collections::{BTreeMap, BTreeSet};

use aboard::replica::{self, Phase, Thing};
use aboard::{CharacterId, World};

use crate::smoothing::HandoverSmoother;
use crate::stream::Connection;
use crate::{Authority, Fault, sample};

/// A longer fall may never end, and meanwhile the host's game may have put the crate elsewhere.
const MAX_FALL_SECONDS: f64 = 3.0;

#[derive(Default)]
pub(super) struct Mirror {
    handovers: HandoverSmoother,
    /// The crate or ship that the client simulates besides its character.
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
        for thing in replica::moving_things(world).filter(is_remote).collect::<Vec<_>>() {
            let played = sample::play(connection, thing, world.tick_rate())?;
            self.handovers.place(world, thing, played.as_ref().map(|it| &it.1));
        }
        Ok(())
    }

    /// The host never saw it as the client's, so its samples are right already.
    pub fn disown(&mut self) {
        self.controlled = None;
    }

    /// Takes over what the character has taken, and gives up what it has left.
    pub fn update(&mut self, world: &mut World, own: CharacterId, authority: Authority, connection: &mut Connection) {
        let is_simulated = |thing: &Thing| authority == Authority::Owner || matches!(thing, Thing::Crate(_));
        let controlled = replica::controlled(world, own).filter(is_simulated);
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
