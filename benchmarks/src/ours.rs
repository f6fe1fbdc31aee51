//! The scenes in aboard.

use aboard::voxel::{Block, Grid};
use aboard::{Character, CharacterId, Frame, FrameId, Input, Shape, Solid, Space, World};
use glam::DVec3;

use crate::Outcome;
use crate::scene::{self, DECK, Ground};
use crate::wander::{Side, Wanderers};

/// Whether characters block each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manners {
    /// They walk through each other.
    Ghosts,
    /// They do not.
    Blocking,
}

/// A world with its characters.
pub struct Ours {
    /// The world.
    pub world: World,
    people: Vec<CharacterId>,
}

/// A world with only the ground in it, and the frames that carry that.
pub fn lay(ground: Ground) -> Outcome<(World, Vec<FrameId>)> {
    let (mut world, mut frames) = (World::new(), vec![FrameId::WORLD]);
    match ground {
        Ground::Mesh(cells) => {
            let (vertices, triangles) = scene::hills(cells);
            world.add_solid(Solid::new(Shape::mesh(vertices, triangles)?))?;
            for boulder in scene::boulders(cells) {
                world.add_solid(Solid::cuboid(boulder.size).at(boulder.position).rotated(boulder.rotation))?;
            }
        }
        Ground::Voxels(cells) => {
            let mut grid = Grid::default();
            scene::columns(cells).try_for_each(|(low, high)| grid.fill(low, high, Block::STONE))?;
            world.add_solid(Solid::voxels(grid, 1.0))?;
        }
        Ground::Decks(decks) => {
            frames.clear();
            for (position, spin) in (0..decks).map(|index| scene::deck(index, decks)) {
                let deck = world.add_frame(Frame::new().at(position).spinning([0.0, spin, 0.0]))?;
                world.add_solid(Solid::cuboid([DECK, 1.0, DECK]).on(deck).at([0.0, -0.5, 0.0]))?;
                frames.push(deck);
            }
        }
    }
    Ok((world, frames))
}

impl Ours {
    /// Characters that stand about.
    pub fn new(ground: Ground, count: usize, manners: Manners) -> Outcome<Self> {
        let (mut world, frames) = lay(ground)?;
        let person = Character::new().tuned(|it| it.crowd = manners == Manners::Blocking);
        let places = ground.starts(count).into_iter().zip(frames.iter().cycle());
        let people = places.map(|(feet, &frame)| world.add_character(person.clone().on(frame).at(feet)));
        Ok(Self { people: people.collect::<Result<_, _>>()?, world })
    }

    /// Characters that are under way.
    pub fn wandering(ground: Ground, count: usize, manners: Manners) -> Outcome<Wanderers<Self>> {
        Ok(Wanderers::new(Self::new(ground, count, manners)?, ground, count))
    }
}

impl Side for Ours {
    fn steer(&mut self, index: usize, heading: DVec3) {
        let steered = self.world.set_input(self.people[index], Input::walk(heading).in_space(Space::Frame));
        assert!(steered.is_ok(), "{steered:?}");
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn stance(&self, index: usize) -> (DVec3, bool) {
        let character = self.world.character(self.people[index]);
        character.map_or((DVec3::NAN, false), |it| (it.local_pose().position, it.is_grounded()))
    }
}
