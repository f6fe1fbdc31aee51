//! Where a body's interior keeps water out: as far as it displaces it, within the convex hull of the body's solids.

use aboard_math::Pose;

use super::hull::Hulls;
use super::{is_water, shapes};
use crate::dynamics::Dynamics;
use crate::dynamics::build::Builds;
use crate::dynamics::contact::Track;
use crate::dynamics::member::Member;
use crate::dynamics::roster::Context;
use crate::space::collision::{Aabb, Bounds, HalfSpace, swept_bounds};
use crate::space::frame::{Drive, Moment};
use crate::space::scene::Zone;
use crate::space::tolerances::bodies::SUNK;
use crate::space::zone::{Location, Role};
use crate::{FrameId, Layers};

/// A dry region near a body.
pub(super) struct Shelter {
    /// The water of this frame, and of those that hang from it, is not kept out.
    pub frame: FrameId,
    /// Those of its planes that cut the body, in the body's coordinates. With none, all of the body is dry.
    pub planes: Vec<HalfSpace>,
}

impl Dynamics<'_> {
    /// Gives each interior that is on a body and near water the hull of that body.
    pub(in crate::dynamics) fn fit_interiors_to_hulls(&mut self, builds: &mut Builds, hulls: &mut Hulls) {
        if !self.scene.index.has(Role::Interior) || !self.scene.index.has(Role::Water) {
            return;
        }
        for index in 0..self.scene.stage.volumes.slot_count() as u32 {
            let (cx, stage) = (self.context(), &*self.scene.stage);
            let interior = stage.volumes.at_index(index).filter(|(_, node)| node.volume.role == Role::Interior);
            let Some((id, node)) = interior else { continue };
            let frame = node.volume.placement.frame;
            let is_near_water = |bounds: Aabb| {
                let mut near = cx.scene.index.placed_zones_in(swept_bounds(&cx.frames[frame], &bounds));
                near.any(|(zone, on, _)| is_water(stage, zone) && !cx.frames.is_within(on, frame))
            };
            let is_hull = cx.frames[frame].drive == Drive::Body && node.region.bounds().is_some_and(is_near_water);
            let build = is_hull.then(|| builds.current(&stage.solids, frame)).flatten();
            let outer = build.map(|build| hulls.of(&cx, frame, build).outer.clone());
            self.scene.stage.volumes[id].hull = outer.filter(|planes| !planes.is_empty());
        }
    }
}

impl Member {
    /// Those near a body that has `pose` in its home halfway through the tick, and is then in a region of the world.
    pub(super) fn shelters(&self, cx: &Context, id: FrameId, pose: Pose, region: Aabb) -> Vec<Shelter> {
        let (frames, volumes, spot) = (cx.frames, &cx.state.stage.volumes, self.spot());
        let interior = cx.scene.interior_at(&spot, |frame| frames.is_within(self.home, frame)).map(|it| &volumes[it]);
        let whole = interior.filter(|node| node.hull.is_none());
        let mut shelters =
            Vec::from_iter(whole.map(|it| Shelter { frame: it.volume.placement.frame, planes: Vec::new() }));

        let near = cx.scene.index.placed_zones_in(region);
        let mut near: Vec<_> =
            near.filter_map(|(zone, ..)| if let Zone::Volume(id) = zone { Some(id) } else { None }).collect();
        near.sort_unstable();
        let bounds = self.outline.build.bounds;
        for node in near.into_iter().map(|id| &volumes[id]).filter(|node| node.volume.mask.meets(spot.layers)) {
            let frame = node.volume.placement.frame;
            let Some((hull, shape)) = node.hull.as_ref().zip(node.region.shape.as_ref()) else { continue };
            if frames.is_within(frame, id) {
                continue;
            }
            let track = Track::of_frame(cx, frame, self.home, pose.position, (cx.dt / 2.0, cx.dt));
            let in_body = track.pose.relative_to(pose);
            let mut planes: Vec<_> = hull.iter().map(|plane| plane.placed(in_body)).collect();
            shapes::bound(&shape.placed(&in_body), bounds.center(), &mut planes);
            // What has sunk into the floor is as dry as the rest.
            planes.iter_mut().for_each(|plane| plane.offset += SUNK);
            planes.retain(|plane| plane.heights(&bounds).1 > 0.0);
            if planes.iter().all(|plane| plane.heights(&bounds).0 < 0.0) {
                shelters.push(Shelter { frame, planes });
            }
        }
        shelters
    }
}

/// Whether the interior of what carries a body surely keeps the water of a frame off it.
pub(in crate::dynamics) fn is_sheltered(cx: &Context, body: FrameId, water: FrameId) -> bool {
    let (frames, stage) = (cx.frames, cx.scene.stage);
    let (space, point) = (frames[body].parent, frames[body].relative.position);
    let spot = Location { frame: space, point, moment: Moment::START, layers: Layers::ALL };
    let Some(interior) = cx.scene.interior_at(&spot, |frame| frames.is_within(space, frame)) else { return false };
    let (node, frame) = (&stage.volumes[interior], stage.volumes[interior].volume.placement.frame);
    let is_within_hull = node.hull.as_ref().zip(stage.solids.of(body)).is_none_or(|(hull, own)| {
        let bounds = own.bounds.placed(&frames.pose_in(body, frame, Moment::START));
        hull.iter().all(|plane| plane.heights(&bounds).1 < SUNK)
    });
    is_within_hull && !frames.is_within(water, frame)
}
