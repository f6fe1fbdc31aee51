//! Rasterises pieces into columns of the heights that a walker's feet cannot be at.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3, IVec2, Vec3Swizzles};
use parry3d_f64::transformation::try_convex_hull;

use super::WIDTH;
use super::cover::{self, Cover, NONE, Triangle};
use super::pieces::{Material, Piece};
use crate::navigation::gauge::Sizes;
use crate::space::collision::{Aabb, Bounds, Primitive};

/// Of a cylinder that is not upright.
const FACETS: u32 = 24;
const UPRIGHT: f64 = 1.0 - 1e-12;
/// Metres: how thick a one-way solid is taken to be, and how far water reaches into its bed.
const FILM: f32 = 0.05;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub cover: Cover,
    pub has_blocks: bool,
    pub depth: Depth,
    /// The next one up.
    above: u32,
}

/// Of the water on an interval.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    Dry,
    Waded,
    /// The interval goes up to the water's surface.
    Swum,
}

pub(super) struct Heightfield {
    sizes: Sizes,
    /// The middle of the first cell.
    origin: DVec2,
    /// For each cell, row by row.
    lowest: Vec<u32>,
    intervals: Vec<Interval>,
    /// Where a convex piece of many faces is put together, so that it is not hollow.
    spare: Vec<Option<Cover>>,
}

impl Heightfield {
    pub fn new(sizes: Sizes, origin: DVec2) -> Self {
        let cells = (WIDTH * WIDTH) as usize;
        Self { sizes, origin, lowest: vec![END; cells], intervals: Vec::with_capacity(cells), spare: Vec::new() }
    }

    /// From the lowest up.
    #[inline]
    pub fn column(&self, cell: usize) -> impl Iterator<Item = &Interval> {
        let at = |place: u32| self.intervals.get(place as usize);
        std::iter::successors(at(self.lowest[cell]), move |interval| at(interval.above))
    }

    pub fn add(&mut self, &Piece { ref shape, material }: &Piece) {
        let (sizes, bounds) = (self.sizes, shape.bounds());
        let (base, top) = (bounds.mins.y, bounds.maxs.y);
        match *shape {
            Primitive::Triangle(corners) => {
                let triangle = Triangle::new(&sizes, corners);
                self.fill(&bounds, material, |line| triangle.cover(&sizes, line));
            }
            Primitive::Cuboid { centre, axes, half } => match (0..3).find(|&axis| axes.col(axis).y.abs() > UPRIGHT) {
                Some(upright) => {
                    let [first, second] = [1, 2].map(|turn| (upright + turn) % 3);
                    let (across, half) =
                        ([axes.col(first).xz(), axes.col(second).xz()], DVec2::new(half[first], half[second]));
                    self.fill(&bounds, material, |line| {
                        let own = DVec2::from(across.map(|axis| axis.dot(line - centre.xz())));
                        cover::of_prism(&sizes, (own.abs() - half).max(DVec2::ZERO).length_squared(), base, top)
                    });
                }
                None => self.fill_convex(&bounds, material, &faces_of_box(centre, axes, half)),
            },
            Primitive::Round { start, axis, radius } => {
                for centre in [start, start + axis] {
                    self.fill(&bounds, material, |line| cover::of_ball(&sizes, centre, radius, line));
                }
                if let Some(unit) = axis.try_normalize() {
                    let (centre, half_height) = (start + axis / 2.0, axis.length() / 2.0);
                    self.add(&Piece {
                        shape: Primitive::Cylinder { centre, axis: unit, half_height, radius },
                        material,
                    });
                }
            }
            Primitive::Cylinder { centre, axis, radius, .. } if axis.y.abs() > UPRIGHT => {
                let apart = |line: DVec2| (line.distance(centre.xz()) - radius).max(0.0);
                self.fill(&bounds, material, |line| cover::of_prism(&sizes, apart(line) * apart(line), base, top));
            }
            Primitive::Cylinder { centre, axis, half_height, radius } => {
                self.fill_convex(&bounds, material, &faces_of_cylinder(centre, axis * half_height, radius));
            }
            Primitive::Hull { pose, ref hull } => {
                // One that stands for a round shape has only points.
                let made = hull.triangles().is_empty().then(|| try_convex_hull(hull.points()).unwrap_or_default());
                let (points, faces) =
                    made.as_ref().map_or((hull.points(), hull.triangles()), |it| (&it.0[..], &it.1[..]));
                let faces = Vec::from_iter(faces.iter().map(|face| face.map(|at| pose.point(points[at as usize]))));
                self.fill_convex(&bounds, material, &faces);
            }
        }
    }

