//! What of a body keeps water out: its solids, and its interiors as far as they lie within the convex hull of those.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use aboard_math::Pose;
use glam::DVec3;

use super::mesh;
use super::shapes::{self, Triangle};
use super::tetrahedra::{Moments, Tetrahedron, clip_polygon};
use super::waves::Lumps;
use crate::dynamics::build::{Build, Cluster};
use crate::dynamics::roster::Context;
use crate::space::collision::{Aabb, HalfSpace, Primitive};
use crate::space::scene::Zone;
use crate::space::zone::Role;
use crate::{FrameId, VolumeId};

/// A volume that displaces water, in the body's coordinates. No two of a body's interiors and solids overlap in it.
pub(super) struct Displacer {
    pub tetrahedra: Vec<Tetrahedron>,
    pub whole: Moments,
    pub bounds: Aabb,
    /// Its centre and radius, if it is a whole ball.
    pub ball: Option<(DVec3, f64)>,
}

impl Displacer {
    /// The least and the greatest height that it may have over a plane.
    pub fn heights(&self, over: &HalfSpace) -> (f64, f64) {
        match self.ball {
            Some((centre, radius)) => (over.height(centre) - radius, over.height(centre) + radius),
            None => over.heights(&self.bounds),
        }
    }

    fn new(filled: &[Tetrahedron], left_out: &[&[HalfSpace]]) -> Self {
        let (mut tetrahedra, mut whole) = (Vec::new(), Moments::NONE);
        filled.iter().for_each(|it| it.outside(left_out, &mut |part| tetrahedra.push(part)));
        tetrahedra.iter().for_each(|it| whole.add(it.moments()));
        let corners = tetrahedra.iter().flat_map(|it| it.corners);
        let bounds = corners.fold(Aabb::new_invalid(), |all, it| Aabb::new(all.mins.min(it), all.maxs.max(it)));
        Self { tetrahedra, whole, bounds, ball: None }
    }
}

/// A cluster, or all those of one mesh.
struct Part {
    first: Arc<Cluster>,
    displacer: Displacer,
    /// Of its convex hull, if the body has an interior.
    corners: Vec<DVec3>,
}

impl Part {
    fn new(clusters: &[Arc<Cluster>], interiors: &[&[HalfSpace]]) -> Self {
        let primitives = || clusters.iter().flat_map(|cluster| &cluster.pieces).map(|piece| &piece.primitive);
        let triangle =
            |primitive: &Primitive| if let Primitive::Triangle(corners) = *primitive { Some(corners) } else { None };
        let triangles: Vec<Triangle> = primitives().filter_map(triangle).collect();
        let shell: f64 = clusters.iter().map(|cluster| cluster.volume.amount).sum();
        // A sheet with faces on both sides is closed too, and holds nothing.
        let holds = |filled: &Vec<Tetrahedron>| filled.iter().map(|it| it.moments().volume).sum::<f64>() > 1e-6 * shell;
        let filled = mesh::enclosed(&triangles).filter(holds);
        let filled = filled.unwrap_or_else(|| primitives().flat_map(shapes::tetrahedra).collect());
        let mut displacer = Displacer::new(&filled, interiors);
        if let (Some(&Primitive::Round { start, axis: DVec3::ZERO, radius }), true) =
            (primitives().next(), interiors.is_empty())
        {
            displacer.ball = Some((start, radius));
            displacer.bounds = clusters[0].bounds;
        }
        let mut corners: Vec<_> = primitives().filter(|_| !interiors.is_empty()).flat_map(shapes::corners).collect();
        let (_, outer) = shapes::hull_of(&corners);
        if !outer.is_empty() {
            corners = outer;
        }
        Self { first: clusters[0].clone(), displacer, corners }
    }
}

/// Enough of an interior to tell whether it has changed.
type Interior = (VolumeId, Pose, Aabb);

pub(super) struct Hull {
    build: Arc<Build>,
    interiors: Vec<Interior>,
    parts: Vec<Arc<Part>>,
    rooms: Vec<Displacer>,
    /// Worked out when it first meets waves.
    lumps: OnceLock<Lumps>,
    /// The convex hull of its solids, if it has an interior.
    pub outer: Arc<[HalfSpace]>,
}

