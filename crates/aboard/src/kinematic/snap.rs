//! Snapping to the ground.

use glam::DVec3;

use super::footing::Bearer;
use super::{Support, Sweep};
use crate::space::tolerances::{EPSILON, GATHER_MARGIN, SETTLED, SHEER, SLOP, TOUCH};

/// Stretches in which a slide down to the ground is followed.
const MAX_SLIDES: usize = 8;

/// How a mover that has come down is held.
#[derive(Clone, Copy, PartialEq)]
enum Hold {
    Ground,
    /// Between steep sides.
    Crease,
}

impl Sweep<'_> {
    /// Lowers a mover by up to `depth` onto ground, in a world held still. None if there is nothing to stand on.
    pub fn snap_to_ground(&mut self, position: DVec3, depth: f64) -> Option<(DVec3, Support)> {
        self.lower(position, depth).map(|(position, support, _)| (position, support))
    }

    /// The same, for the top of a step. A wedge between characters is none: in a crowd it would be a ladder up any wall.
    pub(super) fn snap_to_tread(&mut self, position: DVec3, depth: f64) -> Option<(DVec3, Support)> {
        let (position, support, hold) = self.lower(position, depth)?;
        (hold == Hold::Ground || support.bearer == Bearer::Solids).then_some((position, support))
    }

    #[inline]
    fn lower(&mut self, position: DVec3, depth: f64) -> Option<(DVec3, Support, Hold)> {
        let mut hold = Hold::Ground;
        let (mut position, mut under) = (position, self.probe_ground(position));
        if !under.best.is_some_and(|best| self.is_walkable(best.normal) && under.gap < SETTLED) {
            // The ground is mostly just below, among what is already gathered.
            let (near, whole) = (self.ground_margin + GATHER_MARGIN / 2.0, depth + TOUCH);
            let mut lower = |depth: f64| Some(-self.up * depth * self.cast(position, -self.up * depth, 1.0)?.fraction);
            position += if whole > near { lower(near).or_else(|| lower(whole)) } else { lower(whole) }?;
            under = self.probe_ground(position);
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
                hold = Hold::Crease;
            }
        }
        if !self.is_walkable(support.surface) {
            support.surface = self.up;
        }
        Some((position, support, hold))
    }

    /// Where a mover that slid down steep sides, by up to `drop` metres, would first be held; and the point that bears it.
    pub(super) fn slide_to_rest(&mut self, start: DVec3, drop: f64) -> Option<(DVec3, DVec3)> {
        let (up, mut position, mut way) = (self.up, start, -self.up);
        for _ in 0..MAX_SLIDES {
            let left = drop - (start - position).dot(up);
            // A round side falls away from its tangent.
            let travel = way * (left / way.dot(-up)).min(self.body.radius().max(drop / 4.0) / way.length());
            position = self.reach(position, travel);
            let under = self.probe_ground(position);
            if let Some(best) = under.best.filter(|best| self.is_walkable(under.crease.unwrap_or(best.normal))) {
                return Some((position, best.point));
            }
            way = under.crease.map_or(-up, |normal| (-up).reject_from_normalized(normal));
            if (start - position).dot(up) >= drop - SLOP || way.dot(-up) < EPSILON {
                break;
            }
        }
        None
    }
}
