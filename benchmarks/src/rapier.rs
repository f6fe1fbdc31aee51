//! The scenes in Rapier, with its `KinematicCharacterController` set up at its best.

use glam::{DVec3, Quat, Vec3};
use rapier3d::control::{CharacterAutostep, CharacterLength, KinematicCharacterController};
use rapier3d::parry::shape::Capsule;
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryFilter, QueryPipeline, TriMeshFlags,
};

use crate::Outcome;
use crate::scene::{Boulder, DECK, Manners, Scene, TICK_RATE};
use crate::wander::{Side, WALK_SPEED};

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
            // The default leaves it caught on the ground's edges for many rounds.
            normal_nudge_factor: 1e-2,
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

/// A physics world with its characters. Riders of decks are re-parented by hand.
pub struct Rapier {
    physics: PhysicsWorld,
    boulders: Vec<(ColliderHandle, Boulder)>,
    decks: Vec<(Turntable, Pose)>,
    /// In their deck's coordinates, if they have one. They have colliders only if they block each other.
    walkers: Vec<(Walker, Option<ColliderHandle>)>,
    /// From the origin of their coordinates to the ground.
    lift: Vec3,
    tick: u32,
}

fn collider_of(boulder: Boulder) -> ColliderBuilder {
    let half = boulder.size.as_vec3() / 2.0;
    let pose = Pose::from_parts(boulder.position.as_vec3(), boulder.rotation.as_quat());
    ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose)
}

impl Rapier {
    fn deck_pose(&self, index: usize) -> Pose {
        self.decks.get(index % self.decks.len().max(1)).map_or(Pose::IDENTITY, |deck| deck.1)
    }

    /// Turns the decks, and takes the riders' colliders along.
    fn move_colliders(&mut self) {
        for (deck, pose) in &mut self.decks {
            *pose = deck.turn(&mut self.physics, self.tick);
        }
        for (index, (walker, collider)) in self.walkers.iter().enumerate() {
            let Some(collider) = *collider else { break };
            let position = self.deck_pose(index).transform_point(walker.position);
            self.physics.colliders[collider].set_translation(position);
        }
        self.physics.step();
    }
}

impl Side for Rapier {
    const NAME: &str = "Rapier";

    fn new(scene: &Scene, starts: &[DVec3], manners: Manners) -> Outcome<Self> {
        let mut physics = PhysicsWorld::new();
        if let Some(mesh) = scene.mesh.clone() {
            let vertices = mesh.vertices.iter().map(|vertex| vertex.as_vec3()).collect();
            let ground =
                ColliderBuilder::trimesh_with_flags(vertices, mesh.triangles, TriMeshFlags::FIX_INTERNAL_EDGES)?;
            physics.insert_collider(ground, None);
        }
        if let Some(grid) = &scene.voxels {
            let (mut cells, (low, high)) = (Vec::new(), grid.bounds().unwrap_or_default());
            grid.for_each_solid(low, high, |cell| cells.push(cell));
            physics.insert_collider(ColliderBuilder::voxels(Vec3::ONE, &cells), None);
        }
        let boulders = scene.boulders.iter().map(|&it| (physics.insert_collider(collider_of(it), None), it)).collect();
        let decks =
            scene.decks.iter().map(|it| (Turntable::new(&mut physics, it.top, it.spin), Pose::IDENTITY)).collect();
        let lift = if scene.decks.is_empty() { Vec3::ZERO } else { Vec3::Y * 0.5 };
        let walker = |feet: &DVec3| {
            let add = || physics.insert_collider(ColliderBuilder::capsule_y(0.6, 0.3), None);
            (Walker::at(feet.as_vec3() + lift), (manners == Manners::Blocking).then(add))
        };
        let walkers = starts.iter().map(walker).collect();
        let mut rapier = Self { physics, boulders, decks, walkers, lift, tick: 0 };
        rapier.move_colliders();
        Ok(rapier)
    }

    fn steer(&mut self, index: usize, heading: DVec3) -> Outcome {
        self.walkers[index].0.velocity = heading.as_vec3() * WALK_SPEED;
        Ok(())
    }

    fn place(&mut self, index: usize, feet: DVec3) -> Outcome {
        let walker = &mut self.walkers[index].0;
        *walker = Walker { velocity: walker.velocity, ..Walker::at(feet.as_vec3() + self.lift) };
        Ok(())
    }

    fn replace_boulder(&mut self, index: usize) -> Outcome {
        let (collider, boulder) = &mut self.boulders[index];
        self.physics.remove_collider(*collider);
        *collider = self.physics.insert_collider(collider_of(*boulder), None);
        self.physics.step();
        Ok(())
    }

    fn step(&mut self) -> Outcome {
        self.tick += 1;
        if !self.decks.is_empty() || self.walkers.first().is_some_and(|(_, collider)| collider.is_some()) {
            self.move_colliders();
        }
        for index in 0..self.walkers.len() {
            let pose = self.deck_pose(index);
            let (walker, exclude_collider) = &mut self.walkers[index];
            let filter = QueryFilter { exclude_collider: *exclude_collider, ..QueryFilter::default() };
            let (position, velocity) = (pose.transform_point(walker.position), pose.rotation * walker.velocity);
            let mut in_world = Walker { position, velocity, ..*walker };
            in_world.step(&self.physics.query_pipeline().with_filter(filter));
            let position = pose.inverse_transform_point(in_world.position);
            *walker = Walker { position, velocity: walker.velocity, ..in_world };
        }
        Ok(())
    }

    fn stance(&self, index: usize) -> Outcome<(DVec3, bool)> {
        let walker = &self.walkers[index].0;
        Ok(((walker.position - RISE - self.lift).as_dvec3(), walker.grounded))
    }
}
