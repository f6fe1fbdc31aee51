//! `AboardCharacter`: its methods.

use aboard::glam::DVec3;
use aboard::{CharacterId, CharacterRef, CustomState, FrameId, Object, Pose, Steering};
use aboard_engine::View;
use godot::prelude::*;

use super::AboardCharacter;
use crate::convert::{ToCore, ToEngine};
use crate::error::Outcome;
use crate::nodes::{Thing, call, choice};
use crate::simulation::Stage;

/// The normals of what it touches, whose part along its up is within a range.
fn normal_within(character: CharacterRef, range: std::ops::Range<f64>) -> Option<DVec3> {
    character.contacts().map(|contact| contact.normal).find(|normal| range.contains(&normal.dot(character.up())))
}

fn wall_normal(character: CharacterRef) -> Option<DVec3> {
    let level = character.settings().slope_limit.to_radians().cos();
    normal_within(character, -level..level)
}

fn is_on_ceiling(character: CharacterRef) -> bool {
    normal_within(character, -2.0..-character.settings().slope_limit.to_radians().cos()).is_some()
}

fn thing_of(stage: &Stage, node: Option<Gd<Node3D>>) -> Outcome<Object> {
    Ok(node.and_then(|node| stage.object_of(&node)).ok_or("the node that it was given is not in its world")?)
}

fn character_of(stage: &Stage, node: Option<Gd<Node3D>>) -> Outcome<CharacterId> {
    Ok(AboardCharacter::id(thing_of(stage, node)?).ok_or("the node that it was given is not an AboardCharacter")?)
}

impl AboardCharacter {
    fn steer(this: &Gd<Self>, goal: impl FnOnce(&Stage) -> Outcome<Steering>) {
        call(this, |stage, id| {
            let this = this.bind();
            let steering =
                goal(stage)?.reach(this.steering_reach).max_drop(this.steering_max_drop).swims(this.steering_swims);
            let cooldown = this.steering_attack_cooldown;
            Ok(stage.world.set_steering(id, if cooldown == 0.0 { steering } else { steering.attacking(cooldown) })?)
        });
    }
}

#[godot_api(secondary)]
impl AboardCharacter {
    /// Whether it stands on something.
    #[func(gd_self)]
    fn is_on_floor(this: Gd<Self>) -> bool {
        call(&this, |stage, id| Ok(stage.world.character(id)?.is_grounded()))
    }

    /// Whether it touched a wall in the last tick.
    #[func(gd_self)]
    fn is_on_wall(this: Gd<Self>) -> bool {
        call(&this, |stage, id| Ok(wall_normal(stage.world.character(id)?).is_some()))
    }

    /// Whether it touched a ceiling in the last tick.
    #[func(gd_self)]
    fn is_on_ceiling(this: Gd<Self>) -> bool {
        call(&this, |stage, id| Ok(is_on_ceiling(stage.world.character(id)?)))
    }

    /// The normal of its floor, or zero.
    #[func(gd_self)]
    fn get_floor_normal(this: Gd<Self>) -> Vector3 {
        call(&this, |stage, id| Ok(stage.world.character(id)?.ground().map_or(DVec3::ZERO, |it| it.normal).to_engine()))
    }

    /// The normal of the wall that it touches, or zero.
    #[func(gd_self)]
    fn get_wall_normal(this: Gd<Self>) -> Vector3 {
        call(&this, |stage, id| Ok(wall_normal(stage.world.character(id)?).unwrap_or_default().to_engine()))
    }

    /// The node that it stands on, or null.
    #[func(gd_self)]
    fn get_floor(this: Gd<Self>) -> Option<Gd<Node3D>> {
        call(&this, |stage, id| Ok(stage.world.character(id)?.ground().and_then(|it| stage.node_of(it.solid))))
    }

    /// The node that carries it, in a jump too. It is the `AboardWorld` if nothing else does.
    #[func(gd_self)]
    fn get_frame(this: Gd<Self>) -> Option<Gd<Node3D>> {
        call(&this, |stage, id| Ok(stage.node_of(stage.world.character(id)?.frame())))
    }

    /// Metres a second through the world.
    #[func(gd_self)]
    fn get_real_velocity(this: Gd<Self>) -> Vector3 {
        call(&this, |stage, id| Ok(stage.world.character(id)?.world_velocity().to_engine()))
    }

    /// Metres a second of whatever carries it, where it is.
    #[func(gd_self)]
    fn get_platform_velocity(this: Gd<Self>) -> Vector3 {
        call(&this, |stage, id| {
            Ok((stage.world.character(id)?.world_velocity() - stage.world.character(id)?.velocity()).to_engine())
        })
    }

    /// What it is doing, for an animation: `idle`, `walk`, `crouch`, `jump`, `fall`, `slide`, `grab`, `climb`, `swim`, `float`, `pilot`, `mantle`, or the name of a custom state.
    #[func(gd_self)]
    fn get_state(this: Gd<Self>) -> StringName {
        call(&this, |stage, id| {
            Ok(stage
                .world
                .character(id)?
                .custom_state()
                .map_or(stage.world.character(id)?.state().name(), |it| &it.name)
                .into())
        })
    }

    /// The way that its eyes look.
    #[func(gd_self)]
    fn get_look_direction(this: Gd<Self>) -> Vector3 {
        call(&this, |stage, id| Ok((stage.world.character(id)?.gaze_at(stage.alpha()) * DVec3::NEG_Z).to_engine()))
    }

