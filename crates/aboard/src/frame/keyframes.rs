//! Poses over time, which paths and animations both come down to.

use aboard_math::Pose;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::{Error, check};

const MAX_KEYS: usize = 1 << 20;

/// What a path or an animation does when it runs out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ends {
    /// Goes back the way it came, and so on for ever.
    #[default]
    Reverse,
    /// Starts again. A path first travels from its last point to its first; keyframes should end where they began.
    Loop,
    /// Stays at the end.
    Stop,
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
            (travelled, Pose { position, rotation: DQuat::IDENTITY })
        });
        Self { points: Keyframes { keys: keys.collect(), ends }, speed }
    }

    pub fn check(&self) -> Result<(), Error> {
        check::range("speed", self.speed, 0.0, check::MAX_SPEED)?;
        self.points.check("points")
    }
}

impl Keyframes {
    pub fn check(&self, name: &'static str) -> Result<(), Error> {
        check::count(name, self.keys.len(), 1, MAX_KEYS)?;
        let mut earliest = 0.0;
        for &(time, pose) in &self.keys {
            check::position(name, pose.position).and(check::rotation(name, pose.rotation))?;
            earliest = check::range("time", time, earliest, 1e18)?;
        }
        Ok(())
    }

    pub fn length(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.0)
    }

    pub fn at(&self, time: f64) -> Pose {
        let length = self.length();
        let time = match self.ends {
            Ends::Loop if length > 0.0 => time.rem_euclid(length),
            Ends::Reverse if length > 0.0 => length - (time.rem_euclid(2.0 * length) - length).abs(),
            _ => time,
        };
        match self.keys.split_at(self.keys.partition_point(|key| key.0 <= time)) {
            (&[.., (start, from)], &[(end, to), ..]) => from.blend(to, (time - start) / (end - start)),
            (&[.., (_, only)], []) | ([], &[(_, only), ..]) => only,
            ([], []) => Pose::IDENTITY,
        }
    }
}
