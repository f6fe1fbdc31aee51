//! From a leg to a direction and a jump.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::Progress;
use super::figure::{Figure, flat};
use super::leeway::Leeway;
use super::pursuit::Quarry;
use super::trip::{End, Leg, Trip};
use crate::Object;
use crate::character::{CharacterNode, Mode};
use crate::kinematic::level;
use crate::navigation::{Chart, MeshId, MeshKey, Navigator, SIDES, Sizes, Span, Surface, Tolerance};
use crate::space::frame::Moment;

/// Metres from a corner within which it is there, and within which it may cut it.
const THERE: f64 = 0.15;
const CUTTING: f64 = 1.5;
/// Metres from the end of its leg within which it heads for its goal itself, which may have moved since.
const HOMING: f64 = 2.0;
/// The share of its acceleration in the air that it counts on to stop with.
const AIR_BRAKE: f64 = 0.7;
/// How much nearer to a brink it brakes when nobody pushes it.
const BOLDNESS: f64 = 2.5;

/// What a walker would do if it were alone.
#[derive(Default)]
pub(super) struct Course {
    /// In the chart; no longer than 1.
    pub wish: DVec3,
    pub jump: bool,
    /// About how many metres are left, if it leads to the goal rather than merely toward it.
    pub left: Option<f64>,
}

/// A walker on its mesh.
pub(super) struct Pilot<'a, 'b> {
    pub navigator: &'a mut Navigator<'b>,
    pub mesh: MeshId,
    pub chart: Chart,
    pub sizes: Sizes,
    pub node: &'a CharacterNode,
    pub figure: &'a Figure,
    pub dt: f64,
}

impl<'a, 'b> Pilot<'a, 'b> {
    #[inline]
    pub fn new(navigator: &'a mut Navigator<'b>, key: MeshKey, node: &'a CharacterNode, figure: &'a Figure) -> Self {
        let (mesh, dt) = (navigator.mesh(key), 1.0 / navigator.scene.stage.tick_rate);
        Self { sizes: navigator.sizes(mesh), navigator, mesh, chart: key.chart, node, figure, dt }
    }

    pub fn course(&mut self, trip: &mut Trip, quarry: &Quarry, is_stuck: bool) -> Course {
        let Some(leg) = &mut trip.leg else { return Course::default() };
        self.pass_corners(leg);
        let (mut corner, is_last) = (leg.corners[0], leg.corners.len() == 1);
        if trip.progress == Progress::Waiting {
            trip.progress = Progress::Going;
        }
        match leg.end {
            End::Link(_) if is_last => {
                if let Some(course) = self.cross(trip) {
                    return course;
                }
            }
            End::Goal if is_last && corner.distance(quarry.feet()) < HOMING => corner = quarry.feet(),
            End::Horizon if is_last => trip.due = trip.due.min(self.navigator.scene.stage.tick),
            _ => {}
        }
        let Some(leg) = &mut trip.leg else { return Course::default() };
        let way = self.figure.way_to(corner);
        let wish = match is_last {
            _ if self.figure.is_in_the_air() => self.steer_in_the_air(way, f64::MAX),
            true => self.arrive(way),
            false => way.normalize_or_zero(),
        };
        let left = (!matches!(leg.end, End::Nearest)).then(|| way.length() + leg.beyond);
        Course { wish: flat(wish), jump: self.hop(leg, way, is_stuck), left }
    }

    /// A corner is passed once the line to the next goes round the outside of it.
    fn pass_corners(&self, leg: &mut Leg) {
        while let [corner, next, ..] = leg.corners[..] {
            let (way, onward) = (self.figure.way_to(corner), (next - corner).xz());
            let is_there = way.length() < THERE.max(self.node.own.settings.walk_speed * self.dt);
            let is_round =
                way.perp_dot(onward) * (corner - leg.from).xz().perp_dot(onward) <= 0.0 && way.length() < CUTTING;
            if !(is_there || is_round)
                || (corner.y - self.figure.feet.y > self.sizes.step + self.sizes.cell && !self.figure.is_swimming)
            {
                return;
            }
            leg.from = leg.corners.remove(0);
            leg.beyond = (leg.beyond - onward.length()).max(0.0);
        }
    }

    /// Slows so as to stop at the end of a way.
    pub fn arrive(&self, way: DVec2) -> DVec2 {
        let settings = &self.node.own.settings;
        let braking = (1.5 * settings.stop_distance).max(2.0 * settings.walk_speed * self.dt);
        if way.length() < THERE / 4.0 { DVec2::ZERO } else { (way / braking).clamp_length_max(1.0) }
    }

    /// Metres a second in the chart.
    pub fn velocity(&self) -> DVec3 {
        let (frames, rider) = (&self.navigator.scene.stage.frames, &self.node.rider);
        let [before, now] = [Moment::START, Moment::END].map(|moment| self.chart.pose_of(frames, rider.frame, moment));
        now.vector(rider.velocity) + (now.point(rider.now.position) - before.point(rider.now.position)) / self.dt
    }

