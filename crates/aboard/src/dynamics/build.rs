//! What a frame's solids are to a body: convex pieces in clusters, and their volume. An edit rebuilds one cluster.

use std::sync::Arc;

use aboard_math::Pose;
use aboard_voxel::{CHUNK_EDGE, Grid};
use glam::{DAffine3, DVec3};

use super::Reader;
use super::convex::{Convex, Touching};
use super::mass::Mass;
use crate::space::collision::{Aabb, Bounds, Geometry, Primitive, Slab, SolidNode, Solids};
use crate::space::frame::{Moment, Twist};
use crate::space::id::Id;
use crate::space::tolerances::bodies::SUNK;
use crate::{FrameId, Layers, Object, SolidId};

const TRIANGLES_IN_A_CLUSTER: usize = 64;

/// What contacts need to know of a solid or a character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Surface {
    pub object: Object,
    pub layers: Layers,
    pub grip: f64,
    /// Metres a second of its conveyor, in its frame.
    pub belt: DVec3,
    /// The side that it blocks from, if only one.
    pub one_way: Option<DVec3>,
}

impl Surface {
    pub fn of(id: SolidId, node: &SolidNode) -> Self {
        let (solid, moving) = (&node.solid, node.solid.surface_velocity != DVec3::ZERO);
        Self {
            object: node.object(id),
            layers: solid.blocking_layers(),
            grip: solid.grip,
            belt: if moving { node.pose.vector(solid.surface_velocity) } else { DVec3::ZERO },
            one_way: solid.one_way.then(|| node.pose.vector(DVec3::Y)),
        }
    }
}

pub(super) struct Piece {
    pub shape: Convex,
    pub primitive: Primitive,
    pub bounds: Aabb,
}

/// Which part of which solid a cluster is: a chunk of a grid, or a run of a mesh's triangles.
pub(super) type ClusterKey = (Option<SolidId>, [i32; 3]);

pub(super) struct Cluster {
    pub key: ClusterKey,
    pub surface: Surface,
    pub pieces: Vec<Piece>,
    pub bounds: Aabb,
    pub volume: Mass,
}

impl Cluster {
    fn new(key: ClusterKey, surface: Surface, primitives: impl Iterator<Item = Primitive>) -> Self {
        let mut cluster = Self { key, surface, pieces: Vec::new(), bounds: Aabb::new_invalid(), volume: Mass::NONE };
        for primitive in primitives {
            let Some(shape) = Convex::new(&primitive) else { continue };
            let bounds = primitive.bounds();
            cluster.volume = cluster.volume + Mass::volume_of(&primitive);
            cluster.bounds = cluster.bounds.union(&bounds);
            cluster.pieces.push(Piece { shape, primitive, bounds });
        }
        cluster
    }
}

/// In the rigid coordinates of the frame.
pub(crate) struct Build {
    /// In order of key, which unlike the order of a frame's solids does not depend on history.
    pub(super) clusters: Vec<Arc<Cluster>>,
    pub volume: Mass,
    pub bounds: Aabb,
    /// The grids as they were, to tell which chunks an edit has changed.
    grids: Vec<(SolidId, DAffine3, Grid)>,
    /// Of the frame's solids, when this was made from them.
    revision: u64,
}

impl Build {
    /// None if the frame has nothing that weighs. It shares with `old` what has not changed since.
    fn new(solids: &Solids, frame: FrameId, old: Option<&Self>) -> Option<Self> {
        let own = solids.of(frame)?;
        let (mut ids, mut clusters, mut grids) = (own.members.clone(), Vec::new(), Vec::new());
        ids.sort_unstable();
        for id in ids {
            let node = &solids.nodes[id];
            if let (Geometry::Cells { to_frame, .. }, Some(grid)) = (&node.geometry, node.solid.grid()) {
                add_grid(id, node, old, &mut clusters);
                grids.push((id, *to_frame, grid.clone()));
                continue;
            }
            let same = old.filter(|old| own.is_unchanged_since(old.revision, &node.measure()));
            match same.map(|old| old.clusters_of(id)).filter(|known| !known.is_empty()) {
                Some(known) => clusters.extend_from_slice(known),
                None => add_shape(id, node, &mut clusters),
            }
        }
        let build = Self { grids, revision: own.revision, ..Self::of(clusters) };
        (build.volume.amount > 0.0).then_some(build)
    }

