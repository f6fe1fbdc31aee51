//! Joints, as they are defined and stored. The bodies' solver works them.

use aboard_math::{IntoVector, Pose};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::check;
use super::frame::Frames;
use super::mirrored::mirrored_enum;
use crate::{Error, FrameId};

/// Newtons, newton metres, and newtons a metre.
const MAX_STRENGTH: f64 = 1e18;
/// Metres of a rope or a spring, and of a slider's travel.
const MAX_LENGTH: f64 = 1e5;

mirrored_enum! {
    with_joint_kinds:
    /// What a [`Joint`] lets its two frames do.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[non_exhaustive]
    pub enum JointKind {
        /// Nothing.
        #[default]
        Fixed,
        /// Turn any way about the anchor.
        Ball,
        /// Turn about the axis.
        Hinge,
        /// Move along the axis.
        Slider,
        /// Anything but part by more than its length.
        Rope,
        /// Anything, against a force that restores its length.
        Spring,
    }
}

/// What drives a hinge or a slider, or winds a rope.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "winch", alias = "drive")]
pub struct Motor {
    /// Degrees a second for a hinge, else metres. A rope is paid out at a positive speed. At 0 it is a brake.
    pub speed: f64,
    /// The most that it exerts: newton metres for a hinge, else newtons.
    pub strength: f64,
}

impl Motor {
    /// One with this speed and strength.
    pub fn new(speed: f64, strength: f64) -> Self {
        Self { speed, strength }
    }
}

/// Joins two bodies, or a body and any frame. A frame on a body stands for that body.
///
#[cfg_attr(feature = "bodies", doc = "```")]
#[cfg_attr(not(feature = "bodies"), doc = "```ignore")]
/// # use aboard::{Body, Frame, FrameId, Joint, Solid, World};
/// let mut world = World::new();
/// let door = world.add_frame(Frame::new().at([2.0, 1.05, 0.0]))?;
/// world.add_solid(Solid::cuboid([0.06, 2.0, 1.2]).on(door).at([0.0, 0.0, 0.6]))?;
/// world.add_body(door, Body::new().mass(25.0))?;
/// world.add_joint(Joint::hinge(FrameId::WORLD, door, [0.0, 1.0, 0.0]).limits(-100.0, 100.0))?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "constraint", alias = "HingeJoint", alias = "weld")]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// The frame whose axes it is measured in.
    pub a: FrameId,
    /// The other.
    pub b: FrameId,
    /// A point in each frame. Without any, a rope or a spring joins their origins, and the others hold `b`'s origin where it is.
    pub anchors: Option<[DVec3; 2]>,
    /// In `a`'s axes.
    pub axis: DVec3,
    /// From the starting pose: degrees about the axis for a hinge, and metres along it for a slider. For a ball, the second is the
    /// degrees that the axis may swing by. For a rope they bound what its winch winds, and for a spring how long it gets.
    pub limits: Option<[f64; 2]>,
    /// Metres of a rope or a spring; if none, the distance that it starts with.
    pub length: Option<f64>,
    /// For a hinge, a slider or a rope.
    pub motor: Option<Motor>,
    /// A spring's newtons for each metre that it is stretched by.
    pub stiffness: f64,
    /// A spring's newtons for each metre a second.
    pub damping: f64,
    /// The newtons, over a tick, past which it [breaks](crate::Event::JointBroke).
    pub break_force: Option<f64>,
    /// Whether `a` and `b` collide if both are bodies. A body always collides with a frame that is none.
    pub collide: bool,
    pub(crate) user_id: u64,
}

impl Joint {
    /// One of any kind, about or along Y.
    pub fn new(kind: JointKind, a: FrameId, b: FrameId) -> Self {
        Self {
            kind,
            a,
            b,
            anchors: None,
            axis: DVec3::Y,
            limits: None,
            length: None,
            motor: None,
            stiffness: 1000.0,
            damping: 50.0,
            break_force: None,
            collide: false,
            user_id: 0,
        }
    }

