//! `AboardCharacter`: its properties, and how they reach the core.

mod calls;
mod settings;

use aboard::{Character, CharacterId, CharacterSettings, Input, Object};
use aboard_engine::Decomposed;
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, CapsuleShape3D, IAnimatableBody3D};
use godot::prelude::*;

use super::proxy::{set_own_shape, warn_of_shapes};
use super::{Edit, Kind, Thing, call, choice};
use crate::convert::{ToCore, ToEngine};
use crate::editor::warnings;
use crate::error::{Outcome, Report};
use crate::simulation::{Stage, peek};

/// What turns a character's body.
#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Facing {
    #[default]
    Move,
    Look,
    Locked,
}

/// The axes that a direction is in.
#[derive(GodotConvert, Clone, Copy, Debug, Default, PartialEq)]
#[godot(via = i64)]
pub enum Space {
    #[default]
    World,
    Frame,
    Body,
    Look,
    Camera,
}

/// A walking character, with its feet at its origin. It rides whatever it stands on, exactly.
///
/// Set its `input_` properties, and its `AboardWorld` moves it: there is no `move_and_slide`. It has its own capsule, which Godot's areas and rays see.
/// Writing its `rotation` only turns it. Writing its `position` nudges it, or from 0.5 m on teleports it.
#[derive(GodotClass)]
#[class(tool, init, base = AnimatableBody3D)]
pub struct AboardCharacter {
    /// Metres. A wider capsule rounds corners more smoothly, but hangs further over a ledge.
    #[export(range = (0.01, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.3)]
    radius: f64,
    /// Metres, of the whole capsule; at least twice the radius.
    #[export(range = (0.02, 5.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.8)]
    height: f64,
    /// Metres, of the whole capsule when crouched. It is kept between twice the radius and the height.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.0)]
    crouch_height: f64,
    /// Kilograms. Forces and impulses are divided by it, and it weighs on rigid bodies.
    #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = 80.0)]
    mass: f64,
    /// What turns its body: where it walks, where it looks, or nothing. It turns with its frame whichever this is.
    #[export(enum = (Move, Look, Locked))]
    facing: i64,
    /// Whether it blocks other characters and is blocked by them.
    #[export]
    #[init(val = true)]
    crowd: bool,
    /// Metres a second, along the ground.
    #[export_group(name = "Walking")]
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 5.0)]
    walk_speed: f64,
    /// What sprinting multiplies speed by.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = 1.6)]
    sprint_factor: f64,
    /// What crouching multiplies speed by.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = 0.5)]
    crouch_factor: f64,
    /// Seconds from rest to walking speed. Much longer feels heavy.
    #[export(range = (0.001, 2.0, 0.001, or_greater, suffix = "s"))]
    #[init(val = 0.12)]
    start_time: f64,
    /// Metres, at most, from walking speed to rest. Much longer feels like ice.
    #[export(range = (0.001, 5.0, 0.001, or_greater, suffix = "m"))]
    #[init(val = 0.2)]
    stop_distance: f64,
    /// Metres, of the highest step that it walks up and stays grounded going down.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.4)]
    step_height: f64,
    /// Radians, of the steepest slope that it stands on.
    #[export(range = (0.0, 89.0, 0.1, radians_as_degrees))]
    #[init(val = 45.0_f64.to_radians())]
    floor_max_angle: f64,
    /// Radians a second that its body turns toward where it walks, or toward a crate or a ladder.
    #[export(range = (0.0, 1440.0, 1.0, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = 720.0_f64.to_radians())]
    turn_speed: f64,
    /// Metres a second along up, relative to the ground.
    #[export_group(name = "Jumping")]
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 5.0)]
    jump_speed: f64,
    /// The share of its rising speed that is left when jump is let go early; 1 makes every jump whole.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.5)]
    jump_cut: f64,
    /// Seconds after walking off an edge in which it can still jump.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.1)]
    coyote_time: f64,
    /// Seconds for which a jump pressed in the air waits for the ground.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.12)]
    jump_buffer: f64,
    /// Metres a second squared that input can steer by in the air.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = 15.0)]
    air_acceleration: f64,
    /// Seconds, at most, that it stays in its frame after leaving the ground. With 0 a jump leaves on the tangent.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 1.5)]
    carry_time: f64,
    /// Metres a second at which a jump pressed in the air beside a wall leaves that wall. With 0 there is no such jump.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    wall_jump_speed: f64,
    /// Metres above its feet of the highest edge that it climbs onto when it presses toward that in the air. With 0 it never does.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    mantle_height: f64,
    /// Metres a second at which it climbs onto such an edge.
    #[export(range = (0.1, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 4.0)]
    mantle_speed: f64,
    /// Jumps that it can make in the air before it next stands, climbs or swims.
    #[export(range = (0.0, 5.0, 1.0, or_greater))]
    air_jumps: u32,
    /// What gravity is multiplied by. Its up follows gravity even at 0.
    #[export_group(name = "Gravity and Looking")]
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    gravity_scale: f64,
    /// Radians a second, at most, that it turns to a new up.
    #[export(range = (1.0, 1440.0, 1.0, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = 720.0_f64.to_radians())]
    upright_speed: f64,
    /// Radians of tilt beyond which it rights itself before it counts as landed.
    #[export(range = (0.0, 180.0, 0.1, radians_as_degrees))]
    #[init(val = 30.0_f64.to_radians())]
    landing_angle: f64,
    /// Radians that it can look up or down.
    #[export(range = (0.0, 90.0, 0.1, radians_as_degrees))]
    #[init(val = 89.0_f64.to_radians())]
    pitch_limit: f64,
    /// Metres a second squared of thrust where there is no gravity.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = 6.0)]
    float_acceleration: f64,
    /// Metres a second that it pushes or pulls a crate.
    #[export_group(name = "Hands")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 2.0)]
    grab_speed: f64,
    /// Metres from its capsule to the surface of what it grabs or picks up.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.6)]
    grab_reach: f64,
    /// Kilograms that it moves at full grab speed; a crate twice as heavy goes half as fast.
    #[export(range = (0.1, 500.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = 50.0)]
    grab_mass: f64,
    /// Kilograms of the heaviest crate or body that it picks up. With that in hand it goes at 60% of its speed.
    #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = 40.0)]
    carry_mass: f64,
    /// Metres a second at which it throws a load of up to a quarter of that. A heavier one gets the same energy.
    #[export(range = (0.0, 30.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 8.0)]
    throw_speed: f64,
    /// Newtons, at most, that it pushes a rigid body with.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "N"))]
    #[init(val = 600.0)]
    push_force: f64,
    /// Metres a second on a ladder.
    #[export_group(name = "Climbing and Swimming")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 2.5)]
    climb_speed: f64,
    /// Metres a second in water.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = 3.0)]
    swim_speed: f64,
    /// The share of its height that is under water when it floats. Above 1 it sinks.
    #[export(range = (0.65, 2.0, 0.01, or_greater))]
    #[init(val = 0.75)]
    draught: f64,
    /// Metres above the water of the highest bank that it climbs out on.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.1)]
    bank_height: f64,
    /// Metres from its goal at which it has arrived, when it is steered.
    #[export_group(name = "Steering", prefix = "steering_")]
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.6)]
    steering_reach: f64,
    /// Seconds between two `attacked` signals while it is in reach of whom it chases. With 0 it never attacks.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    steering_attack_cooldown: f64,
    /// Metres of the deepest drop that it takes.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 4.0)]
    steering_max_drop: f64,
    /// Whether its way may lead through deep water.
    #[export]
    steering_swims: bool,
    /// Properties that clients are sent and saves keep: `health`, or a child's as `Label:text`.
    #[export_group(name = "Replication")]
    #[export]
    replicated_properties: PackedStringArray,
    /// Where it wants to go, with a length of at most 1. It holds until it is set again.
    #[var]
    input_direction: Vector3,
    /// The axes of `input_direction`: the world's, its frame's, its body's, its eyes', or the current camera's.
    #[var]
    input_space: i64,
    /// Radians a second that it turns to the left.
    #[var]
    input_turn: f64,
    /// At a helm: pitch, yaw and roll, each from -1 to 1.
    #[var]
    input_steer: Vector3,
    /// Whether jump is held. A press between two ticks is never lost.
    #[var(set)]
    input_jump: bool,
    /// Whether sprint is held.
    #[var]
    input_sprint: bool,
    /// Whether crouch is held.
    #[var]
    input_crouch: bool,
    /// While it is held, it pushes and pulls the nearest crate.
    #[var]
    input_grab: bool,
    /// While it is held, it carries the nearest light crate or body.
    #[var]
    input_carry: bool,
    /// A press takes the nearest seat, or gets up.
    #[var(set)]
    input_interact: bool,
    /// A press throws its load.
    #[var(set)]
    input_throw: bool,
    /// Metres a second against its floor, or in the air against its frame. Set it for a launch; to walk, set `input_direction`.
    #[var(get, set)]
    velocity: Vector3,
    /// Its up, which follows gravity.
    #[var(get, no_set)]
    up_direction: PhantomVar<Vector3>,
    /// Jump, interact and throw, if they were pressed since the last tick.
    presses: [bool; 3],
    /// Of the capsule that Godot has, which follows a crouch.
    proxy_height: f64,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl IAnimatableBody3D for AboardCharacter {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.fit_proxy(self.radius, self.height);
        }
    }
}

