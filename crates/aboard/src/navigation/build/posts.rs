//! Places along a tile's boundaries from which to look for drops, gaps and other decks.

use std::collections::BTreeSet;
use std::iter::successors;

use glam::{DVec2, DVec3, IVec2};

use super::floors::Floors;
use crate::navigation::gauge::Sizes;
use crate::navigation::tile::{Post, Rect, SIDES, Surface};

/// Cells between two posts.
const SPACING: usize = 6;
/// Cells: a shorter stretch of boundary is a stair of one that runs at a slant, or a corner.
const STRAIGHT: usize = 4;
const RING: i32 = 3;

impl Floors {
    /// `first` is the tile's first cell in its chart.
    pub(super) fn posts(&self, sizes: &Sizes, first: IVec2, rects: &[Rect]) -> Vec<Post> {
        let (mut posts, mut taken) = (Vec::new(), BTreeSet::new());
        for (number, rect) in (0..).zip(rects).filter(|(_, rect)| rect.surface != Surface::Ledge) {
            let mut add = |(cell, level): (IVec2, usize), outward: Option<DVec2>, is_a_corner| {
                let top = f64::from(self.levels[level].top);
                let patch = ((cell / SPACING as i32).to_array(), (top / sizes.height) as i64);
                let outward = outward.or_else(|| taken.insert(patch).then(|| self.outward(sizes, cell, top)).flatten());
                let DVec2 { x, y: z } = sizes.centre_of(first + cell);
                posts.extend(outward.map(|outward| Post {
                    point: DVec3::new(x, top, z),
                    outward,
                    rect: number,
                    is_a_corner,
                }));
            };
            for (side, step) in SIDES.into_iter().enumerate() {
                let ends = |level: usize, side: usize| self.margin(level, side % 4).cells() == Some(0);
                let on_boundary = |cell: IVec2| {
                    let level = self.column(cell).find(|&level| self.levels[level].rect == number)?;
                    (ends(level, side) && !self.levels[level].surface.is_a_ledge()).then_some((cell, level))
                };
                let edge = Vec::from_iter(rect.edge(side).map(on_boundary));
                for run in edge.split(Option::is_none).map(|run| Vec::from_iter(run.iter().flatten().copied())) {
                    let is_short = run.len() < STRAIGHT;
                    let is_straight = run.first().is_some_and(|place| self.is_straight(place.1, side));
                    let count = if is_straight { ((run.len() + SPACING / 2) / SPACING).max(1) } else { 0 };
                    (0..count)
                        .for_each(|at| add(run[(2 * at + 1) * run.len() / (2 * count)], Some(step.as_dvec2()), false));
                    let slanting = run.iter().filter(|place| is_short || ends(place.1, side + 1));
                    slanting.for_each(|&place| add(place, None, !is_short));
                }
            }
        }
        posts
    }

    /// Whether the boundary at one side of a level is long, or is the whole end of a plank. It may go on in other rects and tiles.
    fn is_straight(&self, level: usize, side: usize) -> bool {
        let [(left, turns_left), (right, turns_right)] = [1, 3].map(|turn| {
            let along = (side + turn) % 4;
            let onward = |&level: &usize| self.next(level, along).filter(|&next| self.next(next, side).is_none());
            let (cells, last) = successors(Some(level), onward).take(STRAIGHT).enumerate().last().unwrap_or((0, level));
            (cells, self.next(last, along).is_none())
        });
        left + 1 + right >= STRAIGHT || (turns_left && turns_right)
    }

    /// The way to the cells around that are off the mesh.
    fn outward(&self, sizes: &Sizes, cell: IVec2, top: f64) -> Option<DVec2> {
        let offsets = (-RING..=RING).flat_map(|z| (-RING..=RING).map(move |x| IVec2::new(x, z)));
        let is_on =
            |level: usize| self.levels[level].is_on() && (f64::from(self.levels[level].top) - top).abs() <= sizes.climb;
        let off = offsets
            .filter(|&offset| offset.length_squared() <= RING * RING + 1 && !self.column(cell + offset).any(is_on));
        off.sum::<IVec2>().as_dvec2().try_normalize()
    }
}
