//! Stairs are walked at the speed of their ramp. Treads are level, so its slope is measured from riser to riser.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Support, level};
use crate::Error;
use crate::space::check;

/// Metres by which two grounds must be out of each other's planes to have a riser between them.
const LEAST_RISER: f64 = 0.02;
/// Metres of the longest tread. Steps farther apart are no flight, unless a stride is longer still.
const LONGEST_TREAD: f32 = 1.0;
/// Treads past the last riser at which a flight has ended.
const LANDING: f32 = 1.25;
/// Rise over run, of the steepest flight.
const STEEPEST: f32 = 2.0;

/// The last riser that a walker passed, while that is near. Single precision keeps a crowd small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stairs {
    /// Metres up or down; zero if there is none.
    rise: f32,
    /// Level metres walked since, and those from the riser before it; zero if that was of no flight.
    run: f32,
    tread: f32,
}

impl Stairs {
    /// What a level stride is multiplied by.
    #[inline]
    pub fn pace(self) -> f64 {
        if self.run >= LANDING * self.tread {
            return 1.0;
        }
        let grade = (self.rise.abs() / self.tread).min(STEEPEST);
        f64::from(1.0 / (1.0 + grade * grade).sqrt())
    }

    /// After a walk from one ground to another.
    #[inline]
    pub fn follow(&mut self, from: &Support, to: &Support, up: DVec3) {
        let way = to.point - from.point;
        let (over_old, under_new) = (way.dot(from.surface), way.dot(to.surface));
        let is_a_riser = over_old * under_new > 0.0 && over_old.abs().min(under_new.abs()) >= LEAST_RISER;
        if !is_a_riser && self.rise == 0.0 {
            return;
        }
        let run = self.run + level(way, up).length() as f32;
        if is_a_riser {
            let rise = way.dot(up) as f32;
            // One that went up and then down, or the other way, was on no flight.
            *self = Self { rise, run: 0.0, tread: if rise * self.rise > 0.0 { run } else { 0.0 } };
        } else if run < LONGEST_TREAD.max(LANDING * self.tread) {
            self.run = run;
        } else {
            *self = Self::default();
        }
    }

    pub fn check(&self) -> Result<(), Error> {
        check::stored("stairs", &[Vec3::new(self.rise, self.run, self.tread).as_dvec3()])
    }
}
