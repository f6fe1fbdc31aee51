//! Noise at the coordinates of cells.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use glam::{IVec3, Vec3};

/// Noise repeats after twice this many cells, since farther out `f32` cannot tell neighbours apart.
const HALF_PERIOD: i32 = 1 << 22;

fn wrapped(cell: IVec3) -> Vec3 {
    (((cell.wrapping_add(IVec3::splat(HALF_PERIOD))) & (2 * HALF_PERIOD - 1)) - HALF_PERIOD).as_vec3()
}

/// Smooth noise from -1 to 1.
pub(super) struct Swell(FastNoiseLite);

impl Swell {
    /// `width` is the size of its largest features, in cells.
    pub fn new(seed: i32, width: f32, octaves: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed);
        noise.set_frequency(Some(1.0 / width));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        Self(noise)
    }

    /// Zero at the origin, whatever the seed.
    pub fn over(&self, x: i32, z: i32) -> f32 {
        let at = wrapped(IVec3::new(x, 0, z));
        self.0.get_noise_2d(at.x, at.z)
    }

    pub fn at(&self, cell: IVec3) -> f32 {
        let at = wrapped(cell);
        self.0.get_noise_3d(at.x, at.y, at.z)
    }
}

/// An unrelated number from 0 to 1 for each cell.
pub(crate) struct Dice(FastNoiseLite);

impl Dice {
    pub fn new(seed: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed);
        noise.set_noise_type(Some(NoiseType::Value));
        noise.set_frequency(Some(1.0));
        Self(noise)
    }

    pub fn roll(&self, cell: impl Into<IVec3>) -> f32 {
        let at = wrapped(cell.into());
        self.0.get_noise_3d(at.x, at.y, at.z) * 0.5 + 0.5
    }
}
