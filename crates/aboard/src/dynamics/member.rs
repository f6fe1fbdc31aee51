//! A body during a tick, or a character or a crate that a body has met.

use std::sync::Arc;

use aboard_math::{Pose, rotation};
use glam::{DMat3, DQuat, DVec3};

use super::build::Build;
use super::forces::Forces;
use super::mass::Mass;
use super::riders::Footing;
use super::sleep::Rest;
use crate::space::check;
use crate::space::collision::{Aabb, Bounds, Primitive};
use crate::space::frame::Twist;
use crate::space::tolerances::bodies::{MARGIN, UPWARD};
use crate::{CharacterId, CrateId, FrameId, Layers};

/// The order is that in which two lead their contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Who {
    Body(FrameId),
    Crate(CrateId),
    Character(CharacterId),
}

/// How far a member has got in the tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Progress {
    /// Something came near it, and has not touched it.
    Dormant,
    /// It takes part, and its contacts are still to be found.
    Queued,
    Searched,
    Solved,
}

#[derive(Clone, Copy)]
pub(super) struct Material {
    pub friction: f64,
    pub restitution: f64,
    pub mask: Layers,
}

/// Its shape, in its own coordinates.
#[derive(Clone)]
pub(super) struct Outline {
    pub build: Arc<Build>,
    /// Its child frames that have solids, and that are not simulated themselves.
    pub limbs: Vec<(FrameId, Arc<Build>)>,
    /// Of all of that, throughout the tick.
    pub bounds: Aabb,
    /// Metres from the centre of mass to its farthest point, at most.
    pub reach: f64,
    /// The same, or zero for a ball, which no turn about its centre brings nearer to anything.
    pub swing: f64,
    /// Radians that it may turn on one set of contacts, which take each point to move in a straight line.
    pub max_turn: f64,
    /// Metres by which the arcs may leave those lines.
    pub error: f64,
}

impl Outline {
    pub fn new(build: Arc<Build>, limbs: Vec<(FrameId, Arc<Build>)>, bounds: Aabb, centre: DVec3) -> Self {
        let ball = match build.only_piece().map(|(piece, _)| &piece.primitive) {
            Some(&Primitive::Round { start, axis: DVec3::ZERO, radius }) if start == centre => Some(radius),
            _ => None,
        };
        let ball = ball.filter(|_| limbs.is_empty());
        let reach = ball.unwrap_or_else(|| (bounds.maxs - centre).max(centre - bounds.mins).length());
        // The arc leaves the line by half the reach times the square of the angle. A thin body must not sink halfway.
        let error = (bounds.extents().min_element() / 8.0).clamp(0.001, MARGIN / 2.0);
        let max_turn = (2.0 * error / reach).sqrt().clamp(0.02, 0.25);
        Self { build, limbs, bounds, reach, swing: if ball.is_some() { 0.0 } else { reach }, max_turn, error }
    }

    /// Metres that it can safely sink into anything.
    pub fn crowded_slack(&self) -> f64 {
        (self.bounds.extents().min_element() / 12.0).clamp(0.9 * MARGIN, 4.0 * MARGIN)
    }

    pub fn is_ball(&self) -> bool {
        self.swing == 0.0
    }
}

/// What the solver works on. Vectors are in the axes of the member's space, and about its centre of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pub velocity: Twist,
    pub inverse_mass: f64,
    pub inverse_inertia: DMat3,
    /// Metres and radians since the member's `pose`.
    pub moved: Twist,
    /// Some contact bears on it in this substep.
    pub loaded: bool,
    pub acceleration: Twist,
}

/// What a member was expected to do when its contacts were found.
#[derive(Clone, Copy, Default)]
pub(super) struct Course {
    pub velocity: Twist,
    /// Seconds into the tick: when that was, and until when the contacts hold.
    pub since: f64,
    pub until: f64,
}

/// How a body ends the tick, in its home.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub pose: Pose,
    /// At the centre of mass.
    pub velocity: Twist,
    pub rest: Rest,
}

#[derive(Clone)]
pub(super) struct Member {
    pub motion: Motion,
    pub who: Who,
    /// Its own; a character has none.
    pub frame: Option<FrameId>,
    /// The frame that it lives in, and the one that its island is solved in.
    pub home: FrameId,
    pub space: FrameId,
    /// The nearest body that carries it and that this world simulates; and how many such there are.
    pub carrier: Option<FrameId>,
    pub level: usize,
    pub progress: Progress,
    /// It may meet something late in the tick, though it has no manifold with it yet.
    pub is_near_something: bool,
    pub outline: Outline,
    pub material: Material,
    /// Kilograms without riders and cargo; and with them, in its own coordinates.
    pub own_mass: f64,
    pub mass: Mass,
    /// The amount and the centre of that before any of its load was taken off it.
    pub laden: (f64, DVec3),
    /// For a character or a crate, which never turn.
    pub footing: Option<Footing>,
    /// In its home, as the tick starts.
    pub start: Pose,
    /// In its space, when its contacts were last found; and its centre of mass there.
    pub pose: Pose,
    pub centre: DVec3,
    pub course: Course,
    pub forces: Forces,
    pub outcome: Outcome,
}