    /// Welds the two.
    pub fn fixed(a: FrameId, b: FrameId) -> Self {
        Self::new(JointKind::Fixed, a, b)
    }

    /// A ball and socket.
    pub fn ball(a: FrameId, b: FrameId) -> Self {
        Self::new(JointKind::Ball, a, b)
    }

    /// A hinge about an axis of `a`.
    pub fn hinge(a: FrameId, b: FrameId, axis: impl IntoVector) -> Self {
        Self { axis: axis.into_vector(), ..Self::new(JointKind::Hinge, a, b) }
    }

    /// A slider along an axis of `a`.
    pub fn slider(a: FrameId, b: FrameId, axis: impl IntoVector) -> Self {
        Self { axis: axis.into_vector(), ..Self::new(JointKind::Slider, a, b) }
    }

    /// A rope of so many metres. It has no mass, and touches nothing.
    pub fn rope(a: FrameId, b: FrameId, length: f64) -> Self {
        Self { length: Some(length), ..Self::new(JointKind::Rope, a, b) }
    }

    /// A spring that is at rest at so many metres.
    pub fn spring(a: FrameId, b: FrameId, length: f64, stiffness: f64, damping: f64) -> Self {
        Self { length: Some(length), stiffness, damping, ..Self::new(JointKind::Spring, a, b) }
    }

    /// The point of each frame that it holds, in that frame's coordinates. Two that are to be one are drawn together.
    #[must_use]
    pub fn anchors(self, on_a: impl IntoVector, on_b: impl IntoVector) -> Self {
        Self { anchors: Some([on_a.into_vector(), on_b.into_vector()]), ..self }
    }

    /// See [the field](Self#structfield.limits).
    #[must_use]
    pub fn limits(self, least: f64, most: f64) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// See [`Motor`].
    #[must_use]
    pub fn motor(self, speed: f64, strength: f64) -> Self {
        Self { motor: Some(Motor { speed, strength }), ..self }
    }

    /// Makes it break past so many newtons.
    #[must_use]
    pub fn break_force(self, newtons: f64) -> Self {
        Self { break_force: Some(newtons), ..self }
    }

    /// Lets two joined bodies collide.
    #[must_use]
    pub fn collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// A number of the game's own.
    #[must_use]
    pub fn user_id(self, user_id: u64) -> Self {
        Self { user_id, ..self }
    }

    pub(crate) fn is_a_line(&self) -> bool {
        matches!(self.kind, JointKind::Rope | JointKind::Spring)
    }

    pub(crate) fn check(&self, frames: &Frames) -> Result<(), Error> {
        frames.nodes.find(self.a).and(frames.nodes.find(self.b))?;
        if self.a == self.b {
            return Err(Error::invalid("b", "the same frame as a", "another frame"));
        }
        self.anchors.into_iter().flatten().try_for_each(|anchor| check::position("anchor", anchor).map(drop))?;
        check::direction("axis", self.axis)?;
        let unwanted =
            |name| Err(Error::invalid(name, "given", format!("left out for a joint of the kind {:?}", self.kind)));
        match self.length {
            Some(_) if !self.is_a_line() => return unwanted("length"),
            length => check::range("length", length.unwrap_or(0.0), 0.0, MAX_LENGTH)?,
        };
        if let Some(Motor { speed, strength }) = self.motor {
            if !matches!(self.kind, JointKind::Hinge | JointKind::Slider | JointKind::Rope) {
                return unwanted("motor");
            }
            check::range("speed", speed, -1e4, 1e4).and(check::range("strength", strength, 0.0, MAX_STRENGTH))?;
        }
        if let Some([least, most]) = self.limits {
            let (lowest, highest) = match self.kind {
                JointKind::Fixed => return unwanted("limits"),
                JointKind::Ball => (-180.0, 180.0),
                JointKind::Hinge => (-360.0, (least + 359.0).min(360.0)),
                JointKind::Slider => (-MAX_LENGTH, MAX_LENGTH),
                JointKind::Rope | JointKind::Spring => (0.0, MAX_LENGTH),
            };
            check::range("limits", most, check::range("limits", least, lowest, highest)?, highest)?;
        }
        let strengths = [
            ("stiffness", self.stiffness),
            ("damping", self.damping),
            ("break_force", self.break_force.unwrap_or(0.0)),
        ];
        strengths.into_iter().try_for_each(|(name, value)| check::range(name, value, 0.0, MAX_STRENGTH).map(drop))
    }
}

