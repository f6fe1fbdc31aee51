//! Finds what a member touches, or would touch on its present course, as contact manifolds.
//!
//! A manifold may have a gap: it is then *speculative*, and only keeps the two sides from closing by more. That is
//! what stops fast bodies, so each is found where the two would first meet.

mod collide;
mod reduce;
mod search;
mod sweep;
mod track;
mod warm_start;

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::DVec3;

pub(super) use self::search::{Found, Scope, Scratch, Search};
pub(super) use self::track::Track;
pub(super) use self::warm_start::CachedContact;
use crate::space::frame::Twist;
use crate::{FrameId, Object};

/// All of a contact but where it is. Pairs have the leading side first, and vectors are in the axes of its space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    /// By their places among the members. Scenery is none.
    pub body: usize,
    pub other: Option<usize>,
    /// The solids, crates or characters that touch, and the frames that they are on.
    pub objects: [Object; 2],
    pub frames: [FrameId; 2],
    /// Toward the leading side.
    pub normal: DVec3,
    pub friction: f64,
    pub restitution: f64,
    /// How the leading side moves against the other by frames and conveyors alone, about its centre.
    pub drift: Twist,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// On the leading side, and where that would meet the other.
    pub positions: [DVec3; 2],
    pub gap: f64,
    /// Newton seconds along the normal in one substep.
    pub load: f64,
}

/// The blows that a manifold has taken in this tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Impact {
    /// Metres a second at which the sides closed, and newton seconds in all.
    pub speed: f64,
    pub impulse: f64,
    /// Where most of it was borne.
    pub point: DVec3,
}

#[derive(Clone, Debug)]
pub(super) struct Manifold {
    pub meeting: Meeting,
    pub points: ArrayVec<Point, 4>,
    /// Of the leading side, when it was found.
    pub pose: Pose,
    /// Newton seconds across the normal, and newton metre seconds about it, in one substep.
    pub friction: DVec3,
    pub twist: f64,
    pub impact: Impact,
    /// It bore a load in the last tick; it has borne one in this.
    pub was_loaded: bool,
    pub loaded: bool,
    /// A later search has replaced it.
    pub retired: bool,
}

impl Manifold {
    fn new(meeting: Meeting, points: ArrayVec<Point, 4>, pose: Pose) -> Self {
        let (friction, impact) = (DVec3::ZERO, Impact::default());
        Self { meeting, points, pose, friction, twist: 0.0, impact, was_loaded: false, loaded: false, retired: false }
    }

    /// Each side that is a member: its place in the pairs, its place among the members, and the normal toward it.
    pub fn sides(&self) -> impl Iterator<Item = (usize, usize, DVec3)> + use<> {
        let Meeting { body, other, normal, .. } = self.meeting;
        [(0, body, normal)].into_iter().chain(other.map(|other| (1, other, -normal)))
    }

    pub fn gap(&self) -> f64 {
        self.points.iter().fold(f64::INFINITY, |least, point| least.min(point.gap))
    }

    pub fn is_with_a_character(&self) -> bool {
        self.meeting.objects.iter().any(|object| matches!(object, Object::Character(_)))
    }
}
