//! Crates' part of a tick.

use glam::DVec3;

use super::deck::lie_on_deck;
use super::push::be_pushed;
use crate::kinematic::{Ride, Rider, SlideMode, WallResponse, approach, level};
use crate::props::Props;
use crate::space::collision::{Aabb, Bounds, FrameSolids};
use crate::space::frame::{Drive, Moment, Span};
use crate::{CrateId, FrameId};

/// Metres a second squared that a loose crate skids to rest at: about as promptly as a character stops.
const BRAKING: f64 = 40.0;
/// The share of its weight that a deck's lurch, or a body, must pass to slide a crate.
pub(crate) const FRICTION: f64 = 0.5;

/// A crate that is deep in more crates than this passes through all crates. Each would else look for room among all
/// the others, which for thousands on one spot takes many seconds a tick.
const MAX_OVERLAPS: usize = 16;

impl Props<'_> {
    /// Lowest first, so that each sees what it stands on where that ends the tick.
    pub fn step_crates(&mut self) {
        self.shed_loads();
        let first_event = self.events.len();
        self.queue_restless_crates();
        while let Some(id) = self.cache.next_turn() {
            self.step_after_its_base(id);
        }
        self.relieve_crushed_crates(first_event);
    }

    /// Steps a crate, if it is still waiting. Heights in different frames do not compare, so it may come onto one that
    /// has yet to move, and would carry it into anything. That one then goes first.
    fn step_after_its_base(&mut self, id: CrateId) {
        if !self.cache.take_turn(id) {
            return;
        }
        let node = &self.crates[id];
        let (frame, start) = (node.frame, node.rider.clone());
        loop {
            self.scene.stage.frames.set_suspended(frame, false);
            let first_event = self.events.len();
            self.step_crate(id);
            let (frames, rider) = (&self.scene.stage.frames, &self.crates[id].rider);
            let bases = frames
                .lineage(rider.frame)
                .filter_map(|it| if let Drive::Crate(base) = frames[it].drive { Some(base) } else { None });
            let Some(base) = bases.filter(|&base| self.cache.is_waiting(base)).last() else {
                return self.queue_crates_near(frame);
            };
            self.events.truncate(first_event);
            self.crates[id].rider = Rider { before: start.now, ..start.clone() };
            self.place_crate(id);
            self.scene.stage.frames.set_suspended(frame, start.ground.is_none());
            self.step_after_its_base(base);
        }
    }

    /// False for a crate that a peer or the game moves.
    pub(super) fn steps_crate(&self, id: CrateId) -> bool {
        let node = &self.crates[id];
        node.holder.map_or(!node.remote && self.scene.stage.frames[node.frame].carry.is_none(), |holder| {
            self.characters[holder].own.is_stepped()
        })
    }

    pub fn step_crate(&mut self, id: CrateId) {
        let holder = self.crates[id].holder;
        let push = holder.and_then(|holder| self.plan_push(holder, id));
        let is_heaped = self.crates.len() > MAX_OVERLAPS;
        let node = &mut self.crates[id];
        let (config, was_still) = (node.mover_config(id), node.rider.before == node.rider.now && !node.rider.placed);
        node.rider.before = node.rider.now;
        let (scene, buffers) = (self.scene.view(), self.buffers.spare());
        let mut ride = Ride::new(scene, buffers, &mut node.rider, config);
        lie_on_deck(&mut ride);
        if push.is_none() && was_still && ride.stays_at_rest() {
            return;
        }
        if is_heaped && is_buried_in_crates(&ride, node.frame) {
            ride.sweep.skips_loose = true;
        }
        ride.begin(|| None);
        let done = match push {
            Some(push) if ride.rider.ground.is_some() => be_pushed(&mut ride, push),
            _ => {
                drift(&mut ride);
                0.0
            }
        };
        ride.finish(None);
        self.place_crate(id);
        if let Some(holder) = holder {
            self.follow_push(holder, done);
        }
        self.buffers.publish(self.events);
    }

    /// Lends movement to a crate, in the world as it is at the end of the tick.
    pub(super) fn with_crate<T>(&mut self, id: CrateId, act: impl FnOnce(&mut Ride) -> T) -> T {
        let node = &mut self.crates[id];
        let (config, (scene, buffers)) = (node.mover_config(id), (self.scene.view(), self.buffers.spare()));
        let mut ride = Ride::new(scene, buffers, &mut node.rider, config);
        lie_on_deck(&mut ride);
        act(&mut ride)
    }

    /// Makes the crate's frame follow its rider.
    pub fn place_crate(&mut self, id: CrateId) {
        let (node, stage) = (&self.crates[id], &mut *self.scene.stage);
        let span = Span { from: node.rider.before.pose(), to: node.rider.now.pose() };
        stage.frames.place(node.frame, node.rider.frame, span, stage.tick_rate);
        self.scene.index.follow(stage, node.frame);
    }
}

/// Whether more crates than the limit are deep in the one that has `frame`.
fn is_buried_in_crates(ride: &Ride, frame: FrameId) -> bool {
    let (scene, mut overlaps) = (ride.sweep.scene, 0);
    let Some(own) = scene.stage.solids.of(frame) else { return false };
    let core = Aabb::from_half_extents(DVec3::ZERO, DVec3::splat(own.bounds.half_extents().min_element() / 2.0));
    let (pose, frames) = (scene.stage.frames[frame].span.to, &scene.stage.frames);
    let region = core.moved(pose.position);
    let count = |other: FrameId| {
        let holds =
            |it: &FrameSolids| it.bounds.overlaps(&core.moved(frames[other].span.to.inverse_point(pose.position)));
        overlaps += usize::from(
            overlaps <= MAX_OVERLAPS
                && other != frame
                && frames[other].is_crate()
                && scene.stage.solids.of(other).is_some_and(holds),
        );
    };
    scene.index.visit_frames(scene.stage, Moment::END, |bounds| bounds.overlaps(&region), count);
    overlaps > MAX_OVERLAPS
}

/// A tick with nobody holding it.
fn drift(ride: &mut Ride) {
    if ride.rider.ground.is_none() {
        return fall(ride);
    }
    let lurch = level(ride.lurch(), ride.sweep.up);
    let unresisted = approach(lurch, DVec3::ZERO, FRICTION * ride.gravity().length() * ride.grip());
    ride.rider.velocity = if unresisted == DVec3::ZERO {
        approach(ride.rider.velocity, DVec3::ZERO, BRAKING * ride.grip() * ride.dt)
    } else {
        ride.rider.velocity + unresisted * ride.dt
    };
    ride.walk(ride.rider.velocity * ride.dt, WallResponse::Slide);
}

fn fall(ride: &mut Ride) {
    let acceleration = ride.gravity() + ride.lurch();
    let free = ride.rider.velocity + acceleration * ride.dt;
    ride.fly(acceleration, DVec3::ZERO, SlideMode::Falling);
    if ride.rider.ground.is_none() && !ride.is_upright() {
        let rider = &mut *ride.rider;
        // Crates that turn over together wedge each other aside, which may slow them but must not fling them.
        rider.velocity =
            free * (rider.velocity.dot(free) / free.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    }
}
