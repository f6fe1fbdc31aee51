//! What the bodies' code reads and changes.

use super::{Bodies, BodyCache};
use crate::Event;
use crate::character::Characters;
use crate::props::{Crates, Seats};
use crate::space::scene::{Index, SceneMut, Stage};

/// All that moving the bodies reads and changes.
pub(crate) struct Dynamics<'a> {
    pub scene: SceneMut<'a>,
    pub bodies: &'a mut Bodies,
    pub cache: &'a mut BodyCache,
    pub characters: &'a mut Characters,
    pub crates: &'a mut Crates,
    pub seats: &'a Seats,
    pub events: &'a mut Vec<Event>,
    pub tick: u64,
}

/// The same for reading.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub stage: &'a Stage,
    pub index: &'a Index,
    pub bodies: &'a Bodies,
    pub cache: &'a BodyCache,
    pub characters: &'a Characters,
    pub crates: &'a Crates,
    pub seats: &'a Seats,
}

impl Dynamics<'_> {
    #[inline]
    pub fn read(&self) -> Reader<'_> {
        let Self { scene, bodies, cache, characters, crates, seats, .. } = self;
        Reader { stage: scene.stage, index: scene.index, bodies, cache, characters, crates, seats }
    }
}

#[cfg(feature = "bodies")]
impl Reader<'_> {
    /// A body's own.
    pub fn kilograms_of(&self, id: crate::FrameId) -> f64 {
        self.mass_of(id).amount
    }
}
