//! Joints.

use aboard::glam::DVec3;
use aboard::{FrameId, JointId};
use bevy::prelude::*;

use crate::convert::{mirrored_enum, setters};
use crate::link::{
    Change, Edit, Known, NamesEntities, Part, Trouble, Whereabouts, give_character_a_frame, set_what_is_accepted,
};
use crate::{AboardWorld, ToAboard, ToBevy};

aboard::with_joint_kinds!(mirrored_enum! {
    /// What a [`Joint`] lets its two frames do.
    JointKind = JointKind
});

/// Joins two [`Body`](crate::Body) entities, or one and any [`Frame`](crate::Frame), as they stand when it is spawned. Give it an
/// entity of its own. That is despawned when the joint [breaks](crate::JointBroke) or loses an end, and waits while an end is disabled.
///
/// The fields mean what those of [`aboard::Joint`] do.
///
#[cfg_attr(feature = "bodies", doc = "```")]
#[cfg_attr(not(feature = "bodies"), doc = "```ignore")]
/// # use {aboard_bevy::prelude::*, bevy::prelude::*};
/// # fn setup(mut commands: Commands) {
/// let leaf = (Solid::cuboid([0.06, 2.0, 1.2]), Transform::from_xyz(0.0, 0.0, 0.6));
/// let door = commands.spawn((Body::new().mass(25.0), Transform::from_xyz(2.0, 1.05, 0.0), children![leaf])).id();
/// commands.spawn(Joint::hinge(None, door, Vec3::Y).limits([-100.0, 100.0]));
/// # }
/// ```
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// What it allows. Changing this, `a` or `b` joins them anew.
    pub kind: JointKind,
    /// The frame whose axes it is measured in; none for the world.
    #[entities]
    pub a: Option<Entity>,
    /// The other.
    #[entities]
    pub b: Option<Entity>,
    /// A point of each entity. Without any, a rope or a spring joins their origins, and the others hold `b`'s origin where it is.
    pub anchors: Option<[Vec3; 2]>,
    /// Of a hinge, a slider or a ball's cone, in `a`'s axes.
    pub axis: Vec3,
    /// Degrees or metres from the starting pose.
    pub limits: Option<[f32; 2]>,
    /// Metres of a rope or a spring. It follows a winch.
    pub length: Option<f32>,
    /// For a hinge, a slider or a rope.
    pub motor: Option<Motor>,
    /// A spring's newtons a metre.
    pub stiffness: f32,
    /// A spring's newtons for each metre a second.
    pub damping: f32,
    /// The newtons past which it breaks.
    pub break_force: Option<f32>,
    /// Whether `a` and `b` collide, if both are bodies.
    pub collide: bool,
}

/// What drives a hinge or a slider, or winds a rope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// Degrees a second for a hinge, else metres. A rope is paid out at a positive speed. At 0 it is a brake.
    pub speed: f32,
    /// The most that it exerts: newton metres for a hinge, else newtons.
    pub strength: f32,
}

impl Motor {
    /// One with this speed and strength.
    pub fn new(speed: f32, strength: f32) -> Self {
        Self { speed, strength }
    }
}

impl Joint {
    /// One of any kind, about or along Y.
    pub fn new(kind: JointKind, a: impl Into<Option<Entity>>, b: impl Into<Option<Entity>>) -> Self {
        let usual = aboard::Joint::new(kind.into(), FrameId::WORLD, FrameId::WORLD);
        Self::between(usual, [a.into(), b.into()], None)
    }

    /// Welds the two.
    pub fn fixed(a: impl Into<Option<Entity>>, b: Entity) -> Self {
        Self::new(JointKind::Fixed, a, b)
    }

    /// A ball and socket.
    pub fn ball(a: impl Into<Option<Entity>>, b: Entity) -> Self {
        Self::new(JointKind::Ball, a, b)
    }

    /// A hinge about an axis of `a`.
    pub fn hinge(a: impl Into<Option<Entity>>, b: Entity, axis: Vec3) -> Self {
        Self { axis, ..Self::new(JointKind::Hinge, a, b) }
    }

    /// A slider along an axis of `a`.
    pub fn slider(a: impl Into<Option<Entity>>, b: Entity, axis: Vec3) -> Self {
        Self { axis, ..Self::new(JointKind::Slider, a, b) }
    }

