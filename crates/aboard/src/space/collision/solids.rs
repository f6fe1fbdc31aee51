//! All the solids of a world, with a tree for each frame that no motion of the frame ever touches.

use std::collections::VecDeque;
use std::sync::Arc;

use aboard_math::Pose;
use aboard_voxel::limits::MAX_GRID_BYTES;
use aboard_voxel::{Block, Grid, VoxelError};
use glam::{DVec3, IVec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Aabb, Bounds, Geometry, Slabs, Solid, Substance};
use crate::space::arena::PagedArena;
use crate::space::check;
use crate::space::frame::Frames;
use crate::space::id::Id;
use crate::space::trees::DynamicTree;
use crate::{CrateId, Error, FrameId, Object, SolidId};

/// Enough for a blast that takes out blocks one by one.
const MAX_EDITS: usize = 512;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SolidNode {
    pub solid: Solid,
    pub owner: Option<CrateId>,
    #[serde(skip)]
    pub geometry: Geometry,
    /// In the frame's rigid coordinates.
    #[serde(skip)]
    pub pose: Pose,
    /// Its place in its frame's tree.
    #[serde(skip)]
    leaf: u32,
}

impl SolidNode {
    pub fn frame(&self) -> FrameId {
        self.solid.placement.frame
    }

    /// What users know it as.
    pub fn object(&self, id: SolidId) -> Object {
        self.owner.map_or(id.into(), Object::from)
    }

    /// Of a grid's cells from `min` to `max`, in its frame.
    pub fn bounds_of_cells(&self, min: IVec3, max: IVec3) -> Aabb {
        self.slab((min, max)).unwrap_or_else(|| self.primitive(min.to_array())).bounds()
    }

