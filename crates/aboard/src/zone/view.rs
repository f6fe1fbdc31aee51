//! Reading fields and volumes.

use aboard_math::Pose;

use super::{FieldNode, Law, Role, VolumeNode};
use crate::{Error, FieldId, FrameId, Layers, Shape, VolumeId, World};

/// A gravity field, for reading and drawing. From [`World::field`].
#[derive(Clone, Copy)]
pub struct FieldRef<'a> {
    id: FieldId,
    node: &'a FieldNode,
}

/// A volume, for reading and drawing. From [`World::volume`].
#[derive(Clone, Copy)]
pub struct VolumeRef<'a> {
    id: VolumeId,
    node: &'a VolumeNode,
}

impl World {
    /// A gravity field, for reading and drawing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn field(&self, id: FieldId) -> Result<FieldRef<'_>, Error> {
        Ok(FieldRef { id, node: self.state.stage.fields.find(id)? })
    }

    /// Every gravity field, in order of id.
    pub fn fields(&self) -> impl Iterator<Item = FieldRef<'_>> {
        self.state.stage.fields.iter().map(|(id, node)| FieldRef { id, node })
    }

    /// A volume, for reading and drawing.
    ///
    /// # Errors
    /// [`Error::Stale`].
    pub fn volume(&self, id: VolumeId) -> Result<VolumeRef<'_>, Error> {
        Ok(VolumeRef { id, node: self.state.stage.volumes.find(id)? })
    }

    /// Every volume, in order of id.
    pub fn volumes(&self) -> impl Iterator<Item = VolumeRef<'_>> {
        self.state.stage.volumes.iter().map(|(id, node)| VolumeRef { id, node })
    }
}

impl<'a> FieldRef<'a> {
    /// Its handle.
    pub fn id(self) -> FieldId {
        self.id
    }

    /// The frame that it is on.
    pub fn frame(self) -> FrameId {
        self.node.field.placement.frame
    }

    /// Its pose in that frame, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.node.region.pose
    }

    /// How it pulls.
    pub fn law(self) -> Law {
        self.node.field.law
    }

    /// The shape that it is limited to, before its frame's scale.
    pub fn shape(self) -> Option<&'a Shape> {
        self.node.field.within.as_ref()
    }

    /// Its rank among overlapping fields.
    pub fn priority(self) -> i32 {
        self.node.field.priority
    }

    /// Whether it takes hold [on touch](crate::Field::on_touch).
    pub fn is_on_touch(self) -> bool {
        self.node.field.on_touch
    }
}

impl<'a> VolumeRef<'a> {
    /// Its handle.
    pub fn id(self) -> VolumeId {
        self.id
    }

    /// The frame that it is on.
    pub fn frame(self) -> FrameId {
        self.node.volume.placement.frame
    }

    /// Its pose in that frame, in metres whatever the frame's scale.
    pub fn local_pose(self) -> Pose {
        self.node.region.pose
    }

    /// What it does.
    pub fn role(self) -> Role {
        self.node.volume.role
    }

    /// Its shape, before its frame's scale.
    pub fn shape(self) -> &'a Shape {
        &self.node.volume.shape
    }

    /// The layers of those that it acts on.
    pub fn mask(self) -> Layers {
        self.node.volume.mask
    }

    /// The share of its frame's acceleration that is [felt](crate::Volume::felt_acceleration) inside.
    pub fn felt_acceleration(self) -> f64 {
        self.node.volume.felt
    }
}
