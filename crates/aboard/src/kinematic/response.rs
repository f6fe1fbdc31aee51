//! Collision response: the contact planes that a hit adds, and what it does to the displacement and the velocity.

use glam::DVec3;

use super::cast::Impact;
use super::planes::Planes;
use super::slide::{Landing, Slide};
use super::sweep::{Piece, Source};
use super::{SlideMode, Sweep, along_slope, level, onto_slope};
use crate::space::collision::Bounds;
use crate::space::tolerances::{EPSILON, PARALLEL_COS, SHEER, SLOP, TOUCH};

/// The share of its radius by which a wall must lie back, a step higher up, for a mover to try the ledge. Less is only roughness.
const LEAST_LEDGE: f64 = 0.02;
/// The cosine, about 18 degrees, within which the triangles of a rough wall are one wall.
const ONE_WALL_COS: f64 = 0.95;
/// The upward part of a normal above which it may be that of an edge that the mover is nearly over.
const SHEER_ENOUGH: f64 = 0.2;

/// The planes of what a mover touches at one place.
#[derive(Default)]
pub(super) struct Touched {
    /// What its move obeys, and what the velocity that it keeps does.
    pub planes: Planes,
    walls: Planes,
    /// The solids that are too steep to walk on.
    sides: Planes,
}

impl Touched {
    pub fn clear(&mut self) {
        [&mut self.planes, &mut self.walls, &mut self.sides].into_iter().for_each(Planes::clear);
    }
}

impl Impact {
    fn is_with_a_solid(&self) -> bool {
        matches!(self.source, Source::Solid(_))
    }

    /// The least speed along a `barrier` of its plane that keeps a mover out of it.
    fn least_along(&self, barrier: DVec3) -> f64 {
        barrier.dot(self.velocity).min(self.normal.dot(self.velocity) / barrier.dot(self.normal))
    }
}

