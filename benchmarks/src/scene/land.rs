//! Hills, as triangles and as blocks.

use aboard::voxel::{Block, Grid};
use glam::{DQuat, DVec3, IVec3};

use super::{Boulder, Mesh, Scene};
use crate::Outcome;

/// The height of the hills.
pub fn height(x: f64, z: f64) -> f64 {
    2.0 * (0.1 * x).sin() * (0.13 * z).cos() + 0.5 * (0.37 * x + 0.29 * z).sin()
}

impl Mesh {
    /// The hills, centred on the origin, in this many cells each way.
    pub fn hills(cells: u32, cell: f64) -> Self {
        let centred = |index: f64| (index - f64::from(cells) / 2.0) * cell;
        let mut mesh = Self::default();
        mesh.add_sheet([cells; 2], |column, row| {
            let (x, z) = (centred(column), centred(row));
            DVec3::new(x, height(x, z), z)
        });
        mesh
    }
}

/// From low enough to step over to higher than a character.
fn boulders(metres: u32) -> Vec<Boulder> {
    let mut random = fastrand::Rng::with_seed(1);
    let boulder = |_| {
        let [x, z] = [(); 2].map(|()| (random.f64() - 0.5) * f64::from(metres));
        let size = DVec3::from_array([(); 3].map(|()| 0.5 + 3.0 * random.f64()));
        let rotation = DQuat::from_rotation_y(random.f64() * std::f64::consts::TAU);
        Boulder { position: DVec3::new(x, height(x, z), z), rotation, size }
    };
    (0..500 * metres * metres / (256 * 256)).map(boulder).collect()
}

impl Scene {
    fn over_hills(metres: u32) -> Self {
        Self::square(f64::from(metres) / 2.0 - 2.0, |x, z| height(x, z) + 2.0)
    }

    /// Hills of 1 m cells, with 500 turned boxes to every 256 m square.
    pub fn terrain(metres: u32) -> Self {
        Self { mesh: Some(Mesh::hills(metres, 1.0)), boulders: boulders(metres), ..Self::over_hills(metres) }
    }

    /// Bare hills of 10 cm cells. No two triangles are in one plane.
    pub fn fine_terrain(metres: u32) -> Self {
        Self { mesh: Some(Mesh::hills(10 * metres, 0.1)), ..Self::over_hills(metres) }
    }

    /// The same heights as blocks.
    pub fn voxels(metres: u32) -> Outcome<Self> {
        let (mut grid, half) = (Grid::default(), metres as i32 / 2);
        for (x, z) in (-half..half).flat_map(|z| (-half..half).map(move |x| (x, z))) {
            let top = height(x.into(), z.into()).floor() as i32;
            grid.fill(IVec3::new(x, -5, z), IVec3::new(x, top, z), Block::STONE)?;
        }
        Ok(Self { voxels: Some(grid), ..Self::over_hills(metres) })
    }
}
