//! What a game means by writing the transform of a character, a crate or a body. It started from the one that was drawn, which is
//! up to a tick behind the world, and on a fast deck metres away.

use aboard::glam::{DQuat, DVec3};
use aboard::{FrameId, Object, Pose, World};

use crate::View;

/// Metres below which a move is a nudge.
const NUDGE: f64 = 0.5;
/// Metres within which a rider that is put where there is no ground stays in its frame.
const NEAR: f64 = 10.0;

/// What is to be done with a rider, in the world as it is now.
pub enum Relocation {
    /// It keeps its frame and its velocity.
    Adjust {
        /// Metres.
        offset: Option<DVec3>,
        /// What it is to face.
        rotation: Option<DQuat>,
    },
    /// It is put at rest in a frame.
    Teleport {
        /// The frame.
        frame: FrameId,
        /// In metres there.
        pose: Pose,
    },
}

/// A game's write to a rider's transform.
pub struct Write {
    /// Where it was drawn.
    pub old: Pose,
    /// Where the game has put it.
    pub new: Pose,
    /// The frame that it was drawn on, as that was seen then.
    pub drawn_on: Option<(FrameId, Pose)>,
    /// It is no nudge, however short.
    pub is_teleport: bool,
}

impl Write {
    /// For a rider that is in `frame`.
    pub fn relocation(self, view: &impl View, rider: Object, frame: FrameId) -> Option<Relocation> {
        let (Self { old, new, drawn_on, is_teleport }, world) = (self, view.world());
        // Takes what was seen along with the frame that it was seen on.
        let carried = drawn_on.and_then(|(frame, seen)| Some(world.frame(frame).ok()?.pose() * seen.inverse()));
        let (carried, shift) = (carried.unwrap_or_default(), new.position - old.position);
        if !is_teleport && shift.length() < NUDGE {
            let offset = (shift != DVec3::ZERO).then(|| carried.vector(shift));
            let rotation = (new.rotation != old.rotation).then(|| carried.rotation * new.rotation);
            return Some(Relocation::Adjust { offset, rotation });
        }
        let aboard = carried * new;
        let ground = world.query().ignoring(rider);
        let on_own_vessel = ground.carrier_at(aboard).ok().flatten().filter(|&it| are_one_vessel(world, it, frame));
        let elsewhere = || ground.as_drawn(view.alpha()).carrier_at(new).ok().flatten();
        let (frame, pose) = match on_own_vessel.ok_or_else(elsewhere) {
            Ok(deck) => (deck, aboard.relative_to(world.frame(deck).ok()?.pose())),
            Err(Some(other)) => (other, new.relative_to(view.shown_frame(other)?)),
            Err(None) if shift.length() < NEAR => (frame, aboard.relative_to(world.frame(frame).ok()?.pose())),
            Err(None) => (FrameId::WORLD, new),
        };
        Some(Relocation::Teleport { frame, pose })
    }
}

/// Whether two frames hang from the same one, other than the world.
fn are_one_vessel(world: &World, a: FrameId, b: FrameId) -> bool {
    let lineage = |frame| std::iter::successors(Some(frame), |&id| world.frame(id).ok()?.parent());
    let top = |frame| lineage(frame).take_while(|&id| id != FrameId::WORLD).last();
    top(a).is_some() && top(a) == top(b)
}
