//! Where two convex pieces first touch as one passes the other in a straight line.

use glam::DVec3;

use crate::dynamics::convex::{Convex, Touching};
use crate::space::tolerances::bodies::{MARGIN, TOUCHING};

/// Metres of travel up to which a piece is slow.
const SLOW: f64 = 0.5;
/// Halvings of the course in search of a plane that a near miss does not cross.
const BISECTIONS: usize = 4;

/// All in the coordinates of the second piece's frame.
pub(super) struct Sweep<'a> {
    pub own: &'a Convex,
    pub other: &'a Convex,
    pub travel: DVec3,
    pub margin: f64,
    /// The other is no body of its own.
    pub is_scenery: bool,
}

/// The plane that parts the two at some share of the travel.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub share: f64,
    /// Toward the first piece.
    pub normal: DVec3,
    gap: f64,
    /// Metres that the whole travel closes the gap by.
    closing: f64,
}

impl Plane {
    fn holds_at_start(&self) -> bool {
        self.gap + self.closing * self.share >= 0.0
    }

    fn holds_at_end(&self) -> bool {
        self.gap >= self.closing * (1.0 - self.share)
    }
}

impl Sweep<'_> {
    /// Leaves in `touching` the points of the two at the plane that it returns.
    ///
    /// If they would hit, that is the plane of the hit. If they would only come within the margin, it is one that the
    /// course does not cross, so nothing is stopped by what it merely passes.
    pub fn plane(&self, touching: &mut Touching) -> Option<Plane> {
        let travel = self.travel.length();
        if travel < MARGIN / 2.0 {
            return self.plane_at(0.0, self.margin, touching);
        }
        // A slow piece is first asked for its plane as far off as it goes, which mostly spares the casts.
        let range = if travel < SLOW { self.margin + travel } else { self.margin };
        let first = match self.plane_at(0.0, range, touching) {
            Some(plane) if plane.gap < TOUCHING => return Some(plane),
            Some(plane) if plane.holds_at_end() => {
                return (plane.gap - plane.closing.max(0.0) <= self.margin).then_some(plane);
            }
            Some(_) => 0.0,
            None if travel < SLOW && self.own.is_beyond(self.other, touching) => return None,
            None => self.own.cast(self.travel, self.other, 0.9 * self.margin)?,
        };
        if let Some(hit) = self.own.cast(self.travel, self.other, TOUCHING / 4.0) {
            return self.plane_at(hit, self.margin, touching);
        }
        let (mut low, mut high, mut share) = (first, 1.0, 1.0);
        for _ in 0..BISECTIONS {
            match self.plane_at(share, self.margin, touching) {
                Some(plane) if plane.holds_at_start() && plane.holds_at_end() => return Some(plane),
                Some(plane) if plane.holds_at_start() => low = share,
                _ => high = share,
            }
            share = low.midpoint(high);
        }
        None
    }

    fn plane_at(&self, share: f64, range: f64, touching: &mut Touching) -> Option<Plane> {
        let touch = if self.is_scenery { Convex::rest_on } else { Convex::touch };
        let found = match share {
            0.0 => touch(self.own, self.other, range, touching),
            _ => touch(&self.own.moved(self.travel * share), self.other, range, touching),
        };
        found.then(|| {
            let normal = self.other.flush(-self.own.pose.vector(touching.local_n1));
            let gap = touching.points.iter().fold(f64::INFINITY, |least, point| least.min(point.dist));
            Plane { share, normal, gap, closing: -self.travel.dot(normal) }
        })
    }
}
