//! `AboardJoint`.

use std::cell::Cell;

use aboard::glam::DVec3;
use aboard::{FrameId, Joint, JointId, JointKind, Motor, Object};
use aboard_engine::View;
use godot::prelude::*;

use super::{Edit, Kind, Thing, call, choice};
use crate::convert::ToCore;
use crate::editor::warnings;
use crate::error::Outcome;

/// What a joint lets its two sides do.
#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Coupling {
    #[default]
    Fixed,
    Ball,
    Hinge,
    Slider,
    Rope,
    Spring,
}

/// Holds an `AboardBody` to another, to a moving platform or to the ground, as they stand when it is added.
///
/// It holds them at its own position. A hinge turns about its Y axis, and a slider moves along that. Angles are radians, and lengths metres.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct AboardJoint {
    /// Fixed, ball, hinge, slider, rope or spring.
    #[export(enum = (Fixed, Ball, Hinge, Slider, Rope, Spring))]
    #[init(val = Coupling::Hinge as i64)]
    kind: i64,
    /// The first side. Leave it empty for whatever this joint is below.
    #[export(node_path = ("StaticBody3D"))]
    node_a: NodePath,
    /// The second side.
    #[export(node_path = ("AboardBody"))]
    node_b: NodePath,
    /// Whether the two still collide with each other.
    #[export]
    collide: bool,
    /// Newtons past which it breaks. With 0 it never does.
    #[export(range = (0.0, 100000.0, 1.0, or_greater, suffix = "N"))]
    break_force: f64,
    /// Whether it has limits.
    #[export_group(name = "Limit", prefix = "limit_")]
    #[export]
    limit_enabled: bool,
    /// The least angle of a hinge, or the least length, from where it starts.
    #[export(range = (-10.0, 10.0, 0.001, or_greater, or_less))]
    limit_lower: f64,
    /// The most. For a ball, how far its axis may swing.
    #[export(range = (-10.0, 10.0, 0.001, or_greater, or_less))]
    limit_upper: f64,
    /// Whether it has a motor; on a rope, a winch.
    #[export_group(name = "Motor", prefix = "motor_")]
    #[export]
    motor_enabled: bool,
    /// Radians or metres a second. At 0 it is a brake, and below 0 a winch hauls in.
    #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less))]
    motor_speed: f64,
    /// Newton metres or newtons, at most.
    #[export(range = (0.0, 100000.0, 1.0, or_greater))]
    #[init(val = 1000.0)]
    motor_strength: f64,
    /// Where a rope or a spring is fastened to the second side, in that side's axes.
    #[export_group(name = "Rope and Spring")]
    #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    anchor_b: Vector3,
    /// Metres. With 0, as far as its ends start apart.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    length: f64,
    /// Of a spring.
    #[export(range = (0.0, 100000.0, 1.0, or_greater, suffix = "N/m"))]
    #[init(val = 1000.0)]
    stiffness: f64,
    /// Of a spring.
    #[export(range = (0.0, 10000.0, 1.0, or_greater, suffix = "N·s/m"))]
    #[init(val = 50.0)]
    damping: f64,
    /// A side that goes later is no mistake.
    has_held: Cell<bool>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for AboardJoint {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }
}

#[godot_api]
impl AboardJoint {
    #[constant]
    const KIND_FIXED: i64 = Coupling::Fixed as i64;
    #[constant]
    const KIND_BALL: i64 = Coupling::Ball as i64;
    #[constant]
    const KIND_HINGE: i64 = Coupling::Hinge as i64;
    #[constant]
    const KIND_SLIDER: i64 = Coupling::Slider as i64;
    #[constant]
    const KIND_ROPE: i64 = Coupling::Rope as i64;
    #[constant]
    const KIND_SPRING: i64 = Coupling::Spring as i64;

    /// It has broken under so many newtons. It stays broken until one of its properties is changed.
    #[signal]
    fn broke(force: f64);

    /// The radians that a hinge has turned, or the metres of a slider, a rope or a spring.
    #[func(gd_self)]
    fn get_travel(this: Gd<Self>) -> f64 {
        call(&this, |stage, id| {
            let joint = stage.world.joint(id)?;
            Ok(joint.position() / units(joint.settings().kind))
        })
    }

    /// The newtons that it bears.
    #[func(gd_self)]
    fn get_force(this: Gd<Self>) -> f64 {
        call(&this, |stage, id| Ok(stage.world.joint(id)?.force()))
    }

    /// The global positions of its two ends, to draw a rope by.
    #[func(gd_self)]
    fn get_ends(this: Gd<Self>) -> PackedVector3Array {
        call(&this, |stage, id| {
            let joint = stage.world.joint(id)?;
            let sides = [joint.settings().a, joint.settings().b];
            Ok(sides
                .into_iter()
                .zip(joint.ends_at(stage.alpha()))
                .map(|(side, end)| stage.to_scene(side, end))
                .collect())
        })
    }
}

