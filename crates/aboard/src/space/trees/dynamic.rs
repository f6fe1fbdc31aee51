//! A balanced binary tree of boxes that is edited leaf by leaf. Its clones share all that an edit has not touched.

use arrayvec::ArrayVec;

use crate::space::collision::{Aabb, Bounds, Slabs};
use crate::space::paged::Paged;

/// Siblings differ in height by one at most, so 2^32 leaves need no more than this.
const MAX_HEIGHT: usize = 48;
/// The parent of the root.
const NONE: u32 = u32::MAX;

/// A leaf if its height is zero, else a node.
#[derive(Clone, Copy, Debug)]
struct Branch {
    bounds: Aabb,
    index: u32,
    height: u32,
}

#[derive(Clone, Debug)]
struct Node {
    children: [Branch; 2],
    /// For a free node, the next free one.
    parent: u32,
}

/// Leaves are numbered by the caller, densely.
#[derive(Clone, Debug, Default)]
pub(crate) struct DynamicTree {
    root: Option<Branch>,
    nodes: Paged<Node>,
    /// By the leaf.
    parents: Vec<u32>,
    first_free: Option<u32>,
}

/// Half of a box's surface, to which the chance of a search entering it is proportional.
fn cost(bounds: &Aabb) -> f64 {
    let size = bounds.extents();
    size.x * (size.y + size.z) + size.y * size.z
}

impl Branch {
    fn is(&self, other: &Self) -> bool {
        (self.index, self.height == 0) == (other.index, other.height == 0)
    }
}

impl DynamicTree {
    pub fn bounds(&self) -> Aabb {
        self.root.map_or(Aabb::new_invalid(), |root| root.bounds)
    }

    /// The leaves whose bounds pass `near`, in no promised order.
    #[inline]
    pub fn near(&self, near: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = u32> {
        let mut open: ArrayVec<&Branch, MAX_HEIGHT> = self.root.iter().collect();
        std::iter::from_fn(move || {
            loop {
                let branch = open.pop()?;
                if !near(&branch.bounds) {
                    continue;
                }
                if branch.height == 0 {
                    return Some(branch.index);
                }
                open.extend(&self.nodes[branch.index as usize].children);
            }
        })
    }

    /// Visits leaves along a corridor, roughly the nearest first. `visit` answers with the fraction of the nearest hit so far, which
    /// starts as `nearest`.
    #[inline]
    pub fn visit_along(&self, slabs: &Slabs, mut nearest: f64, mut visit: impl FnMut(u32) -> f64) {
        let entered = |branch: &Branch| slabs.crossing(&branch.bounds).map_or(f64::INFINITY, |(enter, _)| enter);
        let mut open: ArrayVec<(f64, &Branch), MAX_HEIGHT> =
            self.root.iter().map(|root| (entered(root), root)).collect();
        while let Some((mut enter, mut branch)) = open.pop() {
            while enter <= nearest {
                if branch.height == 0 {
                    nearest = visit(branch.index);
                    break;
                }
                let children = &self.nodes[branch.index as usize].children;
                let enters = [entered(&children[0]), entered(&children[1])];
                let first = usize::from(enters[1] < enters[0]);
                if enters[1 - first] <= nearest {
                    open.push((enters[1 - first], &children[1 - first]));
                }
                (enter, branch) = (enters[first], &children[first]);
            }
        }
    }

    /// `leaf` must not be in the tree.
    pub fn insert(&mut self, leaf: u32, bounds: Aabb) {
        if self.parents.len() <= leaf as usize {
            self.parents.resize(leaf as usize + 1, NONE);
        }
        let new = Branch { bounds, index: leaf, height: 0 };
        let Some(mut sibling) = self.root else { return self.hang(NONE, &new, new) };
        while sibling.height > 0 {
            let [first, second] = self.nodes[sibling.index as usize].children;
            let growth = |child: &Branch| {
                let joined = cost(&child.bounds.union(&bounds));
                (joined - cost(&child.bounds), joined)
            };
            sibling = if growth(&second) < growth(&first) { second } else { first };
        }
        let parent = self.parents[sibling.index as usize];
        let index = self.allocate(Node { children: [sibling, new], parent });
        self.parents[sibling.index as usize] = index;
        self.parents[leaf as usize] = index;
        self.hang(parent, &sibling, self.summary(index));
        self.refit(parent);
    }

    /// `leaf` must be in the tree.
    pub fn remove(&mut self, leaf: u32) {
        let index = self.parents[leaf as usize];
        if index == NONE {
            self.root = None;
            return;
        }
        let Node { children: [first, second], parent } = self.nodes[index as usize];
        let sibling = if (first.index, first.height) == (leaf, 0) { second } else { first };
        self.hang(parent, &self.summary(index), sibling);
        self.nodes[index as usize].parent = self.first_free.replace(index).unwrap_or(NONE);
        self.refit(parent);
    }

    fn allocate(&mut self, node: Node) -> u32 {
        let Some(index) = self.first_free else {
            self.nodes.push(node);
            return self.nodes.len() as u32 - 1;
        };
        let next = std::mem::replace(&mut self.nodes[index as usize], node).parent;
        self.first_free = (next != NONE).then_some(next);
        index
    }

    fn summary(&self, index: u32) -> Branch {
        let [first, second] = &self.nodes[index as usize].children;
        Branch { bounds: first.bounds.union(&second.bounds), index, height: 1 + first.height.max(second.height) }
    }

    /// Puts `new` in the place of `old`, below `parent`.
    fn hang(&mut self, parent: u32, old: &Branch, new: Branch) {
        if new.height == 0 {
            self.parents[new.index as usize] = parent;
        } else {
            self.nodes[new.index as usize].parent = parent;
        }
        if parent == NONE {
            self.root = Some(new);
        } else {
            let children = &mut self.nodes[parent as usize].children;
            children[usize::from(children[1].is(old))] = new;
        }
    }

    /// Brings a node and all above it up to date.
    fn refit(&mut self, mut index: u32) {
        while index != NONE {
            self.balance(index);
            let (summary, parent) = (self.summary(index), self.nodes[index as usize].parent);
            self.hang(parent, &summary, summary);
            index = parent;
        }
    }

    /// Swaps the lower child with a child of the other: where the two are out of balance, or where that makes smaller boxes.
    fn balance(&mut self, index: u32) {
        let [first, second] = self.nodes[index as usize].children;
        let (low, high) = if first.height <= second.height { (first, second) } else { (second, first) };
        if high.height == low.height {
            return;
        }
        let [a, b] = self.nodes[high.index as usize].children;
        let stays_balanced = |(raised, kept): &(Branch, Branch)| {
            low.height.abs_diff(kept.height) <= 1 && raised.height.abs_diff(1 + low.height.max(kept.height)) <= 1
        };
        let new_cost = |(_, kept): &(Branch, Branch)| cost(&kept.bounds.union(&low.bounds));
        let swaps = [(a, b), (b, a)].into_iter().filter(stays_balanced);
        let best = swaps.min_by(|one, other| new_cost(one).total_cmp(&new_cost(other)));
        if let Some((raised, _)) =
            best.filter(|swap| high.height > low.height + 1 || new_cost(swap) < cost(&high.bounds))
        {
            self.hang(high.index, &raised, low);
            self.hang(index, &low, raised);
            self.hang(index, &high, self.summary(high.index));
        }
    }
}
