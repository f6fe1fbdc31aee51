//! Stairs are walked at the speed of their ramp. Treads are level, so its slope is measured from riser to riser.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Support, level};
use crate::{Error, check};

/// Metres by which two grounds must be out of each other's planes to have a riser between them.
const LEAST_RISER: f64 = 0.02;
/// Metres of the longest tread. Steps farther apart are no flight, unless a stride is longer still.
const LONGEST_TREAD: f64 = 1.0;
/// Treads past the last riser at which a flight has ended.
const LANDING: f64 = 1.25;
/// Rise over run, of the steepest flight.
const STEEPEST: f64 = 2.0;

/// The last riser that a walker passed, in its frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stairs {
    /// Where it first stood beyond it.
    point: DVec3,
    /// Rise over run since the riser before, or zero if that was of no flight. Its sign says up or down.
    grade: f64,
    /// Metres from `point` within which that holds.
    reach: f64,
}

impl Stairs {
    /// What a level stride is multiplied by.
    #[inline]
    pub fn pace(stairs: Option<Self>) -> f64 {
        stairs.map_or(1.0, |stairs| 1.0 / (1.0 + stairs.grade * stairs.grade).sqrt())
    }

    /// After a walk from one ground to another.
    #[inline]
    pub fn follow(stairs: Option<Self>, from: &Support, to: &Support, up: DVec3) -> Option<Self> {
        let way = to.point - from.point;
        let (over_old, under_new) = (way.dot(from.surface), way.dot(to.surface));
        let run_from = |last: &Self| level(to.point - last.point, up).length();
        if over_old * under_new <= 0.0 || over_old.abs().min(under_new.abs()) < LEAST_RISER {
            let last = stairs.filter(|last| run_from(last) < LONGEST_TREAD.max(last.reach))?;
            return Some(if run_from(&last) < last.reach {
                last
            } else {
                Self { grade: 0.0_f64.copysign(last.grade), ..last }
            });
        }
        let (run, rise) = stairs.map_or((0.0, 0.0), |last| (run_from(&last), (to.point - last.point).dot(up)));
        // One that went up and then down, or the other way, was on no flight.
        let is_a_flight = stairs.is_some_and(|last| run > 0.0 && last.grade.is_sign_positive() == (over_old > 0.0));
        let grade = if is_a_flight { (rise.abs() / run).min(STEEPEST) } else { 0.0 };
        Some(Self { point: to.point, grade: grade.copysign(over_old), reach: run * LANDING })
    }

    pub fn check(&self) -> Result<(), Error> {
        check::stored("stairs", &[self.point, DVec3::new(self.grade, self.reach, 0.0)])
    }
}
