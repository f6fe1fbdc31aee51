//! The keys that many kinds of table share.

use aboard::{Ends, FrameId, Layers, Pose, Rotator};
use glam::DVec3;

use super::Builder;
use crate::text::{Read, Result, Table, Value};

pub(super) struct Placement {
    pub frame: FrameId,
    pub position: DVec3,
    pub rotation: Rotator,
    pub user_id: u64,
}

/// Puts one of the world's builders where a table says.
macro_rules! place {
    ($builder:expr, $table:expr, $thing:expr) => {{
        let super::placement::Placement { frame, position, rotation, user_id } = $builder.placement($table)?;
        $thing.on(frame).at(position).rotated(rotation).user_id(user_id)
    }};
}
pub(super) use place;

impl Builder<'_, '_> {
    pub(super) fn placement(&self, table: &Table) -> Result<Placement> {
        Ok(Placement {
            frame: table.value("frame").map_or(Ok(FrameId::WORLD), |name| self.find_frame(name))?,
            position: table.or("position", DVec3::ZERO)?,
            rotation: table.or("rotation", Rotator::IDENTITY)?,
            user_id: table.or("user_id", 0)?,
        })
    }
}

pub(super) fn pose(table: &Table) -> Result<Pose> {
    Ok(Pose::new(table.or("position", DVec3::ZERO)?, table.or("rotation", Rotator::IDENTITY)?))
}

/// `[x, y, z]`, or one number for all three.
pub(super) fn scale(table: &Table) -> Result<DVec3> {
    match table.value("scale") {
        Some(value) if value.toml().is_array() => value.read(),
        Some(value) => value.read().map(DVec3::splat),
        None => Ok(DVec3::ONE),
    }
}

impl Read<'_> for Rotator {
    fn read(value: Value) -> Result<Self> {
        if !value.toml().is_table() {
            return Err(value.not("degrees in the form `{ yaw = 90, pitch = 0, roll = 0 }`"));
        }
        value.table(|table| Ok(Self::new(table.or("yaw", 0.0)?, table.or("pitch", 0.0)?, table.or("roll", 0.0)?)))
    }
}

impl Read<'_> for Layers {
    fn read(value: Value) -> Result<Self> {
        let mut numbers = value.read::<Vec<Value>>()?.into_iter();
        numbers.try_fold(Self::NONE, |layers, number| Ok(layers | Self(1 << (number.within(1..=32_u32)? - 1))))
    }
}

impl Read<'_> for Ends {
    fn read(value: Value) -> Result<Self> {
        value.word(&[("reverse", Self::Reverse), ("loop", Self::Loop), ("stop", Self::Stop)])
    }
}
