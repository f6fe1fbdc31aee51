//! The friction of one manifold: across its normal at its centre of pressure, and about its normal.

use glam::{DMat2, DVec2, DVec3, DVec4};

use super::constraint::{NEGLIGIBLE, Sides};
use super::lanes::Lanes;
use crate::dynamics::member::Member;
use crate::space::frame::Twist;

#[derive(Clone, Default)]
pub(super) struct Friction {
    pub coefficient: f64,
    /// Along the two tangents, and about the normal.
    pub impulse: DVec3,
    /// Those three directions.
    pub axes: [DVec3; 3],
    /// The share of the load on each point when the centre was chosen; then, the arms to it from each side's centre
    /// of mass, and the distance from it of each point and of the farthest that bears.
    pub shares: DVec4,
    arms: [DVec3; 2],
    radii: DVec4,
    radius: f64,
    /// The impulse that stops a slip; and one that is sure not to overdo it in any direction, for when it slides.
    sticking_mass: DMat2,
    sliding_mass: f64,
    twist_mass: f64,
    /// The slip and the spin that frames and conveyors add.
    drift: DVec3,
}

impl Friction {
    pub fn new(coefficient: f64, normal: DVec3) -> Self {
        let (first, second) = normal.any_orthonormal_pair();
        Self { coefficient, axes: [first, second, normal], ..Self::default() }
    }

    /// Moves it to where the points bear, by their `shares`. Its impulse must not have been applied.
    pub fn centre(&mut self, members: &[Member], sides: Sides, arms: &[Lanes; 2], shares: DVec4, drift: Twist) {
        let [first, second, normal] = self.axes;
        self.shares = shares;
        self.arms = [arms[0].weighted_sum(shares), arms[1].weighted_sum(shares)];
        self.radii = arms[0].distances_from(self.arms[0]);
        self.radius = DVec4::select(shares.cmpgt(DVec4::ZERO), self.radii, DVec4::ZERO).max_element();
        let (mut along_first, mut along_second, mut across, mut about) = (0.0, 0.0, 0.0, 0.0);
        for (side, index) in sides.iter() {
            let (motion, arm) = (&members[index].motion, self.arms[side]);
            let levers = [arm.cross(first), arm.cross(second)];
            let turned = motion.inverse_inertia * levers[0];
            along_first += motion.inverse_mass + turned.dot(levers[0]);
            along_second += motion.inverse_mass + (motion.inverse_inertia * levers[1]).dot(levers[1]);
            across += turned.dot(levers[1]);
            about += (motion.inverse_inertia * normal).dot(normal);
        }
        self.sticking_mass = DMat2::from_cols_array(&[along_first, across, across, along_second]).inverse();
        self.sliding_mass = 1.0 / (f64::max(along_first, along_second) + f64::abs(across));
        self.twist_mass = if about > 0.0 { 1.0 / about } else { 0.0 };
        let slip = drift.at(self.arms[0]);
        self.drift = DVec3::new(slip.dot(first), slip.dot(second), drift.angular.dot(normal));
    }

    /// What an impulse along its axes is in the space: the linear part, and the moment on each side.
    #[inline]
    pub fn spread(&self, impulse: DVec3) -> (DVec3, [DVec3; 2]) {
        let [first, second, normal] = self.axes;
        let (linear, twist) = (first * impulse.x + second * impulse.y, normal * impulse.z);
        (linear, [self.arms[0].cross(linear) + twist, self.arms[1].cross(linear) + twist])
    }

    /// Takes back what of its warm start the `load` no longer bears out.
    #[inline]
    pub fn loosen(&mut self, members: &mut [Member], sides: Sides, load: f64) {
        let (limit, radius) = (2.0 * self.coefficient * load, self.radius);
        let across = self.impulse.truncate().length_squared();
        if across > limit * limit || self.impulse.z.abs() > limit * radius {
            let kept = 0.5 * (limit / across.sqrt()).min(limit * radius / self.impulse.z.abs()).min(2.0);
            let (linear, moments) = self.spread(self.impulse * (kept - 1.0));
            sides.apply(members, linear, moments);
            self.impulse *= kept;
        }
    }

    /// `loads` are the points' normal impulses, and `extra` any more that they have borne. Returns by how many metres
    /// a second it changed the slip.
    #[inline]
    pub fn solve(&mut self, members: &mut [Member], sides: Sides, loads: DVec4, extra: f64) -> f64 {
        let limit = self.coefficient * (loads.element_sum() + extra);
        if limit == 0.0 && self.impulse == DVec3::ZERO {
            return 0.0;
        }
        let [first, second, normal] = self.axes;
        let own = members[sides.body].motion.velocity.shifted(self.arms[0]);
        let relative = sides.other.map_or(own, |other| own - members[other].motion.velocity.shifted(self.arms[1]));
        let slip = DVec2::new(relative.linear.dot(first), relative.linear.dot(second)) + self.drift.truncate();
        let spin = relative.angular.dot(normal) + self.drift.z;

        let (before, twist_limit) = (self.impulse, self.coefficient * loads.dot(self.radii));
        let holds = before.truncate().length_squared() <= limit * limit && before.z.abs() <= twist_limit;
        if holds && slip.extend(spin * self.radius).length_squared() < NEGLIGIBLE * NEGLIGIBLE {
            return 0.0;
        }
        let mut across = before.truncate() - self.sticking_mass * slip;
        if across.length_squared() > limit * limit {
            across = (before.truncate() - slip * self.sliding_mass).clamp_length_max(limit);
        }
        let twist = (before.z - spin * self.twist_mass).max(-twist_limit).min(twist_limit);
        // Between two zeros, `min` and `max` choose by the processor. Adding zero drops the sign.
        self.impulse = across.extend(twist + 0.0);
        let change = self.impulse - before;
        let (linear, moments) = self.spread(change);
        sides.apply(members, linear, moments);
        change.truncate().abs().max_element() / self.sliding_mass
    }
}
