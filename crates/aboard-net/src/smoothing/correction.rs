//! Hiding the difference that a correction makes.

use aboard::glam::DVec3;
use aboard::replica::{self, RiderState, Thing};
use aboard::{CharacterId, FrameId, World};

use super::decay::decay;

/// Where a rider is drawn at the start and the end of a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drawn {
    pub frame: FrameId,
    pub teleports: u32,
    pub positions: [DVec3; 2],
    pub velocity: DVec3,
}

impl Drawn {
    fn of(rider: RiderState) -> Self {
        let positions = [0, 1].map(|end| rider.positions[end] + rider.smoothing[end]);
        Self { frame: rider.frame, teleports: rider.teleports, positions, velocity: rider.velocity }
    }

    /// The positions in the frame that the rider has now, unless it has been teleported.
    pub fn carried_to(self, rider: &RiderState, world: &World) -> Option<[DVec3; 2]> {
        if self.teleports != rider.teleports {
            return None;
        }
        if self.frame == rider.frame {
            return Some(self.positions);
        }
        let (from, to) = (world.frame(self.frame).ok()?, world.frame(rider.frame).ok()?);
        let at = |alpha, position| from.pose_at(alpha).relative_to(to.pose_at(alpha)).point(position);
        Some([at(0.0, self.positions[0]), at(1.0, self.positions[1])])
    }
}

/// Keeps a character and its crate moving evenly on the screen while their simulation jumps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CorrectionSmoother {
    id: CharacterId,
    pub(super) own: Drawn,
    held: Option<(Thing, Drawn)>,
}

impl CorrectionSmoother {
    /// Notes where they are drawn.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let own = Drawn::of(replica::rider(world, Thing::Character(id))?);
        let held = world.character(id).ok()?.held_crate().map(Thing::Crate);
        Some(Self { id, own, held: held.and_then(|held| Some((held, Drawn::of(replica::rider(world, held)?)))) })
    }

    /// The character, then its crate.
    pub(super) fn things(self) -> impl Iterator<Item = (Thing, Drawn)> {
        [(Thing::Character(self.id), self.own)].into_iter().chain(self.held)
    }

    /// After a replay of the same tick: draws them where they were drawn before it.
    pub fn hide_correction(self, world: &mut World) {
        for (thing, drawn) in self.things() {
            let Some(rider) = replica::rider(world, thing) else { continue };
            replica::set_smoothing(world, thing, drawn.carried_to(&rider, world).unwrap_or(rider.positions), true);
        }
    }

    /// Lets the offsets decay for a tick.
    pub fn decay(world: &mut World) {
        let dt = 1.0 / world.tick_rate();
        replica::decay_smoothing(world, |offset| decay(offset, 0.0, false, dt));
    }
}
