//! Lag compensation: a copy of the world with each thing where one client drew it.

use aboard::replica::{self, Orientation, PoseUpdate, Thing};
use aboard::{CharacterId, Pose, World};

use super::broadcaster::Broadcaster;
use crate::sample;
use crate::view::{MAX_GLIMPSES, View};

/// A client plays a far thing late enough to bridge a lost update or two.
const UPDATES_AWAITED: f64 = 3.0;

/// What a client drew at the end of its `tick`.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub character: CharacterId,
    pub tick: u64,
    pub view: &'a View,
}

/// The host's own samples are what the client played. Nothing is taken back by more than `max_ticks`, and the updates that
/// the host itself held back.
pub(super) fn rewind(copy: &mut World, world: &World, broadcaster: &Broadcaster, sight: Sight, max_ticks: f64) {
    let earliest = (world.tick() as f64 - max_ticks).max(0.0);
    let (tick, own) = (sight.tick.clamp(earliest.ceil() as u64, world.tick()), Thing::Character(sight.character));
    replica::copy_at(copy, world, tick.saturating_sub(1));
    replica::step(copy, |copy, phase| {
        for thing in replica::moving_things(world).filter(|thing| thing.phase() == phase) {
            let (delay, lag) = if thing == own { (0.0, 0.0) } else { sight.view.delay_of(thing) };
            let held_back = broadcaster.interest().interval(sample::key(own), sample::key(thing)) - 1;
            let time = (tick as f64 - delay - lag).max(earliest - lag.min(UPDATES_AWAITED * held_back as f64));
            let played = sample::play(broadcaster.tracks(), thing, time, world.tick_rate()).ok().flatten();
            let seen = played.map(|played| as_glimpsed(played.seen, thing, sight.view));
            replica::place(copy, thing, seen.as_ref(), &mut |_, _| Pose::IDENTITY);
        }
    });
    replica::stand_still(copy);
}

fn as_glimpsed(mut seen: PoseUpdate, thing: Thing, view: &View) -> PoseUpdate {
    let glimpse = view.glimpses.iter().take(MAX_GLIMPSES).find(|glimpse| glimpse.key == sample::key(thing));
    if let Orientation::Free { rotation, .. } = &mut seen.orientation
        && let Some(pose) = glimpse.and_then(|it| it.pose_near(Pose { position: seen.position, rotation: *rotation }))
    {
        seen.position = pose.position;
        *rotation = pose.rotation;
    }
    seen
}
