//! One rider's tick: on the ground or in the air, and then into whichever frame has it.

use glam::DVec3;

use super::footing::Bearer;
use super::rider::Carry;
use super::slide::Slide;
use super::stairs::Stairs;
use super::{Contacts, Filter, Footing, Form, Rider, SlideMode, Support, Sweep, WallResponse, Workspace, level};
use crate::space::check;
use crate::space::frame::Moment;
use crate::space::scene::Scene;
use crate::space::tolerances::{EDGE_MARGIN, EPSILON, PLACING_GAP, SLOP};
use crate::space::zone::{Gravity, Location};
use crate::{Event, FrameId, Layers, Object};

/// A body that outweighs a rider by this is a deck to it. A lighter one does not carry its jump: it would swing the
/// jumper round as it tumbles, and feel nothing of that.
pub(crate) const DECK_RATIO: f64 = 20.0;

/// What movement needs to know of a rider's settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoverConfig {
    pub who: Option<Object>,
    pub form: Form,
    /// Kilograms.
    pub mass: f64,
    /// The frame that it is, if the other solids of that collide as part of it.
    pub own_frame: Option<FrameId>,
    pub footing: Footing,
    pub filter: Filter,
    pub layers: Layers,
    pub carry_time: f64,
    /// Metres below its take-off at which it leaves its frame sooner than that.
    pub carry_drop: f64,
    pub gravity_scale: f64,
    /// Degrees a second.
    pub upright_speed: f64,
    /// Degrees.
    pub landing_angle: f64,
}

pub(crate) struct Ride<'a> {
    pub sweep: Sweep<'a>,
    pub rider: &'a mut Rider,
    pub config: MoverConfig,
    pub field: Gravity,
    pub dt: f64,
    /// Whether it is near enough to upright to stand.
    pub(super) may_stand: bool,
    /// Degrees that it may still turn toward upright in this tick.
    pub(super) turn_budget: f64,
    /// What a jumper must move by to follow only its frame's turn about up.
    pub(super) swing: DVec3,
    /// Its last tick met something that it cannot walk on, and so most likely will this one.
    was_at_a_wall: bool,
    /// The moving frame that it went with when it was crushed in this tick.
    pub(super) caught_by: Option<FrameId>,
}

impl<'a> Ride<'a> {
    #[inline(always)]
    pub fn new(scene: Scene<'a>, workspace: Workspace<'a>, rider: &'a mut Rider, config: MoverConfig) -> Self {
        let even = scene.summary(rider.frame).and_then(|summary| rider.uniform_gravity(summary, config.form.rise()));
        let (field, up) = even.unwrap_or_else(|| {
            let field = Self::gravity_on(&scene, rider, &config, Moment::START);
            (field, field.up().unwrap_or(rider.now.up))
        });
        let shape = (config.form.body(&rider.now), up, config.footing);
        let mut sweep = Sweep::new(scene, workspace, (rider.frame, config.filter), shape);
        sweep.mass = config.mass;
        if rider.ground.is_some() {
            sweep.braced_mass = config.mass;
        }
        if let Some(frame) = config.own_frame {
            sweep.hang_fixtures(frame);
        }
        let dt = 1.0 / scene.stage.tick_rate;
        Self {
            sweep,
            rider,
            config,
            field,
            dt,
            may_stand: true,
            turn_budget: config.upright_speed * dt,
            swing: DVec3::ZERO,
            was_at_a_wall: false,
            caught_by: None,
        }
    }

    #[inline]
    pub(super) fn gravity_on(scene: &Scene, rider: &Rider, config: &MoverConfig, moment: Moment) -> Gravity {
        let rise = rider.now.up * config.form.rise();
        let location = Location { frame: rider.frame, point: rider.now.position + rise, moment, layers: config.layers };
        scene.gravity_at(&location, -rise, rider.held_field)
    }

    /// The location that is `rise` metres along its up from its position.
    #[inline]
    pub fn location(&self, rise: f64, moment: Moment) -> Location {
        let point = self.rider.now.position + self.rider.now.up * rise;
        Location { frame: self.rider.frame, point, moment, layers: self.config.layers }
    }

    #[inline]
    pub fn gravity(&self) -> DVec3 {
        self.field.acceleration * self.config.gravity_scale
    }

    #[inline]
    pub fn is_weightless(&self) -> bool {
        self.field.is_weightless()
    }

    /// What its interior lets through of the frame's own acceleration.
    #[inline]
    pub fn lurch(&self) -> DVec3 {
        self.rider.interior.map_or(DVec3::ZERO, |id| self.sweep.scene.lurch_in(id, &self.location(0.0, Moment::END)))
    }

