//! The narrow phase: the pieces of one member against those of one frame or character.

use aboard_math::Pose;
use glam::{DMat3, DVec3};

use super::reduce::{Touch, Touches};
use super::sweep::Sweep;
use super::{Manifold, Meeting, Point, Track};
use crate::dynamics::build::{Build, Surface, stack_slabs};
use crate::dynamics::convex::{Convex, Touching};
use crate::dynamics::member::Member;
use crate::dynamics::riders;
use crate::dynamics::roster::Context;
use crate::dynamics::space::pose_within;
use crate::space::collision::{Aabb, Bounds, Corridor, Part, Primitive, Slab};
use crate::space::frame::{Drive, Frames, Moment, Twist};
use crate::space::tolerances::bodies::{MARGIN, SUBSTEP_RATE};
use crate::{CharacterId, FrameId, Layers, Object, SolidId};

/// The cosine of the steepest angle at which a one-way solid is come down on.
const FROM_ABOVE: f64 = 0.7;
/// Seconds: contacts are trusted for at least this long, which bounds the searches in a tick.
const LEAST_HORIZON: f64 = 1.0 / (32.0 * SUBSTEP_RATE);
/// Metres that a body keeps from a crate or a character, whose own move takes a far smaller overlap for a crush. One
/// that outweighs a character presses into it by as much instead, so that it does crush one who cannot give way.
const SKIN: f64 = 0.0005;
/// Metres of travel up to which a grid's cells are met as merged boxes. A longer way is followed cell by cell.
const SHORT_WAY: f64 = 2.0;

/// The other side of a contact.
pub(super) struct Obstacle {
    pub frame: FrameId,
    /// The member that takes the reaction, and whether it is the obstacle itself and not merely its carrier.
    pub owner: Option<usize>,
    pub is_owner: bool,
    /// It is this character, and not the frame's solids.
    pub character: Option<CharacterId>,
}

impl Obstacle {
    pub fn frame(frame: FrameId, owner: Option<usize>) -> Self {
        Self { frame, owner, is_owner: false, character: None }
    }

    pub fn character(cx: &Context, id: CharacterId, owner: Option<usize>) -> Self {
        Self { frame: cx.state.characters[id].rider.frame, owner, is_owner: true, character: Some(id) }
    }
}

#[derive(Default)]
pub(super) struct Buffers {
    touches: Touches,
    touching: Touching,
    solids: Vec<SolidId>,
    parts: Vec<Part>,
    slabs: Vec<Slab>,
}

impl Buffers {
    pub fn drain_into(&mut self, frames: &Frames, member: &Member, manifolds: &mut Vec<Manifold>) {
        if !self.touches.is_empty() {
            self.touches.drain_into(frames, member.pose_now(), manifolds);
        }
    }
}

/// How one of the member's frames passes the obstacle, in the obstacle's coordinates.
struct Passage {
    limb: FrameId,
    /// In the space.
    own: Track,
    theirs: Track,
    /// The limb's pose, the member's centre, and the motion about that in all of the horizon.
    pose: Pose,
    centre: DVec3,
    moved: Twist,
    /// Radians that the limb turns by, unless it is a ball, and that the obstacle does.
    turn: f64,
    bend: f64,
    margin: f64,
}

impl Passage {
    /// The straight course of a part of the limb, wide enough for all that is not straight about it; and that width.
    fn course(&self, bounds: &Aabb) -> (Corridor, f64) {
        let start = bounds.placed(&self.pose);
        let arm = start.center() - self.centre;
        let travel = self.moved.at(arm);
        let mut margin = self.margin;
        if self.turn + self.bend > 0.0 {
            let swing = self.turn.min(2.0) * bounds.half_extents().length();
            margin += swing + (self.turn * self.turn * arm.length() + self.bend * travel.length()) / 2.0;
        }
        (Corridor { start: start.padded(margin), travel }, margin)
    }
}

pub(super) struct Collider<'a> {
    pub cx: &'a Context<'a>,
    pub members: &'a [Member],
    pub buffers: &'a mut Buffers,
    pub body: usize,
    pub obstacle: &'a Obstacle,
    pub now: f64,
}

