//! The first piece that a mover meets on a straight line.

use glam::DVec3;

use super::sweep::{Piece, Source};
use super::{Scratch, Sweep};
use crate::FrameId;
use crate::space::collision::{Bounds, Separation, Touch};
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
        let Scratch { pieces, fixtures, hits, .. } = &mut *self.scratch;
        let mut first: Option<(Touch, usize)> = None;
        hits.clear();
        for (index, piece) in pieces.iter_mut().enumerate() {
            // The piece stays where it will end, and the mover makes up the difference.
            let (lead, travel) = (piece.velocity * left, (velocity - piece.velocity) * left);
            let (from, limit) = (position + lead, first.map_or(1.0, |(touch, _)| touch.sinks_at));
            let (gap, closing) = (piece.at_least(from), -piece.bound.0.dot(travel));
            if gap - closing.max(0.0) * limit > -SLOP / 2.0 || !piece.bounds.overlaps(&start.moved(lead).swept(travel))
            {
                continue;
            }
            // The piece's plane gives the first of Newton's steps for nothing.
            let skipped = if gap > -SLOP / 2.0 && piece.one_way.is_none() { (gap + SLOP) / closing } else { 0.0 };
            if skipped >= 1.0 {
                continue;
            }
            let body = fixtures.or(piece, &self.body);
            let before = piece.separation(body, from + travel * skipped);
            let touch = body.cast_between((skipped, limit), from, travel, &piece.shape, before);
            if let Some(touch) = touch.filter(|touch| piece.blocks(&before, touch.contact.normal)) {
                hits.push((index, touch.contact.point));
                if first.is_none() || touch.sinks_at < limit {
                    first = Some((touch, index));
                }
            }
        }
        let (Touch { fraction, contact: Separation { normal, point, .. }, .. }, index) = first?;
        let Piece { ref shape, velocity, source, frame, .. } = pieces[index];
        let mut surface = shape.surface(point, normal, self.up);
        // Other pieces are hit at the same point, as the other triangle of an edge is.
        for &(twin, _) in
            hits.iter().filter(|hit| hit.0 != index && hit.1.distance_squared(point) < NEGLIGIBLE * NEGLIGIBLE)
        {
            let other = pieces[twin].shape.surface(point, normal, self.up);
            if other.dot(self.up) > surface.dot(self.up) {
                surface = other;
            }
        }
        Some(Impact { fraction, normal, point, surface, velocity, source, frame, piece: index })
    }

    /// Where a straight move ends, in a world held still.
    #[inline]
    pub fn reach(&mut self, position: DVec3, travel: DVec3) -> DVec3 {
        position + travel * self.cast(position, travel, 1.0).map_or(1.0, |impact| impact.fraction)
    }
}