impl Hull {
    pub fn displacers(&self) -> impl Iterator<Item = &Displacer> + Clone {
        self.parts.iter().map(|part| &part.displacer).chain(&self.rooms)
    }

    pub fn lumps(&self) -> &Lumps {
        self.lumps.get_or_init(|| Lumps::new(self.displacers()))
    }

    /// It shares with `old` the parts that have not changed.
    fn new(cx: &Context, build: &Arc<Build>, interiors: Vec<Interior>, old: Option<&Self>) -> Self {
        let regions = interiors.iter().filter_map(|it| cx.state.stage.volumes[it.0].region.shape.as_ref());
        let faces: Vec<_> = regions.map(|shape| shapes::hull_of(&shapes::corners(shape)).0).collect();
        let spaces: Vec<_> = faces.iter().map(|faces| shapes::half_spaces(faces)).collect();
        let spaces: Vec<_> = spaces.iter().map(Vec::as_slice).collect();

        let known = old.filter(|old| old.interiors == interiors).map_or(&[][..], |old| &old.parts);
        let is_mesh = |cluster: &Cluster| matches!(cluster.pieces[0].primitive, Primitive::Triangle(_));
        let groups = build.clusters.chunk_by(|a, b| a.key.0 == b.key.0 && is_mesh(a));
        let parts = groups.map(|clusters| {
            let place = known.binary_search_by_key(&clusters[0].key, |part| part.first.key).ok();
            let same = place.map(|place| &known[place]).filter(|part| Arc::ptr_eq(&part.first, &clusters[0]));
            same.cloned().unwrap_or_else(|| Arc::new(Part::new(clusters, &spaces)))
        });
        let parts: Vec<_> = parts.collect();

        let corners: Vec<_> = parts.iter().flat_map(|part| part.corners.iter().copied()).collect();
        let outer = shapes::hull_of(&corners).0;
        let outer_spaces = shapes::half_spaces(&outer);
        let rooms = (0..faces.len()).filter(|_| !outer.is_empty()).map(|room| {
            let mut shared = Vec::new();
            cut_faces(&faces[room], &outer_spaces, &mut shared);
            cut_faces(&outer, spaces[room], &mut shared);
            Displacer::new(&shapes::fan(&shapes::hull_of(&shared).0), &spaces[..room])
        });
        let rooms = rooms.collect();
        Self { build: build.clone(), rooms, lumps: OnceLock::new(), outer: outer_spaces.into(), interiors, parts }
    }
}

/// Adds the corners of what is left of some faces within a region.
fn cut_faces(faces: &[Triangle], region: &[HalfSpace], corners: &mut Vec<DVec3>) {
    for face in faces {
        let mut polygon = face.to_vec();
        region.iter().for_each(|space| clip_polygon(&mut polygon, space));
        corners.append(&mut polygon);
    }
}

/// The hulls of the bodies that have been near water.
#[derive(Default)]
pub(in crate::dynamics) struct Hulls {
    known: BTreeMap<FrameId, Hull>,
}

impl Hulls {
    pub fn clear(&mut self) {
        self.known.clear();
    }

    pub fn prune(&mut self, cx: &Context) {
        if cx.state.stage.has_changes() {
            self.known.retain(|id, _| cx.state.bodies.nodes.contains_key(id));
        }
    }

    pub(super) fn of(&mut self, cx: &Context, id: FrameId, build: &Arc<Build>) -> &Hull {
        let interiors = || {
            let volumes = cx.scene.index.zones_of(id).filter_map(|(zone, bounds)| match zone {
                Zone::Volume(id) => Some((id, &cx.state.stage.volumes[id], bounds)),
                _ => None,
            });
            volumes
                .filter(|(_, node, _)| node.volume.role == Role::Interior)
                .map(|(id, node, bounds)| (id, node.region.pose, bounds))
        };
        let old = self.known.get(&id);
        if !old.is_some_and(|old| Arc::ptr_eq(&old.build, build) && old.interiors.iter().copied().eq(interiors())) {
            let hull = Hull::new(cx, build, interiors().collect(), old);
            self.known.insert(id, hull);
        }
        &self.known[&id]
    }
}
