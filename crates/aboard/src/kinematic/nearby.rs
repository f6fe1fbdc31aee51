//! The parts of its own frame that a mover keeps from tick to tick. It is a cache: it hands out a superset of the parts
//! in reach, in order of id.

use std::ops::ControlFlow;

use glam::DVec3;
use wide::i16x8;

use crate::space::collision::{Aabb, Bounds, Geometry, Part, Primitive, RoundedBox, Slab, Solids};
use crate::space::id::Id;
use crate::{FrameId, Layers, SolidId};

/// Metres gathered beyond the need, all round and ahead. More means rarer searches, but a longer list to sift.
const SLACK: f64 = 0.15;
const AHEAD: f64 = 1.0;
/// Metres more along up, where a step or a snap looks and there is seldom more to find.
const RISE: f64 = 0.4;
/// Enough for ground of 1 m cells, so that a walker's list seldom grows after its first tick.
const USUAL_TRIANGLES: usize = 24;
const LANES: usize = 8;
/// Steps across the gathered region, at most; and in a mover's radius, at most. Three squares of the second fit in 16 bits.
const MOST_STEPS: f64 = 16_000.0;
const RADIUS_STEPS: i16 = 104;

/// The bounds of eight parts, in steps from the gathered region's corner. Each side is rounded to the nearest.
#[derive(Clone, Copy)]
struct Group {
    mins: [i16x8; 3],
    maxs: [i16x8; 3],
}

impl Group {
    const EMPTY: Self = Self { mins: [i16x8::splat(i16::MAX); 3], maxs: [i16x8::splat(0); 3] };

    /// A bit for each part that may be within `radius` steps of `core`.
    #[inline(always)]
    fn near(&self, core: &Self, radius: i16) -> u32 {
        let gap = |axis: usize| {
            (self.mins[axis] - core.maxs[axis]).max(core.mins[axis] - self.maxs[axis]).max(i16x8::splat(0))
        };
        let square = |gap: i16x8| gap.min(i16x8::splat(RADIUS_STEPS)) * gap.min(i16x8::splat(RADIUS_STEPS));
        let (x, y, z) = (gap(0), gap(1), gap(2));
        let is_beside = x.max(y).max(z).simd_gt(i16x8::splat(radius));
        let is_off_a_corner = (square(x) + square(y) + square(z)).simd_gt(i16x8::splat(radius.saturating_mul(radius)));
        !(is_beside | is_off_a_corner).to_bitmask()
    }
}

/// A part with all that a mover needs to know of it.
#[derive(Clone, Copy)]
struct Entry {
    /// If it is a triangle. Looking those up would miss the processor's cache twice over. A grid has one entry, since it finds
    /// cells as fast as a list would.
    corners: [DVec3; 3],
    solid: SolidId,
    layers: Layers,
    is_a_triangle: bool,
    is_one_way: bool,
}

pub(crate) struct Nearby {
    source: (FrameId, u64),
    region: Aabb,
    steps_a_metre: f64,
    groups: Vec<Group>,
    entries: Vec<Entry>,
    /// A bit for each of the first entries that were visited last, and so will be again.
    visited: u64,
}

impl Default for Nearby {
    fn default() -> Self {
        Self {
            source: (FrameId::WORLD, 0),
            region: Aabb::new_invalid(),
            steps_a_metre: 0.0,
            groups: Vec::new(),
            entries: Vec::new(),
            visited: 0,
        }
    }
}

/// Asks the processor to fetch what is about to be read.
#[inline(always)]
fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "there is no safe prefetch, and it takes a sixth off a crowd's tick on terrain")]
    // SAFETY: every x86-64 has SSE, and a prefetch reads nothing that the program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(_value).cast());
    }
}

impl Nearby {
    pub fn forget(&mut self) {
        self.region = Aabb::new_invalid();
    }

    /// For while the mover before it is stepped. A crowd's lists do not fit in the processor's cache.
    #[inline]
    pub fn prefetch(&self) {
        for group in self.groups.iter().take(64 / LANES) {
            prefetch(&group.mins[0]);
            prefetch(&group.maxs[2]);
        }
        let mut left = self.visited;
        while let Some(entry) = self.entries.get(left.trailing_zeros() as usize).filter(|_| left != 0) {
            prefetch(&entry.corners[0]);
            prefetch(&entry.is_one_way);
            left &= left - 1;
        }
    }

    /// Makes sure that it has the parts of `frame` in `region`, for a mover that is going along `heading`. `parts` is spare room.
    #[inline]
    pub fn prepare(
        &mut self,
        solids: &Solids,
        frame: FrameId,
        region: &RoundedBox,
        (heading, up): (DVec3, DVec3),
        parts: &mut Vec<(SolidId, Part)>,
    ) {
        let own = solids.of(frame);
        let source = (frame, own.map_or(0, |own| own.revision));
        let (old_frame, old_revision) = std::mem::replace(&mut self.source, source);
        let current = (old_frame, old_revision) == source
            || (old_frame == frame && own.is_some_and(|own| own.is_unchanged_since(old_revision, &self.region)));
        if !current || !self.region.encloses(&region.bounds) {
            let room = region.bounds.padded(SLACK).swept(up * RISE).swept(up * -RISE);
            self.region = room.swept(heading.normalize_or_zero() * AHEAD);
            self.steps_a_metre =
                (MOST_STEPS / self.region.extents().max_element()).min(f64::from(RADIUS_STEPS - 4) / region.radius);
            self.search(solids, parts);
        }
    }

