//! Links from other decks, which come and go with the frames' motion and so are found afresh by each search.

use std::collections::BTreeMap;

use aboard_math::Pose;
use glam::{DVec3, IVec2, Vec3Swizzles};

use super::atlas::Need;
use super::probe::{FARTHEST, Probe};
use super::tile::tile_of;
use super::{Chart, Link, MeshId, MeshKey, Navigator, Reach, Site, deck_of};
use crate::FrameId;
use crate::space::collision::{Aabb, Bounds};
use crate::space::frame::{Drive, FrameNode, Moment};
use crate::space::scene::Stage;

/// The cosine of the angle between two ups within which a walker can pass from one to the other.
const UPRIGHT: f64 = 0.8;
/// Times in a round of a motion at which links are looked for; and metres between two such poses, at least.
const TIMES: u32 = 64;
const STOP_SPACING: f64 = 0.4;
/// Metres that a lift may be above or below a floor, beyond a step, for a walker to wait for it there.
const LEVEL: f64 = 0.1;

/// A deck that plays a motion which will take it elsewhere.
pub(super) struct Lift {
    deck: FrameId,
    /// What takes its present pose in the world to each that it will have.
    moves: Vec<Pose>,
    /// Of its solids in all of those.
    bounds: Aabb,
}

/// The links that end in one tile.
pub(super) struct Arrivals<'a> {
    pub mesh: MeshId,
    pub tile: IVec2,
    pub reach: Reach,
    pub links: &'a mut Vec<Link>,
    /// Cleared if a tile that is needed has yet to be built.
    pub is_complete: &'a mut bool,
}

pub(super) fn lifts(stage: &Stage) -> Vec<Lift> {
    let lift = |(deck, node): (FrameId, &FrameNode)| {
        let Drive::Script(script) = &node.drive else { return None };
        let (times, own) = (script.round(stage.tick, stage.tick_rate)?, stage.solids.of(deck)?.bounds);
        let (parent, now) = (&stage.frames[node.parent], node.span.to);
        let size = own.mins.abs().max(own.maxs.abs()).length();
        let are_apart = |a: Pose, b: Pose| {
            // A turn counts for less, or a turntable would be tried in every one.
            let turned = a.vector(DVec3::ONE).distance(b.vector(DVec3::ONE)) * size.min(1.5);
            a.position.distance(b.position) + turned > STOP_SPACING
        };
        let mut poses = vec![now];
        for local in script.poses_in(times, TIMES) {
            let pose = parent.span.to * Pose { position: local.position * parent.scale, ..local };
            if poses.iter().all(|&known| are_apart(known, pose)) {
                poses.push(pose);
            }
        }
        let bounds = poses[1..].iter().map(|pose| own.placed(pose)).reduce(|all, own| all.union(&own))?;
        Some(Lift { deck, moves: poses[1..].iter().map(|&pose| pose * now.inverse()).collect(), bounds })
    };
    stage.frames.nodes.iter().filter_map(lift).collect()
}

