use glam::{FloatExt, IVec3};

use super::noise::{Dice, Swell};
use super::{Purpose, Terrain};
use crate::chunk::Span;
use crate::{Block, CHUNK_EDGE};

/// Cave noise is sampled this many cells apart and blended between, at a 45th of the cost.
const STRIDE: i32 = 4;
const SAMPLES: i32 = CHUNK_EDGE / STRIDE + 1;

pub(super) struct Caves {
    noise: Swell,
    /// Rock is hollow where the noise is above this.
    threshold: f32,
}

/// The caves of one chunk.
pub(super) struct Hollows {
    /// In the order of [`Span::points`]; above zero is hollow.
    samples: Vec<f32>,
}

impl Caves {
    pub fn new(terrain: &Terrain) -> Self {
        let threshold = if terrain.caves > 0.0 { 0.7 - 0.5 * terrain.caves as f32 } else { 2.0 };
        Self { noise: Swell::new(terrain.seed_for(Purpose::Caves), 48.0, 2), threshold }
    }

    pub fn in_chunk(&self, corner: IVec3) -> Hollows {
        let lattice = Span::between(IVec3::ZERO, IVec3::splat(SAMPLES - 1)).points();
        // Squeezed in height, caves get floors to walk on.
        let sample = |point: IVec3| self.noise.at((corner + point * STRIDE) * IVec3::new(1, 2, 1)) - self.threshold;
        Hollows { samples: lattice.map(sample).collect() }
    }
}

impl Hollows {
    pub fn contains(&self, cell: IVec3) -> bool {
        let local = cell & (CHUNK_EDGE - 1);
        let (low, part) = (local / STRIDE, (local % STRIDE).as_vec3() / STRIDE as f32);
        let along_x = |y: i32, z: i32| {
            let index = (((low.y + y) * SAMPLES + low.z + z) * SAMPLES + low.x) as usize;
            FloatExt::lerp(self.samples[index], self.samples[index + 1], part.x)
        };
        let along_z = |y| FloatExt::lerp(along_x(y, 0), along_x(y, 1), part.z);
        FloatExt::lerp(along_z(0), along_z(1), part.y) > 0.0
    }
}

/// Each ore, the depth at which it starts, and its share of the rock at the richest.
const ORES: [(Block, i32, f32); 4] =
    [(Block::COAL, 4, 0.03), (Block::IRON, 10, 0.02), (Block::GOLD, 20, 0.008), (Block::DIAMOND, 30, 0.004)];

pub(super) struct Ores {
    dice: Dice,
    richness: f32,
}

impl Ores {
    pub fn new(terrain: &Terrain) -> Self {
        Self { dice: Dice::new(terrain.seed_for(Purpose::Ores)), richness: terrain.ores as f32 }
    }

    /// Ore comes in lumps two cells wide.
    pub fn rock(&self, cell: IVec3, depth: i32) -> Block {
        let mut roll = self.dice.roll(cell >> 1);
        for (ore, least_depth, share) in ORES {
            roll -= share * self.richness;
            if roll < 0.0 {
                return if depth >= least_depth { ore } else { Block::STONE };
            }
        }
        Block::STONE
    }
}
