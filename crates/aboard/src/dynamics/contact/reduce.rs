//! Manifold reduction: the touches of many convex pieces, less those at seams, as a few points on each plane.

use std::ops::Range;

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::DVec3;

use super::{Manifold, Meeting, Point};
use crate::dynamics::convex::Convex;
use crate::space::frame::Frames;
use crate::space::tolerances::bodies::TOUCHING;

/// The cosine of the angle within which two touches may lie on one plane.
const PARALLEL: f64 = 0.9995;

/// A point of contact, with the gap that it is expected to be left with.
pub(super) type Candidate = (Point, f64);

/// Where a piece of a member meets a piece of something else.
pub(super) struct Touch {
    pub meeting: Meeting,
    /// The two pieces, in the coordinates of a frame that has this pose.
    pub pieces: [Convex; 2],
    pub frame: Pose,
    /// Metres that the one is expected to move by against the other.
    pub travel: f64,
}

impl Touch {
    /// How far one of the pieces reaches along a unit vector of the member's space.
    fn extent(&self, side: usize, direction: DVec3) -> f64 {
        self.pieces[side].extent(self.frame.inverse_vector(direction)) + self.frame.position.dot(direction)
    }

    /// One of its points as it bears on a plane whose normal may not be quite its own.
    fn reseat(&self, (point, later): Candidate, normal: DVec3) -> Candidate {
        if !self.pieces[0].is_round() {
            return (point, later);
        }
        let own = self.frame.inverse_point(point.positions[0]);
        let Some(crest) = self.pieces[0].crest_near(own, self.frame.inverse_vector(-normal)) else {
            return (point, later);
        };
        let shift = self.frame.vector(crest - own);
        let lower = shift.dot(normal);
        let positions = [point.positions[0] + shift, point.positions[1] + shift - normal * lower];
        (Point { positions, gap: point.gap + lower, ..point }, later + lower)
    }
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
            && other.touch.extent(1, ours.normal) <= self.level + TOUCHING
            && -other.touch.extent(0, -ours.normal) >= self.level + self.gap.min(0.0) - TOUCHING
    }

    /// At speed even a slight bend in a floor must be met on its own plane.
    fn is_parallel_to(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.touch.meeting.normal, other.touch.meeting.normal);
        ours.dot(theirs) > PARALLEL && ours.distance(theirs) * other.touch.travel < TOUCHING / 2.0
    }

    fn joins(&self, other: &Self) -> bool {
        self.is_parallel_to(other) && self.has_the_surface_of(other)
    }

    fn has_the_surface_of(&self, other: &Self) -> bool {
        let is_character = |it: &Meeting| matches!(it.objects[1], crate::Object::Character(_)).then_some(it.objects[1]);
        let surface = |it: &Meeting| (it.other, it.frames, it.friction, it.drift, is_character(it));
        surface(&self.touch.meeting) == surface(&other.touch.meeting)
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
            self.points.iter_mut().for_each(|point| *point = only.touch.reseat(*point, meeting.normal));
            manifolds.push(Manifold::new(meeting, corners(&self.points, meeting.normal), pose));
        } else {
            self.choose_leaders(frames);
            for &index in self.planes.iter().filter(|&&index| self.entries[index].leader == Some(index)) {
                self.pooled.clear();
                let meeting = self.entries[index].touch.meeting;
                for entry in self.entries[index..].iter().filter(|entry| entry.leader == Some(index)) {
                    let points = self.points[entry.points.clone()].iter();
                    self.pooled.extend(points.map(|&point| entry.touch.reseat(point, meeting.normal)));
                }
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
            let hiding =
                self.planes.iter().find(|&&plane| joined.is_none() && self.entries[plane].hides(entry, frames));
            if let Some(&plane) = hiding {
                self.flatten(index, plane);
                continue;
            }
            let is_level = |plane: &Entry| plane.leader == joined && (plane.level - entry.level).abs() < TOUCHING / 4.0;
            if !kept().any(is_level) {
                self.planes.push(index);
            }
            self.entries[index].leader = joined.or(Some(index));
        }
    }

    /// Gives a plane those points of a touch at a seam that are over a part of its piece that is flush with the plane.
    /// The far end of a plank that lies across a seam would otherwise have nothing under it.
    fn flatten(&mut self, index: usize, plane: usize) {
        let (entry, plane) = (&self.entries[index], &self.entries[plane]);
        let (normal, first) = (plane.touch.meeting.normal, self.points.len());
        for place in entry.points.clone().filter(|_| plane.has_the_surface_of(entry)) {
            let (Point { positions: [own, _], gap: old_gap, .. }, later) = self.points[place];
            let gap = own.dot(normal) - plane.level;
            let below = own - normal * gap;
            if entry.touch.pieces[1].distance_to(entry.touch.frame.inverse_point(below)) < TOUCHING {
                self.points.push((Point { positions: [own, below], gap, load: 0.0 }, gap + later - old_gap));
            }
        }
        let leader = plane.leader;
        self.entries[index].points = first..self.points.len();
        self.entries[index].leader = leader;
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
    // Points that are not about to touch count for less, so that a slightly curved floor is met where it bears.
    let position = |candidate: &Candidate| candidate.0.positions[0];
    let first = best(points, |it| -it.1);
    let offset = |it: &Candidate| (position(it) - position(&first)) / (1.0 + 50.0 * (it.1 - first.1.max(0.0)).max(0.0));
    let second = best(points, |it| offset(it).length());
    let side = (position(&second) - position(&first)).cross(normal).normalize_or_zero();
    for (point, _) in [first, second, best(points, |it| offset(it).dot(side)), best(points, |it| -offset(it).dot(side))]
    {
        choose(point);
    }
    chosen
}

#[inline]
fn best(points: &[Candidate], score: impl Fn(&Candidate) -> f64) -> Candidate {
    // A slant breaks ties the same way in every tick, whatever rounding does.
    let (slant, origin) = (DVec3::new(0.48, 0.6, 0.64) * 1e-4, points[0].0.positions[0]);
    let mut best = (f64::MIN, 0);
    for (index, candidate) in points.iter().enumerate() {
        let score = score(candidate) + (candidate.0.positions[0] - origin).dot(slant);
        if score > best.0 {
            best = (score, index);
        }
    }
    points[best.1]
}
