//! Holds back the frames that would rather stop than crush someone.

use crate::kinematic::{Ride, Rider, Sees, Traits};
use crate::space::collision::Body;
use crate::space::scene::Scene;
use crate::{CharacterId, CrateId, Event, FrameId, Object, State, World, character};

/// Metres that a character may gain in a tick beyond its present velocity, by a jump or a step.
const LUNGE: f64 = 1.0;

/// The two frames that close on someone.
type Jaws = (FrameId, FrameId);

impl World {
    /// Rehearses the tick for each rider, before anyone moves.
    pub(super) fn hold_back_crushers(&mut self) {
        if !self.state.stage.frames.any_gives_way() {
            return;
        }
        self.gather_crowd();
        for index in 0..self.state.characters.slot_count() as u32 {
            let slot = self.state.characters.at_index(index);
            if let Some((id, _)) = slot.filter(|(_, node)| node.own.enabled && node.state() != State::Pilot) {
                self.spare_from_crush(id, Self::jaws_on_character);
            }
        }
        for index in 0..self.state.crates.slot_count() as u32 {
            if let Some((id, _)) = self.state.crates.at_index(index) {
                self.spare_from_crush(id, Self::jaws_on_crate);
            }
        }
    }

    fn spare_from_crush<I: Copy + Into<Object>>(&mut self, who: I, foresee: fn(&mut Self, I) -> Option<Jaws>) {
        // Two leaves of a door may both have to give way.
        for _ in 0..2 {
            let Some((a, b)) = foresee(self, who) else { return };
            let frames = &self.state.stage.frames;
            // One who flies free meets both jaws as other frames, and the rehearsal may have named only one.
            let scratch = self.cache.buffers.spare().scratch;
            let culprit = [b].into_iter().chain(scratch.neighbouring_frames()).find_map(|b| frames.closing_frame(a, b));
            let Some(frame) = culprit else { return };
            let tick = self.tick();
            self.scene_mut().take_back_move(frame, tick);
            self.events.push(Event::Blocked { frame, by: who.into() });
        }
    }

    fn jaws_on_crate(&mut self, id: CrateId) -> Option<Jaws> {
        let node = &self.state.crates[id];
        self.jaws_on_idler(node.rider.clone(), node.traits(id))
    }

    /// Whether it stands still or does as its input asks: it may dash into a gap that is about to be too narrow.
    fn jaws_on_character(&mut self, id: CharacterId) -> Option<Jaws> {
        let (node, stage) = (&self.state.characters[id], &self.state.stage);
        let (mut rider, mut traits) = (node.rider.clone(), node.own.traits(id));
        traits.filter.characters = Sees::Nobody;
        let stride = rider.velocity.length() / stage.tick_rate + node.own.controls.input.root_motion.length();
        let (scene, buffers) = (Scene { stage, index: &self.cache.index }, self.cache.buffers.spare());
        let mut ride = Ride::new(scene, buffers, &mut rider, traits);
        ride.sweep.set_body(Body::ball(node.own.settings.height + stride + LUNGE));
        if !ride.sweep.is_approached(node.rider.now.position) {
            return None;
        }
        self.jaws_on_idler(rider, traits).or_else(|| self.jaws_on_understudy(id))
    }

    fn jaws_on_idler(&mut self, mut rider: Rider, traits: Traits) -> Option<Jaws> {
        let (position, (scene, buffers)) = (rider.now.position, self.spare_workspace());
        let mut ride = Ride::new(scene, buffers, &mut rider, traits);
        ride.sweep.is_approached(position).then(|| ride.foresee_crush()).flatten()
    }

    /// Plays the character's tick with a copy, and publishes nothing of it.
    fn jaws_on_understudy(&mut self, id: CharacterId) -> Option<Jaws> {
        let mut copy = self.state.characters[id].clone();
        let (scene, workspace) = self.spare_workspace();
        character::step(id, &mut copy, scene, workspace);
        let scratch = self.cache.buffers.spare().scratch;
        scratch.pairs.clear();
        scratch.events.drain(..).find_map(|event| match event {
            Event::Crushed { by, .. } => Some((by, copy.rider.frame)),
            _ => None,
        })
    }
}
