//! One tick of one steered character: from its leg and its neighbours to its input.

use fastrand::Rng;
use glam::DVec3;

use super::course::{Course, Pilot};
use super::figure::Figure;
use super::leeway::Leeway;
use super::neighbours::{LAST, Neighbours};
use super::trip::{End, Leg, Trip};
use super::{Agents, ChaserNode, Goal, Progress, Steering, Walker};
use crate::character::Mode;
use crate::navigation::{Chart, Navigator, deck_of};
use crate::space::frame::Moment;
use crate::{CharacterId, Event, Input, Layers, Space};

/// Metres beyond its reach that one who has arrived must be before it arrives again.
const LEAVING: f64 = 0.5;
/// Metres from its point within which it is still at its post.
const POST: f64 = 4.0;
/// Seconds for which it remembers where it got stuck.
const SNAG_MEMORY: f64 = 10.0;

/// A goal as it is now.
#[derive(Clone, Copy)]
pub(super) enum Quarry {
    Character(CharacterId, Figure),
    Point(DVec3),
}

impl Quarry {
    pub fn feet(&self) -> DVec3 {
        match self {
            Self::Character(_, figure) => figure.feet,
            Self::Point(point) => *point,
        }
    }

    fn is_within(&self, reach: f64, figure: &Figure, leg: &Leg) -> bool {
        match (self, &leg.end, &leg.corners[..]) {
            (Self::Character(_, target), ..) => figure.is_within(reach, target),
            // The mesh may end a little short of the point.
            (Self::Point(point), End::Goal, [last]) => figure.is_at(reach, *point) || figure.is_at(reach, *last),
            (Self::Point(_), ..) => false,
        }
    }
}

