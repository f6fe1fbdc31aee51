//! From the search's next spot to a direction and a jump.

use glam::{DVec3, IVec3};

use super::lattice::SIDES;
use super::leeway::Leeway;
use super::pursuit::{Figure, Pursuit};
use crate::character::{CharacterNode, Mode};

/// The share of its speed at which it walks off a ledge. At full speed it would skip over a hole.
const PACE_AT_LEDGE: f64 = 0.45;
/// Metres from a point within which it has arrived there.
const ARRIVED: f64 = 0.15;

/// What a chaser would do if it were alone.
#[derive(Default)]
pub(super) struct Course {
    /// In the grid's axes; no longer than 1.
    pub wish: DVec3,
    pub jump: bool,
    /// About how many metres are left, if it leads to the target rather than merely toward it.
    pub left: Option<f64>,
    /// From its spot to the next.
    pub step: IVec3,
}

impl Pursuit<'_> {
    pub(super) fn course(&mut self, figure: &Figure, spot: Option<IVec3>, node: &CharacterNode) -> Course {
        let Some(spot) = spot else {
            return self.course_off_the_grid(figure);
        };
        let routed = self.search.next(&self.lattice, spot);
        let Some(next) = routed.map(|(next, _)| next).or_else(|| self.step_nearer(spot)) else {
            return Course::default();
        };
        let metres_above_feet = |spot: IVec3| (f64::from(spot.y) - figure.feet.y) * self.lattice.cell.y;
        let (rise, falling) = (metres_above_feet(next), !figure.grounded && next.y <= spot.y);

        let aim = match next {
            // It must get down a shaft before it can leave by the side.
            _ if falling && -metres_above_feet(spot) > figure.height - figure.radius => self.lattice.middle(spot),
            next if next.y == spot.y && Some(next) == self.search.goal() => self.target.feet,
            next => self.lattice.middle(next),
        };
        let (direction, distance) = self.way_to(figure, aim).normalize_and_length();
        let pace = match distance {
            ..ARRIVED if next.y >= spot.y => 0.0,
            _ if rise < -node.own.settings.step_height && figure.grounded => PACE_AT_LEDGE,
            _ => 1.0,
        };
        let jump = match node.own.mode {
            // Letting go once it is high enough gets it under a low lintel.
            Mode::Jump { .. } => rise > 0.0,
            _ => figure.grounded && !node.own.controls.input.jump && self.must_jump(figure, node, rise, distance),
        };
        let left = routed.map(|(_, cost)| self.lattice.metres_for(cost) + distance);
        Course { wish: direction * pace, jump, left, step: next - spot }
    }

    /// Keeps it from dodging into a wall or over a brink.
    pub(super) fn fence_in(&mut self, figure: &Figure, spot: IVec3, course: &Course, leeway: &mut Leeway) {
        let (middle, open) =
            (self.way_to(figure, self.lattice.middle(spot)), self.search.open_sides(&self.lattice, spot));
        let play = self.lattice.half_spot() - figure.radius;
        for (side, _) in SIDES.into_iter().zip(open).filter(|&(side, open)| !open && side != course.step.with_y(0)) {
            let side = side.as_dvec3();
            leeway.fence(-side, middle.dot(side) + play.dot(side.abs()));
        }
    }

    fn must_jump(&self, figure: &Figure, node: &CharacterNode, rise: f64, distance: f64) -> bool {
        let to_wall = distance - self.lattice.cell.x.max(self.lattice.cell.z) / 2.0;
        rise > node.own.settings.step_height && to_wall < 3.0 * figure.radius
    }

    /// With no way to the target, it takes the steps that bring it nearer and that it could take back. So it comes to
    /// rest as near as a straight approach gets.
    fn step_nearer(&self, spot: IVec3) -> Option<IVec3> {
        let target = self.lattice.spot_around(self.target.feet);
        let distance = |spot: IVec3| (spot.as_dvec3() - target.as_dvec3()).with_y(0.0).length_squared();
        let mut sides = SIDES;
        sides.sort_by(|&a, &b| distance(spot + a).total_cmp(&distance(spot + b)));
        let mut nearer = sides.into_iter().take_while(|&side| distance(spot + side) < distance(spot));
        nearer.find_map(|side| self.lattice.safe_step(spot, side))
    }

    /// On other ground it knows no way, and walks straight.
    fn course_off_the_grid(&self, figure: &Figure) -> Course {
        let way = self.way_to(figure, self.target.feet);
        let walks = figure.grounded && way.length() > figure.radius + self.target.radius;
        Course { wish: if walks { way.normalize() } else { DVec3::ZERO }, ..Course::default() }
    }
}
