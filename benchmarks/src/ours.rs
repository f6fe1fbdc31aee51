//! The scenes in aboard.

use aboard::{Character, CharacterId, Frame, FrameId, Input, Pose, Shape, Solid, SolidId, Space, World};
use glam::DVec3;

use crate::Outcome;
use crate::scene::{Boulder, DECK, Manners, Scene};
use crate::wander::Side;

/// A world with its characters.
pub struct Ours {
    /// The world.
    pub world: World,
    /// What carries the ground: the decks, or else the world alone.
    pub frames: Vec<FrameId>,
    boulders: Vec<(SolidId, Boulder)>,
    people: Vec<CharacterId>,
}

fn solid_of(boulder: Boulder) -> Solid {
    Solid::cuboid(boulder.size).at(boulder.position).rotated(boulder.rotation)
}

impl Ours {
    /// A world with only the ground in it.
    pub fn deserted(scene: &Scene) -> Outcome<Self> {
        let (mut world, mut frames, mut boulders) = (World::new(), Vec::new(), Vec::new());
        if let Some(mesh) = scene.mesh.clone() {
            world.add_solid(Solid::new(Shape::mesh(mesh.vertices, mesh.triangles)?))?;
        }
        for &boulder in &scene.boulders {
            boulders.push((world.add_solid(solid_of(boulder))?, boulder));
        }
        if let Some(grid) = scene.voxels.clone() {
            world.add_solid(Solid::voxels(grid, 1.0))?;
        }
        for deck in &scene.decks {
            let deck = world.add_frame(Frame::new().at(deck.top).spinning([0.0, deck.spin, 0.0]))?;
            world.add_solid(Solid::cuboid([DECK, 1.0, DECK]).on(deck).at([0.0, -0.5, 0.0]))?;
            frames.push(deck);
        }
        if frames.is_empty() {
            frames.push(FrameId::WORLD);
        }
        Ok(Self { world, frames, boulders, people: Vec::new() })
    }

    /// With characters that take its frames in turn.
    pub fn peopled(mut self, starts: &[DVec3], manners: Manners) -> Outcome<Self> {
        let person = Character::new().tuned(|it| {
            it.crowd = manners == Manners::Blocking;
            // The peers take a new velocity at once.
            it.start_time = 1e-3;
        });
        for (&feet, &frame) in starts.iter().zip(self.frames.iter().cycle()) {
            self.people.push(self.world.add_character(person.clone().on(frame).at(feet))?);
        }
        Ok(self)
    }
}

impl Side for Ours {
    const NAME: &str = "aboard";

    fn new(scene: &Scene, starts: &[DVec3], manners: Manners) -> Outcome<Self> {
        Self::deserted(scene)?.peopled(starts, manners)
    }

    fn steer(&mut self, index: usize, heading: DVec3) -> Outcome {
        Ok(self.world.set_input(self.people[index], Input::walk(heading).in_space(Space::Frame))?)
    }

    fn place(&mut self, index: usize, feet: DVec3) -> Outcome {
        let frame = self.frames[index % self.frames.len()];
        Ok(self.world.character_mut(self.people[index])?.teleport(frame, Pose::at(feet))?)
    }

    fn replace_boulder(&mut self, index: usize) -> Outcome {
        let (id, boulder) = &mut self.boulders[index];
        self.world.remove_solid(*id)?;
        *id = self.world.add_solid(solid_of(*boulder))?;
        Ok(())
    }

    fn step(&mut self) -> Outcome {
        self.world.step();
        Ok(())
    }

    fn stance(&self, index: usize) -> Outcome<(DVec3, bool)> {
        let character = self.world.character(self.people[index])?;
        Ok((character.local_pose().position, character.is_grounded()))
    }
}
