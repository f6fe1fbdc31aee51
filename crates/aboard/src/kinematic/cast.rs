//! The first piece that a mover meets on a straight line.

use glam::DVec3;

use super::planes::Planes;
use super::sweep::{Piece, Source};
use super::{Scratch, Sweep};
use crate::FrameId;
use crate::space::collision::{Bounds, Separation, Touch};
use crate::space::tolerances::{NEGLIGIBLE, ONE_WAY_DEPTH, SHEER, SLOP};

/// The upward part of a normal, either way, within which what is met going up or down is only the roughness of a wall.
const BUMP: f64 = 0.35;
const MAX_BUMPS: usize = 6;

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

    /// The frame of what stops such a move.
    pub fn frame_in_the_way(&mut self, position: DVec3, travel: DVec3) -> Option<FrameId> {
        self.cast(position, travel, 1.0).map(|impact| impact.frame)
    }

    /// A cast up or down that goes on past the bumps of a wall. Returns where it ends, and what stopped it.
    pub(super) fn cast_along_walls(&mut self, start: DVec3, travel: DVec3) -> (DVec3, Option<Impact>) {
        let (mut position, mut left, mut walls) = (start, 1.0, Planes::default());
        let mut way = travel;
        for _ in 0..MAX_BUMPS {
            let Some(impact) = self.cast(position, way * left, 1.0) else { return (position + way * left, None) };
            position += way * (left * impact.fraction);
            left *= 1.0 - impact.fraction;
            walls.add(impact.normal, 0.0);
            let is_a_bump = impact.normal.dot(self.up).abs() < BUMP && !self.is_on_top(&impact);
            match walls.solve(travel).filter(|along| is_a_bump && along.dot(travel) > travel.length_squared() / 2.0) {
                Some(along) => way = along,
                None => return (position, Some(impact)),
            }
        }
        (position, None)
    }

    /// Whether it has come down on ground, or on the edge of some. An edge that its side has grazed is none.
    pub(super) fn is_on_top(&self, impact: &Impact) -> bool {
        self.is_walkable(impact.normal) || (self.is_walkable(impact.surface) && impact.normal.dot(self.up) > SHEER)
    }
}
