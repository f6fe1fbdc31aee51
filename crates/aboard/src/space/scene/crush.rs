//! Frames that give way rather than crush.

use super::SceneMut;
use crate::space::frame::{Drive, FrameNode, Frames, Transform};
use crate::{FrameId, OnCrush};

fn gives_way(node: &FrameNode) -> bool {
    node.on_crush != OnCrush::Continue
        && matches!(node.drive, Drive::Script(_) | Drive::Game)
        && node.relative_span.from != node.relative_span.to
}

impl Frames {
    pub fn any_gives_way(&self) -> bool {
        self.nodes.iter().any(|(_, node)| gives_way(node))
    }

    /// The frame that would give way rather than close these two on someone. One that carries both does not close them.
    pub fn closing_frame(&self, a: FrameId, b: FrameId) -> Option<FrameId> {
        let closing =
            |crusher, other| self.lineage(crusher).find(|&id| gives_way(&self[id]) && !self.is_within(other, id));
        closing(a, b).or_else(|| closing(b, a))
    }
}

impl SceneMut<'_> {
    /// Undoes the move that a frame made in `tick`.
    pub fn take_back_move(&mut self, id: FrameId, tick: u64) {
        let stage = &mut *self.stage;
        let (node, parent) = (&stage.frames[id], &stage.frames[stage.frames[id].parent]);
        let start = node.with_absolute_parts(parent.pose * node.relative_span.from, node.span.from);
        let mut pose = node.local_for(parent, Transform { pose: start, ..node.world() }).pose;
        let node = &mut stage.frames[id];
        if let Drive::Script(script) = &mut node.drive {
            script.give_way(tick, stage.tick_rate, node.on_crush == OnCrush::Reverse);
            pose = script.pose(tick, stage.tick_rate);
        }
        node.set_local_pose(pose);
        stage.record_thing(id);
        stage.frames.conclude(id, stage.tick_rate);
        self.index.follow(stage, id);
    }
}
