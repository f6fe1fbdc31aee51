//! What is around a mover, for a move to ask about.

use glam::DVec3;

use super::cast::Impact;
use super::{Contact, Sweep};
use crate::space::collision::{Bounds, Separation};

/// A surface that faces down more than this, the sine of 30 degrees, is a ceiling and no wall.
const OVERHANG: f64 = 0.5;

impl Sweep<'_> {
    /// The fraction of `travel` after which it first touches anything, in a world held still.
    pub fn first_contact(&mut self, position: DVec3, travel: DVec3) -> Option<(f64, Contact)> {
        let Impact { fraction, normal, point, source, frame, .. } = self.cast(position, travel, 1.0)?;
        Some((fraction, Contact { object: self.object(source), frame, point, normal }))
    }

    /// The nearest solid side within `reach`, and its distance, in a world held still.
    pub fn nearest_wall(&mut self, position: DVec3, reach: f64) -> Option<(f64, Contact)> {
        self.cover(&self.body.bounds.moved(position).padded(reach));
        let solids = self.scratch.pieces.iter().filter(|piece| piece.solid().is_some() && piece.one_way.is_none());
        let walls = solids.filter_map(|piece| {
            let Separation { distance, normal, point } = self.body.separation(position, &piece.shape);
            let is_side = || {
                normal.dot(self.up) > -OVERHANG
                    && !self.is_walkable(normal)
                    && !self.is_walkable(piece.shape.surface(point, normal, self.up))
            };
            (distance <= reach && is_side())
                .then(|| (distance, Contact { object: self.object(piece.source), frame: piece.frame, point, normal }))
        });
        walls.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
