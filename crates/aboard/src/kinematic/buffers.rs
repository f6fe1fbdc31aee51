//! What movers reuse from tick to tick. None of it is state.

use super::{Crowd, Nearby, Scratch};
use crate::space::id::Id;
use crate::{CharacterId, Event};

#[derive(Default)]
pub(crate) struct Buffers {
    pub crowd: Crowd,
    /// By the character's index.
    pub nearby: Vec<Nearby>,
    /// One for each batch of characters.
    pub batches: Vec<Scratch>,
    /// For whatever moves outside those batches.
    spare: (Scratch, Nearby),
    /// Characters that may overlap, the lower id first.
    pub pairs: Vec<(CharacterId, CharacterId)>,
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

    /// Hands on the events and pairs that were noted outside the batches.
    pub fn publish(&mut self, events: &mut Vec<Event>) {
        events.append(&mut self.spare.0.events);
        self.pairs.append(&mut self.spare.0.pairs);
    }

    pub fn forget_gathered(&mut self) {
        self.nearby.iter_mut().chain([&mut self.spare.1]).for_each(Nearby::forget);
    }
}
