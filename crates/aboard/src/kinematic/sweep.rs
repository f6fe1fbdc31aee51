//! The shapes near one mover, for its casts in one tick. Its methods are spread over the files of this folder, one for each job.

use aboard_math::Pose;
use glam::DVec3;

use super::encounter::Deflection;
use super::fixtures::Fixtures;
use super::{Crowd, Footing, Nearby, Reports, Workspace};
use crate::space::collision::{Aabb, Body, Part, Primitive, Separation, Slab};
use crate::space::frame::Moment;
use crate::space::scene::Scene;
use crate::{CharacterId, Event, FrameId, Layers, Object, SolidId};

/// Which characters block a mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CharacterFilter {
    Nobody,
    Crowd,
    /// Those of the crowd, only so as to be parted from them afterwards.
    Overlaps,
    /// Those of the crowd that are not walking.
    Standing,
    Everyone,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub mask: Layers,
    pub characters: CharacterFilter,
    /// Left out, with all that it carries: the frame that the mover is.
    pub skip_frame: Option<FrameId>,
    /// Left out, with all that hangs from it.
    pub skip_character: Option<CharacterId>,
    /// Whether what hangs from other characters blocks it.
    pub meets_attachments: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Solid(SolidId),
    Character(CharacterId),
}

/// A convex part near the mover, in the mover's frame, where it is at the end of the window.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub shape: Primitive,
    pub bounds: Aabb,
    /// Metres a tick against the mover's frame.
    pub velocity: DVec3,
    /// The plane of the last separation found. The distance at any position is at least that from this plane, which
    /// spares most later calls of the kernel.
    pub bound: (DVec3, f64),
    /// The side that it blocks from, if only one.
    pub one_way: Option<DVec3>,
    pub source: Source,
    pub frame: FrameId,
    /// The fixture that meets it, if not the mover's own shape.
    pub fixture: Option<u32>,
}

impl Piece {
    pub const UNBOUNDED: (DVec3, f64) = (DVec3::ZERO, f64::INFINITY);

    #[inline]
    pub fn at_least(&self, position: DVec3) -> f64 {
        self.bound.0.dot(position) - self.bound.1
    }

    #[inline]
    pub fn separation(&mut self, body: &Body, position: DVec3) -> Separation {
        let separation = body.separation(position, &self.shape);
        self.bound = (separation.normal, separation.normal.dot(position) - separation.distance);
        separation
    }

    /// Gives a small triangle a bound for far less than the kernel costs, by the way from its box to a capsule.
    #[inline]
    pub fn guess_bound(&mut self, position: DVec3, (start, axis): (DVec3, DVec3), radius: f64) {
        let Primitive::Triangle([a, b, c]) = self.shape else { return };
        let share = (self.bounds.center() - position - start).dot(axis) / (axis.length_squared() + f64::MIN_POSITIVE);
        let own = position + start + axis * share.clamp(0.0, 1.0);
        if let Some(normal) = (own - own.max(self.bounds.mins).min(self.bounds.maxs)).try_normalize() {
            let top = normal.dot(a).max(normal.dot(b)).max(normal.dot(c));
            self.bound = (normal, top + radius - normal.dot(start) - normal.dot(axis).min(0.0));
        }
    }

    #[inline]
    pub fn solid(&self) -> Option<SolidId> {
        if let Source::Solid(id) = self.source { Some(id) } else { None }
    }
}

/// Another frame with solids near the mover.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub frame: FrameId,
    /// In the mover's frame, at the end of the window.
    pub pose: Pose,
    pub velocity: DVec3,
    /// The velocity of one that is met as if still. It lets the mover keep up with what gives way before it.
    pub retreat: DVec3,
    /// What the mover may touch, in the neighbour's coordinates.
    pub reach: Aabb,
}

/// Buffers that one thread reuses for mover after mover.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) pieces: Vec<Piece>,
    /// The pieces that a cast has met, and where.
    pub(super) hits: Vec<(usize, DVec3)>,
    pub(super) neighbours: Vec<Neighbour>,
    pub(super) parts: Vec<(SolidId, Part)>,
    pub(super) slabs: Vec<Slab>,
    pub(super) members: Vec<u32>,
    pub(super) fixtures: Fixtures,
    pub(super) deflections: Vec<Deflection>,
    pub events: Vec<Event>,
    pub reports: Reports,
}

