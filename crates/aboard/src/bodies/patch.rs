//! Patches of contact: the touches of many convex pieces, less those at seams, as a few points on each plane.

use std::ops::Range;

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::convex::Convex;
use crate::frame::Twist;
use crate::{Error, FrameId, Object, check};

/// The cosine of the angle within which two touches lie on one plane.
const PARALLEL: f64 = 0.9995;
/// Metres by which a piece may stand out of its neighbour's surface and still be flush with it.
const SEAM: f64 = 0.002;
/// Metres within which a body counts as touching.
const GRAZE: f64 = 0.005;
/// Metres that a point of contact may wander in a tick and still start from its last impulse.
const WANDER: f64 = 0.1;

/// What the other side of a contact is to the solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Party {
    /// Scenery that does not move in the space.
    Still,
    /// Scenery that does, or a heavier body of another space.
    Moving(FrameId),
    /// Another body of the space, by its place among the members.
    Peer(usize),
    /// A lighter body of another space, which gives way by itself.
    Yielding(FrameId),
}

/// All of a contact but where it is. Vectors are in the axes of the space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    /// By its place among the members.
    pub body: usize,
    pub party: Party,
    /// A solid, a crate or a character, and the frame that carries it.
    pub object: Object,
    pub frame: FrameId,
    /// Toward the body.
    pub normal: DVec3,
    pub friction: f64,
    pub restitution: f64,
    /// Metres a second of the other side's conveyor, less the body's own.
    pub belt: DVec3,
}

/// What a point of contact bore in one substep of the solver, on the body's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Load {
    pub normal: f64,
    pub friction: DVec3,
    pub twist: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// On the body, in the space.
    pub position: DVec3,
    pub gap: f64,
    pub load: Load,
    /// Newton seconds along the normal in the whole tick.
    pub impulse: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub meeting: Meeting,
    pub points: ArrayVec<Point, 4>,
    /// Of the other side at the first point, unless it is a peer.
    pub motion: Twist,
    /// Metres a second at which the two sides close, if they did not touch a tick ago.
    pub closing: f64,
}

/// A loaded point of the last tick, in the body's own coordinates. Without them each tick would have to find a
/// stack's forces afresh, and it would sag and sway.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Foothold {
    pub object: Object,
    position: DVec3,
    normal: DVec3,
    load: Load,
}

impl Foothold {
    pub fn check(&self) -> Result<(), Error> {
        let Load { normal, friction, twist } = self.load;
        check::stored("contact", &[self.position, self.normal, friction, DVec3::new(normal, twist, 0.0)])
    }
}

impl Patch {
    /// The body, and the peer if it is with one.
    pub fn members(&self) -> impl Iterator<Item = usize> + use<> {
        let peer = if let Party::Peer(peer) = self.meeting.party { Some(peer) } else { None };
        [self.meeting.body].into_iter().chain(peer)
    }

    pub fn is_loaded(&self) -> bool {
        self.points.iter().any(|point| point.impulse > 0.0)
    }

    /// Whether it bears a load, or would if engines did not.
    pub fn is_touching(&self) -> bool {
        self.points.iter().any(|point| point.impulse > 0.0 || point.gap < GRAZE)
    }

    /// Makes it one point, in line with `centre`. A blow off centre at such speed would spin a small body right
    /// through a wall within the tick.
    pub fn centre_on(&mut self, centre: DVec3) {
        self.points.truncate(1);
        for point in &mut self.points {
            point.position += (centre - point.position).reject_from_normalized(self.meeting.normal);
        }
    }

    /// Starts its points from the nearest footholds of a body at `pose`, and uses those up. True if there was any.
    pub fn recall(&mut self, footholds: &mut Vec<Foothold>, pose: Pose) -> bool {
        let (normal, before) = (pose.inverse_vector(self.meeting.normal), footholds.len());
        for point in &mut self.points {
            let position = pose.inverse_point(point.position);
            let alike = footholds.iter().enumerate().filter(|(_, it)| it.normal.dot(normal) > 0.95);
            let nearest = alike.map(|(at, it)| (at, it.position.distance(position))).min_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((at, _)) = nearest.filter(|nearest| nearest.1 < WANDER) {
                let load = footholds.swap_remove(at).load;
                point.load = Load { friction: pose.vector(load.friction), ..load };
            }
        }
        footholds.len() < before
    }

    pub fn footholds(&self, pose: Pose) -> impl Iterator<Item = Foothold> {
        self.points.iter().filter(|point| point.impulse > 0.0).map(move |point| Foothold {
            object: self.meeting.object,
            position: pose.inverse_point(point.position),
            normal: pose.inverse_vector(self.meeting.normal),
            load: Load { friction: pose.inverse_vector(point.load.friction), ..point.load },
        })
    }
}

