//! One frame as the world stores it.

use std::collections::BTreeMap;
use std::sync::Arc;

use aboard_math::{Pose, Rotator, rotation};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::script::Script;
use super::{Absolute, OnCrush, Transform};
use crate::space::check;
use crate::space::tolerances::SAME_ANGLE;
use crate::{CharacterId, CrateId, Error, FrameId};

/// Who decides where a frame is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "boxed, each script is a cache miss in every tick")]
pub(crate) enum Drive {
    Fixed,
    Game,
    Script(Script),
    Crate(CrateId),
    Body,
    Character(CharacterId),
}

/// Poses at the start and the end of the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Span {
    pub from: Pose,
    pub to: Pose,
}

impl Span {
    pub fn still(pose: Pose) -> Self {
        Self { from: pose, to: pose }
    }

    pub fn relative_to(self, parent: Self) -> Self {
        Self { from: self.from.relative_to(parent.from), to: self.to.relative_to(parent.to) }
    }

    /// Radians, about the axes that the span is given in.
    pub fn turn(&self) -> DVec3 {
        if self.from.rotation == self.to.rotation {
            return DVec3::ZERO;
        }
        rotation::to_turn(self.to.rotation * self.from.rotation.conjugate()) * 1.0_f64.to_radians()
    }
}

/// A time at which to ask for a frame's pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    /// From 0 at the start of the last tick to 1 at its end.
    Tick(f64),
    /// With the game's edits since then.
    Now,
}

impl Moment {
    pub const START: Self = Self::Tick(0.0);
    pub const END: Self = Self::Tick(1.0);

    /// For a fraction that the user gives; anything beyond the tick is its nearer end.
    pub fn drawn(alpha: f64) -> Self {
        Self::Tick(if alpha < 1.0 { alpha.max(0.0) } else { 1.0 })
    }
}

/// In world axes: metres a second at the origin, and radians a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Twist {
    /// The same motion, as seen at the end of `arm`.
    #[cfg(feature = "bodies")]
    pub fn shifted(self, arm: DVec3) -> Self {
        Self { linear: self.at(arm), ..self }
    }

    /// The same motion in the axes of the parent of `pose`.
    #[cfg(feature = "bodies")]
    pub fn rotated(self, pose: Pose) -> Self {
        Self { linear: pose.vector(self.linear), angular: pose.vector(self.angular) }
    }

    #[inline]
    pub fn at(&self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }
}

impl std::ops::Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl std::ops::Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

/// What riders need to know of the last tick of a frame that is a body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DynamicState {
    /// Kilograms.
    pub mass: f64,
    pub trajectory: Trajectory,
    /// Radians a second in its parent's axes, as the tick ends. Its span has only the mean.
    #[serde(default)]
    pub spin: DVec3,
}

/// How well a body's span says where it has been.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Trajectory {
    #[default]
    Steady,
    /// It bounced or spun.
    Erratic,
    /// It did so by running into a character or a crate, which must still make way.
    Shoving,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FrameNode {
    /// In the world, during the last tick.
    pub span: Span,
    /// The nearest frame, from this one up, that moved within its parent in the last tick; else the world. Frames
    /// with the same anchor did not move against each other.
    pub anchor: FrameId,
    /// No point strays from its chord by more than `bow`, plus `bow_per_metre` for each metre from the origin.
    pub bow: f64,
    pub bow_per_metre: f64,
    /// Radians turned in the last tick, summed down the tree.
    pub turned: f64,
    pub twist: Twist,
    /// The twist a tick earlier, and whether it moved then.
    pub earlier: (Twist, bool),
    /// Ticks since it was made or teleported, up to 2: before that it has no acceleration.
    pub age: u8,

    /// In the world, now.
    pub pose: Pose,
    pub scale: DVec3,
    /// In the parent's rigid coordinates: now, and during the last tick.
    pub relative: Pose,
    pub relative_span: Span,

    pub parent: FrameId,
    pub children: Vec<FrameId>,
    pub local: Transform,
    /// The angles that it was last given, in its parent or in the world, until it turns.
    pub rotator: Option<Rotator>,
    pub absolute: Absolute,
    pub socket: Option<Arc<str>>,
    pub sockets: BTreeMap<Arc<str>, Pose>,
    pub drive: Drive,
    pub on_crush: OnCrush,
    pub user_id: u64,
    /// Counts teleports, so that a peer knows not to blend.
    pub teleports: u32,
    #[serde(default)]
    pub dynamic: DynamicState,
    #[serde(default)]
    pub carry: Option<Box<super::Carry>>,
    #[serde(skip)]
    pub(super) suspended: bool,
}