    /// Of one shape that is no solid.
    pub(super) fn single(primitive: Primitive, surface: Surface) -> Self {
        Self::of(vec![Arc::new(Cluster::new((None, [0; 3]), surface, [primitive].into_iter()))])
    }

    fn of(mut clusters: Vec<Arc<Cluster>>) -> Self {
        clusters.retain(|cluster| !cluster.pieces.is_empty());
        let volume = clusters.iter().fold(Mass::NONE, |sum, cluster| sum + cluster.volume);
        let bounds = clusters.iter().fold(Aabb::new_invalid(), |all, cluster| all.union(&cluster.bounds));
        Self { clusters, volume, bounds, grids: Vec::new(), revision: 0 }
    }

    fn clusters_of(&self, id: SolidId) -> &[Arc<Cluster>] {
        let from_first = &self.clusters[self.clusters.partition_point(|cluster| cluster.key.0 < Some(id))..];
        &from_first[..from_first.partition_point(|cluster| cluster.key.0 == Some(id))]
    }

    fn is_current(&self, solids: &Solids, frame: FrameId) -> bool {
        solids.of(frame).is_some_and(|own| own.revision == self.revision)
    }

    /// Its piece, if it has only one.
    pub(super) fn only_piece(&self) -> Option<(&Piece, &Surface)> {
        let [cluster] = &self.clusters[..] else { return None };
        let [piece] = &cluster.pieces[..] else { return None };
        Some((piece, &cluster.surface))
    }

    /// The layers that zones take it to be in: those of its first solid.
    pub fn layers(&self) -> Layers {
        self.clusters.first().map_or(Layers::FIRST, |cluster| cluster.surface.layers)
    }
}

fn add_shape(id: SolidId, node: &SolidNode, clusters: &mut Vec<Arc<Cluster>>) {
    let mut parts =
        if let Geometry::Mesh { mesh, .. } = &node.geometry { mesh.tree().items().to_vec() } else { vec![0] };
    parts.sort_unstable();
    for run in parts.chunks(TRIANGLES_IN_A_CLUSTER) {
        let primitives = run.iter().map(|&part| node.primitive([part as i32, 0, 0]));
        clusters.push(Arc::new(Cluster::new((Some(id), [run[0] as i32, 0, 0]), Surface::of(id, node), primitives)));
    }
}

fn add_grid(id: SolidId, node: &SolidNode, old: Option<&Build>, clusters: &mut Vec<Arc<Cluster>>) {
    let (Geometry::Cells { to_frame, .. }, Some(grid)) = (&node.geometry, node.solid.grid()) else { return };
    let before = old.and_then(|old| Some((old, old.grids.iter().find(|it| it.0 == id && it.1 == *to_frame)?)));
    let before = before.filter(|(old, _)| old.clusters_of(id).iter().all(|it| it.surface == Surface::of(id, node)));
    let (known, changed) = match before {
        Some((old, (.., before))) => (old.clusters_of(id), grid.changed_chunks(before)),
        None => (&[][..], grid.chunks()),
    };
    let first = clusters.len();
    clusters.extend(known.iter().filter(|cluster| !changed.contains(&cluster.key.1.into())).cloned());
    let mut slabs = Vec::new();
    for chunk in changed {
        let corner = chunk * CHUNK_EDGE;
        slabs.clear();
        grid.for_each_solid_box(corner, corner + (CHUNK_EDGE - 1), |low, high| slabs.push((low, high)));
        stack_slabs(&mut slabs);
        let boxes = slabs.iter().filter_map(|&slab| node.slab(slab));
        clusters.push(Arc::new(Cluster::new((Some(id), chunk.to_array()), Surface::of(id, node), boxes)));
    }
    clusters[first..].sort_by_key(|cluster| cluster.key);
}

/// Joins slabs that lie exactly on one another, and puts them in an order that does not depend on the one given.
pub(super) fn stack_slabs(slabs: &mut Vec<Slab>) {
    join_slabs(slabs, 1);
}

/// The same for those that follow one another along any axis.
pub(super) fn join_slabs(slabs: &mut Vec<Slab>, axis: usize) {
    let [a, b] = [[1, 2], [0, 2], [0, 1]][axis];
    let section = |(low, high): &Slab| [low[a], low[b], high[a], high[b]];
    slabs.sort_unstable_by_key(|slab| (section(slab), slab.0[axis]));
    slabs.dedup_by(|upper, lower| {
        let joined = section(upper) == section(lower) && upper.0[axis] == lower.1[axis] + 1;
        if joined {
            lower.1[axis] = upper.1[axis];
        }
        joined
    });
}

