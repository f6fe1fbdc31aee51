//! The turns that input causes. The frame's own turn needs no code: headings are stored in it.

use aboard_math::rotation;
use glam::DVec3;

use super::{Controller, Mode};
use crate::Facing;
use crate::kinematic::level;
use crate::space::tolerances::NEGLIGIBLE;

/// The sine of the angle from straight behind within which it turns to the left. Two peers, whose decks differ by rounding,
/// would otherwise turn opposite ways.
const ABOUT_TURN: f64 = 0.01;

impl Controller<'_> {
    #[inline]
    pub(super) fn look(&mut self) {
        let (input, settings, place) = (&self.own.controls.input, &self.own.settings, &mut self.ride.rider.now);
        self.own.pitch[1] = (self.own.pitch[1] + input.look_pitch).min(settings.pitch_limit).max(-settings.pitch_limit);
        if input.turn == 0.0 && input.look_yaw == 0.0 {
            return;
        }
        let held = matches!(self.own.mode, Mode::Grab(_) | Mode::Climb(_) | Mode::Mantle(_) | Mode::Pilot(_));
        let turn = if matches!(self.own.mode, Mode::Pilot(_)) { 0.0 } else { input.turn * self.ride.dt };
        let body_turn = match settings.facing {
            Facing::Move if !held => turn,
            Facing::Look if !held => turn + input.look_yaw,
            _ => 0.0,
        };
        place.gaze = (rotation::about(place.up, turn + input.look_yaw) * place.gaze).normalize();
        if body_turn != 0.0 {
            place.heading = (rotation::about(place.up, body_turn) * place.heading).normalize();
        }
    }

    /// Turns the body toward what it holds, climbs, walks to or looks at.
    #[inline]
    pub(super) fn face(&mut self) {
        let place = &self.ride.rider.now;
        let target = match (&self.own.mode, self.own.settings.facing) {
            (Mode::Grab(grip), _) => grip.facing,
            _ if let Some(direction) = self.facing => direction,
            (_, Facing::Locked) => return,
            (_, Facing::Move) if self.ride.is_upright() => self.wish,
            (_, Facing::Move) => self.own_wish(),
            (_, Facing::Look) if place.gaze == place.heading => return,
            (_, Facing::Look) => place.gaze,
        };
        if target == DVec3::ZERO || (self.facing.is_some() && level(target, place.up).length() < NEGLIGIBLE) {
            return;
        }
        let (forward, wanted, up) = (place.forward(), place.levelled(target), place.up);
        let (sine, limit) = (forward.cross(wanted).dot(up), self.own.settings.turn_speed * self.ride.dt);
        let reached = if forward.dot(wanted) > 0.95 && sine.abs() < 0.98 * limit.to_radians() {
            true
        } else {
            rotation::signed_angle(forward, wanted, up).abs() <= limit
        };
        let exact = if target == place.gaze { target } else { wanted };
        let is_about_turn = forward.dot(wanted) < 0.0 && sine.abs() < ABOUT_TURN;
        let turn = if is_about_turn { limit } else { limit.copysign(sine) };
        self.ride.rider.now.heading = if reached { exact } else { rotation::about(up, turn) * forward };
    }
}
