use dot_vox::Dict;
use glam::{DMat3, DVec3, IVec3};

use super::VoxFileError;

/// A turn or mirroring by right angles, then a shift. Every number is whole and small enough to be exact.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    rotation: DMat3,
    translation: DVec3,
}

impl Placement {
    pub const IDENTITY: Self = Self { rotation: DMat3::IDENTITY, translation: DVec3::ZERO };

    /// From one keyframe of a transform node.
    pub fn read(node: u32, keyframe: &Dict) -> Result<Self, VoxFileError> {
        Ok(Self {
            rotation: attribute(node, keyframe, "_r", "rotation", rotation)?.unwrap_or(DMat3::IDENTITY),
            translation: attribute(node, keyframe, "_t", "translation", translation)?.unwrap_or_default(),
        })
    }

    pub fn then(self, inner: Self) -> Self {
        Self { rotation: self.rotation * inner.rotation, translation: self.apply(inner.translation) }
    }

    /// Where a model's cell lands, in our axes. One too far out for `i32` saturates, and the grid refuses it.
    pub fn cell(&self, cell: [u32; 3], size: [u32; 3]) -> IVec3 {
        let centre = DVec3::from(cell.map(f64::from)) + 0.5 - DVec3::from(size.map(|edge| f64::from(edge / 2)));
        let DVec3 { x, y, z } = self.apply(centre);
        DVec3::new(x, z, -y).floor().as_ivec3()
    }

    fn apply(&self, point: DVec3) -> DVec3 {
        self.rotation * point + self.translation
    }
}

/// An attribute that may be absent, but must not be malformed.
pub(super) fn attribute<T>(
    node: u32,
    attributes: &Dict,
    key: &str,
    what: &'static str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, VoxFileError> {
    let bad = |text: &str| VoxFileError::BadAttribute { node, what, value: text.chars().take(40).collect() };
    attributes.get(key).map(|text| parse(text.trim()).ok_or_else(|| bad(text))).transpose()
}

fn rotation(text: &str) -> Option<DMat3> {
    let byte: u8 = text.parse().ok()?;
    let (first, second) = (byte & 3, byte >> 2 & 3);
    // `dot_vox` panics unless the two rows name different columns.
    let columns = (byte < 128 && first != second && first < 3 && second < 3)
        .then(|| dot_vox::Rotation::from_byte(byte).to_cols_array_2d())?;
    Some(glam::Mat3::from_cols_array_2d(&columns).as_dmat3())
}

fn translation(text: &str) -> Option<DVec3> {
    let mut numbers = text.split_whitespace().map(|number| number.parse::<i32>().ok());
    let translation = IVec3::new(numbers.next()??, numbers.next()??, numbers.next()??);
    numbers.next().is_none().then(|| translation.as_dvec3())
}
