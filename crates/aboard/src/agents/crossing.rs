//! Taking a link: waiting for it, and getting across.

use glam::{DVec2, Vec3Swizzles};

use super::Progress;
use super::course::{Course, Pilot};
use super::figure::flat;
use super::foresight::STEPPING;
use super::leeway::Leeway;
use super::trip::{Crossing, End, Leg, Stage, Trip};
use crate::Passage;
use crate::character::Mode;
use crate::navigation::deck_of;
use crate::space::frame::Moment;

/// Metres from a link's start: within which it looks whether the link is there, within which it sets out, and at which it waits.
const LOOKING: f64 = 1.2;
const SETTING_OUT: f64 = 0.3;
const WAITING: f64 = 0.45;
/// The share of its speed at which it walks off a ledge. At full speed it would skip over a hole.
pub(super) const PACE_AT_LEDGE: f64 = 0.45;
/// Seconds after which it gives up on any link but a ladder.
const PATIENCE: f64 = 4.0;

impl Pilot<'_, '_> {
    /// For a leg that has only its link left. None while it is still on its way there.
    pub(super) fn cross(&mut self, trip: &mut Trip, leeway: &Leeway) -> Option<Course> {
        let leg = trip.leg.as_mut()?;
        let End::Link(mut crossing) = leg.end else { return None };
        if crossing.stage == Stage::Approaching {
            self.slide_start(leg, &mut crossing);
        }
        let (start, tick) = (leg.corners[0], self.navigator.scene.stage.tick);
        let way = self.figure.way_to(start);
        let mut course = Course { left: Some(way.length() + leg.beyond), ..Course::default() };
        if leeway.is_crowded() && self.must_turn_back(leg, &crossing) {
            crossing = Crossing { stage: Stage::Approaching, seconds: 0.0, ..crossing };
        }
        leg.end = End::Link(crossing);
        // A deep ladder is caught before its foot is reached.
        let is_climbing = crossing.passage == Passage::Climb && matches!(self.node.own.mode, Mode::Climb(_));
        if crossing.stage == Stage::Approaching && !(is_climbing && way.length() < 2.0 * LOOKING) {
            let is_level =
                (start.y - self.figure.feet.y).abs() < self.sizes.step + self.sizes.radius || self.figure.is_swimming;
            if way.length() > LOOKING || !is_level || self.figure.is_in_the_air() {
                return None;
            }
            let Some(live) = (!leeway.is_leap_blocked).then(|| self.live(leg, &crossing)).flatten() else {
                course.wish = flat(self.arrive(way - crossing.outward * WAITING));
                trip.due = if crossing.waits || leeway.is_leap_blocked {
                    trip.due
                } else {
                    trip.due.min(tick.saturating_add(4))
                };
                trip.progress = if trip.progress == Progress::Going { Progress::Waiting } else { trip.progress };
                return Some(course);
            };
            let is_lined_up = way.perp_dot(crossing.outward).abs() < SETTING_OUT / 2.0 && live.passage != Passage::Jump;
            let is_its_turn = !self.is_passing(&crossing, start)
                || leeway.keep_clear(flat(crossing.outward)).xz().dot(crossing.outward) > 0.7;
            if way.length() > if is_lined_up { 2.0 * WAITING } else { SETTING_OUT } || !is_its_turn {
                let is_head_on = way.normalize_or_zero().dot(crossing.outward) > 0.7;
                let pace = if is_head_on || self.is_passing(&crossing, start) {
                    1.0
                } else {
                    (way.length() / LOOKING).max(0.4)
                };
                return Some(Course { wish: flat(self.arrive(way) * pace), ..course });
            }
            crossing = Crossing { stage: Stage::SettingOut, ..live };
        }
        crossing.seconds += self.dt;
        if !self.figure.is_grounded {
            crossing.stage = Stage::OffTheGround;
        }
        leg.end = End::Link(crossing);
        match self.go_across(leg, &crossing) {
            Some((wish, jump)) => Some(Course { wish: flat(wish), jump, left: Some(leg.beyond) }),
            None => {
                self.conclude(leg, &crossing);
                trip.due = trip.due.min(tick);
                Some(course)
            }
        }
    }

