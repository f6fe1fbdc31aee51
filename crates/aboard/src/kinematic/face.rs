//! Most strides begin and end on one flat face, and touch nothing else. The last ground contact proves that for a few dot products,
//! and then there is nothing to slide along, step over or snap to.
//!
//! Whether a stride is taken so depends on the state alone, and never on what a cache holds.

use std::ops::ControlFlow;

use glam::DVec3;

use super::footing::Bearer;
use super::sweep::Window;
use super::{Support, Sweep};
use crate::space::collision::{Aabb, Bounds, Primitive, RoundedBox, Separation};
use crate::space::frame::Moment;
use crate::space::tolerances::{SAME_FACE_SQUARED, SETTLED, SLOP, TOUCH};

/// How far a shape reaches along a unit vector, if that is quick to say.
#[inline(always)]
fn top(shape: &Primitive, direction: DVec3) -> f64 {
    match shape {
        Primitive::Triangle([a, b, c]) => direction.dot(*a).max(direction.dot(*b)).max(direction.dot(*c)),
        Primitive::Cuboid { centre, axes, half } => {
            direction.dot(*centre) + axes.mul_transpose_vec3(direction).abs().dot(*half)
        }
        _ => f64::INFINITY,
    }
}

/// Whether the plane of a separation at the end of `travel` keeps the two apart all the way.
#[inline(always)]
fn is_passed(separation: &Separation, travel: DVec3) -> bool {
    separation.distance > TOUCH && separation.distance - separation.normal.dot(travel) > -SLOP / 2.0
}

impl Sweep<'_> {
    /// The ground after a stride of `aim` along the face of `ground`, in a tick that is open. None if the stride is not so simple.
    #[inline]
    pub(super) fn cross_face(&mut self, start: DVec3, aim: DVec3, ground: &Support) -> Option<Support> {
        let (core, axis) = self.body.segment()?;
        let (normal, end) = (ground.surface, start + aim);
        let is_on_face = |contact: DVec3| contact.distance_squared(normal) < SAME_FACE_SQUARED;
        let is_simple = ground.frame == self.frame
            && ground.bearer == Bearer::Solids
            && self.scratch.neighbours.is_empty()
            && self.scratch.fixtures.is_empty()
            && self.is_walkable(normal)
            && normal.dot(axis) >= 0.0;
        if !is_simple {
            return None;
        }
        let (solids, scratch, body) = (&*self.scene.stage.solids, &mut *self.scratch, &self.body);
        let region = RoundedBox { bounds: body.bounds.moved(start).swept(aim).padded(TOUCH), radius: body.radius() };
        let foot = end + core - normal * body.radius();
        let (level, underfoot) = (normal.dot(foot), Aabb::new(foot, foot).padded(SLOP));
        let mut contact = None;
        self.nearby.prepare(solids, self.frame, &region, (aim, self.up), &mut scratch.parts);
        let outcome = self.nearby.visit(
            solids,
            (&region, self.filter.mask),
            &mut scratch.slabs,
            #[inline(always)]
            |solid, is_one_way, shape| {
                let is_below = top(shape, normal) - level <= SETTLED;
                let may_bear = contact.is_none() && solid == ground.solid && !is_one_way;
                let matters = if is_below {
                    may_bear && shape.bounds().overlaps(&underfoot)
                } else {
                    region.touches(&shape.bounds())
                };
                if matters {
                    let separation = body.separation(end, shape);
                    if may_bear && separation.distance.abs() < SETTLED && is_on_face(separation.normal) {
                        contact = Some(separation);
                    } else if !is_below && !is_passed(&separation, aim) {
                        return ControlFlow::Break(());
                    }
                }
                ControlFlow::Continue(())
            },
        );
        let Separation { point, normal, .. } =
            contact.filter(|_| outcome.is_continue() && self.passes_characters(start, aim))?;
        self.window = Window::Still(Moment::END);
        self.region = Aabb::new_invalid();
        self.is_crushed = false;
        Some(Support { point, normal, ..*ground })
    }

    /// It leaves those that are near among the pieces, held still.
    #[inline]
    fn passes_characters(&mut self, start: DVec3, aim: DVec3) -> bool {
        self.scratch.pieces.clear();
        if !self.sees_characters() {
            return true;
        }
        self.collect_characters(&self.region_of_move(start, aim));
        self.scratch.pieces.iter_mut().all(|piece| {
            let travel = aim - std::mem::take(&mut piece.velocity);
            is_passed(&piece.separation(&self.body, start + aim), travel)
        })
    }
}
