//! Where a chaser is born.

use aboard_math::Pose;
use aboard_voxel::{CHUNK_EDGE, Grid};
use glam::{DQuat, DVec3, IVec3};

use super::Agents;
use super::lattice::{CLIMB, SIDES};
use super::pursuit::Pursuit;
use crate::character::CharacterNode;
use crate::kinematic::Rider;
use crate::space::frame::Moment;
use crate::space::placement::Placement;
use crate::space::zone::Location;
use crate::{Character, CharacterId, Event, Layers, Shape, SpawnerId};

/// Columns that one birth tries.
const TRIES: usize = 64;
/// Cells below the top of a column that are searched for a floor.
const DEPTH: i32 = 256;
/// Metres by which a jump clears a block.
const CLEARANCE: f64 = 0.25;

impl Pursuit<'_> {
    pub(super) fn spawn_chaser(&mut self, agents: &mut Agents, spawner: SpawnerId) -> Option<CharacterId> {
        // Nothing rides a grid that hangs from a character.
        agents.scene.stage.frames.check_rideable(self.lattice.frame).ok()?;
        let feet = self.free_place(agents)?;
        let mut character = self.spawner.character.clone().unwrap_or_else(|| {
            let spot = Location {
                frame: self.lattice.frame,
                point: feet.point(DVec3::Y),
                moment: Moment::END,
                layers: Layers::FIRST,
            };
            let gravity = agents.scene.gravity_at(&spot, DVec3::ZERO, None).acceleration.length();
            let needed = (2.0 * gravity * (self.lattice.cell.y.max(CLIMB) + CLEARANCE)).sqrt();
            Character::new().tuned(|settings| settings.jump_speed = needed.clamp(settings.jump_speed, 1e3))
        });
        // A placement is measured before the frame's scale, and these feet after it.
        character.placement = Placement { user_id: character.placement.user_id, ..Placement::default() };
        let id = agents.characters.add(agents.scene.stage, agents.moves, character).ok()?;
        let node = &mut agents.characters[id];
        node.rider = Rider::new(self.lattice.frame, CharacterNode::place_for(feet, node.own.settings.radius));
        agents.events.push(Event::Spawned { character: id, spawner });
        Some(id)
    }

    /// The pose of its feet in the grid's frame. A place with a way to the target comes before a roof or a sealed cave.
    fn free_place(&mut self, agents: &Agents) -> Option<Pose> {
        let (chunks, mut cut_off) = (self.lattice.grid.chunks(), None);
        for _ in 0..TRIES {
            let Some(column) = self.column_in_band(&chunks) else { continue };
            for spot in self.floors(column) {
                let has_way = self.search.next(&self.lattice, spot).is_some();
                let place = (has_way || cut_off.is_none()).then(|| self.pose_if_free(agents, spot)).flatten();
                if has_way && place.is_some() {
                    return place;
                }
                cut_off = cut_off.or(place);
            }
        }
        cut_off
    }

    /// Comes in from a random side, on a line through a random chunk.
    fn column_in_band(&mut self, chunks: &[IVec3]) -> Option<IVec3> {
        let (grid, [from, to]) = (&self.lattice.grid, self.spawner.band.map(|columns| columns as i32));
        let ((min, max), corner) =
            (grid.bounds()?, chunks[self.random.u32(..chunks.len() as u32) as usize] * CHUNK_EDGE);
        let (low, high) = (corner.max(min), (corner + CHUNK_EDGE - 1).min(max));
        let line = IVec3::new(self.random.i32(low.x..=high.x), 0, self.random.i32(low.z..=high.z));
        let side = SIDES[self.random.u32(..4) as usize];
        let deepest = to.min((max - min).dot(side.abs()) / 2 + 1).max(from);
        let column = outermost(grid, line, side)? - side * (self.random.i32(from..=deepest) - 1);
        let is_deep_enough =
            |side| outermost(grid, column, side).is_some_and(|edge| (edge - column).dot(side) + 1 >= from);
        SIDES.into_iter().all(is_deep_enough).then_some(column)
    }

    /// The dry spots of a column, from the top down.
    fn floors(&self, column: IVec3) -> Vec<IVec3> {
        let lattice = &self.lattice;
        let Some((min, max)) = lattice.grid.bounds() else { return Vec::new() };
        let above = column.with_y(max.y + 1).as_dvec3() + 0.5;
        let Some(top) = lattice.grid.cast_ray(above, DVec3::NEG_Y, f64::INFINITY) else { return Vec::new() };
        let heights = (min.y.max(top.cell.y - DEPTH)..=top.cell.y).rev();
        let spots = heights
            .filter(|&y| lattice.grid.is_solid(column.with_y(y)))
            .map(|y| lattice.spot_around(above).with_y(y + 1));
        spots.filter(|&spot| lattice.holds(spot) && !lattice.is_wet(spot, 0)).collect()
    }

    fn pose_if_free(&self, agents: &Agents, spot: IVec3) -> Option<Pose> {
        let (settings, to_frame) = (self.spawner.settings(), self.lattice.to_frame);
        let rotation = DQuat::from_rotation_arc(DVec3::Y, to_frame.matrix3.y_axis.normalize());
        let feet = Pose { position: to_frame.transform_point3(self.lattice.middle(spot)), rotation };
        // A little smaller, so that the floor does not count.
        let body = Shape::capsule(0.95 * settings.radius, 0.95 * settings.height);
        let centre = Pose { position: feet.point(DVec3::Y * settings.height / 2.0), rotation };
        let in_world = agents.scene.stage.frames[self.lattice.frame].pose * centre;
        agents.query().mask(settings.mask).overlap(&body, in_world).ok()?.is_empty().then_some(feet)
    }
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
