//! Where a new thing is put, and the builder methods that all things share.

use aboard_math::Pose;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::check;
use crate::space::frame::Transform;
use crate::{Error, FrameId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub frame: FrameId,
    pub pose: Pose,
    pub user_id: u64,
}

impl Placement {
    pub fn checked(self) -> Result<Self, Error> {
        Ok(Self { pose: check::pose(self.pose)?, ..self })
    }

    /// In the rigid coordinates of a frame that has `frame_scale`.
    pub fn baked(&self, frame_scale: DVec3, own_scale: DVec3) -> Transform {
        Transform::scaling(frame_scale).child(Transform { pose: self.pose, scale: own_scale })
    }
}

/// Gives a builder with a `placement` field its `on`, `at`, `rotated` and `user_id`.
macro_rules! placement_methods {
    () => {
        crate::space::placement::placement_methods!(without rotation);

        /// Its rotation in that frame: a [`Rotator`](crate::Rotator), a quaternion or a matrix.
        #[must_use]
        pub fn rotated(mut self, rotation: impl aboard_math::IntoRotation) -> Self {
            self.placement.pose.rotation = rotation.into_rotation();
            self
        }
    };
    (without rotation) => {
        /// The frame that carries it; the world unless this is called.
        #[must_use]
        pub fn on(mut self, frame: crate::FrameId) -> Self {
            self.placement.frame = frame;
            self
        }

        /// Its position in that frame, in metres before the frame's scale.
        #[must_use]
        pub fn at(mut self, position: impl aboard_math::IntoVector) -> Self {
            self.placement.pose.position = position.into_vector();
            self
        }

        /// The game's own id for it, which hits and [`World::user_id`](crate::World::user_id) give back; 0 unless set.
        #[must_use]
        pub fn user_id(mut self, id: u64) -> Self {
            self.placement.user_id = id;
            self
        }
    };
}

pub(crate) use placement_methods;