/// Newton seconds in a substep, for each of a joint's rows: six that lock, and then its limit and its drive.
pub(crate) type JointImpulses = [f64; 8];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct JointNode {
    pub joint: Joint,
    /// Of `b` in `a`, when it was added.
    pub start: Pose,
    /// What the solver starts from in the next tick.
    pub impulses: JointImpulses,
    /// Newtons in the last tick that it was worked.
    pub force: f64,
    /// Metres between its anchors before an end was teleported, if one has been since the last tick.
    #[serde(default)]
    pub gap_before_teleport: Option<f64>,
}

impl JointNode {
    /// Metres between its anchors, as the last tick or a teleport left them.
    pub fn gap(&self, frames: &Frames) -> f64 {
        let [on_a, on_b] = self.anchors(frames);
        frames[self.joint.a].span.to.point(on_a).distance(frames[self.joint.b].span.to.point(on_b))
    }

    /// In metres in each frame.
    pub fn anchors(&self, frames: &Frames) -> [DVec3; 2] {
        match self.joint.anchors {
            Some([on_a, on_b]) => [on_a * frames[self.joint.a].scale, on_b * frames[self.joint.b].scale],
            None if self.joint.is_a_line() => [DVec3::ZERO; 2],
            None => [self.start.position, DVec3::ZERO],
        }
    }

    /// Degrees about the axis, or metres along it or between the anchors, where `b` has the pose `now` in `a`.
    pub fn position(&self, frames: &Frames, now: Pose) -> f64 {
        let ([on_a, on_b], axis) = (self.anchors(frames), self.joint.axis.normalize());
        let turn = now.rotation * self.start.rotation.conjugate();
        match self.joint.kind {
            JointKind::Fixed => 0.0,
            JointKind::Ball => libm::atan2(axis.cross(turn * axis).length(), axis.dot(turn * axis)).to_degrees(),
            JointKind::Hinge => {
                // Within half a turn of the middle of its limits.
                let middle = self.joint.limits.map_or(0.0, |[least, most]| least.midpoint(most));
                let angle = 2.0 * libm::atan2(turn.xyz().dot(axis), turn.w).to_degrees();
                middle + libm::remainder(angle - middle, 360.0)
            }
            JointKind::Slider => axis.dot(now.point(on_b) - self.start.point(on_b)),
            JointKind::Rope | JointKind::Spring => now.point(on_b).distance(on_a),
        }
    }

    /// Metres a second by which its winch changes its length, in a tick of `dt` seconds.
    #[cfg(feature = "bodies")]
    pub fn winding(&self, dt: f64) -> f64 {
        let winch = self.joint.motor.filter(|_| self.joint.kind == JointKind::Rope);
        let ([least, most], length) =
            (self.joint.limits.unwrap_or([0.0, MAX_LENGTH]), self.joint.length.unwrap_or(0.0));
        winch.map_or(0.0, |winch| winch.speed.clamp((least - length).min(0.0) / dt, (most - length).max(0.0) / dt))
    }

    /// Whether its motor would move something.
    #[cfg(feature = "bodies")]
    pub fn is_driven(&self) -> bool {
        if self.joint.kind == JointKind::Rope {
            self.winding(1.0) != 0.0
        } else {
            self.joint.motor.is_some_and(|it| it.speed != 0.0)
        }
    }

    pub fn check(&self, frames: &Frames) -> Result<(), Error> {
        self.joint.check(frames).and(check::stored_poses("joint", &[self.start]))?;
        self.impulses.iter().chain([&self.force]).try_for_each(|&it| check::range("joint", it, -1e40, 1e40).map(drop))
    }
}
