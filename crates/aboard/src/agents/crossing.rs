//! Taking a link: making sure that it is there and will be, waiting for it, and getting across.

use aboard_math::Pose;
use glam::{DVec2, Vec3Swizzles};

use super::Progress;
use super::course::{Course, Pilot};
use super::figure::flat;
use super::trip::{Crossing, End, Leg, Stage, Trip};
use crate::Passage;
use crate::character::Mode;
use crate::navigation::{Chart, Link, MeshKey, Probe, Tolerance, deck_of};
use crate::space::frame::Moment;

/// Metres from a link's start: within which it looks whether the link is there, within which it sets out, and at which it waits.
const LOOKING: f64 = 1.2;
const SETTING_OUT: f64 = 0.3;
const WAITING: f64 = 0.45;
/// Metres by which a link may be longer, or deeper, than the one that was planned.
const SLACK: f64 = 1.0;
/// The share of its speed at which it walks off a ledge. At full speed it would skip over a hole.
const PACE_AT_LEDGE: f64 = 0.45;
/// Of its own speed: the fastest that another deck may pass by.
const PASSING: f64 = 1.5;
/// Seconds that stepping across takes, and after which it gives up on any link but a ladder.
const STEPPING: f64 = 0.15;
const PATIENCE: f64 = 4.0;

impl Pilot<'_, '_> {
    /// For a leg that has only its link left. None while it is still on its way there.
    pub(super) fn cross(&mut self, trip: &mut Trip) -> Option<Course> {
        let leg = trip.leg.as_mut()?;
        let End::Link(mut crossing) = leg.end else { return None };
        let (start, tick) = (leg.corners[0], self.navigator.scene.stage.tick);
        let way = self.figure.way_to(start);
        let mut course = Course { left: Some(way.length() + leg.beyond), ..Course::default() };
        if crossing.stage == Stage::Approaching {
            let is_level =
                (start.y - self.figure.feet.y).abs() < self.sizes.step + self.sizes.radius || self.figure.is_swimming;
            if way.length() > LOOKING || !is_level || self.figure.is_in_the_air() {
                return None;
            }
            let Some(live) = self.live(leg, &crossing) else {
                course.wish = flat(self.arrive(way - crossing.outward * WAITING));
                trip.due = if crossing.waits { trip.due } else { trip.due.min(tick.saturating_add(4)) };
                trip.progress = if trip.progress == Progress::Going { Progress::Waiting } else { trip.progress };
                return Some(course);
            };
            let is_lined_up = way.perp_dot(crossing.outward).abs() < SETTING_OUT / 2.0 && live.passage != Passage::Jump;
            if way.length() > if is_lined_up { 2.0 * WAITING } else { SETTING_OUT } {
                let pace = if way.normalize_or_zero().dot(crossing.outward) > 0.7 {
                    1.0
                } else {
                    (way.length() / LOOKING).max(0.4)
                };
                return Some(Course { wish: flat(way.normalize_or_zero() * pace), ..course });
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

    /// The link as it will be, if it will be there while the walker gets across.
    fn live(&mut self, leg: &Leg, planned: &Crossing) -> Option<Crossing> {
        let (frames, settings, start) = (&self.navigator.scene.stage.frames, &self.node.own.settings, leg.corners[0]);
        let [before, now] =
            [Moment::START, Moment::END].map(|moment| planned.to.pose_of_chart(frames, self.chart, moment));
        if planned.passage == Passage::Climb {
            let offset = now.inverse_point(planned.landing) - start;
            let has_stayed =
                (offset.xz().length() - planned.length).abs() < SLACK / 2.0 && (offset.y - planned.rise).abs() < SLACK;
            let in_world = self.chart.pose_in_world(frames, Moment::END).point(start);
            return (has_stayed && self.navigator.has_ladder_near(in_world, self.sizes.height)).then_some(*planned);
        }
        if (now.point(start) - before.point(start)).xz().length() > PASSING * settings.walk_speed * self.dt {
            return None;
        }
        let (gravity, to_go) = (leg.gravity.max(1e-3), self.figure.way_to(start).length() + planned.length / 2.0);
        let arrival = settings.start_time / 2.0 + to_go / settings.walk_speed.max(0.1);
        let [soonest, latest] = match planned.passage {
            Passage::Jump => [1.2, 1.8].map(|share| share * settings.jump_speed / gravity),
            Passage::Drop => [arrival, arrival + (-2.0 * planned.rise / gravity).max(0.0).sqrt()],
            _ => [arrival, arrival + if planned.waits { self.dt } else { STEPPING }],
        };
        let poses = [soonest, latest].map(|seconds| self.pose_after(planned.to, seconds).inverse());
        let from = self.navigator.locate(self.mesh, start, Tolerance { cells: 1, depth: self.sizes.step })?;
        let to = self.navigator.mesh(MeshKey { chart: planned.to, ..leg.mesh });
        let is_alike = |link: &Link| {
            let may_jump = planned.passage == Passage::Jump || link.passage != Passage::Jump;
            // A lift passes other floors on its way.
            let astray = link.to.point - planned.landing;
            let is_the_same_place = astray.y.abs() < SLACK && (!planned.waits || astray.length() < 3.0 * SLACK);
            may_jump && is_the_same_place && link.length < planned.length + SLACK && link.rise > planned.rise - SLACK
        };
        let mut link_at = |pose: Pose| {
            let probe = Probe { from, outward: planned.outward, to, pose, run_up: planned.length + SLACK };
            self.navigator.links_from(probe, leg.reach).find(is_alike)
        };
        let later = link_at(poses[1])?;
        if planned.to != self.chart {
            link_at(poses[0])?;
        }
        let passage = if planned.passage == Passage::Jump { Passage::Jump } else { later.passage };
        Some(Crossing { landing: later.to.point, length: later.length, rise: later.rise, passage, ..*planned })
    }

    /// Its wish, and whether jump is held. None once it is across, or has failed.
    fn go_across(&mut self, leg: &Leg, crossing: &Crossing) -> Option<(DVec2, bool)> {
        let (frames, figure, own) = (&self.navigator.scene.stage.frames, self.figure, &self.node.own);
        let [before, landing] = [Moment::START, Moment::END]
            .map(|it| self.chart.pose_of_chart(frames, crossing.to, it).point(crossing.landing));
        let (way, above) = (figure.way_to(before), figure.feet.y - before.y);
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

    /// Of another chart in its own.
    fn pose_after(&self, other: Chart, seconds: f64) -> Pose {
        let pose = |chart: Chart| chart.pose_after(self.navigator.scene.stage, (seconds / self.dt).min(1e4) as u64);
        if other == self.chart { Pose::IDENTITY } else { pose(other).relative_to(pose(self.chart)) }
    }

    fn is_on_deck_of(&self, crossing: &Crossing) -> bool {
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
