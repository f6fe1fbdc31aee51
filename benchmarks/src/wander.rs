//! Seeded wandering, the same for every side.

use glam::DVec3;

use crate::Outcome;
use crate::scene::{Footprint, Habit, Manners, Scene, TICK_RATE};
use crate::timing::cpu_seconds;

/// Ticks between two headings.
const PATIENCE: usize = 120;
/// Metres a second, which is aboard's default.
pub const WALK_SPEED: f32 = 5.0;

/// Characters that some library moves. Positions and headings are in the axes of the ground.
pub trait Side: Sized {
    /// The library's.
    const NAME: &str;
    /// Characters that stand about.
    fn new(scene: &Scene, starts: &[DVec3], manners: Manners) -> Outcome<Self>;
    /// Gives one a new heading to walk along.
    fn steer(&mut self, index: usize, heading: DVec3) -> Outcome;
    /// Teleports one.
    fn place(&mut self, index: usize, feet: DVec3) -> Outcome;
    /// Removes one of the scene's boulders, and adds it again.
    fn replace_boulder(&mut self, index: usize) -> Outcome;
    /// Moves them all by a tick.
    fn step(&mut self) -> Outcome;
    /// Where one's feet are, and whether it is grounded.
    fn stance(&self, index: usize) -> Outcome<(DVec3, bool)>;
}

/// Steers a side's characters, and keeps count of what they did.
pub struct Wanderers<S> {
    /// Who moves them.
    pub side: S,
    habit: Habit,
    footprint: Option<Footprint>,
    lowest: f64,
    /// How many boulders take turns to be edited.
    edited: usize,
    random: fastrand::Rng,
    walkers: Vec<Walker>,
    tick: usize,
    tally: Tally,
}

struct Walker {
    start: DVec3,
    place: DVec3,
    heading: DVec3,
    /// Which way it is bound along the wall, or through the door: 1 or -1.
    errand: f64,
}

#[derive(Default)]
struct Tally {
    metres: f64,
    grounded: f64,
    character_ticks: f64,
}

impl Walker {
    /// `whim` is a new heading, if it is time for one.
    fn choose_heading(&mut self, habit: Habit, whim: Option<DVec3>) -> DVec3 {
        match habit {
            Habit::Wander(low, high) => {
                let wanted = whim.unwrap_or(self.heading);
                let wanted = DVec3::select(self.place.cmplt(low), wanted.abs(), wanted);
                DVec3::select(self.place.cmpgt(high), -wanted.abs(), wanted)
            }
            Habit::SlideAlongWall(range) => {
                self.turn_back_past(self.place.x, range);
                DVec3::new(0.8 * self.errand, 0.0, -0.6)
            }
            Habit::ThroughDoor(range) => {
                self.turn_back_past(self.place.z, range);
                let is_through = self.place.z * self.errand > 0.0;
                let goal = if is_through {
                    self.start.with_z(2.0 * range * self.errand)
                } else {
                    DVec3::Z * 0.2 * self.errand
                };
                (goal - self.place).with_y(0.0).normalize_or_zero()
            }
        }
    }

    fn turn_back_past(&mut self, along: f64, range: f64) {
        if along * self.errand > range {
            self.errand = -self.errand;
        }
    }
}

impl<S: Side> Wanderers<S> {
    /// Lets them land and get going.
    pub fn new(scene: &Scene, count: usize, manners: Manners) -> Outcome<Self> {
        let starts: Vec<DVec3> = scene.starts.iter().copied().cycle().take(count).collect();
        let walker = |&start| Walker { start, place: start, heading: DVec3::ZERO, errand: -1.0 };
        let mut wanderers = Self {
            side: S::new(scene, &starts, manners)?,
            habit: scene.habit,
            footprint: scene.footprint.clone(),
            lowest: scene.lowest,
            edited: if scene.is_edited { scene.boulders.len() } else { 0 },
            random: fastrand::Rng::with_seed(3),
            walkers: starts.iter().map(walker).collect(),
            tick: 0,
            tally: Tally::default(),
        };
        wanderers.play(90)?;
        wanderers.tally = Tally::default();
        Ok(wanderers)
    }

    /// The CPU seconds that a character-tick took, over this many ticks. Only the library's step and edits are timed.
    pub fn play(&mut self, ticks: usize) -> Outcome<f64> {
        self.play_timed(ticks, |work| cpu_seconds(work))
    }

    /// The same, with `timed` to do each tick's work and say how long it took.
    pub fn play_timed(&mut self, ticks: usize, timed: impl Fn(&mut dyn FnMut()) -> f64) -> Outcome<f64> {
        let mut seconds = 0.0;
        for _ in 0..ticks {
            self.steer()?;
            let mut outcome = Ok(());
            seconds += timed(&mut || outcome = self.edit_and_step());
            outcome?;
            self.count()?;
        }
        Ok(seconds / (ticks * self.walkers.len()) as f64)
    }

    fn edit_and_step(&mut self) -> Outcome {
        if self.edited > 0 {
            self.side.replace_boulder(self.tick % self.edited)?;
        }
        self.side.step()
    }

    fn steer(&mut self) -> Outcome {
        for (index, walker) in self.walkers.iter_mut().enumerate() {
            let is_safe =
                |heading: &DVec3| self.footprint.as_ref().is_none_or(|it| it.has_ground_ahead(walker.place, *heading));
            let is_due = self.tick == 0 || (self.tick + index).is_multiple_of(PATIENCE) || !is_safe(&walker.heading);
            let any_heading = || {
                let (sin, cos) = (self.random.f64() * std::f64::consts::TAU).sin_cos();
                DVec3::new(cos, 0.0, sin)
            };
            let whim = std::iter::repeat_with(any_heading).take(if is_due { 16 } else { 0 }).find(is_safe);
            let wanted = walker.choose_heading(self.habit, whim);
            if wanted != walker.heading {
                walker.heading = wanted;
                self.side.steer(index, wanted)?;
            }
        }
        self.tick += 1;
        Ok(())
    }

    fn count(&mut self) -> Outcome {
        for (index, walker) in self.walkers.iter_mut().enumerate() {
            let (feet, grounded) = self.side.stance(index)?;
            self.tally.metres += (feet - walker.place).with_y(0.0).length();
            self.tally.grounded += f64::from(u8::from(grounded));
            self.tally.character_ticks += 1.0;
            walker.place = feet;
            if feet.y < self.lowest {
                walker.place = walker.start;
                self.side.place(index, walker.start)?;
            }
        }
        Ok(())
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
