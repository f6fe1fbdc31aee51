//! Spawners, and the chasers that they make.

use serde::{Deserialize, Serialize};

use crate::{Error, SpawnerId, World};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chase {}

#[derive(Default)]
pub(crate) struct ChaseCache {}

impl Chase {
    pub fn user_id(&self, id: SpawnerId) -> Result<u64, Error> {
        Err(Error::stale(id))
    }

    pub fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl World {
    pub(crate) fn steer_chasers(&mut self) {}
}
