//! One tick of one spawner's chasers.

use aboard_math::Pose;
use fastrand::Rng;
use glam::DVec3;

use super::lattice::Lattice;
use super::search::{ChaseCache, Search};
use super::{ChaserNode, Spawner};
use crate::character::{CharacterNode, Mode};
use crate::frame::Moment;
use crate::{Event, Input, Space, World};

pub(super) struct Hunt<'a> {
    pub spawner: &'a Spawner,
    pub lattice: Lattice,
    pub search: &'a mut Search,
    pub target: Figure,
    pub random: &'a mut Rng,
    pub dt: f64,
}

/// A character as the grid sees it.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    /// In cells.
    pub feet: DVec3,
    /// In metres.
    pub radius: f64,
    pub height: f64,
    pub grounded: bool,
    /// The pose of the character's frame in the grid's frame.
    frame: Pose,
}

impl Figure {
    fn of(world: &World, lattice: &Lattice, node: &CharacterNode) -> Self {
        let (rider, radius) = (&node.rider, node.own.settings.radius);
        // Frames have moved in this tick, and nobody on them has yet.
        let frame = world.state.stage.frames.pose_in(rider.frame, lattice.frame, Moment::START);
        let feet = lattice.to_cells.transform_point3(frame.point(rider.now.position - rider.now.up * radius));
        Self { feet, radius, height: node.own.form().reach() + radius, grounded: rider.ground.is_some(), frame }
    }
}

impl<'a> Hunt<'a> {
    /// `None` while there is no grid or nobody to chase.
    pub fn begin(
        world: &World,
        spawner: &'a Spawner,
        searches: &'a mut ChaseCache,
        random: &'a mut Rng,
    ) -> Option<Self> {
        let lattice = Lattice::of(&world.state.stage, spawner).ok()?;
        let target = world.state.characters.get(spawner.target).filter(|node| node.own.enabled)?;
        let target = Figure::of(world, &lattice, target);
        let search = searches.search(spawner, &lattice, lattice.locate(target.feet, target.radius, target.grounded));
        Some(Self { spawner, lattice, search, target, random, dt: 1.0 / world.tick_rate() })
    }

    pub fn steer(&mut self, world: &mut World, chaser: &mut ChaserNode) {
        let (character, target) = (chaser.id, self.spawner.target);
        let node = &world.state.characters[character];
        if !node.own.enabled || node.own.puppet {
            return;
        }
        let figure = Figure::of(world, &self.lattice, node);
        let in_reach = character != target && self.is_beside(&figure) && self.is_in_sight(world, &figure);
        let input = if character == target || in_reach && (figure.grounded || node.own.mode == Mode::Swim) {
            chaser.jostle = Default::default();
            Input::new()
        } else {
            let mut course = self.course(&figure, node);
            course.wish = self.direction_for(&figure, course.wish);
            let is_brink =
                |way: DVec3| self.lattice.is_brink(figure.feet + Self::cells_along(&self.lattice, &figure, way));
            let goal = self.search.goal();
            let wish = chaser.jostle.adjust(world, node, &course, goal, self.random, is_brink);
            Input::walk(wish).in_space(Space::Frame).jumping(course.jump && wish != DVec3::ZERO)
        };
        world.set_input(character, input).ok();

        chaser.cooldown = (chaser.cooldown - self.dt).max(0.0);
        if in_reach && chaser.cooldown < self.dt / 2.0 {
            chaser.cooldown = self.spawner.cooldown;
            world.events.push(Event::Attacked { character, target });
        }
    }

    /// The level way from a figure to a point in cells, in metres along the grid's axes.
    pub fn way_to(&self, figure: &Figure, point: DVec3) -> DVec3 {
        (point - figure.feet).with_y(0.0) * self.lattice.cell
    }

    /// Turns a direction from the grid's axes to those of the figure's frame.
    fn direction_for(&self, figure: &Figure, direction: DVec3) -> DVec3 {
        figure.frame.inverse_vector(self.lattice.to_frame.transform_vector3(direction / self.lattice.cell))
    }

    /// The cells that a step along a direction of the figure's frame would take it.
    fn cells_along(lattice: &Lattice, figure: &Figure, direction: DVec3) -> DVec3 {
        lattice.to_cells.transform_vector3(figure.frame.vector(direction * 1.5 * figure.radius))
    }

    fn is_beside(&self, figure: &Figure) -> bool {
        let (target, rise) = (&self.target, (self.target.feet.y - figure.feet.y) * self.lattice.cell.y);
        let reach = figure.radius + self.spawner.reach + target.radius;
        self.way_to(figure, target.feet).length_squared() <= reach * reach
            && -target.height < rise
            && rise < figure.height
    }

    /// Whether no solid stands between their heads, or none between their middles.
    fn is_in_sight(&self, world: &World, figure: &Figure) -> bool {
        let pose = world.state.stage.frames[self.lattice.frame].pose;
        let solids = world.query().solids_only().mask(self.spawner.settings().mask);
        [0.85, 0.5].into_iter().any(|share| {
            let [from, to] = [figure, &self.target].map(|figure| {
                let cells = figure.feet + DVec3::Y * (share * figure.height / self.lattice.cell.y);
                pose.point(self.lattice.to_frame.transform_point3(cells))
            });
            from == to || matches!(solids.ray(from, to - from, from.distance(to)), Ok(None))
        })
    }
}
