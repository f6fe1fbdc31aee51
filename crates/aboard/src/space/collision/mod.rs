//! Solids, the trees that find them, and the distance from a moving shape to each of their parts.

mod body;
mod bounds;
mod broad;
mod geometry;
mod half_space;
mod kernel;
mod primitive;
mod solid;
mod solids;

pub(crate) use self::body::{Body, Separation, Touch};
pub(crate) use self::bounds::{Aabb, Bounds, Corridor, RoundedBox, Slabs};
pub(crate) use self::broad::{SweptTree, swept_bounds};
pub(crate) use self::geometry::{Geometry, Part, Slab};
pub(crate) use self::half_space::HalfSpace;
pub(crate) use self::primitive::Primitive;
pub use self::solid::Solid;
pub(crate) use self::solid::Substance;
pub(crate) use self::solids::{FrameSolids, SolidNode, Solids};
