//! `[[field]]`, and the volumes: `[[interior]]`, `[[trigger]]`, `[[water]]` and `[[ladder]]`.

use aboard::{Field, FieldId, Shape, Volume, VolumeId, Wave};
use glam::DVec3;

use super::placement::{place, scale};
use super::shapes::SHAPES;
use super::{Builder, OrRefused};
use crate::text::{Read, Result, Table, Value};

impl Builder<'_, '_> {
    pub(super) fn field(&mut self, table: &Table) -> Result<FieldId> {
        let law = table.exactly_one(&["point", "direction", "inverse_square", "ring"])?;
        let mut field = match law.key() {
            "point" => Field::point(law.read()?),
            "direction" => Field::direction(law.read::<DVec3>()?),
            "ring" => Field::ring(law.read()?),
            _ => law.table(|law| Ok(Field::inverse_square(law.need("strength")?, law.need("radius")?)))?,
        };
        if let Some(reach) = table.at_most_one(&[&["radius"], &SHAPES[..]].concat())? {
            field = field.within(self.shape(table, reach)?);
        }
        if table.or("on_touch", false)? {
            field = field.on_touch();
        }
        let field = place!(self, table, table.set("priority", field, Field::priority)?).scaled(scale(table)?);
        self.world.add_field(field).or_refused(table)
    }

    pub(super) fn interior(&mut self, table: &Table) -> Result<VolumeId> {
        let felt = table.or("felt_acceleration", 0.0)?;
        self.volume(table, |shape| Volume::interior(shape).felt_acceleration(felt))
    }

    pub(super) fn water(&mut self, table: &Table) -> Result<VolumeId> {
        let (waves, current) = (table.or::<Vec<Wave>>("waves", Vec::new())?, table.or("current", DVec3::ZERO)?);
        self.volume(table, |shape| Volume::water(shape).waves(waves).current(current))
    }

    pub(super) fn volume(&mut self, table: &Table, role: impl FnOnce(Shape) -> Volume) -> Result<VolumeId> {
        let volume = role(self.shape(table, table.exactly_one(&SHAPES)?)?);
        let volume = place!(self, table, table.set("mask", volume, Volume::mask)?).scaled(scale(table)?);
        self.world.add_volume(volume).or_refused(table)
    }
}

impl Read<'_> for Wave {
    fn read(value: Value) -> Result<Self> {
        value.table(|wave| Ok(Self::new(wave.need("height")?, wave.need("length")?, wave.need::<DVec3>("direction")?)))
    }
}
