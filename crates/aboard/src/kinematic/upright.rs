//! Turning a rider so that its up opposes gravity.

use aboard_math::rotation;
use glam::{DQuat, DVec3};

use super::{Place, Ride};
use crate::space::frame::Moment;
use crate::space::tolerances::SAME_UP_SQUARED;

/// A stored heading that leans further toward up than this cosine is levelled, before it can point along up.
const MAX_HEADING_LEAN: f64 = 0.75;
/// Degrees, of the shortest stretch that a turn is divided into.
const MIN_STRETCH: f64 = 2.0;

impl Place {
    #[inline]
    pub fn stands_along(&self, up: DVec3) -> bool {
        self.up.distance_squared(up) < SAME_UP_SQUARED
    }
}

impl Ride<'_> {
    #[inline]
    pub fn is_upright(&self) -> bool {
        self.rider.now.stands_along(self.sweep.up)
    }

    #[inline]
    pub(super) fn right_itself(&mut self, moment: Moment) {
        if self.is_upright() {
            self.rider.righted = true;
        } else {
            self.turn_upright(moment);
        }
    }

    /// A stretch at a time, so that no end swings through a thin wall and is then found room on the far side.
    fn turn_upright(&mut self, moment: Moment) {
        let mut place = self.rider.now;
        if moment == Moment::START {
            self.undo_tilt(&mut place);
        }
        let thickness = self.config.form.thickness();
        let stretch = (thickness / self.config.form.reach()).to_degrees().max(MIN_STRETCH);
        while self.turn_from(place, stretch, moment) && self.turn_budget > 0.0 && !self.is_upright() {
            place = self.rider.now;
        }
    }

    /// Turns by at most `limit` degrees. False if there was no room, or if it needed less.
    fn turn_from(&mut self, mut place: Place, limit: f64, moment: Moment) -> bool {
        let (target, original) = (self.sweep.up, self.rider.now);
        let tilt = libm::atan2(place.up.cross(target).length(), place.up.dot(target)).to_degrees();
        let turn = tilt.min(self.turn_budget).min(limit);
        // Upside down, every way round is as short: it rolls, and so keeps its heading.
        let axis = place.up.cross(target);
        let axis = if tilt > 179.0 { place.forward() } else { axis.normalize_or(place.forward()) };
        let arc = rotation::about(axis, turn);
        let (up, keeps_given_heading) = (place.up, !self.rider.righted && tilt < 45.0);
        if keeps_given_heading {
            place.up = (arc * up).normalize();
        } else {
            place.turn(arc);
        }
        if turn == tilt && tilt <= 179.0 {
            place.up = target;
        }
        if self.rider.ground.is_none() {
            // In the air it turns about its centre, which therefore stays in the field that turns it.
            place.position += (up - place.up) * self.config.form.rise();
        }
        for direction in [&mut place.heading, &mut place.gaze] {
            if direction.dot(place.up).abs() > MAX_HEADING_LEAN {
                *direction = super::level(*direction, place.up).normalize_or(place.up.any_orthonormal_vector());
            }
        }
        self.sweep.hold_at(moment);
        self.sweep.set_body(self.config.form.body(&place));
        // With no room to turn it stays as it is, and may stand askew.
        let Some(position) = self.sweep.room_near(place.position) else {
            self.sweep.set_body(self.config.form.body(&original));
            self.may_stand = true;
            return false;
        };
        self.rider.now = Place { position, ..place };
        self.turn_budget -= turn;
        self.may_stand = tilt - turn <= self.config.landing_angle;
        self.rider.righted |= turn == tilt;
        if let Some(ground) = self.rider.ground {
            if self.sweep.is_walkable(ground.surface) {
                self.rider.velocity = rotation::between(original.up, place.up) * self.rider.velocity;
            } else {
                self.leave_ground();
            }
        }
        turn < tilt
    }

    /// When its frame tilts under gravity, the rider stays upright and its stored heading stays as it is. A jumper's
    /// flight is turned back by the same tilt, about the point where it took off.
    fn undo_tilt(&mut self, place: &mut Place) {
        let (frames, frame, source) = (&self.sweep.scene.stage.frames, self.rider.frame, self.field.source);
        if frames.move_together(frame, source) {
            return;
        }
        let [start, end] = [Moment::START, Moment::END].map(|moment| frames.pose_in(source, frame, moment));
        let steady: DVec3 = end.vector(start.inverse_vector(place.up)).normalize();
        let target = self.sweep.up;
        // On a planet that spins within its field, up has not moved at all.
        if self.field.curved && steady.distance_squared(target) >= place.up.distance_squared(target) {
            return;
        }
        if let Some(carry) = self.rider.carry.filter(|_| self.rider.ground.is_none()) {
            let (tilt, flown): (DQuat, _) = (rotation::between(place.up, steady), place.position - carry.take_off);
            self.swing = tilt * flown - flown;
            self.rider.velocity = tilt * self.rider.velocity;
        }
        place.up = steady;
    }
}
