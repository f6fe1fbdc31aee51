//! The parts of its own frame that a mover keeps from tick to tick. It is a cache: it hands out a superset of the parts
//! in reach, in order of id.

use glam::DVec3;

use crate::FrameId;
use crate::SolidId;
use crate::space::collision::{Aabb, Bounds, Geometry, Part, Primitive, Slab, SolidNode, Solids};
use crate::space::id::Id;

/// Metres gathered beyond the need, all round and ahead. More means rarer searches, but a longer list to sift.
const SLACK: f64 = 0.2;
const AHEAD: f64 = 1.0;
/// Metres more along up, where a step or a snap looks and there is seldom more to find.
const RISE: f64 = 0.4;
/// Enough for ground of 1 m cells, so that a walker's list seldom grows after its first tick.
const USUAL_ENTRIES: usize = 24;

/// Bounds in 127ths of the gathered region, rounded outward: a byte for each low side, and one for each high side
/// counted from the far end. One subtraction then compares all six.
#[derive(Clone, Copy)]
struct Coarse(u64);

impl Coarse {
    const STEPS: u8 = 127;
    const GUARDS: u64 = u64::from_le_bytes([128; 8]);

    #[inline]
    fn pack(first: [u8; 3], second: [u8; 3]) -> Self {
        let ([a, b, c], [d, e, f]) = (first, second.map(|step| Self::STEPS - step));
        Self(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]))
    }

    /// `wanted` is packed with its high sides first.
    #[inline]
    fn overlaps(self, wanted: Self) -> bool {
        ((wanted.0 | Self::GUARDS) - self.0) & Self::GUARDS == Self::GUARDS
    }
}

#[derive(Clone, Copy)]
struct Entry {
    bounds: Coarse,
    /// The solid's index. A grid has one entry, since it finds cells as fast as a list would.
    solid: u32,
    triangle: u32,
}

pub(crate) struct Nearby {
    source: (FrameId, u64),
    region: Aabb,
    steps_a_metre: DVec3,
    entries: Vec<Entry>,
}

impl Default for Nearby {
    fn default() -> Self {
        Self {
            source: (FrameId::WORLD, 0),
            region: Aabb::new_invalid(),
            steps_a_metre: DVec3::ZERO,
            entries: Vec::new(),
        }
    }
}

impl Nearby {
    pub fn forget(&mut self) {
        self.region = Aabb::new_invalid();
    }

    /// Makes sure that it has the parts of `frame` in `region`, for a mover that is going along `heading`.
    #[inline]
    pub fn prepare(&mut self, solids: &Solids, frame: FrameId, region: &Aabb, heading: DVec3, up: DVec3) {
        let own = solids.of(frame);
        let source = (frame, own.map_or(0, |own| own.revision));
        let (old_frame, old_revision) = std::mem::replace(&mut self.source, source);
        let current = (old_frame, old_revision) == source
            || (old_frame == frame && own.is_some_and(|own| own.is_unchanged_since(old_revision, &self.region)));
        if !current || !self.region.encloses(region) {
            let room = region.padded(SLACK).swept(up * RISE).swept(up * -RISE);
            self.search(solids, room.swept(heading.normalize_or_zero() * AHEAD));
        }
    }

    /// Visits the parts that may touch a region that it was prepared for, in order. `slabs` is spare room.
    #[inline]
    pub fn visit(
        &self,
        solids: &Solids,
        region: &Aabb,
        slabs: &mut Vec<Slab>,
        mut visit: impl FnMut(SolidId, &SolidNode, Primitive),
    ) {
        let wanted = Coarse::pack(self.steps(region.maxs), self.steps(region.mins));
        for entry in self.entries.iter().filter(|entry| entry.bounds.overlaps(wanted)) {
            let Some((id, node)) = solids.nodes.at_index(entry.solid) else { continue };
            if let Geometry::Cells { .. } = node.geometry {
                node.slabs_in(region, slabs, |slab| visit(id, node, slab));
            } else {
                visit(id, node, node.primitive([entry.triangle as i32, 0, 0]));
            }
        }
    }

    /// It never decreases as the point moves on, so bounds that overlap still do in steps.
    #[inline]
    fn steps(&self, point: DVec3) -> [u8; 3] {
        ((point - self.region.mins) * self.steps_a_metre).to_array().map(|step| (step as u8).min(Coarse::STEPS))
    }

    #[inline(never)]
    fn search(&mut self, solids: &Solids, region: Aabb) {
        (self.region, self.steps_a_metre) = (region, f64::from(Coarse::STEPS) / region.extents());
        self.entries.clear();
        self.entries.reserve_exact(USUAL_ENTRIES);
        for solid in solids.of(self.source.0).into_iter().flat_map(|own| own.near(|bounds| bounds.overlaps(&region))) {
            let node = &solids.nodes[solid];
            let mut list = |part: Part, bounds: Aabb| {
                let bounds = Coarse::pack(self.steps(bounds.mins), self.steps(bounds.maxs));
                self.entries.push(Entry { bounds, solid: solid.index(), triangle: part[0] as u32 });
            };
            match node.geometry {
                Geometry::Cells { .. } => list([0; 3], region),
                _ => node.parts_in(&region, |part| list(part, node.primitive(part).bounds())),
            }
        }
        self.entries.sort_unstable_by_key(|entry| u64::from(entry.solid) << 32 | u64::from(entry.triangle));
    }
}
