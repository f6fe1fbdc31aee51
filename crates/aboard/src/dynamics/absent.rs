//! What stands in for bodies without their feature.

#[expect(dead_code, reason = "only bodies read these")]
#[path = "system.rs"]
mod system;

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub(crate) use self::system::{Dynamics, Reader};
use crate::space::collision::Primitive;
use crate::space::frame::{Drive, Twist};
use crate::space::scene::Stage;
use crate::space::zone::Detour;
use crate::{CharacterId, Error, FrameId};

/// It is serialised as a world with no bodies is with the feature.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pub nodes: BTreeMap<FrameId, ()>,
}

#[derive(Default)]
pub(crate) struct BodyCache {}

pub(crate) type BodySettings = [u8; 0];
pub(crate) type Loads = [u8; 0];

impl Bodies {
    pub fn settings(&self, _id: FrameId) -> Option<BodySettings> {
        None
    }

    pub fn define(&mut self, _id: FrameId, _settings: BodySettings) {}

    pub fn adopt(&mut self, _id: FrameId, _source: &Self, _old: FrameId, _turn: crate::Pose) {}

    pub fn set_remote(&mut self, _id: FrameId, _remote: bool) -> bool {
        false
    }

    pub fn wake_ends(&mut self, _frames: &crate::space::frame::Frames, _joint: &crate::Joint) {}

    pub fn mask(&self, _id: FrameId) -> Option<crate::Layers> {
        None
    }

    pub fn release(&mut self, _id: FrameId) {}

    pub fn is_ship(&self, _id: FrameId) -> bool {
        false
    }

    pub fn set_helm(&mut self, _id: FrameId, _helm: Option<[DVec3; 2]>) {}

    pub fn motion(&self, _id: FrameId) -> Option<(Twist, bool)> {
        None
    }

    pub fn set_motion(&mut self, _id: FrameId, _motion: (Twist, bool)) {}

    pub fn loads(&self, _id: FrameId) -> Loads {
        []
    }

    pub fn add_loads(&mut self, _id: FrameId, _loads: Loads) -> Result<(), Error> {
        Ok(())
    }

    pub fn revive(&mut self, stage: &Stage) -> Result<(), Error> {
        if self.nodes.is_empty() && stage.frames.nodes.iter().all(|(_, node)| node.drive != Drive::Body) {
            return Ok(());
        }
        Err(Error::invalid("snapshot", "of a world with bodies", "read with the feature `bodies`"))
    }
}

impl BodyCache {
    pub fn forget(&mut self) {}

    pub fn detours_of(&self, _body: FrameId) -> &[Detour] {
        &[]
    }
}

impl Dynamics<'_> {
    pub fn move_bodies(&mut self) {}

    pub fn scrape_loads(&mut self) {}

    pub fn press_on_bodies(&mut self, _only: Option<CharacterId>, _first_event: usize) {}

    pub fn take_pull(&mut self, _pull: crate::kinematic::Pull) {}

    pub fn free_body(&mut self, _id: FrameId) {}
}

impl Reader<'_> {
    pub fn kilograms_of(&self, _id: FrameId) -> f64 {
        0.0
    }

    pub fn helm_of(&self, _ship: FrameId) -> Option<[DVec3; 2]> {
        None
    }

    pub fn body_in(&self, _frame: FrameId, _block: &Primitive) -> Option<FrameId> {
        None
    }
}
