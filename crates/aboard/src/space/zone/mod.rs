//! Places that act on whoever is in them: gravity fields, interiors, water, ladders and triggers.

mod field;
mod gravity;
mod lookup;
mod region;
mod sea;
mod trigger;
mod volume;

pub(crate) use self::field::FieldNode;
pub use self::field::{Field, Law};
pub(crate) use self::gravity::Gravity;
pub(crate) use self::lookup::Location;
pub(crate) use self::sea::Sea;
pub use self::sea::{WaterSurface, Wave};
pub(crate) use self::trigger::Detour;
pub(crate) use self::volume::VolumeNode;
pub use self::volume::{Role, Volume};
