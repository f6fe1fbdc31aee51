//! A tree of boxes that is built once. A node has eight children, whose bounds are 16-bit numbers that are tested together. Every node
//! but the last of its level is full, so none stores a pointer.

use arrayvec::ArrayVec;
use glam::{DVec3, IVec3, Vec3};
use wide::{f32x8, i16x8, i32x8};

use crate::space::collision::{Aabb, Bounds, Corridor};

const WIDTH: usize = 8;
/// Steps across the whole, along each axis.
const STEPS: i32 = 32_000;

#[derive(Clone, Copy, Debug)]
struct Node {
    mins: [i16x8; 3],
    maxs: [i16x8; 3],
}

/// Bounds in steps. Each side is the step that it is in.
#[derive(Clone, Copy)]
struct Coarse {
    mins: [i16; 3],
    maxs: [i16; 3],
}

impl Coarse {
    const EMPTY: Self = Self { mins: [i16::MAX; 3], maxs: [-1; 3] };

    fn union(self, other: Self) -> Self {
        Self {
            mins: std::array::from_fn(|axis| self.mins[axis].min(other.mins[axis])),
            maxs: std::array::from_fn(|axis| self.maxs[axis].max(other.maxs[axis])),
        }
    }

    fn twice_the_middle(&self, axis: usize) -> i32 {
        i32::from(self.mins[axis]) + i32::from(self.maxs[axis])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PackedTree {
    bounds: Aabb,
    steps_a_metre: DVec3,
    /// From the leaves' parents up to the root.
    levels: Vec<Vec<Node>>,
    /// Leaf by leaf.
    items: Vec<u32>,
    items_a_leaf: usize,
}

/// A corridor in steps, for the slab test.
struct Ray {
    /// Of the sides of its box that meet a node's low and high sides.
    starts: [[f32x8; 3]; 2],
    shares_a_step: [f32x8; 3],
    /// The fractions of the whole travel at which its shares are 0 and 1.
    span: (f64, f64),
}

impl PackedTree {
    /// `items_a_leaf` trades memory against the number of items that a search must sift.
    pub fn new(items: impl Iterator<Item = u32> + Clone, bounds_of: impl Fn(u32) -> Aabb, items_a_leaf: usize) -> Self {
        let bounds = items.clone().fold(Aabb::new_invalid(), |all, item| all.union(&bounds_of(item)));
        let steps_a_metre = f64::from(STEPS) / bounds.extents().max(DVec3::splat(1e-9));
        let mut tree = Self { bounds, steps_a_metre, levels: Vec::new(), items: Vec::new(), items_a_leaf };
        let mut sorted: Vec<(Coarse, u32)> = items.map(|item| (tree.coarse(&bounds_of(item)), item)).collect();
        let sizes = std::iter::successors(Some(items_a_leaf), |size| Some(size * WIDTH));
        let largest = sizes.take_while(|&size| size < sorted.len()).last().unwrap_or(items_a_leaf);
        tree.arrange(&mut sorted, largest);
        tree.items = sorted.iter().map(|&(_, item)| item).collect();

        let around = |group: &[(Coarse, u32)]| group.iter().fold(Coarse::EMPTY, |all, (one, _)| all.union(*one));
        let mut boxes: Vec<Coarse> = sorted.chunks(items_a_leaf).map(around).collect();
        while boxes.len() > 1 || (tree.levels.is_empty() && !boxes.is_empty()) {
            tree.levels.push(boxes.chunks(WIDTH).map(Node::of).collect());
            boxes = boxes.chunks(WIDTH).map(|group| group.iter().copied().fold(Coarse::EMPTY, Coarse::union)).collect();
        }
        tree
    }

    /// Orders items so that each run of `group` of them lies close together, and so on down to the leaves.
    fn arrange(&self, items: &mut [(Coarse, u32)], group: usize) {
        let groups = items.len().div_ceil(group);
        if groups <= 1 {
            if group > self.items_a_leaf {
                self.arrange(items, group / WIDTH);
            }
            return;
        }
        let middles = items.iter().map(|(bounds, _)| IVec3::from([0, 1, 2].map(|axis| bounds.twice_the_middle(axis))));
        let (low, high) = middles.fold((IVec3::MAX, IVec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let axis = ((high - low).as_dvec3() / self.steps_a_metre).max_position();
        let split = groups / 2 * group;
        items.select_nth_unstable_by_key(split, |(bounds, _)| bounds.twice_the_middle(axis));
        let (first, second) = items.split_at_mut(split);
        self.arrange(first, group);
        self.arrange(second, group);
    }

    /// Steps never decrease as a point moves on, so bounds that overlap still do.
    #[inline]
    fn coarse(&self, bounds: &Aabb) -> Coarse {
        let steps = |point: DVec3| {
            let steps = ((point - self.bounds.mins) * self.steps_a_metre).as_ivec3();
            steps.clamp(IVec3::ZERO, IVec3::splat(STEPS)).as_i16vec3().to_array()
        };
        Coarse { mins: steps(bounds.mins), maxs: steps(bounds.maxs) }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// In no promised order.
    #[cfg(feature = "bodies")]
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    #[inline]
    fn leaf(&self, index: usize) -> &[u32] {
        let rest = self.items.get(index * self.items_a_leaf..).unwrap_or_default();
        &rest[..rest.len().min(self.items_a_leaf)]
    }

    /// Visits the items of the leaves that may overlap a region, in no promised order.
    #[inline]
    pub fn visit(&self, region: &Aabb, mut visit: impl FnMut(u32)) {
        if !self.levels.is_empty() && self.bounds.overlaps(region) {
            let Coarse { mins, maxs } = self.coarse(region);
            let wanted = Node { mins: mins.map(i16x8::splat), maxs: maxs.map(i16x8::splat) };
            self.visit_node(self.levels.len() - 1, 0, &wanted, &mut visit);
        }
    }

    fn visit_node(&self, level: usize, index: usize, wanted: &Node, visit: &mut impl FnMut(u32)) {
        let node = &self.levels[level][index];
        let apart =
            |axis: usize| node.mins[axis].simd_gt(wanted.maxs[axis]) | wanted.mins[axis].simd_gt(node.maxs[axis]);
        for child in lanes(!(apart(0) | apart(1) | apart(2)).to_bitmask()).map(|lane| index * WIDTH + lane) {
            match level {
                0 => self.leaf(child).iter().for_each(|&item| visit(item)),
                _ => self.visit_node(level - 1, child, wanted, visit),
            }
        }
    }

    /// Visits items along a corridor, roughly the nearest first. `visit` answers with the fraction of the nearest hit so far,
    /// beyond which items may be left out.
    pub fn visit_along(&self, corridor: &Corridor, mut visit: impl FnMut(u32) -> f64) {
        let Some((enter, leave)) = corridor.crossing(&self.bounds).filter(|_| !self.levels.is_empty()) else { return };
        // Cut to the tree's bounds, its numbers are small enough for single precision. A step of padding covers the rounding.
        let start = corridor.start.moved(corridor.travel * enter - self.bounds.mins);
        let (low, high) = (start.mins * self.steps_a_metre, start.maxs * self.steps_a_metre);
        let padding = 1.0 + 1e-5 * (high - low);
        let travel = (corridor.travel * (leave - enter) * self.steps_a_metre).as_vec3();
        let in_lanes = |vector: Vec3| vector.to_array().map(f32x8::splat);
        let ray = Ray {
            starts: [high + padding, low - padding - 1.0].map(|side| in_lanes(side.as_vec3())),
            shares_a_step: in_lanes(travel.abs().max(Vec3::splat(1e-9)).copysign(travel).recip()),
            span: (enter, leave),
        };
        self.cast_node(self.levels.len() - 1, 0, &ray, &mut 1.0, &mut visit);
    }

    fn cast_node(&self, level: usize, index: usize, ray: &Ray, nearest: &mut f64, visit: &mut impl FnMut(u32) -> f64) {
        let Some(node) = self.levels[level].get(index) else { return };
        let (mut enter, mut leave) = (f32x8::ZERO, f32x8::ONE);
        for axis in 0..3 {
            let share =
                |side: i16x8, start: f32x8| (i32x8::from_i16x8(side).round_float() - start) * ray.shares_a_step[axis];
            let (low, high) =
                (share(node.mins[axis], ray.starts[0][axis]), share(node.maxs[axis], ray.starts[1][axis]));
            // No NaN can come here, so these give the same on every processor.
            enter = enter.fast_max(low.fast_min(high));
            leave = leave.fast_min(low.fast_max(high));
        }
        let shares = enter.to_array();
        let mut children: ArrayVec<usize, WIDTH> = lanes(enter.simd_le(leave).to_bitmask()).collect();
        children.sort_unstable_by_key(|&lane| shares[lane].to_bits() & !(1 << 31));
        for lane in children {
            if ray.span.0 + f64::from(shares[lane]) * (ray.span.1 - ray.span.0) > *nearest {
                return;
            }
            match level {
                0 => self.leaf(index * WIDTH + lane).iter().for_each(|&item| *nearest = visit(item)),
                _ => self.cast_node(level - 1, index * WIDTH + lane, ray, nearest, visit),
            }
        }
    }
}

impl Node {
    fn of(children: &[Coarse]) -> Self {
        let child = |lane: usize| children.get(lane).unwrap_or(&Coarse::EMPTY);
        Self {
            mins: [0, 1, 2].map(|axis| i16x8::from_array(std::array::from_fn(|lane| child(lane).mins[axis]))),
            maxs: [0, 1, 2].map(|axis| i16x8::from_array(std::array::from_fn(|lane| child(lane).maxs[axis]))),
        }
    }
}

/// Those whose bits are set in a mask.
#[inline]
fn lanes(mask: u32) -> impl Iterator<Item = usize> {
    let mut left = mask as u8;
    std::iter::from_fn(move || {
        let lane = (left != 0).then(|| left.trailing_zeros() as usize)?;
        left &= left - 1;
        Some(lane)
    })
}
