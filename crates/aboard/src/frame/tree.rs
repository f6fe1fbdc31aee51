//! The tree of frames. Nothing here recurses, so a chain may be any length.

use std::ops::{Index, IndexMut};

use aboard_math::Pose;
use serde::{Deserialize, Serialize};

use super::{Drive, FrameNode, Moment, Span, Transform};
use crate::arena::Arena;
use crate::{Error, FrameId};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Frames {
    pub nodes: Arena<FrameId, FrameNode>,
    /// Kept between walks so that a tick allocates nothing; always left empty.
    #[serde(skip)]
    stack: Vec<FrameId>,
}

impl Default for Frames {
    fn default() -> Self {
        let mut nodes = Arena::default();
        nodes.insert(FrameNode::new(FrameId::WORLD, Transform::rigid(Pose::IDENTITY), Drive::Fixed));
        Self { nodes, stack: Vec::new() }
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
    /// Adds a frame that has not moved yet.
    pub fn insert(&mut self, node: FrameNode) -> FrameId {
        let parent = node.parent;
        let id = self.nodes.insert(node);
        self[parent].children.push(id);
        self.derive(id);
        // The parent may have been moved since the last tick, and will carry it from there in the next.
        let settled = self[parent].span.to;
        let node = &mut self[id];
        node.span = Span::still(node.with_absolute_parts(settled * node.relative, node.pose));
        node.relative_span = Span::still(node.relative);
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

    #[inline]
    pub fn pose_at(&self, id: FrameId, moment: Moment) -> Pose {
        let node = &self[id];
        match moment {
            Moment::Now => node.pose,
            Moment::Tick(0.0) => node.span.from,
            Moment::Tick(fraction) if fraction < 1.0 && node.moved() => self.pose_between(id, fraction),
            Moment::Tick(_) => node.span.to,
        }
    }

    /// Each link is blended within its parent, so a frame on a turning one follows the arc.
    fn pose_between(&self, id: FrameId, fraction: f64) -> Pose {
        let mut below = Pose::IDENTITY;
        for node in self.lineage(id).map(|id| &self[id]) {
            if !node.moved() || node.has_absolute_pose() {
                return node.span.from.blend(node.span.to, fraction) * below;
            }
            below = node.relative_span.from.blend(node.relative_span.to, fraction) * below;
        }
        below
    }

    /// The pose of `id` in the coordinates of `base`.
    #[inline]
    pub fn pose_in(&self, id: FrameId, base: FrameId, moment: Moment) -> Pose {
        if id == base { Pose::IDENTITY } else { self.pose_at(id, moment).relative_to(self.pose_at(base, moment)) }
    }

    /// Brings a frame's present world pose up to date with its local one and its parent's.
    #[inline]
    pub fn derive(&mut self, id: FrameId) {
        let node = &self[id];
        let derived = node.derived(&self[node.parent]);
        let node = &mut self[id];
        (node.pose, node.scale, node.relative) = (derived.pose, derived.scale, derived.relative);
    }

    /// Starts `tick`, and moves every scripted and driven frame through it.
    pub fn advance(&mut self, tick: u64, tick_rate: f64) {
        for (_, node) in self.nodes.iter_mut() {
            (node.span.from, node.relative_span.from) = (node.span.to, node.relative_span.to);
            (node.earlier, node.age) = ((node.twist, node.moved()), node.age.saturating_add(1).min(2));
            if let Drive::Script(script) = &node.drive {
                node.set_local_pose(script.pose(tick, tick_rate));
            }
        }
        self.conclude(FrameId::WORLD, tick_rate);
    }

    /// Makes the present local poses under `root` the end of the tick.
    pub fn conclude(&mut self, root: FrameId, tick_rate: f64) {
        self.walk(root, |frames, id| {
            frames.derive(id);
            let node = &mut frames[id];
            (node.span.to, node.relative_span.to) = (node.pose, node.relative);
            frames.measure(id, tick_rate);
        });
    }

    /// Makes it as if `root` had been at its present local pose all through the last tick.
    pub fn forget_motion(&mut self, root: FrameId, tick_rate: f64) {
        self[root].relative_span = Span::still(self[root].relative);
        self[root].teleports = self[root].teleports.wrapping_add(1);
        self.walk(root, |frames, id| {
            let parent = frames[frames[id].parent].span;
            let node = &mut frames[id];
            if node.has_absolute_pose() {
                node.span = Span::still(node.pose);
                node.relative_span = node.span.relative_to(parent);
            } else {
                node.span = Span { from: parent.from * node.relative_span.from, to: parent.to * node.relative_span.to };
            }
            node.age = 0;
            frames.measure(id, tick_rate);
        });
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

    /// Puts a crate's or a body's frame where simulation took it, in the rigid coordinates of `parent`.
    pub fn place(&mut self, id: FrameId, parent: FrameId, span: Span, tick_rate: f64) {
        self.relink(id, parent);
        self[id].set_local_pose(span.to);
        self[id].relative_span.from = span.from;
        self.conclude(id, tick_rate);
    }

    pub fn measure(&mut self, id: FrameId, tick_rate: f64) {
        let parent = self[self[id].parent].carrier();
        self[id].measure(id, parent, tick_rate);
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
