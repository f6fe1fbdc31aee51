//! Decides when peers are told of a character's moves.

use aboard::World;
use aboard::replica::MoveStatus;

/// How often they are told of a state that keeps changing, as a timer does. A move's beginning and end are told at once.
const STATES_PER_SECOND: f64 = 10.0;

/// What peers know of one character's moves.
#[derive(Default)]
pub(crate) struct KnownStatus {
    status: MoveStatus,
    /// They may have been told otherwise since.
    is_in_doubt: bool,
    /// The tick before which a change of state alone is not told.
    quiet_until: u64,
}

impl KnownStatus {
    /// What to tell them now, if anything.
    pub fn update(&mut self, world: &World, status: MoveStatus) -> Option<MoveStatus> {
        let can_wait = status == self.status || (status.is_like(&self.status) && world.tick() < self.quiet_until);
        if !std::mem::take(&mut self.is_in_doubt) && can_wait {
            return None;
        }
        self.quiet_until = world.tick() + (world.tick_rate() / STATES_PER_SECOND).round() as u64;
        self.status = status.clone();
        Some(status)
    }

    pub fn forget(&mut self) {
        self.is_in_doubt = true;
    }

    pub fn is_default(&self) -> bool {
        self.status == MoveStatus::default()
    }
}
