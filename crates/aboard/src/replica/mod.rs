//! What replication needs of the inside of a world: plain data out and in, and no policy.
//!
//! It is for `aboard-net` alone, and outside the promise of compatibility.

#![allow(missing_docs, reason = "hidden from the documentation")]

mod apply;
mod control;
mod correction;
mod describe;
mod forecast;
mod history;
mod loads;
mod moves;
mod place;
mod pose_update;
mod press;
mod riders;
mod stale;

pub use self::apply::{Playheads, apply, force_blocks, playhead_at, set_playhead};
pub use self::control::{
    Baseline, HostEdit, Taken, end_mirror, flown_by, hand_back, hand_over, make_mirror, pending_writes, publish_events,
    put_at_tick, set_tick, stand_still, step, taken_by, withdraw_events,
};
pub use self::correction::Correction;
pub use self::describe::{Change, Description};
pub use self::forecast::{BodyKind, Effort, Helm, bodies, copy_at, effort_on, helm_of, release_body, step_bodies};
pub use self::history::History;
pub use self::loads::{is_carried, put_loads_in_hand, work_hands};
pub use self::moves::{Effects, MoveStatus, move_stamp};
pub use self::place::place;
pub use self::pose_update::{Orientation, PoseUpdate, SAME_UP, Thing, exists, moving_things, pose_update};
pub use self::press::{Press, press_on_bodies};
pub use self::riders::{
    Intent, RiderState, decay_smoothing, natural_up_of, rider, set_smoothing, set_ups, shift, take_back_input,
};
pub use crate::character::Aim;
pub use crate::world::Phase;
