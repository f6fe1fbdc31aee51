//! `AboardBody`.

use aboard::{Body, Error, Fin, Frame, FrameId, Layers, Object, Ship, Solid, Thruster};
use godot::classes::{AnimatableBody3D, IAnimatableBody3D};
use godot::prelude::*;

use super::{Edit, Kind, Thing, call};
use crate::convert::{ToCore, ToEngine, degrees, radians};
use crate::editor::warnings;
use crate::error::Outcome;
use crate::simulation::peek;

/// A rigid body that can be walked on, in place of `RigidBody3D`. It floats in `AboardWater`.
///
/// It is made of its collision shapes, and of the static bodies and CSG below it. With engines or a propeller it is a ship, which whoever sits in its `AboardSeat` flies.
#[derive(GodotClass)]
#[class(tool, init, base = AnimatableBody3D)]
pub struct AboardBody {
    /// Kilograms.
    #[export(range = (0.1, 10000.0, 0.1, or_greater, suffix = "kg"))]
    #[init(val = 100.0)]
    mass: f64,
    /// How well it grips: 0 is ice.
    #[export(range = (0.0, 2.0, 0.01, or_greater))]
    #[init(val = 0.6)]
    friction: f64,
    /// The share of its speed that it rebounds with.
    #[export(range = (0.0, 1.0, 0.01))]
    bounce: f64,
    /// What gravity is multiplied by.
    #[export(range = (0.0, 5.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    gravity_scale: f64,
    /// How fast its velocity fades.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
    linear_damp: f64,
    /// How fast its spin fades. A ball needs some to stop rolling.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
    angular_damp: f64,
    /// Whether `center_of_mass` counts, rather than the middle of its shapes.
    #[export]
    center_of_mass_is_custom: bool,
    /// In its own axes. A low one keeps a boat upright.
    #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    center_of_mass: Vector3,
    /// Newtons along each of its axes, which work anywhere.
    #[export_group(name = "Engines", prefix = "engine_")]
    #[export(range = (-100000.0, 100000.0, 0.001, or_greater, or_less, hide_slider, suffix = "N"))]
    engine_thrust: Vector3,
    /// Newton metres about each of its axes.
    #[export(range = (-100000.0, 100000.0, 0.001, or_greater, or_less, hide_slider, suffix = "N·m"))]
    engine_torque: Vector3,
    /// Above 0, the helm asks for up to this many metres a second, and the engines hold that.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s"))]
    engine_assist_speed: f64,
    /// The radians a second that the helm then asks for.
    #[export(range = (0.0, 360.0, 0.1, or_greater, radians_as_degrees, suffix = "°/s"))]
    #[init(val = 60.0_f64.to_radians())]
    engine_assist_turn: f64,
    /// Newtons that drive it along -Z, under water only.
    #[export_group(name = "Boat", prefix = "boat_")]
    #[export(range = (0.0, 100000.0, 1.0, or_greater, suffix = "N"))]
    boat_propeller_force: f64,
    /// Where its propeller and its rudder are.
    #[export(range = (-100.0, 100.0, 0.001, or_greater, or_less, hide_slider, suffix = "m"))]
    #[init(val = Vector3::new(0.0, -0.5, 3.0))]
    boat_stern: Vector3,
    /// Square metres of a rudder, which the helm's yaw turns.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m²"))]
    boat_rudder_area: f64,
    /// Square metres of a keel, as deep as the stern and amidships, which keeps it from slipping sideways.
    #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m²"))]
    boat_keel_area: f64,
    /// Properties that clients are sent and saves keep: `health`, or a child's as `Label:text`.
    #[export_group(name = "Replication")]
    #[export]
    replicated_properties: PackedStringArray,
    /// Metres a second through the world. What is set before it enters the tree is against its parent.
    #[var(get, set)]
    linear_velocity: Vector3,
    /// Radians a second about the world's axes.
    #[var(get, set)]
    angular_velocity: Vector3,
    base: Base<AnimatableBody3D>,
}

#[godot_api]
impl IAnimatableBody3D for AboardBody {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(self)
    }
}

