//! Seeded land.

mod land;
mod noise;
mod trees;
mod underground;

use glam::IVec3;
use land::Land;
pub(crate) use noise::Dice;
use serde::{Deserialize, Serialize};

use crate::chunk::Span;
use crate::grid::in_range;
use crate::limits::MAX_TERRAIN_CHUNKS;
use crate::{Grid, VoxelError};

/// A recipe for hills, lakes, trees, caves and ores. All lengths are in cells.
///
/// A cell's block depends on the recipe and the cell alone, so land made box by box has no seam. At the origin the
/// ground is at height 0 and no tree stands.
///
/// ```
/// use aboard_voxel::{Grid, Terrain};
///
/// let terrain = Terrain::new(7).with_hills(10.0, 80.0);
/// let mut land = Grid::default();
/// terrain.generate(&mut land, [-32, -32, -32], [31, 31, 31])?;
/// assert!(land.is_solid([20, terrain.surface(20, 9) - 1, 9]));
/// # Ok::<(), aboard_voxel::VoxelError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terrain {
    seed: u64,
    hill_height: f64,
    hill_width: f64,
    water_level: i32,
    caves: f64,
    trees: f64,
    ores: f64,
}

impl Default for Terrain {
    fn default() -> Self {
        Self { seed: 0, hill_height: 12.0, hill_width: 128.0, water_level: -3, caves: 0.5, trees: 0.3, ores: 0.5 }
    }
}

impl Terrain {
    /// Gentle, wooded hills.
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// How far the ground rises and sinks at most (0 to 4,096; default 12), and about how far it is from one hill to
    /// the next (4 to 65,536; default 128).
    #[must_use]
    pub fn with_hills(self, height: f64, width: f64) -> Self {
        Self { hill_height: height, hill_width: width, ..self }
    }

    /// The height of the lakes' surface (default -3). Below the lowest valley there are none.
    #[must_use]
    pub fn with_water_level(self, water_level: i32) -> Self {
        Self { water_level, ..self }
    }

    /// How hollow the rock is, from 0 for no caves to 1 (default 0.5).
    #[must_use]
    pub fn with_caves(self, caves: f64) -> Self {
        Self { caves, ..self }
    }

    /// How thick the woods are, from 0 for no trees to 1 for one in each 8 by 8 cells of grass (default 0.3).
    #[must_use]
    pub fn with_trees(self, trees: f64) -> Self {
        Self { trees, ..self }
    }

    /// How rich the rock is, from 0 for no ores to 1 (default 0.5). Coal lies from 4 cells below the ground, iron
    /// from 10, gold from 20 and diamond from 30.
    #[must_use]
    pub fn with_ores(self, ores: f64) -> Self {
        Self { ores, ..self }
    }

    /// The height of the ground in a column: the Y of the first cell above it, which may hold water or a tree.
    pub fn surface(&self, x: i32, z: i32) -> i32 {
        Land::new(self).surface(x, z)
    }

    /// Replaces every cell of the box between two corner cells, both included, given in any order.
    ///
    /// # Errors
    /// A setting is out of its range, or the box or the grid is past the [limits](crate::limits). The grid is then
    /// unchanged.
    pub fn generate(&self, grid: &mut Grid, from: impl Into<IVec3>, to: impl Into<IVec3>) -> Result<(), VoxelError> {
        self.validate()?;
        let span = Span::between(in_range(from.into())?, in_range(to.into())?);
        if span.chunks().volume() > MAX_TERRAIN_CHUNKS as u64 {
            return Err(VoxelError::TooMuchTerrain);
        }
        let land = Land::new(self);
        grid.rewrite(span.chunks().points(), |at, chunk| land.paint(chunk, at, span.within(at)))
    }

    fn validate(&self) -> Result<(), VoxelError> {
        let settings = [
            ("hill_height", self.hill_height, 0.0..=4096.0, "from 0 to 4,096"),
            ("hill_width", self.hill_width, 4.0..=65_536.0, "from 4 to 65,536"),
            ("caves", self.caves, 0.0..=1.0, "from 0 to 1"),
            ("trees", self.trees, 0.0..=1.0, "from 0 to 1"),
            ("ores", self.ores, 0.0..=1.0, "from 0 to 1"),
        ];
        match settings.into_iter().find(|(_, value, range, _)| !range.contains(value)) {
            Some((name, _, _, allowed)) => Err(VoxelError::BadSetting { name, allowed }),
            None => Ok(()),
        }
    }

    /// The seed of one of the noises. Octaves count up from it, so they lie far apart.
    fn seed_for(&self, purpose: Purpose) -> i32 {
        let mixed = (self.seed ^ (purpose as u64) << 56).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> 34) as i32
    }
}

#[derive(Clone, Copy)]
enum Purpose {
    Hills,
    Trees,
    Caves,
    Ores,
}
