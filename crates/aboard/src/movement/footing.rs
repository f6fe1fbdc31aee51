//! What counts as ground, and finding it underfoot.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::gather::DIP;
use super::planes::Planes;
use super::slide::SHEER;
use super::sweep::Source;
use super::{Sees, Sweep};
use crate::collision::{Bounds, SLOP, Separation};
use crate::frame::Trajectory;
use crate::{Error, FrameId, SolidId, check};

/// Metres within which a piece may be stood on.
pub(super) const TOUCH: f64 = 1e-4;
/// A gap smaller than this is left alone, so that standing still changes no bit.
const SETTLED: f64 = 1e-8;
/// Stretches in which a slide down to the ground is followed.
const MAX_SLIDES: usize = 8;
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
    #[serde(default)]
    pub bearer: Bearer,
}

/// What holds a mover up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Bearer {
    #[default]
    Solids,
    /// Another character does, or helps to. On a head, the support's `solid` is that one's ground.
    Character,
}

/// All that is under a mover at one position.
struct Underfoot {
    best: Option<Support>,
    /// Metres down to the nearest of it.
    gap: f64,
    /// Where nothing walkable is under it: the normal of what its steep sides make together.
    crease: Option<DVec3>,
    is_on_a_head: bool,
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
        if self.is_walkable(support.normal) && !under.is_on_a_head {
            if under.gap < -SETTLED && under.gap > -4.0 * SLOP {
                position -= self.up * under.gap;
            }
        } else {
            let crease = under.crease.filter(|&normal| self.is_walkable(normal));
            let is_sheer = support.normal.dot(self.up) <= SHEER;
            let may_be_a_step =
                (crease.is_none() || self.is_walkable(support.surface)) && !is_sheer && !under.is_on_a_head;
            if !(may_be_a_step && self.is_on_a_step(position, &support)) {
                support.surface = crease?;
            }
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

    /// The normal of the slope that all the steep things under a mover make together.
    pub(super) fn slope_under(&mut self, position: DVec3) -> Option<DVec3> {
        self.underfoot(position).crease
    }

    /// Where a mover that slid down steep sides, by up to `drop` metres, would first be held.
    pub(super) fn slide_to_rest(&mut self, start: DVec3, drop: f64) -> Option<DVec3> {
        let (up, mut position, mut way) = (self.up, start, -self.up);
        for _ in 0..MAX_SLIDES {
            let left = drop - (start - position).dot(up);
            // A round side falls away from its tangent.
            let travel = way * (left / way.dot(-up)).min(self.body.radius().max(drop / 4.0) / way.length());
            position = self.reach(position, travel);
            let under = self.underfoot(position);
            if under.best.is_some_and(|best| self.is_walkable(under.crease.unwrap_or(best.normal))) {
                return Some(position);
            }
            if (start - position).dot(up) >= drop - SLOP {
                break;
            }
            way = under.crease.map_or(-up, |normal| (-up).reject_from_normalized(normal));
        }
        None
    }

    /// The point that bears a mover, if it is on walkable ground or in a walkable crease.
    pub(super) fn bearing_point(&mut self, position: DVec3) -> Option<DVec3> {
        let under = self.underfoot(position);
        under.best.filter(|best| self.is_walkable(under.crease.unwrap_or(best.normal))).map(|best| best.point)
    }

    /// Adds the characters that it touches to the `sides` that may hold a mover up. One alone holds nobody: it is slid off.
    #[cold]
    fn lean_on_characters(
        &mut self,
        position: DVec3,
        sides: &mut Planes,
        wall: Option<SolidId>,
        under: &mut Underfoot,
    ) {
        let mut head = None;
        for piece in self.scratch.pieces.iter_mut().filter(|piece| piece.at_least(position) < 2.0 * TOUCH) {
            let Source::Character(id) = piece.source else { continue };
            let Some(member) = self.scene.crowd.get(id).filter(|member| member.is_firm) else { continue };
            let Separation { distance, normal, point } = piece.separation(&self.body, position);
            if distance >= TOUCH {
                continue;
            }
            sides.add(normal, 0.0);
            under.best.iter_mut().for_each(|best| best.bearer = Bearer::Character);
            let solid = member.ground.or(wall).filter(|_| normal.dot(self.up) > 0.0);
            let support = |solid| Support {
                solid,
                frame: member.frame,
                point,
                normal,
                surface: normal,
                bearer: Bearer::Character,
            };
            head = head.or(solid.map(support));
        }
        if head.is_some() && under.best.is_none_or(|best| best.normal.dot(self.up) <= SHEER) && sides.len() > 1 {
            under.best = head;
            under.is_on_a_head = true;
        }
    }

    /// Keeps the present frame while that gives support; otherwise the most upward contact, ties by id.
    fn underfoot(&mut self, position: DVec3) -> Underfoot {
        let bounds = self.body.bounds.moved(position).padded(TOUCH);
        self.cover(&bounds);
        let (up, footing) = (self.up, self.footing);
        let mut under = Underfoot { best: None, gap: f64::INFINITY, crease: None, is_on_a_head: false };
        let (mut best_rank, mut sides) = ((false, false, 0.0), Planes::default());
        let mut wall = None;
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
                wall = Some(solid);
            }
            // Whoever stepped on a crate as it turns to a new up, or on a small body that bounces, would be thrown by it.
            // One who stepped on what crushes it would be carried through the wall.
            let (frames, frame) = (&self.scene.stage.frames, &self.scene.stage.frames[piece.frame]);
            let throws = || {
                frame.is_toppling()
                    || (self.is_crushed && !frames.move_together(piece.frame, self.frame))
                    || (frame.bearing.trajectory != Trajectory::Steady && frame.bearing.mass < self.firmness)
            };
            if rise > 0.0 && (piece.frame == self.frame || !throws()) {
                let face = piece.shape.surface(contact.point, normal, up);
                let surface = if face.dot(up) > rise { face } else { normal };
                let walkable = footing.holds(rise);
                let is_a_tread = rise > SHEER && footing.holds(face.dot(up));
                let rank = (walkable, if walkable { piece.frame == self.frame } else { is_a_tread }, rise);
                under.gap = if walkable { under.gap.min(contact.distance / rise) } else { under.gap };
                // Two triangles of one edge have the same contact, and the tread's is the surface.
                let twin = under
                    .best
                    .filter(|best| best.frame == piece.frame && best.point.distance_squared(contact.point) < 1e-12);
                let is_better = match twin {
                    Some(twin) if (surface - twin.surface).dot(up).abs() > 1e-6 => {
                        surface.dot(up) > twin.surface.dot(up)
                    }
                    _ => rank > best_rank,
                };
                if is_better {
                    best_rank = rank;
                    under.best = Some(Support {
                        solid,
                        frame: piece.frame,
                        point: contact.point,
                        normal,
                        surface,
                        bearer: Bearer::Solids,
                    });
                }
            }
        }
        if !best_rank.0 {
            if self.filter.characters == Sees::Crowd
                && self.scratch.pieces.last().is_some_and(|it| it.solid().is_none())
            {
                self.lean_on_characters(position, &mut sides, wall, &mut under);
            }
            under.crease = sides.bearing_normal(up);
        }
        under
    }
}