    /// The wish that brings it to a stop above the end of a way, or at least there within some `seconds`.
    pub fn steer_in_the_air(&self, way: DVec2, seconds: f64) -> DVec2 {
        let (settings, rider) = (&self.node.own.settings, &self.node.rider);
        let (direction, distance) = way.normalize_and_length();
        let speed = (2.0 * AIR_BRAKE * settings.air_acceleration * distance).sqrt().max(distance / seconds);
        let own = self.figure.frame.vector(level(rider.velocity - rider.drift, rider.now.up)).xz();
        let change = direction * speed.min(settings.walk_speed) - self.velocity().xz();
        let wanted = own + change;
        // Steering the way that it flies never slows it, so it steers against that.
        let must_brake = wanted.length_squared() < wanted.dot(own) - 0.2 * wanted.length();
        if must_brake {
            change.normalize_or_zero()
        } else {
            (wanted / settings.walk_speed.max(0.1)).clamp_length_max(1.0)
        }
    }

    /// Whether jump is to be held, for a ledge or for whatever else has stopped it.
    fn hop(&mut self, leg: &mut Leg, way: DVec2, is_stuck: bool) -> bool {
        let (feet, own) = (self.figure.feet, &self.node.own);
        if matches!(own.mode, Mode::Jump { .. }) {
            // Letting go once it is high enough gets it under a low lintel.
            return feet.y < leg.hop;
        }
        if matches!(own.mode, Mode::Climb(_)) {
            // It was only passing the ladder.
            return !own.controls.input.jump;
        }
        if !self.figure.is_grounded || own.controls.input.jump || self.sizes.climb <= self.sizes.step {
            return false;
        }
        let ((direction, distance), Sizes { cell, step, climb, .. }) = (way.normalize_and_length(), self.sizes);
        let ledge = [1.0, 4.0].into_iter().filter(|cells| cells * cell <= distance + cell).find_map(|cells| {
            let span = self.navigator.sample(self.mesh, feet.xz() + direction * (cells * cell), feet.y).span?;
            Some(f64::from(span.top))
                .filter(|top| span.surface.is_a_ledge() && (step..climb + cell).contains(&(top - feet.y)))
        });
        let is_safe =
            |this: &mut Self| this.floor().is_some_and(|(_, span)| !span.margins.iter().any(|it| it.is_a_brink()));
        let height = ledge
            .or_else(|| self.side_in_the_way(leg.corners[0]))
            .or_else(|| (is_stuck && is_safe(self)).then_some(feet.y + climb));
        leg.hop = height.unwrap_or(leg.hop);
        height.is_some()
    }

    /// The top of a low side that it is pressing on while its way leads up, as when it has come at a ramp from beside.
    fn side_in_the_way(&mut self, corner: DVec3) -> Option<f64> {
        let (feet, Sizes { cell, step, climb, .. }) = (self.figure.feet, self.sizes);
        let solids = self
            .node
            .rider
            .contacts
            .iter()
            .filter(|it| corner.y - feet.y > step / 2.0 && !matches!(it.object, Object::Character(_)));
        let normal = solids.map(|it| self.figure.frame.vector(it.normal)).find(|normal| normal.y.abs() < 0.3)?;
        let span = self.navigator.sample(self.mesh, (feet - normal * 2.0 * cell).xz(), feet.y).span?;
        Some(f64::from(span.top))
            .filter(|top| span.surface != Surface::Off && (step..climb + cell).contains(&(top - feet.y)))
    }

    #[inline]
    fn floor(&mut self) -> Option<(IVec2, Span)> {
        self.navigator.floor_near(
            self.mesh,
            self.figure.feet,
            Tolerance { cells: 3, depth: self.sizes.climb + self.sizes.step },
        )
    }

    /// Keeps it from going over a brink, and from dodging into a wall.
    pub fn fence_in(&mut self, course: &Course, is_on_detour: bool, leeway: &mut Leeway) {
        let is_jostled = is_on_detour || leeway.is_crowded();
        let Some((cell, span)) = (is_jostled || course.wish != DVec3::ZERO).then(|| self.floor()).flatten() else {
            return;
        };
        let to_middle = self.sizes.centre_of(cell) - self.figure.feet.xz();
        for (side, margin) in SIDES.into_iter().map(|side| side.as_dvec2()).zip(span.margins) {
            let Some(cells) = margin.cells() else { continue };
            let metres = to_middle.dot(side) + (f64::from(cells) + 0.5) * self.sizes.cell;
            // The ground goes on for a cell past the mesh's brink.
            match (margin.is_a_brink(), is_jostled) {
                (true, true) => leeway.fence(-flat(side), metres + self.sizes.cell / 2.0),
                (true, false) => leeway.fence(-flat(side), (metres + self.sizes.cell) * BOLDNESS),
                (false, true) if side.dot(course.wish.xz()) < 0.3 => leeway.fence(-flat(side), metres),
                (false, _) => {}
            }
        }
    }
}
