//! The tree of frames. Nothing here recurses, so a chain may be any length.

use std::ops::{Index, IndexMut};

use aboard_math::Pose;
use serde::{Deserialize, Serialize};

use super::{Drive, FrameNode, Span, Transform};
use crate::space::arena::Arena;
use crate::{CharacterId, Error, FrameId};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Frames {
    pub nodes: Arena<FrameId, FrameNode>,
    /// Kept between walks so that a tick allocates nothing; always left empty.
    #[serde(skip)]
    stack: Vec<FrameId>,
    #[serde(skip)]
    pub(super) suspended_count: usize,
    #[serde(skip)]
    pub(super) characters: Vec<(CharacterId, FrameId)>,
    #[serde(skip)]
    pub(super) loads: Vec<(CharacterId, FrameId)>,
}

impl Default for Frames {
    fn default() -> Self {
        let mut nodes = Arena::default();
        nodes.insert(FrameNode::new(FrameId::WORLD, Transform::rigid(Pose::IDENTITY), Drive::Fixed));
        Self { nodes, stack: Vec::new(), suspended_count: 0, characters: Vec::new(), loads: Vec::new() }
    }
}

impl Index<FrameId> for Frames {
    type Output = FrameNode;

    #[inline]
    fn index(&self, id: FrameId) -> &FrameNode {
        &self.nodes[id]
    }
}

impl IndexMut<FrameId> for Frames {
    #[inline]
    fn index_mut(&mut self, id: FrameId) -> &mut FrameNode {
        &mut self.nodes[id]
    }
}

impl Frames {
    /// Adds a frame that has not moved within its parent yet.
    pub fn insert(&mut self, node: FrameNode) -> FrameId {
        let parent = node.parent;
        let id = self.nodes.insert(node);
        self[parent].children.push(id);
        self.derive(id);
        let node = &mut self[id];
        (node.span, node.relative_span) = (Span::still(node.pose), Span::still(node.relative));
        // It is drawn with its parent from the start. Having no motion of its own, it needs no tick rate.
        self.carry_span(id, 0.0);
        id
    }

    /// The frame, then its parent, and so on up to the world.
    pub fn lineage(&self, id: FrameId) -> impl Iterator<Item = FrameId> {
        std::iter::successors(Some(id), |&id| (id != FrameId::WORLD).then(|| self[id].parent))
    }

    /// Whether `id` is `ancestor` or hangs below it.
    #[inline]
    pub fn is_within(&self, id: FrameId, ancestor: FrameId) -> bool {
        id == ancestor || (!self[ancestor].children.is_empty() && self.lineage(id).any(|id| id == ancestor))
    }

    #[inline]
    pub fn move_together(&self, a: FrameId, b: FrameId) -> bool {
        a == b || self[a].anchor == self[b].anchor
    }

    /// `root` and all below it, parents first.
    pub fn subtree(&self, root: FrameId) -> Vec<FrameId> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            found.extend(&self[id].children);
            next += 1;
        }
        found
    }

    /// The frames that are fixed below `root`, in order of id: all but the crates and bodies there, and what is on those.
    #[inline]
    pub fn limbs(&self, root: FrameId) -> Vec<FrameId> {
        if self[root].children.is_empty() {
            return Vec::new();
        }
        let fixed = |id: FrameId| self[id].children.iter().copied().filter(|&child| !self[child].is_simulated());
        let mut found: Vec<_> = fixed(root).collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            found.extend(fixed(id));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// Visits `root` and all below it, parents first, but not the world.
    pub fn walk(&mut self, root: FrameId, mut visit: impl FnMut(&mut Self, FrameId)) {
        let mut stack = std::mem::take(&mut self.stack);
        stack.push(root);
        while let Some(id) = stack.pop() {
            if id != FrameId::WORLD {
                visit(self, id);
            }
            stack.extend(&self[id].children);
        }
        self.stack = stack;
    }

    /// Brings a frame's present world pose up to date with its local one and its parent's.
    #[inline]
    pub fn derive(&mut self, id: FrameId) {
        let node = &self[id];
        let derived = node.derived(&self[node.parent]);
        let node = &mut self[id];
        (node.pose, node.scale, node.relative) = (derived.pose, derived.scale, derived.relative);
    }

    /// Hangs a frame from another, keeping how it moved through the world. The caller sets its local pose.
    pub fn relink(&mut self, id: FrameId, parent: FrameId) {
        let old = std::mem::replace(&mut self[id].parent, parent);
        if old != parent {
            self[old].children.retain(|&child| child != id);
            self[parent].children.push(id);
            self[id].relative_span = self[id].span.relative_to(self[parent].span);
        }
    }

    /// Whether what a snapshot brought is one tree of sound frames.
    pub fn check(&self) -> Result<(), Error> {
        let broken = || Error::invalid("frames", "broken", "one tree under a fixed world");
        let world = self.nodes.find(FrameId::WORLD)?;
        let (mut stack, mut reached) = (vec![FrameId::WORLD], std::collections::BTreeSet::from([FrameId::WORLD]));
        while let Some(id) = stack.pop() {
            self[id].check()?;
            for &child in &self[id].children {
                if self.nodes.find(child)?.parent != id || !reached.insert(child) {
                    return Err(broken());
                }
                stack.push(child);
            }
        }
        let rooted = world.parent == FrameId::WORLD && world.drive == Drive::Fixed && !world.moved();
        if rooted && reached.len() == self.nodes.len() { Ok(()) } else { Err(broken()) }
    }
}
