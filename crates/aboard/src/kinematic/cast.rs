//! The first piece that a mover meets on a straight line.

use glam::DVec3;

use super::Sweep;
use super::sweep::{Piece, Source};
use crate::FrameId;
use crate::space::collision::{Bounds, Separation};
use crate::space::tolerances::{NEGLIGIBLE, ONE_WAY_DEPTH, SLOP};

#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    /// Of the time that was left.
    pub fraction: f64,
    pub normal: DVec3,
    pub point: DVec3,
    /// The most upward face there.
    pub surface: DVec3,
    pub velocity: DVec3,
    pub source: Source,
    pub frame: FrameId,
    /// Its place among the pieces, until they are next collected.
    pub piece: usize,
}

impl Piece {
    /// Whether a contact counts, given how the mover stood to the piece beforehand.
    #[inline]
    pub(super) fn blocks(&self, before: &Separation, normal: DVec3) -> bool {
        self.one_way.is_none_or(|side| before.distance > -ONE_WAY_DEPTH && normal.dot(side) > 0.5)
    }
}

impl Sweep<'_> {
    /// Follows `velocity`, in metres a tick, for the `left` ticks until the window ends.
    pub(super) fn cast(&mut self, position: DVec3, velocity: DVec3, left: f64) -> Option<Impact> {
        let start = self.body.bounds.moved(position);
        self.cover(&start.swept(velocity * left));
        let mut first: Option<(f64, Separation, usize)> = None;
        // Another piece that is hit at the same point, as the other triangle of an edge is.
        let mut twin = None;
        for (index, piece) in self.scratch.pieces.iter_mut().enumerate() {
            // The piece stays where it will end, and the mover makes up the difference.
            let (lead, travel) = (piece.velocity * left, (velocity - piece.velocity) * left);
            let from = position + lead;
            let clear = piece.at_least(from).min(piece.at_least(from + travel)) > -SLOP / 2.0;
            if clear || !piece.bounds.overlaps(&start.moved(lead).swept(travel)) {
                continue;
            }
            let body = self.scratch.fixtures.or(piece, &self.body);
            let before = piece.separation(body, from);
            let Some((fraction, contact)) = body.cast(from, travel, &piece.shape, before) else { continue };
            if !piece.blocks(&before, contact.normal) {
                continue;
            }
            let is_first = first.is_none_or(|first| fraction < first.0);
            let is_a_twin =
                first.is_some_and(|first| first.1.point.distance_squared(contact.point) < NEGLIGIBLE * NEGLIGIBLE);
            twin = match first {
                Some(first) if is_a_twin => Some(if is_first { first.2 } else { index }),
                _ => twin.filter(|_| !is_first),
            };
            if is_first {
                first = Some((fraction, contact, index));
            }
        }
        first.map(|(fraction, Separation { normal, point, .. }, index)| {
            let Piece { ref shape, velocity, source, frame, .. } = self.scratch.pieces[index];
            let mut surface = shape.surface(point, normal, self.up);
            if let Some(other) = twin.map(|twin: usize| self.scratch.pieces[twin].shape.surface(point, normal, self.up))
                && other.dot(self.up) > surface.dot(self.up)
            {
                surface = other;
            }
            Impact { fraction, normal, point, surface, velocity, source, frame, piece: index }
        })
    }

    /// Where a straight move ends, in a world held still.
    #[inline]
    pub fn reach(&mut self, position: DVec3, travel: DVec3) -> DVec3 {
        position + travel * self.cast(position, travel, 1.0).map_or(1.0, |impact| impact.fraction)
    }
}
