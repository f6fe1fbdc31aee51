//! A tree over the space that things on frames swept in the last tick.

use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

use super::{Aabb, Bounds};
use crate::space::frame::FrameNode;

/// World bounds of everywhere that `local` was during the frame's last tick.
#[inline]
pub(crate) fn swept_bounds(frame: &FrameNode, local: &Aabb) -> Aabb {
    let end = local.placed(&frame.span.to);
    if !frame.moved() {
        return end;
    }
    let reach = local.mins.abs().max(local.maxs.abs()).length();
    end.union(&local.placed(&frame.span.from)).padded(frame.bow + frame.bow_per_metre * reach)
}

#[derive(Default)]
pub(crate) struct SweptTree {
    tree: Bvh,
    workspace: BvhWorkspace,
    updates: u32,
}

impl SweptTree {
    /// Refits between two reorderings; often enough for frames that fly apart.
    const REFITS_PER_REORDER: u32 = 8;

    pub fn rebuild(&mut self, leaves: impl Iterator<Item = (u32, Aabb)>) {
        let leaves: Vec<_> = leaves.map(|(leaf, bounds)| (leaf as usize, bounds)).collect();
        if leaves.len() > 2 {
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
            return;
        }
        // Parry's builder panics on one or two leaves that are not numbered from zero.
        self.tree = Bvh::new();
        leaves.into_iter().for_each(|(leaf, bounds)| self.tree.insert(bounds, leaf as u32));
    }

    /// Moves many leaves at once.
    pub fn update(&mut self, leaves: impl Iterator<Item = (u32, Aabb)>) {
        let moved = leaves.map(|(leaf, bounds)| self.tree.insert_or_update_partially(bounds, leaf, 0.0)).count();
        if moved > 0 {
            self.tree.refit(&mut self.workspace);
            self.updates += 1;
            if self.updates.is_multiple_of(Self::REFITS_PER_REORDER) {
                self.tree.optimize_incremental(&mut self.workspace);
            }
        }
    }

    pub fn update_one(&mut self, leaf: u32, bounds: Aabb) {
        self.tree.insert(bounds, leaf);
    }

    pub fn remove(&mut self, leaf: u32) {
        self.tree.remove(leaf);
    }

    #[inline]
    pub fn near(&self, near: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = u32> {
        self.tree.leaves(move |node| near(&node.aabb()))
    }
}