/// The core's, for one of Godot's.
fn units(kind: JointKind) -> f64 {
    if matches!(kind, JointKind::Hinge | JointKind::Ball) { 1_f64.to_degrees() } else { 1.0 }
}

#[derive(Debug, PartialEq)]
pub struct Settings {
    /// What it is made anew for. The sides are none while a node is not in the world.
    build: (JointKind, [Option<FrameId>; 2], Vector3),
    limits: Option<[f64; 2]>,
    motor: Option<Motor>,
    length: f64,
    spring: [f64; 2],
    break_force: Option<f64>,
    collide: bool,
}

impl Thing for AboardJoint {
    type Settings = Settings;
    type Id = JointId;
    const KIND: Kind = Kind::Fixture;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Joint(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Settings> {
        let kind = match choice("kind", self.kind)? {
            Coupling::Fixed => JointKind::Fixed,
            Coupling::Ball => JointKind::Ball,
            Coupling::Hinge => JointKind::Hinge,
            Coupling::Slider => JointKind::Slider,
            Coupling::Rope => JointKind::Rope,
            Coupling::Spring => JointKind::Spring,
        };
        let side = |path: &NodePath| edit.stage.frame_of(&edit.node.get_node_or_null(path)?);
        let sides = [if self.node_a.is_empty() { Some(edit.frame) } else { side(&self.node_a) }, side(&self.node_b)];
        Ok(Settings {
            build: (kind, sides, self.anchor_b),
            limits: self.limit_enabled.then(|| [self.limit_lower, self.limit_upper].map(|it| it * units(kind))),
            motor: self.motor_enabled.then(|| Motor::new(self.motor_speed * units(kind), self.motor_strength)),
            length: self.length,
            spring: [self.stiffness, self.damping],
            break_force: Some(self.break_force).filter(|&it| it != 0.0),
            collide: self.collide,
        })
    }

    fn add(&self, settings: &Settings, edit: &mut Edit) -> Outcome<Option<JointId>> {
        if let Some(mistake) = self.warnings(edit.node).pop().filter(|_| !self.has_held.get()) {
            return Err(mistake.into());
        }
        let ((kind, [Some(a), Some(b)], anchor), world) = (settings.build, &mut edit.stage.world) else {
            return Ok(None);
        };
        let is_a_body = |side| {
            std::iter::successors(Some(side), |&id| world.frame(id).ok()?.parent()).any(|id| world.body(id).is_ok())
        };
        if !(is_a_body(a) || is_a_body(b)) {
            return Ok(None);
        }
        let (own, [on_a, on_b]) =
            (world.frame(edit.frame)?.pose() * edit.place.pose, [world.frame(a)?.pose(), world.frame(b)?.pose()]);
        let mut joint = Joint::new(kind, a, b);
        joint.axis = on_a.inverse_vector(own.vector(DVec3::Y));
        let is_a_line = matches!(kind, JointKind::Rope | JointKind::Spring);
        let end = if is_a_line { on_b.point(anchor.to_core()) } else { own.position };
        joint.length =
            is_a_line.then(|| if settings.length == 0.0 { end.distance(own.position) } else { settings.length });
        settings.tune(&mut joint);
        self.has_held.set(true);
        Ok(Some(world.add_joint(joint.anchors(on_a.inverse_point(own.position), on_b.inverse_point(end)))?))
    }

    fn update(settings: &Settings, old: Option<&Settings>, edit: &mut Edit, id: JointId) -> Outcome {
        let Some(old) = old else { return Ok(()) };
        if old.build != settings.build {
            return Ok(edit.stage.world.remove_joint(id)?);
        }
        // A winch changes the length too.
        let length = Some(settings.length).filter(|&it| it != old.length && it != 0.0);
        Ok(edit.stage.world.joint_mut(id)?.tune(|joint| {
            settings.tune(joint);
            joint.length = joint.length.and(length.or(joint.length));
        })?)
    }

    fn warnings(&self, node: &Gd<Node3D>) -> Vec<String> {
        let is_a_body = |path: &NodePath| node.get_node_or_null(path).is_some_and(|it| it.is_class("AboardBody"));
        let is_lost = !self.node_a.is_empty() && !node.has_node(&self.node_a);
        let found =
            [(!is_a_body(&self.node_b), "Its node_b must be an AboardBody."), (is_lost, "Its node_a is not there.")];
        found.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect()
    }
}

impl Settings {
    fn tune(&self, joint: &mut Joint) {
        joint.limits = self.limits;
        joint.motor = self.motor;
        joint.break_force = self.break_force;
        joint.collide = self.collide;
        if joint.kind == JointKind::Spring {
            [joint.stiffness, joint.damping] = self.spring;
        }
    }
}
