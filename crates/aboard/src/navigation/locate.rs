//! Finding a point on a mesh, and going straight across one.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::atlas::Need;
use super::tile::{Span, Surface, TILE, tile_of};
use super::{MeshId, Navigator, Site};

/// How far from a point the mesh may be.
#[derive(Clone, Copy)]
pub(crate) struct Tolerance {
    pub cells: i32,
    /// Metres below it.
    pub depth: f64,
}

impl Navigator<'_> {
    /// Whether the tile under a point may be used in this tick. If not, it will be built in a later one.
    pub fn afford_at(&mut self, mesh: MeshId, point: DVec3) -> bool {
        self.afford(mesh, tile_of(self.sizes(mesh).cell_at(point.xz())), Need::Built)
    }

    /// The nearest cell whose mesh a walker with its feet at a point is on or above.
    #[inline]
    pub fn floor_near(&mut self, mesh: MeshId, feet: DVec3, tolerance: Tolerance) -> Option<(IVec2, Span)> {
        let sizes = self.sizes(mesh);
        let own = sizes.cell_at(feet.xz());
        let mut floor_in = |cell: IVec2| {
            let span = self.sample_cell(mesh, cell, feet.y).span?;
            let highest = if span.surface == Surface::Water { sizes.height } else { sizes.step + sizes.radius / 2.0 };
            let above = f64::from(span.top) - feet.y;
            (span.surface != Surface::Off && (-tolerance.depth..=highest).contains(&above)).then_some((cell, span))
        };
        // One who stands on a brink is nearer to the mesh behind it than to that at the foot.
        let distance = |&(cell, span): &(IVec2, Span)| {
            let below = (feet.y - f64::from(span.top) - sizes.step).max(0.0);
            sizes.centre_of(cell).distance(feet.xz()) + below
        };
        let mut best = floor_in(own).map(|found| (distance(&found), found));
        for ring in 1..=tolerance.cells {
            if best.is_some_and(|best| best.0 < (f64::from(ring) - 0.25) * sizes.cell) {
                break;
            }
            let side = (-ring..ring).map(|along| IVec2::new(along, -ring));
            for found in
                side.flat_map(|it| [it, it.perp(), -it, -it.perp()]).filter_map(|offset| floor_in(own + offset))
            {
                best = best.filter(|best| best.0 <= distance(&found)).or(Some((distance(&found), found)));
            }
        }
        best.map(|best| best.1)
    }

    pub fn locate(&mut self, mesh: MeshId, feet: DVec3, tolerance: Tolerance) -> Option<Site> {
        let (sizes, (cell, span)) = (self.sizes(mesh), self.floor_near(mesh, feet, tolerance)?);
        let DVec2 { x, y: z } = if cell == sizes.cell_at(feet.xz()) { feet.xz() } else { sizes.centre_of(cell) };
        Some(Site { mesh, tile: tile_of(cell), rect: span.rect, point: DVec3::new(x, span.top.into(), z) })
    }

    /// A point of a rectangle, with its height.
    pub(super) fn site_in(&mut self, site: Site, point: DVec2) -> Site {
        let sizes = self.sizes(site.mesh);
        let tile = self.tile(site.mesh, site.tile);
        let (rect, first) = (tile.rects[usize::from(site.rect)], site.tile * TILE);
        let cell = sizes.cell_at(point).clamp(first + rect.start.as_ivec2(), first + rect.end.as_ivec2() - 1);
        let height = tile.floor_in(site.rect, cell).map_or(site.point.y, |(span, _)| span.top.into());
        Site { point: DVec3::new(point.x, height, point.y), ..site }
    }

    /// How far a walker gets that goes straight toward a point, on ground that costs no more than that where it starts.
    pub fn trace(&mut self, from: Site, toward: DVec2) -> Site {
        let (sizes, start, way) = (self.sizes(from.mesh), from.point.xz(), toward - from.point.xz());
        let (mut site, mut dearest) = (from, None);
        // It passes into the next cell each time, and never back.
        for _ in 0..=(way.abs().element_sum() / sizes.cell).min(1e4) as u32 + 2 {
            self.count_search_work(1);
            let (tile, first) = (self.tile(site.mesh, site.tile), site.tile * TILE);
            let rect = tile.rects[usize::from(site.rect)];
            let (low, end) = (first + rect.start.as_ivec2(), first + rect.end.as_ivec2());
            let sides = IVec2::select(way.cmpgt(DVec2::ZERO), end, low).as_dvec2() * sizes.cell;
            let shares = DVec2::select(way.cmpeq(DVec2::ZERO), DVec2::MAX, (sides - start) / way);
            if shares.min_element() >= 1.0 {
                return self.site_in(site, toward);
            }
            let cell = sizes.cell_at(start + way * shares.min_element().max(0.0)).clamp(low, end - 1);
            let axis = shares.min_position();
            let mut next = cell;
            next[axis] = if way[axis] > 0.0 { end[axis] } else { low[axis] - 1 };
            let (floor, dearest) = (tile.floor_in(site.rect, cell), *dearest.get_or_insert(rect.surface.cost()));
            let is_there = tile_of(next) == site.tile || self.afford(site.mesh, tile_of(next), Need::Built);
            let joined = floor
                .filter(|_| is_there)
                .and_then(|floor| self.tile(site.mesh, tile_of(next)).floor_joined(&sizes, floor, next));
            let Some(span) = joined.filter(|span| span.surface != Surface::Ledge && span.surface.cost() <= dearest)
            else {
                return self.site_in(site, sizes.centre_of(cell));
            };
            site = Site { tile: tile_of(next), rect: span.rect, ..site };
        }
        from
    }
}
