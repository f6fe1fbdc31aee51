//! How carrying begins and ends. Online only the host decides that, and every peer moves the load.

use glam::DVec3;

use super::World;
use crate::character::{Aim, CharacterNode};
use crate::kinematic::Pull;
use crate::props::Handling;
use crate::space::check;
use crate::space::frame::{Carry, Drive, Twist};
use crate::{
    CharacterId, CharacterMut, CharacterRef, DropReason, Error, Event, FrameId, Hit, Object, Pose, Shape, Space, State,
};

/// The cosine, about 110 degrees, past which a load is behind a character's back.
const BEHIND: f64 = -0.35;
/// The share of `carry_mass` up to which a load is thrown at the full speed. A heavier one gets the same energy.
const LIGHT: f64 = 0.25;

fn has_free_hands(node: &CharacterNode) -> bool {
    node.own.enabled && !matches!(node.state(), State::Pilot | State::Climb | State::Mantle | State::Grab | State::Swim)
}

impl World {
    /// Returns the bodies that are to be let go. Bodies have had their move, so those are carried through the rest of the tick.
    pub(super) fn act_on_carry_buttons(&mut self) -> Vec<(FrameId, DropReason)> {
        let mut bodies = Vec::new();
        self.for_each_porter(|world, id| match world.load_to_let_go(id) {
            Some((load, reason)) if world.state.stage.frames[load].is_dynamic() => bodies.push((load, reason)),
            other => world.let_go(other),
        });
        bodies
    }

    pub(super) fn let_go(&mut self, loads: impl IntoIterator<Item = (FrameId, DropReason)>) {
        for (load, reason) in loads {
            let event = self.drop_load(load, reason);
            self.events.extend(event);
        }
    }

    /// Once all have moved, so that a load in one frame and a character in another are seen at the same moment. In order of id, which
    /// settles who gets what two reach for at once.
    pub(super) fn pick_up_loads(&mut self) {
        self.for_each_porter(Self::pick_up_in_reach);
    }

    #[inline]
    fn for_each_porter(&mut self, mut act: impl FnMut(&mut Self, CharacterId)) {
        if self.state.crates.is_empty() && self.state.bodies.nodes.is_empty() {
            return;
        }
        for index in 0..self.state.characters.slot_count() as u32 {
            if let Some((id, _)) = self.state.characters.at_index(index).filter(|(_, node)| !node.own.manual) {
                act(self, id);
            }
        }
    }

    #[inline]
    pub(super) fn load_to_let_go(&mut self, id: CharacterId) -> Option<(FrameId, DropReason)> {
        let node = &self.state.characters[id];
        let (controls, held) = (&node.own.controls, self.state.stage.frames.load_of(id));
        if !(controls.input.carry || controls.has_carried || controls.throw_pressed || held.is_some()) {
            return None;
        }
        let had_a_load = held.is_some();
        let released = held.filter(|_| self.decides_for(id)).and_then(|(load, carry)| match controls.throw_pressed {
            true => Some((load, DropReason::Thrown)),
            false => (!carry.is_given && !controls.input.carry).then_some((load, DropReason::LetGo)),
        });
        let controls = &mut self.state.characters[id].own.controls;
        controls.throw_pressed = false;
        controls.has_carried = controls.input.carry && (controls.has_carried || had_a_load);
        released
    }

    #[inline]
    pub(super) fn pick_up_in_reach(&mut self, id: CharacterId) {
        let node = &self.state.characters[id];
        let is_reaching = node.own.controls.input.carry && !node.own.controls.has_carried && has_free_hands(node);
        if is_reaching
            && self.decides_for(id)
            && self.state.stage.frames.load_of(id).is_none()
            && let Some(load) = self.load_in_reach(id)
        {
            let event = self.pick_up(id, load, false);
            self.events.push(event);
            self.state.characters[id].own.controls.has_carried = true;
        }
    }

    /// In a game that never turns a character's eyes, those say nothing. It is turned the way of its camera, or else of its body.
    #[cold]
    pub(super) fn aim_throw(&mut self, id: CharacterId) {
        let (node, frames) = (&self.state.characters[id], &self.state.stage.frames);
        let (controls, place) = (&node.own.controls, &node.rider.now);
        if controls.uses_its_eyes || frames.load_of(id).is_none() {
            return;
        }
        let direction = match controls.input.space {
            Space::Camera(camera) => frames[node.rider.frame].pose.inverse_vector(camera * DVec3::NEG_Z),
            _ => place.heading,
        };
        let aim = Aim { direction, pitch: node.own.pitch[1] };
        CharacterMut { world: self, id }.aim(aim);
    }