impl<'a> Collider<'a> {
    /// Notes their touches. If one turns too fast for those to last the tick, returns the time until which they do.
    pub fn run(&mut self) -> Option<f64> {
        let member = self.member();
        let limbs = member.outline.limbs.iter().map(|(frame, build)| (Some(*frame), build));
        let mut until = None::<f64>;
        for (limb, build) in [(member.frame, &member.outline.build)].into_iter().chain(limbs) {
            let mut passage = self.passage(limb, self.cx.dt);
            let horizon = self.horizon(&passage);
            if self.now + horizon < self.cx.dt {
                if !self.is_near(&self.widest_course(&passage, build)) {
                    continue;
                }
                until = Some(until.map_or(self.now + horizon, |until| until.min(self.now + horizon)));
                passage = self.passage(limb, self.now + horizon);
            }
            self.meet_build(build, &passage);
        }
        until
    }

    fn member(&self) -> &'a Member {
        &self.members[self.body]
    }

    /// The obstacle as a member, if it is one.
    fn peer(&self) -> Option<&'a Member> {
        self.obstacle.owner.filter(|_| self.obstacle.is_owner).map(|owner| &self.members[owner])
    }

    /// A character or a crate that is scenery has yet to move. Gives its place and its velocity, in the obstacle's frame.
    fn course_of_rider(&self) -> Option<(DVec3, DVec3)> {
        let (frames, state, obstacle) = (self.cx.frames, &self.cx.state, self.obstacle);
        if self.peer().is_some() {
            return None;
        }
        if let Some(id) = obstacle.character {
            let rider = &state.characters[id].rider;
            return Some((rider.now.position, if rider.ground.is_none() { rider.velocity } else { DVec3::ZERO }));
        }
        let root = frames.lineage(obstacle.frame).find(|&id| frames[id].is_simulated())?;
        let Drive::Crate(id) = frames[root].drive else { return None };
        let (rider, span) = (&state.crates[id].rider, frames[root].relative_span);
        let is_flying = rider.ground.is_none() && span.from == span.to && !frames.is_within(self.member().space, root);
        let axes = || pose_within(frames, obstacle.frame, frames[root].parent, Moment::START);
        is_flying.then(|| (DVec3::ZERO, axes().inverse_vector(rider.velocity)))
    }

    fn passage(&self, limb: Option<FrameId>, until: f64) -> Passage {
        let (cx, member, obstacle) = (self.cx, self.member(), self.obstacle);
        let (centre, times, seconds) = (member.centre_now(), (self.now, until), until - self.now);
        let own = Track::of_member(cx, (member, limb), member.space, centre, times);
        let owner = obstacle.owner.map(|owner| &self.members[owner]);
        let mut theirs = match owner {
            Some(owner) => Track::of_member(cx, (owner, Some(obstacle.frame)), member.space, centre, times),
            None => Track::of_frame(cx, obstacle.frame, member.space, centre, times),
        };
        if let Some((position, flying)) = self.course_of_rider() {
            theirs.velocity.linear += theirs.pose.vector(flying);
            theirs.drift.linear += theirs.pose.vector(flying);
            theirs.pose.position = theirs.pose.point(position + flying * self.now);
        }
        let relative =
            (own.velocity - theirs.velocity).rotated(Pose::new(DVec3::ZERO, theirs.pose.rotation.conjugate()));
        let moved = Twist { linear: relative.linear * seconds, angular: relative.angular * seconds };
        Passage {
            limb: limb.unwrap_or(member.home),
            pose: own.pose.relative_to(theirs.pose),
            centre: theirs.pose.inverse_point(centre),
            moved,
            turn: if member.outline.is_ball() { 0.0 } else { moved.angular.length() },
            bend: theirs.velocity.angular.length() * seconds,
            margin: MARGIN + member.sag(seconds) + owner.map_or(0.0, |owner| owner.sag(seconds)),
            own,
            theirs,
        }
    }

    /// Seconds for which straight lines describe the passage well enough.
    fn horizon(&self, passage: &Passage) -> f64 {
        let (outline, left) = (&self.member().outline, self.cx.dt - self.now);
        let mut share = outline.max_turn / passage.turn;
        // As the obstacle turns, its surface leaves the manifold's plane by the angle times the way gone along it.
        let error = passage.bend * passage.moved.linear.length();
        if error > outline.error {
            let size = self.peer().map_or(f64::INFINITY, |peer| peer.outline.reach);
            share = share.min((outline.error / error).sqrt().max(outline.error / (passage.bend * size)));
        }
        (left * share).max(LEAST_HORIZON)
    }

    /// All that a limb may pass through in the rest of the tick.
    fn widest_course(&self, passage: &Passage, build: &Build) -> Corridor {
        let outline = &self.member().outline;
        if passage.turn < 4.0 * outline.max_turn {
            return passage.course(&build.bounds).0;
        }
        let travel = passage.moved.linear;
        let radius = outline.reach + passage.margin + passage.bend * travel.length() / 2.0;
        Corridor { start: Aabb::new(passage.centre, passage.centre).padded(radius), travel }
    }

    fn is_near(&self, corridor: &Corridor) -> bool {
        if let Some((primitive, _)) = self.capsule() {
            return corridor.touches(&primitive.bounds());
        }
        self.cx.state.stage.solids.has_parts_along(self.obstacle.frame, corridor)
    }

    /// In the coordinates of the obstacle's track.
    fn capsule(&self) -> Option<(Primitive, Surface)> {
        self.obstacle.character.map(|id| riders::capsule(id, &self.cx.state.characters[id]))
    }

    fn meet_build(&mut self, build: &Build, passage: &Passage) {
        let is_near = |this: &Self, bounds: &Aabb| this.is_near(&passage.course(bounds).0);
        if build.clusters.len() > 1 && !is_near(self, &build.bounds) {
            return;
        }
        let mask = match self.obstacle.character {
            Some(id) => self.cx.state.characters[id].own.settings.mask,
            None => self.peer().map_or(Layers::ALL, |peer| peer.material.mask),
        };
        for cluster in build.clusters.iter().filter(|cluster| cluster.surface.layers.meets(mask)) {
            if cluster.pieces.len() > 1 && !is_near(self, &cluster.bounds) {
                continue;
            }
            for piece in &cluster.pieces {
                let (corridor, margin) = passage.course(&piece.bounds);
                let mover = Mover { shape: &piece.shape, surface: &cluster.surface, corridor, margin, passage };
                self.meet_obstacle(&mover);
            }
        }
    }

    fn meet_obstacle(&mut self, mover: &Mover) {
        if let Some((primitive, surface)) = self.capsule() {
            return self.meet_primitive(mover, &primitive, &surface);
        }
        let lone = self.peer().filter(|peer| peer.frame == Some(self.obstacle.frame));
        if let Some((piece, surface)) = lone.and_then(|peer| peer.outline.build.only_piece()) {
            if mover.corridor.touches(&piece.bounds) {
                self.meet_piece(mover, &piece.shape, surface);
            }
            return;
        }
        let solids = &*self.cx.state.stage.solids;
        let Some(theirs) = solids.of(self.obstacle.frame) else { return };
        let mut near = std::mem::take(&mut self.buffers.solids);
        near.extend(theirs.near(|bounds| mover.corridor.touches(bounds)));
        near.sort_unstable();
        for id in near.drain(..) {
            self.meet_solid(mover, id);
        }
        self.buffers.solids = near;
    }

    fn meet_solid(&mut self, mover: &Mover, id: SolidId) {
        let (node, corridor) = (&self.cx.state.stage.solids.nodes[id], &mover.corridor);
        let surface = Surface::of(id, node);
        let cells = node.cells_around(&corridor.start.swept(corridor.travel)).zip(node.solid.grid());
        if let Some(((low, high), grid)) = cells.filter(|_| corridor.travel.length() < SHORT_WAY) {
            let mut slabs = std::mem::take(&mut self.buffers.slabs);
            grid.for_each_solid_box(low, high, |low, high| slabs.push((low, high)));
            stack_slabs(&mut slabs);
            slabs.drain(..).filter_map(|slab| node.slab(slab)).for_each(|it| self.meet_primitive(mover, &it, &surface));
            self.buffers.slabs = slabs;
            return;
        }
        let mut parts = std::mem::take(&mut self.buffers.parts);
        node.parts_along(corridor, |part| {
            parts.push(part);
            1.0
        });
        parts.sort_unstable();
        parts.dedup();
        parts.drain(..).for_each(|part| self.meet_primitive(mover, &node.primitive(part), &surface));
        self.buffers.parts = parts;
    }

    fn meet_primitive(&mut self, mover: &Mover, primitive: &Primitive, surface: &Surface) {
        if mover.corridor.touches(&primitive.bounds())
            && let Some(shape) = Convex::new(primitive)
        {
            self.meet_piece(mover, &shape, surface);
        }
    }

    fn meet_piece(&mut self, mover: &Mover, other: &Convex, surface: &Surface) {
        let (member, passage, travel) = (self.member(), mover.passage, mover.corridor.travel);
        if !surface.layers.meets(member.material.mask) {
            return;
        }
        let own = mover.shape.placed(passage.pose);
        let sweep = Sweep { own: &own, other, travel, margin: mover.margin, is_scenery: self.peer().is_none() };
        let Some(plane) = sweep.plane(&mut self.buffers.touching) else { return };
        let ahead = travel * plane.share;
        let gap_now = |distance: f64| distance - ahead.dot(plane.normal);
        let is_sunk = || self.buffers.touching.points.iter().any(|point| gap_now(point.dist) < -2.0 * MARGIN);
        let facing = [(mover.surface.one_way.map(|side| -passage.pose.vector(side))), surface.one_way];
        if facing.into_iter().flatten().any(|side| plane.normal.dot(side) < FROM_ABOVE || is_sunk()) {
            return;
        }

        let frame = passage.theirs.pose;
        let meeting = self.meeting(mover, surface, frame.vector(plane.normal));
        let axes = DMat3::from_quat(frame.rotation);
        let place = |point: DVec3| axes * point + frame.position;
        let with_skin = self.skin(&meeting);
        let Buffers { touching, touches, .. } = &mut *self.buffers;
        let points = touching.points.iter().filter_map(|point| {
            let (position, gap) = (own.pose.point(point.local_p1), with_skin(gap_now(point.dist)));
            let later = gap + passage.moved.at(position - passage.centre).dot(plane.normal).min(0.0);
            let positions = [place(position), place(position + ahead - plane.normal * point.dist)];
            (later <= mover.margin).then_some((Point { positions, gap, load: 0.0 }, later))
        });
        touches.add(Touch { meeting, pieces: [own.clone(), other.clone()], frame, travel: travel.length() }, points);
    }

    fn meeting(&self, mover: &Mover, surface: &Surface, normal: DVec3) -> Meeting {
        let (member, passage, peer) = (self.member(), mover.passage, self.peer());
        let objects = [mover.surface.object, surface.object];
        let theirs = peer.map_or(member.material, |peer| peer.material);
        // A character has a hold only on what it stands on.
        let hold = |character: Option<&Member>, toward: DVec3| {
            let stands = |it: &&Member| it.footing.is_some_and(|it| it.grounded) && it.is_held_up_by(toward);
            character.filter(stands).map_or(0.0, |it| it.material.friction)
        };
        let friction = match objects {
            [Object::Character(_), _] => hold(Some(member), normal),
            [_, Object::Character(_)] => hold(peer, -normal),
            _ => member.material.friction.midpoint(theirs.friction),
        };
        let mut drift = passage.own.drift - passage.theirs.drift;
        if mover.surface.belt != DVec3::ZERO || surface.belt != DVec3::ZERO {
            let belt = passage.own.pose.vector(mover.surface.belt) - passage.theirs.pose.vector(surface.belt);
            drift.linear += belt.reject_from_normalized(normal);
        }
        Meeting {
            body: self.body,
            other: self.obstacle.owner,
            objects,
            frames: [passage.limb, self.obstacle.frame],
            normal,
            friction: friction * mover.surface.grip * surface.grip,
            restitution: member.material.restitution.max(theirs.restitution),
            drift,
        }
    }

    /// What a gap counts as. A crate or a character gets itself out of a body, so it pushes out only one that lies on it.
    fn skin(&self, meeting: &Meeting) -> impl Fn(f64) -> f64 + use<> {
        let member = self.member();
        let skin = match meeting.objects[1] {
            _ if member.body().is_none() => 0.0,
            Object::Character(id) if member.own_mass > self.cx.state.characters[id].own.settings.mass => -SKIN,
            Object::Character(_) | Object::Crate(_) => SKIN,
            _ => 0.0,
        };
        let is_rider = skin != 0.0 || member.body().is_none();
        let least = if is_rider && !(skin != 0.0 && member.is_held_up_by(meeting.normal)) { 0.0 } else { f64::MIN };
        move |gap| (gap - skin).max(least)
    }
}

/// One piece of the member, on its way past the obstacle.
struct Mover<'a> {
    shape: &'a Convex,
    surface: &'a Surface,
    corridor: Corridor,
    margin: f64,
    passage: &'a Passage,
}
