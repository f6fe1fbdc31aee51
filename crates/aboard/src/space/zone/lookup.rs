//! Which interior, water or ladder a place is in.

use glam::DVec3;

use super::{Role, Sea, VolumeNode};
use crate::space::collision::{Aabb, Body, Bounds};
use crate::space::frame::Moment;
use crate::space::scene::{Scene, Zone};
use crate::space::tolerances::{EXIT_MARGIN, NEGLIGIBLE};
use crate::{FrameId, Layers, VolumeId};

/// A point of a frame at some moment, and the layers of whoever is there.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub frame: FrameId,
    pub point: DVec3,
    pub moment: Moment,
    pub layers: Layers,
}

impl Scene<'_> {
    /// The location in the coordinates of another frame.
    #[inline]
    pub fn point_in(&self, location: &Location, frame: FrameId) -> DVec3 {
        if frame == location.frame {
            location.point
        } else {
            self.stage.frames.pose_in(location.frame, frame, location.moment).point(location.point)
        }
    }

    /// The zones that may be within `reach` of the location, in no promised order.
    #[inline]
    pub fn zones_near(&self, location: &Location, reach: f64) -> impl Iterator<Item = Zone> + use<'_> {
        let point = self.stage.frames.pose_at(location.frame, location.moment).point(location.point);
        self.index.zones_in(Aabb::new(point, point).padded(reach + NEGLIGIBLE))
    }

    fn volumes_near(
        &self,
        location: &Location,
        reach: f64,
        role: Role,
    ) -> impl Iterator<Item = (VolumeId, &VolumeNode)> + use<'_> {
        let layers = location.layers;
        let ids = self
            .zones_near(location, reach)
            .filter_map(|zone| if let Zone::Volume(id) = zone { Some(id) } else { None });
        let volumes = ids.map(|id| (id, &self.stage.volumes[id]));
        volumes.filter(move |(_, node)| node.volume.role == role && node.volume.mask.meets(layers))
    }

    /// The smallest interior that holds the location, among those whose frame is `allowed`.
    pub fn interior_at(&self, location: &Location, allowed: impl Fn(FrameId) -> bool) -> Option<VolumeId> {
        if !self.index.has(Role::Interior) {
            return None;
        }
        let holding = self.volumes_near(location, EXIT_MARGIN, Role::Interior).filter(|(_, node)| {
            let frame = node.volume.placement.frame;
            let margin = if self.stage.frames.is_within(location.frame, frame) { EXIT_MARGIN } else { 0.0 };
            allowed(frame) && node.region.holds(self.point_in(location, frame), margin)
        });
        holding.min_by(|a, b| a.1.region.size().total_cmp(&b.1.region.size()).then(a.0.cmp(&b.0))).map(|(id, _)| id)
    }

    /// The frame of the water that the location is in, for someone who may stand on `ground`. An interior keeps out all
    /// water but its own; on a body, only within the hull.
    #[inline]
    pub fn water_at(&self, location: &Location, ground: Option<FrameId>) -> Option<FrameId> {
        self.flow_at(location, ground).map(|(frame, _)| frame)
    }

    /// The same, with the metres a second at which that water moves there, in its frame.
    pub fn flow_at(&self, location: &Location, ground: Option<FrameId>) -> Option<(FrameId, DVec3)> {
        if !self.index.has(Role::Water) {
            return None;
        }
        let wet = self.zones_near(location, 0.0).filter_map(|zone| match zone {
            Zone::Volume(id) => {
                let node @ VolumeNode { volume, region, .. } = &self.stage.volumes[id];
                let applies = volume.role == Role::Water && volume.mask.meets(location.layers);
                let frame = volume.placement.frame;
                let point =
                    applies.then(|| self.point_in(location, frame)).filter(|&point| region.holds(point, 0.0))?;
                if !node.has_waves() {
                    return Some((frame, region.pose.vector(volume.current), zone));
                }
                let sea = Sea::new(self.stage, node, location.moment, 0.0);
                let sample = sea.sample(sea.pose.inverse_point(point));
                (sample.depth >= 0.0).then(|| (frame, sea.pose.vector(sample.velocity), zone))
            }
            Zone::Liquid(id) => {
                let node = &self.stage.solids.nodes[id];
                node.solid
                    .grid()?
                    .is_liquid(node.cell_at(self.point_in(location, node.frame()))?)
                    .then(|| (node.frame(), DVec3::ZERO, zone))
            }
            Zone::Field(_) => None,
        });
        let frames = &self.stage.frames;
        let keeps_out = |node: &VolumeNode, water: FrameId| {
            let frame = node.volume.placement.frame;
            let point = self.point_in(location, frame);
            !frames.is_within(water, frame)
                && ground.is_none_or(|ground| frames.is_within(ground, frame))
                && node.region.holds(point, 0.0)
                && node.hull.iter().all(|hull| hull.iter().all(|plane| plane.height(point) <= 0.0))
        };
        let wet = wet.filter(|&(water, ..)| {
            !self.volumes_near(location, 0.0, Role::Interior).any(|(_, it)| keeps_out(it, water))
        });
        wet.min_by_key(|&(frame, _, zone)| (frame != location.frame, frame, zone)).map(|(frame, flow, _)| (frame, flow))
    }

    /// The volumes of a role that a body at the location overlaps.
    pub fn volumes_touching(&self, role: Role, location: Location, body: &Body) -> impl Iterator<Item = VolumeId> {
        self.volumes_near(&location, body.reach(), role).filter_map(move |(id, node)| {
            let pose = self.stage.frames.pose_in(node.volume.placement.frame, location.frame, location.moment);
            body.is_within(0.0, location.point, &node.region.shape.as_ref()?.placed(&pose)).then_some(id)
        })
    }
}