    /// The crate or body that it carries, or null.
    #[func(gd_self)]
    fn get_load(this: Gd<Self>) -> Option<Gd<Node3D>> {
        call(&this, |stage, id| Ok(stage.world.character(id)?.load().and_then(|it| stage.node_of(it))))
    }

    /// The seat that it is in, or null.
    #[func(gd_self)]
    fn get_seat(this: Gd<Self>) -> Option<Gd<Node3D>> {
        call(&this, |stage, id| Ok(stage.world.character(id)?.seat().and_then(|it| stage.node_of(it))))
    }

    /// Whether its input comes from this machine. Online it is false for other players' characters.
    #[func(gd_self)]
    fn is_controlled_here(this: Gd<Self>) -> bool {
        crate::simulation::call(&this, |simulation, object| {
            Ok(object.and_then(Self::id).is_some_and(|id| simulation.stage.controls(id)))
        })
    }

    /// Turns its eyes to the left and up by so many radians. Give it the mouse's motion.
    #[func(gd_self)]
    fn look(this: Gd<Self>, yaw: f64, pitch: f64) {
        call(&this, |stage, id| {
            let input = this.bind().input(stage, id).looking(yaw.to_degrees(), pitch.to_degrees());
            if stage.controls(id) && this.can_process() {
                stage.world.set_input(id, input)?;
            }
            Ok(())
        });
    }

    /// Adds an impulse in newton seconds. One that points away from the floor lifts it.
    #[func(gd_self)]
    fn apply_impulse(this: Gd<Self>, impulse: Vector3) {
        call(&this, |stage, id| Ok(stage.world.character_mut(id)?.add_impulse(impulse.to_core())?));
    }

    /// Adds a force in newtons, for the next tick.
    #[func(gd_self)]
    fn apply_force(this: Gd<Self>, force: Vector3) {
        call(&this, |stage, id| Ok(stage.world.character_mut(id)?.add_force(force.to_core())?));
    }

    /// Puts its feet at a global position, at rest on whatever is under that.
    #[func(gd_self)]
    fn teleport(this: Gd<Self>, position: Vector3) {
        let mut node = this.clone().upcast::<Node3D>();
        crate::simulation::call(&this, |simulation, _| {
            let to = Transform3D::new(node.get_global_basis(), position);
            simulation.teleport(&mut node, to)
        });
    }

    /// Seats it from anywhere.
    #[func(gd_self)]
    fn sit(this: Gd<Self>, seat: Option<Gd<Node3D>>) {
        call(&this, |stage, id| {
            let Object::Seat(seat) = thing_of(stage, seat)? else {
                return Err("the node that it was given is not an AboardSeat".into());
            };
            Ok(stage.world.character_mut(id)?.sit(seat)?)
        });
    }

    /// Hands it a crate or a body of any mass, which it holds until `drop_load`.
    #[func(gd_self)]
    fn carry(this: Gd<Self>, load: Option<Gd<Node3D>>) {
        call(&this, |stage, id| {
            let load = thing_of(stage, load)?;
            Ok(stage.world.character_mut(id)?.carry(load)?)
        });
    }

    /// Lets go of its load.
    #[func(gd_self)]
    fn drop_load(this: Gd<Self>) {
        call(&this, |stage, id| Ok(stage.world.character_mut(id).map(|mut it| it.drop_load())?));
    }

    /// Puts it in a state of the game's own, such as a dash. It holds `velocity`, in the axes of `space`, for `seconds` or with 0 until `leave_state`. It collides and rides as ever.
    #[func(gd_self)]
    fn enter_state(
        this: Gd<Self>,
        name: StringName,
        velocity: Vector3,
        seconds: f64,
        #[opt(default = 0.0)] gravity_scale: f64,
        #[opt(default = 0)] space: i64,
    ) {
        call(&this, |stage, id| {
            let space = this.bind().space(choice("space", space)?);
            let state =
                CustomState::new(name.to_string()).moving(velocity.to_core(), space).gravity_scale(gravity_scale);
            Ok(stage.world.character_mut(id)?.enter(if seconds == 0.0 { state } else { state.lasting(seconds) })?)
        });
    }

    /// Ends a custom state, a grip, a climb or a seat.
    #[func(gd_self)]
    fn leave_state(this: Gd<Self>) {
        call(&this, |stage, id| Ok(stage.world.character_mut(id).map(|mut it| it.leave())?));
    }

    /// Steers it after another character, over any ground and from deck to deck. Its `input_` properties are not heeded meanwhile.
    #[func(gd_self)]
    fn chase(this: Gd<Self>, target: Option<Gd<Node3D>>) {
        Self::steer(&this, |stage| Ok(Steering::chase(character_of(stage, target)?)));
    }

    /// Steers it to a global position on the ground. If that ground moves, the goal moves with it.
    #[func(gd_self)]
    fn go_to(this: Gd<Self>, position: Vector3) {
        Self::steer(&this, |stage| {
            let ground = stage.world.query().as_drawn(stage.alpha()).carrier_at(Pose::at(stage.to_world(position)))?;
            let frame = ground.unwrap_or(FrameId::WORLD);
            Ok(Steering::go_to(frame, stage.to_frame(frame, position)))
        });
    }

    /// Gives it back to its `input_` properties.
    #[func(gd_self)]
    fn stop_steering(this: Gd<Self>) {
        call(&this, |stage, id| Ok(stage.world.clear_steering(id)?));
    }
}