#[godot_api]
impl AboardCharacter {
    #[constant]
    const FACING_MOVE: i64 = Facing::Move as i64;
    #[constant]
    const FACING_LOOK: i64 = Facing::Look as i64;
    #[constant]
    const FACING_LOCKED: i64 = Facing::Locked as i64;
    #[constant]
    const SPACE_WORLD: i64 = Space::World as i64;
    #[constant]
    const SPACE_FRAME: i64 = Space::Frame as i64;
    #[constant]
    const SPACE_BODY: i64 = Space::Body as i64;
    #[constant]
    const SPACE_LOOK: i64 = Space::Look as i64;
    #[constant]
    const SPACE_CAMERA: i64 = Space::Camera as i64;

    /// It has jumped.
    #[signal]
    fn jumped();
    /// It has come down, at so many metres a second.
    #[signal]
    fn landed(speed: f64);
    /// Something leaves it no room.
    #[signal]
    fn crushed(by: Option<Gd<Node3D>>);
    /// Something else carries it now, or the world itself.
    #[signal]
    fn frame_changed(frame: Option<Gd<Node3D>>);
    /// It has taken hold of a crate.
    #[signal]
    fn grabbed(held: Option<Gd<Node3D>>);
    /// It no longer holds a crate.
    #[signal]
    fn released(held: Option<Gd<Node3D>>);
    /// It has a load in its hands.
    #[signal]
    fn picked_up(load: Option<Gd<Node3D>>);
    /// It has let go of its load, thrown it or lost it.
    #[signal]
    fn dropped(load: Option<Gd<Node3D>>);
    /// It has sat down.
    #[signal]
    fn seated(seat: Option<Gd<Node3D>>);
    /// It has got up.
    #[signal]
    fn unseated(seat: Option<Gd<Node3D>>);
    /// Steering has brought it to its goal.
    #[signal]
    fn arrived();
    /// Steering finds no way to its goal.
    #[signal]
    fn no_way();
    /// It is in reach of whom it chases, and its cooldown is over.
    #[signal]
    fn attacked(target: Option<Gd<Node3D>>);