#[godot_api]
impl AboardBody {
    /// It has hit something at so many metres a second. Of two bodies, the lighter one has the signal.
    #[signal]
    fn struck(other: Option<Gd<Node3D>>, speed: f64, position: Vector3);

    #[func]
    fn get_linear_velocity(&self) -> Vector3 {
        self.peek(|body| body.world_velocity().to_engine()).unwrap_or(self.linear_velocity)
    }

    #[func]
    fn set_linear_velocity(&mut self, value: Vector3) {
        self.linear_velocity = value;
        let (this, _lent) = (self.to_gd(), self.base_mut());
        if this.is_inside_tree() {
            call(&this, |stage, id| Ok(stage.world.body_mut(id)?.set_world_velocity(value.to_core())?));
        }
    }

    #[func]
    fn get_angular_velocity(&self) -> Vector3 {
        self.peek(|body| radians(body.angular_velocity())).unwrap_or(self.angular_velocity)
    }

    #[func]
    fn set_angular_velocity(&mut self, value: Vector3) {
        self.angular_velocity = value;
        let (this, _lent) = (self.to_gd(), self.base_mut());
        if this.is_inside_tree() {
            call(&this, |stage, id| Ok(stage.world.body_mut(id)?.set_angular_velocity(degrees(value))?));
        }
    }

    /// Newton seconds at its centre of mass.
    #[func(gd_self)]
    fn apply_central_impulse(this: Gd<Self>, impulse: Vector3) {
        call(&this, |stage, id| Ok(stage.world.body_mut(id)?.add_impulse(impulse.to_core())?));
    }

    /// Newtons at its centre of mass, for the next tick.
    #[func(gd_self)]
    fn apply_central_force(this: Gd<Self>, force: Vector3) {
        call(&this, |stage, id| Ok(stage.world.body_mut(id)?.add_force(force.to_core())?));
    }

    /// Newton seconds at an offset from its origin, in the world's axes.
    #[func(gd_self)]
    fn apply_impulse(this: Gd<Self>, impulse: Vector3, position: Vector3) {
        call(&this, |stage, id| {
            let point = stage.world.frame(id)?.pose().position + position.to_core();
            Ok(stage.world.body_mut(id)?.add_impulse_at(impulse.to_core(), point)?)
        });
    }

    /// Newtons for the next tick, at an offset from its origin, in the world's axes.
    #[func(gd_self)]
    fn apply_force(this: Gd<Self>, force: Vector3, position: Vector3) {
        call(&this, |stage, id| {
            let point = stage.world.frame(id)?.pose().position + position.to_core();
            Ok(stage.world.body_mut(id)?.add_force_at(force.to_core(), point)?)
        });
    }

    /// Newton metres, for the next tick.
    #[func(gd_self)]
    fn apply_torque(this: Gd<Self>, torque: Vector3) {
        call(&this, |stage, id| Ok(stage.world.body_mut(id)?.add_torque(torque.to_core())?));
    }

    /// Flies it whenever it has no pilot. Both are in its own axes, each part from -1 to 1.
    #[func(gd_self)]
    fn fly(this: Gd<Self>, direction: Vector3, steer: Vector3) {
        call(&this, |stage, id| Ok(stage.world.body_mut(id)?.fly(direction.to_core(), steer.to_core())?));
    }

    /// Ends `fly`.
    #[func(gd_self)]
    fn release_helm(this: Gd<Self>) {
        call(&this, |stage, id| Ok(stage.world.body_mut(id).map(|mut it| it.release_helm())?));
    }

    /// The character at its helm, or null.
    #[func(gd_self)]
    fn get_pilot(this: Gd<Self>) -> Option<Gd<Node3D>> {
        call(&this, |stage, id| Ok(stage.world.body(id)?.pilot().and_then(|it| stage.node_of(it))))
    }
}

impl AboardBody {
    fn peek<V>(&self, read: impl FnOnce(aboard::BodyRef) -> V) -> Option<V> {
        peek(&self.to_gd(), |simulation, object| simulation.stage.world.body(Self::id(object)?).ok().map(read))
    }

