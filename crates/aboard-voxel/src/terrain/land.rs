use glam::IVec3;

use super::noise::Swell;
use super::trees::{TALLEST, Woods};
use super::underground::{Caves, Ores};
use super::{Purpose, Terrain};
use crate::chunk::{CHUNK_EDGE, Chunk, EDGE, Span, bit_range, locate};
use crate::registry::Material;
use crate::{Block, Registry};

/// Cells of soil over the rock. No cave breaks through them, so lakes hold and trees stand.
const SOIL: i32 = 3;

/// A recipe with its noises made.
pub(super) struct Land {
    hills: Swell,
    hill_height: f32,
    water_level: i32,
    woods: Woods,
    caves: Caves,
    ores: Ores,
    /// The built-in blocks, by number.
    materials: Vec<Material>,
}

impl Land {
    pub fn new(terrain: &Terrain) -> Self {
        let registry = Registry::default();
        Self {
            hills: Swell::new(terrain.seed_for(Purpose::Hills), terrain.hill_width.max(4.0) as f32, 4),
            hill_height: terrain.hill_height as f32,
            water_level: terrain.water_level,
            woods: Woods::new(terrain),
            caves: Caves::new(terrain),
            ores: Ores::new(terrain),
            materials: registry.iter().filter_map(|(block, _)| registry.material(block).ok()).collect(),
        }
    }

    pub fn surface(&self, x: i32, z: i32) -> i32 {
        (self.hills.over(x, z).clamp(-1.0, 1.0) * self.hill_height).round() as i32
    }

    /// Writes `part` of the chunk at `at`.
    pub fn paint(&self, chunk: &mut Chunk, at: IVec3, part: Span) {
        let corner = at * CHUNK_EDGE;
        let cells = part.shifted(corner);
        if cells.min.y > (self.hill_height as i32 + 1 + TALLEST).max(self.water_level) {
            return chunk.fill(part, Material::AIR);
        }
        let mut blocks = vec![[Block::AIR; EDGE]; EDGE * EDGE];
        let mut put = |cell, block| {
            let (row, bit) = locate(cell);
            blocks[row][bit as usize] = block;
        };
        let mut hollows = None;
        for column in (Span { min: cells.min, max: cells.max.with_y(cells.min.y) }).points() {
            let surface = self.surface(column.x, column.z);
            for cell in (cells.min.y..=cells.max.y).map(|y| column.with_y(y)) {
                let block = match surface - cell.y {
                    ..=0 if cell.y < self.water_level => Block::WATER,
                    ..=0 => break,
                    1..=SOIL if self.is_shore(surface) => Block::SAND,
                    1 => Block::GRASS,
                    2..=SOIL => Block::DIRT,
                    _ if hollows.get_or_insert_with(|| self.caves.in_chunk(corner)).contains(cell) => continue,
                    depth => self.ores.rock(cell, depth),
                };
                put(cell, block);
            }
        }
        let root = |x, z| Some(self.surface(x, z)).filter(|&surface| !self.is_shore(surface));
        self.woods.grow(cells, root, |cell, block| {
            if cell.y >= self.surface(cell.x, cell.z) {
                put(cell, block);
            }
        });
        self.copy(&blocks, chunk, part);
    }

    fn is_shore(&self, surface: i32) -> bool {
        surface <= self.water_level
    }

    fn copy(&self, blocks: &[[Block; EDGE]], chunk: &mut Chunk, part: Span) {
        let mut mixed = chunk.to_mixed();
        for (row, _) in part.rows() {
            let mut first = part.min.x as u32;
            for run in blocks[row][part.min.x as usize..=part.max.x as usize].chunk_by(Block::eq) {
                let bits = bit_range(first, first + run.len() as u32 - 1);
                mixed.write(std::iter::once((row, bits)), self.materials[usize::from(run[0].id())]);
                first += run.len() as u32;
            }
        }
        *chunk = mixed.into();
    }
}