    fn bake(&mut self, frame_scale: DVec3) {
        let transform = self.solid.placement.baked(frame_scale, self.solid.scale);
        self.geometry = Geometry::bake(&self.solid.substance, transform);
        self.pose = transform.pose;
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FrameSolids {
    pub members: Vec<SolidId>,
    tree: DynamicTree,
    pub bounds: Aabb,
    /// Changes whenever anything here does.
    pub revision: u64,
    /// The last edits, oldest first: the revision that each ended, and where it was.
    edits: VecDeque<(u64, Aabb)>,
}

impl FrameSolids {
    /// Whether `region` is known to be as it was at an earlier revision.
    pub fn is_unchanged_since(&self, revision: u64, region: &Aabb) -> bool {
        self.edits_since(revision).is_some_and(|mut edits| edits.all(|edit| !edit.overlaps(region)))
    }

    /// Where it has been edited since an earlier revision, if that is known.
    pub fn edits_since(&self, revision: u64) -> Option<impl Iterator<Item = &Aabb>> {
        let first = self.edits.iter().rposition(|edit| edit.0 == revision)?;
        Some(self.edits.range(first..).map(|edit| &edit.1))
    }

    /// See [`DynamicTree::visit_along`].
    #[inline]
    pub fn visit_along(&self, slabs: &Slabs, nearest: f64, mut visit: impl FnMut(SolidId) -> f64) {
        self.tree.visit_along(slabs, nearest, |leaf| visit(self.members[leaf as usize]));
    }

    pub fn near(&self, near: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = SolidId> {
        self.tree.near(near).map(|leaf| self.members[leaf as usize])
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Solids {
    #[serde(serialize_with = "write_nodes", deserialize_with = "read_nodes")]
    pub nodes: PagedArena<SolidId, SolidNode>,
    /// By the frame's index. Shared, so that an edit after a snapshot copies only its own frame's tree.
    #[serde(skip)]
    by_frame: Vec<Option<Arc<FrameSolids>>>,
    #[serde(skip)]
    revision: u64,
}

/// A few saved bytes can stand for a chunk of kilobytes, so all of a saved world's grids share the limit of one.
fn voxel_budget() -> impl FnMut(&SolidNode) -> Result<(), Error> {
    let mut bytes = 0;
    move |node| {
        bytes += node.solid.grid().map_or(0, Grid::cell_bytes);
        check::range("MiB of voxels", (bytes >> 20) as f64, 0.0, (MAX_GRID_BYTES >> 20) as f64).map(drop)
    }
}

fn write_nodes<S: Serializer>(nodes: &PagedArena<SolidId, SolidNode>, serializer: S) -> Result<S::Ok, S::Error> {
    nodes.iter().map(|(_, node)| node).try_for_each(voxel_budget()).map_err(ser::Error::custom)?;
    nodes.serialize(serializer)
}

fn read_nodes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PagedArena<SolidId, SolidNode>, D::Error> {
    PagedArena::read(deserializer, voxel_budget())
}

impl Solids {
    #[inline]
    pub fn of(&self, frame: FrameId) -> Option<&FrameSolids> {
        self.by_frame.get(frame.index() as usize)?.as_deref()
    }

    pub fn members(&self, frame: FrameId) -> &[SolidId] {
        self.of(frame).map_or(&[], |solids| &solids.members)
    }

    /// Whether the bounds of any part of a frame's solids are in a corridor of that frame.
    #[cfg(feature = "bodies")]
    pub fn has_parts_along(&self, frame: FrameId, corridor: &super::Corridor) -> bool {
        self.of(frame).into_iter().flat_map(|own| own.near(|bounds| corridor.touches(bounds))).any(|id| {
            let node = &self.nodes[id];
            if let Some(((low, high), grid)) =
                node.cells_around(&corridor.start.swept(corridor.travel)).zip(node.solid.grid())
            {
                return grid.any_solid(low, high);
            }
            let mut found = false;
            node.parts_along(corridor, |part| {
                found = found || corridor.touches(&node.primitive(part).bounds());
                if found { -1.0 } else { 1.0 }
            });
            found
        })
    }

    /// Puts a checked solid at a free id.
    pub fn insert_at(&mut self, id: SolidId, solid: Solid, owner: Option<CrateId>, frame_scale: DVec3) {
        self.nodes
            .insert_at(id, SolidNode { solid, owner, geometry: Geometry::default(), pose: Pose::IDENTITY, leaf: 0 });
        self.enlist(id, frame_scale);
    }

    pub fn remove(&mut self, id: SolidId) -> Result<SolidNode, Error> {
        let node = self.nodes.remove(id)?;
        self.revise(node.frame(), node.measure());
        let solids = self.edit(node.frame());
        solids.members.swap_remove(node.leaf as usize);
        solids.tree.remove(solids.members.len() as u32);
        solids.bounds = solids.tree.bounds();
        if let Some(&moved) = solids.members.get(node.leaf as usize) {
            self.nodes[moved].leaf = node.leaf;
            self.refit(moved);
        } else if solids.members.is_empty() {
            self.by_frame[node.frame().index() as usize] = None;
        }
        Ok(node)
    }

    /// For when a frame's scale has changed.
    pub fn rebake(&mut self, frame: FrameId, frame_scale: DVec3) {
        for id in self.members(frame).to_vec() {
            self.rebake_one(id, frame_scale);
        }
    }

    /// Puts a checked solid of the same frame in the place of one.
    pub fn replace(&mut self, id: SolidId, solid: Solid, frame_scale: DVec3) {
        self.nodes[id].solid = solid;
        self.rebake_one(id, frame_scale);
    }

    fn rebake_one(&mut self, id: SolidId, frame_scale: DVec3) {
        let old = self.nodes[id].measure();
        self.nodes[id].bake(frame_scale);
        self.refit(id);
        self.revise(self.nodes[id].frame(), old.union(&self.nodes[id].measure()));
    }

    /// Sets the cells from `min` to `max`.
    pub fn set_blocks(&mut self, id: SolidId, min: IVec3, max: IVec3, block: Block) -> Result<(), VoxelError> {
        let Substance::Voxels { grid, .. } = &mut self.nodes[id].solid.substance else { return Ok(()) };
        if min == max {
            Arc::make_mut(grid).set(min, block)?;
        } else {
            Arc::make_mut(grid).fill(min, max, block)?;
        }
        self.refit(id);
        self.revise(self.nodes[id].frame(), self.nodes[id].bounds_of_cells(min, max));
        Ok(())
    }

    /// Builds what a snapshot does not store.
    pub fn rebuild(&mut self, frames: &Frames) {
        self.by_frame.clear();
        for id in self.nodes.ids().collect::<Vec<_>>() {
            self.enlist(id, frames[self.nodes[id].frame()].scale);
        }
    }

    fn enlist(&mut self, id: SolidId, frame_scale: DVec3) {
        self.nodes[id].bake(frame_scale);
        let (frame, bounds) = (self.nodes[id].frame(), self.nodes[id].measure());
        let solids = self.edit(frame);
        let leaf = solids.members.len() as u32;
        solids.members.push(id);
        solids.tree.insert(leaf, bounds);
        solids.bounds = solids.tree.bounds();
        self.nodes[id].leaf = leaf;
        self.revise(frame, bounds);
    }

    fn revise(&mut self, frame: FrameId, region: Aabb) {
        self.revision += 1;
        let revision = self.revision;
        let solids = self.edit(frame);
        if solids.edits.len() == MAX_EDITS {
            solids.edits.pop_front();
        }
        let ended = std::mem::replace(&mut solids.revision, revision);
        solids.edits.push_back((ended, region));
    }

    fn refit(&mut self, id: SolidId) {
        let node = &self.nodes[id];
        let (bounds, leaf) = (node.measure(), node.leaf);
        let solids = self.edit(node.frame());
        solids.tree.remove(leaf);
        solids.tree.insert(leaf, bounds);
        solids.bounds = solids.tree.bounds();
    }

    fn edit(&mut self, frame: FrameId) -> &mut FrameSolids {
        let index = frame.index() as usize;
        if self.by_frame.len() <= index {
            self.by_frame.resize(index + 1, None);
        }
        let empty = || FrameSolids {
            members: Vec::new(),
            tree: DynamicTree::default(),
            bounds: Aabb::new_invalid(),
            revision: 0,
            edits: VecDeque::new(),
        };
        Arc::make_mut(self.by_frame[index].get_or_insert_with(|| Arc::new(empty())))
    }
}