    /// How well its ground lets it start and stop.
    #[inline]
    pub fn grip(&self) -> f64 {
        let node = self.rider.ground.and_then(|ground| self.sweep.scene.stage.solids.nodes.get(ground.solid));
        node.map_or(1.0, |node| node.solid.grip)
    }

    #[inline]
    pub fn belt(&self) -> DVec3 {
        self.rider
            .ground
            .as_ref()
            .map_or(DVec3::ZERO, |ground| self.sweep.scene.stage.belt(ground.solid, self.rider.frame))
    }

    /// Whether a tick with no input would leave it exactly as it is.
    #[inline]
    pub fn stays_at_rest(&mut self) -> bool {
        self.rider.resting
            && !self.is_near_a_change()
            && !self.is_weightless()
            && self.is_upright()
            && self.lurch() == DVec3::ZERO
            && !self.sweep.is_approached(self.rider.now.position)
    }

    #[inline]
    fn is_near_a_change(&self) -> bool {
        let (scene, rider) = (self.sweep.scene, &self.rider);
        let reach = || {
            let bounds = self.sweep.scratch.fixtures.widen(&self.sweep.body.bounds);
            bounds.mins.abs().max(bounds.maxs.abs()).length()
        };
        scene.stage.has_changes() && scene.has_changed_near(rider.frame, rider.now.position, reach())
    }

    /// Turns it toward upright and, if the game put it or a solid here, finds it room and ground. For that it may take
    /// the form that `crouched` gives.
    #[inline]
    pub fn begin(&mut self, crouched: impl FnOnce() -> Option<Form>) {
        self.was_at_a_wall = self.rider.contacts.iter().any(|contact| !self.sweep.is_walkable(contact.normal));
        self.rider.contacts.clear();
        if self.rider.placed {
            self.start_with_ground_gravity();
            self.find_interior(Moment::START);
        }
        self.right_itself(Moment::START);
        if self.rider.placed || (!self.rider.crushed && self.is_near_a_change()) {
            self.find_room(crouched());
        }
        if self.rider.ground.is_some() && (!self.may_stand || self.is_weightless()) {
            self.leave_ground();
        }
    }

    /// Takes to the air with the velocity that it had on the ground.
    pub fn leave_ground(&mut self) {
        let belt = self.belt();
        let rider = &mut *self.rider;
        (rider.velocity, rider.drift) = (rider.relative_velocity() + belt, belt);
        rider.ground = None;
        rider.stairs = Stairs::default();
        self.take_off();
    }

    /// Its frame goes on carrying it from here, for a while.
    pub fn take_off(&mut self) {
        self.rider.carry = Some(Carry { take_off: self.rider.now.position, seconds: self.config.carry_time });
    }

    /// Starts its time with the frame again, if that still carries it.
    pub fn renew_carry(&mut self) {
        self.rider.carry.iter_mut().for_each(|carry| carry.seconds = self.config.carry_time);
    }

    /// Stands it on ground that is up to `depth` metres below, at the end of the tick.
    pub fn land_within(&mut self, depth: f64) {
        self.sweep.hold_at(Moment::END);
        if let Some((position, support)) = self
            .sweep
            .snap_to_ground(self.rider.now.position, depth)
            .filter(|_| self.may_stand && !self.is_weightless())
        {
            self.rider.now.position = position;
            self.land(support, -self.rider.velocity.dot(support.normal));
        }
    }

    /// Walks by the level `stride`, in metres, on top of what a conveyor adds. It may end in the air.
    #[inline]
    pub fn walk(&mut self, stride: DVec3, walls: WallResponse) {
        let Some(ground) = &self.rider.ground else { return };
        let stride = if walls == WallResponse::Slide { stride * self.rider.stairs.pace() } else { stride };
        let stride = stride + level(self.belt(), self.sweep.up) * self.dt;
        let (start, aim) = (self.rider.now.position, self.sweep.aim_of_walk(ground, walls, stride));
        let is_on_a_face = ground.is_on_a_face();
        self.sweep.ground_margin = if is_on_a_face { 0.0 } else { EDGE_MARGIN };
        let divisions = self.sweep.open_tick(start, aim);
        if divisions == 1
            && is_on_a_face
            && !self.was_at_a_wall
            && !self.rider.crushed
            && let Some(support) = self.sweep.cross_face(start, aim, ground)
        {
            self.rider.now.position = start + aim;
            self.rider.stairs.follow(ground, &support, self.sweep.up);
            self.rider.ground = Some(support);
        } else {
            self.walk_among_pieces(divisions, *ground, walls, (stride, aim));
        }
    }

