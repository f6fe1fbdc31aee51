//! Holds back the frames that would rather stop than crush someone.

use crate::kinematic::{CharacterFilter, MoverConfig, Ride, Rider};
use crate::space::collision::Body;
use crate::space::scene::Scene;
use crate::{CharacterId, CrateId, Event, FrameId, Object, State, World, character};

/// The two frames that close on someone.
type Crushers = (FrameId, FrameId);

impl World {
    /// Does a dry run of the tick for each rider, before anyone moves.
    pub(super) fn hold_back_crushers(&mut self) {
        if !self.state.stage.frames.any_gives_way() {
            return;
        }
        self.gather_crowd();
        for index in 0..self.state.characters.slot_count() as u32 {
            let slot = self.state.characters.at_index(index);
            if let Some((id, _)) = slot.filter(|(_, node)| node.own.enabled && node.state() != State::Pilot) {
                self.prevent_crush(id, Self::crushers_of_character);
            }
        }
        for index in 0..self.state.crates.slot_count() as u32 {
            if let Some((id, _)) = self.state.crates.at_index(index) {
                self.prevent_crush(id, Self::crushers_of_crate);
            }
        }
    }

    fn prevent_crush<I: Copy + Into<Object>>(&mut self, who: I, foresee: fn(&mut Self, I) -> Option<Crushers>) {
        // Two leaves of a door may both have to give way.
        for _ in 0..2 {
            let Some((a, b)) = foresee(self, who) else { return };
            let frames = &self.state.stage.frames;
            // For a rider in the air both crushers are other frames, and the dry run may have reported only one.
            let scratch = self.cache.buffers.spare().scratch;
            let culprit = [b].into_iter().chain(scratch.neighbouring_frames()).find_map(|b| frames.closing_frame(a, b));
            let Some(frame) = culprit else { return };
            let tick = self.tick();
            self.scene_mut().take_back_move(frame, tick);
            self.events.push(Event::Blocked { frame, by: who.into() });
        }
    }

    fn crushers_of_crate(&mut self, id: CrateId) -> Option<Crushers> {
        let node = &self.state.crates[id];
        self.crushers_at_rest(node.rider.clone(), node.mover_config(id))
    }

    /// Whether it stands still or does as its input asks: it may dash into a gap that is about to be too narrow.
    fn crushers_of_character(&mut self, id: CharacterId) -> Option<Crushers> {
        let (node, stage) = (&self.state.characters[id], &self.state.stage);
        let (mut rider, mut config) = (node.rider.clone(), node.own.mover_config(id));
        config.filter.characters = CharacterFilter::Nobody;
        let reach = node.own.size().height + node.longest_move(1.0 / stage.tick_rate);
        let (scene, buffers) = (Scene { stage, index: &self.cache.index }, self.cache.buffers.spare());
        let mut ride = Ride::new(scene, buffers, &mut rider, config);
        ride.sweep.set_body(Body::ball(reach));
        if !ride.sweep.is_approached(node.rider.now.position) {
            return None;
        }
        self.crushers_at_rest(rider, config).or_else(|| self.crushers_in_dry_run(id))
    }

    fn crushers_at_rest(&mut self, mut rider: Rider, config: MoverConfig) -> Option<Crushers> {
        let (position, (scene, buffers)) = (rider.now.position, self.spare_workspace());
        let mut ride = Ride::new(scene, buffers, &mut rider, config);
        ride.sweep.is_approached(position).then(|| ride.foresee_crush()).flatten()
    }

    /// Plays the character's tick with a copy, and publishes nothing of it.
    fn crushers_in_dry_run(&mut self, id: CharacterId) -> Option<Crushers> {
        let mut copy = self.state.characters[id].clone();
        let scene = Scene { stage: &self.state.stage, index: &self.cache.index };
        character::step(id, &mut copy, scene, &self.state.moves, self.cache.buffers.spare());
        let scratch = self.cache.buffers.spare().scratch;
        scratch.reports.clear();
        scratch.events.drain(..).find_map(|event| match event {
            Event::Crushed { by, .. } => Some((by, copy.rider.frame)),
            _ => None,
        })
    }
}
