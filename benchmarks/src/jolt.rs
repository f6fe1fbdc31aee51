//! The scenes in Jolt, with its `CharacterVirtual` set up at its best.

use aboard::voxel::Grid;
use aboard::voxel::mesh::Mesher;
use glam::{DVec3, Quat, Vec3};
use oxijolt::{
    BodyId, BodySettings, CharacterId, CharacterSettings, ExtendedUpdateSettings, GroundState, InnerBody, MeshSettings,
    ObjectLayer, PhysicsWorld, QueryFilter, RVec3, RayCast, Shape, WorldSettings,
};

use crate::Outcome;
use crate::rapier::DT;
use crate::scene::{Boulder, DECK, Deck, Manners, Mesh, Scene};
use crate::wander::{Side, WALK_SPEED};

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// A physics world with its characters.
pub struct Jolt {
    physics: PhysicsWorld,
    boulders: Vec<(BodyId, Boulder)>,
    decks: Vec<(BodyId, Deck)>,
    /// Each with the velocity that it wants, in its deck's axes if it has one.
    walkers: Vec<(CharacterId, Vec3)>,
    tick: u32,
}

fn position(point: DVec3) -> RVec3 {
    RVec3::new(point.x as f32, point.y as f32, point.z as f32)
}

/// A mesh with four triangles to a leaf, which is Jolt's fastest for a character.
fn shape_of(mesh: &Mesh) -> Outcome<Shape> {
    let vertices: Vec<oxijolt::Vec3> = mesh.vertices.iter().map(|vertex| vertex.as_vec3().into()).collect();
    let settings = MeshSettings::default().max_triangles_per_leaf(4);
    Ok(Shape::new_mesh_with_settings(&vertices, &mesh.triangles, &settings)?.0)
}

/// Jolt has no voxels, so its users mesh them. These faces are merged greedily.
fn surface_of(grid: &Grid) -> Mesh {
    let mut mesh = Mesh::default();
    for chunk in Mesher::greedy().without_occlusion().mesh_all(grid) {
        let indices: Vec<u32> = chunk.opaque.indices.iter().map(|index| index + mesh.vertices.len() as u32).collect();
        mesh.triangles.extend(indices.as_chunks::<3>().0);
        let corners = chunk.opaque.positions.iter().map(|&corner| Vec3::from(corner).as_dvec3());
        mesh.vertices.extend(corners.map(|corner| corner + chunk.origin().as_dvec3()));
    }
    mesh
}

fn add_boulder(physics: &mut PhysicsWorld, boulder: Boulder) -> Outcome<BodyId> {
    let body = BodySettings::new_static().position(position(boulder.position));
    let shape = Shape::new_box((boulder.size.as_vec3() / 2.0).into())?;
    Ok(physics.create_body(&shape, &body.rotation(boulder.rotation.as_quat().into()))?)
}

fn centre_of(deck: &Deck) -> RVec3 {
    position(deck.top - DVec3::Y * 0.5)
}

impl Jolt {
    /// Whether a ray meets anything.
    pub fn ray_hits(&self, start: DVec3, travel: DVec3) -> Outcome<bool> {
        let ray = RayCast::new(position(start), travel.as_vec3().into());
        Ok(self.physics.cast_ray(&ray, &QueryFilter::new())?.is_some())
    }

    fn deck_of(&self, index: usize) -> Deck {
        let still = Deck { top: DVec3::ZERO, spin: 0.0 };
        self.decks.get(index % self.decks.len().max(1)).map_or(still, |deck| deck.1)
    }

    /// From a character's coordinates to the world's.
    fn in_world(&self, index: usize, point: DVec3) -> RVec3 {
        let deck = self.deck_of(index);
        position(deck.top + deck.rotation(self.tick) * point)
    }
}

impl Side for Jolt {
    const NAME: &str = "Jolt";