    #[inline(never)]
    fn walk_among_pieces(
        &mut self,
        divisions: u32,
        ground: Support,
        walls: WallResponse,
        (stride, aim): (DVec3, DVec3),
    ) {
        let kept = self.rider.velocity * self.dt;
        let mut slide = Slide::new(self.rider.now.position, aim, kept, walls.mode(stride));
        slide.floor = Some(ground.surface);
        let support = self.sweep.walk(divisions, &mut slide, &ground, walls, self.rider.crushed);
        if !slide.crushers.is_empty() && self.stay_in_room(&slide) {
            return;
        }
        self.accept(&mut slide, kept);
        let Some(support) = support else { return self.leave_ground() };
        self.rider.stairs.follow(&ground, &support, self.sweep.up);
        self.rider.ground = Some(support);
    }

    /// Flies for a tick under `acceleration`, moved by `extra` metres besides. Returns the normal of a slope that it
    /// is sliding down.
    pub fn fly(&mut self, acceleration: DVec3, extra: DVec3, mode: SlideMode) -> Option<DVec3> {
        let (dt, start) = (self.dt, self.rider.velocity);
        let end = (start + acceleration * dt).clamp_length_max(check::MAX_SPEED);
        let aim = (start + end) * (dt / 2.0) + extra + self.swing;
        let mode = if mode == SlideMode::Falling && self.is_weightless() { SlideMode::Free } else { mode };
        let mut slide = Slide::new(self.rider.now.position, aim, end * dt, mode);
        self.sweep.advance(&mut slide, self.rider.crushed);
        self.rider.velocity = end;
        if !slide.crushers.is_empty() && self.stay_in_room(&slide) {
            return None;
        }
        self.accept(&mut slide, end * dt);
        if slide.other_frame_hit.is_some() {
            self.rider.carry = None;
        }
        if let Some(landing) = slide.landing.filter(|_| self.may_stand)
            && let Some((position, support)) =
                self.sweep.snap_to_ground(slide.position, PLACING_GAP + landing.run * self.config.footing.tan)
            && !self.is_tumbling(&support)
        {
            self.rider.now.position = position;
            self.land(support, landing.approach / dt + acceleration.dot(landing.normal) * dt * landing.left);
            return None;
        }
        slide.steep.map(|side| self.sweep.probe_ground(slide.position).crease.unwrap_or(side))
    }

    /// Moves it aside at the end of the tick, never into a solid. Returns what it met.
    pub fn shove(&mut self, by: DVec3) -> Contacts {
        let mode = if self.rider.ground.is_some() { SlideMode::Walking(by) } else { SlideMode::Free };
        let mut slide = Slide::new(self.rider.now.position, by, DVec3::ZERO, mode);
        self.sweep.slide_while_still(&mut slide);
        (self.rider.now.position, self.rider.resting) = (slide.position, false);
        // Other ground is left for the next tick to find, which also passes it to that ground's frame.
        if self.rider.ground.is_some()
            && let Some((position, support)) =
                self.sweep.snap_to_ground(slide.position, by.length() * self.config.footing.tan)
            && support.frame == self.rider.frame
        {
            (self.rider.now.position, self.rider.ground) = (position, Some(support));
        }
        slide.contacts
    }

    /// Whether frames would crush it in this tick if it stood still, and which.
    pub fn foresee_crush(&mut self) -> Option<(FrameId, FrameId)> {
        let aim = if self.rider.ground.is_some() { DVec3::ZERO } else { self.rider.velocity * self.dt };
        let mut slide = Slide::new(self.rider.now.position, aim, DVec3::ZERO, SlideMode::Free);
        self.sweep.advance(&mut slide, self.rider.crushed);
        // A rider that is pushed into a character may crush that one, who moves after it.
        let mut presses = false;
        self.sweep.characters_near(slide.position, -SLOP, |_, _, _| presses = true);
        let pushed = slide.other_frame_hit.filter(|_| presses).map(|by| (by, self.rider.frame));
        slide.crush.and_then(|crush| Some((crush.by, crush.against?))).or(pushed)
    }

    pub fn land(&mut self, support: Support, speed: f64) {
        self.rider.ground = Some(support);
        self.rider.velocity -= self.belt();
        if let Some(who) = self.config.who.filter(|_| !self.rider.placed) {
            self.sweep.scratch.events.push(Event::Landed { who, solid: support.solid, speed: speed.max(0.0) });
        }
    }

    #[inline]
    pub(super) fn accept(&mut self, slide: &mut Slide, kept: DVec3) {
        let rider = &mut *self.rider;
        rider.now.position = slide.position;
        if slide.kept != kept {
            rider.velocity = slide.kept / self.dt;
        }
        if !slide.contacts.is_empty() {
            rider.contacts = slide.contacts.take();
        }
        if let (Some(crush), Some(who), false) = (slide.crush, self.config.who, rider.crushed) {
            self.sweep.scratch.events.push(Event::Crushed { who, by: crush.by });
        }
        rider.crushed = slide.crush.is_some();
    }

