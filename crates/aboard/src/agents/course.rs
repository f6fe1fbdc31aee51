//! From a leg to a direction and a jump.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::Progress;
use super::crossing::PACE_AT_LEDGE;
use super::figure::{Figure, flat};
use super::jostle::CRAWL;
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
/// Metres that it may swing wide of a right angle.
const SKID: f64 = 0.3;
/// The cosine of a sharp turn.
const SHARP: f64 = 0.7;
/// Metres a second of sideways slip at which it stops gathering speed on ice.
const SLIPPING: f64 = 0.3;
/// The share of its acceleration that it counts on to stop with.
const BRAKE: f64 = 0.7;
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

    pub fn course(&mut self, trip: &mut Trip, quarry: &Quarry, leeway: &Leeway, is_stuck: bool) -> Course {
        let Some(leg) = &mut trip.leg else { return Course::default() };
        self.pass_corners(leg);
        let (mut corner, is_last) = (leg.corners[0], leg.corners.len() == 1);
        if trip.progress == Progress::Waiting {
            trip.progress = Progress::Going;
        }
        match leg.end {
            End::Link(_) if is_last => {
                if let Some(course) = self.cross(trip, leeway) {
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
            true => self.arrive(way).clamp_length_max(self.pace_at_ledge(way)),
            false => {
                way.normalize_or_zero()
                    * self.pace_into(way, (leg.corners[1] - corner).xz()).min(self.pace_at_ledge(way))
            }
        };
        let is_going_down = self.figure.feet.y - corner.y > self.sizes.step && way.length() < CUTTING / 2.0;
        let wish = if self.figure.is_grounded && is_going_down { wish.clamp_length_max(PACE_AT_LEDGE) } else { wish };
        let wish = self.against_skid(wish);
        let left = (!matches!(leg.end, End::Nearest)).then(|| way.length() + leg.beyond);
        Course { wish: flat(wish), jump: self.hop(leg, way, is_stuck), left }
    }

    /// A corner is passed once the line to the next goes round the outside of it.
    fn pass_corners(&self, leg: &mut Leg) {
        while let [corner, next, ..] = leg.corners[..] {
            let (way, onward) = (self.figure.way_to(corner), (next - corner).xz());
            let is_there = way.length() < THERE;
            let is_round =
                way.perp_dot(onward) * (corner - leg.from).xz().perp_dot(onward) <= 0.0 && way.length() < CUTTING;
            // In a fall it could not take the turn, and might miss a narrow floor.
            let is_falling_at_a_turn = self.figure.is_in_the_air()
                && self.figure.feet.y - corner.y > self.sizes.cell
                && (corner - leg.from).xz().normalize_or_zero().dot(onward.normalize_or_zero()) < SHARP
                && leg.from.y - corner.y > self.sizes.step;
            if !(is_there || is_round)
                || is_falling_at_a_turn
                || (corner.y - self.figure.feet.y > self.sizes.step + self.sizes.cell && !self.figure.is_swimming)
            {
                return;
            }
            leg.from = leg.corners.remove(0);
            leg.beyond = (leg.beyond - onward.length()).max(0.0);
        }
    }

    fn grip(&self) -> f64 {
        let ground = self.node.rider.ground.and_then(|it| self.navigator.scene.stage.solids.nodes.get(it.solid));
        ground.map_or(1.0, |node| node.solid.grip.clamp(0.01, 1.0))
    }

    /// The share of its speed from which it can still take a corner, on ice too, and not pass it within a tick.
    fn pace_into(&self, way: DVec2, onward: DVec2) -> f64 {
        let (settings, (direction, distance)) = (&self.node.own.settings, way.normalize_and_length());
        let skid = SKID / (1.0 - direction.dot(onward.normalize_or_zero())).max(1e-3);
        let acceleration = BRAKE * settings.acceleration(settings.walk_speed, false) * self.grip();
        ((2.0 * acceleration * (distance + skid)).sqrt().min(distance / self.dt) / settings.walk_speed.max(0.1))
            .min(1.0)
    }

    /// On ice it first stops slipping sideways, since what grip there is cannot do that and gather speed as well.
    fn against_skid(&self, wish: DVec2) -> DVec2 {
        if self.grip() == 1.0 {
            return wish;
        }
        let (direction, pace) = wish.normalize_and_length();
        let (velocity, speed) = (self.velocity().xz(), self.node.own.settings.walk_speed.max(0.1));
        let slip = velocity.perp_dot(direction).abs() / SLIPPING;
        let kept = (velocity.dot(direction) / speed).max(0.0) + (1.0 - slip).max(0.0);
        if pace > 0.0 { direction * pace.min(kept.max(2.0 * CRAWL)) } else { wish }
    }

    /// At full speed it would fly far out from a ledge that it goes down, and perhaps past the ground below.
    fn pace_at_ledge(&mut self, way: DVec2) -> f64 {
        let (feet, ahead) = (self.figure.feet, way.clamp_length_max(2.0 * self.sizes.cell));
        let span = self.navigator.sample(self.mesh, feet.xz() + ahead, feet.y).span;
        let is_on_top =
            span.is_some_and(|it| it.surface == Surface::Ledge && f64::from(it.top) - feet.y < self.sizes.step);
        if is_on_top { PACE_AT_LEDGE } else { 1.0 }
    }

    /// A step in its frame, with what it takes to keep to that on a conveyor.
    pub fn against_belt(&self, step: DVec3) -> DVec3 {
        let (rider, stage) = (&self.node.rider, self.navigator.scene.stage);
        let Some(belt) = rider.ground.map(|it| stage.belt(it.solid, rider.frame)).filter(|&it| it != DVec3::ZERO)
        else {
            return step;
        };
        let belt = belt / self.node.own.settings.walk_speed.max(0.1);
        let across = step.try_normalize().map_or(belt, |way| belt.reject_from_normalized(way));
        step * (1.0 - across.length_squared()).max(0.0).sqrt() - across
    }

    /// Slows so as to stop at the end of a way.
    pub fn arrive(&self, way: DVec2) -> DVec2 {
        let settings = &self.node.own.settings;
        let braking = (1.5 * settings.stop_distance / self.grip()).max(settings.walk_speed * self.dt);
        let (direction, distance) = way.normalize_and_length();
        let share = (distance / braking).min(1.0);
        // Ice takes metres to stop on, and the last of them would be a crawl.
        let pace = if self.grip() < 1.0 { share.sqrt() } else { share };
        if distance < THERE / 4.0 { DVec2::ZERO } else { direction * pace }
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
        let speed = (2.0 * BRAKE * settings.air_acceleration * distance).sqrt().max(distance / seconds);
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
    pub fn fence_in(&mut self, course: &mut Course, is_on_detour: bool, leeway: &mut Leeway) {
        let is_jostled = is_on_detour || leeway.is_crowded();
        let Some((cell, span)) = (is_jostled || course.wish != DVec3::ZERO).then(|| self.floor()).flatten() else {
            return;
        };
        let to_middle = self.sizes.centre_of(cell) - self.figure.feet.xz();
        for (side, margin) in SIDES.into_iter().map(|side| side.as_dvec2()).zip(span.margins) {
            let Some(cells) = margin.cells() else { continue };
            let metres = to_middle.dot(side) + (f64::from(cells) + 0.5) * self.sizes.cell;
            // The ground goes on for a cell past the mesh's brink. Beyond that it hangs by its rim, and would slip off if it went along.
            let is_level = (f64::from(span.top) - self.figure.feet.y).abs() < self.sizes.step;
            let is_hanging = margin.is_a_brink() && metres < -self.sizes.cell && is_level && self.figure.is_grounded;
            if is_hanging && course.wish != DVec3::ZERO {
                course.wish = -flat(side) * PACE_AT_LEDGE;
            }
            match (margin.is_a_brink(), is_jostled) {
                (true, true) => leeway.fence(-flat(side), metres + self.sizes.cell / 2.0),
                (true, false) => leeway.fence(-flat(side), (metres + self.sizes.cell) * BOLDNESS),
                (false, true) if side.dot(course.wish.xz()) < 0.3 => leeway.fence(-flat(side), metres),
                (false, _) => {}
            }
        }
    }
}
