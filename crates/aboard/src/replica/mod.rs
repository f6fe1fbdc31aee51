//! What replication needs of the world. It is for `aboard-net` alone, and outside the promise of compatibility.

#![allow(missing_docs, reason = "hidden from the documentation")]

mod apply;
mod bodies;
mod catch_up;
mod command;
mod control;
mod correction;
mod glide;
mod history;
mod lateness;
mod puppets;
mod sighting;
mod smoother;
mod watch;

pub use self::apply::{apply, force_block, show_custom_state};
pub use self::bodies::{Nudge, Press, ShipStamp, press_on_bodies};
pub use self::catch_up::CatchUp;
pub use self::command::Command;
pub use self::control::{
    Meddling, Stamp, Taken, belonging, hand_back, make_mirror, pending_writes, publish_events, set_tick, stand_still,
    step, taken_by, withdraw_events,
};
pub use self::correction::{Check, Correction};
pub use self::history::History;
pub use self::lateness::Lateness;
pub use self::puppets::Puppets;
pub use self::sighting::{Bearing, Sighting, Thing, exists, moving_things, sight};
pub use self::smoother::Smoother;
pub use self::watch::{BlockWatcher, Change, Edit, Watcher, custom_state};
pub use crate::world::Phase;
