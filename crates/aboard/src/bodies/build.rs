//! What a body is built of: the convex pieces of its solids, and their volume.

use std::collections::BTreeSet;
use std::sync::Arc;

use aboard_voxel::Grid;
use glam::{DVec3, IVec3};

use super::convex::{Convex, Manifold, Polyhedra};
use super::mass::Mass;
use crate::collision::{Aabb, Bounds, Primitive, SolidNode, Solids};
use crate::frame::Moment;
use crate::{FrameId, SolidId, World};

/// Metres that a body may sink into what it rests on.
const SUNK: f64 = 0.005;

pub(super) struct Piece {
    pub shape: Convex,
    pub bounds: Aabb,
    pub volume: f64,
    pub solid: SolidId,
}

/// In the rigid coordinates of the body's frame.
pub(super) struct Build {
    pub pieces: Vec<Piece>,
    pub volume: Mass,
    pub bounds: Aabb,
    /// Of the frame's solids, when this was made from them.
    revision: u64,
}

impl Build {
    /// None if the frame has nothing that weighs.
    pub fn new(solids: &Solids, frame: FrameId, polyhedra: &mut Polyhedra) -> Option<Self> {
        let own = solids.of(frame)?;
        let mut build =
            Self { pieces: Vec::new(), volume: Mass::NONE, bounds: Aabb::new_invalid(), revision: own.revision };
        // The order of a frame's solids depends on its history, and sums must not.
        for &solid in BTreeSet::from_iter(&own.members) {
            for primitive in primitives(&solids.nodes[solid]) {
                if let Some(shape) = Convex::new(&primitive, polyhedra) {
                    let (bounds, volume) = (primitive.bounds(), Mass::volume_of(&primitive));
                    build.volume = build.volume + volume;
                    build.bounds = build.bounds.union(&bounds);
                    build.pieces.push(Piece { shape, bounds, volume: volume.amount, solid });
                }
            }
        }
        (build.volume.amount > 0.0).then_some(build)
    }

    pub fn is_current(&self, solids: &Solids, frame: FrameId) -> bool {
        solids.of(frame).is_some_and(|own| own.revision == self.revision)
    }

    /// Metres from the centre of mass to its farthest point, at most.
    pub fn reach(&self) -> f64 {
        (self.bounds.maxs - self.volume.centre).max(self.volume.centre - self.bounds.mins).length()
    }
}

fn primitives(node: &SolidNode) -> Vec<Primitive> {
    if let Some(grid) = node.solid.grid() {
        return boxes(grid).into_iter().map(|(low, high)| joined(node, low, high)).collect();
    }
    let mut parts = Vec::new();
    node.parts_in(&node.measure().padded(1e-3), |part| parts.push(part));
    parts.sort_unstable();
    parts.into_iter().map(|part| node.primitive(part)).collect()
}

/// The box of a grid's cells from `low` to `high`.
fn joined(node: &SolidNode, low: IVec3, high: IVec3) -> Primitive {
    match (node.primitive(low.to_array()), node.primitive(high.to_array())) {
        (Primitive::Cuboid { centre, axes, half }, Primitive::Cuboid { centre: last, .. }) => {
            let cells: DVec3 = (high - low + 1).as_dvec3();
            Primitive::Cuboid { centre: centre.midpoint(last), axes, half: half * cells }
        }
        (cell, _) => cell,
    }
}

/// Covers the solid cells with few boxes, each grown along one axis after another.
fn boxes(grid: &Grid) -> Vec<(IVec3, IVec3)> {
    let cells = |low: IVec3, high: IVec3| {
        (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z])))
    };
    let mut left: BTreeSet<[i32; 3]> = grid.solid_cells().map(|cell| cell.to_array()).collect();
    let mut found = Vec::new();
    while let Some(low) = left.pop_first().map(IVec3::from) {
        let mut high = low;
        for axis in [2, 0, 1] {
            loop {
                let (mut from, to) = (low, high + IVec3::AXES[axis]);
                from[axis] = to[axis];
                if !cells(from, to).all(|cell| left.contains(&cell)) {
                    break;
                }
                cells(from, to).for_each(|cell| _ = left.remove(&cell));
                high = to;
            }
        }
        found.push((low, high));
    }
    found
}

impl World {
    /// A body that would be stuck in a new block of `frame`. One that only rests against the cell is not.
    pub(crate) fn body_in(&self, frame: FrameId, block: &Primitive) -> Option<FrameId> {
        let (stage, mut manifold) = (&self.state.stage, Manifold::new());
        let (shape, bounds) = (Convex::new(block, &mut Polyhedra::default())?, block.bounds());
        self.state.bodies.nodes.keys().copied().filter(|&id| !stage.frames.is_within(frame, id)).find(|&id| {
            let pose = stage.frames.pose_in(frame, id, Moment::Now);
            let (shape, bounds) = (shape.placed(pose), bounds.placed(&pose));
            let build = stage.solids.of(id).filter(|own| own.bounds.overlaps(&bounds)).and_then(|_| self.build_of(id));
            build.iter().flat_map(|build| &build.pieces).filter(|piece| piece.bounds.overlaps(&bounds)).any(|piece| {
                piece.shape.touch(&shape, 0.0, &mut manifold) && manifold.points.iter().any(|it| it.dist < -SUNK)
            })
        })
    }

    /// What a frame is built of now: from the cache, unless it was edited since the last tick.
    pub(super) fn build_of(&self, frame: FrameId) -> Option<Arc<Build>> {
        let solids = &self.state.stage.solids;
        let cached = self.cache.bodies.builds.get(&frame).filter(|build| build.is_current(solids, frame));
        cached.cloned().or_else(|| Build::new(solids, frame, &mut Polyhedra::default()).map(Arc::new))
    }
}
