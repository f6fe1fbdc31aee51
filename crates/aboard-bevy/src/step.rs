//! The tick, and pauses.

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::AboardWorld;

/// What became of the last of Bevy's fixed ticks.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Pace {
    #[default]
    Stepped,
    /// A client waited for its host.
    Waited,
    /// A run condition of the game's kept [`Step`](crate::AboardSystems::Step) from running.
    Skipped,
}

/// Whether `Step` has run in this fixed tick.
#[derive(Resource, Default)]
pub(crate) struct StepHasRun(bool);

impl AboardWorld {
    /// Takes a step, alone or with peers.
    pub(crate) fn advance<T>(&mut self, step: impl FnOnce(&mut aboard::World) -> T) -> T {
        let (start, tick) = (Instant::now(), self.core.tick());
        let outcome = step(&mut self.core);
        self.tick_cost = start.elapsed();
        if self.core.tick() != tick {
            self.steps += 1;
            #[cfg(feature = "bodies")]
            self.boarding.clear();
            self.pace = Pace::Stepped;
        }
        outcome
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.pace == Pace::Skipped || self.clock.is_stopped()
    }
}

pub(crate) fn is_paused(world: Res<AboardWorld>) -> bool {
    world.is_paused()
}

pub(crate) fn begin_tick(mut world: ResMut<AboardWorld>, mut has_run: ResMut<StepHasRun>, time: Res<Time<Fixed>>) {
    world.alpha = None;
    let end = world.clock.now() - time.overstep().as_secs_f64();
    world.clock.begin_tick(end);
    has_run.0 = false;
}

pub(crate) fn begin_step(mut world: ResMut<AboardWorld>, mut has_run: ResMut<StepHasRun>) {
    world.pace = Pace::Waited;
    has_run.0 = true;
}

pub(crate) fn end_tick(mut world: ResMut<AboardWorld>, has_run: Res<StepHasRun>) {
    if !has_run.0 {
        world.pace = Pace::Skipped;
    }
}

/// Without a new tick to blend toward, the last one is shown whole.
pub(crate) fn note_moment(mut world: ResMut<AboardWorld>, time: Res<Time<Fixed>>) {
    world.alpha = Some(if world.pace == Pace::Stepped { time.overstep_fraction_f64() } else { 1.0 });
}

pub(crate) fn match_tick_rate(mut world: ResMut<AboardWorld>, time: Res<Time<Fixed>>) {
    // A timestep is whole nanoseconds, so 60 a second comes back as 59.9999988.
    let (exact, nanoseconds) = (1.0 / time.timestep().as_secs_f64(), time.timestep().as_nanos() as f64);
    let rate = if (1e9 / exact.round() - nanoseconds).abs() <= 1.0 { exact.round() } else { exact };
    if rate != world.tick_rate()
        && let Err(error) = world.core.set_tick_rate(rate)
    {
        bevy::utils::once!(log::error!("the world cannot keep time with Time<Fixed>: {error}"));
    }
}

pub(crate) fn step_alone(mut world: ResMut<AboardWorld>) {
    world.advance(aboard::World::step);
}
