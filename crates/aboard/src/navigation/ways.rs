//! The ways into each rectangle of a tile from the rest of its own mesh.

use std::sync::Arc;

use aboard_math::Pose;
use glam::{DVec2, IVec2, Vec3Swizzles};

use super::probe::{FARTHEST, Flight, Probe};
use super::tile::{SIDES, TILE, around, tile_of};
use super::{MeshId, Navigator, Site};

/// Cells by which routes keep clear of the ends of a portal that is wide enough.
const CLEARANCE: f64 = 1.5;

/// Where two rectangles meet.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    /// The other rectangle.
    pub tile: IVec2,
    pub rect: u16,
    /// For one who comes from there. The left is anticlockwise, from X toward Z.
    pub left: DVec2,
    pub right: DVec2,
}

#[derive(Default)]
pub(super) struct Ways {
    portals: Vec<Portal>,
    /// For each rectangle and one more: where its portals begin.
    starts: Vec<usize>,
    /// Those that land in the tile, in order of rectangle. Their sites' meshes are to be filled in.
    flights: Vec<Flight>,
    pub work: u32,
}

impl Ways {
    pub fn portals(&self, rect: u16) -> &[Portal] {
        &self.portals[self.starts[usize::from(rect)]..self.starts[usize::from(rect) + 1]]
    }

    pub fn flights(&self, mesh: MeshId, rect: u16) -> impl Iterator<Item = Flight> {
        let from_first = &self.flights[self.flights.partition_point(|flight| flight.to.rect < rect)..];
        from_first.iter().take_while(move |flight| flight.to.rect == rect).copied().map(move |mut flight| {
            flight.from.mesh = mesh;
            flight.to.mesh = mesh;
            flight
        })
    }
}

impl Navigator<'_> {
    pub(super) fn ways(&mut self, mesh: MeshId, at: IVec2) -> Arc<Ways> {
        if let Some(ways) = &self.slot(mesh, at).ways {
            return ways.clone();
        }
        let mut ways = Ways { starts: vec![0], ..Ways::default() };
        self.find_portals(mesh, at, &mut ways);
        self.find_flights(mesh, at, &mut ways);
        self.slot(mesh, at).ways.insert(Arc::new(ways)).clone()
    }

    fn find_portals(&mut self, mesh: MeshId, at: IVec2, ways: &mut Ways) {
        let (sizes, tile) = (self.sizes(mesh), self.tile(mesh, at).clone());
        let beside = SIDES.map(|side| self.tile(mesh, at + side).clone());
        for (number, rect) in (0..).zip(&tile.rects) {
            for (side, outward) in SIDES.into_iter().enumerate() {
                let across = |cell: IVec2| {
                    let other = if tile_of(cell + outward) == at { &tile } else { &beside[side] };
                    Some(other.floor_joined(&sizes, tile.floor_in(number, cell)?, cell + outward)?.rect)
                };
                let edge =
                    Vec::from_iter(rect.edge(side).map(|cell| at * TILE + cell).map(|cell| (cell, across(cell))));
                for run in edge.chunk_by(|a, b| a.1 == b.1) {
                    let ((first, Some(rect)), (last, _)) = (run[0], run[run.len() - 1]) else { continue };
                    let middle = sizes.centre_of(first).midpoint(sizes.centre_of(last))
                        + outward.as_dvec2() * (sizes.cell / 2.0);
                    let half =
                        (-outward.perp()).as_dvec2() * ((run.len() as f64 / 2.0 - CLEARANCE).max(0.0) * sizes.cell);
                    ways.portals.push(Portal {
                        tile: tile_of(first + outward),
                        rect,
                        left: middle + half,
                        right: middle - half,
                    });
                }
                ways.work += edge.len() as u32 / 4 + 1;
            }
            ways.starts.push(ways.portals.len());
        }
    }

    fn find_flights(&mut self, mesh: MeshId, at: IVec2, ways: &mut Ways) {
        let Some(bounds) = self.tile(mesh, at).bounds else { return };
        let farthest = f64::from(FARTHEST) * self.sizes(mesh).cell;
        for from in around(at) {
            for post in &self.tile(mesh, from).clone().posts {
                let (start, end) = (post.point.xz(), post.point.xz() + post.outward * farthest);
                if start.min(end).cmple(bounds.maxs.xz()).all() && start.max(end).cmpge(bounds.mins.xz()).all() {
                    let from = Site { mesh, tile: from, rect: post.rect, point: post.point };
                    let probe = Probe { from, outward: post.outward, to: mesh, pose: Pose::IDENTITY, run_up: 0.0 };
                    ways.flights.extend(self.probe(probe).into_iter().filter(|flight| flight.to.tile == at));
                    ways.work += 4;
                }
            }
        }
        ways.flights.sort_by_key(|flight| flight.to.rect);
    }
}
