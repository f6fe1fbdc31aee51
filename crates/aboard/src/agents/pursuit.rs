//! One tick of one spawner's chasers.

use aboard_math::Pose;
use fastrand::Rng;
use glam::DVec3;

use super::lattice::Lattice;
use super::leeway::Leeway;
use super::neighbours::{LAST, Neighbours};
use super::route::Course;
use super::search::Search;
use super::{Agents, ChaseCache, ChaserNode, Spawner, halt};
use crate::character::{CharacterNode, Mode};
use crate::kinematic::level;
use crate::space::frame::Moment;
use crate::{Event, Input, Space};

pub(super) struct Pursuit<'a> {
    pub spawner: &'a Spawner,
    pub lattice: Lattice,
    pub search: &'a mut Search,
    neighbours: &'a mut Neighbours,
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
    /// Metres that it went in the last tick, across up.
    moved: f64,
    /// The pose of the character's frame in the grid's frame.
    frame: Pose,
}

impl Figure {
    fn of(agents: &Agents, lattice: &Lattice, node: &CharacterNode) -> Self {
        let (rider, radius) = (&node.rider, node.own.size().radius);
        // Frames have moved in this tick, and nobody on them has yet.
        let frame = agents.scene.stage.frames.pose_in(rider.frame, lattice.frame, Moment::START);
        let feet = lattice.to_cells.transform_point3(frame.point(rider.now.position - rider.now.up * radius));
        let moved = level(rider.now.position - rider.before.position, rider.now.up).length();
        Self { feet, radius, moved, height: node.own.form().reach() + radius, grounded: rider.ground.is_some(), frame }
    }
}

impl<'a> Pursuit<'a> {
    /// `None` while there is no grid or nobody to chase.
    pub fn begin(
        agents: &Agents,
        spawner: &'a Spawner,
        ChaseCache { searches, neighbours }: &'a mut ChaseCache,
        random: &'a mut Rng,
    ) -> Option<Self> {
        let lattice = Lattice::of(agents.scene.stage, spawner).ok()?;
        let target = agents.characters.get(spawner.target).filter(|node| node.own.enabled)?;
        let target = Figure::of(agents, &lattice, target);
        let search = searches.search(spawner, &lattice, lattice.locate(target.feet, target.radius, target.grounded));
        Some(Self { spawner, lattice, search, neighbours, target, random, dt: 1.0 / agents.scene.stage.tick_rate })
    }

    pub fn steer(&mut self, agents: &mut Agents, chaser: &mut ChaserNode) {
        let (character, target) = (chaser.id, self.spawner.target);
        let node = &agents.characters[character];
        if !node.own.enabled || !node.own.is_stepped() || character == target {
            return halt(std::slice::from_mut(chaser), agents.characters);
        }
        let figure = Figure::of(agents, &self.lattice, node);
        let in_reach = self.is_within(&figure, self.spawner.reach) && self.is_in_sight(agents, &figure);
        let input = self.input(agents, chaser, &figure, in_reach);
        agents.characters[character].own.controls.set(input).ok();

        chaser.cooldown = (chaser.cooldown - self.dt).max(0.0);
        if in_reach && chaser.cooldown < self.dt / 2.0 {
            chaser.cooldown = self.spawner.cooldown;
            agents.events.push(Event::Attacked { character, target });
        }
    }

    fn input(&mut self, agents: &Agents, chaser: &mut ChaserNode, figure: &Figure, in_reach: bool) -> Input {
        let (node, jostle) = (&agents.characters[chaser.id], &mut chaser.jostle);
        let spot = self.lattice.locate(figure.feet, figure.radius, figure.grounded);
        let mut course = self.course(figure, spot, node);
        // It stays well within reach of one who runs, or it would be out of it whenever a blow is due.
        let keeps_up = self.target.moved > 0.0 && !self.is_within(figure, self.spawner.reach / 2.0);
        if in_reach && !keeps_up && (figure.grounded || node.own.mode == Mode::Swim) {
            course = Course { left: course.left.or(Some(0.0)), ..Course::default() };
        }

        let mut leeway = Leeway::new(&node.own.settings, self.dt);
        self.neighbours.constrain(agents, &self.lattice, chaser.id, &mut leeway);
        if let Some(spot) = spot.filter(|_| leeway.is_crowded() || jostle.is_on_detour()) {
            self.fence_in(figure, spot, &course, &mut leeway);
        }
        let [intent, step] = jostle.adjust(&course, &leeway);

        let speed = node.own.settings.walk_speed;
        let expected = course.left.is_some() && course.wish != DVec3::ZERO && figure.grounded && !leeway.is_queued();
        jostle.note_progress(expected, figure.moved / (speed * self.dt), self.dt, self.random);
        let straight = || LAST + self.way_to(figure, self.target.feet).length();
        jostle.rank(course.left.unwrap_or_else(straight), in_reach, self.dt);
        jostle.claim.intent = self.direction_for(figure, intent) * speed;

        let is_free = !figure.grounded || step.dot(course.wish) > 0.5;
        Input::walk(self.direction_for(figure, step)).in_space(Space::Frame).jumping(course.jump && is_free)
    }

    /// The level way from a figure to a point in cells, in metres along the grid's axes.
    pub fn way_to(&self, figure: &Figure, point: DVec3) -> DVec3 {
        (point - figure.feet).with_y(0.0) * self.lattice.cell
    }

    /// Turns a direction from the grid's axes to those of the figure's frame.
    fn direction_for(&self, figure: &Figure, direction: DVec3) -> DVec3 {
        figure.frame.inverse_vector(self.lattice.axes * direction)
    }

    /// Whether there are at most `gap` metres between its capsule and the target's.
    fn is_within(&self, figure: &Figure, gap: f64) -> bool {
        let (target, rise) = (&self.target, (self.target.feet.y - figure.feet.y) * self.lattice.cell.y);
        let reach = figure.radius + gap + target.radius;
        self.way_to(figure, target.feet).length_squared() <= reach * reach
            && -target.height < rise
            && rise < figure.height
    }

    /// Whether no solid stands between their heads, or none between their middles.
    fn is_in_sight(&self, agents: &Agents, figure: &Figure) -> bool {
        let pose = agents.scene.stage.frames[self.lattice.frame].pose;
        let solids = agents.query().solids_only().mask(self.spawner.settings().mask);
        [0.85, 0.5].into_iter().any(|share| {
            let [from, to] = [figure, &self.target].map(|figure| {
                let cells = figure.feet + DVec3::Y * (share * figure.height / self.lattice.cell.y);
                pose.point(self.lattice.to_frame.transform_point3(cells))
            });
            from == to || matches!(solids.ray(from, to - from, from.distance(to)), Ok(None))
        })
    }
}
