//! Seeded wandering, the same for either side.

use glam::DVec3;

use crate::scene::{Ground, TICK_RATE};
use crate::timing::cpu_seconds;

/// Ticks between two headings.
const PATIENCE: usize = 120;

/// Characters that some library moves. Positions and headings are in the axes of the ground.
pub trait Side {
    /// Gives one a new heading to walk along.
    fn steer(&mut self, index: usize, heading: DVec3);
    /// Moves them all by a tick.
    fn step(&mut self);
    /// Where one's feet are, and whether it is grounded.
    fn stance(&self, index: usize) -> (DVec3, bool);
}

/// Steers a side's characters, and keeps count of what they did.
pub struct Wanderers<S> {
    /// Who moves them.
    pub side: S,
    range: f64,
    random: fastrand::Rng,
    /// Each one's heading and place.
    walkers: Vec<(DVec3, DVec3)>,
    tick: usize,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    metres: f64,
    grounded: f64,
    character_ticks: f64,
}

impl<S: Side> Wanderers<S> {
    /// Lets them land and get going.
    pub fn new(side: S, ground: Ground, count: usize) -> Self {
        let (random, walkers) = (fastrand::Rng::with_seed(3), vec![Default::default(); count]);
        let mut wanderers = Self { side, range: ground.range(), random, walkers, tick: 0, tally: Tally::default() };
        wanderers.play(90);
        wanderers.tally = Tally::default();
        wanderers
    }

    /// The CPU seconds that a character-tick took, over this many ticks. Only the library's step is timed.
    pub fn play(&mut self, ticks: usize) -> f64 {
        self.play_timed(ticks, |side| cpu_seconds(|| side.step()))
    }

    /// The same, with `timed_step` to take each step and say how long it took.
    pub fn play_timed(&mut self, ticks: usize, mut timed_step: impl FnMut(&mut S) -> f64) -> f64 {
        let mut seconds = 0.0;
        for _ in 0..ticks {
            self.steer();
            seconds += timed_step(&mut self.side);
            self.count();
        }
        seconds / (ticks * self.walkers.len()) as f64
    }

    fn steer(&mut self) {
        for (index, (heading, place)) in self.walkers.iter_mut().enumerate() {
            let mut wanted = *heading;
            if self.tick == 0 || (self.tick + index).is_multiple_of(PATIENCE) {
                let (sin, cos) = (self.random.f64() * std::f64::consts::TAU).sin_cos();
                wanted = DVec3::new(cos, 0.0, sin);
            }
            let leaving = (*place * wanted.signum()).cmpgt(DVec3::splat(self.range));
            wanted = DVec3::select(leaving, -wanted, wanted);
            if wanted != *heading {
                *heading = wanted;
                self.side.steer(index, wanted);
            }
        }
        self.tick += 1;
    }

    fn count(&mut self) {
        for (index, (_, place)) in self.walkers.iter_mut().enumerate() {
            let (feet, grounded) = self.side.stance(index);
            self.tally.metres += (feet - std::mem::replace(place, feet)).with_y(0.0).length();
            self.tally.grounded += f64::from(u8::from(grounded));
            self.tally.character_ticks += 1.0;
        }
    }

    /// Metres a second, on the level.
    pub fn mean_speed(&self) -> f64 {
        self.tally.metres / self.tally.character_ticks * TICK_RATE
    }

    /// The share of ticks on the ground, in percent.
    pub fn grounded(&self) -> f64 {
        100.0 * self.tally.grounded / self.tally.character_ticks
    }
}