    /// Visits the parts in `mask` that may touch a region that it was prepared for, in order, each with whether it is one-way.
    /// `slabs` is spare room.
    #[inline(always)]
    pub fn visit(
        &mut self,
        solids: &Solids,
        (region, mask): (&RoundedBox, Layers),
        slabs: &mut Vec<Slab>,
        mut visit: impl FnMut(SolidId, bool, &Primitive) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let core = region.core();
        let core =
            Group { mins: self.steps(core.mins).map(i16x8::splat), maxs: self.steps(core.maxs).map(i16x8::splat) };
        // Each of three gaps may be a step too wide.
        let radius = ((region.radius * self.steps_a_metre) as i16).saturating_add(3);
        for (first, groups) in (0..).step_by(64).zip(self.groups.chunks(64 / LANES)) {
            let mut near = groups
                .iter()
                .rev()
                .fold(0_u64, |near, group| near << LANES | u64::from(group.near(&core, radius) as u8));
            if first == 0 {
                self.visited = near;
            }
            while let Some(entry) = self.entries.get(first + near.trailing_zeros() as usize).filter(|_| near != 0) {
                near &= near - 1;
                if !entry.layers.meets(mask) {
                    continue;
                }
                if entry.is_a_triangle {
                    visit(entry.solid, entry.is_one_way, &Primitive::Triangle(entry.corners))?;
                } else if let Some(node) = solids.nodes.get(entry.solid) {
                    match &node.geometry {
                        Geometry::Convex(shape) => visit(entry.solid, entry.is_one_way, shape)?,
                        _ => node
                            .slabs_in(&region.bounds, slabs)
                            .try_for_each(|slab| visit(entry.solid, entry.is_one_way, &slab))?,
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// It never decreases as the point moves on, so bounds that overlap still do in steps.
    #[inline(always)]
    fn steps(&self, point: DVec3) -> [i16; 3] {
        let steps = ((point - self.region.mins) * self.steps_a_metre).max(DVec3::ZERO).min(DVec3::splat(MOST_STEPS));
        // Adding 2^52 rounds to a whole number in the low bits, with none of the checks that a cast makes.
        (steps + (1_u64 << 52) as f64).to_array().map(|step| step.to_bits() as i16)
    }

    #[inline(never)]
    fn search(&mut self, solids: &Solids, parts: &mut Vec<(SolidId, Part)>) {
        let region = self.region;
        parts.clear();
        for solid in solids.of(self.source.0).into_iter().flat_map(|own| own.near(|bounds| bounds.overlaps(&region))) {
            match &solids.nodes[solid].geometry {
                Geometry::Mesh { mesh, to_own, .. } => {
                    mesh.tree().visit(&region.mapped(to_own), |part| parts.push((solid, [part as i32, 0, 0])));
                    self.entries.reserve(USUAL_TRIANGLES.saturating_sub(self.entries.len()));
                }
                _ => parts.push((solid, [0; 3])),
            }
        }
        parts.sort_unstable_by_key(|&(solid, part)| u64::from(solid.index()) << 32 | u64::from(part[0] as u32));
        self.groups.clear();
        self.entries.clear();
        self.groups.reserve_exact(self.entries.capacity().div_ceil(LANES));
        for &(solid, part) in parts.iter() {
            let node = &solids.nodes[solid];
            let shape = node.primitive(part);
            let bounds = if let Geometry::Cells { .. } = node.geometry { region } else { shape.bounds() };
            if bounds.overlaps(&region) {
                let corners = if let Primitive::Triangle(corners) = shape { Some(corners) } else { None };
                let (layers, is_one_way) = (node.solid.blocking_layers(), node.solid.one_way);
                self.add(
                    Entry {
                        corners: corners.unwrap_or_default(),
                        solid,
                        layers,
                        is_a_triangle: corners.is_some(),
                        is_one_way,
                    },
                    &bounds,
                );
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, entry: Entry, bounds: &Aabb) {
        let (group, lane) = (self.entries.len() / LANES, self.entries.len() % LANES);
        if lane == 0 {
            self.groups.push(Group::EMPTY);
        }
        let (mins, maxs) = (self.steps(bounds.mins), self.steps(bounds.maxs));
        for axis in 0..3 {
            self.groups[group].mins[axis].as_mut_array()[lane] = mins[axis];
            self.groups[group].maxs[axis].as_mut_array()[lane] = maxs[axis];
        }
        self.entries.push(entry);
    }
}
