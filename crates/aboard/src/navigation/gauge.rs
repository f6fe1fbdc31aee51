//! A walker's measures, rounded to the safe side so that like walkers share their meshes and searches.

use serde::{Deserialize, Serialize};

use crate::{CharacterSettings, Layers};

/// Metres by which a jump clears what it is to get onto.
pub(crate) const JUMP_CLEARANCE: f64 = 0.25;
/// The share of the farthest that it could leap from a stand that it relies on.
const LEAP_SHARE: f64 = 0.7;
/// Metres, for heights that are stored in single precision.
const ROUNDING: f64 = 2e-3;

/// All that shapes a mesh. Lengths are in centimetres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Gauge {
    radius: u32,
    height: u32,
    step: u32,
    /// The highest ledge that it gets onto, with a jump if need be.
    climb: u32,
    draught: u32,
    slope_degrees: u32,
    mask: u32,
    swims: bool,
}

/// Which links a walker can take, in centimetres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reach {
    /// On the level.
    leap: u32,
    drop: u32,
}

/// A gauge in metres.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// Between two samples of the mesh.
    pub cell: f64,
    pub radius: f64,
    pub height: f64,
    pub step: f64,
    pub climb: f64,
    pub draught: f64,
    pub slope_cos: f64,
    pub mask: Layers,
    pub swims: bool,
}

fn rounded_up(metres: f64, grain: u32) -> u32 {
    (metres * 100.0 / f64::from(grain) - 1e-3).ceil() as u32 * grain
}

fn rounded_down(metres: f64, grain: u32) -> u32 {
    (metres * 100.0 / f64::from(grain) + 1e-3) as u32 * grain
}

fn metres(centimetres: u32) -> f64 {
    f64::from(centimetres) / 100.0
}

impl Gauge {
    /// `gravity` is in metres a second squared, as the walker feels it. Solids that are only in `ignored` are left out.
    pub fn new(settings: &CharacterSettings, gravity: f64, ignored: Layers, swims: bool) -> Self {
        let apex = settings.jump_speed * settings.jump_speed / (2.0 * gravity.max(1e-3));
        let step = rounded_down(settings.step_height, 5);
        Self {
            radius: rounded_up(settings.radius, if settings.radius < 0.2 { 1 } else { 5 }),
            height: rounded_up(settings.height, 5),
            step,
            climb: rounded_down((apex - JUMP_CLEARANCE).min(1.5 * settings.height), 10).max(step),
            draught: rounded_down(settings.draught * rounded_down(settings.height, 5) as f64 / 100.0, 5),
            slope_degrees: settings.slope_limit as u32,
            mask: (settings.mask & !ignored).0,
            swims,
        }
    }

    pub(super) fn sizes(self) -> Sizes {
        Sizes {
            cell: (metres(self.radius) / 2.0).max(0.05),
            radius: metres(self.radius),
            height: metres(self.height),
            step: metres(self.step) + ROUNDING,
            climb: metres(self.climb) + ROUNDING,
            draught: metres(self.draught),
            slope_cos: libm::cos(f64::from(self.slope_degrees).to_radians()) - 1e-6,
            mask: Layers(self.mask),
            swims: self.swims,
        }
    }
}

impl Reach {
    pub fn new(settings: &CharacterSettings, gravity: f64, max_drop: f64) -> Self {
        let (speed, acceleration) = (settings.walk_speed, settings.air_acceleration.max(1e-3));
        let flight = 2.0 * settings.jump_speed / gravity.max(1e-3);
        let speeding_up = flight.min(speed / acceleration);
        let farthest = acceleration * speeding_up * (flight - speeding_up / 2.0);
        Self { leap: rounded_down((LEAP_SHARE * farthest).min(1e3), 50), drop: rounded_down(max_drop, 1) }
    }

    pub fn leap(self) -> f64 {
        metres(self.leap)
    }

    pub fn drop(self) -> f64 {
        metres(self.drop) + ROUNDING
    }
}
