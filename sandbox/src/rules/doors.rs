//! Doors that stay open while something is on their plate.

use aboard::{Error, FrameId, OnCrush, VolumeId, World};
use aboard_level::Names;

use crate::Landmark;

#[derive(Clone, Debug)]
pub struct Door {
    frame: FrameId,
    plate: VolumeId,
    /// Seconds into its motion at which it is wide open.
    open: f64,
}

impl Door {
    /// None unless the frame has a motion that ends, and the level a plate of the same name.
    pub fn new(door: &Landmark, names: &Names, world: &mut World) -> Option<Self> {
        let plate = names.volume(&format!("plate-{}", door.name))?;
        let open = world.frame(door.frame).ok()?.motion()?.duration()?;
        let mut frame = world.frame_mut(door.frame).ok()?;
        frame.pause().and_then(|()| frame.set_on_crush(OnCrush::Stop)).ok()?;
        Some(Self { frame: door.frame, plate, open })
    }

    pub fn follow_plate(&self, world: &mut World) -> Result<(), Error> {
        let wanted = if world.occupants(self.plate)?.next().is_some() { self.open } else { 0.0 };
        // Each change of the playhead is sent to every guest.
        let bound_for = world.frame(self.frame)?.playhead().map(|head| head.until.unwrap_or(head.time));
        if bound_for == Some(wanted) { Ok(()) } else { world.frame_mut(self.frame)?.play_to(wanted) }
    }
}