    #[func]
    fn set_radius(&mut self, radius: f64) {
        self.radius = radius;
        self.fit_proxy(radius, self.height);
    }

    #[func]
    fn set_height(&mut self, height: f64) {
        self.height = height;
        self.fit_proxy(self.radius, height);
    }

    #[func]
    fn set_input_jump(&mut self, is_held: bool) {
        self.presses[0] |= is_held && !self.input_jump;
        self.input_jump = is_held;
    }

    #[func]
    fn set_input_interact(&mut self, is_held: bool) {
        self.presses[1] |= is_held && !self.input_interact;
        self.input_interact = is_held;
    }

    #[func]
    fn set_input_throw(&mut self, is_held: bool) {
        self.presses[2] |= is_held && !self.input_throw;
        self.input_throw = is_held;
    }

    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.peek(|character| character.velocity().to_engine()).unwrap_or(self.velocity)
    }

    #[func]
    fn set_velocity(&mut self, velocity: Vector3) {
        if !self.base().is_inside_tree() {
            self.velocity = velocity;
            return;
        }
        let (this, _lent) = (self.to_gd(), self.base_mut());
        call(&this, |stage, id| Ok(stage.world.character_mut(id)?.set_velocity(velocity.to_core())?));
    }

    #[func]
    fn get_up_direction(&self) -> Vector3 {
        self.peek(|character| character.up().to_engine()).unwrap_or(Vector3::UP)
    }
}

impl AboardCharacter {
    /// `property` is the one that has the scene.
    pub fn from_scene(scene: Option<&Gd<PackedScene>>, property: &str) -> Outcome<Gd<Self>> {
        let node = scene.and_then(|scene| scene.instantiate()).ok_or_else(|| format!("it has no {property}"))?;
        Ok(node.try_cast().map_err(|node| {
            node.free();
            format!("the root of its {property} is not an AboardCharacter")
        })?)
    }

    fn peek<V>(&self, read: impl FnOnce(aboard::CharacterRef) -> V) -> Option<V> {
        peek(&self.to_gd(), |simulation, object| simulation.stage.world.character(Self::id(object)?).ok().map(read))
    }

    fn fit_proxy(&mut self, radius: f64, height: f64) {
        if radius > 0.0 && height >= 2.0 * radius && height.is_finite() {
            let mut capsule = CapsuleShape3D::new_gd();
            capsule.set_radius(radius as f32);
            capsule.set_height(height as f32);
            self.proxy_height = height;
            set_own_shape(&mut self.base_mut().clone().upcast(), Some(capsule.upcast()), height as f32 / 2.0);
        }
    }

