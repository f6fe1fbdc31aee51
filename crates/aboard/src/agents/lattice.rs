//! The places in a grid where a chaser can stand, and the moves between them.
//!
//! A spot is a box of cells as large as the chaser. Its Y is that of the lowest cells; its X and Z count strides.

use aboard_voxel::Grid;
use glam::{DAffine3, DMat3, DVec3, IVec3, Vec3Swizzles};

use super::Spawner;
use crate::space::collision::Geometry;
use crate::space::scene::Stage;
use crate::{Error, FrameId};

/// The most cells in a chaser's width or height, or in a climb or a drop.
const MAX_CELLS: i32 = 64;
/// Metres that a chaser jumps up, where blocks are lower than this.
pub(super) const CLIMB: f64 = 1.0;

pub(super) const SIDES: [IVec3; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];

/// A chaser's measures, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Build {
    size: IVec3,
    /// Between neighbouring spots. It is more than 1 only among small cells, to keep the search short.
    stride: IVec3,
    /// What it walks up, and what it gets up with a jump.
    step: i32,
    climb: i32,
    drop: i32,
    /// How deep it lies in water.
    draught: i32,
}

/// A grid as one spawner's chasers see it.
#[derive(Clone)]
pub(super) struct Lattice {
    pub grid: Grid,
    pub build: Build,
    pub frame: FrameId,
    /// From cells to the frame's metres, and back.
    pub to_frame: DAffine3,
    pub to_cells: DAffine3,
    /// The directions of its axes in the frame.
    pub axes: DMat3,
    /// Metres along each edge of a cell.
    pub cell: DVec3,
}

impl Lattice {
    pub fn of(stage: &Stage, spawner: &Spawner) -> Result<Self, Error> {
        let node = stage.solids.nodes.find(spawner.voxels)?;
        let (Some(grid), &Geometry::Cells { to_frame, to_own, half, .. }) = (node.solid.grid(), &node.geometry) else {
            return Err(Error::NotVoxels(spawner.voxels));
        };
        let (settings, cell) = (spawner.settings(), half * 2.0);
        let metres = DVec3::new(2.0 * settings.radius, settings.height, 2.0 * settings.radius);
        let size = (metres / cell).floor().as_ivec3().saturating_add(IVec3::ONE);
        if size.max_element() > MAX_CELLS {
            let expected = format!("large enough for a chaser to be at most {MAX_CELLS} cells high and wide");
            return Err(Error::invalid("cell", cell.min_element(), expected));
        }
        let cells = |metres: f64| ((metres / cell.y + 1e-6) as i32).min(MAX_CELLS);
        let jump = if settings.jump_speed > 0.0 { cells(CLIMB).max(1) } else { 0 };
        let build = Build {
            size,
            stride: ((size + 1) / 2).with_y(1),
            step: cells(settings.step_height),
            climb: jump.max(cells(settings.step_height)),
            drop: cells(spawner.max_drop).max(1),
            draught: cells(settings.draught * settings.height).max(1),
        };
        let axes = to_frame.matrix3 * DMat3::from_diagonal(cell.recip());
        Ok(Self { grid: grid.clone(), build, frame: node.frame(), to_frame, to_cells: to_own, axes, cell })
    }

    /// Turns a vector from the frame's axes to the grid's.
    pub fn to_grid_axes(&self, vector: DVec3) -> DVec3 {
        self.axes.transpose() * vector
    }

    /// Half the size of a spot, in metres.
    pub fn half_spot(&self) -> DVec3 {
        self.build.size.as_dvec3() * self.cell / 2.0
    }

    /// The length of a straight way that has this cost.
    pub fn metres_for(&self, cost: u32) -> f64 {
        f64::from(cost) / f64::from(STRAIGHT) * f64::from(self.build.stride.x) * self.cell.x
    }

    /// Where the feet are, in cells, when it stands in the middle of a spot.
    pub fn middle(&self, spot: IVec3) -> DVec3 {
        (spot * self.build.stride).as_dvec3() + self.build.size.with_y(0).as_dvec3() / 2.0
    }

    /// The spot around a point in cells, whether or not anyone can stand there.
    pub fn spot_around(&self, point: DVec3) -> IVec3 {
        let Build { size, stride, .. } = self.build;
        // Past this there are no blocks, and sums of coordinates would overflow.
        let point = point.clamp(DVec3::splat(-1.1e9), DVec3::splat(1.1e9));
        ((point - (size - stride).with_y(0).as_dvec3() / 2.0) / stride.as_dvec3()).floor().as_ivec3()
    }

    /// Whether `layers` of cells, from the bottom of a spot up, hold anything solid.
    fn is_blocked(&self, spot: IVec3, layers: i32) -> bool {
        let corner = spot * self.build.stride;
        self.grid.any_solid(corner, corner + self.build.size.with_y(layers) - 1)
    }

    pub fn has_room(&self, spot: IVec3) -> bool {
        !self.is_blocked(spot, self.build.size.y)
    }

    pub fn is_wet(&self, spot: IVec3, above_feet: i32) -> bool {
        self.grid.is_liquid(spot * self.build.stride + (self.build.size / 2).with_y(above_feet))
    }

