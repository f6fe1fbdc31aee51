//! Crates, and the grips that move them.

mod deck;
mod definition;
mod grip;
mod load;
mod push;
mod row;
mod step;
mod view;

pub use self::definition::Crate;
pub(crate) use self::definition::{CrateNode, check_size};
pub(crate) use self::grip::Grip;
#[cfg(feature = "bodies")]
pub(crate) use self::step::FRICTION;
pub use self::view::CrateRef;
