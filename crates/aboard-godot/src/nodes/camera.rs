//! `AboardCamera`.

use aboard::glam::{DMat3, DVec2};
use aboard::{FrameId, Layers, Object, Pose};
use aboard_engine::{FirstPerson, Orbit, PITCH_LIMIT, ThirdPerson, View};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Camera3D, ICamera3D};
use godot::prelude::*;

use crate::convert::{ToEngine, affine};
use crate::editor::lacks_a_world;
use crate::simulation::Stage;

/// Follows a character under any gravity, from behind or from its eyes. It keeps out of walls, and smooths stairs.
///
/// Make it the character's child, or give it a `target`.
#[derive(GodotClass)]
#[class(tool, init, base = Camera3D)]
pub struct AboardCamera {
    /// The character. Leave it empty for its parent.
    #[export(node_path = ("AboardCharacter"))]
    target: NodePath,
    /// Whether it is at the character's eyes, which `AboardCharacter.look` turns.
    #[export]
    first_person: bool,
    /// In first person: metres from the top of the capsule down to the eyes.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.2)]
    eye_drop: f64,
    /// Seconds in which half the jolt of a step or a crouch is made up.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.08)]
    step_smoothing: f64,
    /// Metres from the head, where no wall is nearer.
    #[export_group(name = "Third Person")]
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 6.0)]
    distance: f64,
    /// The same for a seated character.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 14.0)]
    seated_distance: f64,
    /// Radians that it looks up.
    #[export(range = (-85.0, 85.0, 0.1, radians_as_degrees))]
    #[init(val = -20.0_f64.to_radians())]
    pitch: f64,
    /// Metres to the right of the head, and above it, that it looks past.
    #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    shoulder: Vector2,
    /// Whether it turns with whatever carries the character, as suits life aboard a ship.
    #[export]
    turns_with_frame: bool,
    /// The layers of what it keeps out of.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    rigs: (FirstPerson, ThirdPerson),
    /// Where it was last put, in its target's frame.
    mount: Option<(FrameId, Pose)>,
    base: Base<Camera3D>,
}

#[godot_api]
impl ICamera3D for AboardCamera {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_none = !self.character().is_some_and(|node| node.is_class("AboardCharacter"));
        let own = has_none.then(|| "It needs an AboardCharacter as its parent or its target.".to_owned());
        own.into_iter().chain(lacks_a_world(&self.to_gd().upcast())).map(|it| GString::from(&it)).collect()
    }
}

#[godot_api]
impl AboardCamera {
    /// In third person: looks further left and up by so many radians. Give it the mouse's motion.
    #[func]
    fn orbit(&mut self, yaw: f64, pitch: f64) {
        if yaw.is_finite() && pitch.is_finite() {
            let limit = f64::from(PITCH_LIMIT).to_radians();
            self.rigs.1.turn_left(yaw.to_degrees());
            self.pitch = (self.pitch + pitch).clamp(-limit, limit);
        }
    }

    /// Jumps behind the character, as after a teleport.
    #[func]
    fn recenter(&mut self) {
        self.rigs = Default::default();
    }
}

impl AboardCamera {
    fn character(&self) -> Option<Gd<Node>> {
        if self.target.is_empty() { self.base().get_parent() } else { self.base().get_node_or_null(&self.target) }
    }

    fn aim(&mut self, stage: &Stage, seconds: f64) -> Option<(FrameId, Pose)> {
        let Object::Character(id) = stage.object_of(&self.character()?)? else { return None };
        let character = stage.world.character(id).ok()?;
        let orbit = Orbit {
            distance: self.distance,
            seated_distance: self.seated_distance,
            pitch: self.pitch.to_degrees(),
            offset: DVec2::new(self.shoulder.x.into(), self.shoulder.y.into()),
            turns_with_frame: self.turns_with_frame,
            clearance: 0.25,
            mask: Layers(self.collision_mask),
            step_smoothing: self.step_smoothing,
            up_smoothing: 0.1,
        };
        let pose = match self.first_person {
            true => self.rigs.0.follow(stage, character, self.eye_drop, (seconds, self.step_smoothing)),
            false => self.rigs.1.follow(stage, &orbit, character, seconds),
        };
        let carrier = stage.world.frame(character.frame()).ok()?.pose_at(stage.alpha());
        pose.is_finite().then(|| (character.frame(), pose.relative_to(carrier)))
    }

    pub fn follow(this: &Gd<Self>, stage: &Stage, seconds: f64) {
        let mut this = this.clone();
        let mount = this.bind_mut().aim(stage, seconds);
        this.bind_mut().mount = mount;
        Self::carry(&this, stage);
    }

    /// Keeps it where it is aboard, so that a ray from it on a fast ship meets what the player saw.
    pub fn carry(this: &Gd<Self>, stage: &Stage) {
        let (mut node, mount) = (this.clone().upcast::<Node3D>(), this.bind().mount);
        let Some(pose) = mount.and_then(|(frame, local)| Some(stage.shown_frame(frame)? * local)) else { return };
        node.set_as_top_level(true);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set_transform(
            affine(Pose { position: pose.position - stage.origin, ..pose }, DMat3::IDENTITY).to_engine(),
        );
    }
}
