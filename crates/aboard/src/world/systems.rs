//! Lends each layer the parts of the world that it works on.

use super::{World, WorldState};
use crate::Event;
use crate::character::CharacterSystem;
use crate::dynamics::{Dynamics, Reader};
use crate::kinematic::Workspace;
use crate::props::Props;
use crate::space::scene::{Scene, SceneMut};

/// Where a layer's events go.
#[derive(Clone, Copy)]
enum Outbox {
    ThisTick,
    /// The game has caused them between two ticks.
    NextTick,
}

impl World {
    pub(crate) fn scene(&self) -> Scene<'_> {
        Scene { stage: &self.state.stage, index: &self.cache.index }
    }

    pub(crate) fn scene_mut(&mut self) -> SceneMut<'_> {
        SceneMut { stage: &mut self.state.stage, index: &mut self.cache.index }
    }

    /// For a mover that is stepped outside the characters' batches.
    pub(crate) fn spare_workspace(&mut self) -> (Scene<'_>, Workspace<'_>) {
        (Scene { stage: &self.state.stage, index: &self.cache.index }, self.cache.buffers.spare())
    }

    pub(crate) fn character_system(&mut self) -> CharacterSystem<'_> {
        let Self { state, cache, events, .. } = self;
        let scene = SceneMut { stage: &mut state.stage, index: &mut cache.index };
        CharacterSystem {
            scene,
            characters: &mut state.characters,
            buffers: &mut cache.buffers,
            moves: &state.moves,
            events,
        }
    }

    pub(crate) fn props(&mut self) -> Props<'_> {
        self.props_with(Outbox::ThisTick)
    }

    pub(crate) fn props_between_ticks(&mut self) -> Props<'_> {
        self.props_with(Outbox::NextTick)
    }

    fn props_with(&mut self, outbox: Outbox) -> Props<'_> {
        let Self { state, cache, events, .. } = self;
        Props {
            scene: SceneMut { stage: &mut state.stage, index: &mut cache.index },
            characters: &mut state.characters,
            crates: &mut state.crates,
            seats: &mut state.seats,
            buffers: &mut cache.buffers,
            cache: &mut cache.crates,
            events: outbox.choose(events, &mut state.pending_events),
        }
    }

    pub(crate) fn dynamics(&mut self) -> Dynamics<'_> {
        self.dynamics_with(Outbox::ThisTick)
    }

    pub(crate) fn dynamics_between_ticks(&mut self) -> Dynamics<'_> {
        self.dynamics_with(Outbox::NextTick)
    }

    fn dynamics_with(&mut self, outbox: Outbox) -> Dynamics<'_> {
        let Self { state, cache, events, .. } = self;
        Dynamics {
            scene: SceneMut { stage: &mut state.stage, index: &mut cache.index },
            bodies: &mut state.bodies,
            cache: &mut cache.bodies,
            characters: &mut state.characters,
            crates: &mut state.crates,
            seats: &state.seats,
            events: outbox.choose(events, &mut state.pending_events),
            tick: state.tick,
        }
    }

    pub(crate) fn read_dynamics(&self) -> Reader<'_> {
        let WorldState { stage, bodies, characters, crates, seats, .. } = &self.state;
        Reader { stage, index: &self.cache.index, bodies, cache: &self.cache.bodies, characters, crates, seats }
    }
}

impl Outbox {
    fn choose<'a>(self, this_tick: &'a mut Vec<Event>, next_tick: &'a mut Vec<Event>) -> &'a mut Vec<Event> {
        match self {
            Self::ThisTick => this_tick,
            Self::NextTick => next_tick,
        }
    }
}
