//! The level velocities that are open to a chaser, in its chart and as shares of its speed.

use glam::DVec3;

use crate::CharacterSettings;
use crate::kinematic::Planes;

pub(super) struct Leeway {
    /// Metres in which it can come to a stop at ease.
    pub braking: f64,
    /// What those with the right of way ask of it, and the edges of its ground.
    demands: Planes,
    /// What keeps it from touching anyone and on its ground. Standing still is always allowed.
    room: Planes,
    /// The sum of the demands that standing still would not meet.
    pressure: DVec3,
    /// Whether anyone is near, and whether one of them has the right of way.
    crowded: bool,
    queued: bool,
    /// Someone is where it would jump or land.
    pub is_leap_blocked: bool,
}

impl Leeway {
    pub fn new(settings: &CharacterSettings, dt: f64) -> Self {
        let braking = (2.5 * settings.stop_distance).max(2.0 * settings.walk_speed * dt);
        let (demands, room) = Default::default();
        Self { braking, demands, room, pressure: DVec3::ZERO, crowded: false, queued: false, is_leap_blocked: false }
    }

    /// Keeps it from going more than `metres` against `away`.
    pub fn avoid(&mut self, away: DVec3, metres: f64) {
        if metres < self.braking {
            self.room.add(away, -metres.max(0.0) / self.braking);
            self.crowded = true;
        }
    }

    /// The same for the edge of its ground, which even its intent respects.
    pub fn fence(&mut self, away: DVec3, metres: f64) {
        self.avoid(away, metres);
        self.demands.add(away, -metres.max(0.0) / self.braking);
    }

    /// The same for one with the right of way, who comes toward it at `pace`.
    pub fn yield_to(&mut self, away: DVec3, metres: f64, pace: f64) {
        if metres < self.braking {
            let least = pace.max(0.0) - metres.max(0.0) / self.braking;
            self.avoid(away, metres);
            self.demands.add(away, least);
            self.pressure += away * least.max(0.0);
            self.queued = true;
        }
    }

    pub fn is_crowded(&self) -> bool {
        self.crowded
    }

    pub fn is_queued(&self) -> bool {
        self.queued
    }

    pub fn is_pressed(&self) -> bool {
        self.pressure != DVec3::ZERO
    }

    /// The nearest to `wish` that makes way for all who come first.
    pub fn give_way(&self, wish: DVec3) -> DVec3 {
        self.demands.solve(wish).unwrap_or(self.pressure).clamp_length_max(1.0)
    }

    /// The nearest to `intent` that runs into nobody.
    pub fn keep_clear(&self, intent: DVec3) -> DVec3 {
        self.room.solve(intent).unwrap_or_default()
    }
}
