//! Poses over time, which paths and animations both come down to.

use aboard_math::{Pose, rotation};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::space::check;
use crate::space::mirrored::mirrored_enum;
use crate::{Error, Rotator};

const MAX_KEYS: usize = 1 << 20;
/// Metres and degrees between two keys that are one pose, as exported in single precision.
const SAME_POSE: (f64, f64) = (1e-3, 0.01);

/// Metres on the level below which a stretch of a path is vertical.
const LEAST_RUN: f64 = 1e-6;

mirrored_enum! {
    with_ends:
    /// What a path or an animation does when it runs out.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum Ends {
        /// Goes back the way it came, and so on for ever.
        #[default]
        Reverse,
        /// Starts again. A path first travels from its last point to its first. Keyframes that do not end where they
        /// began teleport the frame back.
        Loop,
        /// Stays at the end.
        Stop,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Keyframes {
    pub keys: Vec<(f64, Pose)>,
    pub ends: Ends,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Path {
    /// Keyed by the metres travelled.
    pub points: Keyframes,
    pub speed: f64,
}

impl Path {
    pub fn new(mut points: Vec<DVec3>, speed: f64, ends: Ends) -> Self {
        if ends == Ends::Loop {
            points.extend(points.first().copied());
        }
        let (mut travelled, mut previous) = (0.0, points.first().copied().unwrap_or_default());
        let keys = points.into_iter().map(|position| {
            travelled += position.distance(std::mem::replace(&mut previous, position));
            (travelled, Pose::at(position))
        });
        Self { points: Keyframes { keys: keys.collect(), ends }, speed }
    }

    /// Without the point that closes a loop.
    pub fn given_points(&self) -> Vec<DVec3> {
        let count = self.points.keys.len().saturating_sub(usize::from(self.points.ends == Ends::Loop));
        self.points.keys[..count].iter().map(|key| key.1.position).collect()
    }

    pub fn check(&self) -> Result<(), Error> {
        check::range("speed", self.speed, 0.0, check::MAX_SPEED)?;
        self.points.check("points")
    }

    /// The yaw and pitch that take -Z along the chord of a stretch about the place that is `travelled` metres along.
    pub fn rotation_at(&self, travelled: f64, stretch: f64) -> DQuat {
        let points = &self.points;
        let middle = points.wrapped(travelled).clamp(0.0, points.length());
        let chord = match points.ends {
            // At half a loop the chord is longest. A whole one would have none.
            Ends::Loop => self.chord(middle, stretch.min(points.length() / 2.0)),
            _ => self.chord(middle, stretch),
        };
        let is_vertical = |way: &DVec3| way.with_y(0.0).length_squared() < LEAST_RUN * LEAST_RUN;
        // Straight up has no yaw of its own, so it keeps that of the last leg that had one, or else takes the next's.
        let (earlier, later) = points.keys.split_at(points.keys_until(middle).saturating_sub(1));
        let legs =
            later.get(..2).into_iter().chain(points.keys[..=earlier.len()].windows(2).rev()).chain(later.windows(2));
        let mut ways = [chord].into_iter().chain(legs.map(|leg| leg[1].1.position - leg[0].1.position));
        let yaw = ways.find(|way| !is_vertical(way)).map_or(0.0, |way| libm::atan2(-way.x, -way.z));
        let pitch = libm::atan2(chord.y, chord.with_y(0.0).length());
        Rotator::new(yaw.to_degrees(), pitch.to_degrees(), 0.0).to_quat()
    }

    fn chord(&self, middle: f64, stretch: f64) -> DVec3 {
        let points = &self.points;
        let on_path = |at: f64| if points.ends == Ends::Loop { at } else { at.clamp(0.0, points.length()) };
        points.at(on_path(middle + stretch / 2.0)).position - points.at(on_path(middle - stretch / 2.0)).position
    }
}

impl Keyframes {
    pub fn check(&self, name: &'static str) -> Result<(), Error> {
        check::count(name, self.keys.len(), 1, MAX_KEYS)?;
        let mut earliest = 0.0;
        for (index, &(time, pose)) in self.keys.iter().enumerate() {
            check::position(name, pose.position).and(check::rotation(name, pose.rotation))?;
            if time < earliest {
                let expected = format!("at least {earliest}, since times rise from 0");
                return Err(Error::invalid("time", format!("{time} in key {index}"), expected));
            }
            earliest = check::range("time", time, 0.0, 1e18)?;
        }
        Ok(())
    }

    pub fn length(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.0)
    }

    /// Whether playing from one time to the other passes two poses at one moment: a step, or a loop that does not
    /// end where it began.
    pub fn jump_between(&self, a: f64, b: f64) -> bool {
        let (Some(first), Some(last)) = (self.keys.first(), self.keys.last()) else { return false };
        let steps = |from: f64, to: f64| {
            let passed = &self.keys[self.keys_until(from.min(to))..self.keys_until(from.max(to))];
            passed.windows(2).any(|pair| pair[0].0 == pair[1].0 && are_apart(pair[0].1, pair[1].1))
        };
        let (early, late) = (self.wrapped(a.min(b)), self.wrapped(a.max(b)));
        if self.ends == Ends::Loop && last.0 > 0.0 && a.div_euclid(last.0) != b.div_euclid(last.0) {
            return are_apart(first.1, last.1) || steps(early, last.0) || steps(0.0, late);
        }
        steps(early, late)
    }

    fn keys_until(&self, time: f64) -> usize {
        self.keys.partition_point(|key| key.0 <= time)
    }

    fn wrapped(&self, time: f64) -> f64 {
        let length = self.length();
        match self.ends {
            Ends::Loop if length > 0.0 => time.rem_euclid(length),
            Ends::Reverse if length > 0.0 => length - (time.rem_euclid(2.0 * length) - length).abs(),
            _ => time,
        }
    }

    pub fn at(&self, time: f64) -> Pose {
        let time = self.wrapped(time);
        match self.keys.split_at(self.keys_until(time)) {
            (&[.., (start, from)], &[(end, to), ..]) => from.blend(to, (time - start) / (end - start)),
            (&[.., (_, only)], []) | ([], &[(_, only), ..]) => only,
            ([], []) => Pose::IDENTITY,
        }
    }
}

fn are_apart(a: Pose, b: Pose) -> bool {
    a.position.distance(b.position) > SAME_POSE.0 || rotation::angle_between(a.rotation, b.rotation) > SAME_POSE.1
}
