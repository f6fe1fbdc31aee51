//! The part of the state that movers read and do not change.

use std::sync::Arc;

use aboard_math::Pose;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Change, Readers};
use crate::space::arena::Arena;
use crate::space::check;
use crate::space::collision::Solids;
use crate::space::frame::{Frames, Moment};
use crate::space::joint::JointNode;
use crate::space::placement::Placement;
use crate::space::zone::{FieldNode, VolumeNode};
use crate::{Error, FieldId, FrameId, JointId, SolidId, VolumeId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stage {
    pub tick_rate: f64,
    pub gravity: DVec3,
    pub frames: Frames,
    /// Shared with snapshots until one of them is edited.
    pub solids: Arc<Solids>,
    pub fields: Arena<FieldId, FieldNode>,
    pub volumes: Arena<VolumeId, VolumeNode>,
    /// Since the last tick there has been a change that may be anywhere, so nobody rests through the next.
    #[serde(rename = "disturbed")]
    pub all_changed: bool,
    /// Else, the changes since then.
    #[serde(default)]
    pub changes: Vec<Change>,
    #[serde(default)]
    pub joints: Arena<JointId, JointNode>,
    /// A copy of the world's, for the waves.
    #[serde(skip)]
    pub tick: u64,
    /// Seconds on the waves' clock at tick 0, so that a change of the tick rate does not move them.
    #[serde(default)]
    pub epoch: f64,
    #[serde(skip)]
    pub readers: Readers,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            tick_rate: 60.0,
            gravity: DVec3::new(0.0, -9.81, 0.0),
            frames: Frames::default(),
            solids: Arc::default(),
            fields: Arena::default(),
            volumes: Arena::default(),
            all_changed: false,
            changes: Vec::new(),
            joints: Arena::default(),
            tick: 0,
            epoch: 0.0,
            readers: Readers::default(),
        }
    }
}

pub(crate) fn check_tick_rate(tick_rate: f64) -> Result<f64, Error> {
    check::range("tick_rate", tick_rate, 1.0, 2000.0)
}

impl Stage {
    /// Becomes a copy of `source`, and keeps its own readers.
    pub fn return_to(&mut self, source: &Self) {
        *self = Self { readers: std::mem::take(&mut self.readers), ..source.clone() };
    }

    /// On the waves' clock.
    pub fn seconds_at(&self, moment: Moment) -> f64 {
        let left = if let Moment::Tick(share) = moment { 1.0 - share } else { 0.0 };
        self.epoch + (self.tick as f64 - left) / self.tick_rate
    }

    /// A rider's placement checked, and in the rigid coordinates of its frame.
    pub fn rigid_pose(&self, placement: Placement) -> Result<Pose, Error> {
        self.frames.check_rideable(placement.frame)?;
        let scale = self.frames[placement.frame].scale;
        Ok(placement.checked()?.baked(scale, DVec3::ONE).pose)
    }

    /// Metres a second that a conveyor adds, in the axes of `frame`.
    #[inline]
    pub fn belt(&self, ground: SolidId, frame: FrameId) -> DVec3 {
        match self.solids.nodes.get(ground) {
            Some(node) if node.solid.surface_velocity != DVec3::ZERO => {
                let signs = (self.frames[node.frame()].scale * node.solid.scale).signum();
                let velocity = node.pose.vector(node.solid.surface_velocity * signs);
                self.frames.pose_in(node.frame(), frame, Moment::END).vector(velocity)
            }
            _ => DVec3::ZERO,
        }
    }

    /// Bakes the fields and volumes of the frames that `which` picks.
    pub fn bake_zones(&mut self, which: impl Fn(FrameId) -> bool) {
        for (_, node) in self.fields.iter_mut().filter(|(_, node)| which(node.field.placement.frame)) {
            *node = FieldNode::new(node.field.clone(), self.frames[node.field.placement.frame].scale);
        }
        for (_, node) in self.volumes.iter_mut().filter(|(_, node)| which(node.volume.placement.frame)) {
            *node = VolumeNode::new(node.volume.clone(), self.frames[node.volume.placement.frame].scale);
        }
    }

    /// Checks what a snapshot brought, and builds what it does not store.
    pub fn revive(&mut self) -> Result<(), Error> {
        check_tick_rate(self.tick_rate).and(check::vector("gravity", self.gravity, check::MAX_SPEED))?;
        self.frames.check()?;
        self.frames.list_characters_frames();
        self.frames.list_loads();
        check::range("epoch", self.epoch, -1e20, 1e20)?;
        self.joints.iter().try_for_each(|(_, node)| node.check(&self.frames))?;
        self.changes.iter().try_for_each(Change::check)?;
        let frames = &self.frames.nodes;
        let solids = Arc::make_mut(&mut self.solids);
        for (_, node) in solids.nodes.iter_mut() {
            frames.find(node.frame())?;
            node.solid = node.solid.clone().checked()?;
        }
        for (_, node) in self.fields.iter_mut() {
            frames.find(node.field.placement.frame)?;
            node.field = node.field.clone().checked()?;
        }
        for (_, node) in self.volumes.iter_mut() {
            frames.find(node.volume.placement.frame)?;
            node.volume = node.volume.clone().checked()?;
            node.volume.check_frame(&self.frames)?;
        }
        solids.rebuild(&self.frames);
        self.bake_zones(|_| true);
        Ok(())
    }
}
