//! Manifold reduction: the touches of many convex pieces, less those at seams, as a few points on each plane.

use std::ops::Range;

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::DVec3;

use super::{Manifold, Meeting, Point};
use crate::bodies::convex::Convex;
use crate::bodies::tolerances::TOUCHING;
use crate::frame::Frames;

/// The cosine of the angle within which two touches may lie on one plane.
const PARALLEL: f64 = 0.9995;

/// A point of contact, with the gap that it is expected to be left with.
pub(super) type Candidate = (Point, f64);

/// Where a piece of a member meets a piece of something else. All is in the member's space.
pub(super) struct Touch {
    pub meeting: Meeting,
    pub own: Convex,
    pub other: Convex,
    /// Metres that the one is expected to move by against the other.
    pub travel: f64,
}

struct Entry {
    touch: Touch,
    points: Range<usize>,
    /// Of its deepest point: the gap, and how far along the normal the other side's surface is.
    gap: f64,
    level: f64,
    /// The entry that leads its manifold; none if it is at a seam.
    leader: Option<usize>,
}

impl Entry {
    /// Whether this one's plane parts the pieces of another, which then can only graze: an edge in a flat floor.
    fn hides(&self, other: &Self, frames: &Frames) -> bool {
        let (ours, theirs) = (&self.touch.meeting, &other.touch.meeting);
        ours.other == theirs.other
            && (0..2).all(|side| frames.move_together(ours.frames[side], theirs.frames[side]))
            && !self.is_parallel_to(other)
            && other.touch.other.extent(ours.normal) <= self.level + TOUCHING
            && -other.touch.own.extent(-ours.normal) >= self.level + self.gap.min(0.0) - TOUCHING
    }

    /// At speed even a slight bend in a floor must be met on its own plane.
    fn is_parallel_to(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.touch.meeting.normal, other.touch.meeting.normal);
        ours.dot(theirs) > PARALLEL && ours.distance(theirs) * other.touch.travel < TOUCHING / 2.0
    }

    fn joins(&self, other: &Self) -> bool {
        let is_character = |it: &Meeting| matches!(it.objects[1], crate::Object::Character(_)).then_some(it.objects[1]);
        let surface = |it: &Meeting| (it.other, it.frames, it.friction, it.drift, is_character(it));
        self.is_parallel_to(other) && surface(&self.touch.meeting) == surface(&other.touch.meeting)
    }
}

/// The touches of one leading member.
#[derive(Default)]
pub(super) struct Touches {
    entries: Vec<Entry>,
    points: Vec<Candidate>,
    pooled: Vec<Candidate>,
    /// One entry for each plane that is kept.
    planes: Vec<usize>,
}

impl Touches {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn add(&mut self, touch: Touch, points: impl Iterator<Item = Candidate>) {
        let first = self.points.len();
        self.points.extend(points);
        if let Some((deepest, _)) = self.points[first..].iter().min_by(|a, b| a.0.gap.total_cmp(&b.0.gap)) {
            let level = deepest.positions[0].dot(touch.meeting.normal) - deepest.gap;
            let points = first..self.points.len();
            self.entries.push(Entry { touch, points, gap: deepest.gap, level, leader: None });
        }
    }

    /// Turns the touches into manifolds of a member that has `pose`, and forgets them.
    pub fn drain_into(&mut self, frames: &Frames, pose: Pose, manifolds: &mut Vec<Manifold>) {
        if let [only] = &self.entries[..] {
            let meeting = only.touch.meeting;
            manifolds.push(Manifold::new(meeting, corners(&self.points, meeting.normal), pose));
        } else {
            self.choose_leaders(frames);
            for &index in self.planes.iter().filter(|&&index| self.entries[index].leader == Some(index)) {
                self.pooled.clear();
                for entry in self.entries[index..].iter().filter(|entry| entry.leader == Some(index)) {
                    self.pooled.extend(&self.points[entry.points.clone()]);
                }
                let meeting = self.entries[index].touch.meeting;
                manifolds.push(Manifold::new(meeting, corners(&self.pooled, meeting.normal), pose));
            }
        }
        self.entries.clear();
        self.points.clear();
    }

    fn choose_leaders(&mut self, frames: &Frames) {
        self.entries.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.points.start.cmp(&b.points.start)));
        self.planes.clear();
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            let kept = || self.planes.iter().map(|&plane| &self.entries[plane]);
            let joined = kept().find(|plane| plane.joins(entry)).and_then(|plane| plane.leader);
            if joined.is_none() && kept().any(|plane| plane.hides(entry, frames)) {
                continue;
            }
            let is_level = |plane: &Entry| plane.leader == joined && (plane.level - entry.level).abs() < TOUCHING / 4.0;
            if !kept().any(is_level) {
                self.planes.push(index);
            }
            self.entries[index].leader = joined.or(Some(index));
        }
    }
}

/// Up to four of the points, which span them: the first to touch, the farthest from it, and the farthest to either side.
fn corners(points: &[Candidate], normal: DVec3) -> ArrayVec<Point, 4> {
    let mut chosen = ArrayVec::<Point, 4>::new();
    let mut choose = |point: Point| {
        if chosen.iter().all(|other| other.positions[0].distance_squared(point.positions[0]) > 1e-8) {
            chosen.push(point);
        }
    };
    if points.len() <= 4 {
        points.iter().for_each(|&(point, _)| choose(point));
        return chosen;
    }
    // A slant breaks ties the same way in every tick, whatever rounding does. Points that are not about to touch count
    // for less, so that a slightly curved floor is met where it bears.
    let slant = DVec3::new(0.48, 0.6, 0.64) * 1e-4;
    let position = |candidate: &Candidate| candidate.0.positions[0];
    let best = |score: &dyn Fn(&Candidate) -> f64| {
        let scored = points.iter().map(|it| (score(it) + (position(it) - position(&points[0])).dot(slant), it));
        *scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(&points[0], |(_, best)| best)
    };
    let first = best(&|it| -it.1);
    let offset = |it: &Candidate| (position(it) - position(&first)) / (1.0 + 50.0 * (it.1 - first.1).max(0.0));
    let second = best(&|it| offset(it).length());
    let side = (position(&second) - position(&first)).cross(normal).normalize_or_zero();
    for (point, _) in [first, second, best(&|it| offset(it).dot(side)), best(&|it| -offset(it).dot(side))] {
        choose(point);
    }
    chosen
}