/// The builds that have been asked for, by the frame's index.
#[derive(Default)]
pub(super) struct Builds(Vec<Option<(FrameId, Arc<Build>)>>);

impl Builds {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// What was last built for a frame, though it may be out of date.
    pub fn last(&self, frame: FrameId) -> Option<&Arc<Build>> {
        self.0.get(frame.index() as usize)?.as_ref().filter(|(id, _)| *id == frame).map(|(_, build)| build)
    }

    pub fn current(&mut self, solids: &Solids, frame: FrameId) -> Option<&Arc<Build>> {
        if !self.last(frame).is_some_and(|build| build.is_current(solids, frame)) {
            let (index, build) = (frame.index() as usize, self.make(solids, frame));
            self.0.resize(self.0.len().max(index + 1), None);
            self.0[index] = build.map(|build| (frame, build));
        }
        self.last(frame)
    }

    /// Lets go of the builds of frames that have no solids any more.
    pub fn prune(&mut self, solids: &Solids) {
        for slot in self.0.iter_mut().filter(|slot| slot.as_ref().is_some_and(|(id, _)| solids.of(*id).is_none())) {
            *slot = None;
        }
    }

    fn make(&self, solids: &Solids, frame: FrameId) -> Option<Arc<Build>> {
        Build::new(solids, frame, self.last(frame).map(Arc::as_ref)).map(Arc::new)
    }
}

impl Reader<'_> {
    /// A body that would be stuck in a new block of `frame`. One that only rests against the cell is not.
    pub fn body_in(&self, frame: FrameId, block: &Primitive) -> Option<FrameId> {
        if self.bodies.nodes.is_empty() {
            return None;
        }
        let (stage, shape) = (&self.stage, Convex::new(block)?);
        let region = block.bounds().placed(&stage.frames[frame].pose);
        let mut near = Vec::new();
        self.index.visit_frames(stage, Moment::Now, |bounds| bounds.overlaps(&region), |id| near.push(id));
        near.sort_unstable();
        near.into_iter().find_map(|limb| {
            let body = stage.frames.lineage(limb).find(|&id| stage.frames[id].is_simulated())?;
            let is_other_body = self.bodies.nodes.contains_key(&body) && !stage.frames.is_within(frame, body);
            let pose = stage.frames.pose_in(frame, limb, Moment::Now);
            (is_other_body && self.sinks_into(limb, &shape, block.bounds(), pose)).then_some(body)
        })
    }

    fn sinks_into(&self, frame: FrameId, shape: &Convex, bounds: Aabb, pose: Pose) -> bool {
        let (shape, bounds, mut touching) = (shape.placed(pose), bounds.placed(&pose), Touching::new());
        let Some(build) = self.build_of(frame) else { return false };
        let near = build.clusters.iter().filter(|cluster| cluster.bounds.overlaps(&bounds));
        near.flat_map(|cluster| &cluster.pieces).filter(|piece| piece.bounds.overlaps(&bounds)).any(|piece| {
            piece.shape.touch(&shape, 0.0, &mut touching) && touching.points.iter().any(|point| point.dist < -SUNK)
        })
    }

    /// What a frame is built of now: from the cache, unless it was edited since the last tick.
    pub fn build_of(&self, frame: FrameId) -> Option<Arc<Build>> {
        let (solids, builds) = (&self.stage.solids, self.cache.builds());
        let cached = builds.last(frame).filter(|build| build.is_current(solids, frame));
        cached.cloned().or_else(|| builds.make(solids, frame))
    }
}

impl Reader<'_> {
    /// Of a frame that is known to be a body, without riders and cargo.
    pub fn mass_of(&self, id: FrameId) -> Mass {
        self.build_of(id).map_or(Mass::NONE, |build| self.bodies.nodes[&id].settings.mass_of(&build.volume))
    }

    /// Likewise its motion in the world, at its origin.
    pub fn twist_of(&self, id: FrameId) -> Twist {
        let frame = &self.stage.frames[id];
        self.motion_in_world(frame.parent, frame.relative.position, self.bodies.nodes[&id].velocity)
    }
}
