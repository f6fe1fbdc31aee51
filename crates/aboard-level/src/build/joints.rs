//! `[[joint]]`.

use aboard::{FrameId, Joint, JointId, JointKind, Motor};
use glam::DVec3;

use super::{Builder, OrRefused};
use crate::text::{Read, Result, Table, Value};

impl Builder<'_, '_> {
    pub(super) fn joint(&mut self, table: &Table) -> Result<JointId> {
        let kind = table.need("type")?;
        let mut joint = Joint::new(kind, self.joined_frame(table, "a")?, self.joined_frame(table, "b")?);
        let anchors = [table.get::<DVec3>("anchor_a")?, table.get("anchor_b")?];
        joint.anchors = anchors.iter().any(Option::is_some).then(|| anchors.map(Option::unwrap_or_default));
        joint.axis = table.or("axis", joint.axis)?;
        joint.limits = table.get("limits")?;
        joint.length = table.get("length")?;
        joint.motor = table.get("motor")?;
        joint.break_force = table.get("break_force")?;
        joint.collide = table.or("collide", joint.collide)?;
        if kind == JointKind::Spring {
            joint.stiffness = table.or("stiffness", joint.stiffness)?;
            joint.damping = table.or("damping", joint.damping)?;
        }
        self.world.add_joint(joint.user_id(table.or("user_id", 0)?)).or_refused(table)
    }

    fn joined_frame(&mut self, table: &Table, key: &'static str) -> Result<FrameId> {
        let name: Value = table.need(key)?;
        match self.names.character(name.read()?) {
            Some(wearer) => Ok(self.world.character_mut(wearer).or_refused(table)?.own_frame()),
            None => self.find_frame(name),
        }
    }
}

impl Read<'_> for JointKind {
    fn read(value: Value) -> Result<Self> {
        value.word(&[
            ("fixed", Self::Fixed),
            ("ball", Self::Ball),
            ("hinge", Self::Hinge),
            ("slider", Self::Slider),
            ("rope", Self::Rope),
            ("spring", Self::Spring),
        ])
    }
}

impl Read<'_> for Motor {
    fn read(value: Value) -> Result<Self> {
        value.table(|motor| Ok(Self::new(motor.need("speed")?, motor.need("strength")?)))
    }
}