    fn new(scene: &Scene, starts: &[DVec3], manners: Manners) -> Outcome<Self> {
        let bodies = starts.len() + scene.boulders.len() + scene.decks.len() + 16;
        let mut physics = PhysicsWorld::new(WorldSettings::default().single_threaded().max_bodies(bodies as u32))?;
        for mesh in scene.mesh.iter().chain(&scene.voxels.as_ref().map(surface_of)) {
            physics.create_body(&shape_of(mesh)?, &BodySettings::new_static())?;
        }
        let mut jolt = Self { physics, boulders: Vec::new(), decks: Vec::new(), walkers: Vec::new(), tick: 0 };
        for &boulder in &scene.boulders {
            jolt.boulders.push((add_boulder(&mut jolt.physics, boulder)?, boulder));
        }
        let slab = Shape::new_box(Vec3::new(DECK as f32 / 2.0, 0.5, DECK as f32 / 2.0).into())?;
        for deck in &scene.decks {
            let body = BodySettings::new_kinematic().position(centre_of(deck));
            jolt.decks.push((jolt.physics.create_body(&slab, &body)?, *deck));
        }
        // Inner bodies are found through the broad phase. Jolt's list of characters is searched from end to end.
        let capsule = Shape::new_capsule(0.6, 0.3)?;
        let inner =
            (manners == Manners::Blocking).then_some(InnerBody { shape: &capsule, object_layer: ObjectLayer::MOVING });
        let settings = CharacterSettings::humanoid(1.8, 0.3)?
            .max_slope_angle(45_f32.to_radians())
            .back_face_collision(false)
            .predictive_contact_distance(0.03)
            .inner_body(inner);
        for (index, &feet) in starts.iter().enumerate() {
            let feet = jolt.in_world(index, feet);
            jolt.walkers.push((jolt.physics.create_character(&settings, feet, Quat::IDENTITY.into())?, Vec3::ZERO));
        }
        jolt.physics.optimize_broad_phase();
        Ok(jolt)
    }

    fn steer(&mut self, index: usize, heading: DVec3) -> Outcome {
        self.walkers[index].1 = heading.as_vec3() * WALK_SPEED;
        Ok(())
    }

    fn place(&mut self, index: usize, feet: DVec3) -> Outcome {
        let feet = self.in_world(index, feet);
        let mut character = self.physics.character_mut(self.walkers[index].0)?;
        character.set_position(feet)?;
        Ok(character.set_linear_velocity(Vec3::ZERO.into())?)
    }

    fn replace_boulder(&mut self, index: usize) -> Outcome {
        let (body, boulder) = &mut self.boulders[index];
        self.physics.remove_body(*body)?;
        *body = add_boulder(&mut self.physics, *boulder)?;
        Ok(())
    }

    fn step(&mut self) -> Outcome {
        self.tick += 1;
        let mut turns = Vec::with_capacity(self.decks.len());
        for (body, deck) in &self.decks {
            let turn = deck.rotation(self.tick).as_quat();
            self.physics.body_mut(*body)?.move_kinematic(centre_of(deck), turn.into(), DT)?;
            turns.push(turn);
        }
        let (settings, filter) = (ExtendedUpdateSettings::default(), QueryFilter::new());
        let turns = turns.into_iter().cycle().chain(std::iter::repeat(Quat::IDENTITY));
        for (&(id, wanted), turn) in self.walkers.iter().zip(turns) {
            let character = self.physics.character(id)?;
            // It feels no gravity while it is grounded.
            let carried = match character.ground_state() {
                GroundState::OnGround => character.ground_velocity().into(),
                _ => Vec3::Y * character.linear_velocity().y + GRAVITY * DT,
            };
            self.physics.character_mut(id)?.set_linear_velocity((carried + turn * wanted).into())?;
            self.physics.update_character(id, DT, GRAVITY.into(), &settings, &filter)?;
        }
        // The step moves the decks, and keeps the broad phase's tree in order.
        let _ = self.physics.step(DT)?;
        Ok(())
    }

    fn stance(&self, index: usize) -> Outcome<(DVec3, bool)> {
        let (character, deck) = (self.physics.character(self.walkers[index].0)?, self.deck_of(index));
        let RVec3 { x, y, z } = character.position();
        let feet = deck.rotation(self.tick).inverse() * (Vec3::new(x, y, z).as_dvec3() - deck.top);
        Ok((feet, character.ground_state() == GroundState::OnGround))
    }
}