/// What follows from a frame's local transform and its parent.
#[derive(Clone, Copy)]
pub(crate) struct Derived {
    pub pose: Pose,
    pub scale: DVec3,
    pub relative: Pose,
}

/// What a child needs of its parent to conclude a tick.
#[derive(Clone, Copy)]
pub(super) struct Carrier {
    pose: Pose,
    twist: Twist,
    anchor: FrameId,
    bow: f64,
    turned: f64,
}

impl FrameNode {
    pub fn new(parent: FrameId, local: Transform, drive: Drive) -> Self {
        Self {
            span: Span::default(),
            anchor: FrameId::WORLD,
            bow: 0.0,
            bow_per_metre: 0.0,
            turned: 0.0,
            twist: Twist::default(),
            earlier: Default::default(),
            age: 0,
            pose: Pose::IDENTITY,
            scale: DVec3::ONE,
            relative: Pose::IDENTITY,
            relative_span: Span::default(),
            parent,
            children: Vec::new(),
            local,
            rotator: None,
            absolute: Absolute::default(),
            socket: None,
            sockets: BTreeMap::new(),
            drive,
            on_crush: OnCrush::Continue,
            user_id: 0,
            teleports: 0,
            dynamic: DynamicState::default(),
            carry: None,
            suspended: false,
        }
    }

    #[inline]
    pub fn moved(&self) -> bool {
        self.anchor != FrameId::WORLD
    }

    /// Whether its swept bounds may differ from the tick before.
    #[inline]
    pub fn stirred(&self) -> bool {
        self.moved() || self.earlier.1
    }

    /// Crates, bodies and characters are placed in their parent's rigid coordinates, and pass from parent to parent as they go.
    pub fn is_simulated(&self) -> bool {
        matches!(self.drive, Drive::Crate(_) | Drive::Body | Drive::Character(_))
    }

    #[inline]
    pub fn is_crate(&self) -> bool {
        matches!(self.drive, Drive::Crate(_))
    }

    pub fn has_absolute_pose(&self) -> bool {
        self.absolute.position || self.absolute.rotation
    }

    pub fn world(&self) -> Transform {
        Transform { pose: self.pose, scale: self.scale }
    }

    /// The world transform of a socket, or with none of the frame itself.
    pub fn mount(&self, socket: Option<&str>) -> Result<Transform, Error> {
        let Some(name) = socket else { return Ok(self.world()) };
        let pose = self.sockets.get(name).ok_or_else(|| Error::UnknownSocket(name.into()))?;
        Ok(self.world().child(Transform::rigid(*pose)))
    }

    /// The angles of its local or world rotation: those that were set, if they still describe it.
    pub fn angles_of(&self, rotation: DQuat) -> Rotator {
        let set = self.rotator.filter(|&set| rotation::angle_between(set, rotation) < SAME_ANGLE);
        set.unwrap_or_else(|| Rotator::from_rotation(rotation))
    }

    pub fn set_local_pose(&mut self, pose: Pose) {
        if pose.rotation != self.local.pose.rotation {
            self.rotator = None;
        }
        self.local.pose = pose;
    }

