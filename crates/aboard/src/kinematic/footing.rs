//! What counts as ground, and finding it underfoot.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::planes::Planes;
use super::sweep::Source;
use super::{CharacterFilter, Sweep};
use crate::space::check;
use crate::space::collision::{Bounds, Separation};
use crate::space::frame::Trajectory;
use crate::space::tolerances::{NEGLIGIBLE, SAME_FACE_SQUARED, SHEER, SLOPE_ROUNDING, TOUCH};
use crate::{Error, FrameId, SolidId};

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
        Self { step_height, cos: cos - SLOPE_ROUNDING, tan: (sin / cos).min(10.0) }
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

impl Support {
    /// Rather than on an edge or a corner.
    #[inline]
    pub fn is_on_a_face(&self) -> bool {
        self.normal.distance_squared(self.surface) < SAME_FACE_SQUARED
    }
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
pub(super) struct GroundProbe {
    pub best: Option<Support>,
    /// Metres down to the nearest of it.
    pub gap: f64,
    /// Where nothing walkable is under it: the normal of what its steep sides make together.
    pub crease: Option<DVec3>,
    pub is_on_a_head: bool,
}

impl Sweep<'_> {
    #[inline]
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        self.footing.holds(normal.dot(self.up))
    }

    /// Adds the characters that it touches to the `sides` that may hold a mover up. A single head is no ground.
    #[cold]
    fn lean_on_characters(
        &mut self,
        position: DVec3,
        sides: &mut Planes,
        wall: Option<SolidId>,
        under: &mut GroundProbe,
    ) {
        let mut head = None;
        for piece in self.scratch.pieces.iter_mut().filter(|piece| piece.at_least(position) < 2.0 * TOUCH) {
            let Source::Character(id) = piece.source else { continue };
            let Some(member) = self.crowd.get(id).filter(|member| member.is_firm) else { continue };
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
    pub(super) fn probe_ground(&mut self, position: DVec3) -> GroundProbe {
        let bounds = self.body.bounds.moved(position).padded(TOUCH);
        self.cover(&bounds);
        let (up, footing) = (self.up, self.footing);
        let mut under = GroundProbe { best: None, gap: f64::INFINITY, crease: None, is_on_a_head: false };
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
            // Not ground: a frame that tips over or a light body that bounces, which would fling the mover; and a crusher,
            // which would carry it through the wall.
            let (frames, frame) = (&self.scene.stage.frames, &self.scene.stage.frames[piece.frame]);
            let throws = || {
                frame.is_tipping(self.scene.stage.tick_rate)
                    || (self.is_crushed && !frames.move_together(piece.frame, self.frame))
                    || (frame.dynamic.trajectory != Trajectory::Steady && frame.dynamic.mass < self.braced_mass)
            };
            if rise > 0.0 && (piece.frame == self.frame || !throws()) {
                let face = piece.shape.surface(contact.point, normal, up);
                let surface = if face.dot(up) > rise { face } else { normal };
                let walkable = footing.holds(rise);
                let is_a_tread = rise > SHEER && footing.holds(face.dot(up));
                let rank = (walkable, if walkable { piece.frame == self.frame } else { is_a_tread }, rise);
                under.gap = if walkable { under.gap.min(contact.distance / rise) } else { under.gap };
                // Two triangles of one edge have the same contact, and the tread's is the surface.
                let twin = under.best.filter(|best| {
                    best.frame == piece.frame && best.point.distance_squared(contact.point) < NEGLIGIBLE * NEGLIGIBLE
                });
                let is_better = match twin {
                    Some(twin) if (surface - twin.surface).dot(up).abs() > NEGLIGIBLE => {
                        surface.dot(up) > twin.surface.dot(up)
                    }
                    _ => rank > best_rank,
                };
                if is_better {
                    best_rank = rank;
                    let frame = frames.rideable(piece.frame);
                    under.best = Some(Support {
                        solid,
                        frame,
                        point: contact.point,
                        normal,
                        surface,
                        bearer: if frame == piece.frame { Bearer::Solids } else { Bearer::Character },
                    });
                }
            }
        }
        if !best_rank.0 {
            if self.filter.characters == CharacterFilter::Crowd
                && self.scratch.pieces.last().is_some_and(|it| it.solid().is_none())
            {
                self.lean_on_characters(position, &mut sides, wall, &mut under);
            }
            under.crease = sides.bearing_normal(up);
        }
        under
    }
}
