//! Whether a link that was planned will be there when the walker takes it.

use aboard_math::Pose;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::course::Pilot;
use super::figure::flat;
use super::trip::{Crossing, Leg, Stage};
use crate::navigation::{Chart, Link, Margin, MeshKey, Probe, SIDES, Site, Tolerance};
use crate::space::frame::Moment;
use crate::{FrameId, Passage};

/// Metres by which a link may be longer, or deeper, than the one that was planned.
const SLACK: f64 = 1.0;
/// Metres a second from which two decks do not lie together.
const PASSES: f64 = 0.5;
/// Of its own speed: the fastest that another deck may pass by.
const PASSING: f64 = 1.5;
/// Cells by which a landing keeps clear of a brink beside it.
const INLAND: f64 = 3.0;
/// Seconds that stepping across takes.
pub(super) const STEPPING: f64 = 0.15;

impl Pilot<'_, '_> {
    /// Metres that a point of its chart went in this tick, in that of the far side.
    fn slip(&self, crossing: &Crossing, point: DVec3) -> DVec3 {
        let frames = &self.navigator.scene.stage.frames;
        let [before, now] =
            [Moment::START, Moment::END].map(|it| crossing.to.pose_of_chart(frames, self.chart, it).point(point));
        now - before
    }

    pub(super) fn is_passing(&self, crossing: &Crossing, start: DVec3) -> bool {
        crossing.waits || self.slip(crossing, start).length() > PASSES * self.dt
    }

    /// On a turntable, or a ship that passes a pier, the place to leave from stays opposite the landing.
    pub(super) fn slide_start(&mut self, leg: &mut Leg, crossing: &mut Crossing) {
        let (frames, start, [own, other]) =
            (&self.navigator.scene.stage.frames, leg.corners[0], [self.chart.frame, crossing.to.frame]);
        if own == other || crossing.waits || frames.is_within(other, own) {
            return;
        }
        let in_world = self.chart.pose_in_world(frames, Moment::END).point(start);
        let speed = |frame: FrameId| frames[frame].velocity_at(frames[frame].span.to.inverse_point(in_world)).length();
        let [before, now] = [Moment::START, Moment::END].map(|it| crossing.to.pose_of_chart(frames, self.chart, it));
        let slid = now.inverse_point(before.point(start)).with_y(start.y);
        let is_the_mover = frames.is_within(own, other) || speed(own) > speed(other);
        if is_the_mover
            && self.navigator.floor_near(self.mesh, slid, Tolerance { cells: 1, depth: self.sizes.step }).is_some()
        {
            leg.corners[0] = slid;
            crossing.outward = now.inverse_vector(before.vector(flat(crossing.outward))).xz().normalize_or_zero();
        }
    }

    /// For one that has been held up on its way onto a deck that is about to leave.
    pub(super) fn must_turn_back(&mut self, leg: &Leg, crossing: &Crossing) -> bool {
        let is_held_up =
            self.figure.moved < 0.6 * self.node.own.settings.walk_speed * self.dt && crossing.seconds > STEPPING;
        let is_walking = crossing.stage == Stage::SettingOut && crossing.passage == Passage::Walk;
        is_walking && is_held_up && !self.is_on_deck_of(crossing) && self.live_as(leg, crossing).is_none()
    }

    /// The link as it will be, if it will be there while the walker gets across. What has drawn a little apart is jumped.
    pub(super) fn live(&mut self, leg: &Leg, planned: &Crossing) -> Option<Crossing> {
        let may_jump = planned.passage == Passage::Walk && !planned.waits && self.is_passing(planned, leg.corners[0]);
        self.live_as(leg, planned)
            .or_else(|| may_jump.then(|| self.live_as(leg, &Crossing { passage: Passage::Jump, ..*planned }))?)
    }

    fn live_as(&mut self, leg: &Leg, planned: &Crossing) -> Option<Crossing> {
        let (frames, settings, start) = (&self.navigator.scene.stage.frames, &self.node.own.settings, leg.corners[0]);
        if planned.passage == Passage::Climb {
            let offset = self.chart.pose_of_chart(frames, planned.to, Moment::END).point(planned.landing) - start;
            let has_stayed =
                (offset.xz().length() - planned.length).abs() < SLACK / 2.0 && (offset.y - planned.rise).abs() < SLACK;
            let in_world = self.chart.pose_in_world(frames, Moment::END).point(start);
            return (has_stayed && self.navigator.has_ladder_near(in_world, self.sizes.height)).then_some(*planned);
        }
        if self.slip(planned, start).xz().length() > PASSING * settings.walk_speed * self.dt {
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
        let across = poses[1].vector(flat(planned.outward.perp())).xz();
        let landing = later.to.point + flat(across * self.way_inland(later.to).dot(across));
        Some(Crossing { landing, length: later.length, rise: later.rise, passage, ..*planned })
    }

    /// From a place at a brink to one that leaves room for a jostle.
    fn way_inland(&mut self, site: Site) -> DVec2 {
        let Some(span) = self.navigator.sample(site.mesh, site.point.xz(), site.point.y).span else {
            return DVec2::ZERO;
        };
        let push = |(side, margin): (IVec2, Margin)| {
            let cells = margin.cells().filter(|_| margin.is_a_brink())?;
            Some(-side.as_dvec2() * (INLAND - f64::from(cells)).max(0.0))
        };
        SIDES.into_iter().zip(span.margins).filter_map(push).sum::<DVec2>() * self.sizes.cell
    }

    /// Of another chart in its own.
    pub(super) fn pose_after(&self, other: Chart, seconds: f64) -> Pose {
        let pose = |chart: Chart| chart.pose_after(self.navigator.scene.stage, (seconds / self.dt).min(1e4) as u64);
        if other == self.chart { Pose::IDENTITY } else { pose(other).relative_to(pose(self.chart)) }
    }
}
