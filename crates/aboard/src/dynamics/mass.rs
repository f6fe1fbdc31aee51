//! Mass and inertia. Nothing here needs more than a square root, so every platform gets the same bits.

use std::f64::consts::PI;
use std::ops::{Add, Mul};

use glam::{DMat3, DVec3};
use parry3d_f64::transformation::try_convex_hull;

use crate::space::collision::Primitive;

/// Metres of thickness that a mesh weighs as.
pub(super) const SHELL: f64 = 0.05;

/// How mass, or volume, is spread in space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mass {
    pub amount: f64,
    pub centre: DVec3,
    /// The sum of `m r rᵀ` about the centre.
    pub spread: DMat3,
}

fn square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Mass {
    pub const NONE: Self = Self { amount: 0.0, centre: DVec3::ZERO, spread: DMat3::ZERO };

    /// A lump whose radius of gyration is `radius` about every axis.
    pub fn lump(amount: f64, centre: DVec3, radius: f64) -> Self {
        Self { amount, centre, spread: DMat3::IDENTITY * (amount * radius * radius / 2.0) }
    }

    pub fn volume_of(primitive: &Primitive) -> Self {
        match primitive {
            Primitive::Triangle([a, b, c]) => Self::simplex(SHELL * (b - a).cross(c - a).length() / 2.0, &[*a, *b, *c]),
            &Primitive::Cuboid { centre, axes, half } => {
                let amount = 8.0 * half.element_product();
                let spread = axes * DMat3::from_diagonal(half * half * (amount / 3.0)) * axes.transpose();
                Self { amount, centre, spread }
            }
            &Primitive::Cylinder { centre, axis, half_height, radius } => {
                Self::cylinder(centre, axis, half_height, radius)
            }
            &Primitive::Round { start, axis, radius } => {
                let (centre, half, along) = (start + axis / 2.0, axis.length() / 2.0, axis.normalize_or_zero());
                let amount = 4.0 / 3.0 * PI * radius * radius * radius;
                // The two caps are a ball cut in two and drawn apart.
                let apart = square(along) * (half * half + 0.75 * half * radius);
                let spread = (DMat3::IDENTITY * (radius * radius / 5.0) + apart) * amount;
                Self { amount, centre, spread } + Self::cylinder(centre, along, half, radius)
            }
            Primitive::Hull { pose, hull } => {
                let (points, triangles) = try_convex_hull(hull.points()).unwrap_or_default();
                let tetrahedra = triangles.iter().map(|corners| {
                    let [a, b, c, d] =
                        [corners[0], corners[1], corners[2], 0].map(|at| pose.point(points[at as usize]));
                    Self::simplex((a - d).cross(b - d).dot(c - d).abs() / 6.0, &[a, b, c, d])
                });
                tetrahedra.fold(Self::NONE, Self::add)
            }
        }
    }

    fn cylinder(centre: DVec3, axis: DVec3, half_height: f64, radius: f64) -> Self {
        let (amount, across) = (2.0 * PI * radius * radius * half_height, radius * radius / 4.0);
        let spread = DMat3::IDENTITY * across + square(axis) * (half_height * half_height / 3.0 - across);
        Self { amount, centre, spread: spread * amount }
    }

    /// A triangle or a tetrahedron.
    pub fn simplex(amount: f64, corners: &[DVec3]) -> Self {
        let count = corners.len() as f64;
        let centre = corners.iter().sum::<DVec3>() / count;
        let spread: DMat3 = corners.iter().map(|&corner| square(corner - centre)).sum();
        Self { amount, centre, spread: spread * (amount / (count * (count + 1.0))) }
    }

    /// The inertia tensor about the centre. A sliver gets a little about its length, so that it can be inverted.
    pub fn inertia(&self) -> DMat3 {
        let trace = self.spread.x_axis.x + self.spread.y_axis.y + self.spread.z_axis.z;
        DMat3::IDENTITY * (trace * (1.0 + 1e-12)) - self.spread
    }

    /// The mass that a push along the unit vector `direction` at `point` meets.
    pub fn felt_at(&self, point: DVec3, direction: DVec3) -> f64 {
        let lever = (point - self.centre).cross(direction);
        1.0 / (1.0 / self.amount + lever.dot(self.inertia().inverse() * lever))
    }
}

impl Add for Mass {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.amount == 0.0 {
            return other;
        }
        if self.amount + other.amount == 0.0 {
            return Self::NONE;
        }
        let (amount, apart) = (self.amount + other.amount, other.centre - self.centre);
        let share = other.amount / amount;
        let spread = self.spread + other.spread + square(apart) * (self.amount * share);
        Self { amount, centre: self.centre + apart * share, spread }
    }
}

impl Mul<f64> for Mass {
    type Output = Self;

    fn mul(self, density: f64) -> Self {
        Self { amount: self.amount * density, spread: self.spread * density, ..self }
    }
}
