//! Links up and down ladders, which may stand on one deck and lean on another.

use aboard_math::Pose;
use glam::{DVec3, Vec3Swizzles};

use super::decks::Arrivals;
use super::{Chart, Link, MeshKey, Navigator, Passage, Site, Tolerance, deck_of};
use crate::space::collision::{Aabb, Bounds};
use crate::space::frame::Moment;
use crate::space::scene::Zone;
use crate::{Role, VolumeId};

/// The most ladders that are followed end to end.
const MAX_SECTIONS: usize = 64;

/// A ladder in the world. It is faced along its -Z.
#[derive(Clone, Copy)]
struct Ladder {
    pose: Pose,
    bounds: Aabb,
}

impl Ladder {
    /// A point before it, or with a negative `ahead` behind it.
    fn point(&self, height: f64, ahead: f64) -> DVec3 {
        self.pose.point(DVec3::new(self.bounds.center().x, height, self.bounds.mins.z + ahead))
    }
}

impl Navigator<'_> {
    pub(super) fn link_ladders(&mut self, into: &mut Arrivals) {
        let Some(region) = self.scene.index.has(Role::Ladder).then(|| self.catchment(into)).flatten() else { return };
        let (sizes, frames) = (self.sizes(into.mesh), &self.scene.stage.frames);
        let here = self.key(into.mesh).chart.pose_in_world(frames, Moment::END);
        let (stand_off, tolerance) =
            (sizes.radius + 2.0 * sizes.cell, Tolerance { cells: 2, depth: sizes.height + sizes.step });
        for (_, ladder) in self.ladders_in(&region.placed(&here)) {
            let [lowest, highest] = [-1.0, 1.0].map(|way| self.last_section(ladder, way));
            let foot = lowest.point(lowest.bounds.mins.y + sizes.height / 2.0, stand_off);
            let head = highest.point(highest.bounds.maxs.y, -stand_off);
            for (start, end, way) in [(foot, head, DVec3::NEG_Z), (head, foot, DVec3::Z)] {
                let is_near = region.contains_local_point(here.inverse_point(end));
                let to = is_near.then(|| self.locate(into.mesh, here.inverse_point(end), tolerance)).flatten();
                let Some(to) = to.filter(|to| to.tile == into.tile) else { continue };
                let Some(from) = self.locate_on_any_deck(into, start, tolerance) else { continue };
                let there = self.key(from.mesh).chart.pose_in_world(frames, Moment::END);
                let offset = there.inverse_point(here.point(to.point)) - from.point;
                let outward = there.inverse_vector(ladder.pose.vector(way)).xz().normalize_or_zero();
                let (length, rise) = (offset.xz().length(), offset.y);
                into.links.push(Link { from, to, outward, length, rise, passage: Passage::Climb, waits: false });
            }
            self.count_search_work(20);
        }
    }

    /// Whether there is a ladder within some metres of a point of the world.
    pub fn has_ladder_near(&self, point: DVec3, metres: f64) -> bool {
        !self.ladders_in(&Aabb::new(point, point).padded(metres)).is_empty()
    }

    fn ladders_in(&self, region: &Aabb) -> Vec<(VolumeId, Ladder)> {
        let stage = self.scene.stage;
        let ladder = |zone: Zone| {
            let Zone::Volume(id) = zone else { return None };
            let node = Some(&stage.volumes[id]).filter(|node| node.volume.role == Role::Ladder)?;
            let (pose, bounds) =
                (stage.frames[node.volume.placement.frame].span.to * node.region.pose, node.region.own_bounds?);
            bounds.placed(&pose).overlaps(region).then_some((id, Ladder { pose, bounds }))
        };
        let mut found = Vec::from_iter(self.scene.index.zones_in(*region).filter_map(ladder));
        found.sort_unstable_by_key(|(id, _)| *id);
        found
    }

    /// The highest of those that are end to end with one, or with a `way` of -1 the lowest.
    fn last_section(&self, first: Ladder, way: f64) -> Ladder {
        let next = |&Ladder { pose, bounds }: &Ladder| {
            let beyond = pose.point(bounds.center() + DVec3::Y * way * (bounds.half_extents().y + 0.1));
            self.ladders_in(&Aabb::new(beyond, beyond)).first().map(|&(_, ladder)| ladder)
        };
        std::iter::successors(Some(first), next).take(MAX_SECTIONS).last().unwrap_or(first)
    }

    /// The highest floor that is near a point of the world.
    fn locate_on_any_deck(&mut self, into: &mut Arrivals, point: DVec3, tolerance: Tolerance) -> Option<Site> {
        let (scene, mut decks) = (self.scene, Vec::new());
        let region = Aabb::new(point, point).padded(tolerance.depth);
        let is_near = |frame| {
            scene
                .stage
                .solids
                .of(frame)
                .is_some_and(|own| own.bounds.placed(&scene.stage.frames[frame].span.to).overlaps(&region))
        };
        scene.index.visit_frames(
            scene.stage,
            Moment::END,
            |bounds| bounds.overlaps(&region),
            |frame| {
                decks.extend(is_near(frame).then(|| deck_of(scene.stage, frame)));
            },
        );
        decks.sort_unstable();
        decks.dedup();
        let floors = decks.into_iter().filter_map(|deck| {
            let local = scene.stage.frames[deck].span.to.inverse_point(point);
            let (chart, _) = Chart::at(&scene, deck, local)?;
            let (mesh, feet) =
                (self.mesh(MeshKey { chart, ..self.key(into.mesh) }), chart.own_pose().inverse_point(local));
            let is_there = self.afford_at(mesh, feet);
            *into.is_complete &= is_there;
            is_there.then(|| self.locate(mesh, feet, tolerance)).flatten().map(|site| (feet.y - site.point.y, site))
        });
        floors.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, site)| site)
    }
}
