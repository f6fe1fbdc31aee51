//! Where characters and goals are, on the meshes.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::trip::{End, Leg};
use super::{Goal, Steering};
use crate::character::{CharacterNode, Characters, Mode};
use crate::navigation::{Chart, Gauge, MeshKey, Navigator, Reach, Search, Site, Terms, Tolerance};
use crate::space::frame::Moment;
use crate::space::scene::Scene;
use crate::{CharacterId, FrameId, Layers, Query, Route};

/// Metres below a character in the air, and below a point, at which ground is looked for.
const BELOW_A_JUMPER: f64 = 50.0;
const BELOW_A_POINT: f64 = 2.0;
/// Metres above it from which that is, so that a point may be a little in the ground.
const LIFT: f64 = 0.3;
/// Cells from the mesh within which something is on it. A character may also be on a rail, or in a nook.
const ON: i32 = 3;
const BESIDE: i32 = 8;

/// A place on the ground.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub frame: FrameId,
    pub point: DVec3,
    pub kind: SpotKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SpotKind {
    Point,
    Character,
}

#[derive(Clone, Copy)]
pub(super) enum Found {
    At(Site),
    /// Its tile has yet to be built.
    NotYet,
    Nowhere,
}

/// One who wants a way.
#[derive(Clone, Copy)]
pub(super) struct Seeker {
    pub spot: Spot,
    pub gauge: Gauge,
    pub reach: Reach,
    pub is_swimming: bool,
    chart: Chart,
    gravity: f64,
    teleports: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Surveyor<'a> {
    pub scene: Scene<'a>,
    pub characters: &'a Characters,
}

impl Found {
    pub fn site(self) -> Option<Site> {
        if let Self::At(site) = self { Some(site) } else { None }
    }
}

impl Seeker {
    pub fn mesh(&self) -> MeshKey {
        MeshKey { chart: self.chart, gauge: self.gauge }
    }

    /// A leg that stays where it is.
    pub fn leg(&self, scene: &Scene, mesh: MeshKey) -> Leg {
        let &Self { spot, reach, gravity, teleports, .. } = self;
        let from = mesh.chart.pose_of(&scene.stage.frames, spot.frame, Moment::END).point(spot.point);
        let corners = ArrayVec::from_iter([from]);
        Leg {
            mesh,
            reach,
            gravity,
            ground: spot.frame,
            teleports,
            from,
            corners,
            end: End::Nearest,
            beyond: 0.0,
            hop: from.y,
        }
    }
}

impl Surveyor<'_> {
    /// None where nothing has weight.
    pub(super) fn seeker(&self, id: CharacterId, steering: &Steering) -> Option<Seeker> {
        let node = &self.characters[id];
        let (spot, settings) = (self.spot_of(node), &node.own.settings);
        let (chart, gravity) = Chart::at(&self.scene, spot.frame, spot.point)?;
        let gravity = gravity * settings.gravity_scale;
        Some(Seeker {
            spot,
            gauge: Gauge::new(settings, gravity, steering.through, steering.swims),
            reach: Reach::new(settings, gravity, steering.max_drop),
            is_swimming: node.own.mode == Mode::Swim,
            chart,
            gravity,
            teleports: node.rider.teleports,
        })
    }

    /// Those that exist, each with the character that it is.
    pub(super) fn goals(&self, goal: &Goal) -> Vec<(Option<CharacterId>, Spot)> {
        match *goal {
            Goal::Stop => Vec::new(),
            Goal::Characters(ref targets) => {
                let present =
                    targets.iter().filter_map(|&id| Some((id, self.characters.get(id).filter(|it| it.own.enabled)?)));
                present.map(|(id, node)| (Some(id), self.spot_of(node))).collect()
            }
            Goal::Point { frame, point } => {
                let spot =
                    self.scene.stage.frames.nodes.get(frame).map(|_| Spot { frame, point, kind: SpotKind::Point });
                Vec::from_iter(spot.map(|spot| (None, self.ground_under(spot, BELOW_A_POINT, Layers::ALL))))
            }
        }
    }

    fn spot_of(&self, node: &CharacterNode) -> Spot {
        let (rider, frames) = (&node.rider, &self.scene.stage.frames);
        let point = rider.now.position - rider.now.up * node.own.size().radius;
        let spot = Spot { frame: rider.frame, point, kind: SpotKind::Character };
        match rider.ground.filter(|ground| frames.nodes.get(ground.frame).is_some()) {
            Some(ground) => Spot {
                frame: ground.frame,
                point: frames.pose_in(rider.frame, ground.frame, Moment::START).point(point),
                ..spot
            },
            None if node.own.mode == Mode::Swim => spot,
            None => self.ground_under(spot, BELOW_A_JUMPER, node.own.settings.mask),
        }
    }

    /// The spot itself if there is none.
    fn ground_under(&self, spot: Spot, depth: f64, mask: Layers) -> Spot {
        let Some((chart, _)) = Chart::at(&self.scene, spot.frame, spot.point) else { return spot };
        let frames = &self.scene.stage.frames;
        let up = chart.pose_in_world(frames, Moment::Now).vector(DVec3::Y);
        let solids = Query::new(self.scene, None).without_attachments().mask(mask);
        let hit = solids.ray(frames[spot.frame].pose.point(spot.point) + up * LIFT, -up, depth + LIFT).ok().flatten();
        hit.filter(|hit| hit.distance > 0.0).map_or(spot, |hit| Spot {
            frame: hit.frame,
            point: hit.local_point,
            ..spot
        })
    }

    /// On the mesh of the spot's own deck, or else of one that carries that. It takes the chart of any of `goals` that will do.
    pub(super) fn find(&self, navigator: &mut Navigator, spot: Spot, gauge: Gauge, goals: &[Option<Site>]) -> Found {
        let frames = &self.scene.stage.frames;
        let widths = if spot.kind == SpotKind::Point { &[ON][..] } else { &[ON, BESIDE] };
        for (&cells, frame) in
            widths.iter().flat_map(|cells| frames.lineage(spot.frame).map(move |frame| (cells, frame)))
        {
            let Some((own, _)) =
                Chart::at(&self.scene, frame, frames.pose_in(spot.frame, frame, Moment::END).point(spot.point))
            else {
                continue;
            };
            let shared =
                goals.iter().flatten().map(|goal| navigator.key(goal.mesh).chart).find(|chart| chart.is_like(own));
            let chart = shared.unwrap_or(own);
            let (mesh, feet) = (
                navigator.mesh(MeshKey { chart, gauge }),
                chart.pose_of(frames, spot.frame, Moment::END).point(spot.point),
            );
            if !navigator.afford_at(mesh, feet) {
                return Found::NotYet;
            }
            let sizes = navigator.sizes(mesh);
            let depth = if cells == ON { sizes.step + sizes.radius } else { sizes.height };
            if let Some(site) = navigator.locate(mesh, feet, Tolerance { cells, depth }) {
                return Found::At(site);
            }
        }
        Found::Nowhere
    }

    pub fn route(&self, navigator: &mut Navigator, id: CharacterId, steering: &Steering) -> Option<Route> {
        let Seeker { spot, gauge, reach, .. } = self.seeker(id, steering)?;
        let goals = Vec::from_iter(
            self.goals(&steering.goal).into_iter().map(|(_, spot)| self.find(navigator, spot, gauge, &[]).site()),
        );
        let start = self.find(navigator, spot, gauge, &goals).site()?;
        Search::run(navigator, &goals, &[start], Terms::new(reach)).route(navigator, start)
    }
}
