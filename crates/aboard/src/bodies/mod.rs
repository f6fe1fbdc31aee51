//! Rigid bodies and ships.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::world::Stage;
use crate::{Error, FrameId, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {}

#[derive(Default)]
pub(crate) struct BodyCache {}

impl Bodies {
    pub fn revive(&mut self, _stage: &Stage) -> Result<(), Error> {
        Ok(())
    }
}

impl BodyCache {
    pub fn forget(&mut self) {}
}

impl World {
    pub(crate) fn move_bodies(&mut self) {}

    pub(crate) fn press_on_bodies(&mut self) {}

    pub(crate) fn free_bodies(&mut self, _doomed: &mut BTreeSet<FrameId>, _root: FrameId) {}
}
