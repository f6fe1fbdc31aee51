//! The heights that one shape takes up within a walker's radius of a vertical line.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::navigation::gauge::Sizes;

/// Any of its heights is `NONE` where there is no such thing.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    pub base: f32,
    pub top: f32,
    /// The highest that is gentle enough to stand on.
    pub tread: f32,
    /// The highest on the line itself, and the highest there that can be stood on.
    pub floor: f32,
    pub firm_floor: f32,
}

pub(super) const NONE: f32 = f32::MIN;

impl Cover {
    #[inline]
    fn new(base: f64, top: f64, floor: Option<f64>, is_gentle: bool) -> Self {
        let (top, floor) = (top as f32, floor.map_or(NONE, |floor| floor as f32));
        let (tread, firm_floor) = if is_gentle { (top, floor) } else { (NONE, NONE) };
        Self { base: base as f32, top, tread, floor, firm_floor }
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        let higher = |a: f32, b: f32| if a > b { a } else { b };
        Self {
            base: -higher(-self.base, -other.base),
            top: higher(self.top, other.top),
            tread: higher(self.tread, other.tread),
            floor: higher(self.floor, other.floor),
            firm_floor: higher(self.firm_floor, other.firm_floor),
        }
    }
}

/// Metres from the line within which ground counts as a floor, which closes the cracks between planks.
#[inline]
fn sole(sizes: &Sizes) -> f64 {
    sizes.cell / 2.0
}

/// An upright box or cylinder, whose side is the root of `apart` metres from the line.
#[inline]
pub(super) fn of_prism(sizes: &Sizes, apart: f64, base: f64, top: f64) -> Option<Cover> {
    let floor = (apart <= sole(sizes) * sole(sizes)).then_some(top);
    (apart < sizes.radius * sizes.radius).then(|| Cover::new(base, top, floor, true))
}

pub(super) fn of_ball(sizes: &Sizes, centre: DVec3, radius: f64, line: DVec2) -> Option<Cover> {
    let half_at = |apart: f64| (apart < radius).then(|| (radius * radius - apart * apart).sqrt());
    let apart = line.distance(centre.xz());
    let (half, own) = (half_at((apart - sizes.radius).max(0.0))?, half_at(apart));
    let gentle = own.filter(|own| own / radius >= sizes.slope_cos);
    Some(Cover::new(
        centre.y - half,
        centre.y + gentle.unwrap_or(half),
        own.map(|own| centre.y + own),
        gentle.is_some(),
    ))
}

pub(super) struct Triangle {
    corners: [DVec3; 3],
    /// Seen from above. None if it is seen edge on.
    face: Option<Face>,
    is_gentle: bool,
}

struct Face {
    inward: [DVec2; 3],
    /// Metres up for each along X and Z.
    slope: DVec2,
    /// To the highest point of a disc of the walker's radius.
    uphill: DVec2,
}

impl Triangle {
    pub fn new(sizes: &Sizes, corners @ [a, b, c]: [DVec3; 3]) -> Self {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let face = (normal.y.abs() > 1e-4).then(|| {
            let inward = [b - a, c - b, a - c].map(|edge| edge.xz().perp().normalize_or_zero() * -normal.y.signum());
            let slope = -normal.xz() / normal.y;
            Face { inward, slope, uphill: slope.normalize_or_zero() * sizes.radius }
        });
        Self { corners, face, is_gentle: normal.y.abs() >= sizes.slope_cos.max(1e-3) }
    }

    #[inline]
    pub fn cover(&self, sizes: &Sizes, line: DVec2) -> Option<Cover> {
        let (mut base, mut top, mut plane, mut depth) = (f64::MAX, f64::MIN, 0.0, f64::MIN);
        if let Some(Face { inward, slope, uphill }) = &self.face {
            let depths = [0, 1, 2].map(|edge| inward[edge].dot(line - self.corners[edge].xz()));
            depth = depths[0].min(depths[1]).min(depths[2]);
            if depth <= -sizes.radius {
                return None;
            }
            plane = self.corners[0].y + slope.dot(line - self.corners[0].xz());
            for offset in [*uphill, -*uphill] {
                if (0..3).all(|edge| depths[edge] + inward[edge].dot(offset) >= 0.0) {
                    base = base.min(plane + slope.dot(offset));
                    top = top.max(plane + slope.dot(offset));
                }
            }
        }
        let mut nearest = if depth >= 0.0 { 0.0 } else { f64::MAX };
        for edge in (0..3).filter(|_| depth < sizes.radius) {
            if let Some((apart, [one, other])) = self.chord(edge, line, sizes.radius) {
                base = base.min(one.min(other));
                top = top.max(one.max(other));
                nearest = apart.min(nearest);
            }
        }
        if base > top {
            return None;
        }
        if !self.is_gentle {
            return Some(Cover::new(base, top, (depth >= 0.0).then_some(plane.min(top)), false));
        }
        // A walker stands on a slope under its middle, and not on the highest point under its rim.
        let top = plane.min(top).max(base);
        Some(Cover::new(base, top, (nearest <= sole(sizes) * sole(sizes)).then_some(top), true))
    }

    /// The square of an edge's distance from the line, and its heights where it comes within `radius` of that and leaves again.
    #[inline]
    fn chord(&self, edge: usize, line: DVec2, radius: f64) -> Option<(f64, [f64; 2])> {
        let (from, to) = (self.corners[edge], self.corners[(edge + 1) % 3]);
        let (along, offset) = ((to - from).xz(), line - from.xz());
        let length = along.length_squared().max(1e-18);
        let middle = offset.dot(along) / length;
        let apart = offset.distance_squared(along * middle.clamp(0.0, 1.0));
        (apart < radius * radius).then(|| {
            let half = ((radius * radius - offset.distance_squared(along * middle)).max(0.0) / length).sqrt();
            (apart, [middle - half, middle + half].map(|share| from.y + (to.y - from.y) * share.clamp(0.0, 1.0)))
        })
    }
}
