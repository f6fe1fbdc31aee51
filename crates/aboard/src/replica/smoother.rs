//! Hiding the difference that a correction makes.

use glam::DVec3;

use super::glide::melt;
use crate::kinematic::Rider;
use crate::space::frame::Moment;
use crate::{CharacterId, CrateId, FrameId, World};

/// Where a rider is drawn at the start and the end of a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Drawn {
    pub frame: FrameId,
    pub teleports: u32,
    pub positions: [DVec3; 2],
    pub velocity: DVec3,
}

impl Drawn {
    fn of(rider: &Rider) -> Self {
        let positions = [rider.before.position + rider.smoothing[0], rider.now.position + rider.smoothing[1]];
        Self { frame: rider.frame, teleports: rider.teleports, positions, velocity: rider.relative_velocity() }
    }

    /// The positions in the frame that the rider has now, unless it has been teleported.
    pub fn carried_to(self, rider: &Rider, world: &World) -> Option<[DVec3; 2]> {
        let frames = &world.state.stage.frames;
        let kept = self.teleports == rider.teleports && frames.nodes.get(self.frame).is_some();
        let at = |moment, position| frames.pose_in(self.frame, rider.frame, moment).point(position);
        kept.then(|| [at(Moment::START, self.positions[0]), at(Moment::END, self.positions[1])])
    }
}

/// Keeps a character and its crate moving evenly on the screen while their simulation jumps.
#[derive(Clone, Copy, Debug)]
pub struct Smoother {
    id: CharacterId,
    pub(super) own: Drawn,
    held: Option<(CrateId, Drawn)>,
}

impl Smoother {
    /// Notes where they are drawn.
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let node = world.state.characters.get(id)?;
        let held = node.own.grip().map(|grip| (grip.held, Drawn::of(&world.state.crates[grip.held].rider)));
        Some(Self { id, own: Drawn::of(&node.rider), held })
    }

    pub(super) fn for_each(self, world: &mut World, mut change: impl FnMut(&World, &mut Rider, Drawn)) {
        if let Some(mut rider) = world.state.characters.get(self.id).map(|node| node.rider.clone()) {
            change(world, &mut rider, self.own);
            world.state.characters[self.id].rider = rider;
        }
        if let Some((id, drawn)) = self.held
            && let Some(mut rider) = world.state.crates.get(id).map(|node| node.rider.clone())
        {
            change(world, &mut rider, drawn);
            world.state.crates[id].rider = rider;
        }
    }

    /// After a replay of the same tick: draws them where they were drawn before it.
    pub fn hide_correction(self, world: &mut World) {
        self.for_each(world, |world, rider, drawn| {
            let offsets = |[start, end]: [DVec3; 2]| [start - rider.before.position, end - rider.now.position];
            rider.smoothing = drawn.carried_to(rider, world).map(offsets).unwrap_or_default();
        });
    }

    /// Lets a tick's worth of every offset melt away, but those of what a puppet character is and holds.
    pub fn melt(world: &mut World) {
        let (dt, state) = (1.0 / world.tick_rate(), &mut world.state);
        let melt = |rider: &mut Rider| {
            if rider.smoothing != [DVec3::ZERO; 2] {
                rider.smoothing = [rider.smoothing[1], melt(rider.smoothing[1], 0.0, false, dt)];
            }
        };
        for (_, node) in state.crates.iter_mut() {
            if node.holder.is_none_or(|holder| !state.characters[holder].own.puppet) {
                melt(&mut node.rider);
            }
        }
        state.characters.iter_mut().filter(|(_, node)| !node.own.puppet).for_each(|(_, node)| melt(&mut node.rider));
    }
}
