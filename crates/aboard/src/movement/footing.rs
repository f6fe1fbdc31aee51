//! What counts as ground, and finding it underfoot.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::gather::DIP;
use super::planes::Planes;
use super::slide::SHEER;
use super::{Sweep, level};
use crate::collision::{Bounds, SLOP};
use crate::frame::Trajectory;
use crate::{Error, FrameId, SolidId, check};

/// Metres within which a piece may be stood on.
const TOUCH: f64 = 1e-4;
/// A gap smaller than this is left alone, so that standing still changes no bit.
const SETTLED: f64 = 1e-8;
/// Metres by which a step may be too high through rounding.
pub(super) const STEP_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Footing {
    pub step_height: f64,
    /// The cosine and the tangent of the slope limit.
    cos: f64,
    pub tan: f64,
}

impl Footing {
    pub fn new(step_height: f64, slope_limit: f64) -> Self {
        let (sin, cos) = libm::sincos(slope_limit.to_radians());
        // A slope built at just the limit is walkable, even from single-precision vertices.
        Self { step_height, cos: cos - 1e-5, tan: (sin / cos).min(10.0) }
    }

    pub fn check(&self) -> Result<(), Error> {
        check::range("step_height", self.step_height, 0.0, 100.0)?;
        check::range("slope_limit", self.cos, 0.0, 1.0).and(check::range("slope_limit", self.tan, 0.0, 10.0)).map(drop)
    }

    /// Whether a normal whose part along up is `rise` can be stood on.
    #[inline]
    pub fn holds(&self, rise: f64) -> bool {
        rise >= self.cos
    }
}

/// The contact that a mover stands on, in the mover's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Support {
    pub solid: SolidId,
    pub frame: FrameId,
    pub point: DVec3,
    pub normal: DVec3,
    /// The plane that it walks along: on the edge of a step, the tread.
    pub surface: DVec3,
}

/// All that is under a mover at one position.
struct Underfoot {
    best: Option<Support>,
    /// Metres down to the nearest of it.
    gap: f64,
    /// Whether steep sides hold it between them.
    wedged: bool,
}

impl Sweep<'_> {
    /// Lowers a mover by up to `depth` onto ground, in a world held still. None if there is nothing to stand on.
    pub fn settle(&mut self, position: DVec3, depth: f64) -> Option<(DVec3, Support)> {
        let (mut position, mut under) = (position, self.underfoot(position));
        if !under.best.is_some_and(|best| self.is_walkable(best.normal) && under.gap < SETTLED) {
            // The ground is mostly just below, among what is already gathered.
            let mut lower = |depth: f64| Some(-self.up * depth * self.cast(position, -self.up * depth, 1.0)?.fraction);
            let whole = depth + TOUCH;
            position += if whole > DIP { lower(DIP).or_else(|| lower(whole)) } else { lower(whole) }?;
            under = self.underfoot(position);
        }
        let mut support = under.best?;
        if self.is_walkable(support.normal) {
            if under.gap < -SETTLED && under.gap > -4.0 * SLOP {
                position -= self.up * under.gap;
            }
        } else if !under.wedged && !self.is_on_a_step(position, &support) {
            return None;
        }
        if !self.is_walkable(support.surface) {
            support.surface = self.up;
        }
        Some((position, support))
    }

    #[inline]
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        self.footing.holds(normal.dot(self.up))
    }

    /// Keeps the present frame while that gives support; otherwise the most upward contact, ties by id.
    fn underfoot(&mut self, position: DVec3) -> Underfoot {
        let bounds = self.body.bounds.moved(position).padded(TOUCH);
        self.cover(&bounds);
        let (up, footing) = (self.up, self.footing);
        let mut under = Underfoot { best: None, gap: f64::INFINITY, wedged: false };
        let (mut best_rank, mut sides) = ((false, false, 0.0), Planes::default());
        for piece in &mut self.scratch.pieces {
            let Some(solid) = piece.solid() else { break };
            if piece.at_least(position) > 2.0 * TOUCH || !piece.bounds.overlaps(&bounds) {
                continue;
            }
            let contact = piece.separation(self.scratch.fixtures.or(piece, &self.body), position);
            let (normal, rise) = (contact.normal, contact.normal.dot(up));
            if !(-10.0 * TOUCH..TOUCH).contains(&contact.distance) || !piece.blocks(&contact, normal) {
                continue;
            }
            if !footing.holds(rise) {
                sides.add(normal, 0.0);
            }
            // Whoever stepped on a crate as it turns to a new up, or on a small body that bounces, would be thrown by it.
            let frame = &self.scene.stage.frames[piece.frame];
            let throws = || {
                frame.is_toppling()
                    || (frame.bearing.trajectory != Trajectory::Steady && frame.bearing.mass < self.firmness)
            };
            if rise > SHEER && (piece.frame == self.frame || !throws()) {
                let face = piece.shape.surface(contact.point, normal, up);
                let surface = if face.dot(up) > rise { face } else { normal };
                let walkable = footing.holds(rise);
                let rank =
                    (walkable, if walkable { piece.frame == self.frame } else { footing.holds(face.dot(up)) }, rise);
                under.gap = if walkable { under.gap.min(contact.distance / rise) } else { under.gap };
                if rank > best_rank {
                    best_rank = rank;
                    under.best = Some(Support { solid, frame: piece.frame, point: contact.point, normal, surface });
                }
            }
        }
        under.wedged = !best_rank.0 && sides.solve(-up).is_some_and(|way| way.dot(-up) < footing.cos.min(1e-2));
        under
    }

    /// Whether a contact that is too steep by itself is the edge or the bevel of a step: one with ground below it and
    /// above it, no more than a step's height apart. So stairs hold, and the brink of a cliff does not.
    fn is_on_a_step(&mut self, position: DVec3, contact: &Support) -> bool {
        let (up, radius, step) = (self.up, self.body.radius(), self.footing.step_height);
        let (outward, sine) = level(contact.normal, up).normalize_and_length();
        let past_a_bevel = outward * (step + radius / 2.0);
        let top = if self.is_walkable(contact.surface) {
            Some(contact.point.dot(up))
        } else {
            let above = self.reach(position, up * step);
            self.height_beside(above, -past_a_bevel, step)
        };
        top.is_some_and(|top| {
            [outward * (radius * (1.0 - sine) + 1e-3), past_a_bevel].into_iter().any(|aside| {
                let foot = self.height_beside(position, aside, step + TOUCH);
                foot.is_some_and(|foot| top - foot <= step + STEP_TOLERANCE)
            })
        })
    }

    /// How far along up the ground is that a move `aside` and then down comes to.
    fn height_beside(&mut self, position: DVec3, aside: DVec3, depth: f64) -> Option<f64> {
        let beside = self.reach(position, aside);
        let below = self.cast(beside, -self.up * depth, 1.0)?;
        (self.is_walkable(below.normal) || self.is_walkable(below.surface)).then(|| below.point.dot(self.up))
    }
}
