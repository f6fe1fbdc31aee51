//! Rigid bodies and ships.
//!
//! A body is a frame that physics moves within its parent, which is its *space*. A body that carries others is their
//! *carrier*. All that one tick hands to the next is in [`node::BodyNode`]; `tick.rs` has the order of the work.

mod build;
mod commit;
mod contact;
mod convex;
mod definition;
mod flight;
mod forces;
mod island;
mod mass;
mod member;
mod node;
mod push;
mod remote;
mod riders;
mod roster;
mod scrape;
mod ship;
mod sleep;
mod solver;
mod space;
mod system;
mod tick;
mod ties;
mod wake;
mod water;

pub use self::definition::Body;
pub(crate) use self::definition::MAX_FORCE;
pub(crate) use self::mass::Mass;
pub(crate) use self::node::{Bodies, BodyNode};
pub(crate) use self::remote::{BodySettings, Loads};
pub(crate) use self::ship::Helm;
pub use self::ship::{Assist, Ship};
pub(crate) use self::system::{Dynamics, Reader};
pub(crate) use self::tick::BodyCache;
pub use self::water::{Fin, Thruster};
