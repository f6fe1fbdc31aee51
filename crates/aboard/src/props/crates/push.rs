//! Holder and crate move as one. The crate goes first, no farther than its holder and its load have room for, and the
//! holder then goes as far as the crate did.

use glam::DVec3;

use super::deck::lie_on_deck;
use crate::character::{Grip, Mode};
use crate::kinematic::{MoverConfig, Ride, WallResponse, along_slope, level};
use crate::props::Props;
use crate::space::frame::Moment;
use crate::space::tolerances::{NEGLIGIBLE, WHOLE_SHARE};
use crate::{CharacterId, CharacterSettings, CrateId};

/// The share of a stride that a holder may add to it, to regain the gap that a curve or another frame changed.
const CATCH_UP: f64 = 0.25;

#[derive(Clone, Copy)]
pub(super) struct Push {
    /// In the crate's own axes.
    axis: DVec3,
    /// Metres; negative for a pull.
    distance: f64,
}

impl Push {
    fn cut_to(self, share: f64) -> Self {
        if share > WHOLE_SHARE { self } else { Self { distance: self.distance * share.max(0.0), ..self } }
    }

    fn is_idle(self) -> bool {
        self.distance.abs() < NEGLIGIBLE * NEGLIGIBLE
    }
}

impl CharacterSettings {
    /// Metres a second with a crate of so many kilograms.
    pub(crate) fn top_grab_speed(&self, mass: f64) -> f64 {
        self.grab_speed * (self.grab_mass / mass).min(1.0)
    }
}

impl Props<'_> {
    pub(super) fn plan_push(&mut self, holder: CharacterId, id: CrateId) -> Option<Push> {
        let (mut push, facing) = self.wished_push(holder, id)?;
        if !push.is_idle() {
            push = push.cut_to(self.room_for_holder(holder, id, facing * push.distance));
        }
        if !push.is_idle() && !self.scene.stage.frames[self.crates[id].frame].children.is_empty() {
            let share = self.room_for_load(id, push);
            push = push.cut_to(share);
            // A sill lifts it all at once, however short the push.
            if share <= WHOLE_SHARE && self.room_for_load(id, push) <= WHOLE_SHARE {
                push.distance = 0.0;
            }
        }
        Some(push)
    }

    /// What the input asks for, and the axis in the holder's frame.
    fn wished_push(&mut self, holder: CharacterId, id: CrateId) -> Option<(Push, DVec3)> {
        let (held, node, stage) = (&self.crates[id], &mut self.characters[holder], &*self.scene.stage);
        let (settings, place, dt) = (&node.own.settings, &node.rider.now, 1.0 / stage.tick_rate);
        let wish = node.own.controls.level_wish(place, &stage.frames[node.rider.frame].span.to, place.up);
        let Mode::Grab(grip) = &mut node.own.mode else { return None };
        grip.facing = stage.frames.pose_in(held.frame, node.rider.frame, Moment::END).vector(grip.axis);

        let top_speed = settings.top_grab_speed(held.mass);
        let target = top_speed * wish.dot(place.levelled(grip.facing));
        let limit = settings.acceleration(top_speed, grip.speed * (target - grip.speed) < 0.0) * dt;
        grip.speed += (target - grip.speed).clamp(-limit, limit);
        let (own, along) = (held.rider.now, held.rider.now.axes_facing(held.rider.now.heading) * grip.axis);
        let slope = held.rider.ground.map_or(1.0, |ground| along_slope(along, ground.surface, own.up).dot(along));
        Some((Push { axis: grip.axis, distance: grip.speed * slope * dt }, grip.facing))
    }

    /// The share of `stride` that a dry run of the holder's walk covers.
    fn room_for_holder(&mut self, holder: CharacterId, id: CrateId, stride: DVec3) -> f64 {
        let node = &self.characters[holder];
        let (mut rider, mut config) = (node.rider.clone(), MoverConfig { who: None, ..node.own.mover_config(holder) });
        config.filter.skip_frame = Some(self.crates[id].frame);
        let (scene, buffers) = (self.scene.view(), self.buffers.of(holder));
        walk_straight(&mut Ride::new(scene, buffers, &mut rider, config), stride)
    }

    /// The share of a push that the crates stacked on this one have room for.
    fn room_for_load(&mut self, id: CrateId, push: Push) -> f64 {
        let (base, stage) = (&self.crates[id], &*self.scene.stage);
        let (mut rider, config) = (base.rider.clone(), MoverConfig { who: None, ..base.mover_config(id) });
        let (scene, buffers) = (self.scene.view(), self.buffers.spare());
        let mut ride = Ride::new(scene, buffers, &mut rider, config);
        lie_on_deck(&mut ride);
        be_pushed(&mut ride, push);
        // Going down, a load is left on whatever catches it.
        let (moved, up) = (ride.rider.now.position - base.rider.now.position, ride.sweep.up);
        let travel = moved - up * moved.dot(up).min(0.0);
        if travel == DVec3::ZERO {
            return 1.0;
        }
        let stacked = self.crates.iter().filter(|(_, it)| stage.frames.is_within(it.rider.frame, base.frame));
        stacked.fold(1.0, |share, (id, load)| {
            let (mut rider, mut own) = (load.rider.clone(), load.mover_config(id));
            (own.filter.skip_frame, own.filter.skip_character) = (Some(base.frame), base.holder);
            rider.change_frame(base.rider.frame, &stage.frames);
            let (start, (scene, buffers)) = (rider.now.position, (self.scene.view(), self.buffers.spare()));
            let end = Ride::new(scene, buffers, &mut rider, own).sweep.reach(start, travel);
            share.min(end.distance(start) / travel.length())
        })
    }

    /// Gives the holder the stride that keeps it with a crate that went `distance` metres.
    pub(super) fn follow_push(&mut self, holder: CharacterId, distance: f64) {
        let (node, stage) = (&mut self.characters[holder], &*self.scene.stage);
        let Mode::Grab(grip) = &mut node.own.mode else { return };
        let Grip { held, axis, stand, facing, speed, .. } = **grip;
        let pose = stage.frames.pose_in(node.rider.frame, self.crates[held].frame, Moment::START);
        let lag = (stand - pose.point(node.rider.now.position)).dot(axis);
        grip.stride = facing * (distance + lag.clamp(-CATCH_UP * distance.abs(), CATCH_UP * distance.abs()));
        if distance.abs() * stage.tick_rate < 0.1 * speed.abs() {
            grip.speed = 0.0;
        }
        node.rider.velocity = facing * (distance * stage.tick_rate);
    }
}

/// Returns the metres that it went.
pub(super) fn be_pushed(ride: &mut Ride, push: Push) -> f64 {
    let stride = ride.rider.now.axes_facing(ride.rider.now.heading) * push.axis * push.distance;
    ride.rider.velocity = stride / ride.dt;
    let share = walk_straight(ride, stride);
    if ride.rider.ground.is_some() {
        // Its holder sets its speed afresh each tick, so it stops dead when let go.
        ride.rider.velocity = DVec3::ZERO;
    }
    push.cut_to(share).distance
}

/// Returns the share of `stride` that it covered, apart from what a conveyor did.
fn walk_straight(ride: &mut Ride, stride: DVec3) -> f64 {
    let (start, wanted) = (ride.rider.now.position + ride.belt() * ride.dt, level(stride, ride.sweep.up));
    ride.walk(stride, WallResponse::Stop);
    (ride.rider.now.position - start).dot(wanted) / wanted.length_squared().max(f64::MIN_POSITIVE)
}