    fn space(&self, space: Space) -> aboard::Space {
        let camera = || Some(self.base().get_viewport()?.get_camera_3d()?.get_global_transform().to_core());
        match space {
            Space::World => aboard::Space::World,
            Space::Frame => aboard::Space::Frame,
            Space::Body => aboard::Space::Body,
            Space::Look => aboard::Space::Look,
            Space::Camera => aboard::Space::Camera(
                camera().map(|it| Decomposed::of(it, [1.0; 3].into()).pose.rotation).unwrap_or_default(),
            ),
        }
    }

    fn input(&self, stage: &Stage, id: CharacterId) -> Input {
        let space = choice("input_space", self.input_space).unwrap_or_default();
        // A pilot flies in the seat's axes, wherever the camera looks.
        let is_seated = space == Space::Camera && stage.world.character(id).is_ok_and(|it| it.seat().is_some());
        Input::walk(self.input_direction.to_core())
            .in_space(self.space(if is_seated { Space::World } else { space }))
            .turning(self.input_turn.to_degrees())
            .steering(self.input_steer.to_core())
            .jumping(self.input_jump)
            .sprinting(self.input_sprint)
            .crouching(self.input_crouch)
            .grabbing(self.input_grab)
            .carrying(self.input_carry)
            .interacting(self.input_interact)
            .throwing(self.input_throw)
    }
}

impl Thing for AboardCharacter {
    /// With whether it is enabled.
    type Settings = (CharacterSettings, bool);
    type Id = CharacterId;
    const KIND: Kind = Kind::Rider;
    const STAYS_WHEN_DISABLED: bool = true;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Character(id) = object { Some(id) } else { None }
    }

    fn settings(&self, edit: &mut Edit) -> Outcome<Self::Settings> {
        Ok((self.core_settings(), edit.is_active))
    }

    /// If its settings are refused it has the defaults, and then takes those that it can.
    fn add(&self, (settings, _): &Self::Settings, edit: &mut Edit) -> Outcome<Option<CharacterId>> {
        let ((frame, pose), world) = (edit.footing(), &mut edit.stage.world);
        let plain = Character::new().on(frame).at(pose.position).rotated(pose.rotation);
        let id = world.add_character(plain.clone().settings(*settings)).or_else(|_| world.add_character(plain))?;
        if self.velocity != Vector3::ZERO {
            world.character_mut(id)?.set_velocity(self.velocity.to_core()).or_report(edit.node);
        }
        Ok(Some(id))
    }

    fn update(
        (settings, is_enabled): &Self::Settings,
        _: Option<&Self::Settings>,
        edit: &mut Edit,
        id: CharacterId,
    ) -> Outcome {
        let mut character = edit.stage.world.character_mut(id)?;
        character.set_enabled(*is_enabled);
        settings::tune(&mut character, settings)
    }

    fn tend(this: &mut Gd<Self>, edit: &mut Edit, id: CharacterId) -> Outcome {
        let (mut this, stage) = (this.bind_mut(), &mut *edit.stage);
        let (character, [jump, interact, throw]) = (stage.world.character(id)?, std::mem::take(&mut this.presses));
        if character.height() != this.proxy_height {
            this.fit_proxy(character.radius(), character.height());
        }
        if !stage.controls(id) || stage.world.journey(id).is_some() {
            return Ok(());
        }
        let input = this.input(stage, id);
        if jump || interact || throw {
            // The core sees a press only where a button was up before.
            let mut pressed = input;
            for is_down in [false, true] {
                let button = |was_pressed: bool, is_held: bool| if was_pressed { is_down } else { is_held };
                pressed.jump = button(jump, input.jump);
                pressed.interact = button(interact, input.interact);
                pressed.throw = button(throw, input.throw);
                stage.world.set_input(id, pressed)?;
            }
        }
        stage.world.set_input(id, input)?;
        choice::<Facing>("facing", this.facing).and(choice::<Space>("input_space", this.input_space)).map(drop)
    }

    fn release(&mut self, world: &aboard::World, id: CharacterId) {
        self.velocity = world.character(id).map_or(Vector3::ZERO, |it| it.velocity().to_engine());
    }

    fn drop_presses(&mut self) {
        self.presses = Default::default();
    }

    fn replicated(&self) -> PackedStringArray {
        self.replicated_properties.clone()
    }

    fn warnings(&self, node: &Gd<Node3D>) -> Vec<String> {
        let mut found = warn_of_shapes(node, "Set its radius and height.");
        let is_scaled = !node.get_scale().distance_to(Vector3::ONE).is_zero_approx();
        found.extend(is_scaled.then(|| "Its scale does not change its capsule. Set its radius and height.".into()));
        found
    }
}
