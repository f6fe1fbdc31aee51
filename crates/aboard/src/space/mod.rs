//! The lowest layer: handles, frames, shapes, collision, zones and queries. It knows where things are, and moves nothing
//! but frames.

pub mod arena;
pub mod check;
pub mod collision;
pub mod edits;
pub mod error;
pub mod event;
pub mod frame;
pub mod id;
pub mod joint;
pub mod layers;
pub mod mirrored;
pub mod paged;
pub mod placement;
pub mod query;
pub mod scene;
pub mod shape;
pub mod threads;
pub mod tolerances;
pub mod trees;
pub mod zone;
