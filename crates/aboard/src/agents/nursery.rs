//! The places where a spawner's chasers may be born: near the edge of a grid, or on the ground in a volume.

use aboard_math::Pose;
use aboard_voxel::{CHUNK_EDGE, Grid};
use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, IVec3};

use super::{Birthplace, Spawner};
use crate::navigation::Chart;
use crate::space::collision::Geometry;
use crate::space::frame::Moment;
use crate::space::scene::{Scene, Stage};
use crate::space::zone::{Location, VolumeNode};
use crate::{Error, FrameId, Query};

const SIDES: [IVec3; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];
/// Cells below the top of a column that are searched for a floor.
const DEPTH: i32 = 256;
/// Metres that the ground may be below a volume.
const BELOW: f64 = 1.0;

pub(super) enum Nursery<'a> {
    Coast { grid: &'a Grid, chunks: Vec<IVec3>, frame: FrameId, to_frame: DAffine3 },
    Volume(&'a VolumeNode),
}

#[derive(Clone, Copy)]
pub(super) struct Cradle {
    pub frame: FrameId,
    pub feet: Pose,
}

impl<'a> Nursery<'a> {
    pub fn of(stage: &'a Stage, spawner: &Spawner) -> Result<Self, Error> {
        let id = match spawner.birthplace()? {
            Birthplace::Voxels(id) => id,
            Birthplace::Volume(id) => return stage.volumes.find(id).map(Self::Volume),
        };
        let node = stage.solids.nodes.find(id)?;
        let (Some(grid), &Geometry::Cells { to_frame, .. }) = (node.solid.grid(), &node.geometry) else {
            return Err(Error::NotVoxels(id));
        };
        Ok(Self::Coast { grid, chunks: grid.chunks(), frame: node.frame(), to_frame })
    }

    /// Metres.
    pub fn block_height(&self) -> f64 {
        if let Self::Coast { to_frame, .. } = self { to_frame.matrix3.y_axis.length() } else { 0.0 }
    }

    /// The dry floors of a random column, from the top down.
    pub fn column(&self, scene: &Scene, spawner: &Spawner, random: &mut Rng) -> Vec<Cradle> {
        let mut floors = match *self {
            Self::Coast { grid, ref chunks, frame, to_frame } => {
                let rotation = DQuat::from_rotation_arc(DVec3::Y, to_frame.matrix3.y_axis.normalize());
                let on_top = |cell: IVec3| to_frame.transform_point3(cell.as_dvec3() + DVec3::new(0.5, 1.0, 0.5));
                let cells = column_in_band(grid, chunks, spawner.band, random).map(|column| floors(grid, column));
                cells
                    .into_iter()
                    .flatten()
                    .map(|cell| Cradle { frame, feet: Pose { position: on_top(cell), rotation } })
                    .collect()
            }
            Self::Volume(node) => Vec::from_iter(ground_in(scene, node, spawner, random)),
        };
        let (layers, ankle) = (spawner.settings().layers, DVec3::Y * spawner.settings().radius / 2.0);
        floors.retain(|it| {
            let location = Location { frame: it.frame, point: it.feet.point(ankle), moment: Moment::END, layers };
            scene.water_at(&location, Some(it.frame)).is_none()
        });
        floors
    }
}

/// The ground under a random point of a volume, if that is gentle and not far below the volume.
fn ground_in(
    scene: &Scene,
    VolumeNode { volume, region, .. }: &VolumeNode,
    spawner: &Spawner,
    random: &mut Rng,
) -> Option<Cradle> {
    let (bounds, frames, settings) = (region.own_bounds?, &scene.stage.frames, spawner.settings());
    let point =
        region.pose.point(bounds.mins + bounds.extents() * DVec3::new(random.f64(), random.f64(), random.f64()));
    let (chart, _) = Chart::at(scene, volume.placement.frame, point).filter(|_| region.holds(point, 0.0))?;
    let (pose, up) = (frames[volume.placement.frame].pose, chart.pose_in_world(frames, Moment::Now).vector(DVec3::Y));
    let solids = Query::new(*scene, None).without_attachments().mask(settings.mask);
    let hit = solids.ray(pose.point(point), -up, bounds.extents().length() + BELOW).ok()??;
    let rise = hit.normal.dot(up);
    let is_fit = hit.distance > 0.0
        && rise >= libm::cos(settings.slope_limit.to_radians())
        && region.holds(pose.inverse_point(hit.point), BELOW);
    let own_up = frames[hit.frame].pose.inverse_vector(up);
    // On a slope its round foot rests beside the point under its middle.
    let position = hit.local_point + own_up * settings.radius * (1.0 / rise - 1.0);
    is_fit.then(|| Cradle {
        frame: hit.frame,
        feet: Pose { position, rotation: DQuat::from_rotation_arc(DVec3::Y, own_up) },
    })
}

/// Comes in from a random side, on a line through a random chunk.
fn column_in_band(grid: &Grid, chunks: &[IVec3], band: [u32; 2], random: &mut Rng) -> Option<IVec3> {
    let [from, to] = band.map(|columns| columns as i32);
    let ((min, max), corner) = (grid.bounds()?, chunks[random.u32(..chunks.len() as u32) as usize] * CHUNK_EDGE);
    let (low, high) = (corner.max(min), (corner + CHUNK_EDGE - 1).min(max));
    let line = IVec3::new(random.i32(low.x..=high.x), 0, random.i32(low.z..=high.z));
    let side = SIDES[random.u32(..4) as usize];
    let deepest = to.min((max - min).dot(side.abs()) / 2 + 1).max(from);
    let column = outermost(grid, line, side)? - side * (random.i32(from..=deepest) - 1);
    let is_deep_enough = |side| outermost(grid, column, side).is_some_and(|edge| (edge - column).dot(side) + 1 >= from);
    SIDES.into_iter().all(is_deep_enough).then_some(column)
}

/// The solid cells of a column that have none on them, from the top down.
fn floors(grid: &Grid, column: IVec3) -> Vec<IVec3> {
    let Some((min, max)) = grid.bounds() else { return Vec::new() };
    let above = column.with_y(max.y + 1).as_dvec3() + 0.5;
    let Some(top) = grid.cast_ray(above, DVec3::NEG_Y, f64::INFINITY) else { return Vec::new() };
    let cells = (min.y.max(top.cell.y - DEPTH)..=top.cell.y).rev().map(|y| column.with_y(y));
    cells.filter(|&cell| grid.is_solid(cell) && !grid.is_solid(cell + IVec3::Y)).collect()
}

/// The last column toward `side` that holds anything solid, on the line through `column`.
fn outermost(grid: &Grid, column: IVec3, side: IVec3) -> Option<IVec3> {
    let (min, max) = grid.bounds()?;
    let along = side.cmpne(IVec3::ZERO);
    let (mut low, mut high) =
        (IVec3::select(along, min, column).with_y(min.y), IVec3::select(along, max, column).with_y(max.y));
    if !grid.any_solid(low, high) {
        return None;
    }
    let axis = side.abs().max_position();
    while low[axis] < high[axis] {
        let (mut first_end, mut second_start) = (high, low);
        first_end[axis] = low[axis] + (high[axis] - low[axis]) / 2;
        second_start[axis] = first_end[axis] + 1;
        let halves = [(low, first_end), (second_start, high)];
        let (outer, inner) = if side[axis] > 0 { (halves[1], halves[0]) } else { (halves[0], halves[1]) };
        (low, high) = if grid.any_solid(outer.0, outer.1) { outer } else { inner };
    }
    Some(low.with_y(0))
}