    /// The world velocity of a point given in this frame.
    #[inline]
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.twist.at(self.span.to.vector(point))
    }

    /// How that velocity changed in the last tick.
    pub fn velocity_change_at(&self, point: DVec3) -> DVec3 {
        if self.age < 2 {
            DVec3::ZERO
        } else {
            self.velocity_at(point) - self.earlier.0.at(self.span.from.vector(point))
        }
    }

    #[inline]
    pub fn derived(&self, parent: &Self) -> Derived {
        let socket = self.socket.as_ref().and_then(|name| parent.sockets.get(name));
        let Transform { pose: mut relative, scale } = match socket {
            _ if self.is_simulated() => self.local,
            Some(&socket) => Transform::rigid(socket).under_scale(parent.scale).child(self.local),
            None => self.local.under_scale(parent.scale),
        };
        let mut pose = parent.pose * relative;
        if self.has_absolute_pose() {
            pose = self.with_absolute_parts(pose, self.local.pose);
            relative = pose.relative_to(parent.pose);
        }
        Derived { pose, scale: if self.absolute.scale { self.local.scale } else { scale }, relative }
    }

    /// The local transform that would put it at `world`.
    pub fn local_for(&self, parent: &Self, world: Transform) -> Transform {
        if self.is_simulated() {
            return Transform::rigid(parent.pose).local_of(world);
        }
        let local = parent.mount(self.socket.as_deref()).unwrap_or(parent.world()).local_of(world);
        let scale = if self.absolute.scale { world.scale } else { local.scale };
        Transform { pose: self.with_absolute_parts(local.pose, world.pose), scale }
    }

    pub fn with_absolute_parts(&self, carried: Pose, absolute: Pose) -> Pose {
        Pose {
            position: if self.absolute.position { absolute.position } else { carried.position },
            rotation: if self.absolute.rotation { absolute.rotation } else { carried.rotation },
        }
    }

    /// Whether it stands still in the world, and has for so long that another tick would change nothing of it.
    #[inline]
    pub(super) fn is_parked(&self) -> bool {
        !matches!(self.drive, Drive::Script(_))
            && (self.parent, self.anchor, self.age) == (FrameId::WORLD, FrameId::WORLD, 2)
            && (self.twist, self.earlier) == Default::default()
            && [self.span, self.relative_span] == [Span::still(self.pose); 2]
            && [self.local.pose, self.relative] == [self.pose; 2]
    }

    /// Makes the end of the last tick the start of this one.
    #[inline]
    pub(super) fn begin_tick(&mut self) {
        self.span.from = self.span.to;
        self.relative_span.from = self.relative_span.to;
        self.earlier = (self.twist, self.moved());
        self.age = self.age.saturating_add(1).min(2);
    }

    /// Makes its present local pose the end of the tick.
    #[inline]
    pub(super) fn conclude(
        &mut self,
        id: FrameId,
        Derived { pose, scale, relative }: Derived,
        parent: Carrier,
        tick_rate: f64,
    ) {
        self.pose = pose;
        self.scale = scale;
        self.relative = relative;
        self.span.to = pose;
        self.relative_span.to = relative;
        self.measure(id, parent, tick_rate);
    }

    pub(super) fn carrier(&self) -> Carrier {
        Carrier { pose: self.span.to, twist: self.twist, anchor: self.anchor, bow: self.bow, turned: self.turned }
    }

    /// Works out how it moved, from its spans. Velocities add up down the tree, so a point on a spinning frame moves
    /// along its tangent and not along the tick's chord.
    pub(super) fn measure(&mut self, id: FrameId, parent: Carrier, tick_rate: f64) {
        let Span { from, to } = self.relative_span;
        let (shift, turn) = (to.position - from.position, self.relative_span.turn());
        self.anchor = if from == to { parent.anchor } else { id };
        self.twist = Twist {
            linear: parent.twist.at(parent.pose.vector(to.position)) + parent.pose.vector(shift) * tick_rate,
            angular: parent.twist.angular + parent.pose.vector(turn) * tick_rate,
        };
        if self.absolute.position {
            self.twist.linear = (self.span.to.position - self.span.from.position) * tick_rate;
        }
        if self.absolute.rotation {
            self.twist.angular = self.span.turn() * tick_rate;
        }
        let (arm, shift) = (to.position.length(), shift.length());
        self.bow = parent.bow + parent.turned * (parent.turned * (arm + shift) / 8.0 + shift / 4.0);
        self.turned = parent.turned + turn.length();
        self.bow_per_metre = self.turned * self.turned / 8.0;
    }

    pub fn check(&self) -> Result<(), Error> {
        let (Span { from, to }, relative) = (self.span, self.relative_span);
        check::stored_poses(
            "frame",
            &[from, to, relative.from, relative.to, self.pose, self.relative, self.local.pose],
        )?;
        self.sockets.values().try_for_each(|&socket| check::stored_poses("socket", &[socket]))?;
        let bends = DVec3::new(self.bow, self.bow_per_metre, self.turned);
        check::range("mass", self.dynamic.mass, 0.0, f64::MAX)?;
        let (now, earlier) = (self.twist, self.earlier.0);
        check::stored("frame", &[now.linear, now.angular, earlier.linear, earlier.angular, bends])?;
        self.carry.iter().try_for_each(|carry| carry.check())?;
        check::scale(self.scale).and(check::scale(self.local.scale))?;
        if let Drive::Script(script) = &self.drive { script.check() } else { Ok(()) }
    }
}
