//! Lag compensation: a copy of the world with each thing where one client drew it.

use aboard::replica::{self, Thing};
use aboard::{CharacterId, Pose, World};

use crate::sample;
use crate::stream::Tracks;
use crate::view::View;

/// What a client drew at the end of its `tick`.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub character: CharacterId,
    pub tick: u64,
    pub view: &'a View,
}

/// The host's own samples are what the client played. Nothing is taken back by more than `max_ticks`.
pub(super) fn rewind(copy: &mut World, world: &World, tracks: &Tracks, sight: Sight, max_ticks: f64) {
    let earliest = (world.tick() as f64 - max_ticks).max(0.0);
    let tick = sight.tick.clamp(earliest.ceil() as u64, world.tick());
    replica::copy_at(copy, world, tick.saturating_sub(1));
    replica::step(copy, |copy, phase| {
        for thing in replica::moving_things(world).filter(|thing| thing.phase() == phase) {
            let delay = if thing == Thing::Character(sight.character) { 0.0 } else { sight.view.delay_of(thing) };
            let time = (tick as f64 - delay).max(earliest);
            let played = sample::play(tracks, thing, time, world.tick_rate()).ok().flatten();
            replica::place(copy, thing, played.map(|it| it.seen).as_ref(), &mut |_, _| Pose::IDENTITY);
        }
    });
    replica::stand_still(copy);
}
