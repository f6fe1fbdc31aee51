//! A tick's motion along whatever is met, while other frames make theirs.

use arrayvec::ArrayVec;
use glam::DVec3;

use super::cast::Impact;
use super::depenetration::Stuck;
use super::response::Touched;
use super::sweep::{Source, Window};
use super::{Contact, Sweep};
use crate::FrameId;
use crate::space::collision::{Aabb, Bounds};
use crate::space::frame::Moment;
use crate::space::tolerances::{GATHER_MARGIN, PARALLEL_COS, PLANE_LIFETIME};

const MAX_IMPACTS: usize = 12;
pub(crate) const MAX_CONTACTS: usize = 4;

pub(crate) type Contacts = ArrayVec<Contact, MAX_CONTACTS>;

/// How a mover takes what it meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SlideMode {
    /// Follows ramps for the length of this level stride, and is not lifted by anything steeper.
    Walking(DVec3),
    /// Follows ramps, and stops at anything else rather than slide.
    Pushing,
    /// Stops falling on walkable ground, and is not lifted by steep slopes.
    Falling,
    /// Slides along everything alike.
    Free,
}

impl SlideMode {
    pub fn is_flying(self) -> bool {
        matches!(self, Self::Falling | Self::Free)
    }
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
    /// The wished displacement, in metres a tick.
    pub(super) aim: DVec3,
    /// Its velocity after the move, in metres a tick: less whatever the contacts took.
    pub kept: DVec3,
    /// Its velocity before the move.
    pub(super) brought: DVec3,
    pub(super) mode: SlideMode,
    /// The normal of the ground that it walks along, if that may not be level.
    pub floor: Option<DVec3>,
    /// Whether a solid that cannot be walked up was in the way.
    pub is_blocked: bool,
    /// Whether such a solid might be stepped over.
    pub may_step_up: bool,
    /// The first thing that it came down on, walkable or not.
    pub landing: Option<Landing>,
    /// The normal of a slope that is too steep to stand on.
    pub steep: Option<DVec3>,
    /// Set when pieces closed in on it during the move, or it was left inside one.
    pub crush: Option<Crush>,
    /// The frames that closed in on it, though they may have passed through it since.
    pub crushers: ArrayVec<FrameId, 4>,
    /// The first other frame that it touched.
    pub other_frame_hit: Option<FrameId>,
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
    pub fn new(position: DVec3, aim: DVec3, kept: DVec3, mode: SlideMode) -> Self {
        let contacts = ArrayVec::new();
        Self {
            position,
            aim,
            kept,
            brought: kept,
            mode,
            is_blocked: false,
            may_step_up: false,
            landing: None,
            steep: None,
            crush: None,
            floor: None,
            crushers: ArrayVec::new(),
            other_frame_hit: None,
            contacts,
        }
    }

    fn note_crusher(&mut self, frame: FrameId) {
        if !self.crushers.contains(&frame) {
            self.crushers.try_push(frame).ok();
        }
    }
}

