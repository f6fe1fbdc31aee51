//! A chunk's cells as bits. A row runs along X and is one word; rows are ordered by Y, then Z.

use glam::IVec3;

/// The edge of a chunk, in cells. Chunk `[i, j, k]` starts at cell `[i, j, k] * CHUNK_EDGE`.
pub const CHUNK_EDGE: i32 = 32;
pub(crate) const EDGE: usize = CHUNK_EDGE as usize;
pub(crate) const ROWS: usize = EDGE * EDGE;
pub(crate) const CELLS: usize = ROWS * EDGE;

/// One bit for each cell of a chunk.
pub(crate) type Plane = [u32; ROWS];
pub(crate) static NO_CELLS: Plane = [0; ROWS];
pub(crate) static ALL_CELLS: Plane = [u32::MAX; ROWS];

/// The chunk that holds a cell.
#[inline]
pub(crate) fn chunk_of(cell: IVec3) -> IVec3 {
    cell >> CHUNK_EDGE.ilog2()
}

/// The row and the bit of a cell within its chunk.
#[inline]
pub(crate) fn locate(cell: IVec3) -> (usize, u32) {
    let local = cell & (CHUNK_EDGE - 1);
    (local.y as usize * EDGE + local.z as usize, local.x as u32)
}

/// The inverse of [`locate`], from the chunk's corner.
#[inline]
pub(crate) fn cell_at(row: usize, bit: u32) -> IVec3 {
    IVec3::new(bit as i32, (row / EDGE) as i32, (row % EDGE) as i32)
}

/// The bits `first..=last`.
#[inline]
pub(crate) fn bit_range(first: u32, last: u32) -> u32 {
    (u32::MAX << first) & (u32::MAX >> (31 - last))
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut word: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}

/// An inclusive box of cells or of chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub min: IVec3,
    pub max: IVec3,
}

impl Span {
    /// All of a chunk, from its corner.
    pub const CHUNK: Self = Self { min: IVec3::ZERO, max: IVec3::splat(CHUNK_EDGE - 1) };

    pub fn between(a: IVec3, b: IVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn point(at: IVec3) -> Self {
        Self { min: at, max: at }
    }

    /// The smallest box around the set bits of a chunk's rows.
    pub fn around(rows: impl Iterator<Item = u32>) -> Option<Self> {
        let ends = |(row, word): (usize, u32)| Self {
            min: cell_at(row, word.trailing_zeros()),
            max: cell_at(row, word.ilog2()),
        };
        rows.enumerate().filter(|&(_, word)| word != 0).map(ends).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }

    #[inline]
    pub fn shifted(self, by: IVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The chunks that these cells lie in.
    #[inline]
    pub fn chunks(self) -> Self {
        Self { min: chunk_of(self.min), max: chunk_of(self.max) }
    }

    /// The part of these cells in one of [`Self::chunks`], from that chunk's corner.
    #[inline]
    pub fn within(self, chunk: IVec3) -> Self {
        let local = self.shifted(-chunk * CHUNK_EDGE);
        Self { min: local.min.max(Self::CHUNK.min), max: local.max.min(Self::CHUNK.max) }
    }

    #[inline]
    pub fn volume(self) -> u64 {
        let size = (self.max.as_i64vec3() - self.min.as_i64vec3() + 1).as_u64vec3();
        size.x.saturating_mul(size.y).saturating_mul(size.z)
    }

    #[inline]
    pub fn points(self) -> impl Iterator<Item = IVec3> {
        let (min, end) = (self.min, self.max + 1);
        (min.y..end.y)
            .flat_map(move |y| (min.z..end.z).flat_map(move |z| (min.x..end.x).map(move |x| IVec3::new(x, y, z))))
    }

    /// Covers the set cells of a box within a chunk with few boxes, each one cell high.
    #[inline]
    pub fn slabs(self, plane: &Plane, mut visit: impl FnMut(Self)) {
        let bits = bit_range(self.min.x as u32, self.max.x as u32);
        let depth = self.min.z as usize..self.max.z as usize + 1;
        // The cells that a slab from an earlier row has covered.
        let mut taken = [0_u32; EDGE];
        for y in self.min.y..self.max.y + 1 {
            let layer = &plane[y as usize * EDGE..][..depth.end];
            for z in depth.clone() {
                let mut left = layer[z] & bits & !std::mem::take(&mut taken[z]);
                while left != 0 {
                    let first = left.trailing_zeros();
                    let last = first + (left >> first).trailing_ones() - 1;
                    let (run, mut end) = (bit_range(first, last), z + 1);
                    while end < depth.end && layer[end] & !taken[end] & run == run {
                        taken[end] |= run;
                        end += 1;
                    }
                    left &= !run;
                    visit(Self {
                        min: IVec3::new(first as i32, y, z as i32),
                        max: IVec3::new(last as i32, y, end as i32 - 1),
                    });
                }
            }
        }
    }

    /// The rows of a box within a chunk, each with the bits that the box covers.
    #[inline]
    pub fn rows(self) -> impl Iterator<Item = (usize, u32)> {
        let bits = bit_range(self.min.x as u32, self.max.x as u32);
        let (min, end) = (self.min.as_usizevec3(), self.max.as_usizevec3() + 1);
        (min.y..end.y).flat_map(move |y| (min.z..end.z).map(move |z| (y * EDGE + z, bits)))
    }
}