impl Scratch {
    /// The other frames that had solids near the last mover, at the end of its move.
    pub fn neighbouring_frames(&self) -> impl Iterator<Item = FrameId> {
        self.neighbours.iter().map(|neighbour| neighbour.frame)
    }
}

/// The stretch of time that pieces move through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Window {
    Still(Moment),
    /// Fractions of the tick.
    Moving(f64, f64),
}

pub(crate) struct Sweep<'a> {
    pub scene: Scene<'a>,
    pub crowd: &'a Crowd,
    pub scratch: &'a mut Scratch,
    pub(super) nearby: &'a mut Nearby,
    pub frame: FrameId,
    pub filter: Filter,
    pub body: Body,
    pub up: DVec3,
    pub footing: Footing,
    /// Kilograms.
    pub mass: f64,
    /// Its kilograms while it is on the ground, where a lighter body does not push it; else zero.
    pub braced_mass: f64,
    pub skips_loose: bool,
    /// Metres gathered below a move, besides the margin all round.
    pub(super) ground_margin: f64,
    /// Its last move left it with no room.
    pub(super) is_crushed: bool,
    pub(super) window: Window,
    /// Where the mover is when the window opens, and its own motion in a tick: other frames' motion is measured there.
    pub(super) course: (DVec3, DVec3),
    /// All that the body can touch, while its bounds are in this region, is among the pieces.
    pub(super) region: Aabb,
}

impl<'a> Sweep<'a> {
    /// It starts out seeing the world still, as it is at the end of the tick.
    #[inline(always)]
    pub fn new(
        scene: Scene<'a>,
        Workspace { crowd, scratch, nearby }: Workspace<'a>,
        (frame, filter): (FrameId, Filter),
        (body, up, footing): (Body, DVec3, Footing),
    ) -> Self {
        let (window, region) = (Window::Still(Moment::END), Aabb::new_invalid());
        scratch.fixtures.clear();
        scratch.deflections.clear();
        Self {
            scene,
            crowd,
            scratch,
            nearby,
            frame,
            filter,
            body,
            up,
            footing,
            mass: 0.0,
            braced_mass: 0.0,
            skips_loose: false,
            ground_margin: 0.0,
            is_crushed: false,
            window,
            course: Default::default(),
            region,
        }
    }

    /// Sees the world still, as it is at `moment`.
    pub fn hold_at(&mut self, moment: Moment) {
        if self.window != Window::Still(moment) {
            (self.window, self.region) = (Window::Still(moment), Aabb::new_invalid());
        }
    }

    pub fn set_frame(&mut self, frame: FrameId) {
        (self.frame, self.region) = (frame, Aabb::new_invalid());
    }

    pub fn see(&mut self, characters: CharacterFilter) {
        self.filter.characters = characters;
        self.region = Aabb::new_invalid();
    }

    pub fn set_body(&mut self, body: Body) {
        if body.radius() < self.body.radius() {
            self.region = Aabb::new_invalid();
        }
        self.body = body;
        if !self.scratch.fixtures.is_empty() {
            self.scratch.fixtures.turn_with(&self.body);
            self.region = Aabb::new_invalid();
        }
        self.scratch.pieces.iter_mut().for_each(|piece| piece.bound = Piece::UNBOUNDED);
    }

    /// Stops every piece where the window ends.
    pub(super) fn freeze(&mut self) {
        if let Window::Moving(_, end) = self.window {
            self.window = Window::Still(Moment::Tick(end));
            self.scratch.pieces.iter_mut().for_each(|piece| piece.velocity = DVec3::ZERO);
        }
    }

    pub(super) fn object(&self, source: Source) -> Object {
        match source {
            Source::Solid(id) => self.scene.stage.solids.nodes[id].object(id),
            Source::Character(id) => id.into(),
        }
    }
}
