//! The tick.

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::AboardWorld;

impl AboardWorld {
    /// Takes a step, alone or with peers.
    pub(crate) fn advance<T>(&mut self, step: impl FnOnce(&mut aboard::World) -> T) -> T {
        let (start, tick) = (Instant::now(), self.core.tick());
        let outcome = step(&mut self.core);
        self.tick_cost = start.elapsed();
        self.steps += u64::from(self.core.tick() != tick);
        outcome
    }
}

pub(crate) fn begin_tick(mut world: ResMut<AboardWorld>) {
    world.alpha = None;
}

pub(crate) fn match_tick_rate(mut world: ResMut<AboardWorld>, time: Res<Time<Fixed>>) {
    // A timestep is whole nanoseconds, so 60 a second comes back as 59.9999988.
    let (exact, nanoseconds) = (1.0 / time.timestep().as_secs_f64(), time.timestep().as_nanos() as f64);
    let rate = if (1e9 / exact.round() - nanoseconds).abs() <= 1.0 { exact.round() } else { exact };
    if rate != world.tick_rate()
        && let Err(error) = world.core.set_tick_rate(rate)
    {
        error_once!("the world cannot keep time with Time<Fixed>: {error}");
    }
}

pub(crate) fn step_alone(mut world: ResMut<AboardWorld>) {
    world.advance(aboard::World::step);
}
