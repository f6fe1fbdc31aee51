//! Crates: upright boxes that fall, stack, ride frames and are pushed.

mod deck;
mod definition;
mod load;
mod push;
mod row;
mod step;
mod turns;

pub use self::definition::Crate;
pub(crate) use self::definition::{CrateNode, Crates};
#[cfg(feature = "bodies")]
pub(crate) use self::step::FRICTION;
pub(crate) use self::turns::CrateCache;