/// Where a piece of a body meets a piece of something else.
struct Touch {
    meeting: Meeting,
    own: Convex,
    other: Convex,
    points: Range<usize>,
    /// Of its deepest point: the gap, and how far along the normal the other side's surface is.
    gap: f64,
    level: f64,
    /// The touch that leads its patch; none if it is at a seam.
    leader: Option<usize>,
}

impl Touch {
    /// Whether this touch's plane parts the pieces of another, which then can only graze: an edge in a flat floor.
    fn hides(&self, other: &Self) -> bool {
        let normal = self.meeting.normal;
        other.other.extent(normal) <= self.level + SEAM
            && -other.own.extent(-normal) >= self.level + self.gap.min(0.0) - SEAM
    }

    fn is_parallel_to(&self, other: &Self) -> bool {
        self.meeting.normal.dot(other.meeting.normal) > PARALLEL
    }

    fn joins(&self, other: &Self) -> bool {
        let surface = |it: &Meeting| (it.frame, it.friction, it.belt, matches!(it.object, Object::Character(_)));
        self.is_parallel_to(other) && surface(&self.meeting) == surface(&other.meeting)
    }
}

#[derive(Default)]
pub(super) struct Touches {
    list: Vec<Touch>,
    points: Vec<Point>,
    pooled: Vec<Point>,
}

impl Touches {
    /// Notes a touch at some points of the body, each with its gap.
    pub fn add(&mut self, meeting: Meeting, own: Convex, other: Convex, points: impl Iterator<Item = (DVec3, f64)>) {
        let first = self.points.len();
        self.points.extend(points.map(|(position, gap)| Point { position, gap, load: Load::default(), impulse: 0.0 }));
        if let Some(&Point { position, gap, .. }) = self.points[first..].iter().min_by(|a, b| a.gap.total_cmp(&b.gap)) {
            let (points, level) = (first..self.points.len(), position.dot(meeting.normal) - gap);
            self.list.push(Touch { meeting, own, other, points, gap, level, leader: None });
        }
    }

    /// Turns the touches into patches, and forgets them.
    pub fn drain_into(&mut self, patches: &mut Vec<Patch>) {
        self.list.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.points.start.cmp(&b.points.start)));
        for index in 0..self.list.len() {
            let touch = &self.list[index];
            let sides = |it: &Touch| (it.meeting.body, it.meeting.party);
            let kept = || self.list[..index].iter().filter(|it| it.leader.is_some() && sides(it) == sides(touch));
            let joined = kept().find(|it| it.joins(touch)).and_then(|it| it.leader);
            let at_seam = joined.is_none() && kept().any(|it| !it.is_parallel_to(touch) && it.hides(touch));
            self.list[index].leader = (!at_seam).then_some(joined.unwrap_or(index));
        }
        for (index, leader) in self.list.iter().enumerate().filter(|(index, it)| it.leader == Some(*index)) {
            self.pooled.clear();
            for touch in self.list[index..].iter().filter(|it| it.leader == Some(index)) {
                self.pooled.extend(&self.points[touch.points.clone()]);
            }
            let points = corners(&self.pooled, leader.meeting.normal);
            patches.push(Patch { meeting: leader.meeting, points, motion: Twist::default(), closing: 0.0 });
        }
        self.list.clear();
        self.points.clear();
    }
}

/// Up to four of the points, which span them: the deepest, the farthest from it, and the farthest to either side.
fn corners(points: &[Point], normal: DVec3) -> ArrayVec<Point, 4> {
    // A slant breaks ties the same way in every tick, whatever rounding does. Points that are not about to touch count
    // for less, so that a slightly curved floor is met where it bears.
    let slant = DVec3::new(0.48, 0.6, 0.64) * 1e-3;
    let best = |score: &dyn Fn(&Point) -> f64| {
        let score = |point: &Point| score(point) + (point.position - points[0].position).dot(slant);
        points.iter().max_by(|a, b| score(a).total_cmp(&score(b))).copied()
    };
    let mut chosen = ArrayVec::new();
    let Some(first) = best(&|point| -point.gap) else { return chosen };
    let offset = |point: &Point| (point.position - first.position) / (1.0 + 50.0 * (point.gap - first.gap).max(0.0));
    let second = best(&|point| offset(point).length()).unwrap_or(first);
    let side = (second.position - first.position).cross(normal).normalize_or_zero();
    let sides = [side, -side].map(|side| best(&|point| offset(point).dot(side)));
    for point in [first, second].into_iter().chain(sides.into_iter().flatten()) {
        if chosen.iter().all(|other: &Point| other.position.distance(point.position) > 1e-4) {
            chosen.push(point);
        }
    }
    chosen
}