    /// The cells within a walker's radius of a box, each with its middle.
    fn cells_near(&self, bounds: &Aabb) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        let (Sizes { cell, radius, .. }, origin) = (self.sizes, self.origin);
        let index = |point: DVec2| ((point - origin) / cell + 1.0).as_ivec2().clamp(IVec2::ZERO, IVec2::splat(WIDTH));
        let (start, end) = (index(bounds.mins.xz() - radius), index(bounds.maxs.xz() + radius));
        let cells = (start.y..end.y).flat_map(move |z| (start.x..end.x).map(move |x| IVec2::new(x, z)));
        cells.map(move |at| ((at.y * WIDTH + at.x) as usize, origin + at.as_dvec2() * cell))
    }

    fn fill(&mut self, bounds: &Aabb, material: Material, cover_at: impl Fn(DVec2) -> Option<Cover>) {
        self.cells_near(bounds).for_each(|(cell, line)| {
            if let Some(cover) = cover_at(line) {
                self.put(cell, cover, material);
            }
        });
    }

    fn fill_convex(&mut self, bounds: &Aabb, material: Material, faces: &[[DVec3; 3]]) {
        self.spare.resize(self.lowest.len(), None);
        for &corners in faces {
            let triangle = Triangle::new(&self.sizes, corners);
            self.cells_near(&Aabb::from_points(corners)).for_each(|(cell, line)| {
                if let Some(cover) = triangle.cover(&self.sizes, line) {
                    self.spare[cell] = Some(self.spare[cell].map_or(cover, |known| known.merged(cover)));
                }
            });
        }
        for (cell, _) in self.cells_near(&bounds.padded(self.sizes.cell)) {
            if let Some(cover) = self.spare[cell].take() {
                self.put(cell, cover, material);
            }
        }
    }

    #[inline(always)]
    fn put(&mut self, cell: usize, cover: Cover, material: Material) {
        let lowered = Cover { base: cover.base - self.sizes.height as f32, ..cover };
        let cover = match material {
            Material::Ground | Material::Blocks => lowered,
            Material::OneWay => Cover { base: cover.top - FILM, ..cover },
            Material::Obstacle => Cover { tread: NONE, floor: NONE, firm_floor: NONE, ..lowered },
            Material::Liquid => return self.flood(cell, cover, true),
            Material::Water => return self.flood(cell, cover, self.sizes.swims),
        };
        self.insert(cell, Interval { cover, has_blocks: material == Material::Blocks, depth: Depth::Dry, above: END });
    }

    /// Water that is too deep to wade is ground at its surface for a swimmer, and else a hole.
    fn flood(&mut self, cell: usize, Cover { base, floor: surface, .. }: Cover, is_swum: bool) {
        let (afloat, mut place, mut bed) = (surface - self.sizes.draught as f32, self.lowest[cell] as usize, None);
        while self.intervals.get(place).is_some_and(|interval| interval.cover.base < afloat) {
            bed = Some(place);
            place = self.intervals[place].above as usize;
        }
        match bed.map(|bed| &mut self.intervals[bed]) {
            _ if surface == NONE => {}
            Some(bed) if bed.cover.floor >= surface => {}
            Some(bed) if bed.cover.floor >= afloat && bed.depth != Depth::Swum => bed.depth = Depth::Waded,
            _ => {
                let tread = if is_swum { surface } else { NONE };
                let cover = Cover { base: base - FILM, top: surface, tread, floor: surface, firm_floor: tread };
                self.insert(cell, Interval { cover, has_blocks: false, depth: Depth::Swum, above: END });
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, cell: usize, new: Interval) {
        // Most columns have one interval, which most pieces only add to.
        if let Some(only) = self.intervals.get_mut(self.lowest[cell] as usize)
            && (only.above, only.depth, new.depth) == (END, Depth::Dry, Depth::Dry)
            && only.cover.base <= new.cover.top
            && new.cover.base <= only.cover.top
        {
            only.cover = only.cover.merged(new.cover);
            only.has_blocks |= new.has_blocks;
        } else {
            self.insert_among_others(cell, new);
        }
    }

    fn insert_among_others(&mut self, cell: usize, mut new: Interval) {
        let (mut below, mut reused) = (None, None);
        new.above = self.lowest[cell];
        while let Some(&old) = self.intervals.get(new.above as usize).filter(|old| old.cover.base <= new.cover.top) {
            if old.cover.top < new.cover.base {
                below = Some(new.above);
            } else {
                // Water under a pier does not wet the pier.
                new.depth = if old.cover.floor > new.cover.floor { old.depth } else { new.depth };
                new.cover = new.cover.merged(old.cover);
                new.has_blocks |= old.has_blocks;
                reused = Some(new.above);
            }
            new.above = old.above;
        }
        let place = reused.unwrap_or(self.intervals.len() as u32);
        match reused {
            Some(place) => self.intervals[place as usize] = new,
            None => self.intervals.push(new),
        }
        match below {
            Some(below) => self.intervals[below as usize].above = place,
            None => self.lowest[cell] = place,
        }
    }
}

fn faces_of_box(centre: DVec3, axes: DMat3, half: DVec3) -> Vec<[DVec3; 3]> {
    let edges = [0, 1, 2].map(|axis| axes.col(axis) * half[axis]);
    let sides = (0..3).flat_map(|axis| [1.0, -1.0].map(|sign| (centre + edges[axis] * sign, axis)));
    let halves = sides.flat_map(|(middle, axis)| {
        let (one, other) = (edges[(axis + 1) % 3], edges[(axis + 2) % 3]);
        [one - other, other - one].map(|corner| [middle + one + other, middle - one - other, middle + corner])
    });
    halves.collect()
}

fn faces_of_cylinder(centre: DVec3, half_axis: DVec3, radius: f64) -> Vec<[DVec3; 3]> {
    let (one, other) = half_axis.normalize().any_orthonormal_pair();
    let spoke = |facet: u32| {
        let (sin, cos) = libm::sincos(TAU * f64::from(facet) / f64::from(FACETS));
        (one * cos + other * sin) * radius
    };
    let (top, bottom) = (centre + half_axis, centre - half_axis);
    let facets = (0..FACETS).map(|facet| (spoke(facet), spoke(facet + 1))).flat_map(|(from, to)| {
        let caps = [top, bottom].map(|end| [end, end + from, end + to]);
        [caps[0], caps[1], [top + from, top + to, bottom + to], [top + from, bottom + from, bottom + to]]
    });
    facets.collect()
}
