//! The frame that a character is, for what hangs from it.

use super::CharacterSystem;
use crate::space::frame::{Drive, FrameNode, Span, Transform};
use crate::{CharacterId, FrameId, Pose};

impl CharacterSystem<'_> {
    /// That frame, which is made when it is first asked for.
    pub fn own_frame(&mut self, id: CharacterId) -> FrameId {
        let (node, stage) = (&self.characters[id], &mut *self.scene.stage);
        if let Some(frame) = stage.frames.of_character(id) {
            return frame;
        }
        let feet = Transform::rigid(node.feet(&node.rider.now));
        let frame = stage.frames.insert(FrameNode::new(node.rider.frame, feet, Drive::Character(id)));
        stage.frames.list_characters_frames();
        stage.record_thing(frame);
        self.place_own_frame(id);
        frame
    }

    /// Makes that frame, if it has one, follow its feet through the tick.
    pub fn place_own_frame(&mut self, id: CharacterId) {
        if let Some(frame) = self.scene.stage.frames.of_character(id) {
            let node = &self.characters[id];
            self.put_frame(
                frame,
                node.rider.frame,
                Span { from: node.feet(&node.rider.before), to: node.feet(&node.rider.now) },
            );
        }
    }

    /// The same for all, once they have moved.
    pub fn place_own_frames(&mut self) {
        for place in 0..self.scene.stage.frames.of_characters().len() {
            self.place_own_frame(self.scene.stage.frames.of_characters()[place].0);
        }
    }

    /// Before anything moves: takes each frame on as it went in the last tick. Others then meet its solids in motion, rather
    /// than find themselves inside them.
    pub fn predict_own_frames(&mut self) {
        for place in 0..self.scene.stage.frames.of_characters().len() {
            let (id, frame) = self.scene.stage.frames.of_characters()[place];
            let node = &self.characters[id];
            let (before, now) = (node.feet(&node.rider.before), node.feet(&node.rider.now));
            let next = if before == now {
                now
            } else {
                Pose::new(
                    2.0 * now.position - before.position,
                    (now.rotation * before.rotation.conjugate() * now.rotation).normalize(),
                )
            };
            self.put_frame(frame, node.rider.frame, Span { from: now, to: next });
        }
    }

    fn put_frame(&mut self, frame: FrameId, parent: FrameId, span: Span) {
        let stage = &mut *self.scene.stage;
        stage.frames.place(frame, parent, span, stage.tick_rate);
        self.scene.index.follow(stage, frame);
    }
}
