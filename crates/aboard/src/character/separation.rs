//! Parts characters that moved into the same place in one tick.

use glam::DVec3;

use super::{CharacterSystem, Mode};
use crate::CharacterId;
use crate::kinematic::{CharacterFilter, Ride, level};
use crate::space::frame::Moment;
use crate::space::tolerances::TOUCH;

impl CharacterSystem<'_> {
    /// Goes through the pairs that the characters noticed, in order. With `only`, nobody else is moved.
    pub fn part(&mut self, only: Option<CharacterId>) {
        let mut pairs = std::mem::take(&mut self.buffers.reports.pairs);
        pairs.sort_unstable();
        pairs.dedup();
        for (a, b) in pairs.drain(..) {
            let Some(apart) = self.overlap(a, b) else { continue };
            let movable = |id| {
                let own = &self.characters[id].own;
                only.map_or(own.is_stepped(), |only| id == only) && !matches!(own.mode, Mode::Grab(_) | Mode::Pilot(_))
            };
            let (a_moves, b_moves) = (movable(a), movable(b));
            if a_moves {
                self.shove(a, if b_moves { apart / 2.0 } else { apart });
            }
            // The second makes up for what a wall kept the first from.
            if b_moves && let Some(apart) = self.overlap(b, a) {
                self.shove(b, apart);
            }
        }
        self.buffers.reports.pairs = pairs;
    }

    /// The level move, in its frame, that takes `id` out of `other`.
    fn overlap(&self, id: CharacterId, other: CharacterId) -> Option<DVec3> {
        let (node, other) = (&self.characters[id], &self.characters[other]);
        let mut shape = other.capsule();
        if other.rider.frame != node.rider.frame {
            shape = shape.placed(&self.scene.stage.frames.pose_in(other.rider.frame, node.rider.frame, Moment::END));
        }
        let place = &node.rider.now;
        let separation = node.own.form().body(place).separation(place.position, &shape);
        let way = || level(separation.normal, place.up).normalize_or(place.forward());
        (separation.distance < -TOUCH).then(|| way() * -separation.distance)
    }

    fn shove(&mut self, id: CharacterId, by: DVec3) {
        let node = &mut self.characters[id];
        let mut config = node.own.mover_config(id);
        config.filter.characters = CharacterFilter::Nobody;
        let (scene, buffers) = (self.scene.view(), self.buffers.of(id));
        Ride::new(scene, buffers, &mut node.rider, config).shove(by);
    }
}
