use glam::IVec3;

use super::occlusion::Occlusion;
use crate::{Block, Face};

/// A rectangle of equal faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quad {
    /// The cell with the lowest coordinates, from the chunk's corner.
    pub(super) cell: [u8; 3],
    /// In cells, along the [`tangents`].
    pub(super) size: [u8; 2],
    pub(super) face: Face,
    pub(super) block: Block,
    pub(super) occlusion: Occlusion,
}

/// The quads of one chunk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChunkQuads {
    /// Of opaque blocks.
    pub opaque: Vec<Quad>,
    /// Of liquids and other see-through blocks.
    pub see_through: Vec<Quad>,
}

/// The two axes along a face. The second is up on the sides, which keeps tiles upright.
#[inline]
pub(super) fn tangents(face: Face) -> [usize; 2] {
    match face.axis() {
        0 => [2, 1],
        1 => [0, 2],
        _ => [0, 1],
    }
}

impl Quad {
    /// The way it looks.
    pub fn face(&self) -> Face {
        self.face
    }

    /// The block that it shows.
    pub fn block(&self) -> Block {
        self.block
    }

    /// Its corners in cells from the chunk's corner: as seen from outside, lower left, lower right, upper right and
    /// upper left, which is anticlockwise.
    #[inline]
    pub fn corners(&self) -> [IVec3; 4] {
        let [u, v] = tangents(self.face).map(|axis| IVec3::AXES[axis]);
        let origin = IVec3::from(self.cell.map(i32::from)) + self.face.normal().max(IVec3::ZERO);
        let (across, up) = (u * i32::from(self.size[0]), v * i32::from(self.size[1]));
        self.wound([origin, origin + across, origin + up, origin + across + up])
    }

    /// The ambient light at each of the [corners](Self::corners), from 0 in a nook to 1 in the open.
    #[inline]
    pub fn light(&self) -> [f32; 4] {
        self.wound(self.occlusion.light())
    }

    /// Orders values at the origin, across, up and opposite so that they turn anticlockwise about the normal.
    #[inline]
    fn wound<T>(&self, [origin, across, up, opposite]: [T; 4]) -> [T; 4] {
        let [u, v] = tangents(self.face).map(|axis| IVec3::AXES[axis]);
        if u.cross(v) == self.face.normal() { [origin, across, opposite, up] } else { [across, origin, up, opposite] }
    }
}