    fn decides_for(&self, character: CharacterId) -> bool {
        !self.state.characters.is_mirror() || self.is_local(character)
    }

    /// Once the characters have moved.
    pub(super) fn carry_loads(&mut self) {
        let mut place = 0;
        while let Some(&(_, load)) = self.state.stage.frames.loads().get(place) {
            self.carry_load(load);
            place += usize::from(self.state.stage.frames[load].carry.is_some());
        }
    }

    pub(crate) fn carry_load(&mut self, load: FrameId) {
        let (state, frames) = (&self.state, &self.state.stage.frames);
        let Some(carry) = frames[load].carry.as_deref() else { return };
        let carrier = state.characters.get(carry.by).filter(|node| !frames.is_within(node.rider.frame, load));
        let (mask, mass) = match frames[load].drive {
            Drive::Crate(id) => (Some(state.crates[id].mask), state.crates[id].mass),
            Drive::Body => (state.bodies.mask(load), self.read_dynamics().kilograms_of(load)),
            _ => (None, 0.0),
        };
        let decides = self.decides_for(carry.by);
        // Until it is dropped, nothing else moves it with a carrier who has begun to swim or to climb.
        let is_busy = !carrier.is_some_and(has_free_hands);
        let is_interrupted = || {
            !carrier.is_some_and(|node| node.own.enabled && node.state() != State::Pilot)
                || carry.teleports[1] != self.teleports_of(load)
                || self.is_joined(load)
        };
        let reason = match mask.filter(|_| carrier.is_some() && !(decides && is_interrupted())) {
            Some(mask) => {
                let from = frames[load].parent;
                self.state.stage.frames[load].carry.iter_mut().for_each(|carry| carry.mass = mass);
                let handling = self.props().carry_load(load, mask);
                let (who, to) = (self.known_as(load.into()), self.state.stage.frames[load].parent);
                self.events.extend((decides && from != to).then_some(Event::ChangedFrame { who, from, to }));
                let torn_away = (handling == Handling::TornAway).then_some(DropReason::TornAway);
                is_busy.then_some(DropReason::Interrupted).or(torn_away)
            }
            None => Some(DropReason::Interrupted),
        };
        let dropped = reason.filter(|_| decides).and_then(|reason| self.drop_load(load, reason));
        self.events.extend(dropped);
    }

    /// For frames that are about to be removed.
    pub(super) fn report_lost_loads(&mut self, is_doomed: impl Fn(FrameId) -> bool) {
        let lost =
            self.state.stage.frames.loads().iter().filter(|&&(by, load)| is_doomed(load) && self.decides_for(by));
        let event = |&(character, load): &(CharacterId, FrameId)| Event::Dropped {
            character,
            load: self.known_as(load.into()),
            reason: DropReason::Interrupted,
        };
        let events = Vec::from_iter(lost.map(event));
        self.state.pending_events.extend(events);
    }

    fn teleports_of(&self, load: FrameId) -> u32 {
        let node = &self.state.stage.frames[load];
        if let Drive::Crate(id) = node.drive { self.state.crates[id].rider.teleports } else { node.teleports }
    }

    fn is_joined(&self, load: FrameId) -> bool {
        let Self { state, .. } = self;
        let is_on_it = |end| state.stage.frames.is_within(end, load);
        state.stage.joints.iter().any(|(_, node)| is_on_it(node.joint.a) != is_on_it(node.joint.b))
    }

