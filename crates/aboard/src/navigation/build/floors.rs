//! Which tops of a heightfield's intervals can be walked on, and how they join.

use std::ops::Range;

use glam::IVec2;

use super::heightfield::{Depth, Heightfield, Interval};
use super::{BORDER, WIDTH, cells};
use crate::navigation::gauge::Sizes;
use crate::navigation::tile::{Margin, Rect, SIDES, Span, Surface, TILE};

/// Metres within which two heights are one surface.
const FLUSH: f32 = 0.02;
/// Cells from the ground on either side to the farthest part of a ledge's rim, which is in an inner corner.
const RIM_WIDTH: u8 = 4;
const NO_LEVEL: u32 = u32::MAX;
const NO_RECT: u16 = u16::MAX;

/// The top of an interval.
#[derive(Clone, Copy)]
pub(super) struct Level {
    base: f32,
    pub top: f32,
    floor: f32,
    ceiling: f32,
    cell: u32,
    pub surface: Surface,
    has_floor: bool,
    has_blocks: bool,
    pub rect: u16,
    /// To each side: the level that it joins.
    joined: [u32; 4],
}

pub(super) struct Floors {
    /// For each cell and one more, row by row: where its levels begin.
    starts: Vec<u32>,
    pub levels: Vec<Level>,
}

impl Level {
    fn new(sizes: &Sizes, cell: usize, &Interval { cover, has_blocks, depth, .. }: &Interval) -> Self {
        let rise = f64::from(cover.top) - f64::from(cover.floor);
        let has_floor = rise <= sizes.step && cover.firm_floor >= cover.floor - FLUSH;
        // Without a floor it hangs by its rim from the edge of a tread, as it does on its way over that.
        let is_on = has_floor || (rise <= sizes.climb && cover.tread >= cover.top - FLUSH);
        Self {
            base: cover.base,
            top: cover.top,
            floor: cover.floor,
            ceiling: f32::INFINITY,
            cell: cell as u32,
            surface: match depth {
                _ if !is_on => Surface::Off,
                Depth::Dry => Surface::Level,
                _ => Surface::Water,
            },
            has_floor,
            has_blocks,
            rect: NO_RECT,
            joined: [NO_LEVEL; 4],
        }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.surface != Surface::Off
    }
}

impl Floors {
    pub fn new(sizes: &Sizes, field: &Heightfield) -> Self {
        let count = (WIDTH * WIDTH) as usize;
        let mut floors = Self { starts: Vec::with_capacity(count + 1), levels: Vec::with_capacity(count) };
        for cell in 0..count {
            floors.starts.push(floors.levels.len() as u32);
            for interval in field.column(cell) {
                if let Some(below) = floors.levels.last_mut().filter(|below| below.cell == cell as u32) {
                    below.ceiling = interval.cover.base;
                }
                floors.levels.push(Level::new(sizes, cell, interval));
            }
        }
        floors.starts.push(floors.levels.len() as u32);
        floors.join(sizes);
        floors.remove(floors.at_brinks());
        floors.remove(floors.rims_that_lead_nowhere());
        floors.mark_ledges(sizes);
        floors
    }

    /// The levels of a cell of the tile, or of its border.
    #[inline]
    pub fn column(&self, cell: IVec2) -> Range<usize> {
        self.levels_in(((cell.y + BORDER) * WIDTH + cell.x + BORDER) as usize)
    }

