//! Crates' part of a tick.

use glam::DVec3;

use super::Grip;
use crate::character::Mode;
use crate::frame::{Moment, Span};
use crate::movement::{Gait, Ride, Stance, along_slope, approach, level};
use crate::{CharacterId, CrateId, World};

/// Metres a second squared that a loose crate skids to rest at.
const FRICTION: f64 = 20.0;
/// The share of a stride that a holder may add to it, to regain the gap that a curve or another frame changed.
const CATCH_UP: f64 = 0.25;

impl World {
    /// Lowest first, so that each sees what it stands on where that ends the tick.
    pub(crate) fn step_crates(&mut self) {
        let mut order = std::mem::take(&mut self.cache.crate_order);
        let (frames, characters) = (&self.state.stage.frames, &self.state.characters);
        let own =
            self.state.crates.iter().filter(|(_, it)| it.holder.map_or(!it.puppet, |id| !characters[id].own.puppet));
        order.extend(
            own.map(|(id, it)| (frames.lineage(it.frame).count(), it.rider.now.position.dot(it.rider.now.up), id)),
        );
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        for (_, _, id) in order.drain(..) {
            self.step_crate(id);
        }
        self.cache.crate_order = order;
    }

    pub(crate) fn step_crate(&mut self, id: CrateId) {
        let holder = self.state.crates[id].holder;
        let push = holder.and_then(|holder| self.plan_push(holder, id));
        let node = &mut self.state.crates[id];
        let (traits, was_still) = (node.traits(id), node.rider.before == node.rider.now && !node.rider.placed);
        node.rider.before = node.rider.now;
        let (scene, buffers) = self.cache.spare(&self.state.stage);
        let mut ride = Ride::new(scene, buffers, &mut node.rider, traits);
        if push.is_none() && was_still && ride.stays_at_rest() {
            return;
        }
        ride.begin();
        let done = match push {
            Some((axis, distance)) if ride.rider.ground.is_some() => be_pushed(&mut ride, axis, distance),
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
        self.cache.publish(&mut self.events);
    }

    /// Makes the crate's frame follow its rider.
    pub(crate) fn place_crate(&mut self, id: CrateId) {
        let (node, stage) = (&self.state.crates[id], &mut self.state.stage);
        let span = Span { from: node.rider.before.pose(), to: node.rider.now.pose() };
        stage.frames.place(node.frame, node.rider.frame, span, stage.tick_rate);
        self.cache.index.follow(stage, node.frame);
    }

    /// The grip's axis, and the metres along it that the holder wants to go, and has room for.
    fn plan_push(&mut self, holder: CharacterId, id: CrateId) -> Option<(DVec3, f64)> {
        let (held, node, stage) = (&self.state.crates[id], &mut self.state.characters[holder], &self.state.stage);
        let (mut traits, settings, dt) = (node.own.traits(holder), node.own.settings, 1.0 / stage.tick_rate);
        let (place, pose) = (node.rider.now, &stage.frames[node.rider.frame].span.to);
        let wish = node.own.controls.level_wish(&place, pose, place.up);
        let Mode::Grab(grip) = &mut node.own.mode else { return None };
        grip.facing = place.levelled(stage.frames.pose_in(held.frame, node.rider.frame, Moment::END).vector(grip.axis));

        let top_speed = settings.grab_speed * (settings.grab_mass / held.mass).min(1.0);
        let target = top_speed * wish.dot(grip.facing);
        let limit = settings.acceleration(top_speed, grip.speed * (target - grip.speed) < 0.0) * dt;
        grip.speed += (target - grip.speed).clamp(-limit, limit);
        let (own, along) = (held.rider.now, held.rider.now.axes_facing(held.rider.now.heading) * grip.axis);
        let slope = held.rider.ground.map_or(1.0, |ground| along_slope(along, ground.surface, own.up).dot(along));
        let distance = grip.speed * slope * dt;
        if distance.abs() < 1e-12 {
            return Some((grip.axis, 0.0));
        }

        // A rehearsal, since what stops the holder must stop the crate, which moves first.
        traits.filter.skip_frame = Some(held.frame);
        traits.who = None;
        let mut rider = node.rider.clone();
        let (scene, buffers) = self.cache.buffers_of(holder, stage);
        let mut ride = Ride::new(scene, buffers, &mut rider, traits);
        let carried = level(ride.belt(), place.up).dot(grip.facing) * dt;
        ride.walk(grip.facing * distance, Gait::Straight);
        let share = (((rider.now.position - place.position).dot(grip.facing) - carried) / distance).clamp(0.0, 1.0);
        Some((grip.axis, if share > 1.0 - 1e-6 { distance } else { distance * share }))
    }

    /// Gives the holder the stride that keeps it with a crate that went `distance` metres.
    fn follow_push(&mut self, holder: CharacterId, distance: f64) {
        let (node, stage) = (&mut self.state.characters[holder], &self.state.stage);
        let Mode::Grab(grip) = &mut node.own.mode else { return };
        let Grip { held, axis, stand, facing, speed, .. } = **grip;
        let pose = stage.frames.pose_in(node.rider.frame, self.state.crates[held].frame, Moment::START);
        let lag = (stand - pose.point(node.rider.now.position)).dot(axis);
        grip.stride = facing * (distance + lag.clamp(-CATCH_UP * distance.abs(), CATCH_UP * distance.abs()));
        if distance.abs() * stage.tick_rate < 0.1 * speed.abs() {
            grip.speed = 0.0;
        }
        node.rider.velocity = facing * (distance * stage.tick_rate);
    }
}

/// Returns the metres that it went along `axis`, which is in its own axes.
fn be_pushed(ride: &mut Ride, axis: DVec3, distance: f64) -> f64 {
    let start = ride.rider.now;
    let along = start.axes_facing(start.heading) * axis;
    let carried = level(ride.belt(), start.up).dot(along) * ride.dt;
    ride.rider.velocity = along * (distance / ride.dt);
    ride.walk(along * distance, Gait::Straight);
    if ride.rider.ground.is_some() {
        // Its holder sets its speed afresh each tick, so it stops dead when let go.
        ride.rider.velocity = DVec3::ZERO;
    }
    ((ride.rider.now.position - start.position).dot(along) - carried).clamp(distance.min(0.0), distance.max(0.0))
}

/// A tick with nobody holding it.
fn drift(ride: &mut Ride) {
    if ride.rider.ground.is_none() {
        ride.fly(ride.gravity() + ride.lurch(), DVec3::ZERO, Stance::Falling);
        return;
    }
    let shoved = ride.rider.velocity + level(ride.lurch(), ride.sweep.up) * ride.dt;
    ride.rider.velocity = approach(shoved, DVec3::ZERO, FRICTION * ride.grip() * ride.dt);
    ride.walk(ride.rider.velocity * ride.dt, Gait::Free);
}
