//! Looks straight out from a place on a mesh for somewhere to land, on that mesh or another.

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::gauge::{JUMP_CLEARANCE, Sizes};
use super::tile::{Sample, Span, Surface, tile_of};
use super::{Link, MeshId, Navigator, Passage, Reach, Site};

/// In cells: the farthest that a probe goes, and the nearest landing.
pub(super) const FARTHEST: u32 = 28;
const NEAREST: u32 = 4;
/// How much farther it goes while it still lands, to be clear of the edge.
const DEEPER: u32 = 2;
/// The widest crack that is walked over, and the farthest from its floor that a walker drops without a jump.
const CRACK: u32 = 1;
const STRIDE: u32 = 7;
/// Metres by which a floor may lie under another deck's and still be landed on.
const FLUSH: f64 = 0.05;

#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub from: Site,
    pub outward: DVec2,
    pub to: MeshId,
    /// Of the first chart in the second.
    pub pose: Pose,
    /// Metres for which it may go over its own mesh.
    pub run_up: f64,
}

/// A way that a probe found, whoever is to take it. Heights are in metres above its start.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub from: Site,
    pub to: Site,
    outward: DVec2,
    length: f64,
    rise: f64,
    /// Of the last ground that it walks on, of the highest that it must get over, and of the lowest ceiling.
    ground: f64,
    crest: f64,
    headroom: f64,
    /// The most cells in a row that have no floor.
    gap: u32,
}

impl Flight {
    pub fn link(&self, sizes: &Sizes, reach: Reach) -> Option<Link> {
        let &Self { from, to, outward, length, rise, ground, crest, headroom, gap } = self;
        let (has_hurdle, falls) = (crest - ground > sizes.step, ground - rise > sizes.step);
        let passage = match gap {
            _ if -rise > reach.drop().max(sizes.step) && falls => return None,
            ..=STRIDE if falls && !has_hurdle => Passage::Drop,
            ..=CRACK if !has_hurdle => Passage::Walk,
            _ => {
                // Its time in the air, as a share of that of a whole jump on the level.
                let apex = sizes.climb + JUMP_CLEARANCE;
                let (highest, lowest) = (apex.min(headroom), if has_hurdle { crest } else { rise });
                let time = (highest / apex).sqrt().midpoint(((highest - lowest) / apex).clamp(0.0, 1.0).sqrt());
                let is_in_reach = length - f64::from(DEEPER + 1) * sizes.cell <= reach.leap() * time;
                let is_a_hop = gap <= STRIDE && has_hurdle;
                (sizes.climb > sizes.step && (is_in_reach || is_a_hop)).then_some(Passage::Jump)?
            }
        };
        Some(Link { from, to, outward, length, rise, passage, waits: false })
    }
}

/// A sample with its heights above a probe's start.
#[derive(Clone, Copy)]
struct Column {
    span: Option<Span>,
    top: f64,
    ceiling: f64,
}

impl Column {
    /// `datum` is the height of the probe's start in the sample's chart.
    fn new(Sample { span, ceiling }: Sample, datum: f64) -> Self {
        Self {
            span,
            top: span.map_or(f64::MIN, |span| f64::from(span.top) - datum),
            ceiling: f64::from(ceiling) - datum,
        }
    }
}

impl Navigator<'_> {
    /// The first landing; and if that is a drop, the next that is higher, as across a pit.
    pub(super) fn probe(&mut self, Probe { from, outward, to, pose, run_up }: Probe) -> ArrayVec<Flight, 2> {
        let (sizes, mut found) = (self.sizes(to), ArrayVec::<Flight, 2>::new());
        let (mut ground, mut crest, mut headroom) = (0.0, 0.0_f64, f64::MAX);
        let (mut floorless, mut gap, mut landing) = (0, 0, None::<(Flight, u32)>);
        // Cells of floor that are too narrow for a mesh, as the top of a wall is.
        let mut narrow = 0;
        for cells in 1..=FARTHEST {
            let length = f64::from(cells) * sizes.cell;
            let point = from.point + DVec3::new(outward.x * length, crest, outward.y * length);
            let own = Column::new(self.sample(from.mesh, point.xz(), point.y), from.point.y);
            let there = if to == from.mesh { point } else { pose.point(point) };
            let other =
                if to == from.mesh { own } else { Column::new(self.sample(to, there.xz(), there.y), there.y - crest) };
            let top = own.top.max(other.top);
            if top - ground > sizes.climb || top > headroom {
                break;
            }
            headroom = headroom.min(own.ceiling).min(other.ceiling);
            let bears =
                |it: &Column| it.span.is_some_and(|span| span.has_floor) && (it.top - ground).abs() <= sizes.step;
            floorless = if bears(&own) || bears(&other) { 0 } else { floorless + 1 };
            gap = gap.max(floorless);
            let is_on = |it: &Column| bears(it) && it.span.is_some_and(|span| span.surface != Surface::Off);
            narrow += u32::from(floorless == 0 && !is_on(&own) && !is_on(&other));
            if narrow > STRIDE {
                break;
            }
            crest = crest.max(top);
            if floorless == 0 && gap <= CRACK && crest - ground <= sizes.step {
                ground = top;
                crest = top;
            }

            let is_ground = |it: &Column| {
                it.span.filter(|span| matches!(span.surface, Surface::Level | Surface::Water) && it.top >= top - FLUSH)
            };
            let is_new = found.first().is_none_or(|first| other.top > first.rise + sizes.step);
            let lands = is_ground(&other).filter(|_| cells >= NEAREST && is_new).map(|span| {
                let site = Site {
                    mesh: to,
                    tile: tile_of(sizes.cell_at(there.xz())),
                    rect: span.rect,
                    point: there.with_y(span.top.into()),
                };
                Flight { from, to: site, outward, length, rise: other.top, ground, crest, headroom, gap }
            });
            match (landing, lands) {
                (None, Some(flight)) => landing = Some((flight, cells)),
                (Some((known, first)), Some(flight))
                    if cells <= first + DEEPER && (flight.rise - known.rise).abs() < sizes.cell =>
                {
                    landing = Some((flight, first));
                }
                (Some((known, _)), _) => {
                    found.push(known);
                    landing = None;
                    if found.is_full() || known.ground - known.rise <= sizes.step {
                        return found;
                    }
                }
                (None, None) if to != from.mesh && length > run_up && floorless == 0 && is_ground(&own).is_some() => {
                    break;
                }
                (None, None) => {}
            }
        }
        found.extend(landing.map(|(flight, _)| flight));
        found
    }

    /// The links that a probe finds for a walker.
    pub fn links_from(&mut self, probe: Probe, reach: Reach) -> impl Iterator<Item = Link> + use<> {
        let sizes = self.sizes(probe.to);
        self.probe(probe).into_iter().filter_map(move |flight| flight.link(&sizes, reach))
    }
}
