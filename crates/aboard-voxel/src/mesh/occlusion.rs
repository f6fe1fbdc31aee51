use std::sync::LazyLock;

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

static BY_PATCH: LazyLock<[Occlusion; 512]> = LazyLock::new(|| std::array::from_fn(Occlusion::under));

impl Occlusion {
    #[inline(always)]
    pub fn of(opaque: &Padded, cell: IVec3, face: Face) -> Self {
        BY_PATCH[opaque.patch(cell + face.normal(), tangents(face))]
    }

    /// `patch` is as [`Padded::patch`] gives it.
    fn under(patch: usize) -> Self {
        let opaque = |across: usize, up: usize| (patch >> (up * 3 + across) & 1) as u8;
        let corner = |across, up| {
            let (first, second) = (opaque(across, 1), opaque(1, up));
            // Two walls shut a corner, whatever stands behind them.
            first + second + (opaque(across, up) | first & second)
        };
        Self(corner(0, 0) | corner(2, 0) << 2 | corner(0, 2) << 4 | corner(2, 2) << 6)
    }

    #[inline]
    pub fn light(self) -> [f32; 4] {
        [0, 2, 4, 6].map(|shift| f32::from(3 - (self.0 >> shift & 3)) / 3.0)
    }
}
