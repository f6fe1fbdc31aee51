//! A tick's motion along whatever is met, while other frames make theirs.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::cast::Impact;
use super::footing::STEP_TOLERANCE;
use super::gather::{DIP, MARGIN};
use super::planes::Planes;
use super::recover::Stuck;
use super::sweep::{Source, Window};
use super::{Contact, Sweep, along_slope, level, onto_slope};
use crate::FrameId;
use crate::collision::{Bounds, SLOP};
use crate::frame::Moment;

const MAX_IMPACTS: usize = 12;
/// Metres after which the planes met so far are left behind.
const PROGRESS: f64 = 1e-3;
/// A normal that is less upward than this belongs to a wall, not a slope.
pub(super) const SHEER: f64 = 0.04;
pub(crate) const MAX_CONTACTS: usize = 4;

pub(crate) type Contacts = ArrayVec<Contact, MAX_CONTACTS>;

/// How a mover takes what it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stance {
    /// Follows ramps for the length of this level stride, and is not lifted by anything steeper.
    Walking(DVec3),
    /// Follows ramps, and stops at anything else rather than slide.
    Pushing,
    /// Stops falling on walkable ground, and is not lifted by steep slopes.
    Falling,
    /// Slides along everything alike.
    Free,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    /// Metres a tick into the ground, relative to it, were the tick to end there.
    pub approach: f64,
    pub normal: DVec3,
    /// The part of the tick that was left.
    pub left: f64,
    /// Metres that it went on along the ground after that.
    pub run: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Slide {
    pub position: DVec3,
    /// Metres a tick that it is trying to go.
    pub(super) aim: DVec3,
    /// What is left of the velocity that it will keep, in metres a tick.
    pub kept: DVec3,
    /// All of that velocity.
    pub(super) brought: DVec3,
    pub(super) stance: Stance,
    /// The normal of the ground that it walks along, if that may not be level.
    pub floor: Option<DVec3>,
    /// Whether a solid that cannot be walked up was in the way.
    pub barred: bool,
    /// Whether such a solid might be stepped over.
    pub curbed: bool,
    /// The first thing that it came down on, walkable or not.
    pub landing: Option<Landing>,
    /// The normal of a slope that is too steep to stand on.
    pub steep: Option<DVec3>,
    /// Set when pieces closed in on it during the move, or it was left inside one.
    pub crush: Option<Crush>,
    /// The frames that closed in on it, though they may have passed through it since.
    pub jaws: ArrayVec<FrameId, 4>,
    /// The first other frame that it touched.
    pub bumped: Option<FrameId>,
    pub contacts: Contacts,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crush {
    /// The frame that presses.
    pub by: FrameId,
    /// The frame that it presses against; none if the mover was already caught.
    pub against: Option<FrameId>,
}

impl Slide {
    #[inline]
    pub fn new(position: DVec3, aim: DVec3, kept: DVec3, stance: Stance) -> Self {
        let contacts = ArrayVec::new();
        Self {
            position,
            aim,
            kept,
            brought: kept,
            stance,
            barred: false,
            curbed: false,
            landing: None,
            steep: None,
            crush: None,
            floor: None,
            jaws: ArrayVec::new(),
            bumped: None,
            contacts,
        }
    }

    fn note_jaw(&mut self, frame: FrameId) {
        if !self.jaws.contains(&frame) {
            self.jaws.try_push(frame).ok();
        }
    }
}

/// The planes of what a mover touches at one place.
#[derive(Default)]
struct Touched {
    /// What its move obeys, and what the velocity that it keeps does.
    planes: Planes,
    walls: Planes,
    /// The solids that are too steep to walk on.
    sides: Planes,
}

impl Touched {
    fn clear(&mut self) {
        [&mut self.planes, &mut self.walls, &mut self.sides].into_iter().for_each(Planes::clear);
    }
}

impl Sweep<'_> {
    /// Moves through the whole tick, and leaves the world held still at its end. A mover that is `caught` in a crush
    /// comes free only by a small move, so that a press never squeezes it out on the far side.
    pub fn advance(&mut self, slide: &mut Slide, caught: bool) {
        let reach = |sweep: &Self, slide: &Slide, share: f64| {
            sweep.body.bounds.moved(slide.position).swept(slide.aim * share).swept(sweep.up * -DIP).padded(MARGIN)
        };
        (self.window, self.course) = (Window::Moving(0.0, 1.0), (slide.position, slide.aim));
        self.scratch.deflections.clear();
        let divisions = self.survey(&reach(self, slide, 1.0));
        let share = 1.0 / f64::from(divisions);
        let mut disturbed = false;
        for division in 1..=divisions {
            let (region, end) = (reach(self, slide, share), f64::from(division) / f64::from(divisions));
            if divisions > 1 {
                let start = f64::from(division - 1) / f64::from(divisions);
                (self.window, self.course) = (Window::Moving(start, end), (slide.position, slide.aim));
                self.survey(&region);
            }
            self.collect(region);
            let stuck = self.come_free(slide, share, caught);
            if let Some(Stuck(by)) = stuck {
                slide.note_jaw(by);
                // What it is caught in would drag it along.
                self.freeze();
            }
            disturbed = self.slide(slide, share, 1.0 - end) || stuck.is_some();
            disturbed |= self.scratch.neighbours.iter().any(|other| other.velocity + other.retreat != DVec3::ZERO);
        }
        self.freeze();
        debug_assert_eq!(self.window, Window::Still(Moment::END));
        if disturbed {
            let caught = caught || slide.crush.is_some();
            let against = slide.crush.and_then(|crush| crush.against);
            // Too long a way out names no culprit, but the slide knows who pressed.
            let (own, presser) = (self.frame, slide.crush.map_or(self.frame, |crush| crush.by));
            let crush = |Stuck(by)| Crush { by: if by == own { presser } else { by }, against };
            slide.crush = self.come_free(slide, 0.0, caught).map(crush);
        }
        slide.crush.into_iter().for_each(|crush| slide.note_jaw(crush.by));
        self.is_crushed = slide.crush.is_some();
    }

    fn come_free(&mut self, slide: &mut Slide, left: f64, caught: bool) -> Option<Stuck> {
        let limit = if caught { self.body.bounds.half_extents().min_element() / 4.0 } else { f64::INFINITY };
        match self.recover(slide.position, left) {
            Ok(free) if free.distance_squared(slide.position) <= limit * limit => slide.position = free,
            Ok(_) => return Some(Stuck(self.frame)),
            Err(stuck) => return Some(stuck),
        }
        None
    }

    /// Slides by the aim in a world held still.
    pub fn glide(&mut self, slide: &mut Slide) {
        self.slide(slide, 1.0, 0.0);
    }

    /// Spends `left` ticks, with `later` more to come in other windows. True if it may have ended inside something.
    fn slide(&mut self, slide: &mut Slide, mut left: f64, later: f64) -> bool {
        let mut touched = Touched::default();
        let (mut velocity, mut previous) = (slide.aim, self.frame);
        for _ in 0..MAX_IMPACTS {
            let Some(mut impact) = self.cast(slide.position, velocity, left) else {
                slide.position += velocity * left;
                return slide.crush.is_some();
            };
            let spent = left * impact.fraction;
            slide.position += velocity * spent;
            left -= spent;
            if ((velocity - impact.velocity) * spent).length_squared() > PROGRESS * PROGRESS {
                touched.clear();
            }
            if let Source::Character(id) = impact.source {
                self.deflect_character(id, &mut impact, (velocity, slide.stance), left);
            }
            self.note(slide, &impact, left);
            self.respond(slide, &impact, (left, later), &mut touched);
            let planes = &mut touched.planes;
            velocity = planes.way_out(slide.aim, impact.velocity).unwrap_or_else(|| {
                if planes.greatest_demand() > 0.0 && self.pass_characters() {
                    planes.clear();
                    return slide.aim;
                }
                // No way out. The rest is spent as if all stood still, so the mover enters nothing by its own move.
                if planes.greatest_demand() > 0.0 {
                    let (by, against) =
                        if impact.frame == self.frame { (previous, impact.frame) } else { (impact.frame, previous) };
                    slide.crush = Some(Crush { by, against: Some(against) });
                    [by, against].into_iter().for_each(|jaw| slide.note_jaw(jaw));
                }
                self.freeze();
                planes.clear();
                slide.aim
            });
            previous = impact.frame;
        }
        true
    }

    /// A frame that pushes the mover against a character pushes it on, and that one makes way. True if any was near.
    #[cold]
    fn pass_characters(&mut self) -> bool {
        let mut found = false;
        for piece in self.scratch.pieces.iter_mut().filter(|piece| piece.solid().is_none()) {
            found |= piece.one_way.replace(DVec3::ZERO).is_none();
        }
        found
    }

    /// Whether what was hit would bar the way just the same a step higher up.
    fn towers(&self, impact: &Impact, position: DVec3) -> bool {
        let lifted = position + self.up * (self.footing.step_height + STEP_TOLERANCE);
        let piece = &self.scratch.pieces[impact.piece];
        let there = self.scratch.fixtures.or(piece, &self.body).separation(lifted, &piece.shape);
        there.distance < SLOP && there.normal.dot(impact.normal) > 0.999
    }

    fn note(&self, slide: &mut Slide, impact: &Impact, left: f64) {
        let (object, normal) = (self.object(impact.source), impact.normal);
        if !slide.contacts.iter().any(|known| known.object == object && known.normal.dot(normal) > 0.999) {
            let point = impact.point - impact.velocity * left;
            slide.contacts.try_push(Contact { object, frame: impact.frame, point, normal }).ok();
        }
        if matches!(impact.source, Source::Solid(_)) && !self.scene.stage.frames.move_together(impact.frame, self.frame)
        {
            slide.bumped.get_or_insert(impact.frame);
        }
    }

    /// The level normal of the line where a steep side meets the floor. A walker does not cross that, so is not lifted.
    fn barrier(&self, side: DVec3, floor: Option<DVec3>) -> DVec3 {
        let floor = floor.unwrap_or(self.up);
        level(side * floor.dot(self.up) - floor * side.dot(self.up), self.up).normalize_or_zero()
    }

    /// If the steep sides that a walker touches make a walkable crease, takes that for its floor.
    fn follow_crease(&self, slide: &mut Slide, stride: DVec3, touched: &mut Touched) {
        let Some(crease) = touched.sides.bearing_normal(self.up).filter(|&normal| self.is_walkable(normal)) else {
            return;
        };
        let raised = along_slope(stride, crease, self.up);
        if raised.dot(self.up) <= slide.aim.dot(self.up) + 1e-9 {
            return;
        }
        slide.aim = raised;
        slide.floor = Some(crease);
        touched.planes.drop_yielding();
        touched.walls.clear();
        for barrier in touched.sides.normals().map(|side| self.barrier(side, slide.floor)) {
            touched.planes.add_yielding(barrier, 0.0);
            touched.walls.add(barrier, 0.0);
        }
    }

    /// Adds the impact's planes and changes the aim, as the stance asks.
    fn respond(&self, slide: &mut Slide, impact: &Impact, (left, later): (f64, f64), touched: &mut Touched) {
        let (lead, left) = (slide.position + impact.velocity * left, left + later);
        let (up, normal) = (self.up, impact.normal);
        let (solid, rise) = (matches!(impact.source, Source::Solid(_)), normal.dot(up));
        let walkable = solid && self.footing.holds(rise);
        if let (Stance::Walking(stride), false) = (slide.stance, walkable)
            && solid
            && impact.velocity == DVec3::ZERO
        {
            touched.sides.add(normal, 0.0);
            if touched.sides.len() > 1 {
                self.follow_crease(slide, stride, touched);
            }
        }
        let (Touched { planes, walls, .. }, flat) = (touched, self.barrier(normal, slide.floor));
        planes.add(normal, normal.dot(impact.velocity));
        match slide.stance {
            Stance::Walking(_) | Stance::Pushing if walkable => {
                let surface = if impact.surface.dot(up) > rise { impact.surface } else { normal };
                let stride = if let Stance::Walking(stride) = slide.stance {
                    walls.solve(level(along_slope(stride, surface, up), up)).unwrap_or_default()
                } else {
                    slide.aim
                };
                let raised = onto_slope(level(stride, up), normal, up);
                if raised.dot(up) > slide.aim.dot(up) {
                    slide.aim = raised;
                }
                slide.floor = Some(normal);
                planes.drop_yielding();
                return;
            }
            Stance::Walking(_) | Stance::Pushing => {
                slide.barred |= solid;
                slide.curbed |= solid && !slide.curbed && !self.towers(impact, lead);
                // Taking one wall after another would leave it rocking in a corner.
                slide.kept = slide.brought;
                if rise > 1e-9 && flat != DVec3::ZERO {
                    planes.add_yielding(
                        flat,
                        flat.dot(impact.velocity).min(normal.dot(impact.velocity) / flat.dot(normal)),
                    );
                }
                if rise.abs() < 0.99 {
                    // A wall that comes on pushes it, but does not throw it.
                    let neighbour = self.scratch.neighbours.iter().find(|other| other.frame == impact.frame);
                    walls
                        .add(flat, flat.dot(impact.velocity + neighbour.map_or(DVec3::ZERO, |it| it.retreat)).min(0.0));
                }
                if let (Stance::Walking(stride), Some(floor)) = (slide.stance, slide.floor.filter(|&it| it != up)) {
                    // It is turned aside on the level, and then follows the floor the way that it now goes.
                    let turned = walls.solve(level(along_slope(stride, floor, up), up)).unwrap_or_default();
                    slide.aim = onto_slope(turned, floor, up);
                }
                if slide.stance == Stance::Pushing && slide.aim.dot(normal) < 0.0 {
                    // It keeps up with what gives way before it, as a holder does with its crate.
                    slide.aim *= (impact.velocity.dot(normal) / slide.aim.dot(normal)).clamp(0.0, 1.0);
                }
            }
            Stance::Falling => {
                let (relative, ledge) = (slide.aim - impact.velocity, self.footing.holds(impact.surface.dot(up)));
                let on_face = walkable && impact.surface.dot(normal) > 0.999;
                if rise > SHEER && (relative.dot(up) <= 0.0 || on_face) {
                    let (approach, run) =
                        ((impact.velocity - slide.kept).dot(normal), level(relative, up).length() * left);
                    slide.landing.get_or_insert(Landing { approach, normal, left, run });
                    if walkable {
                        // The fall ends here, rather than turn into a skid down the slope.
                        slide.aim -= up * relative.dot(up).min(0.0);
                        slide.kept -= up * (slide.kept - impact.velocity).dot(up).min(0.0);
                        return;
                    }
                }
                if rise <= SHEER
                    && planes.len() > 1
                    && relative.dot(up) <= 0.0
                    && planes.bearing_normal(up).is_some_and(|it| self.is_walkable(it))
                {
                    // It is wedged between sides that are all but sheer.
                    let approach = (impact.velocity - slide.kept).dot(up);
                    slide.landing.get_or_insert(Landing { approach, normal: up, left, run: 0.0 });
                }
                if solid && rise > SHEER && !walkable && !ledge {
                    slide.steep = Some(normal);
                    let least = flat.dot(impact.velocity).min(normal.dot(impact.velocity) / flat.dot(normal));
                    planes.add_yielding(flat, least);
                    walls.add_yielding(flat, least);
                }
                walls.add(normal, normal.dot(impact.velocity));
            }
            Stance::Free => walls.add(normal, normal.dot(impact.velocity)),
        }
        slide.kept = walls.way_out(slide.kept, impact.velocity).unwrap_or(DVec3::ZERO);
    }
}
