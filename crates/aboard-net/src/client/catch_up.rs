//! News of a playhead comes late, when the host's lift has already set off. The client's hurries after it.

use aboard::replica::{self, Playheads};
use aboard::{FrameId, Playhead, World};

/// A frame that is behind plays this many times as fast as it should.
const HURRY: f64 = 2.0;

#[derive(Debug, Default)]
pub(crate) struct CatchUp {
    pub playheads: Playheads,
}

impl CatchUp {
    /// Puts every frame that is behind where it should be, for a world that nobody has seen yet.
    pub fn finish(&mut self, world: &mut World) {
        for (id, (mark, tick)) in std::mem::take(&mut self.playheads) {
            if replica::set_playhead(world, id, mark, tick) {
                replica::put_at_tick(world, id);
            }
        }
    }

    /// Sets the playheads for the tick about to be stepped.
    pub fn advance(&mut self, world: &mut World) {
        self.playheads.retain(|&id, &mut (mark, tick)| hurry(world, id, mark, tick).is_some());
    }
}

/// None once the frame has caught up, or is gone.
fn hurry(world: &mut World, id: FrameId, mark: Playhead, tick: u64) -> Option<()> {
    let (now, stride) = (world.tick(), HURRY * mark.speed.abs().max(1.0) / world.tick_rate());
    let shown = replica::playhead_at(world, id, now)?.time;
    replica::set_playhead(world, id, mark, tick);
    let mut next = replica::playhead_at(world, id, now + 1)?;
    let behind = next.time - shown;
    if behind.abs() <= stride {
        return None;
    }
    next.time = shown + stride.copysign(behind);
    next.until = None;
    replica::set_playhead(world, id, next, now + 1);
    Some(())
}
