//! Waves and currents. The surface is a sum of sine waves, and a function of the tick alone.

use std::f64::consts::TAU;

use aboard_math::{IntoVector, Pose};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::VolumeNode;
use crate::Error;
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::scene::Stage;

pub(super) const MAX_WAVES: usize = 16;
/// Metres a second squared, for waves in a world with no gravity of its own.
const STANDARD_GRAVITY: f64 = 9.81;
/// Radians between one wave's phase and the next's, so that their crests do not all begin at the origin.
const STAGGER: f64 = 2.4;

/// A train of waves on [water](crate::Volume::waves). It travels as waves on deep water do: the longer, the faster.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "swell", alias = "ocean")]
pub struct Wave {
    /// Metres from trough to crest.
    pub height: f64,
    /// Metres from crest to crest.
    pub length: f64,
    /// Where it travels, in the water's own axes. Only X and Z count.
    pub direction: DVec3,
}

impl Wave {
    /// A wave of this height and length, in metres.
    pub fn new(height: f64, length: f64, direction: impl IntoVector) -> Self {
        Self { height, length, direction: direction.into_vector() }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check::range("length", self.length, 0.1, 1e5)?;
        check::range("height", self.height, 0.0, self.length / 2.0)?;
        check::vector("direction", self.direction, 1e100)?;
        check::direction("direction", self.direction.with_y(0.0)).map(drop)
    }
}

/// The surface of water, straight above or below some point. All is in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterSurface {
    /// The point of the surface.
    pub point: DVec3,
    /// Metres by which that is above the point that was asked about.
    pub height: f64,
    /// The unit normal there.
    pub normal: DVec3,
    /// Metres a second at which the water there moves against its frame.
    pub velocity: DVec3,
}

/// What water does at a point, in its own axes.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    /// Metres by which the surface is above the point.
    pub depth: f64,
    /// The surface's rise for each metre along X and Z.
    pub slope: DVec3,
    pub velocity: DVec3,
}

#[derive(Clone, Copy)]
struct Train {
    amplitude: f64,
    way: DVec3,
    /// Radians a metre, radians a second, and radians at the origin.
    wavenumber: f64,
    frequency: f64,
    phase: f64,
}

/// One volume's water at one moment.
pub(crate) struct Sea {
    /// Of the middle of its calm surface, in its frame.
    pub pose: Pose,
    trains: arrayvec::ArrayVec<Train, MAX_WAVES>,
    current: DVec3,
}

impl Sea {
    /// Waves are averaged over squares of `blur` metres, so that short ones do not shake what samples them sparsely.
    pub fn new(stage: &Stage, node: &VolumeNode, moment: Moment, blur: f64) -> Self {
        let gravity = Some(stage.gravity.length()).filter(|&it| it > 0.0).unwrap_or(STANDARD_GRAVITY);
        let seconds = stage.seconds_at(moment);
        let train = |(place, wave): (usize, &Wave)| {
            let wavenumber = TAU / wave.length;
            let frequency = (gravity * wavenumber).sqrt();
            Train {
                amplitude: wave.height / 2.0 * (1.0 - (wavenumber * blur).powi(2) / 24.0).max(0.0),
                way: wave.direction.with_y(0.0).normalize_or_zero(),
                wavenumber,
                frequency,
                phase: (STAGGER * place as f64 - frequency * seconds) % TAU,
            }
        };
        let top = node.region.own_bounds.map_or(0.0, |bounds| bounds.maxs.y);
        Self {
            pose: node.region.pose * Pose::at(DVec3::Y * top),
            trains: node.volume.waves.iter().take(MAX_WAVES).enumerate().map(train).collect(),
            current: node.volume.current,
        }
    }

    /// `point` is in the coordinates of [`Self::pose`].
    #[inline]
    pub fn sample(&self, point: DVec3) -> Sample {
        let mut sample = Sample { depth: -point.y, slope: DVec3::ZERO, velocity: self.current };
        for train in &self.trains {
            let (sin, cos) = libm::sincos(train.wavenumber * train.way.dot(point) + train.phase);
            // The water's orbits shrink with depth, as the first terms of an exponential.
            let sunk = train.wavenumber * (-point.y).max(0.0);
            let speed = train.amplitude * train.frequency / (1.0 + sunk * (1.0 + sunk * (0.5 + sunk / 6.0)));
            sample.depth += train.amplitude * sin;
            sample.slope += train.way * (train.amplitude * train.wavenumber * cos);
            sample.velocity += (train.way * sin - DVec3::Y * cos) * speed;
        }
        sample
    }

    /// For a point of the world, where the water's frame has the pose `frame`.
    pub fn surface(&self, frame: Pose, point: DVec3) -> WaterSurface {
        let pose = frame * self.pose;
        let own = pose.inverse_point(point);
        let Sample { depth: rise, slope, velocity } = self.sample(own.with_y(0.0));
        WaterSurface {
            point: pose.point(own.with_y(rise)),
            height: rise - own.y,
            normal: pose.vector((DVec3::Y - slope).normalize()),
            velocity: pose.vector(velocity),
        }
    }
}
