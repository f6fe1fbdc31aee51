use glam::IVec3;

use super::noise::Dice;
use super::{Purpose, Terrain};
use crate::Block;
use crate::chunk::Span;

/// Each square of this edge holds at most one tree, crown and all, so trees never meet.
const PLOT: i32 = 8;
const CROWN_RADIUS: i32 = 2;
const SHORTEST_TRUNK: i32 = 5;
const TRUNK_LENGTHS: i32 = 3;
/// No tree reaches more cells above the ground.
pub(super) const TALLEST: i32 = SHORTEST_TRUNK + TRUNK_LENGTHS + CROWN_RADIUS;
/// No trunk stands within this many cells of the origin, where players start.
const CLEARING: i32 = 5;

pub(super) struct Woods {
    dice: Dice,
    density: f32,
}

impl Woods {
    pub fn new(terrain: &Terrain) -> Self {
        Self { dice: Dice::new(terrain.seed_for(Purpose::Trees)), density: terrain.trees as f32 }
    }

    /// Puts the parts of trees that lie in `cells`. `root` gives the ground's height where a tree can grow.
    pub fn grow(&self, cells: Span, root: impl Fn(i32, i32) -> Option<i32>, mut put: impl FnMut(IVec3, Block)) {
        let plot_of = |cell: IVec3| cell.div_euclid(IVec3::splat(PLOT)).with_y(0);
        for plot in Span::between(plot_of(cells.min), plot_of(cells.max)).points() {
            let pick =
                |draw, choices: i32| ((self.dice.roll(plot.with_y(draw)) * choices as f32) as i32).min(choices - 1);
            let place = |draw| CROWN_RADIUS + pick(draw, PLOT - 2 * CROWN_RADIUS);
            let column = plot * PLOT + IVec3::new(place(1), 0, place(2));
            if self.dice.roll(plot) >= self.density || column.abs().max_element() < CLEARING {
                continue;
            }
            let Some(ground) = root(column.x, column.z) else { continue };
            let top = column.with_y(ground + SHORTEST_TRUNK + pick(3, TRUNK_LENGTHS) - 1);
            let crown = Span::between(top - CROWN_RADIUS, top + CROWN_RADIUS).intersection(cells);
            let leaves = crown.into_iter().flat_map(Span::points).filter(|cell| cell.distance_squared(top) <= 6);
            leaves.for_each(|cell| put(cell, Block::LEAVES));
            let trunk = Span::between(column.with_y(ground), top).intersection(cells);
            trunk.into_iter().flat_map(Span::points).for_each(|cell| put(cell, Block::WOOD));
        }
    }
}
