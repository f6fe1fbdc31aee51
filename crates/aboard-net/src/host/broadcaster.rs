//! What all clients are told about a tick, found and encoded once.

use std::collections::BTreeSet;
use std::ops::Range;

use aboard::World;
use aboard::replica::{self, Thing};

use super::interest::Interest;
use super::watcher::{Findings, Watcher};
use crate::fault::{append, encode};
use crate::protocol::{Down, Own, is_local, mover};
use crate::sample;
use crate::settings::{LatestOnly, Ticks};
use crate::stream::Tracks;

pub(super) struct Broadcaster {
    watcher: Watcher,
    tracks: Tracks,
    interest: Interest,
    tick: u64,
    tick_rate: f64,
}

/// Encoded notes.
#[derive(Default)]
pub(super) struct TickUpdate {
    changes: Vec<u8>,
    /// Each with its place among the tick's writes.
    writes: Vec<(usize, Vec<u8>)>,
    events: Vec<(Option<Thing>, Vec<u8>)>,
}

impl Broadcaster {
    pub fn new(world: &mut World, ticks: Ticks) -> Self {
        let mut watcher = Watcher::default();
        watcher.look(world);
        let (tracks, interest) = (Tracks::new(ticks.second), Interest::default());
        Self { watcher, tracks, interest, tick: world.tick(), tick_rate: world.tick_rate() }
    }

    /// Whether nobody has stepped or replaced the world since it was last looked at.
    pub fn is_about(&self, world: &World) -> bool {
        (self.tick, self.tick_rate) == (world.tick(), world.tick_rate())
    }

    pub fn tracks(&self) -> &Tracks {
        &self.tracks
    }

    pub fn interest(&self) -> &Interest {
        &self.interest
    }

    pub fn gather(&mut self, world: &mut World, stepped: bool, latest_only: &LatestOnly) -> TickUpdate {
        self.tick = world.tick();
        let Findings { changes, fills } = self.watcher.look(world);
        let (world, mut update) = (&*world, TickUpdate::default());
        if !changes.is_empty() {
            append(&mut update.changes, &Down::Changes(changes));
            let keys: BTreeSet<_> = replica::moving_things(world).map(sample::key).collect();
            self.tracks.retain(|key| keys.contains(&key));
        }
        if !fills.is_empty() {
            append(&mut update.changes, &Down::Edits(fills));
        }
        if stepped {
            self.interest.begin(world.tick_rate());
            for thing in replica::moving_things(world) {
                sample::record(&mut self.tracks, world, thing);
                self.interest.note(world, thing);
            }
            let writes = latest_only.thin(world.parameter_writes()).into_iter();
            update.writes.extend(writes.map(|(place, write)| (place, encode(&Down::Write(write.clone())))));
            let events = world.events().iter().filter(|event| !is_local(world, event));
            update.events.extend(events.map(|event| (mover(event), encode(&Down::Event(*event)))));
        }
        update
    }
}

impl TickUpdate {
    /// For a player, who knows of its own moves and of the writes that it made.
    pub fn notes_for(&self, own: Own, own_writes: Range<usize>) -> Vec<u8> {
        let writes = self.writes.iter().filter(|(place, _)| !own_writes.contains(place)).map(|it| &it.1);
        let events = self.events.iter().filter(|(mover, _)| !own.includes(*mover)).map(|it| &it.1);
        let mut notes = self.changes.clone();
        writes.chain(events).for_each(|note| notes.extend(note));
        notes
    }
}
