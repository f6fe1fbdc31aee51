//! Depenetration: getting out of solids.

use glam::DVec3;

use super::Sweep;
use super::planes::Planes;
use crate::FrameId;
use crate::space::collision::{Body, Bounds};
use crate::space::tolerances::{LEVERAGE, PIN, SLOP, SWING_ERROR};

const MAX_ROUNDS: usize = 12;

/// There is no room; this frame's solid is the one most in the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stuck(pub FrameId);

impl Sweep<'_> {
    /// The nearest position that overlaps nothing, `left` ticks before the window ends.
    ///
    /// The deepest piece goes first, so that a wall's face pushes the mover out before its inner edges give false normals.
    pub(super) fn depenetrate(&mut self, position: DVec3, left: f64) -> Result<DVec3, Stuck> {
        let Some(mut deepest) = self.deepest(position, left) else { return Ok(position) };
        let (mut planes, mut offset, mut depth) = (Planes::default(), DVec3::ZERO, 0.0_f64);
        let mut culprit = deepest.2;
        for _ in 0..MAX_ROUNDS {
            let (distance, normal, frame) = deepest;
            culprit = if frame == self.frame { culprit } else { frame };
            depth = depth.max(-distance);
            planes.add(normal, normal.dot(offset) - distance);
            let Some(solved) = planes.solve(DVec3::ZERO).filter(|way| way.length() <= LEVERAGE * depth + 0.01) else {
                break;
            };
            offset = solved;
            match self.deepest(position + offset, left) {
                Some(next) => deepest = next,
                None if self.passes_through(position, offset, left) => break,
                None => return Ok(position + offset),
            }
        }
        Err(Stuck(culprit))
    }

    /// A sweep takes each piece as it is turned when the window ends. So a body that rolls off a mover seems to start inside it,
    /// and would push it, or shoot it out of the wedge with its ground. Such a piece is held where it ends.
    pub(super) fn hold_receding_bodies(&mut self, position: DVec3, left: f64) {
        let frames = &self.scene.stage.frames;
        for piece in self.scratch.pieces.iter_mut().filter(|piece| piece.velocity != DVec3::ZERO) {
            let lead = piece.velocity * left;
            let is_a_body = || frames.nearest_body(piece.frame).is_some_and(|body| !frames.is_within(self.frame, body));
            if lead.length() > SWING_ERROR
                || piece.solid().is_none()
                || piece.at_least(position + lead) >= -SLOP
                || !is_a_body()
            {
                continue;
            }
            let body = self.scratch.fixtures.or(piece, &self.body);
            let start = piece.separation(body, position + lead).distance;
            if start < -2.0 * SLOP && piece.separation(body, position).distance > start {
                piece.velocity = DVec3::ZERO;
            }
        }
    }

    /// Whether a move takes the mover's position or its centre through a solid that they are outside. Pressed hard against
    /// a thin wall, a mover would otherwise find room on the far side.
    fn passes_through(&mut self, position: DVec3, travel: DVec3, left: f64) -> bool {
        if travel.length() < 10.0 * PIN {
            return false;
        }
        self.cover(&self.body.bounds.moved(position).swept(travel));
        let (pin, points) = (Body::ball(PIN), [position, position + self.body.bounds.center()]);
        self.scratch.pieces.iter().filter(|piece| piece.one_way.is_none() && piece.solid().is_some()).any(|piece| {
            points.into_iter().map(|point| point + piece.velocity * left).any(|from| {
                let first = pin.separation(from, &piece.shape);
                first.distance > 0.0 && pin.cast(from, travel, &piece.shape, first).is_some()
            })
        })
    }

    fn deepest(&mut self, position: DVec3, left: f64) -> Option<(f64, DVec3, FrameId)> {
        let bounds = self.body.bounds.moved(position);
        self.cover(&bounds);
        let (mut deepest, mut limit) = (None, -2.0 * SLOP);
        for piece in self.scratch.pieces.iter_mut().filter(|piece| piece.one_way.is_none() && piece.solid().is_some()) {
            let lead = piece.velocity * left;
            if piece.at_least(position + lead) < -SLOP && piece.bounds.overlaps(&bounds.moved(lead)) {
                let separation = piece.separation(self.scratch.fixtures.or(piece, &self.body), position + lead);
                if separation.distance < limit {
                    limit = separation.distance;
                    deepest = Some((limit, separation.normal, piece.frame));
                }
            }
        }
        deepest
    }

    /// The nearest position that overlaps nothing, in a world held still.
    pub fn room_near(&mut self, position: DVec3) -> Option<DVec3> {
        self.depenetrate(position, 0.0).ok()
    }

    /// The move out of the piece that it is deepest in, in a world held still.
    pub fn way_out(&mut self, position: DVec3) -> Option<DVec3> {
        self.deepest(position, 0.0).map(|(distance, normal, _)| normal * -distance)
    }

    /// Whether it overlaps nothing here, in a world held still.
    pub fn fits(&mut self, position: DVec3) -> bool {
        self.deepest(position, 0.0).is_none()
    }
}
