//! What characters and crates do to bodies by their own moves: they push them, and land on them.

use glam::DVec3;

use super::Dynamics;
use super::mass::Mass;
use super::member::Who;
use super::riders::LOAD_RADIUS;
use super::space::pose_within;
use crate::character::{CharacterNode, Mode};
use crate::kinematic::{DECK_RATIO, Place, Pull, Rider, level};
use crate::space::frame::{Moment, Twist};
use crate::space::zone::Location;
use crate::{CharacterId, Event, FrameId, Object};

/// Metres a second. Against a body that comes on faster than this, a character braces and cannot push besides.
const ADVANCING: f64 = 0.02;

/// A blow from a body to a character or a crate.
#[derive(Clone, Copy)]
pub(super) struct Knockback {
    pub who: Who,
    /// In the world: the unit vector along the blow, and the metres a second along it that it leaves.
    pub direction: DVec3,
    pub speed: f64,
    pub was_grounded: bool,
}

impl Dynamics<'_> {
    /// With its kilograms.
    fn rider_mut(&mut self, who: Object) -> Option<(&mut Rider, f64)> {
        match who {
            Object::Character(id) => self.characters.get_mut(id).map(|node| (&mut node.rider, node.own.settings.mass)),
            Object::Crate(id) => self.crates.get_mut(id).map(|node| (&mut node.rider, node.mass)),
            _ => None,
        }
    }

    /// Passes on what a rope did to a body, for its next tick.
    pub fn take_pull(&mut self, Pull { body, point, impulse }: Pull) {
        if let Some(node) = self.bodies.nodes.get_mut(&body) {
            node.impulse.add_at(impulse, point);
        }
    }

    /// Passes on to bodies, for their next tick, the pushes of one character or of all that the world steps, and the
    /// landings among the events from `first_event` on.
    pub fn press_on_bodies(&mut self, only: Option<CharacterId>, first_event: usize) {
        if self.bodies.nodes.is_empty() {
            return;
        }
        for index in first_event..self.events.len() {
            match self.events[index] {
                Event::Landed { who, speed, .. } => self.land_on_body(who, speed),
                Event::ChangedFrame { who, from, .. } => {
                    let is_landing = |event: &Event| matches!(*event, Event::Landed { who: it, .. } if it == who);
                    self.board_body(who, from, index > first_event && is_landing(&self.events[index - 1]))
                }
                _ => None,
            };
        }
        if let Some(id) = only {
            return self.push_bodies(id);
        }
        while let Some(knock) = self.cache.knocks.pop() {
            self.apply_knockback(knock);
        }
        for index in 0..self.characters.slot_count() as u32 {
            let slot = self.characters.at_index(index);
            let may_push = |it: &CharacterNode| !it.rider.contacts.is_empty() || matches!(it.own.mode, Mode::Grab(_));
            if let Some((id, _)) = slot.filter(|(_, it)| may_push(it) && it.own.enabled && it.own.is_stepped()) {
                self.push_bodies(id);
            }
        }
    }

    /// Gives a rider what is left of a blow after its own move, in which the body may already have pushed it.
    fn apply_knockback(&mut self, Knockback { who, direction, speed, was_grounded }: Knockback) -> Option<()> {
        let rider = match who {
            Who::Character(id) => &mut self.characters.get_mut(id).filter(|node| node.own.is_stepped())?.rider,
            Who::Crate(id) => &mut self.crates.get_mut(id).filter(|node| !node.remote)?.rider,
            Who::Body(_) => return None,
        };
        let shortfall = speed - rider.world_velocity(self.scene.stage).dot(direction);
        // In the air its own move has left it with the body's mean speed in the tick, which may be too much.
        let is_due = if was_grounded { shortfall > 0.0 } else { rider.ground.is_none() };
        if is_due {
            let gained = self.scene.stage.frames[rider.frame].pose.inverse_vector(direction) * shortfall;
            rider.velocity += if rider.ground.is_some() { level(gained, rider.now.up) } else { gained };
            rider.resting = false;
            if let Who::Crate(id) = who {
                // Its frame has only its mean motion in the tick.
                let node = &self.crates[id];
                self.scene.stage.frames[node.frame].twist.linear = node.rider.world_velocity(self.scene.stage);
            }
        }
        Some(())
    }

    /// A body that carries a rider has the rider's mass. So one that it takes on shares the momentum of the two, as in
    /// a collision: a ship hardly notices, and a bottle that is stepped on stops.
    fn board_body(&mut self, who: Object, from: FrameId, has_landed: bool) -> Option<()> {
        let (rider, mass) = self.rider_mut(who)?;
        let (frame, arrival, Place { position, up, .. }) = (rider.frame, std::mem::take(&mut rider.arrival), rider.now);
        let (ground, frames) = (rider.ground, &self.scene.stage.frames);
        let body = self.bodies.carriers(frames, frame).next().filter(|_| arrival != DVec3::ZERO)?;
        // The rider went by the frame's mean motion in the tick, which the body may no longer have.
        let (axes, mean) =
            (frames[frame].pose.inverse(), frames[frame].twist.shifted(frames[frame].pose.vector(position)));
        let present = self.read().motion_in_world(frame, position, Twist::default());
        let lag = axes.vector(mean.linear - present.linear);
        let (arrival, spin) = (arrival + lag, axes.vector(frames.nodes.get(from)?.twist.angular - present.angular));
        let point = ground.map_or(position, |ground| ground.point);
        let mut arrival = arrival + spin.cross(point - position);
        if let Some(ground) = ground.filter(|_| has_landed) {
            arrival = arrival.reject_from_normalized(ground.normal);
        }
        let (pose, own) = (pose_within(frames, frame, body, Moment::END), self.read().mass_of(body));
        let (point, impulse) = (pose.point(point), pose.vector(arrival) * mass);
        let lump = Mass::lump(mass, point, LOAD_RADIUS);
        let (laden, moment) = (own + lump, lump.inertia() * pose.vector(spin));
        let angular = laden.inertia().inverse() * (moment + (point - laden.centre).cross(impulse));
        let change = Twist { linear: impulse / laden.amount, angular }.shifted(-laden.centre);

        // One that hardly notices takes it in its next tick, when all else that it carries is weighed too.
        let (axes, node) = (frames[body].relative, self.bodies.of(body));
        if node.remote || node.rest.is_asleep() || own.amount > DECK_RATIO * mass {
            node.impulse.add_at(impulse, point);
            node.impulse.moment += moment;
            return Some(());
        }
        node.velocity = node.velocity + change.rotated(axes);
        self.scene.stage.frames[body].twist = self.read().twist_of(body);
        let (rider, _) = self.rider_mut(who)?;
        let gained = pose.inverse_vector(change.at(pose.point(position))) - lag;
        rider.velocity -= if rider.ground.is_some() { level(gained, up) } else { gained };
        Some(())
    }

    fn land_on_body(&mut self, who: Object, speed: f64) -> Option<()> {
        let state = self.read();
        let (rider, mass, layers) = match who {
            Object::Character(id) => {
                state.characters.get(id).map(|it| (&it.rider, it.own.settings.mass, it.own.settings.layers))?
            }
            Object::Crate(id) => state.crates.get(id).map(|it| (&it.rider, it.mass, it.layers))?,
            _ => return None,
        };
        let (frames, ground) = (&state.stage.frames, rider.ground?);
        let body = state.bodies.carriers(frames, rider.frame).next()?;
        // Its jump and the body's own gravity had no reaction on the body, so an impulse on landing would propel a ship.
        let spot = Location { frame: rider.frame, point: rider.now.position, moment: Moment::END, layers };
        let source = self.scene.view().gravity_at(&spot, DVec3::ZERO, rider.held_field).source;
        if rider.is_passenger_of(body, source, state.stage) {
            return None;
        }
        // Cargo passes the blow on to its carrier, which the rider has never left.
        let (impulse, carrier) = (ground.normal * (-mass * speed), self.carrier_of_body(body));
        let frame = rider.frame;
        for (id, impulse) in [(body, impulse)].into_iter().chain(carrier.map(|carrier| (carrier, -impulse))) {
            let pose = pose_within(&self.scene.stage.frames, frame, id, Moment::END);
            self.bodies.of(id).impulse.add_at(pose.vector(impulse), pose.point(ground.point));
        }
        Some(())
    }

    fn carrier_of_body(&self, body: FrameId) -> Option<FrameId> {
        self.bodies.carriers(&self.scene.stage.frames, body).nth(1)
    }

    /// A character presses on each body in its way, or in that of the crate that it holds.
    fn push_bodies(&mut self, id: CharacterId) {
        let CharacterNode { rider, own } = &self.characters[id];
        let (place, frames) = (&rider.now, &self.scene.stage.frames);
        let (pose, strength) = (&frames[rider.frame].span.to, own.settings.push_force);
        let wish = match rider.ground {
            Some(_) => own.controls.level_wish(place, pose, place.up),
            None => own.controls.wish(place, own.pitch[1], pose),
        };
        let Mode::Grab(grip) = &own.mode else {
            return self.lean_on_bodies(Who::Character(id), wish * own.settings.walk_speed, strength);
        };
        let Some(held) = self.crates.get(grip.held) else { return };
        let facing = place.levelled(grip.facing);
        let wanted = facing * (wish.dot(facing) * own.settings.top_grab_speed(held.mass));
        let (held, turn) = (grip.held, frames.pose_in(rider.frame, held.rider.frame, Moment::END));
        self.lean_on_bodies(Who::Character(id), wanted, strength);
        self.lean_on_bodies(Who::Crate(held), turn.vector(wanted), strength);
    }

    /// Presses until each body yields at the `wanted` velocity, in the pusher's frame, or with all of `strength` newtons.
    fn lean_on_bodies(&mut self, who: Who, wanted: DVec3, strength: f64) {
        let mut pushed = None;
        for index in 0..who.rider(&self.read()).map_or(0, |rider| rider.contacts.len()) {
            let Some(rider) = who.rider(&self.read()) else { return };
            let (contact, frames) = (rider.contacts[index], &self.scene.stage.frames);
            let solid = matches!(contact.object, Object::Solid(_)) && frames.nodes.get(contact.frame).is_some();
            let body = solid.then(|| self.bodies.carriers(frames, contact.frame).next()).flatten();
            let Some(body) = body.filter(|&body| pushed != Some(body) && !frames.is_within(rider.frame, body)) else {
                continue;
            };
            let into = match rider.ground {
                Some(_) => level(-contact.normal, rider.now.up).normalize_or_zero(),
                None => -contact.normal,
            };
            let in_body = pose_within(frames, rider.frame, body, Moment::END);
            let (point, direction, mass) =
                (in_body.point(contact.point), in_body.vector(into), self.read().mass_of(body));
            let velocity = self.read().twist_of(body).at(frames[body].pose.vector(point))
                - frames[rider.frame].velocity_at(contact.point);
            let yielding = velocity.dot(frames[rider.frame].span.to.vector(into));
            let shortfall = wanted.dot(into) - yielding.max(0.0);
            if shortfall > 0.0 && yielding > -ADVANCING && mass.amount > 0.0 {
                let needed = mass.felt_at(point, direction) * shortfall * self.scene.stage.tick_rate;
                self.push_body(body, rider.frame, into * needed.min(strength), contact.point);
                pushed = Some(body);
            }
        }
    }

    /// Puts a force on a body at a point, both given in the pusher's frame, and its reaction on what carries that.
    fn push_body(&mut self, body: FrameId, frame: FrameId, force: DVec3, point: DVec3) {
        let frames = &self.scene.stage.frames;
        let deck = self.bodies.carriers(frames, frame).next();
        let is_cargo = deck.is_some() && deck == self.carrier_of_body(body);
        let pose = pose_within(frames, frame, body, Moment::END);
        let node = self.bodies.of(body);
        let wrench = if is_cargo { &mut node.push } else { &mut node.force };
        wrench.add_at(pose.vector(force), pose.point(point));
        if let Some(deck) = deck.filter(|_| !is_cargo) {
            let pose = pose_within(frames, frame, deck, Moment::END);
            self.bodies.of(deck).force.add_at(pose.vector(-force), pose.point(point));
        }
    }
}
