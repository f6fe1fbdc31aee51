//! The scenes in Rapier, with its `KinematicCharacterController` set up at its best.

use glam::{DVec3, Quat, Vec3};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::shape::Capsule;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryPipeline, TriMeshFlags};

use crate::Outcome;
use crate::scene::{self, DECK, Ground, TICK_RATE};
use crate::wander::{Side, Wanderers};

/// Seconds in a tick.
pub const DT: f32 = 1.0 / TICK_RATE as f32;
/// From a capsule's feet to its centre.
pub const RISE: Vec3 = Vec3::new(0.0, 0.9, 0.0);

/// A capsule of aboard's default size, and what a game keeps for it.
#[derive(Clone, Copy, Default)]
pub struct Walker {
    /// Its centre.
    pub position: Vec3,
    /// Metres a second that it wants to walk at.
    pub velocity: Vec3,
    /// Whether its last move ended on the ground.
    pub grounded: bool,
    falling: f32,
}

impl Walker {
    /// One with its feet at a place.
    pub fn at(feet: Vec3) -> Self {
        Self { position: feet + RISE, ..Self::default() }
    }

    /// Moves it by a tick, in the world. It feels no gravity while it is grounded.
    pub fn step(&mut self, queries: &QueryPipeline) {
        let (max_height, min_width) = (CharacterLength::Absolute(0.4), CharacterLength::Absolute(0.1));
        let controller = KinematicCharacterController {
            autostep: Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: false }),
            snap_to_ground: Some(CharacterLength::Absolute(0.3)),
            ..Default::default()
        };
        self.falling = if self.grounded { 0.0 } else { self.falling + 9.81 * DT };
        let (pose, wish) = (Pose::from_translation(self.position), (self.velocity - Vec3::Y * self.falling) * DT);
        let moved = controller.move_shape(DT, queries, &Capsule::new_y(0.6, 0.3), &pose, wish, |_| ());
        (self.position, self.grounded) = (self.position + moved.translation, moved.grounded);
    }
}

/// A collider that is turned by hand. It has no body, so the controller sees no velocity to carry its riders by.
pub struct Turntable {
    collider: ColliderHandle,
    centre: Vec3,
    /// Degrees a second.
    spin: f64,
}

impl Turntable {
    /// Adds one whose top has its middle at `top`.
    pub fn new(physics: &mut PhysicsWorld, top: DVec3, spin: f64) -> Self {
        let centre = top.as_vec3() - Vec3::Y * 0.5;
        Self { collider: physics.insert_collider(Self::slab().translation(centre), None), centre, spin }
    }

    /// Its shape.
    pub fn slab() -> ColliderBuilder {
        ColliderBuilder::cuboid(DECK as f32 / 2.0, 0.5, DECK as f32 / 2.0)
    }

    /// Turns it to where it is at `tick`.
    pub fn turn(&self, physics: &mut PhysicsWorld, tick: u32) -> Pose {
        let angle = (self.spin * f64::from(tick) / TICK_RATE % 360.0).to_radians();
        let pose = Pose::from_parts(self.centre, Quat::from_rotation_y(angle as f32));
        physics.colliders[self.collider].set_position(pose);
        pose
    }
}

/// A physics world with its characters, which are not colliders in it. Riders of decks are re-parented by hand.
pub struct Rapier {
    physics: PhysicsWorld,
    decks: Vec<(Turntable, Pose)>,
    /// In their deck's coordinates, if they have one.
    walkers: Vec<Walker>,
    tick: u32,
}

impl Rapier {
    /// Characters that are under way.
    pub fn wandering(ground: Ground, count: usize) -> Outcome<Wanderers<Self>> {
        let (mut physics, mut decks, mut lift) = (PhysicsWorld::new(), Vec::new(), Vec3::ZERO);
        match ground {
            Ground::Mesh(cells) => {
                let (vertices, triangles) = scene::hills(cells);
                let vertices = vertices.into_iter().map(|vertex| vertex.as_vec3()).collect();
                let hills = ColliderBuilder::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES)?;
                physics.insert_collider(hills, None);
                for boulder in scene::boulders(cells) {
                    let half = boulder.size.as_vec3() / 2.0;
                    let pose = Pose::from_parts(boulder.position.as_vec3(), boulder.rotation.as_quat());
                    physics.insert_collider(ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose), None);
                }
            }
            Ground::Voxels(cells) => {
                let solid = scene::columns(cells).flat_map(|(low, high)| (low.y..=high.y).map(move |y| low.with_y(y)));
                physics.insert_collider(ColliderBuilder::voxels(Vec3::ONE, &solid.collect::<Vec<_>>()), None);
            }
            Ground::Decks(count) => {
                let tops = (0..count).map(|index| scene::deck(index, count));
                decks.extend(tops.map(|(top, spin)| (Turntable::new(&mut physics, top, spin), Pose::IDENTITY)));
                lift = Vec3::Y * 0.5;
            }
        }
        physics.step();
        let walkers = ground.starts(count).into_iter().map(|feet| Walker::at(feet.as_vec3() + lift)).collect();
        Ok(Wanderers::new(Self { physics, decks, walkers, tick: 0 }, ground, count))
    }
}

impl Side for Rapier {
    fn steer(&mut self, index: usize, heading: DVec3) {
        self.walkers[index].velocity = heading.as_vec3() * 5.0;
    }

    fn step(&mut self) {
        if self.decks.is_empty() {
            let queries = self.physics.query_pipeline();
            return self.walkers.iter_mut().for_each(|walker| walker.step(&queries));
        }
        self.tick += 1;
        for (deck, pose) in &mut self.decks {
            *pose = deck.turn(&mut self.physics, self.tick);
        }
        self.physics.step();
        let queries = self.physics.query_pipeline();
        for (walker, (_, pose)) in self.walkers.iter_mut().zip(self.decks.iter().cycle()) {
            let (position, velocity) = (pose.transform_point(walker.position), pose.rotation * walker.velocity);
            let mut in_world = Walker { position, velocity, ..*walker };
            in_world.step(&queries);
            let position = pose.inverse_transform_point(in_world.position);
            *walker = Walker { position, velocity: walker.velocity, ..in_world };
        }
    }

    fn stance(&self, index: usize) -> (DVec3, bool) {
        ((self.walkers[index].position - RISE).as_dvec3(), self.walkers[index].grounded)
    }
}
