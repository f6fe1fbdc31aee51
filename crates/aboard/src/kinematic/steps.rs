//! Which steep contacts are ground all the same: the edges of steps, and the sides of anything as low.

use glam::DVec3;

use super::{Support, Sweep, level};
use crate::space::tolerances::{ROUNDING, TOUCH};

/// Places, on the way over an obstacle, at which its crest is looked for.
const CREST_PROBES: u32 = 3;

/// Heights along up.
#[derive(Clone, Copy)]
struct Foot {
    /// Of the ground, and of the mover's position when it stands there.
    ground: f64,
    position: f64,
}

impl Sweep<'_> {
    /// Whether a contact that is too steep by itself is on a step, a ridge or a pipe: something with ground beside it,
    /// and a top no more than a step's height above that. So stairs hold, and the brink of a cliff does not.
    pub(super) fn is_on_a_step(&mut self, position: DVec3, contact: &Support) -> bool {
        let (up, radius, step) = (self.up, self.body.radius(), self.footing.step_height);
        let (outward, sine) = level(contact.normal, up).normalize_and_length();
        let is_a_tread = self.is_walkable(contact.surface);
        let is_low = |this: &mut Self, foot: Foot| {
            contact.point.dot(up) - foot.ground <= step + TOUCH
                && (is_a_tread || this.clears_crest(position, outward, foot))
        };
        let mut has_foot = false;
        for aside in [radius * (1.0 - sine) + ROUNDING, step + radius / 2.0] {
            let Some(foot) = self.foot_beside(position, outward * aside) else { continue };
            if is_low(self, foot) {
                return true;
            }
            has_foot = true;
        }
        !has_foot && self.foot_in_crease(position).is_some_and(|foot| is_low(self, foot))
    }

    /// The ground that a move `aside` and then down comes to.
    fn foot_beside(&mut self, position: DVec3, aside: DVec3) -> Option<Foot> {
        let (beside, down) =
            (self.slide_toward(position, position + aside), -self.up * (self.footing.step_height + TOUCH));
        let (lowered, Some(below)) = self.cast_along_walls(beside, down) else { return None };
        let foot = Foot { ground: below.point.dot(self.up), position: lowered.dot(self.up) };
        self.is_on_top(&below).then_some(foot)
    }

    /// In rubble there may be no flat ground: the foot is then where sliding down would end.
    fn foot_in_crease(&mut self, start: DVec3) -> Option<Foot> {
        let (position, ground) = self.slide_to_rest(start, self.footing.step_height + TOUCH)?;
        Some(Foot { ground: ground.dot(self.up), position: position.dot(self.up) })
    }

    /// Whether a mover that is lifted to a step's height above the foot gets past the top of what leans `outward`.
    fn clears_crest(&mut self, position: DVec3, outward: DVec3, foot: Foot) -> bool {
        let (up, step) = (self.up, self.footing.step_height);
        let lift = foot.position + step + TOUCH - position.dot(up);
        // A side that is only just too steep runs this far.
        let run = (step / self.footing.tan).clamp(step, 4.0 * step) + self.body.radius() / 2.0;
        let stretch = -outward * (run / f64::from(CREST_PROBES));
        let mut above = self.reach(position, up * lift.max(0.0));
        for _ in 0..CREST_PROBES {
            let blocked = self.cast(above, stretch, 1.0);
            above += stretch * blocked.map_or(1.0, |impact| impact.fraction);
            let Some(below) = self.cast(above, -up * (lift.max(0.0) + step), 1.0) else { return true };
            let height = below.point.dot(up) - foot.ground;
            if height > step + 2.0 * TOUCH {
                return false;
            }
            let is_top = self.is_walkable(below.normal) || self.is_walkable(below.surface);
            // Finding the floor that it started on does not count as reaching the top.
            let has_risen = height > TOUCH || blocked.is_none();
            if (is_top && has_risen) || below.normal.dot(outward) < 0.0 {
                return true;
            }
            if blocked.is_some() {
                return false;
            }
        }
        true
    }
}
