//! Crates: upright boxes that fall, stack, ride frames and are pushed.

mod deck;
mod definition;
mod load;
mod push;
mod row;
mod step;

pub use self::definition::Crate;
pub(crate) use self::definition::{CrateNode, Crates};
pub(crate) use self::step::CrateCache;
#[cfg(feature = "bodies")]
pub(crate) use self::step::FRICTION;