    /// Its wish, and whether jump is held. None once it is across, or has failed.
    fn go_across(&mut self, leg: &Leg, crossing: &Crossing) -> Option<(DVec2, bool)> {
        let (frames, figure, own) = (&self.navigator.scene.stage.frames, self.figure, &self.node.own);
        let [before, landing] = [Moment::START, Moment::END]
            .map(|it| self.chart.pose_of_chart(frames, crossing.to, it).point(crossing.landing));
        // The landing of a deck that is passing has yet to come opposite.
        let is_ashore = crossing.passage == Passage::Walk && !self.is_on_deck_of(crossing);
        let aim = if is_ashore { leg.corners[0] + flat(crossing.outward * crossing.length) } else { before };
        let (way, above) = (figure.way_to(aim), figure.feet.y - before.y);
        let is_there = above.abs() < self.sizes.step + self.sizes.cell && figure.is_grounded;
        if crossing.passage == Passage::Climb {
            let patience = PATIENCE + 3.0 * crossing.rise.abs() / own.settings.climb_speed.max(0.1);
            let aside = crossing.outward.perp() * way.dot(crossing.outward.perp()).clamp(-0.4, 0.4);
            let has_missed =
                figure.is_grounded && !matches!(own.mode, Mode::Climb(_)) && crossing.seconds > PATIENCE / 2.0;
            return (!is_there && !has_missed && crossing.seconds < patience)
                .then(|| ((crossing.outward + aside).normalize_or_zero(), false));
        }
        if figure.is_in_the_air() {
            let (rising, gravity) = (self.velocity().y - (landing.y - before.y) / self.dt, leg.gravity.max(1e-3));
            let seconds = ((rising + (rising * rising + 2.0 * gravity * above).max(0.0).sqrt()) / gravity).max(self.dt);
            let later = self.pose_after(crossing.to, seconds).point(crossing.landing);
            let wish = self.steer_in_the_air(figure.way_to(later), seconds);
            return (crossing.seconds < 2.0 * PATIENCE).then_some((wish, matches!(own.mode, Mode::Jump { .. })));
        }
        let has_landed = crossing.stage == Stage::OffTheGround
            && !figure.is_swimming
            && (is_there || crossing.passage == Passage::Jump);
        let has_passed = way.dot(crossing.outward) < self.sizes.cell && (is_there || figure.is_swimming);
        let has_fallen = above < -self.sizes.climb - self.sizes.step && !figure.is_swimming;
        if has_landed || has_passed || has_fallen || crossing.seconds > PATIENCE / 2.0 {
            return None;
        }
        Some(match crossing.passage {
            Passage::Jump => (way.normalize_or_zero(), !own.controls.input.jump),
            // It goes on past the middle of a hole until it falls.
            Passage::Drop => ((way + crossing.outward * self.sizes.cell).normalize_or_zero() * PACE_AT_LEDGE, false),
            _ => {
                let is_held_up = !crossing.waits
                    && crossing.seconds > STEPPING
                    && figure.moved < 0.3 * own.settings.walk_speed * self.dt;
                let has_risen = landing.y > before.y && -above > self.sizes.step;
                (way.normalize_or_zero(), (is_held_up && above < 0.0 || has_risen) && !own.controls.input.jump)
            }
        })
    }

    pub(super) fn is_on_deck_of(&self, crossing: &Crossing) -> bool {
        let stage = self.navigator.scene.stage;
        let ground = self.node.rider.ground.filter(|ground| stage.frames.nodes.get(ground.frame).is_some());
        ground.is_some_and(|ground| deck_of(stage, ground.frame) == crossing.to.frame)
    }

    /// Until it has a new leg, it goes on to the landing if it is about there, and else stands.
    fn conclude(&self, leg: &mut Leg, crossing: &Crossing) {
        let feet = crossing
            .to
            .pose_of_chart(&self.navigator.scene.stage.frames, self.chart, Moment::START)
            .point(self.figure.feet);
        let is_about_there = self.is_on_deck_of(crossing) && feet.distance(crossing.landing) < 2.0 * LOOKING;
        leg.from = if is_about_there { feet } else { self.figure.feet };
        leg.corners[0] = if is_about_there { crossing.landing } else { self.figure.feet };
        leg.mesh.chart = if is_about_there { crossing.to } else { self.chart };
        leg.beyond = (leg.beyond - crossing.length).max(0.0);
        leg.end = End::Horizon;
    }
}