    /// Ends the tick in the frame that has it: its ground's, else `holder` (the one that a move rides), else the one that
    /// still carries its jump, else its interior's, else the world.
    #[inline]
    pub fn finish(&mut self, holder: Option<FrameId>) {
        if self.field.curved {
            self.field = Self::gravity_on(&self.sweep.scene, self.rider, &self.config, Moment::END);
            self.sweep.up = self.field.up().unwrap_or(self.rider.now.up);
            self.right_itself(Moment::END);
        }
        self.take_ground_gravity();
        if self.rider.ground.as_ref().is_some_and(|ground| self.is_tumbling(ground)) {
            self.leave_ground();
        }
        self.find_interior(Moment::END);
        let ground = self.rider.ground.map(|on| on.frame);
        let frame = ground.or(self.caught_by).or(holder).unwrap_or_else(|| self.frame_in_the_air());
        if frame != self.rider.frame {
            self.enter(frame);
        }
        if self.caught_by.or(holder).is_some() {
            self.take_off();
        }
        let belt = self.belt();
        let rider = &mut *self.rider;
        if ground.is_some() {
            (rider.velocity, rider.drift, rider.carry) = (level(rider.velocity, self.sweep.up), DVec3::ZERO, None);
        }
        let still = rider.velocity == DVec3::ZERO && belt == DVec3::ZERO && rider.now == rider.before;
        // It never rests on a character, since nothing would wake it when that one walks away.
        rider.resting = still && rider.ground.is_some_and(|ground| ground.bearer == Bearer::Solids) && !rider.crushed;
        rider.placed = false;
    }

    #[inline]
    fn find_interior(&mut self, moment: Moment) {
        let scene = self.sweep.scene;
        let (frames, ground, own) =
            (&scene.stage.frames, self.rider.ground.map(|on| on.frame), self.config.filter.skip_frame);
        let may_capture = |frame| {
            ground.is_none_or(|ground| frames.is_within(ground, frame))
                && !own.is_some_and(|own| frames.is_within(frame, own))
        };
        self.rider.interior = scene.interior_at(&self.location(self.config.form.rise(), moment), may_capture);
    }

    fn frame_in_the_air(&mut self) -> FrameId {
        let (stage, rider) = (self.sweep.scene.stage, &mut *self.rider);
        let home = rider.interior.map_or(FrameId::WORLD, |id| stage.volumes[id].volume.placement.frame);
        rider.carry = rider.carry.map(|carry| Carry { seconds: carry.seconds - self.dt, ..carry }).filter(|carry| {
            let dropped = (carry.take_off - rider.now.position).dot(self.sweep.up) > self.config.carry_drop;
            let frame = &stage.frames[rider.frame];
            let is_deck = !frame.is_dynamic() || frame.dynamic.mass >= DECK_RATIO * self.config.mass;
            carry.seconds > EPSILON
                && !dropped
                && is_deck
                && rider.frame != home
                && stage.frames.is_within(rider.frame, home)
        });
        // A crushed rider cannot move, so it stays in its frame or the walls would leave it behind.
        let caught = rider.crushed && stage.frames.is_within(rider.frame, home);
        if rider.carry.is_some() || caught { rider.frame } else { home }
    }

    /// Passes to another frame at the end of the tick.
    #[cold]
    pub(super) fn enter(&mut self, to: FrameId) {
        self.enter_at(to, Moment::END);
    }

    /// The same at its start, so that its whole move is made there.
    #[cold]
    pub fn enter_before_moving(&mut self, to: FrameId) {
        let pose = self.sweep.scene.stage.frames.pose_in(self.rider.frame, to, Moment::START);
        self.field.acceleration = pose.vector(self.field.acceleration);
        self.swing = DVec3::ZERO;
        self.enter_at(to, Moment::START);
    }

    fn enter_at(&mut self, to: FrameId, moment: Moment) {
        let (from, frames) = (self.rider.frame, &self.sweep.scene.stage.frames);
        let pose = frames.pose_in(from, to, moment);
        self.sweep.up = pose.vector(self.sweep.up);
        // Momentum that it has already given to the body that it leaves must not be counted again.
        let paid = if frames.nearest_body(from).is_some() { self.rider.drift } else { DVec3::ZERO };
        self.rider.change_frame_at(to, frames, moment);
        self.rider.arrival = self.rider.drift - pose.vector(paid);
        self.sweep.set_frame(to);
        self.sweep.set_body(self.config.form.body(&self.rider.now));
        self.sweep.scratch.events.extend(self.config.who.map(|who| Event::ChangedFrame { who, from, to }));
    }
}
