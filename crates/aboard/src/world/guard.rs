//! Holds back the frames that would rather stop than crush someone.

use crate::frame::{Drive, FrameNode, OnCrush, Transform};
use crate::movement::{Ride, Rider, Sees, Traits};
use crate::{Event, FrameId, Object, State, World};

fn gives_way(node: &FrameNode) -> bool {
    node.on_crush != OnCrush::Continue
        && matches!(node.drive, Drive::Script(_) | Drive::Game)
        && node.relative_span.from != node.relative_span.to
}

impl World {
    /// Rehearses the tick for each rider, before anyone moves.
    pub(super) fn hold_back_crushers(&mut self) {
        if !self.state.stage.frames.nodes.iter().any(|(_, node)| gives_way(node)) {
            return;
        }
        for index in 0..self.state.characters.slot_count() as u32 {
            if let Some((id, node)) = self
                .state
                .characters
                .at_index(index)
                .filter(|(_, node)| node.own.enabled && node.state() != State::Pilot)
            {
                let mut traits = node.own.traits(id);
                traits.filter.characters = Sees::Nobody;
                self.spare_from_crush(id.into(), node.rider.clone(), traits);
            }
        }
        if !self.state.crates.is_empty() {
            // A crate cannot push a character, so one that is pushed against a character is crushed.
            self.gather_crowd();
        }
        for index in 0..self.state.crates.slot_count() as u32 {
            if let Some((id, node)) = self.state.crates.at_index(index) {
                self.spare_from_crush(id.into(), node.rider.clone(), node.traits(id));
            }
        }
    }

    fn spare_from_crush(&mut self, who: Object, mut rider: Rider, traits: Traits) {
        // Two leaves of a door may both have to give way.
        for _ in 0..2 {
            let (scene, buffers) = self.cache.spare(&self.state.stage);
            let position = rider.now.position;
            let mut ride = Ride::new(scene, buffers, &mut rider, traits);
            let Some((a, b)) = ride.sweep.is_approached(position).then(|| ride.foresee_crush()).flatten() else {
                return;
            };
            let frames = &self.state.stage.frames;
            // A frame that carries both jaws does not close them.
            let closing =
                |jaw, other| frames.lineage(jaw).find(|&id| gives_way(&frames[id]) && !frames.is_within(other, id));
            let Some(frame) = closing(a, b).or(closing(b, a)) else { return };
            self.take_back_move(frame);
            self.events.push(Event::Blocked { frame, by: who });
        }
    }

    fn take_back_move(&mut self, id: FrameId) {
        let (tick, stage) = (self.state.tick, &mut self.state.stage);
        let (node, parent) = (&stage.frames[id], &stage.frames[stage.frames[id].parent]);
        let start = node.with_absolute_parts(parent.pose * node.relative_span.from, node.span.from);
        let mut pose = node.local_for(parent, Transform { pose: start, ..node.world() }).pose;
        let node = &mut stage.frames[id];
        if let Drive::Script(script) = &mut node.drive {
            script.give_way(tick, stage.tick_rate, node.on_crush == OnCrush::Reverse);
            pose = script.pose(tick, stage.tick_rate);
        }
        node.set_local_pose(pose);
        stage.frames.conclude(id, stage.tick_rate);
        self.cache.index.follow(stage, id);
    }
}
