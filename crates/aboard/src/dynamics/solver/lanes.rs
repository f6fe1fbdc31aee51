//! A vector for each of a manifold's four points, laid out so that all four are worked on at once.

use glam::{DVec3, DVec4};

#[derive(Clone, Copy, Default)]
pub(super) struct Lanes {
    x: DVec4,
    y: DVec4,
    z: DVec4,
}

impl Lanes {
    #[inline]
    pub fn set(&mut self, lane: usize, vector: DVec3) {
        self.x[lane] = vector.x;
        self.y[lane] = vector.y;
        self.z[lane] = vector.z;
    }

    #[inline]
    pub fn get(&self, lane: usize) -> DVec3 {
        DVec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    #[inline]
    pub fn dot(&self, vector: DVec3) -> DVec4 {
        self.x * vector.x + self.y * vector.y + self.z * vector.z
    }

    #[inline]
    pub fn weighted_sum(&self, weights: DVec4) -> DVec3 {
        DVec3::new(self.x.dot(weights), self.y.dot(weights), self.z.dot(weights))
    }

    #[inline]
    pub fn cross(&self, vector: DVec3) -> Self {
        Self {
            x: self.y * vector.z - self.z * vector.y,
            y: self.z * vector.x - self.x * vector.z,
            z: self.x * vector.y - self.y * vector.x,
        }
    }

    pub fn distances_from(&self, point: DVec3) -> DVec4 {
        let (x, y, z) = (self.x - point.x, self.y - point.y, self.z - point.z);
        (x * x + y * y + z * z).map(f64::sqrt)
    }
}
