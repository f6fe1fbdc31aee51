//! Rigid bodies and ships.
//!
//! A body is a frame that physics moves within its parent, which is its *space*. All that one tick hands to the next
//! is in [`BodyNode`]. Rapier is given the contacts of one space, solves them and is dropped, so it has no history
//! that a snapshot could miss.

mod build;
mod convex;
mod definition;
mod edit;
mod mass;
mod member;
mod node;
mod patch;
mod puppet;
mod rest;
mod riders;
mod search;
mod ship;
mod solver;
mod space;
mod tick;
mod view;
mod water;

pub use self::definition::Body;
pub use self::edit::BodyMut;
pub(crate) use self::node::Bodies;
pub(crate) use self::puppet::{BodySettings, Loads};
pub use self::ship::{Assist, Ship};
pub(crate) use self::tick::BodyCache;
pub use self::view::BodyRef;
