//! News of a playhead comes late, when the host's lift has already set off. The client's hurries after it.

use std::collections::BTreeMap;

use super::control::settle;
use crate::space::frame::Drive;
use crate::{Error, FrameId, Playhead, World};

/// A frame that is behind plays this many times as fast as it should.
const HURRY: f64 = 2.0;

#[derive(Debug, Default)]
pub struct CatchUp {
    /// The host's playheads, and the ticks that they are of.
    marks: BTreeMap<FrameId, (Playhead, u64)>,
}

impl CatchUp {
    pub(super) fn follow(&mut self, world: &World, id: FrameId, mark: Playhead, tick: u64) -> Result<(), Error> {
        let Drive::Script(script) = &world.state.stage.frames.nodes.find(id)?.drive else {
            return Err(Error::NotScripted(id));
        };
        let mut script = script.clone();
        script.mark = mark;
        script.check()?;
        self.marks.insert(id, (mark, tick));
        Ok(())
    }

    pub(super) fn forget(&mut self, id: FrameId) {
        self.marks.remove(&id);
    }

    /// Puts every frame that is behind where it should be, for a world that nobody has seen yet.
    pub fn finish(&mut self, world: &mut World) {
        for (id, (mark, tick)) in std::mem::take(&mut self.marks) {
            if let Some(Drive::Script(script)) = world.state.stage.frames.nodes.get_mut(id).map(|it| &mut it.drive) {
                (script.mark, script.tick) = (mark, tick);
                settle(world, id);
            }
        }
    }

    /// Sets the playheads for the tick about to be stepped.
    pub fn advance(&mut self, world: &mut World) {
        let (now, tick_rate) = (world.tick(), world.tick_rate());
        self.marks.retain(|&id, &mut (mark, tick)| {
            let drive = world.state.stage.frames.nodes.get_mut(id).map(|node| &mut node.drive);
            let Some(Drive::Script(script)) = drive else { return false };
            let shown = script.playhead(now, tick_rate).time;
            (script.mark, script.tick) = (mark, tick);
            let (right, stride) = (script.playhead(now + 1, tick_rate), HURRY * mark.speed.abs().max(1.0) / tick_rate);
            let behind = right.time - shown;
            if behind.abs() > stride {
                let time = shown + stride.copysign(behind);
                (script.mark, script.tick) = (Playhead { time, until: None, ..right }, now + 1);
            }
            behind.abs() > stride
        });
    }
}