    /// The kilograms of a crate or a body that a character may take, or why it may not.
    fn weigh_load(&self, character: CharacterId, load: FrameId) -> Result<f64, Error> {
        let (state, frames) = (&self.state, &self.state.stage.frames);
        let refuse = |found: &str, wanted: &str| Err(Error::invalid("load", found, wanted));
        let (mass, is_pushed) = match frames[load].drive {
            Drive::Crate(id) => (state.crates[id].mass, state.crates[id].holder.is_some()),
            Drive::Body => (self.read_dynamics().kilograms_of(load), false),
            _ => return refuse("no crate or body", "one of those"),
        };
        let is_ridden = || {
            frames.subtree(load).into_iter().skip(1).any(|id| frames[id].is_simulated())
                || state
                    .characters
                    .iter()
                    .any(|(_, node)| frames.is_within(node.rider.frame, load) && node.rider.ground.is_some())
                || frames.is_within(state.characters[character].rider.frame, load)
        };
        match () {
            () if is_pushed || frames.is_in_hand(load) => refuse("held already", "free"),
            () if self.is_joined(load) => refuse("on a joint", "free"),
            () if is_ridden() => refuse("under someone or something", "free"),
            () => Ok(mass),
        }
    }

    fn load_in_reach(&self, id: CharacterId) -> Option<FrameId> {
        let (node, frames) = (&self.state.characters[id], &self.state.stage.frames);
        let (settings, feet) = (&node.own.settings, frames[node.rider.frame].pose * node.feet(&node.rider.now));
        let half = node.own.form().half_height();
        let (centre, reach) = (feet * Pose::at(DVec3::Y * half), settings.grab_reach);
        let query =
            self.query().mask(settings.mask).without_attachments().only(&|it| !matches!(it, Object::Character(_)));
        let near = query.overlap(&Shape::capsule(node.own.size().radius + reach, 2.0 * (half + reach)), centre).ok()?;
        let is_in_sight = |hit: &Hit, load: FrameId| {
            let way = hit.point - centre.position;
            let is_behind = centre.inverse_vector(way).with_y(0.0).normalize_or_zero().dot(DVec3::NEG_Z) < BEHIND;
            let between = query.clone().solids_only().ignoring(load).ray(centre.position, way, way.length() - 0.02);
            !is_behind && !matches!(between, Ok(Some(_)))
        };
        let loads =
            near.iter().filter_map(|hit| Some((hit, frames.lineage(hit.frame).find(|&id| frames[id].is_simulated())?)));
        let is_light = |load| self.weigh_load(id, load).is_ok_and(|mass| mass <= settings.carry_mass * (1.0 + 1e-9));
        let is_own = |load: FrameId| self.is_local(load) == self.is_local(id);
        let fit = loads.filter(|&(hit, load)| {
            !frames.is_within(node.rider.frame, load) && is_own(load) && is_light(load) && is_in_sight(hit, load)
        });
        // The deepest in its reach is the nearest.
        fit.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance)).map(|(_, load)| load)
    }

    fn pick_up(&mut self, character: CharacterId, load: FrameId, is_given: bool) -> Event {
        let (node, frames) = (&self.state.characters[character], &self.state.stage.frames);
        let in_frame = match frames[load].parent == node.rider.frame {
            true => frames[load].relative,
            false => frames[load].pose.relative_to(frames[node.rider.frame].pose),
        };
        let offset = in_frame.relative_to(node.feet(&node.rider.now));
        let mass = self.weigh_load(character, load).unwrap_or_default();
        // What is handed over comes at once, from however far: as after a teleport.
        let teleports = [node.rider.teleports.wrapping_sub(is_given.into()), self.teleports_of(load)];
        let position = if is_given { DVec3::Y * node.own.form().half_height() } else { offset.position };
        let carry = Carry {
            by: character,
            mass,
            is_given,
            hold: None,
            offsets: [Pose { position, ..offset }; 2],
            feet: node.feet(&node.rider.now),
            rotation: offset.rotation,
            teleports,
        };
        self.scene_mut().note_frame_changed(load);
        self.state.stage.frames.set_carry(load, Some(carry));
        self.state.bodies.set_motion(load, (Twist::default(), false));
        Event::PickedUp { character, load: self.known_as(load.into()) }
    }

    fn drop_load(&mut self, load: FrameId, reason: DropReason) -> Option<Event> {
        if reason == DropReason::LetGo {
            self.refresh_index();
            self.props().move_load_clear(load);
        }
        let carry = self.state.stage.frames.set_carry(load, None)?;
        let frames = &self.state.stage.frames;
        let (frame, position) = (frames[load].parent, frames[load].relative.position);
        let carrier = self.state.characters.get(carry.by).filter(|_| carry.teleports[1] == self.teleports_of(load));
        let velocity = carrier.filter(|node| node.rider.frame == frame).map_or(DVec3::ZERO, |node| {
            let thrown =
                if reason == DropReason::Thrown { throw(node, &frames[frame].pose, carry.mass) } else { DVec3::ZERO };
            (node.rider.relative_velocity() + thrown).clamp_length_max(check::MAX_SPEED)
        });
        if let Drive::Crate(id) = frames[load].drive {
            self.state.crates[id].rider.velocity = velocity;
            self.state.crates[id].rider.resting = false;
        } else {
            // The deck takes the recoil, or a throw at a bulkhead would drive the ship.
            let deck = frames.nearest_body(frame);
            let pull = deck.map(|body| {
                let pose = frames[frame].pose.relative_to(frames[body].pose);
                Pull { body, point: pose.point(position), impulse: pose.vector(velocity * -carry.mass) }
            });
            pull.into_iter().for_each(|pull| self.dynamics().take_pull(pull));
            self.state.bodies.set_motion(load, (Twist { linear: velocity, angular: DVec3::ZERO }, false));
        }
        self.state.stage.record_thing(load);
        Some(Event::Dropped { character: carry.by, load: self.known_as(load.into()), reason })
    }
}

