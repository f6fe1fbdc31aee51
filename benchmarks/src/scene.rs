//! The scenes, as plain data that either side can build.

use glam::{DQuat, DVec3, IVec3};

/// Ticks a second.
pub const TICK_RATE: f64 = 60.0;
/// Metres across a deck.
pub const DECK: f64 = 16.0;

/// What is walked on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// Hills of 1 m cells, this many each way, as a triangle mesh with 500 turned boxes to every 256 x 256.
    Mesh(u32),
    /// The same heights as 1 m voxels.
    Voxels(u32),
    /// This many turning decks.
    Decks(u32),
}

/// A turned box.
pub struct Boulder {
    /// Its centre.
    pub position: DVec3,
    /// How it is turned.
    pub rotation: DQuat,
    /// Its full size.
    pub size: DVec3,
}

/// The height of the hills.
pub fn height(x: f64, z: f64) -> f64 {
    2.0 * (0.1 * x).sin() * (0.13 * z).cos() + 0.5 * (0.37 * x + 0.29 * z).sin()
}

/// The hills' vertices and triangles, centred on the origin.
pub fn hills(cells: u32) -> (Vec<DVec3>, Vec<[u32; 3]>) {
    let row = cells + 1;
    let centred = |index: u32| f64::from(index) - f64::from(cells) / 2.0;
    let vertices = (0..row * row).map(|at| (centred(at % row), centred(at / row)));
    let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let triangles = corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    (vertices.map(|(x, z)| DVec3::new(x, height(x, z), z)).collect(), triangles.collect())
}

/// The boxes on the hills, from low enough to step over to higher than a character.
pub fn boulders(cells: u32) -> Vec<Boulder> {
    let mut random = fastrand::Rng::with_seed(1);
    let boulder = |_| {
        let [x, z] = [(); 2].map(|()| (random.f64() - 0.5) * f64::from(cells));
        let size = DVec3::from_array([(); 3].map(|()| 0.5 + 3.0 * random.f64()));
        let rotation = DQuat::from_rotation_y(random.f64() * std::f64::consts::TAU);
        Boulder { position: DVec3::new(x, height(x, z), z), rotation, size }
    };
    (0..500 * cells * cells / (256 * 256)).map(boulder).collect()
}

/// The lowest and the highest solid cell of each column.
pub fn columns(cells: u32) -> impl Iterator<Item = (IVec3, IVec3)> {
    let half = cells as i32 / 2;
    let places = (-half..half).flat_map(move |z| (-half..half).map(move |x| (x, z)));
    places.map(|(x, z)| (IVec3::new(x, -5, z), IVec3::new(x, height(x.into(), z.into()).floor() as i32, z)))
}

/// The centre of a deck's top, and the degrees a second that it turns by.
pub fn deck(index: u32, decks: u32) -> (DVec3, f64) {
    let row = f64::from(decks).sqrt().ceil() as u32;
    (DVec3::new((index % row).into(), 0.0, (index / row).into()) * 2.0 * DECK, 10.0 + f64::from(index % 7) * 5.0)
}

impl Ground {
    /// Metres from the middle, along either axis, beyond which a wanderer turns back.
    pub fn range(self) -> f64 {
        match self {
            Self::Mesh(cells) | Self::Voxels(cells) => f64::from(cells) / 2.0 - 2.0,
            Self::Decks(_) => DECK / 2.0 - 2.0,
        }
    }

    /// Where each character's feet start: on the hills a little above them, or on deck `index % decks`.
    pub fn starts(self, count: usize) -> Vec<DVec3> {
        let mut random = fastrand::Rng::with_seed(2);
        let start = |_| {
            let [x, z] = [(); 2].map(|()| (2.0 * random.f64() - 1.0) * self.range());
            DVec3::new(x, if matches!(self, Self::Decks(_)) { 0.05 } else { height(x, z) + 2.0 }, z)
        };
        (0..count).map(start).collect()
    }
}
