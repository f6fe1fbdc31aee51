//! The tick.

use crate::agents::Agents;
use crate::space::scene::Scene;
use crate::{Event, World};

/// The two moments of a tick at which things that another peer simulates are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Phase {
    /// Before bodies move, which may lie on them.
    Frames,
    /// Once every frame has moved.
    Riders,
}

impl World {
    /// Advances by one tick. Edits have already applied; the rest happens in this order.
    pub fn step(&mut self) {
        self.step_with(|_, _| ());
    }

    /// `place_remote` moves what another peer simulates.
    pub(crate) fn step_with(&mut self, mut place_remote: impl FnMut(&mut Self, Phase)) {
        self.begin_tick();
        self.break_torn_joints();
        self.move_frames();
        place_remote(self, Phase::Frames);
        self.dynamics().move_bodies();
        place_remote(self, Phase::Riders);
        self.steer_chasers();
        self.props().act_on_buttons();
        let released = self.act_on_carry_buttons();
        self.move_crates();
        self.move_characters();
        self.props().check_grips();
        self.carry_loads();
        self.let_go(released);
        self.pick_up_loads();
        self.dynamics().press_on_bodies(None, 0);
        self.update_triggers();
        self.forget_data_of_removed();
        self.end_tick();
    }

    /// A tick in which characters and crates only ride along.
    pub(crate) fn step_frames_and_bodies(&mut self) {
        self.begin_tick();
        self.move_frames();
        self.dynamics().move_bodies();
        self.end_tick();
    }

    fn end_tick(&mut self) {
        self.state.stage.clear_changes();
        self.cache.index.forget_changes();
        self.cache.capsules.forget();
    }

    fn begin_tick(&mut self) {
        self.state.tick = self.state.tick.wrapping_add(1);
        self.state.stage.tick = self.state.tick;
        self.events.clear();
        self.events.append(&mut self.state.pending_events);
        self.move_errors.clear();
        self.writes.clear();
        self.writes.append(&mut self.state.pending_writes);
    }

    fn move_frames(&mut self) {
        let stage = &mut self.state.stage;
        for cut in stage.frames.advance(self.state.tick, stage.tick_rate) {
            stage.record_subtree(cut, |span| span.from);
            stage.frames.erase_motion(cut, stage.tick_rate);
            stage.record_subtree(cut, |span| span.to);
            self.cache.index.follow(stage, cut);
        }
        self.cache.index.advance(stage);
        self.character_system().predict_own_frames();
        self.hold_back_crushers();
    }

    fn steer_chasers(&mut self) {
        if self.state.chase.is_empty() {
            return;
        }
        self.gather_crowd();
        let Self { state, cache, events, .. } = self;
        let scene = Scene { stage: &state.stage, index: &cache.index };
        let mut agents = Agents {
            scene,
            crowd: &cache.buffers.crowd,
            capsules: &cache.capsules,
            moves: &state.moves,
            characters: &mut state.characters,
            events,
        };
        agents.steer(&mut state.chase, &mut cache.chase);
        for event in &self.events {
            if let Event::Spawned { character, .. } = *event {
                self.state.stage.record_thing(character);
            }
        }
    }

    fn move_characters(&mut self) {
        self.gather_crowd();
        let mut characters = self.character_system();
        characters.move_all();
        characters.part(None);
        characters.place_own_frames();
        self.take_reports();
    }

    /// Passes on what the characters' moves have left.
    pub(super) fn take_reports(&mut self) {
        self.move_errors.append(&mut self.cache.buffers.reports.errors);
        while let Some(pull) = self.cache.buffers.reports.pulls.pop() {
            self.dynamics().take_pull(pull);
        }
    }

    fn move_crates(&mut self) {
        if !self.state.crates.is_empty() {
            self.gather_crowd();
            self.props().step_crates();
            self.dynamics().scrape_loads();
        }
    }
}
