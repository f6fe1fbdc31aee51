//! Adding, reading, changing and removing solids.

mod blocks;
mod edit;
mod view;

use std::sync::Arc;

pub use self::edit::SolidMut;
pub use self::view::SolidRef;
use crate::{Error, FrameId, Solid, SolidId, World};

impl World {
    /// Adds a solid. Whoever it is put around finds the nearest room in the next tick.
    ///
    /// # Errors
    /// [`Error::Stale`] for its frame, or [`Error::Invalid`] naming the value.
    pub fn add_solid(&mut self, solid: Solid) -> Result<SolidId, Error> {
        let (solid, stage) = (solid.checked()?, &mut self.state.stage);
        let (id, scale) = (stage.solids.nodes.next_id(), stage.frames.nodes.find(solid.placement.frame)?.scale);
        Arc::make_mut(&mut stage.solids).insert_at(id, solid, None, scale);
        let node = &stage.solids.nodes[id];
        let (frame, bounds) = (node.frame(), node.measure());
        self.scene_mut().note_solid_changed(id, frame, bounds);
        Ok(id)
    }

    /// Removes a solid. Whoever stood on it falls.
    ///
    /// # Errors
    /// [`Error::Stale`], [`Error::Simulated`] for a crate's own, or [`Error::Massless`] for the last of a body.
    pub fn remove_solid(&mut self, id: SolidId) -> Result<(), Error> {
        if self.state.stage.solids.nodes.find(id)?.owner.is_some() {
            return Err(Error::Simulated(id.into()));
        }
        self.keep_massive(id)?;
        self.take_out_solid(id)
    }

    /// Removes a solid, whatever depends on it.
    pub(crate) fn take_out_solid(&mut self, id: SolidId) -> Result<(), Error> {
        let node = Arc::make_mut(&mut self.state.stage.solids).remove(id)?;
        self.scene_mut().note_solid_changed(id, node.frame(), node.measure());
        Ok(())
    }

    fn is_body(&self, frame: FrameId) -> bool {
        self.state.bodies.nodes.contains_key(&frame)
    }

    /// Refuses to let a solid go if it is all that a body has.
    fn keep_massive(&self, going: SolidId) -> Result<(), Error> {
        let solids = &self.state.stage.solids;
        let frame = solids.nodes[going].frame();
        let weighs = |&id: &SolidId| id != going && solids.nodes[id].solid.grid().is_none_or(|it| it.solid_count() > 0);
        if self.is_body(frame) && !solids.members(frame).iter().any(weighs) {
            Err(Error::Massless(frame))
        } else {
            Ok(())
        }
    }
}
