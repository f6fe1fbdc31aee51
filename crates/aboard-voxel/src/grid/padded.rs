use std::borrow::Borrow;

use glam::IVec3;

use super::Grid;
use crate::Face;
use crate::chunk::{CHUNK_EDGE, Chunk, EDGE, NO_CELLS, Plane, Span};

const WIDTH: usize = EDGE + 2;

/// Which cells around a chunk are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Faces,
    Corners,
}

/// One bit for each cell of a chunk and of a border one cell thick.
#[derive(Clone)]
pub(crate) struct Padded([u64; WIDTH * WIDTH]);

impl Padded {
    pub fn gather<'a, P: Borrow<Plane>>(
        grid: &'a Grid,
        at: IVec3,
        reach: Reach,
        bits: impl Fn(&'a Chunk) -> P,
    ) -> Self {
        let mut padded = Self([0; WIDTH * WIDTH]);
        let whole = Span { min: IVec3::NEG_ONE, max: IVec3::splat(CHUNK_EDGE) };
        for step in whole.chunks().points().filter(|step| reach == Reach::Corners || step.length_squared() <= 1) {
            let chunk = grid.chunk(at + step);
            if chunk.is_air() {
                continue;
            }
            let (plane, part) = (bits(chunk), whole.within(step));
            let target = (part.min + step * CHUNK_EDGE + 1).as_usizevec3();
            let (min, size) = (part.min.as_usizevec3(), (part.max - part.min + 1).as_usizevec3());
            let mask = u32::MAX >> (EDGE - size.x);
            for y in 0..size.y {
                let from = &plane.borrow()[(min.y + y) * EDGE + min.z..][..size.z];
                let to = &mut padded.0[(target.y + y) * WIDTH + target.z..][..size.z];
                for (to, from) in to.iter_mut().zip(from) {
                    *to |= u64::from(from >> min.x & mask) << target.x;
                }
            }
        }
        padded
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// Those of `cells` whose neighbour behind `face` is not set.
    pub fn uncovered(&self, cells: &Plane, face: Face) -> Plane {
        let from = (face.normal() + 1).as_usizevec3();
        let mut uncovered = NO_CELLS;
        for y in 0..EDGE {
            let covers = &self.0[(y + from.y) * WIDTH + from.z..][..EDGE];
            for z in 0..EDGE {
                uncovered[y * EDGE + z] = cells[y * EDGE + z] & !((covers[z] >> from.x) as u32);
            }
        }
        uncovered
    }

    /// The square of nine bits around a cell, which is counted from the chunk's corner. The lowest three run along
    /// the first axis.
    #[inline(always)]
    pub fn patch(&self, centre: IVec3, [across, up]: [usize; 2]) -> usize {
        let bits_from = |cell: IVec3| (self.0[cell.y as usize * WIDTH + cell.z as usize] >> cell.x) as usize;
        let (u, v) = (IVec3::AXES[across], IVec3::AXES[up]);
        let line = |first| match across {
            0 => bits_from(first) & 7,
            _ => bits_from(first) & 1 | (bits_from(first + u) & 1) << 1 | (bits_from(first + 2 * u) & 1) << 2,
        };
        let first = centre + 1 - u - v;
        line(first) | line(first + v) << 3 | line(first + 2 * v) << 6
    }
}