    #[inline]
    fn levels_in(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    #[inline]
    fn levels_beside(&self, level: usize, side: usize) -> Option<Range<usize>> {
        let own = self.levels[level].cell as i32;
        let cell = IVec2::new(own % WIDTH, own / WIDTH) + SIDES[side];
        (cell.min_element() >= 0 && cell.max_element() < WIDTH)
            .then(|| self.levels_in((cell.y * WIDTH + cell.x) as usize))
    }

    #[inline]
    pub fn next(&self, level: usize, side: usize) -> Option<usize> {
        Some(self.levels[level].joined[side]).filter(|&next| next != NO_LEVEL).map(|next| next as usize)
    }

    fn neighbours(&self, level: usize) -> impl Iterator<Item = usize> {
        (0..4).filter_map(move |side| self.next(level, side))
    }

    fn join(&mut self, sizes: &Sizes) {
        for level in 0..self.levels.len() {
            let own = self.levels[level];
            for side in (0..2).filter(|_| own.is_on()) {
                let joins = |&other: &usize| {
                    let other = &self.levels[other];
                    other.is_on()
                        && other.joined[side + 2] == NO_LEVEL
                        && sizes.joins([own.top, own.ceiling], [other.top, other.ceiling])
                };
                if let Some(other) = self.levels_beside(level, side).and_then(|mut beside| beside.find(joins)) {
                    self.levels[level].joined[side] = other as u32;
                    self.levels[other].joined[side + 2] = level as u32;
                }
            }
        }
    }

    fn remove(&mut self, levels: Vec<usize>) {
        for level in levels {
            for side in 0..4 {
                if let Some(other) = self.next(level, side) {
                    self.levels[other].joined[(side + 2) % 4] = NO_LEVEL;
                }
            }
            self.levels[level].joined = [NO_LEVEL; 4];
            self.levels[level].surface = Surface::Off;
        }
    }

    /// Whether the mesh ends to one side of a level with nothing there to stop a walker.
    fn has_brink(&self, level: usize, side: usize) -> bool {
        let height = self.levels[level].top + FLUSH;
        let is_a_wall = |other: usize| (self.levels[other].base..self.levels[other].top).contains(&height);
        self.next(level, side).is_none()
            && self.levels_beside(level, side).is_some_and(|mut beside| !beside.any(is_a_wall))
    }

    fn at_brinks(&self) -> Vec<usize> {
        let on = (0..self.levels.len()).filter(|&level| self.levels[level].is_on());
        on.filter(|&level| (0..4).any(|side| self.has_brink(level, side))).collect()
    }

    /// A rim is of use only between ground below it and ground above. That of a ship's rail would lead overboard.
    fn rims_that_lead_nowhere(&self) -> Vec<usize> {
        let is_a_rim = |&level: &usize| self.levels[level].is_on() && !self.levels[level].has_floor;
        let rims = Vec::from_iter((0..self.levels.len()).filter(is_a_rim));
        let [up, down] = [1.0, -1.0].map(|way| self.steps_to_spare(&rims, way));
        rims.into_iter().filter(|&rim| up[rim] == 0 || down[rim] == 0).collect()
    }

    /// For each rim, by how much it is within reach of a floor above it, or with a `way` of -1 below. Each tread of steep stairs, which
    /// are all rim, renews that reach.
    fn steps_to_spare(&self, rims: &[usize], way: f32) -> Vec<u8> {
        let (mut spare, mut open) = (vec![0; self.levels.len()], Vec::new());
        for &rim in rims {
            let halfway = self.levels[rim].floor.midpoint(self.levels[rim].top);
            let mut floors = self.neighbours(rim).map(|other| &self.levels[other]).filter(|other| other.has_floor);
            if floors.any(|other| (other.floor >= halfway) == (way > 0.0)) {
                spare[rim] = RIM_WIDTH;
                open.push(rim);
            }
        }
        while let Some(rim) = open.pop() {
            for other in self.neighbours(rim).filter(|&other| !self.levels[other].has_floor) {
                let (own, theirs) = (&self.levels[rim], &self.levels[other]);
                let is_a_tread = (own.floor - theirs.floor) * way > FLUSH && (own.top - theirs.top) * way > -FLUSH;
                let left = if is_a_tread { RIM_WIDTH } else { spare[rim] - 1 };
                if left > spare[other] {
                    spare[other] = left;
                    open.push(other);
                }
            }
        }
        spare
    }

    fn mark_ledges(&mut self, sizes: &Sizes) {
        let is_an_edge = |&level: &usize| {
            let foot = self.levels[level].top - sizes.step as f32 - FLUSH;
            !self.levels[level].has_floor && self.neighbours(level).any(|other| self.levels[other].top < foot)
        };
        let mut ledges = Vec::from_iter((0..self.levels.len()).filter(is_an_edge));
        let behind =
            ledges.iter().flat_map(|&edge| self.neighbours(edge)).filter(|&other| !self.levels[other].has_floor);
        ledges.extend(Vec::from_iter(behind));
        for ledge in ledges {
            let level = &mut self.levels[ledge];
            level.surface = if level.has_blocks { Surface::BlockLedge } else { Surface::Ledge };
        }
    }

    #[inline]
    pub fn margin(&self, mut level: usize, side: usize) -> Margin {
        for cells in 0..Margin::MOST {
            let Some(next) = self.next(level, side) else { return Margin::new(cells, self.has_brink(level, side)) };
            level = next;
        }
        Margin::OPEN
    }

    #[inline]
    pub fn span(&self, level: usize) -> Span {
        let own @ &Level { base, top, rect, surface, has_floor, .. } = &self.levels[level];
        let margins = if own.is_on() { [0, 1, 2, 3].map(|side| self.margin(level, side)) } else { [Margin::OPEN; 4] };
        Span { base, top, rect, surface, has_floor, margins }
    }

    /// Greedily: as far as each goes along X, and then along Z.
    pub fn cover_with_rects(&mut self) -> Vec<Rect> {
        let (mut rects, mut row, mut next_row) = (Vec::new(), Vec::new(), Vec::new());
        for start in cells() {
            for first in self.column(start) {
                let (surface, rect) = (self.levels[first].surface.class(), rects.len() as u16);
                if surface == Surface::Off || self.levels[first].rect != NO_RECT {
                    continue;
                }
                if rect == NO_RECT {
                    self.levels[first].surface = Surface::Off;
                    continue;
                }
                let onward = |this: &Self, level: usize, side: usize| {
                    this.next(level, side)
                        .filter(|&it| this.levels[it].rect == NO_RECT && this.levels[it].surface.class() == surface)
                };
                row.clear();
                row.extend(
                    std::iter::successors(Some(first), |&it| onward(self, it, 0)).take((TILE - start.x) as usize),
                );
                let mut end = start + IVec2::new(row.len() as i32, 0);
                loop {
                    row.iter().for_each(|&level| self.levels[level].rect = rect);
                    end.y += 1;
                    next_row.clear();
                    next_row.extend(row.iter().map_while(|&level| onward(self, level, 1)));
                    let is_whole = next_row.windows(2).all(|pair| self.next(pair[0], 0) == Some(pair[1]));
                    if end.y == TILE || next_row.len() < row.len() || !is_whole {
                        break;
                    }
                    std::mem::swap(&mut row, &mut next_row);
                }
                rects.push(Rect { start: start.as_u8vec2(), end: end.as_u8vec2(), surface });
            }
        }
        rects
    }
}
