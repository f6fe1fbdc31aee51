//! What acts on a body besides its contacts: gravity, the game, characters, engines and water.

use glam::DVec3;

use super::member::{Member, within_limits};
use super::node::{BodyNode, Wrench};
use super::roster::Context;
use super::ship::Flight;
use super::water::Hulls;
use crate::FrameId;
use crate::space::check;
use crate::space::frame::{Moment, Twist};
use crate::space::scene::Scene;
use crate::space::tolerances::bodies::MARGIN;
use crate::space::zone::Location;

/// So many frames on a body cost more to move than its forces do to work out.
const MUCH_CARGO: usize = 16;

/// A force and a torque about a member's centre, in the axes of its space.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Load {
    pub force: DVec3,
    pub torque: DVec3,
}

impl Load {
    pub fn add_at(&mut self, force: DVec3, arm: DVec3) {
        self.force += force;
        self.torque += arm.cross(force);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Forces {
    /// Metres a second squared: of the field, and of what an interior lets through of its frame's acceleration.
    pub gravity: DVec3,
    pub lurch: DVec3,
    /// The frame that the field is on.
    pub source: FrameId,
    /// What comes from outside its carrier: the game, engines and water.
    pub outer: Load,
    /// The push of those who ride the same carrier.
    pub inner: Load,
    /// The share of all that which moves it. The rest moves the water around it.
    pub response: f64,
    /// The frame of the water that it is in.
    pub water: Option<FrameId>,
    /// Its engines are running.
    pub burning: bool,
}

impl Default for Forces {
    fn default() -> Self {
        let (zero, none) = (DVec3::ZERO, Load::default());
        Self {
            gravity: zero,
            lurch: zero,
            source: FrameId::WORLD,
            outer: none,
            inner: none,
            response: 1.0,
            water: None,
            burning: false,
        }
    }
}

impl Forces {
    /// All that pulls on it in proportion to its mass.
    pub fn weight(&self) -> DVec3 {
        self.gravity + self.lurch
    }

    pub fn move_centre(&mut self, offset: DVec3) {
        for load in [&mut self.outer, &mut self.inner] {
            load.torque -= offset.cross(load.force);
        }
    }

    pub fn rotate(&mut self, rotate: impl Fn(DVec3) -> DVec3) {
        let Self { gravity, lurch, outer, inner, .. } = self;
        for vector in [gravity, lurch, &mut outer.force, &mut outer.torque, &mut inner.force, &mut inner.torque] {
            *vector = rotate(*vector);
        }
    }
}

/// What a body feels at a spot of its space: gravity with the frame of its field, and the lurch of its interior. The
/// field is read `ahead` of the spot.
pub(super) fn weight_at(scene: &Scene, body: FrameId, spot: &Location, ahead: DVec3) -> (DVec3, FrameId, DVec3) {
    let frames = &scene.stage.frames;
    let pull = scene.gravity_among(spot, ahead, None, |frame| !frames.is_within(frame, body));
    let carries = |frame| frames.is_within(spot.frame, frame);
    let interior = scene.index.has_felt_interior().then(|| scene.interior_at(spot, carries)).flatten();
    (pull.acceleration, pull.source, interior.map_or(DVec3::ZERO, |id| scene.lurch_in(id, spot)))
}

impl Member {
    /// The spot of its centre in its home, as the tick starts.
    pub fn spot(&self) -> Location {
        let point = self.start.point(self.mass.centre);
        Location { frame: self.home, point, moment: Moment::START, layers: self.outline.build.layers() }
    }

    fn load_of(&self, wrench: &Wrench) -> Load {
        if *wrench == Wrench::default() {
            return Load::default();
        }
        Load { force: self.start.vector(wrench.total()), torque: self.start.vector(wrench.about(self.mass.centre)) }
    }

    /// Gives a body the velocity that it sets out with.
    pub fn take_impulses(&mut self, node: &BodyNode) {
        let mut velocity = node.velocity.shifted(self.start.vector(self.mass.centre));
        let Load { force: impulse, torque: moment } = self.load_of(&node.impulse);
        velocity.linear += impulse * self.motion.inverse_mass;
        velocity.angular += self.motion.inverse_inertia * moment;
        self.motion.velocity = within_limits(velocity);
    }

    pub fn damp(&mut self, node: &BodyNode, dt: f64) {
        let fade = |rate: f64| if rate == 0.0 { 1.0 } else { libm::exp(-rate * dt) };
        self.motion.velocity.linear *= fade(node.settings.linear_damping);
        self.motion.velocity.angular *= fade(node.settings.angular_damping);
    }

    /// Reads a body's gravity. Its home has already moved, or is expected to.
    pub fn feel_weight(&mut self, cx: &Context, id: FrameId, node: &BodyNode) {
        // Reading the field half a tick ahead keeps an orbit from gaining energy.
        let ahead = self.motion.velocity.linear * (cx.dt / 2.0);
        let (gravity, source, lurch) = weight_at(&cx.scene, id, &self.spot(), ahead);
        self.forces.gravity = gravity * node.settings.gravity_scale;
        self.forces.source = source;
        self.forces.lurch = lurch;
    }

    /// Sums all that acts on a body, once the carriers are where they are expected to go.
    pub fn feel(&mut self, cx: &Context, hulls: &mut Hulls, id: FrameId) {
        let node = cx.node(id);
        if self.carrier.is_some() {
            self.feel_weight(cx, id, node);
        }
        self.forces.outer = self.load_of(&node.force);
        self.forces.inner = self.load_of(&node.push);
        if let Some(ship) = &node.settings.ship {
            let velocity = self.motion.velocity.rotated(self.start.inverse());
            let gravity = self.start.inverse_vector(self.forces.weight());
            let flight = Flight { mass: &self.mass, velocity, gravity, landed: node.landed, dt: cx.dt };
            let helm = cx.state.pilot_helm(id).or(node.helm);
            let (force, torque) = ship.burn(helm, &flight);
            self.forces.burning = force != DVec3::ZERO || torque != DVec3::ZERO;
            self.forces.outer.force += self.start.vector(force);
            self.forces.outer.torque += self.start.vector(torque);
            self.work_thrusters_and_fins(cx, ship, helm.unwrap_or_default());
        }
        self.float(cx, hulls, id, &node.settings);
        self.accelerate(cx.dt);
    }

    /// Guesses a body's outcome.
    pub fn expect(&mut self, cx: &Context, hulls: &mut Hulls) {
        let Some(id) = self.body() else { return };
        let (Twist { linear, angular }, carried) = (self.motion.velocity, cx.frames[id].children.len());
        let moved = Twist { linear: linear * cx.dt, angular: angular * cx.dt };
        if carried > MUCH_CARGO && self.carrier.is_none() && !cx.node(id).landed {
            // A right guess spares moving all that it carries a second time.
            self.feel(cx, hulls, id);
            self.outcome.pose = self.flight(cx.dt).0;
        } else if carried > 0 || self.farthest(moved) > MARGIN / 4.0 {
            // The margin of a search covers a smaller move.
            self.outcome.pose = self.pose_after(moved);
        }
    }

    /// Works out its acceleration from its forces. More than reaches the world's limits in a tick would only overflow.
    pub fn accelerate(&mut self, dt: f64) {
        let Forces { outer, inner, response, .. } = self.forces;
        let driven = ((outer.force + inner.force) * self.motion.inverse_mass).clamp_length_max(check::MAX_SPEED / dt);
        let angular = self.motion.inverse_inertia * self.net_torque(dt);
        self.motion.acceleration = Twist { linear: (self.forces.weight() + driven) * response, angular };
    }

    pub fn net_torque(&self, dt: f64) -> DVec3 {
        let torque = (self.forces.outer.torque + self.forces.inner.torque) * self.forces.response;
        if torque == DVec3::ZERO {
            return torque;
        }
        let winding = (self.motion.inverse_inertia * torque).length() * dt;
        torque * (check::MAX_SPEED.to_radians() / winding).min(1.0)
    }
}
