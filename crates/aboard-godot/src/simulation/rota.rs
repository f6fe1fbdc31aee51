//! Which scenery is looked at in a tick. Asking Godot about one body takes some microseconds, and a level has thousands.

use std::collections::HashSet;

use aboard::World;
use aboard::glam::{DVec3, IVec3};

/// Metres. Scenery that is no larger than half of this is near if a mover is in its cell or in one beside that.
const CELL: f64 = 16.0;
/// How many of the rest are looked at.
const TURNS: usize = 128;

/// Scenery within 8 m of anything that moves by itself is looked at in every tick, and the rest in turn.
pub struct Rota {
    /// None if there is so little that all of it has its turn.
    near: Option<HashSet<IVec3>>,
    period: usize,
    turn: usize,
}

fn cell_of(point: DVec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

impl Rota {
    pub fn new(world: &World, count: usize) -> Self {
        let period = count.div_ceil(TURNS).max(1);
        let near = (period > 1).then(|| {
            let riders = world.characters().map(|it| it.pose()).chain(world.crates().map(|it| it.pose()));
            let bodies = world.bodies().filter_map(|it| Some(world.frame(it.id()).ok()?.pose()));
            let cells = HashSet::<IVec3>::from_iter(riders.chain(bodies).map(|pose| cell_of(pose.position)));
            let around = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
            around.flat_map(|offset| cells.iter().map(move |cell| cell.saturating_add(offset))).collect()
        });
        Self { near, period, turn: world.tick() as usize % period }
    }

    /// For the scenery with this number, whose bounding sphere is asked for only if need be.
    pub fn is_due(&self, number: usize, sphere: impl FnOnce() -> Option<(DVec3, f64)>) -> bool {
        let Some(near) = self.near.as_ref().filter(|_| number % self.period != self.turn) else { return true };
        sphere().is_none_or(|(centre, radius)| radius > CELL / 2.0 || near.contains(&cell_of(centre)))
    }
}