impl Sweep<'_> {
    /// It came `left` ticks before the window ends, with `later` more to come in other windows.
    pub(super) fn respond(&self, slide: &mut Slide, impact: &Impact, (left, later): (f64, f64), touched: &mut Touched) {
        let (normal, least) = (impact.normal, impact.normal.dot(impact.velocity));
        let is_ground = impact.is_with_a_solid() && self.is_walkable(normal);
        touched.planes.add(normal, least);
        match slide.mode {
            SlideMode::Walking(_) | SlideMode::Pushing if is_ground => return self.walk_onto(slide, impact, touched),
            SlideMode::Walking(_) | SlideMode::Pushing => self.walk_into(slide, impact, left, touched),
            SlideMode::Falling => {
                if self.come_down_on(slide, impact, left + later, &touched.planes) && is_ground {
                    // The fall ends here, rather than turn into a skid down the slope.
                    slide.aim -= self.up * (slide.aim - impact.velocity).dot(self.up).min(0.0);
                    slide.kept -= self.up * (slide.kept - impact.velocity).dot(self.up).min(0.0);
                    return;
                }
                self.fall_against(slide, impact, touched);
            }
            SlideMode::Free => touched.walls.add(normal, least),
        }
        // If it is wedged, it takes the velocity of what it hit. Zero would be a full stop inside a moving cabin.
        slide.kept = touched.walls.way_out(slide.kept, impact.velocity).unwrap_or(impact.velocity);
    }

    /// Follows walkable ground that rises in its way.
    fn walk_onto(&self, slide: &mut Slide, impact: &Impact, touched: &mut Touched) {
        let (up, normal) = (self.up, impact.normal);
        let surface = if impact.surface.dot(up) > normal.dot(up) { impact.surface } else { normal };
        let stride = match slide.mode {
            SlideMode::Walking(stride) => {
                touched.walls.solve(level(along_slope(stride, surface, up), up)).unwrap_or_default()
            }
            _ => slide.aim,
        };
        let raised = onto_slope(level(stride, up), normal, up);
        if raised.dot(up) > slide.aim.dot(up) {
            slide.aim = raised;
        }
        slide.floor = Some(normal);
        touched.planes.drop_yielding();
    }

    /// Is turned aside or stopped by a wall, a steep side or a character.
    fn walk_into(&self, slide: &mut Slide, impact: &Impact, left: f64, touched: &mut Touched) {
        let (up, normal, rise) = (self.up, impact.normal, impact.normal.dot(self.up));
        if impact.is_with_a_solid() {
            slide.is_blocked = true;
            slide.may_step_up =
                slide.may_step_up || !self.is_taller_than_a_step(impact, slide.position + impact.velocity * left);
            if let (SlideMode::Walking(stride), DVec3::ZERO) = (slide.mode, impact.velocity) {
                touched.sides.add(normal, 0.0);
                self.follow_crease(slide, stride, touched);
            }
        }
        // Clip the original velocity by all walls together. Clipping by one after another jitters in a corner.
        slide.kept = slide.brought;
        let barrier = self.barrier(normal, slide.floor);
        if rise > EPSILON && barrier != DVec3::ZERO {
            touched.planes.add_yielding(barrier, impact.least_along(barrier));
        }
        if rise.abs() < 0.99 {
            // An approaching wall moves it, but adds nothing to its velocity.
            let neighbour = self.scratch.neighbours.iter().find(|other| other.frame == impact.frame);
            let velocity = impact.velocity + neighbour.map_or(DVec3::ZERO, |it| it.retreat);
            touched.walls.add(barrier, barrier.dot(velocity).min(0.0));
        }
        match (slide.mode, slide.floor) {
            (SlideMode::Walking(stride), Some(floor)) if floor != up => {
                // It is turned aside on the level, and then follows the floor the way that it now goes.
                let turned = touched.walls.solve(level(along_slope(stride, floor, up), up)).unwrap_or_default();
                slide.aim = onto_slope(turned, floor, up);
            }
            (SlideMode::Pushing, _) if slide.aim.dot(normal) < 0.0 => {
                // It keeps up with what gives way before it, as a holder does with its crate.
                slide.aim *= (impact.velocity.dot(normal) / slide.aim.dot(normal)).clamp(0.0, 1.0);
            }
            _ => {}
        }
    }

    /// Notes a landing, on something walkable or not, with `left` of the tick to go. False if the impact is none.
    fn come_down_on(&self, slide: &mut Slide, impact: &Impact, left: f64, planes: &Planes) -> bool {
        let (up, relative) = (self.up, slide.aim - impact.velocity);
        let is_sinking = relative.dot(up) <= 0.0;
        let (normal, run) = if impact.normal.dot(up) > SHEER {
            let is_on_a_face = impact.is_with_a_solid()
                && self.is_walkable(impact.normal)
                && impact.surface.dot(impact.normal) > PARALLEL_COS;
            if !is_sinking && !is_on_a_face {
                return false;
            }
            (impact.normal, level(relative, up).length() * left)
        } else if is_sinking && planes.len() > 1 && planes.bearing_normal(up).is_some_and(|it| self.is_walkable(it)) {
            // It is wedged between sides that are all but sheer.
            (up, 0.0)
        } else {
            return false;
        };
        slide.landing.get_or_insert(Landing {
            approach: (impact.velocity - slide.kept).dot(normal),
            normal,
            left,
            run,
        });
        true
    }

    /// A slope that is too steep to stand on does not lift it. The edge of a ledge does.
    fn fall_against(&self, slide: &mut Slide, impact: &Impact, touched: &mut Touched) {
        let (normal, rise) = (impact.normal, impact.normal.dot(self.up));
        let is_steep = rise > EPSILON && !self.is_walkable(normal) && !self.is_walkable(impact.surface);
        if is_steep && impact.is_with_a_solid() {
            if rise > SHEER {
                slide.steep = Some(normal);
            }
            let barrier = self.barrier(normal, None);
            touched.planes.add_yielding(barrier, impact.least_along(barrier));
            touched.walls.add_yielding(barrier, impact.least_along(barrier));
        }
        touched.walls.add(normal, normal.dot(impact.velocity));
    }

    /// Whether what was hit, or another piece of the same wall, would bar the way just the same a step higher up.
    fn is_taller_than_a_step(&self, impact: &Impact, position: DVec3) -> bool {
        let lifted = position + self.up * (self.footing.step_height + TOUCH);
        let ledge = LEAST_LEDGE * self.body.radius();
        let (hit, near) = (&self.scratch.pieces[impact.piece], self.body.bounds.moved(lifted).padded(ledge));
        let bars = |piece: &Piece, gap: f64, cos: f64| {
            let there = self.scratch.fixtures.or(piece, &self.body).separation(lifted, &piece.shape);
            there.distance < gap && there.normal.dot(impact.normal) > cos && there.normal.dot(self.up) < SHEER_ENOUGH
        };
        let is_of_the_wall = |piece: &&Piece| {
            (piece.source, piece.fixture) == (hit.source, hit.fixture)
                && piece.one_way.is_none()
                && piece.at_least(lifted) < ledge + SLOP
                && piece.bounds.overlaps(&near)
        };
        bars(hit, SLOP, PARALLEL_COS)
            || self.scratch.pieces.iter().filter(is_of_the_wall).any(|piece| bars(piece, ledge, ONE_WALL_COS))
    }

    /// The level normal of the line where a steep side meets the floor. A walker does not cross that, so is not lifted.
    fn barrier(&self, side: DVec3, floor: Option<DVec3>) -> DVec3 {
        let floor = floor.unwrap_or(self.up);
        level(side * floor.dot(self.up) - floor * side.dot(self.up), self.up).normalize_or_zero()
    }

    /// If the steep sides that a walker touches make a walkable crease, takes that for its floor.
    fn follow_crease(&self, slide: &mut Slide, stride: DVec3, touched: &mut Touched) {
        let crease = (touched.sides.len() > 1).then(|| touched.sides.bearing_normal(self.up)).flatten();
        let Some(crease) = crease.filter(|&normal| self.is_walkable(normal)) else {
            return;
        };
        let raised = along_slope(stride, crease, self.up);
        if raised.dot(self.up) <= slide.aim.dot(self.up) + EPSILON {
            return;
        }
        slide.aim = raised;
        slide.floor = Some(crease);
        touched.planes.drop_yielding();
        touched.walls.clear();
        for barrier in touched.sides.normals().map(|side| self.barrier(side, slide.floor)) {
            touched.planes.add_yielding(barrier, 0.0);
            touched.walls.add(barrier, 0.0);
        }
    }
}
