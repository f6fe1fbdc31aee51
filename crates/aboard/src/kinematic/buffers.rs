//! What movers reuse from tick to tick. None of it is state.

use glam::DVec3;

use super::{Crowd, Nearby, Scratch};
use crate::space::id::Id;
use crate::{CharacterId, Event, FrameId, MoveError};

#[derive(Default)]
pub(crate) struct Buffers {
    pub crowd: Crowd,
    /// By the character's index.
    pub nearby: Vec<Nearby>,
    /// One for each batch of characters.
    pub batches: Vec<Scratch>,
    /// For whatever moves outside those batches.
    spare: (Scratch, Nearby),
    pub reports: Reports,
}

/// What movers leave for later parts of the tick, besides events.
#[derive(Default)]
pub(crate) struct Reports {
    /// Characters that may overlap, the lower id first.
    pub pairs: Vec<(CharacterId, CharacterId)>,
    pub pulls: Vec<Pull>,
    pub errors: Vec<MoveError>,
}

/// What a rope did to a rigid body, in that body's coordinates.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "bodies"), expect(dead_code))]
pub(crate) struct Pull {
    pub body: FrameId,
    pub point: DVec3,
    /// Newton seconds.
    pub impulse: DVec3,
}

impl Reports {
    pub fn take_from(&mut self, other: &mut Self) {
        self.pairs.append(&mut other.pairs);
        self.pulls.append(&mut other.pulls);
        self.errors.append(&mut other.errors);
    }

    pub fn clear(&mut self) {
        self.pairs.clear();
        self.pulls.clear();
        self.errors.clear();
    }
}

/// One mover's share of the buffers.
pub(crate) struct Workspace<'a> {
    pub crowd: &'a Crowd,
    pub scratch: &'a mut Scratch,
    pub nearby: &'a mut Nearby,
}

impl Buffers {
    pub fn spare(&mut self) -> Workspace<'_> {
        Workspace { crowd: &self.crowd, scratch: &mut self.spare.0, nearby: &mut self.spare.1 }
    }

    /// The same, with what a character has already gathered.
    pub fn of(&mut self, id: CharacterId) -> Workspace<'_> {
        let nearby = self.nearby.get_mut(id.index() as usize).unwrap_or(&mut self.spare.1);
        Workspace { crowd: &self.crowd, scratch: &mut self.spare.0, nearby }
    }

    /// Hands on the events and reports that were noted outside the batches.
    pub fn publish(&mut self, events: &mut Vec<Event>) {
        events.append(&mut self.spare.0.events);
        self.reports.take_from(&mut self.spare.0.reports);
    }

    pub fn forget_gathered(&mut self) {
        self.nearby.iter_mut().chain([&mut self.spare.1]).for_each(Nearby::forget);
    }
}
