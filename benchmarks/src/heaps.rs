//! The same rigid bodies in `aboard` and in plain Rapier `f64`, at 60 ticks a second and 8 substeps a tick.

use aboard::{Body, Frame, FrameId, Solid, World};
use glam::{DQuat, DVec3};
use rapier3d_f64::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder};

use crate::Outcome;
use crate::timing::cpu_seconds;

/// How the bodies are laid out, each on its own part of a wide floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heap {
    /// Boxes that lie on the floor.
    Scattered,
    /// Boxes in stacks of five.
    Stacks,
    /// Boxes, balls and capsules in five tumbled layers, which fall into one heap.
    Tumbling,
}

impl Heap {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Scattered, Self::Stacks, Self::Tumbling];

    fn bodies(self, count: usize) -> impl Iterator<Item = (Form, DVec3, DQuat)> {
        let layers = if self == Self::Scattered { 1 } else { 5 };
        let (side, mut dice) = (((count / layers) as f64).sqrt().ceil() as usize, fastrand::Rng::with_seed(1));
        (0..count).map(move |index| {
            let (column, layer) = (index / layers, (index % layers) as f64);
            let cell = DVec3::new((column % side) as f64, layer, (column / side) as f64);
            if self != Self::Tumbling {
                return (Form::Box, cell * DVec3::new(2.0, 1.0, 2.0) + DVec3::Y * 0.5, DQuat::IDENTITY);
            }
            let [shift, turn] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| dice.f64() - 0.5)));
            let form = [Form::Box, Form::Ball, Form::Box, Form::Capsule][dice.usize(..4)];
            (form, cell * 1.9 + shift * 0.15 + DVec3::Y, DQuat::from_scaled_axis(turn * 3.0))
        })
    }
}

#[derive(Clone, Copy)]
enum Form {
    Box,
    Ball,
    Capsule,
}

const FLOOR: f64 = 1000.0;

/// `aboard`'s side.
pub struct Ours {
    world: World,
    bodies: Vec<FrameId>,
}

impl Ours {
    /// With so many bodies.
    pub fn new(heap: Heap, count: usize) -> Outcome<Self> {
        let (mut world, mut bodies) = (World::new(), Vec::new());
        world.add_solid(Solid::cuboid([FLOOR, 1.0, FLOOR]).at([0.0, -0.5, 0.0]))?;
        for (form, position, rotation) in heap.bodies(count) {
            let id = world.add_frame(Frame::new().at(position).rotated(rotation))?;
            let solid = match form {
                Form::Box => Solid::cuboid([1.0; 3]),
                Form::Ball => Solid::sphere(0.5),
                Form::Capsule => Solid::capsule(0.35, 1.5),
            };
            world.add_solid(solid.on(id))?;
            world.add_body(id, Body::new())?;
            bodies.push(id);
        }
        Ok(Self { world, bodies })
    }

    /// The seconds that a tick takes. Keeping the bodies awake does not count.
    pub fn step(&mut self) -> Outcome<f64> {
        for &id in self.bodies.iter().filter(|_| self.world.tick().is_multiple_of(20)).collect::<Vec<_>>() {
            self.world.body_mut(id)?.add_impulse([0.0, -1e-9, 0.0])?;
        }
        Ok(cpu_seconds(|| self.world.step()))
    }

    /// Of the bodies' centres, to show that both sides have done the same work.
    pub fn mean_height(&self) -> f64 {
        self.world.bodies().map(|body| body.centre_of_mass().y).sum::<f64>() / self.bodies.len() as f64
    }
}

/// Rapier's side: its defaults, contact recycling included, but for the substeps and for sleep.
pub struct Theirs {
    world: PhysicsWorld,
    forms: Vec<Form>,
}

impl Theirs {
    /// With so many bodies.
    pub fn new(heap: Heap, count: usize) -> Self {
        let bodies = heap.bodies(count).map(|(form, position, rotation)| {
            (form, RigidBodyBuilder::dynamic().pose(Pose::from_parts(position, rotation)))
        });
        Self { world: Self::build(bodies), forms: heap.bodies(count).map(|(form, ..)| form).collect() }
    }

    fn build(bodies: impl Iterator<Item = (Form, RigidBodyBuilder)>) -> PhysicsWorld {
        let mut world = PhysicsWorld::default();
        world.integration_parameters.num_solver_iterations = 8;
        let floor = ColliderBuilder::cuboid(FLOOR / 2.0, 0.5, FLOOR / 2.0).friction(0.6);
        world.insert(RigidBodyBuilder::fixed().translation(DVec3::NEG_Y * 0.5), floor);
        for (form, body) in bodies {
            let collider = match form {
                Form::Box => ColliderBuilder::cuboid(0.5, 0.5, 0.5),
                Form::Ball => ColliderBuilder::ball(0.5),
                Form::Capsule => ColliderBuilder::capsule_y(0.4, 0.35),
            };
            world.insert(body.can_sleep(false), collider.density(500.0).friction(0.6));
        }
        world
    }

    /// The seconds that a tick takes.
    pub fn step(&mut self) -> f64 {
        cpu_seconds(|| self.world.step())
    }

    /// The same for a copy that is built for the tick, as it must be if no snapshot is to hold anything of Rapier's.
    pub fn step_afresh(&self) -> f64 {
        let bodies = self.world.bodies.iter().filter(|(_, body)| body.is_dynamic()).map(|(_, body)| {
            RigidBodyBuilder::dynamic().pose(*body.position()).linvel(body.linvel()).angvel(body.angvel())
        });
        cpu_seconds(|| Self::build(self.forms.iter().copied().zip(bodies)).step())
    }

    /// As for ours.
    pub fn mean_height(&self) -> f64 {
        let heights =
            self.world.bodies.iter().filter(|(_, body)| body.is_dynamic()).map(|(_, body)| body.translation().y);
        heights.sum::<f64>() / self.forms.len() as f64
    }
}