impl Agents<'_> {
    /// Whether a character has something to go to, and is this world's to move.
    pub(super) fn can_steer(&self, id: CharacterId, steering: &Steering) -> bool {
        let own = &self.characters[id].own;
        let has_a_goal = match &steering.goal {
            Goal::Stop => false,
            Goal::Characters(targets) => {
                !targets.contains(&id) && targets.iter().any(|&target| self.is_present(target))
            }
            Goal::Point { frame, .. } => self.scene.stage.frames.nodes.get(*frame).is_some(),
        };
        own.enabled && own.is_stepped() && has_a_goal
    }

    pub(super) fn is_present(&self, id: CharacterId) -> bool {
        self.characters.get(id).is_some_and(|node| node.own.enabled)
    }

    pub(super) fn is_in_the_air(&self, id: CharacterId) -> bool {
        let node = &self.characters[id];
        node.rider.ground.is_none() && !matches!(node.own.mode, Mode::Swim)
    }

    /// Drops a leg that no longer holds, and hurries the next if it has strayed onto another deck.
    #[inline]
    pub(super) fn review(&self, Walker { steering, chaser }: &mut Walker) {
        let (stage, rider, trip) = (self.scene.stage, &self.characters[chaser.id].rider, &mut chaser.trip);
        let Some(leg) = &trip.leg else { return };
        let exists = |chart: Chart| stage.frames.nodes.get(chart.frame).is_some();
        let has_target = trip.target.is_none_or(|id| steering.targets().contains(&id) && self.is_present(id));
        let has_frames = exists(leg.mesh.chart) && !matches!(leg.end, End::Link(it) if !exists(it.to));
        let has_strayed = |ground| {
            ground != leg.ground
                && stage.frames.nodes.get(ground).is_some()
                && deck_of(stage, ground) != leg.mesh.chart.frame
        };
        if !(has_target && has_frames && leg.teleports == rider.teleports) {
            *trip = Trip::default();
        } else if rider.ground.is_some_and(|ground| has_strayed(ground.frame)) {
            trip.due = trip.due.min(stage.tick);
        }
    }

    pub(super) fn pursue(
        &mut self,
        navigator: &mut Navigator,
        neighbours: &mut Neighbours,
        Walker { steering, chaser }: &mut Walker,
    ) {
        let (character, frames, dt) = (chaser.id, &self.scene.stage.frames, 1.0 / self.scene.stage.tick_rate);
        chaser.cooldown = (chaser.cooldown - dt).max(0.0);
        let Some((leg, quarry)) =
            chaser.trip.leg.as_ref().and_then(|leg| Some((leg, self.quarry(steering, chaser, leg.mesh.chart)?)))
        else {
            self.characters[character].own.controls.set(Input::new()).ok();
            return;
        };
        let (node, chart) = (&self.characters[character], leg.mesh.chart);
        let figure = Figure::of(frames, chart, node);
        let is_in_reach = quarry.is_within(steering.reach, &figure, leg)
            && self.is_in_sight(chart, &figure, &quarry, node.own.settings.mask);
        let is_near = quarry.is_within(steering.reach + LEAVING, &figure, leg);
        // It stays well within reach of one who runs, or it would be out of it whenever a blow is due.
        let has_arrived = match quarry {
            Quarry::Character(_, target) => {
                is_in_reach && (target.moved == 0.0 || figure.is_within(steering.reach / 2.0, &target))
            }
            Quarry::Point(_) => is_in_reach || (is_near && chaser.trip.progress == Progress::Arrived),
        };
        let input = self.input(navigator, neighbours, chaser, (&figure, &quarry), [has_arrived, is_in_reach]);
        self.characters[character].own.controls.set(input).ok();

        if is_in_reach {
            chaser.trip.report(Progress::Arrived, character, self.events);
        } else if chaser.trip.progress == Progress::Arrived && !is_near {
            chaser.trip.progress = Progress::Going;
        }
        if let (Quarry::Character(target, _), Some(cooldown)) = (quarry, steering.cooldown)
            && is_in_reach
            && chaser.cooldown < dt / 2.0
        {
            chaser.cooldown = cooldown;
            self.events.push(Event::Attacked { character, target });
        }
    }

    #[inline]
    fn quarry(&self, steering: &Steering, chaser: &ChaserNode, chart: Chart) -> Option<Quarry> {
        let frames = &self.scene.stage.frames;
        match steering.goal {
            Goal::Point { frame, point } => {
                Some(Quarry::Point(chart.pose_of(frames, frame, Moment::START).point(point)))
            }
            _ => chaser.trip.target.map(|id| Quarry::Character(id, Figure::of(frames, chart, &self.characters[id]))),
        }
    }

    fn input(
        &self,
        navigator: &mut Navigator,
        neighbours: &mut Neighbours,
        ChaserNode { id, jostle, trip, .. }: &mut ChaserNode,
        (figure, quarry): (&Figure, &Quarry),
        [has_arrived, is_in_reach]: [bool; 2],
    ) -> Input {
        let (node, tick, dt) = (&self.characters[*id], self.scene.stage.tick, 1.0 / self.scene.stage.tick_rate);
        let Some(mesh) = trip.leg.as_ref().map(|leg| leg.mesh) else { return Input::new() };
        let mut pilot = Pilot::new(navigator, mesh, node, figure);
        let mut leeway = Leeway::new(&node.own.settings, dt);
        neighbours.constrain(self, mesh.chart, *id, &mut leeway);
        if let Some(leap) = trip.leap_ahead(&self.scene.stage.frames).filter(|_| !self.crowd.is_empty()) {
            leeway.is_leap_blocked = neighbours.is_in_the_way(self, mesh.chart, (*id, trip.target), leap);
        }
        let mut course = pilot.course(trip, quarry, &leeway, jostle.should_try_a_jump());
        let in_frame = |way: DVec3| figure.frame.inverse_vector(way);
        let (speed, straight) = (node.own.settings.walk_speed, LAST + figure.way_to(quarry.feet()).length());
        // One who has reached its post makes way for all, even when that takes it a few steps off.
        trip.is_posted |= trip.progress == Progress::Arrived && matches!(quarry, Quarry::Point(_));
        let is_posted = trip.is_posted && straight - LAST < POST;
        jostle.rank(course.left.filter(|_| !is_posted).unwrap_or(straight), is_in_reach, dt);
        if trip.is_crossing() {
            // Whoever has left the edge makes way for nobody.
            jostle.claim.intent = in_frame(course.wish) * speed;
            return Input::walk(in_frame(course.wish)).in_space(Space::Frame).jumping(course.jump);
        }
        if has_arrived && !figure.is_in_the_air() {
            course = Course { left: course.left.or(Some(0.0)), ..Course::default() };
        }

        pilot.fence_in(&mut course, jostle.is_on_detour(), &mut leeway);
        let [intent, step] = jostle.adjust(&course, &leeway, dt);
        jostle.claim.intent = in_frame(intent) * speed;

        let expected = course.left.is_some() && course.wish.length_squared() > 0.25 && !leeway.is_queued();
        let pace = figure.moved / (speed * dt);
        let random = || Rng::with_seed(tick ^ id.to_bits().rotate_left(32));
        if !figure.is_grounded {
            jostle.note_flight(pace);
        } else if jostle.note_progress(expected, pace, dt, random) {
            trip.due = trip.due.min(tick);
            trip.note_snag(mesh.chart, figure.feet, tick.saturating_add((SNAG_MEMORY / dt) as u64));
        }
        let is_free = !figure.is_grounded || step.dot(course.wish) > 0.5 * course.wish.length_squared();
        Input::walk(pilot.against_belt(in_frame(step))).in_space(Space::Frame).jumping(course.jump && is_free)
    }

    /// Whether no solid stands between their heads, or none between their middles.
    fn is_in_sight(&self, chart: Chart, figure: &Figure, quarry: &Quarry, mask: Layers) -> bool {
        let Quarry::Character(_, target) = quarry else { return true };
        let (pose, solids) =
            (chart.pose_in_world(&self.scene.stage.frames, Moment::Now), self.query().solids_only().mask(mask));
        [0.85, 0.5].into_iter().any(|share| {
            let [from, to] =
                [figure, target].map(|figure| pose.point(figure.feet + DVec3::Y * (share * figure.height)));
            from == to || matches!(solids.ray(from, to - from, from.distance(to)), Ok(None))
        })
    }
}