impl Navigator<'_> {
    /// The part of a chart from which a link could end in a tile.
    pub(super) fn catchment(&mut self, into: &Arrivals) -> Option<Aabb> {
        let sizes = self.sizes(into.mesh);
        let across = (into.reach.leap() + 8.0 * sizes.cell).min(f64::from(FARTHEST) * sizes.cell);
        let Aabb { mins, maxs } = self.tile(into.mesh, into.tile).bounds?;
        let (below, above) = (sizes.climb + sizes.step, into.reach.drop() + sizes.step);
        Some(Aabb::new(mins - DVec3::new(across, below, across), maxs + DVec3::new(across, above, across)))
    }

    /// Adds the links that there are now.
    pub(super) fn link_decks(&mut self, into: &mut Arrivals) {
        let chart = self.key(into.mesh).chart;
        self.link_all_near(into, chart.pose_in_world(&self.scene.stage.frames, Moment::END), false);
    }

    /// Whether any lift could bring it links.
    pub(super) fn awaits(&mut self, into: &Arrivals, lifts: &[Lift]) -> bool {
        let (chart, frames) = (self.key(into.mesh).chart, &self.scene.stage.frames);
        let Some(region) = self.catchment(into).filter(|_| !lifts.is_empty()) else { return false };
        let region = region.placed(&chart.pose_in_world(frames, Moment::END));
        self.count_search_work(lifts.len() as u32 / 16);
        lifts.iter().any(|lift| lift.deck == chart.frame || lift.bounds.overlaps(&region))
    }

    /// Adds those that there will be.
    pub(super) fn link_lifts(&mut self, into: &mut Arrivals, lifts: &[Lift]) {
        let (chart, stage) = (self.key(into.mesh).chart, self.scene.stage);
        let (Some(region), here) = (self.catchment(into), chart.pose_in_world(&stage.frames, Moment::END)) else {
            return;
        };
        for lift in lifts {
            if lift.deck == chart.frame {
                lift.moves.iter().for_each(|&by| self.link_all_near(into, by * here, true));
            } else if lift.bounds.overlaps(&region.placed(&here)) && !stage.frames.is_within(chart.frame, lift.deck) {
                for &by in &lift.moves {
                    let pose = (by * stage.frames[lift.deck].span.to).relative_to(here);
                    let part = solids_within(stage, lift.deck, pose, &region);
                    part.into_iter().for_each(|part| self.link_deck(into, (lift.deck, pose), &part, true));
                }
            }
        }
    }

    /// `here` is the pose in the world that the tile's chart is taken to have.
    fn link_all_near(&mut self, into: &mut Arrivals, here: Pose, waits: bool) {
        let (scene, own) = (self.scene, self.key(into.mesh).chart.frame);
        let Some(region) = self.catchment(into).filter(|_| !scene.index.has_solids_only_on(own)) else { return };
        let (stage, in_world, mut near) = (scene.stage, region.placed(&here), BTreeMap::<FrameId, Aabb>::new());
        let pose_of = |frame: FrameId| stage.frames[frame].span.to.relative_to(here);
        scene.index.visit_frames(
            stage,
            Moment::END,
            |bounds| bounds.overlaps(&in_world),
            |frame| {
                let deck = deck_of(stage, frame);
                let goes_along = deck == own || (waits && stage.frames.is_within(deck, own));
                if let Some(part) =
                    (!goes_along).then(|| solids_within(stage, frame, pose_of(frame), &region)).flatten()
                {
                    near.entry(deck).and_modify(|all| *all = all.union(&part)).or_insert(part);
                }
            },
        );
        self.count_search_work(4);
        near.into_iter().for_each(|(deck, part)| self.link_deck(into, (deck, pose_of(deck)), &part, waits));
    }

    /// The other deck's pose, and the `part` of it that is near, are in the tile's chart.
    fn link_deck(&mut self, into: &mut Arrivals, (deck, pose): (FrameId, Pose), part: &Aabb, waits: bool) {
        let (sizes, gauge) = (self.sizes(into.mesh), self.key(into.mesh).gauge);
        let Some((chart, _)) = Chart::at(&self.scene, deck, pose.inverse_point(part.center().with_y(part.maxs.y)))
        else {
            return;
        };
        let inward = pose * chart.own_pose();
        if inward.vector(DVec3::Y).y < UPRIGHT {
            return;
        }
        let (other, outward, there) =
            (self.mesh(MeshKey { chart, gauge }), inward.inverse(), part.placed(&inward.inverse()));
        let [low, high] = [there.mins, there.maxs].map(|corner| tile_of(sizes.cell_at(corner.xz())));
        let tiles = Vec::from_iter((low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z))));
        if tiles.iter().filter(|&&tile| !self.afford(other, tile, Need::Built)).count() > 0 {
            *into.is_complete = false;
            return;
        }
        let (Some(own_bounds), farthest) = (self.tile(into.mesh, into.tile).bounds, f64::from(FARTHEST) * sizes.cell)
        else {
            return;
        };
        let heads_for = |start: DVec3, way: DVec3, bounds: &Aabb| {
            let swept = Aabb::new(start, start).swept(way * farthest);
            let fall = if waits { sizes.step + LEVEL } else { into.reach.drop() };
            swept.swept(DVec3::Y * sizes.climb).swept(DVec3::NEG_Y * fall).overlaps(bounds)
        };
        let (mut probes, first) = (Vec::new(), into.links.len());
        for tile in tiles {
            for post in self.tile(other, tile).posts.iter().filter(|post| !post.is_a_corner) {
                if heads_for(inward.point(post.point), inward.vector(post.outward.extend(0.0).xzy()), &own_bounds) {
                    let from = Site { mesh: other, tile, rect: post.rect, point: post.point };
                    probes.push(Probe { from, outward: post.outward, to: into.mesh, pose: inward, run_up: 0.0 });
                }
            }
        }
        // Where the other deck lies under this one's edge, it has no post of its own.
        for post in self.tile(into.mesh, into.tile).clone().posts.iter().filter(|post| !post.is_a_corner) {
            let way = post.outward.extend(0.0).xzy();
            if heads_for(post.point, way, part) {
                let from = Site { mesh: into.mesh, tile: into.tile, rect: post.rect, point: post.point };
                let back = -outward.vector(way).xz().normalize_or_zero();
                let found = self.probe(Probe { from, outward: post.outward, to: other, pose: outward, run_up: 0.0 });
                let lengths =
                    found.iter().map(|flight| (flight.to, inward.point(flight.to.point).distance(post.point)));
                probes.extend(lengths.map(|(from, run_up)| Probe {
                    from,
                    outward: back,
                    to: into.mesh,
                    pose: inward,
                    run_up,
                }));
                self.count_search_work(6);
            }
        }
        self.count_search_work(10 + 6 * probes.len() as u32);
        for probe in probes {
            let is_wanted =
                |link: &Link| link.to.tile == into.tile && (!waits || link.rise.abs() <= sizes.step + LEVEL);
            into.links.extend(self.links_from(probe, into.reach).filter(is_wanted));
        }
        into.links[first..].iter_mut().for_each(|link| link.waits = waits);
    }
}

/// The box around a frame's solids, as far as they are in a region of the chart where the frame has `pose`.
fn solids_within(stage: &Stage, frame: FrameId, pose: Pose, region: &Aabb) -> Option<Aabb> {
    let (own, local) = (stage.solids.of(frame)?, region.placed(&pose.inverse()));
    let part = own.bounds.placed(&pose).intersection(region)?;
    own.near(|bounds| bounds.overlaps(&local))
        .any(|id| stage.solids.nodes[id].measure().overlaps(&local))
        .then_some(part)
}
