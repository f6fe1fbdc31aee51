//! Water: buoyancy, the surface, and climbing out.

use glam::DVec3;

use super::Controller;
use crate::FrameId;
use crate::kinematic::{SlideMode, level};
use crate::space::frame::Moment;
use crate::space::zone::Role;

/// Shares of its height under water at which it begins to swim, and ceases to. The gap keeps it from flickering.
pub(crate) const DEEP: f64 = 0.6;
const SHALLOW: f64 = 0.5;
/// How fast water brings velocity to the wished one, in e-folds a second.
const DRAG: f64 = 4.0;
/// Metres by which a leap clears the bank.
const CLEARANCE: f64 = 0.15;
/// Halvings that find the surface to a micrometre.
const HALVINGS: usize = 21;

impl Controller<'_> {
    /// The frame of the water at a share of its height.
    fn water_at(&self, share: f64) -> Option<FrameId> {
        let rise = share * self.own.settings.height - self.own.settings.radius;
        self.ride
            .sweep
            .scene
            .water_at(&self.ride.location(rise, Moment::START), self.ride.rider.ground.map(|on| on.frame))
    }

    #[inline]
    pub fn is_deep_in_water(&self) -> bool {
        self.ride.sweep.scene.index.has(Role::Water) && self.water_at(DEEP).is_some()
    }

    pub(super) fn is_in_water(&self) -> bool {
        self.water_at(SHALLOW).or(self.water_at(DEEP)).is_some()
    }

    /// The share of its height that is under water.
    fn submerged(&self) -> f64 {
        let (mut wet, mut dry) = (SHALLOW, 1.0);
        if self.water_at(dry).is_some() {
            return dry;
        }
        for _ in 0..HALVINGS {
            let middle = (wet + dry) / 2.0;
            if self.water_at(middle).is_some() { wet = middle } else { dry = middle }
        }
        wet
    }

    /// The speed of the leap that takes it from the surface onto the bank that it swims against, or of a jump.
    pub(super) fn leap_to_bank(&mut self, wants_jump: bool) -> Option<f64> {
        let (settings, submerged) = (&self.own.settings, self.submerged());
        if submerged >= 1.0 || (self.wish == DVec3::ZERO && !wants_jump) {
            return None;
        }
        let (sweep, position) = (&mut self.ride.sweep, self.ride.rider.now.position);
        let (up, ahead) = (sweep.up, self.wish.normalize_or_zero() * settings.radius);
        sweep.hold_at(Moment::START);
        let against_wall =
            sweep.reach(position, ahead * 0.1).distance(position) < 0.05 * settings.radius && ahead != DVec3::ZERO;
        let bank = against_wall.then(|| {
            let depth = submerged * settings.height;
            let above = sweep.reach(position, up * (depth + settings.bank_height));
            let over = sweep.reach(above, ahead);
            let rise = (sweep.snap_to_ground(over, settings.bank_height + depth)?.0 - position).dot(up);
            // It slides over anything lower, but cannot step while afloat.
            (rise > 0.9 * settings.radius).then_some(rise + CLEARANCE)
        });
        let speed = bank.flatten().map(|rise| (2.0 * self.ride.gravity().length() * rise).sqrt());
        let speed = speed.or(wants_jump.then_some(settings.jump_speed))?;
        self.ride.take_off();
        Some(speed)
    }

    /// Returns the water's frame, which carries it.
    pub(super) fn swim(&mut self) -> Option<FrameId> {
        let (water, submerged) = (self.water_at(SHALLOW).or(self.water_at(DEEP))?, self.submerged());
        let (settings, controls, up) = (&self.own.settings, &self.own.controls, self.ride.sweep.up);
        let wish = controls.wish(&self.ride.rider.now, self.own.pitch[1], self.frame_pose()) + up * controls.rise();
        let mut wish = wish.clamp_length_max(1.0);
        if wish.dot(up) > 0.0 && submerged < 1.0 {
            // It cannot swim up out of the water.
            let below = ((submerged - settings.draught) / (1.0 - settings.draught).max(1e-3)).clamp(0.0, 1.0);
            wish = level(wish, up) + up * (wish.dot(up) * below);
        }
        let mut acceleration = self.ride.gravity() * (1.0 - submerged / settings.draught) + self.outside_push();
        if self.ride.sweep.scene.stage.frames.move_together(water, self.ride.rider.frame) {
            let lag = wish * (settings.swim_speed * self.pace()) - self.ride.rider.velocity;
            acceleration += lag * DRAG.min(1.0 / self.ride.dt);
            self.ride.rider.drift = DVec3::ZERO;
        }
        let wading = submerged < DEEP;
        self.ride.fly(acceleration, self.root_motion(), if wading { SlideMode::Falling } else { SlideMode::Free });
        Some(water)
    }
}
