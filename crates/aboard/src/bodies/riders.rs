//! What characters and crates do to bodies: they weigh on them, land on them, push them and stand in their way.

use glam::DVec3;

use super::mass::Mass;
use super::space::pose_within;
use super::tick::Members;
use crate::character::{CharacterNode, Mode};
use crate::collision::{Aabb, Bounds, Primitive};
use crate::frame::Moment;
use crate::movement::{Rider, level};
use crate::world::WorldState;
use crate::{CharacterId, Event, FrameId, Layers, Object, World};

/// Metres: the radius of gyration of a load. As a mere point, a heavy one would leave a light body spinning freely.
const LOAD_RADIUS: f64 = 0.3;

/// A character as bodies meet it, in its frame's coordinates.
pub(super) struct Bystander {
    pub id: CharacterId,
    pub frame: FrameId,
    pub capsule: Primitive,
    pub mass: f64,
    pub layers: Layers,
    pub mask: Layers,
    pub crushed: bool,
    /// Its up, if it is on the ground.
    pub stands: Option<DVec3>,
    /// In the world, as the tick starts.
    bounds: Aabb,
    /// The greatest x that it or any before it in the list reaches.
    farthest: f64,
}

impl Bystander {
    /// Lists them along the world's x.
    pub fn gather(state: &WorldState, list: &mut Vec<Self>) {
        let afoot = state.characters.iter().filter(|(_, it)| it.own.enabled && !matches!(it.own.mode, Mode::Pilot(_)));
        list.extend(afoot.map(|(id, CharacterNode { rider, own })| {
            let (place, settings) = (&rider.now, &own.settings);
            let axis = place.up * (2.0 * own.form().rise());
            let capsule = Primitive::Round { start: place.position, axis, radius: settings.radius };
            Self {
                id,
                frame: rider.frame,
                bounds: capsule.bounds().placed(&state.stage.frames[rider.frame].span.from),
                capsule,
                mass: settings.mass,
                layers: settings.layers,
                mask: settings.mask,
                crushed: rider.crushed,
                stands: rider.ground.map(|_| place.up),
                farthest: 0.0,
            }
        }));
        list.sort_unstable_by(|a, b| a.bounds.mins.x.total_cmp(&b.bounds.mins.x).then(a.id.cmp(&b.id)));
        list.iter_mut().fold(f64::MIN, |farthest, it| {
            it.farthest = farthest.max(it.bounds.maxs.x);
            it.farthest
        });
    }

    pub fn near<'a>(list: &'a [Self], region: &'a Aabb) -> impl Iterator<Item = &'a Self> {
        let from_first = list[list.partition_point(|it| it.farthest < region.mins.x)..].iter();
        from_first.take_while(|it| it.bounds.mins.x <= region.maxs.x).filter(|it| it.bounds.overlaps(region))
    }
}

impl Members {
    /// Adds what stands, sits or lies on each body to its mass. A weight given as a force would fling a light body
    /// away, but as mass it can only make it fall.
    pub fn take_on_loads(&mut self, state: &WorldState) {
        for (_, CharacterNode { rider, own }) in state.characters.iter().filter(|(_, node)| node.own.enabled) {
            let seated = matches!(own.mode, Mode::Pilot(_)).then_some(rider.now.position);
            if let Some(point) = seated.or(rider.ground.map(|ground| ground.point)) {
                self.load(state, rider.frame, point, own.settings.mass);
            }
        }
        for (_, node) in state.crates.iter().filter(|(_, node)| node.rider.ground.is_some()) {
            let place = &node.rider.now;
            self.load(state, node.rider.frame, place.position - place.up * (node.size.y / 2.0), node.mass);
        }
        for index in 0..self.len() {
            let cargo = &self[index];
            if state.bodies.nodes.get(&cargo.id).is_some_and(|node| node.landed) {
                self.load(state, cargo.space, cargo.start.point(cargo.build.volume.centre), cargo.own_mass());
            }
        }
    }

    fn load(&mut self, state: &WorldState, frame: FrameId, point: DVec3, mass: f64) {
        for carrier in state.bodies.carriers(&state.stage.frames, frame) {
            if let Some(index) = self.find(carrier) {
                let point = pose_within(&state.stage.frames, frame, carrier, Moment::START).point(point);
                self[index].mass = self[index].mass + Mass::lump(mass, point, LOAD_RADIUS);
            }
        }
    }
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
        for index in 0..self.state.characters.slot_count() as u32 {
            if let Some((id, _)) =
                self.state.characters.at_index(index).filter(|(_, it)| it.own.enabled && !it.own.puppet)
            {
                self.push_bodies(id);
            }
        }
    }

    fn land_on_body(&mut self, who: Object, speed: f64) -> Option<()> {
        let state = &self.state;
        let (rider, mass): (&Rider, f64) = match who {
            Object::Character(id) => state.characters.get(id).map(|node| (&node.rider, node.own.settings.mass))?,
            Object::Crate(id) => state.crates.get(id).map(|node| (&node.rider, node.mass))?,
            _ => return None,
        };
        let (frames, ground) = (&state.stage.frames, rider.ground?);
        let body = state.bodies.carriers(frames, rider.frame).next()?;
        // Inside, nothing pushed back when it jumped, so landing would drive a ship along.
        if rider
            .interior
            .and_then(|id| state.stage.volumes.get(id))
            .is_some_and(|it| frames.is_within(it.volume.placement.frame, body))
        {
            return None;
        }
        let pose = pose_within(frames, rider.frame, body, Moment::END);
        self.state
            .bodies
            .of(body)
            .impulse
            .add_at(pose.vector(ground.normal) * (-mass * speed), pose.point(ground.point));
        Some(())
    }

    /// A character presses on each body in its way until that yields as fast as it wants to go, or it has no more
    /// strength. Standing still, it braces in the same way.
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
            let yielding =
                view.twist().at(frames[body].pose.vector(point)) - frames[rider.frame].velocity_at(contact.point);
            let shortfall = wish.dot(into).max(0.0) * own.settings.walk_speed - yielding.dot(pose.vector(into));
            if shortfall > 0.0 && mass.amount > 0.0 {
                let force =
                    (mass.felt_at(point, direction) * shortfall * self.tick_rate()).min(own.settings.push_force);
                self.state.bodies.of(body).force.add_at(direction * force, point);
                pushed = Some(body);
            }
        }
    }
}