impl Member {
    pub fn body(&self) -> Option<FrameId> {
        if let Who::Body(id) = self.who { Some(id) } else { None }
    }

    #[inline]
    pub fn centre_now(&self) -> DVec3 {
        self.centre + self.motion.moved.linear
    }

    #[inline]
    pub fn pose_now(&self) -> Pose {
        if self.motion.moved == Twist::default() { self.pose } else { self.pose_after(self.motion.moved) }
    }

    /// Its pose once its centre has moved, and it has turned about that, by `moved`.
    pub fn pose_after(&self, moved: Twist) -> Pose {
        self.pose_turned(moved.linear, turn_by(moved.angular))
    }

    #[inline]
    pub fn pose_turned(&self, shift: DVec3, turn: DQuat) -> Pose {
        if turn == DQuat::IDENTITY {
            return Pose { position: self.pose.position + shift, ..self.pose };
        }
        let arm = self.pose.vector(self.mass.centre);
        let rotation = (turn * self.pose.rotation).normalize();
        Pose { position: self.pose.position + (shift + arm - rotation * self.mass.centre), rotation }
    }

    /// Whether a contact with this normal toward it is under it.
    pub fn is_held_up_by(&self, normal: DVec3) -> bool {
        -normal.dot(self.forces.weight().normalize_or_zero()) > UPWARD
    }

    pub fn put_at(&mut self, pose: Pose) {
        self.pose = pose;
        self.centre = pose.point(self.mass.centre);
        self.motion.moved = Twist::default();
    }

    /// Takes its present velocity for the course that its contacts are to be found for.
    pub fn set_course(&mut self, now: f64) {
        self.course = Course { velocity: self.motion.velocity, since: now, until: f64::INFINITY };
    }

    /// Works out what the solver needs of its mass, for the pose that it has.
    pub fn weigh(&mut self) {
        self.motion.inverse_mass = 1.0 / self.mass.amount;
        self.motion.inverse_inertia = DMat3::ZERO;
        if self.footing.is_none() {
            let axes = DMat3::from_quat(self.pose.rotation);
            self.motion.inverse_inertia = axes * self.mass.inertia().inverse() * axes.transpose();
        }
    }

    /// Joules, at such a velocity.
    pub fn energy(&self, velocity: Twist) -> f64 {
        let spin = self.pose.inverse_vector(velocity.angular);
        (self.mass.amount * velocity.linear.length_squared() + spin.dot(self.mass.inertia() * spin)) / 2.0
    }

    /// Takes a load off it that is to be simulated by itself.
    pub fn shed(&mut self, load: Mass) {
        self.mass = self.mass + load * -1.0;
        let offset = self.pose.point(self.mass.centre) - self.centre;
        self.motion.velocity = self.motion.velocity.shifted(offset);
        self.forces.move_centre(offset);
        self.centre += offset;
        self.outline.reach += offset.length();
        self.outline.swing = self.outline.reach;
    }

    /// Metres by which its acceleration may take it off a straight course in so many seconds, and as much again.
    pub fn sag(&self, seconds: f64) -> f64 {
        self.motion.acceleration.linear.length() * seconds * seconds
    }

    /// All of its space that it may touch in the next `seconds`.
    pub fn region(&self, seconds: f64) -> Aabb {
        let Twist { linear, angular } = self.motion.velocity;
        let swing = (angular.length() * seconds).min(2.0) * self.outline.swing;
        let bounds = match self.outline.is_ball() {
            true => Aabb::new(self.centre_now(), self.centre_now()).padded(self.outline.reach),
            false => self.outline.bounds.placed(&self.pose_now()),
        };
        bounds.padded(MARGIN + self.sag(seconds) + swing).swept(linear * seconds)
    }
}

/// The range of speeds that the world's state may hold, as for any input.
pub(super) fn within_limits(velocity: Twist) -> Twist {
    Twist {
        linear: velocity.linear.clamp_length_max(check::MAX_SPEED),
        angular: velocity.angular.clamp_length_max(check::MAX_SPEED.to_radians()),
    }
}

#[inline]
pub(super) fn turn_by(radians: DVec3) -> DQuat {
    let square = radians.length_squared() / 4.0;
    if square > 1e-3 {
        return rotation::from_turn(radians * 1.0_f64.to_degrees());
    }
    // Most turns are this small, and for them the series of sine and cosine are exact after four terms.
    let sine = 1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0)));
    let cosine = 1.0 - square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0)));
    DQuat::from_vec4((radians * (sine / 2.0)).extend(cosine))
}
