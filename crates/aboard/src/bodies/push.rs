//! What characters and crates do to bodies by their own moves: they push them, and land on them.

use glam::DVec3;

use super::member::Who;
use super::space::pose_within;
use crate::character::CharacterNode;
use crate::frame::Moment;
use crate::movement::level;
use crate::zone::Spot;
use crate::{CharacterId, Event, FrameId, Object, World};

/// Metres a second. Against a body that comes on faster than this, a character braces and cannot push besides.
const ADVANCING: f64 = 0.02;

/// A blow from a body to a character or a crate in the air.
#[derive(Clone, Copy)]
pub(super) struct Knock {
    pub who: Who,
    /// In the world: the unit vector along the blow, and the metres a second along it that it leaves.
    pub direction: DVec3,
    pub speed: f64,
}

impl World {
    /// Passes on to bodies, for their next tick, the pushes of one character or of all that the world steps, and the
    /// landings among the events from `first_event` on.
    pub(crate) fn press_on_bodies(&mut self, only: Option<CharacterId>, first_event: usize) {
        if self.state.bodies.nodes.is_empty() {
            return;
        }
        for index in first_event..self.events.len() {
            if let Event::Landed { who, speed, .. } = self.events[index] {
                self.land_on_body(who, speed);
            }
        }
        if let Some(id) = only {
            return self.push_bodies(id);
        }
        while let Some(knock) = self.cache.bodies.knocks.pop() {
            self.take_knock(knock);
        }
        for index in 0..self.state.characters.slot_count() as u32 {
            let slot = self.state.characters.at_index(index);
            if let Some((id, _)) = slot.filter(|(_, it)| !it.rider.contacts.is_empty() && it.own.enabled && !it.own.puppet) {
                self.push_bodies(id);
            }
        }
    }

    /// Gives a rider what is left of a blow after its own move, in which the body may already have pushed it.
    fn take_knock(&mut self, Knock { who, direction, speed }: Knock) -> Option<()> {
        let state = &mut self.state;
        let rider = match who {
            Who::Character(id) => &mut state.characters.get_mut(id).filter(|node| !node.own.puppet)?.rider,
            Who::Crate(id) => &mut state.crates.get_mut(id).filter(|node| !node.puppet)?.rider,
            Who::Body(_) => return None,
        };
        let shortfall = speed - rider.world_velocity(&state.stage).dot(direction);
        if rider.ground.is_none() && shortfall > 0.0 {
            rider.velocity += state.stage.frames[rider.frame].pose.inverse_vector(direction) * shortfall;
        }
        Some(())
    }

    fn land_on_body(&mut self, who: Object, speed: f64) -> Option<()> {
        let state = &self.state;
        let (rider, mass, layers) = match who {
            Object::Character(id) => state.characters.get(id).map(|it| (&it.rider, it.own.settings.mass, it.own.settings.layers))?,
            Object::Crate(id) => state.crates.get(id).map(|it| (&it.rider, it.mass, it.layers))?,
            _ => return None,
        };
        let (frames, ground) = (&state.stage.frames, rider.ground?);
        let body = state.bodies.carriers(frames, rider.frame).next()?;
        // Nothing pushed back when it jumped or while the body's own field pulled it, so landing would drive a ship.
        let spot = Spot { frame: rider.frame, point: rider.now.position, moment: Moment::END, layers };
        let source = self.scene().pull_at(&spot, DVec3::ZERO, rider.held_field).source;
        let interior = rider.interior.and_then(|id| state.stage.volumes.get(id)).map(|it| it.volume.placement.frame);
        if interior.into_iter().chain([source]).any(|frame| frames.is_within(frame, body)) {
            return None;
        }
        let pose = pose_within(frames, rider.frame, body, Moment::END);
        let (impulse, point) = (pose.vector(ground.normal) * (-mass * speed), pose.point(ground.point));
        let (is_cargo, tick_rate) = (self.carrier_of_body(body).is_some(), self.tick_rate());
        let node = self.state.bodies.of(body);
        if is_cargo {
            node.push.add_at(impulse * tick_rate, point);
        } else {
            node.impulse.add_at(impulse, point);
        }
        Some(())
    }

    fn carrier_of_body(&self, body: FrameId) -> Option<FrameId> {
        self.state.bodies.carriers(&self.state.stage.frames, body).nth(1)
    }

    /// A character presses on each body in its way until that yields as fast as it wants to go, or it has no more
    /// strength.
    fn push_bodies(&mut self, id: CharacterId) {
        let mut pushed = None;
        for index in 0..self.state.characters[id].rider.contacts.len() {
            let (CharacterNode { rider, own }, frames) = (&self.state.characters[id], &self.state.stage.frames);
            let (contact, place) = (rider.contacts[index], &rider.now);
            let solid = matches!(contact.object, Object::Solid(_)) && frames.nodes.get(contact.frame).is_some();
            let body = solid.then(|| self.state.bodies.carriers(frames, contact.frame).next()).flatten();
            let Some(body) = body.filter(|&body| pushed != Some(body) && !frames.is_within(rider.frame, body)) else {
                continue;
            };
            let Ok(view) = self.body(body) else { continue };
            let pose = &frames[rider.frame].span.to;
            let (into, wish) = match rider.ground {
                Some(_) => (
                    level(-contact.normal, place.up).normalize_or_zero(),
                    own.controls.level_wish(place, pose, place.up),
                ),
                None => (-contact.normal, own.controls.wish(place, own.pitch[1], pose)),
            };
            let in_body = pose_within(frames, rider.frame, body, Moment::END);
            let (point, direction, mass) = (in_body.point(contact.point), in_body.vector(into), view.own_mass());
            let velocity = view.twist().at(frames[body].pose.vector(point)) - frames[rider.frame].velocity_at(contact.point);
            let yielding = velocity.dot(pose.vector(into));
            let shortfall = wish.dot(into) * own.settings.walk_speed - yielding.max(0.0);
            if shortfall > 0.0 && yielding > -ADVANCING && mass.amount > 0.0 {
                let needed = mass.felt_at(point, direction) * shortfall * self.tick_rate();
                self.push_body(body, rider.frame, into * needed.min(own.settings.push_force), contact.point);
                pushed = Some(body);
            }
        }
    }

    /// Puts a force on a body at a point, both given in the pusher's frame, and its reaction on what carries that.
    fn push_body(&mut self, body: FrameId, frame: FrameId, force: DVec3, point: DVec3) {
        let frames = &self.state.stage.frames;
        let deck = self.state.bodies.carriers(frames, frame).next();
        let is_cargo = deck.is_some() && deck == self.carrier_of_body(body);
        let pose = pose_within(frames, frame, body, Moment::END);
        let node = self.state.bodies.of(body);
        let wrench = if is_cargo { &mut node.push } else { &mut node.force };
        wrench.add_at(pose.vector(force), pose.point(point));
        if let Some(deck) = deck.filter(|_| !is_cargo) {
            let pose = pose_within(frames, frame, deck, Moment::END);
            self.state.bodies.of(deck).force.add_at(pose.vector(-force), pose.point(point));
        }
    }
}
