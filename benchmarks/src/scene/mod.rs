//! The scenes, as plain data that every side can build.

mod buildings;
mod land;
mod mesh;
mod model;

use aboard::voxel::Grid;
use glam::{DQuat, DVec3};

pub use self::land::height;
pub use self::mesh::Mesh;
pub use self::model::Footprint;

/// Ticks a second.
pub const TICK_RATE: f64 = 60.0;
/// Metres across a deck.
pub const DECK: f64 = 16.0;

/// What is walked on, and how.
#[derive(Clone)]
pub struct Scene {
    /// Triangles that stand still, wound to face out.
    pub mesh: Option<Mesh>,
    /// Boxes that stand still.
    pub boulders: Vec<Boulder>,
    /// Blocks of 1 m.
    pub voxels: Option<Grid>,
    /// If there are any, character `index` rides deck `index % decks.len()`, and its places are measured from that deck's top.
    pub decks: Vec<Deck>,
    /// Places for characters' feet, just above the ground.
    pub starts: Vec<DVec3>,
    /// Square metres that can be walked on.
    pub area: f64,
    /// Where characters go.
    pub habit: Habit,
    /// Where there is ground, if not everywhere. Characters turn away from its edges.
    pub footprint: Option<Footprint>,
    /// Whoever falls below this height starts again.
    pub lowest: f64,
    /// Whether one of the boulders is taken away and put back in every tick.
    pub is_edited: bool,
}

/// How characters choose their headings.
#[derive(Clone, Copy)]
pub enum Habit {
    /// Any way, turning back at the sides of this box.
    Wander(DVec3, DVec3),
    /// Aslant into a wall at `z = 0`, turning back this far along X.
    SlideAlongWall(f64),
    /// To and fro through a door at the origin, turning back this far along Z.
    ThroughDoor(f64),
}

/// Whether characters block each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manners {
    /// They walk through each other.
    Ghosts,
    /// They do not.
    Blocking,
}

/// A turned box.
#[derive(Clone, Copy)]
pub struct Boulder {
    /// Its centre.
    pub position: DVec3,
    /// How it is turned.
    pub rotation: DQuat,
    /// Its full size.
    pub size: DVec3,
}

/// A turning slab.
#[derive(Clone, Copy)]
pub struct Deck {
    /// The centre of its top.
    pub top: DVec3,
    /// Degrees a second.
    pub spin: f64,
}

impl Deck {
    /// How it is turned at a tick.
    pub fn rotation(&self, tick: u32) -> DQuat {
        DQuat::from_rotation_y((self.spin * f64::from(tick) / TICK_RATE % 360.0).to_radians())
    }
}

/// The most characters that a scene has places for.
const STARTS: usize = 10_000;

impl Scene {
    /// A square about the origin with nothing in it yet. Characters start at the height that `ground` gives for their X and Z.
    fn square(range: f64, ground: impl Fn(f64, f64) -> f64) -> Self {
        let corner = DVec3::new(range, 0.0, range);
        Self::rectangle(-corner, corner, ground)
    }

    /// The same between two corners.
    pub fn rectangle(low: DVec3, high: DVec3, ground: impl Fn(f64, f64) -> f64) -> Self {
        let mut random = fastrand::Rng::with_seed(2);
        let size = high - low;
        let start = |_| {
            let place = low + size * DVec3::new(random.f64(), 0.0, random.f64());
            place.with_y(ground(place.x, place.z))
        };
        Self {
            mesh: None,
            boulders: Vec::new(),
            voxels: None,
            decks: Vec::new(),
            starts: (0..STARTS).map(start).collect(),
            area: size.x * size.z,
            habit: Habit::Wander(low, high),
            footprint: None,
            lowest: -20.0,
            is_edited: false,
        }
    }

    /// This many turning decks.
    pub fn decks(count: u32) -> Self {
        let row = f64::from(count).sqrt().ceil() as u32;
        let deck = |index: u32| Deck {
            top: DVec3::new((index % row).into(), 0.0, (index / row).into()) * 2.0 * DECK,
            spin: 10.0 + f64::from(index % 7) * 5.0,
        };
        let one = Self::square(DECK / 2.0 - 2.0, |_, _| 0.05);
        Self { decks: (0..count).map(deck).collect(), area: one.area * f64::from(count), ..one }
    }
}
