use glam::IVec3;

use super::quad::tangents;
use crate::Face;
use crate::grid::Padded;

/// How shut in each corner of a face is, from 0 to 3, in two bits each: the origin, across, up, opposite.
///
/// Neighbouring faces agree on the corners that they share. So where two have the same value, the shade is constant
/// along the line through both, and merging them changes no pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Occlusion(u8);

impl Occlusion {
    #[inline]
    pub fn of(opaque: &Padded, cell: IVec3, face: Face) -> Self {
        let [u, v] = tangents(face).map(|axis| IVec3::AXES[axis]);
        let front = cell + face.normal();
        let corner = |a: IVec3, b: IVec3| {
            let (first, second) = (opaque.get(front + a), opaque.get(front + b));
            // Two walls shut a corner, whatever stands behind them.
            u8::from(first) + u8::from(second) + u8::from(opaque.get(front + a + b) | (first & second))
        };
        Self(corner(-u, -v) | corner(u, -v) << 2 | corner(-u, v) << 4 | corner(u, v) << 6)
    }

    #[inline]
    pub fn light(self) -> [f32; 4] {
        [0, 2, 4, 6].map(|shift| f32::from(3 - (self.0 >> shift & 3)) / 3.0)
    }
}