impl Sweep<'_> {
    /// Moves through the whole tick, and leaves the world held still at its end. A mover that is `caught` in a crush
    /// comes free only by a small move, so that a press never squeezes it out on the far side.
    pub fn advance(&mut self, slide: &mut Slide, caught: bool) {
        let divisions = self.open_tick(slide.position, slide.aim);
        self.advance_in(divisions, slide, caught);
    }

    /// All that a move may touch, with the ground below it.
    #[inline]
    pub(super) fn region_of_move(&self, start: DVec3, travel: DVec3) -> Aabb {
        self.body.bounds.moved(start).swept(travel).swept(self.up * -self.ground_margin).padded(GATHER_MARGIN)
    }

    /// Finds the other frames that a move through the whole tick may meet, and says how many divisions it needs.
    #[inline]
    pub(super) fn open_tick(&mut self, start: DVec3, aim: DVec3) -> u32 {
        self.window = Window::Moving(0.0, 1.0);
        self.course = (start, aim);
        self.scratch.deflections.clear();
        self.survey(&self.region_of_move(start, aim))
    }

    /// The rest of [`advance`](Self::advance), once the tick is open.
    pub(super) fn advance_in(&mut self, divisions: u32, slide: &mut Slide, caught: bool) {
        let share = 1.0 / f64::from(divisions);
        let mut disturbed = false;
        for division in 1..=divisions {
            let (region, end) =
                (self.region_of_move(slide.position, slide.aim * share), f64::from(division) / f64::from(divisions));
            if divisions > 1 {
                let start = f64::from(division - 1) / f64::from(divisions);
                (self.window, self.course) = (Window::Moving(start, end), (slide.position, slide.aim));
                self.survey(&region);
            }
            self.collect(region);
            if !self.scratch.neighbours.is_empty() {
                self.hold_receding_bodies(slide.position, share);
            }
            let stuck = self.resolve_overlap(slide, share, caught);
            if let Some(Stuck(by)) = stuck {
                slide.note_crusher(by);
                // Stop the pieces, or the solid that it overlaps would drag it along.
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
            // If depenetration would move it too far, it reports the mover's own frame. The slide knows the real crusher.
            let (own, presser) = (self.frame, slide.crush.map_or(self.frame, |crush| crush.by));
            let crush = |Stuck(by)| Crush { by: if by == own { presser } else { by }, against };
            slide.crush = self.resolve_overlap(slide, 0.0, caught).map(crush);
        }
        slide.crush.into_iter().for_each(|crush| slide.note_crusher(crush.by));
        self.is_crushed = slide.crush.is_some();
    }

    fn resolve_overlap(&mut self, slide: &mut Slide, left: f64, caught: bool) -> Option<Stuck> {
        let limit = if caught { self.body.bounds.half_extents().min_element() / 4.0 } else { f64::INFINITY };
        match self.depenetrate(slide.position, left) {
            Ok(free) if free.distance_squared(slide.position) <= limit * limit => slide.position = free,
            Ok(_) => return Some(Stuck(self.frame)),
            Err(stuck) => return Some(stuck),
        }
        None
    }

    /// Slides by the aim in a world held still.
    pub fn slide_while_still(&mut self, slide: &mut Slide) {
        self.slide(slide, 1.0, 0.0);
    }

    /// Where it gets to on its way from one position to another, along whatever is between, in a world held still.
    pub fn slide_toward(&mut self, start: DVec3, target: DVec3) -> DVec3 {
        let mut slide = Slide::new(start, target - start, DVec3::ZERO, SlideMode::Free);
        self.slide_while_still(&mut slide);
        slide.position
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
            if ((velocity - impact.velocity) * spent).length_squared() > PLANE_LIFETIME * PLANE_LIFETIME {
                touched.clear();
            }
            if let Source::Character(id) = impact.source {
                self.deflect_character(id, &mut impact, (velocity, slide.mode), left);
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
                    [by, against].into_iter().for_each(|crusher| slide.note_crusher(crusher));
                }
                self.freeze();
                planes.clear();
                slide.aim
            });
            previous = impact.frame;
        }
        // Out of iterations, so the rest of the move is dropped. Against a moving wall that would leave it inside.
        if slide.mode.is_flying() && !self.scene.stage.frames.move_together(previous, self.frame) {
            slide.note_crusher(previous);
        }
        true
    }

    /// Stops colliding with characters, for when a frame pushes the mover into one. They are separated after the tick.
    /// True if any was near.
    #[cold]
    fn pass_characters(&mut self) -> bool {
        let mut found = false;
        for piece in self.scratch.pieces.iter_mut().filter(|piece| piece.solid().is_none()) {
            found |= piece.one_way.replace(DVec3::ZERO).is_none();
        }
        found
    }

    fn note(&self, slide: &mut Slide, impact: &Impact, left: f64) {
        let (object, normal) = (self.object(impact.source), impact.normal);
        if !slide.contacts.iter().any(|known| known.object == object && known.normal.dot(normal) > PARALLEL_COS) {
            let point = impact.point - impact.velocity * left;
            slide.contacts.try_push(Contact { object, frame: impact.frame, point, normal }).ok();
        }
        if matches!(impact.source, Source::Solid(_)) && !self.scene.stage.frames.move_together(impact.frame, self.frame)
        {
            slide.other_frame_hit.get_or_insert(impact.frame);
        }
    }
}
