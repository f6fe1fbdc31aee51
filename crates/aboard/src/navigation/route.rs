//! Routes and meshes as a game sees them.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::store::{Mesh, Slot};
use super::tile::{Surface, TILE};
use super::{Chart, Exit, Navigator, Passage, Search, Site, Store};
use crate::FrameId;

/// A way to a goal, as the frames stand now. From [`World::route`](crate::World::route).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "path", alias = "NavMeshPath")]
pub struct Route {
    /// The places to go to in turn, each straight from the last. It ends at the goal.
    pub waypoints: Vec<Waypoint>,
    /// Metres, without those that frames carry the walker.
    pub length: f64,
}

/// A place on a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// The frame that carries it.
    pub frame: FrameId,
    /// Where the feet go in that frame, in metres whatever its scale.
    pub point: DVec3,
    /// How it is reached from the last.
    pub passage: Passage,
    /// Whether one must wait at the last until a frame's motion brings the two together.
    pub waits: bool,
}

impl Waypoint {
    pub(crate) fn new(chart: Chart, point: DVec3, passage: Passage, waits: bool) -> Self {
        Self { frame: chart.frame, point: chart.own_pose().point(point), passage, waits }
    }
}

impl Search {
    pub fn route(&self, navigator: &mut Navigator, mut from: Site) -> Option<Route> {
        let mut route = Route { waypoints: Vec::new(), length: 0.0 };
        loop {
            let (stretch, chart) = (self.stretch(navigator, from, usize::MAX)?, navigator.key(from.mesh).chart);
            for corner in stretch.corners {
                let ledges = navigator.ledges_between(from, corner.point.xz());
                let places = ledges.into_iter().chain([(corner.point, Passage::Walk)]);
                route.waypoints.extend(places.map(|(point, passage)| Waypoint::new(chart, point, passage, false)));
                route.length += from.point.distance(corner.point);
                from = corner;
            }
            let Exit::Link(link) = stretch.exit else { return Some(route) };
            route.waypoints.push(Waypoint::new(
                navigator.key(link.to.mesh).chart,
                link.to.point,
                link.passage,
                link.waits,
            ));
            route.length += DVec2::new(link.length, link.rise).length();
            from = link.to;
        }
    }
}

impl Navigator<'_> {
    /// The foot and the top of each ledge that a straight way goes up.
    fn ledges_between(&mut self, from: Site, to: DVec2) -> Vec<(DVec3, Passage)> {
        let (sizes, mut last, mut found) = (self.sizes(from.mesh), from.point, Vec::new());
        let count = (to.distance(from.point.xz()) / sizes.cell).ceil().max(1.0);
        for place in (1..=count as u32 + 1).map(|cells| from.point.xz().lerp(to, f64::from(cells) / count)) {
            let Some(span) = self.sample(from.mesh, place, last.y).span else { continue };
            let point = DVec3::new(place.x, span.top.into(), place.y);
            if span.surface.is_a_ledge() && point.y - last.y > sizes.step {
                found.extend([(last, Passage::Walk), (point, Passage::Jump)]);
            }
            last = if span.surface == Surface::Off { last } else { point };
        }
        found
    }
}

/// A square of a navigation mesh, for drawing. From [`World::navigation_tiles`](crate::World::navigation_tiles).
#[derive(Clone, Copy)]
#[doc(alias = "navmesh")]
pub struct NavigationTile<'a> {
    mesh: &'a Mesh,
    at: IVec2,
    slot: &'a Slot,
}

impl Store {
    /// In the order that they were built in.
    pub fn tiles(&self) -> Vec<NavigationTile<'_>> {
        let all = self
            .meshes
            .iter()
            .flat_map(|mesh| mesh.slots.iter().map(move |(&at, slot)| NavigationTile { mesh, at, slot }));
        let mut tiles = Vec::from_iter(all.filter(|it| !it.slot.tile.rects.is_empty()));
        tiles.sort_unstable_by_key(|tile| tile.slot.version);
        tiles
    }
}

impl<'a> NavigationTile<'a> {
    /// The frame that carries it.
    pub fn frame(self) -> FrameId {
        self.mesh.key.chart.frame
    }

    /// A number that no other tile has, and that changes when it is built again.
    pub fn version(self) -> u64 {
        self.slot.version
    }

    /// The corners of the rectangles where a walker's feet may go, in the frame, in metres whatever its scale.
    pub fn polygons(self) -> impl Iterator<Item = [DVec3; 4]> + 'a {
        let (tile, pose) = (&self.slot.tile, self.mesh.key.chart.own_pose());
        (0..).zip(&tile.rects).map(move |(number, rect)| {
            let (start, end) = (rect.start.as_ivec2(), rect.end.as_ivec2());
            [start, start.with_y(end.y), end, start.with_x(end.x)].map(|corner| {
                let height = tile.floor_in(number, corner.min(end - 1)).map_or(0.0, |(span, _)| span.top.into());
                let DVec2 { x, y: z } = (self.at * TILE + corner).as_dvec2() * self.mesh.sizes.cell;
                pose.point(DVec3::new(x, height, z))
            })
        })
    }
}

impl std::fmt::Debug for NavigationTile<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NavigationTile")
            .field("frame", &self.frame())
            .field("version", &self.version())
            .finish_non_exhaustive()
    }
}
