//! Floating on waves. No plane stands for their surface, so a hull is cut into lumps once, and each is wetted by its own depth.

use aboard_math::Pose;
use glam::{DMat3, DVec3, UVec3};

use super::hull::Displacer;
use super::tetrahedra::{Moments, Tetrahedron, outer};
use super::{DENSITY, Load};
use crate::space::collision::{Aabb, Bounds, HalfSpace};
use crate::space::frame::Twist;
use crate::space::zone::Sea;

/// About this many cells, and along each axis between these. With fewer than four across, a hull would roll too easily.
const CELLS: f64 = 120.0;
const LEAST_ACROSS: f64 = 4.0;
const MOST_ACROSS: f64 = 16.0;

struct Lump {
    volume: f64,
    centre: DVec3,
    /// Three times the covariance of its points. Along a unit vector, that is the square of half a box's extent.
    spread: DMat3,
}

pub(super) struct Lumps {
    lumps: Vec<Lump>,
    /// Metres along a cell's longest side.
    pub size: f64,
}

/// What waves do to a hull, in its coordinates.
#[derive(Default)]
pub(super) struct Swell {
    pub load: Load,
    pub volume: f64,
    /// The mean velocity of the water around it.
    pub flow: DVec3,
}

impl Lumps {
    pub fn new<'a>(displacers: impl Iterator<Item = &'a Displacer> + Clone) -> Self {
        let bounds = displacers.clone().fold(Aabb::new_invalid(), |all, it| all.union(&it.bounds));
        let extents = bounds.extents().max(DVec3::splat(1e-6));
        let cube = libm::cbrt(extents.element_product() / CELLS);
        let counts = (extents / cube).round().clamp(DVec3::splat(LEAST_ACROSS), DVec3::splat(MOST_ACROSS));
        let (size, counts) = (extents / counts, counts.as_uvec3());
        let cell_of = |point: DVec3| ((point - bounds.mins) / size).as_uvec3().min(counts - 1);
        let mut cells = vec![Moments::NONE; counts.element_product() as usize];
        for tetrahedron in displacers.flat_map(|displacer| &displacer.tetrahedra) {
            let Aabb { mins, maxs } = Aabb::from_points(tetrahedron.corners);
            for cell in cells_between(cell_of(mins), cell_of(maxs)) {
                let sum = &mut cells[((cell.z * counts.y + cell.y) * counts.x + cell.x) as usize];
                let low = bounds.mins + cell.as_dvec3() * size;
                tetrahedron.inside(&sides(low, low + size), &mut |part: Tetrahedron| sum.add(part.moments()));
            }
        }
        let lump = |cell: Moments| {
            let centre = cell.first / cell.volume;
            Lump {
                volume: cell.volume,
                centre,
                spread: (cell.second * (1.0 / cell.volume) - outer(centre, centre)) * 3.0,
            }
        };
        let filled = cells.into_iter().filter(|cell| cell.volume > 1e-9 * size.element_product());
        Self { lumps: filled.map(lump).collect(), size: size.max_element() }
    }

    /// `surface` is the sea's pose in the hull. `is_open` says whether that water may be at a point. The torque is about `centre`.
    pub fn press(
        &self,
        (sea, surface): (&Sea, Pose),
        is_open: impl Fn(DVec3) -> bool,
        (slip, gravity, drag): (Twist, DVec3, DMat3),
        centre: DVec3,
    ) -> Swell {
        let axes = DMat3::from_quat(surface.rotation);
        let (mut swell, up) = (Swell::default(), axes.y_axis);
        for lump in &self.lumps {
            let sample = sea.sample(axes.mul_transpose_vec3(lump.centre - surface.position));
            let half = up.dot(lump.spread * up).max(1e-12).sqrt();
            let wet = (0.5 + sample.depth / (2.0 * half)).min(1.0);
            let middle = lump.centre - up * (half * (1.0 - wet));
            if wet > 0.0 && is_open(middle) {
                let (volume, flow) = (lump.volume * wet, axes * sample.velocity);
                swell.load.add_at((-gravity - drag * (slip.at(middle) - flow)) * (DENSITY * volume), middle - centre);
                swell.volume += volume;
                swell.flow += flow * volume;
            }
        }
        swell.flow /= swell.volume.max(f64::MIN_POSITIVE);
        swell
    }
}

fn cells_between(low: UVec3, high: UVec3) -> impl Iterator<Item = UVec3> {
    (low.z..=high.z)
        .flat_map(move |z| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| UVec3::new(x, y, z))))
}

fn sides(low: DVec3, high: DVec3) -> [HalfSpace; 6] {
    std::array::from_fn(|side| {
        let axis = DVec3::AXES[side / 2];
        let (normal, corner) = if side % 2 == 0 { (axis, high) } else { (-axis, low) };
        HalfSpace { normal, offset: normal.dot(corner) }
    })
}
