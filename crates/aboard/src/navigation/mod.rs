//! Navigation meshes, each in the coordinates of its own frame, and routes across them.
//!
//! A mesh is a cache, built a tile at a time when something first asks. How much may be built or searched in a tick is counted in the
//! [`Atlas`], which is state. So a world with cold caches takes longer over a tick, and gives the same bits.

mod atlas;
mod build;
mod chart;
mod corridor;
mod decks;
mod gauge;
mod guests;
mod ladders;
mod link;
mod locate;
mod probe;
mod route;
mod search;
mod store;
mod tile;
mod ways;

pub(crate) use self::atlas::Atlas;
pub(crate) use self::chart::{Chart, deck_of};
pub(crate) use self::corridor::{Exit, Stretch};
pub(crate) use self::gauge::{Gauge, JUMP_CLEARANCE, Reach, Sizes};
pub use self::link::Passage;
pub(crate) use self::link::{Link, Site};
pub(crate) use self::locate::Tolerance;
pub(crate) use self::probe::Probe;
pub use self::route::{NavigationTile, Route, Waypoint};
pub(crate) use self::search::{SNAG_RADIUS, Search, Terms, Until};
pub(crate) use self::store::{MeshId, MeshKey, Store};
pub(crate) use self::tile::{Margin, SIDES, Span, Surface};
use crate::space::scene::Scene;

/// The meshes as they are in one tick, or for one question between two.
pub(crate) struct Navigator<'a> {
    pub scene: Scene<'a>,
    atlas: &'a mut Atlas,
    store: &'a mut Store,
    pace: Pace,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    /// What the tick has no room for is left for later ones.
    Spread,
    AtOnce,
}

impl<'a> Navigator<'a> {
    pub fn new(scene: Scene<'a>, atlas: &'a mut Atlas, store: &'a mut Store, pace: Pace) -> Self {
        store.begin();
        Self { scene, atlas, store, pace }
    }
}
