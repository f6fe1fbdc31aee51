//! A tick on the ground: slide along it, step over what is low, and snap back down to it.

use glam::DVec3;

use super::slide::Slide;
use super::{SlideMode, Support, Sweep, along_slope, level, onto_slope};
use crate::space::tolerances::{EPSILON, NEGLIGIBLE, PLACING_GAP, TOUCH};

const MAX_STEPS_A_TICK: usize = 16;
/// Metres by which the top of a side that is all but sheer may lie back. A shorter stride would come down on that side.
const SET_BACK: f64 = 0.02;
/// The share of its radius by which ground that a mover comes down on between walls must be higher, to be a step.
const LEAST_RISE: f64 = 0.03;

/// How a mover on the ground takes walls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WallResponse {
    /// Slides along them; its stride is measured along the ground.
    Slide,
    /// Stops at them; its stride is measured on the level, so that two movers can keep their distance on a slope.
    Stop,
}

impl WallResponse {
    pub(super) fn mode(self, stride: DVec3) -> SlideMode {
        if self == Self::Slide { SlideMode::Walking(stride) } else { SlideMode::Pushing }
    }
}

impl Sweep<'_> {
    /// The displacement of a walk by the level `stride`, in metres, if nothing is in the way.
    #[inline]
    pub(super) fn aim_of_walk(&self, ground: &Support, walls: WallResponse, stride: DVec3) -> DVec3 {
        match walls {
            WallResponse::Slide => along_slope(stride, ground.surface, self.up),
            WallResponse::Stop => onto_slope(stride, ground.surface, self.up),
        }
    }

    /// Carries out a walk in a tick that is open and has so many `divisions`, and finds the ground that it ends on.
    ///
    /// A walk never ends behind its start, unless it is pushed. Pressing into rubble would else go up and down for ever.
    pub(super) fn walk(
        &mut self,
        divisions: u32,
        slide: &mut Slide,
        ground: &Support,
        walls: WallResponse,
        caught: bool,
    ) -> Option<Support> {
        let (start, wanted) = (slide.position, level(slide.aim, self.up));
        let support = self.step_and_snap(divisions, slide, ground, walls, caught);
        let is_set_back =
            slide.is_blocked && slide.other_frame_hit.is_none() && (slide.position - start).dot(wanted) < 0.0;
        if is_set_back
            && self.fits(start)
            && let Some((position, support)) = self.snap_to_ground(start, 0.0)
        {
            slide.position = position;
            slide.kept = DVec3::ZERO;
            return Some(support);
        }
        support
    }

    fn step_and_snap(
        &mut self,
        divisions: u32,
        slide: &mut Slide,
        ground: &Support,
        walls: WallResponse,
        caught: bool,
    ) -> Option<Support> {
        let (start, kept, wanted) = (slide.position, slide.kept, level(slide.aim, self.up));
        self.advance_in(divisions, slide, caught);
        if slide.may_step_up && slide.crush.is_none() && self.footing.step_height > 0.0 {
            let rest = (wanted - level(slide.position - start, self.up)).clamp_length_max(wanted.length());
            if let Some(support) = self.climb(slide, (ground.point - start).dot(self.up), rest, walls, kept) {
                return Some(support);
            }
        }
        let moved = level(slide.position - start, self.up).length().max(wanted.length());
        let depth = self.footing.step_height + moved * self.footing.tan;
        let (position, support) = self
            .snap_to_ground(slide.position, depth)
            .or_else(|| self.snap_past_wall(slide.position, ground, moved))?;
        slide.position = position;
        Some(support)
    }

    /// Where it would be once it is `distance` from its start, if it went on along the unit vector `way` and slid along
    /// walls, in a world held still. None if it would not get that far.
    pub fn slide_along(&mut self, start: DVec3, way: DVec3, distance: f64) -> Option<DVec3> {
        let mut position = start;
        for _ in 0..MAX_STEPS_A_TICK {
            let mut slide = Slide::new(position, way * (distance / 4.0), DVec3::ZERO, SlideMode::Free);
            self.slide_while_still(&mut slide);
            if slide.position.distance(start) > 0.99 * distance {
                return Some(slide.position);
            }
            if slide.position.distance(std::mem::replace(&mut position, slide.position)) < distance / 100.0 {
                break;
            }
        }
        None
    }

    /// Where the ground or a crease curves away, a side that leans back catches a mover that has `moved` just above it.
    /// So does the very side of a step that it is going down.
    #[cold]
    fn snap_past_wall(&mut self, position: DVec3, ground: &Support, moved: f64) -> Option<(DVec3, Support)> {
        let most = self.footing.step_height.max(PLACING_GAP);
        let drop =
            if self.is_walkable(ground.normal) { most.min(PLACING_GAP + 2.0 * moved * self.footing.tan) } else { most };
        let (lowered, _) = self.slide_to_rest(position, drop)?;
        self.snap_to_ground(lowered, 0.0)
    }

    /// Covers `rest` by lifting, moving and lowering, a short stretch at a time so that each riser is judged by itself.
    /// `foot` is how far along up from its position the mover touches the ground.
    fn climb(
        &mut self,
        slide: &mut Slide,
        mut foot: f64,
        rest: DVec3,
        walls: WallResponse,
        kept: DVec3,
    ) -> Option<Support> {
        let (up, radius, step) = (self.up, self.body.radius(), self.footing.step_height);
        let (forward, mut distance) = rest.normalize_and_length();
        if distance < NEGLIGIBLE {
            return None;
        }
        // Any less would leave a capsule on the very side of the edge, where nothing holds it.
        distance = distance.max(radius * 2e-3);
        let mut reached = None;
        for _ in 0..MAX_STEPS_A_TICK {
            let stride = forward * distance.min((radius / 2.0).max(0.05));
            let lifted = self.cast_along_walls(slide.position, up * (step + TOUCH)).0;
            let mut over = Slide::new(lifted, stride, kept, walls.mode(stride));
            self.slide_while_still(&mut over);
            if (over.position - lifted).dot(stride) < 0.01 * stride.length_squared() {
                break;
            }
            let depth = (over.position - slide.position).dot(up) + step;
            let rise_to = |tread: &Support| (tread.point - slide.position).dot(up) - foot;
            let landing = self.snap_to_tread(over.position, depth).or_else(|| {
                let (lowered, below) = self.cast_along_walls(over.position, -up * depth);
                // A wedge between walls would hold it too, and be a ladder.
                below.filter(|below| self.is_on_top(below))?;
                // On the floor that it has left, it would only shuffle to and fro.
                self.snap_to_tread(lowered, 0.0)
                    .filter(|(_, tread)| !tread.is_on_a_face() || rise_to(tread) > LEAST_RISE * radius)
            });
            let low_enough = |(_, tread): &(DVec3, Support)| rise_to(tread) <= step + TOUCH;
            if landing.is_none() && reached.is_none() && distance < SET_BACK && !over.is_blocked {
                distance = SET_BACK;
                continue;
            }
            let Some((position, tread)) = landing.filter(low_enough) else { break };
            (slide.position, slide.kept, reached) = (position, over.kept, Some(tread));
            foot = (tread.point - position).dot(up);
            distance -= stride.length();
            if distance < EPSILON || over.is_blocked && over.kept != kept {
                break;
            }
        }
        reached
    }
}
