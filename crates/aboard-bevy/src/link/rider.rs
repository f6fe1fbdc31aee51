//! What a game means by writing the `Transform` of a character, a crate or a body. It started from the one that was drawn, which is
//! up to a tick behind the world, and on a fast deck metres away.

use aboard::glam::{DQuat, DVec3};
use aboard::{FrameId, Object, Pose};

use super::{Edit, Move};
use crate::AboardWorld;
use crate::convert::unscaled;

/// Metres below which a move is a nudge.
const NUDGE: f64 = 0.5;
/// Metres within which a rider that is put where there is no ground stays in its frame.
const NEAR: f64 = 10.0;

/// In the world as it is now.
pub(crate) enum Relocation {
    /// It keeps its frame and its velocity.
    Adjust { offset: Option<DVec3>, rotation: Option<DQuat> },
    /// The pose is in metres in that frame.
    Teleport { frame: FrameId, pose: Pose },
}

impl Edit<'_> {
    /// Where the game has put a rider that is in `frame`.
    pub(crate) fn relocation(&self, rider: Object, frame: FrameId) -> Option<Relocation> {
        let Move { from, is_teleport, drawn_on } = self.moved?;
        let [old, new] = [from, self.placement].map(|placement| placement.without_scale().drawn().pose);
        if self.placement.frame != FrameId::WORLD {
            return Some(Relocation::Teleport { frame: self.placement.frame, pose: new });
        }
        // Takes what was seen along with the frame that it was seen on.
        let carried = drawn_on.and_then(|(frame, seen)| Some(self.world.frame(frame).ok()?.pose() * seen.inverse()));
        let (carried, shift) = (carried.unwrap_or_default(), new.position - old.position);
        if !is_teleport && from.frame == FrameId::WORLD && shift.length() < NUDGE {
            let offset = (shift != DVec3::ZERO).then(|| carried.vector(shift));
            let rotation = (new.rotation != old.rotation).then(|| carried.rotation * new.rotation);
            return Some(Relocation::Adjust { offset, rotation });
        }
        let (world, aboard) = (&*self.world, carried * new);
        let ground = world.query().ignoring(rider);
        let on_own_vessel = ground.carrier_at(aboard).ok().flatten().filter(|&it| are_one_vessel(world, it, frame));
        let elsewhere = || ground.as_drawn(world.alpha()).carrier_at(new).ok().flatten();
        let (frame, pose) = match on_own_vessel.ok_or_else(elsewhere) {
            Ok(deck) => (deck, aboard.relative_to(world.frame(deck).ok()?.pose())),
            Err(Some(other)) => (other, new.relative_to(world.shown_frame(other)?)),
            Err(None) if shift.length() < NEAR => (frame, aboard.relative_to(world.frame(frame).ok()?.pose())),
            Err(None) => (FrameId::WORLD, new),
        };
        Some(Relocation::Teleport { frame, pose })
    }

    /// A pose in metres in a frame, as the core's teleports take it.
    pub(crate) fn before_scale(&self, frame: FrameId, pose: Pose) -> Result<Pose, aboard::Error> {
        Ok(unscaled(pose, self.world.frame(frame)?.scale()))
    }
}

/// Whether two frames hang from the same one, other than the world.
fn are_one_vessel(world: &AboardWorld, a: FrameId, b: FrameId) -> bool {
    let lineage = |frame| std::iter::successors(Some(frame), |&id| world.frame(id).ok()?.parent());
    let top = |frame| lineage(frame).take_while(|&id| id != FrameId::WORLD).last();
    top(a).is_some() && top(a) == top(b)
}
