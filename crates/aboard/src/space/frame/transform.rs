//! A rigid pose with a scale that multiplies axis by axis, and so never shears.

use aboard_math::Pose;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Transform {
    pub pose: Pose,
    pub scale: DVec3,
}

impl Transform {
    pub fn scaling(scale: DVec3) -> Self {
        Self { pose: Pose::IDENTITY, scale }
    }

    pub fn rigid(pose: Pose) -> Self {
        Self { pose, scale: DVec3::ONE }
    }

    /// Where `local` is, given that this is its parent.
    #[inline]
    pub fn child(self, local: Self) -> Self {
        let scaled = local.under_scale(self.scale);
        Self { pose: self.pose * scaled.pose, scale: scaled.scale }
    }

    /// The same for a parent that only scales.
    #[inline]
    pub fn under_scale(self, scale: DVec3) -> Self {
        let pose = Pose { position: self.pose.position * scale, rotation: mirrored(self.pose.rotation, scale) };
        Self { pose, scale: self.scale * scale }
    }

    /// The inverse of [`Self::child`].
    pub fn local_of(self, world: Self) -> Self {
        let Pose { position, rotation } = world.pose.relative_to(self.pose);
        let pose = Pose { position: position / self.scale, rotation: mirrored(rotation, self.scale).normalize() };
        Self { pose, scale: world.scale / self.scale }
    }
}

/// The rotation as seen in the mirrors that a scale's negative axes make.
#[inline]
fn mirrored(rotation: DQuat, scale: DVec3) -> DQuat {
    let signs = DVec3::ONE.copysign(scale);
    DQuat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
}
