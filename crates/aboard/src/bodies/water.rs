//! Floating.

use aboard_math::Pose;
use glam::{DMat3, DVec3};

use super::member::Member;
use crate::frame::Moment;
use crate::world::Scene;
use crate::zone::{Role, Spot};

/// Kilograms a cubic metre.
const DENSITY: f64 = 1000.0;
/// How fast, in e-foldings a second, water stops a body that is as dense as itself.
const DRAG: f64 = 3.0;
/// A body of more pieces than this is shaped well enough by them, without cutting each in eight.
const FEW_PIECES: usize = 32;

impl Member {
    /// The force of water on it, and the torque about its centre. Each part of it is lifted by what it displaces.
    pub fn buoyancy(&self, scene: &Scene, dt: f64) -> (DVec3, DVec3) {
        let (mut force, mut torque) = (DVec3::ZERO, DVec3::ZERO);
        let Some(up) = (-self.gravity).try_normalize().filter(|_| scene.index.has(Role::Water)) else {
            return (force, torque);
        };
        let (frames, spot) = (&scene.stage.frames, self.spot(scene, Moment::START));
        let interior = scene.interior_at(&spot, |frame| frames.is_within(self.space, frame));
        let water_at =
            |point| scene.water_at(&Spot { point, ..spot }, interior).filter(|&it| !frames.is_within(it, self.id));
        // Half a tick ahead, or bobbing would gain energy.
        let (pose, centre): (Pose, _) = (self.start.blend(self.end(), 0.5), self.centre() + self.shift / 2.0);
        let tilt = (DMat3::from_quat(pose.rotation).transpose() * up).abs();
        let (mut drag, mut drag_torque, mut displaced) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        let cuts = if self.build.pieces.len() > FEW_PIECES { 1 } else { 2_u32 };
        for (piece, part) in self.build.pieces.iter().flat_map(|it| (0..cuts.pow(3)).map(move |part| (it, part))) {
            let size = piece.bounds.extents() / f64::from(cuts);
            let place = DVec3::from([part & 1, part >> 1 & 1, part >> 2].map(f64::from)) + 0.5;
            let height = up * size.dot(tilt);
            let bottom = pose.point(piece.bounds.mins + size * place) - height / 2.0;
            let Some(water) = water_at(bottom) else { continue };
            let wet = wet_share(|share| water_at(bottom + height * share).is_some());
            let (point, mass) = (bottom + height * (wet / 2.0), DENSITY * wet * piece.volume / f64::from(cuts.pow(3)));
            let (space, arm) = (&frames[self.space], point - centre);
            let current =
                frames[water].velocity_at(scene.spot_in(&Spot { point, ..spot }, water)) - space.velocity_at(point);
            let slip = (space.span.to.inverse_vector(current) - self.velocity.at(arm)) * mass;
            (force, torque) = (force - self.gravity * mass, torque - arm.cross(self.gravity * mass));
            (drag, drag_torque, displaced) = (drag + slip, drag_torque + arm.cross(slip), displaced + mass);
        }
        // Drag may stop a very light body within a tick, but never turn it back.
        let rate = DRAG.min(0.5 * self.mass.amount / (displaced * dt));
        (force + drag * rate, torque + drag_torque * rate)
    }
}

/// How far up a line, which starts in water, the water reaches.
fn wet_share(is_wet: impl Fn(f64) -> bool) -> f64 {
    if is_wet(1.0) {
        return 1.0;
    }
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if is_wet(middle) { (middle, high) } else { (low, middle) }
    };
    (0..20).fold((0.0, 1.0), halve).0
}