/// Metres a second, in the axes of the thrower's frame, which has `pose`.
fn throw(node: &CharacterNode, pose: &Pose, mass: f64) -> DVec3 {
    let settings = &node.own.settings;
    let speed = settings.throw_speed * (LIGHT * settings.carry_mass / mass.max(f64::MIN_POSITIVE)).sqrt().min(1.0);
    Space::Look.to_frame(DVec3::NEG_Z, &node.rider.now, node.own.pitch[1], pose) * speed
}

impl CharacterRef<'_> {
    /// What it carries: a crate, or a body's frame.
    pub fn load(self) -> Option<Object> {
        self.world.state.stage.frames.load_of(self.id()).map(|(load, _)| self.world.known_as(load.into()))
    }
}

impl CharacterMut<'_> {
    /// Hands it a crate or a body, from anywhere and of any mass, in place of what it carries. It keeps that, with no button held,
    /// until it throws it, has it torn away or is told to [drop](Self::drop_load) it.
    ///
    /// # Errors
    /// [`Error::Stale`]; [`Error::Invalid`] if that is no crate or body, is held, joined or stood on, or if its hands are not free.
    #[doc(alias = "pick up", alias = "PhysicsHandle")]
    pub fn carry(&mut self, load: impl Into<Object>) -> Result<(), Error> {
        let (world, load) = (&*self.world, load.into());
        let frame = match world.user_id(load).map(|_| world.known_as(load))? {
            Object::Crate(id) => world.state.crates[id].frame,
            Object::Frame(id) => id,
            _ => FrameId::WORLD,
        };
        world.weigh_load(self.id, frame)?;
        if !has_free_hands(&world.state.characters[self.id]) || !world.decides_for(self.id) {
            return Err(Error::invalid(
                "character",
                "busy, disabled or a host's",
                "one of this world's with its hands free",
            ));
        }
        self.drop_load();
        let event = self.world.pick_up(self.id, frame, true);
        self.world.state.pending_events.push(event);
        Ok(())
    }

    /// Says where it holds its present load's origin and how that is turned, from its feet and with -Z ahead. With none, that is before
    /// its chest. A crate stays upright.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it carries nothing, or the pose is not finite or is more than 100 m away.
    pub fn set_hold(&mut self, hold: Option<Pose>) -> Result<(), Error> {
        let hold = hold.map(|pose| check::vector("hold", pose.position, 100.0).and(check::pose(pose))).transpose()?;
        let stage = &mut self.world.state.stage;
        let (load, _) = stage
            .frames
            .load_of(self.id)
            .ok_or_else(|| Error::invalid("load", "missing", "carried before it is placed"))?;
        stage.frames[load].carry.iter_mut().for_each(|carry| carry.hold = hold);
        stage.record_thing(load);
        Ok(())
    }

    /// Lets go of what it carries, if anything. That keeps the carrier's velocity.
    pub fn drop_load(&mut self) {
        let load = self
            .world
            .state
            .stage
            .frames
            .load_of(self.id)
            .map(|(load, _)| load)
            .filter(|_| self.world.decides_for(self.id));
        let event = load.and_then(|load| self.world.drop_load(load, DropReason::LetGo));
        self.world.state.pending_events.extend(event);
    }
}
