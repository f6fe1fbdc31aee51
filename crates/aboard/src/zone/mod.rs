//! Places that act on whoever is in them: gravity fields, interiors, water, ladders and triggers.

mod field;
mod gravity;
mod lookup;
mod region;
mod trigger;
mod volume;

pub use self::field::Field;
pub(crate) use self::field::FieldNode;
pub(crate) use self::gravity::Pull;
pub(crate) use self::lookup::Spot;
pub use self::volume::Volume;
pub(crate) use self::volume::{Role, VolumeNode};