    /// A rope of so many metres. It has no mass, and touches nothing.
    pub fn rope(a: impl Into<Option<Entity>>, b: Entity, length: f32) -> Self {
        Self::new(JointKind::Rope, a, b).length(length)
    }

    /// A spring that is at rest at so many metres.
    pub fn spring(a: impl Into<Option<Entity>>, b: Entity, length: f32, stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping, ..Self::new(JointKind::Spring, a, b).length(length) }
    }

    setters!(anchors: [Vec3; 2], limits: [f32; 2], length: f32, motor: Motor, break_force: f32, collide: bool);

    fn between(joint: aboard::Joint, [a, b]: [Option<Entity>; 2], anchors: Option<[Vec3; 2]>) -> Self {
        Self {
            kind: joint.kind.into(),
            a,
            b,
            anchors,
            axis: joint.axis.to_bevy(),
            limits: joint.limits.map(|limits| limits.map(|limit| limit as f32)),
            length: joint.length.map(|length| length as f32),
            motor: joint.motor.map(|motor| Motor::new(motor.speed as f32, motor.strength as f32)),
            stiffness: joint.stiffness as f32,
            damping: joint.damping as f32,
            break_force: joint.break_force.map(|force| force as f32),
            collide: joint.collide,
        }
    }

    fn to_core(&self, edit: &mut Edit) -> Result<aboard::Joint, Trouble> {
        self.named().for_each(|end| give_character_a_frame(edit.world, [end].into_iter()));
        let world = &*edit.world;
        let [a, b] = [self.a, self.b].map(|end| end.map_or(Ok(FrameId::WORLD), |end| world.id(end)));
        let anchor =
            |end: Option<Entity>, point: Vec3| if end.is_some() { point.to_aboard() } else { world.to_world(point) };
        let mut joint = aboard::Joint::new(self.kind.into(), a?, b?).collide(self.collide).user_id(edit.user_id);
        joint.anchors = self.anchors.map(|[on_a, on_b]| [anchor(self.a, on_a), anchor(self.b, on_b)]);
        joint.axis = self.axis.to_aboard();
        joint.limits = self.limits.map(|limits| limits.map(f64::from));
        joint.length = self.length.map(f64::from);
        joint.motor = self.motor.map(|motor| aboard::Motor::new(motor.speed.into(), motor.strength.into()));
        joint.stiffness = self.stiffness.into();
        joint.damping = self.damping.into();
        joint.break_force = self.break_force.map(f64::from);
        Ok(joint)
    }
}

impl NamesEntities for Joint {
    fn named(&self) -> impl Iterator<Item = Entity> {
        self.a.into_iter().chain(self.b)
    }
}

impl Part for Joint {
    type Id = JointId;

    const HAS_A_PLACE: bool = false;

    fn add(&self, edit: &mut Edit) -> Result<JointId, Trouble> {
        let joint = self.to_core(edit)?;
        Ok(edit.world.add_joint(joint)?)
    }

    fn update(&self, change: Change<Self>, id: &mut JointId, edit: &mut Edit) -> Result<(), Trouble> {
        let (new, present) = (self.to_core(edit)?, edit.world.joint(*id)?.settings());
        if (new.kind, new.a, new.b) != (present.kind, present.a, present.b) {
            let new = self.add(edit)?;
            return edit.replace(id, new);
        }
        let old = if let Change::From(old) = change { Some(old.clone()) } else { None };
        set_what_is_accepted(self, old, |wanted| {
            let mut joint = wanted.to_core(edit)?;
            // A winch may have wound on, and Bevy's origin may have shifted.
            joint.length = joint.length.filter(|_| change.has(wanted, |it| &it.length));
            joint.anchors = if change.has(wanted, |it| &it.anchors) { joint.anchors } else { present.anchors };
            Ok(edit.world.joint_mut(*id)?.tune(|old| *old = joint)?)
        })
    }

    fn read(world: &AboardWorld, id: JointId, _: Known<Self>) -> Option<(Self, Whereabouts)> {
        let joint = world.joint(id).ok()?.settings();
        let anchor = |end, point: DVec3| if end == FrameId::WORLD { world.to_scene(point) } else { point.to_bevy() };
        let anchors = joint.anchors.map(|[on_a, on_b]| [anchor(joint.a, on_a), anchor(joint.b, on_b)]);
        let part = Self::between(joint, [joint.a, joint.b].map(|end| world.entity(end)), anchors);
        Some((part, Whereabouts::in_world(default())))
    }
}