    /// Whether a chaser stands or floats there.
    pub fn holds(&self, spot: IVec3) -> bool {
        let draught = self.build.draught;
        let borne = self.is_blocked(spot - IVec3::Y, 1) || self.is_wet(spot, draught - 1);
        borne && self.has_room(spot) && !self.is_wet(spot, draught)
    }

    /// Where a chaser that is let go in a spot comes to rest, if that is at most `depth` cells down.
    pub fn settle(&self, spot: IVec3, depth: i32) -> Option<IVec3> {
        let (way, most) = if self.is_wet(spot, self.build.draught) { (1, MAX_CELLS) } else { (-1, depth) };
        let spots = (0..=most).map(|cells| spot + IVec3::Y * way * cells);
        spots.take_while(|&spot| self.has_room(spot)).find(|&spot| self.holds(spot))
    }

    /// The spot of someone whose feet are at a point in cells: on the edge of a block that block's, and in the air the
    /// one below.
    pub fn locate(&self, feet: DVec3, radius: f64, grounded: bool) -> Option<IVec3> {
        // A capsule that rests on an edge hangs below it.
        let point = feet + DVec3::Y * (radius / self.cell.y).min(0.5);
        let own = self.spot_around(point);
        if self.holds(own) {
            return Some(own);
        }
        let beside = || {
            let reach = (radius / self.cell).with_y(0.0).max((self.build.stride - 1).as_dvec3());
            let (low, high) = (self.spot_around(point - reach), self.spot_around(point + reach));
            let spots =
                [low, high, low.with_x(high.x), low.with_z(high.z)].into_iter().filter(|&spot| self.holds(spot));
            spots.min_by(|&a, &b| {
                self.middle(a).distance_squared(feet).total_cmp(&self.middle(b).distance_squared(feet))
            })
        };
        let below = || self.settle(own, MAX_CELLS);
        let above = || (1..=self.build.climb).map(|up| own + IVec3::Y * up).find(|&spot| self.holds(spot));
        if grounded { beside().or_else(above).or_else(below) } else { below().or_else(beside).or_else(above) }
    }

    /// Visits each spot from which one move leads to `to`, with the cost of that move.
    pub fn for_each_way_to(&self, to: IVec3, mut visit: impl FnMut(IVec3, u8)) {
        let Build { climb, drop, .. } = self.build;
        let headroom = (1..=drop).take_while(|&up| self.has_room(to + IVec3::Y * up)).count() as i32;
        let level = SIDES.map(|side| self.holds(to + side));
        for (index, side) in SIDES.into_iter().enumerate() {
            let (beside, next) = (to + side, (index + 1) % 4);
            if level[index] {
                visit(beside, self.cost(to, STRAIGHT));
            } else if let Some(below) = self.settle(beside, climb).filter(|below| below.y < to.y) {
                visit(below, self.cost(to, UP));
            }
            let ledges = (1..=headroom).map(|up| beside + IVec3::Y * up).filter(|&above| self.holds(above));
            ledges.for_each(|above| visit(above, self.cost(to, DOWN)));
            // No corner is cut, be it of a wall or of a pit.
            if level[index] && level[next] && self.holds(beside + SIDES[next]) {
                visit(beside + SIDES[next], self.cost(to, DIAGONAL));
            }
        }
    }

    fn cost(&self, to: IVec3, dry: u8) -> u8 {
        if self.is_wet(to, 0) { dry + WADING } else { dry }
    }

    /// Where one move to a side leads, if the chaser could come back the same way.
    pub fn safe_step(&self, from: IVec3, side: IVec3) -> Option<IVec3> {
        let rises = (0..=self.build.climb).map(|up| from + IVec3::Y * up).take_while(|&spot| self.has_room(spot));
        let entered = rises.map(|spot| spot + side).find(|&spot| self.has_room(spot))?;
        self.settle(entered, self.build.climb + entered.y - from.y)
    }

    /// For each of [`SIDES`], whether a chaser can walk off that way without a jump, and come back.
    pub fn open_sides(&self, spot: IVec3) -> [bool; 4] {
        SIDES.map(|side| self.safe_step(spot, side).is_some_and(|to| to.y <= spot.y + self.build.step))
    }

    /// The spots whose moves may depend on a cell.
    pub fn spots_near(&self, cell: IVec3) -> impl Iterator<Item = IVec3> + use<> {
        let Build { size, stride, climb, drop, draught, .. } = self.build;
        let (low, high) = ((cell - size).div_euclid(stride).xz() - 1, cell.div_euclid(stride).xz() + 1);
        let heights = cell.y - size.y.max(draught) - drop.max(climb)..=cell.y + climb + 1;
        heights
            .flat_map(move |y| (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| IVec3::new(x, y, z))))
    }
}

/// The costs of moves, about in proportion to their time.
const STRAIGHT: u8 = 2;
const DIAGONAL: u8 = 3;
const DOWN: u8 = 3;
const UP: u8 = 5;
const WADING: u8 = 2;
pub(super) const DEAREST: u8 = UP + WADING;