    fn ship(&self) -> Option<Ship> {
        let (stern, unpowered) = (self.boat_stern.to_core(), Ship::new([0.0; 3], [0.0; 3]));
        let mut ship = Ship::new(self.engine_thrust.to_core(), self.engine_torque.to_core());
        ship.thrusters[0] =
            (self.boat_propeller_force != 0.0).then(|| Thruster::new(stern, [0.0, 0.0, -self.boat_propeller_force]));
        ship.fins[0] = (self.boat_rudder_area != 0.0).then(|| Fin::rudder(stern, self.boat_rudder_area));
        ship.fins[1] = (self.boat_keel_area != 0.0).then(|| Fin::keel([0.0, stern.y, 0.0], self.boat_keel_area));
        let assisted = ship.assisted(self.engine_assist_speed, self.engine_assist_turn.to_degrees());
        (ship != unpowered).then_some(if self.engine_assist_speed == 0.0 { ship } else { assisted })
    }

    fn body(&self) -> Body {
        let mut body = Body::new().mass(self.mass).friction(self.friction).restitution(self.bounce);
        body = body.damping(self.linear_damp, self.angular_damp).gravity_scale(self.gravity_scale);
        body.mask = Layers(self.base().get_collision_mask());
        body.centre_of_mass = self.center_of_mass_is_custom.then(|| self.center_of_mass.to_core());
        body.ship = self.ship();
        body
    }
}

type Settings = Body;

impl Thing for AboardBody {
    type Settings = Settings;
    type Id = FrameId;
    const KIND: Kind = Kind::Frame;

    fn id(object: Object) -> Option<Self::Id> {
        if let Object::Frame(id) = object { Some(id) } else { None }
    }

    fn settings(&self, _: &mut Edit) -> Outcome<Settings> {
        Ok(self.body())
    }

    fn add(&self, _: &Settings, edit: &mut Edit) -> Outcome<Option<FrameId>> {
        let pose = edit.place.pose;
        Ok(Some(edit.stage.world.add_frame(Frame::new().on(edit.frame).at(pose.position).rotated(pose.rotation))?))
    }

    fn update(settings: &Settings, _: Option<&Settings>, edit: &mut Edit, id: FrameId) -> Outcome {
        let Ok(mut body) = edit.stage.world.body_mut(id) else { return Ok(()) };
        Ok(body.tune(|body| *body = *settings)?)
    }

    fn try_out(&self, settings: &Settings, edit: &mut Edit) -> Outcome {
        let frame = edit.stage.world.add_frame(Frame::new())?;
        edit.stage.world.add_solid(Solid::cuboid([1.0; 3]).on(frame))?;
        Ok(edit.stage.world.add_body(frame, *settings)?)
    }

    /// Its frame becomes a body once it has its solids. A shape that comes later does not change its mass.
    fn tend(this: &mut Gd<Self>, edit: &mut Edit, id: FrameId) -> Outcome {
        if !edit.stage.decides(id.into()) {
            return Ok(());
        }
        let (this, world) = (this.bind(), &mut edit.stage.world);
        let Ok(mass) = world.body(id).map(|body| body.mass()) else {
            let parent = world.frame(edit.frame)?.pose();
            let (velocity, spin) = (this.linear_velocity.to_core(), degrees(this.angular_velocity));
            return match world
                .add_body(id, this.body().velocity(parent.inverse_vector(velocity)).spin(parent.inverse_vector(spin)))
            {
                Err(Error::Massless(_)) => Ok(()),
                added => Ok(added?),
            };
        };
        if (mass - this.mass).abs() > 1e-9 * mass && this.mass > 0.0 {
            world.body_mut(id)?.tune(|body| *body = body.mass(this.mass))?;
        }
        Ok(())
    }

    fn release(&mut self, world: &aboard::World, id: FrameId) {
        if let Ok(body) = world.body(id) {
            self.linear_velocity = body.world_velocity().to_engine();
            self.angular_velocity = radians(body.angular_velocity());
        }
    }

    fn replicated(&self) -> PackedStringArray {
        self.replicated_properties.clone()
    }
}
