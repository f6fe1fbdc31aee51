//! The parts of its own frame that a mover keeps from tick to tick. It is a cache: any superset of the parts in reach
//! gives the same bits, since they are tried in order of id.

use glam::Vec3A;

use crate::collision::{Aabb, Bounds, Part, Solids};
use crate::{FrameId, SolidId};

/// Metres gathered beyond the need. More means rarer searches, but a longer list to sift each tick.
const SLACK: f64 = 0.6;

#[derive(Clone, Copy)]
struct Entry {
    /// Bounds relative to the region's corner, where `f32` is exact enough anywhere in the world.
    low: [f32; 3],
    high: [f32; 3],
    solid: SolidId,
    part: Part,
}

pub(crate) struct Nearby {
    source: (FrameId, u64),
    region: Aabb,
    entries: Vec<Entry>,
}

impl Default for Nearby {
    fn default() -> Self {
        Self { source: (FrameId::WORLD, 0), region: Aabb::new_invalid(), entries: Vec::new() }
    }
}

impl Nearby {
    pub fn forget(&mut self) {
        self.region = Aabb::new_invalid();
    }

    /// Visits the parts of `frame` that may touch `region`, in order.
    #[inline]
    pub fn visit(&mut self, solids: &Solids, frame: FrameId, region: &Aabb, mut visit: impl FnMut(SolidId, Part)) {
        let Some(own) = solids.of(frame) else { return };
        if self.source != (frame, own.revision) || !self.region.encloses(region) {
            self.source = (frame, own.revision);
            self.search(solids, region.padded(SLACK));
        }
        let wanted = region.moved(-self.region.mins).padded(1e-3);
        let (low, high) = (wanted.mins.as_vec3a(), wanted.maxs.as_vec3a());
        for entry in &self.entries {
            if (Vec3A::from(entry.low).cmple(high) & low.cmple(entry.high.into())).all() {
                visit(entry.solid, entry.part);
            }
        }
    }

    #[inline(never)]
    fn search(&mut self, solids: &Solids, region: Aabb) {
        self.region = region;
        self.entries.clear();
        for solid in solids.of(self.source.0).into_iter().flat_map(|own| own.near(|bounds| bounds.overlaps(&region))) {
            let node = &solids.nodes[solid];
            node.parts_in(&region, |part| {
                let bounds = node.primitive(part).bounds().moved(-region.mins);
                let (low, high) = (bounds.mins.as_vec3().to_array(), bounds.maxs.as_vec3().to_array());
                self.entries.push(Entry { low, high, solid, part });
            });
        }
        self.entries.sort_unstable_by_key(|entry| (entry.solid, entry.part));
    }
}
