//! The state of anything that frames carry, all in the coordinates of the frame that it is in.

use aboard_math::Pose;
use arrayvec::ArrayVec;
use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::slide::MAX_CONTACTS;
use super::stairs::Stairs;
use super::{Support, along_slope, level};
use crate::space::check;
use crate::space::collision::{Body, Primitive};
use crate::space::frame::{Frames, Moment};
use crate::space::scene::{FrameSummary, Stage};
use crate::space::tolerances::{EPSILON, TOUCH};
use crate::space::zone::Gravity;
use crate::{Error, FieldId, FrameId, Object, SolidId, VolumeId};

/// Something that was in the way in the last tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// A solid, a crate or a character.
    pub object: Object,
    /// The frame that carries that.
    pub frame: FrameId,
    /// Where they touched, in the world.
    pub point: DVec3,
    /// The unit normal there, away from the object, in the world.
    pub normal: DVec3,
}

impl Contact {
    pub(crate) fn placed(self, pose: Pose) -> Self {
        Self { point: pose.point(self.point), normal: pose.vector(self.normal), ..self }
    }
}

/// What something stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground<'a> {
    /// The solid.
    pub solid: SolidId,
    /// The frame that carries it.
    pub frame: FrameId,
    /// Where it is touched, in the world.
    pub point: DVec3,
    /// The unit normal of the surface, in the world; on the edge of a step, that of the tread.
    pub normal: DVec3,
    /// The solid's [tag](crate::Solid::tagged).
    pub tag: Option<&'a str>,
}

/// A position and an upright orientation. Directions are stored and only projected when read, so a deck that tilts
/// and comes back leaves them as they were.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    /// The centre of a capsule's lower sphere, or of a box.
    pub position: DVec3,
    pub up: DVec3,
    pub heading: DVec3,
    /// The heading of the eyes.
    pub gaze: DVec3,
}

impl Place {
    pub fn new(Pose { position, rotation }: Pose) -> Self {
        let heading = rotation * DVec3::NEG_Z;
        Self { position, up: rotation * DVec3::Y, heading, gaze: heading }
    }

    /// A stored direction as a unit vector across up.
    #[inline]
    pub fn levelled(&self, direction: DVec3) -> DVec3 {
        let flat = level(direction, self.up);
        if (flat.length_squared() - 1.0).abs() <= 4.0 * f64::EPSILON {
            return flat;
        }
        flat.try_normalize().unwrap_or_else(|| self.up.any_orthonormal_vector())
    }

    #[inline]
    pub fn forward(&self) -> DVec3 {
        self.levelled(self.heading)
    }

    #[inline]
    pub fn axes_facing(&self, direction: DVec3) -> DMat3 {
        let forward = self.levelled(direction);
        DMat3::from_cols(forward.cross(self.up), self.up, -forward)
    }

    pub fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: DQuat::from_mat3(&self.axes_facing(self.heading)).normalize() }
    }

    pub fn turn(&mut self, by: DQuat) {
        [self.up, self.heading, self.gaze] =
            [self.up, self.heading, self.gaze].map(|direction| (by * direction).normalize());
    }

    fn moved(mut self, by: Pose) -> Self {
        self.turn(by.rotation);
        Self { position: by.point(self.position), ..self }
    }
}

/// The shape of a rider, about its position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    /// `length` is between the centres of its spheres.
    Capsule {
        radius: f64,
        length: f64,
    },
    Box {
        half: DVec3,
    },
}

impl Form {
    #[inline(always)]
    pub fn primitive(self, place: &Place) -> Primitive {
        match self {
            Self::Capsule { radius, length } => {
                Primitive::Round { start: DVec3::ZERO, axis: place.up * length, radius }
            }
            Self::Box { half } => {
                Primitive::Cuboid { centre: DVec3::ZERO, axes: place.axes_facing(place.heading), half }
            }
        }
    }

    #[inline(always)]
    pub fn body(self, place: &Place) -> Body {
        match self {
            Self::Capsule { radius, length } => Body::capsule(DVec3::ZERO, place.up * length, radius),
            Self::Box { .. } => Body::new(self.primitive(place)),
        }
    }

    /// Metres along up from its position to its centre.
    #[inline]
    pub fn rise(self) -> f64 {
        if let Self::Capsule { length, .. } = self { length / 2.0 } else { 0.0 }
    }

    pub fn half_height(self) -> f64 {
        match self {
            Self::Capsule { radius, length } => radius + length / 2.0,
            Self::Box { half } => half.y,
        }
    }

    /// Half of its least width.
    pub fn thickness(self) -> f64 {
        match self {
            Self::Capsule { radius, .. } => radius,
            Self::Box { half } => half.min_element(),
        }
    }

    /// How far it extends from its position, at most.
    pub fn reach(self) -> f64 {
        match self {
            Self::Capsule { radius, length } => radius + length,
            Self::Box { half } => half.length(),
        }
    }
}

/// Metres, of the thinnest and of the tallest rider.
pub(crate) const MIN_RADIUS: f64 = 0.01;
pub(crate) const MAX_HEIGHT: f64 = 200.0;

pub(crate) fn check_capsule(radius: f64, height: f64) -> Result<(), Error> {
    check::range("radius", radius, MIN_RADIUS, MAX_HEIGHT / 2.0)?;
    check::range("height", height, 2.0 * radius, MAX_HEIGHT).map(drop)
}

pub(crate) fn check_box(size: DVec3) -> Result<(), Error> {
    size.to_array().into_iter().try_for_each(|side| check::range("size", side, 2.0 * MIN_RADIUS, MAX_HEIGHT).map(drop))
}

/// A jumper's hold on the frame that it left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Carry {
    pub take_off: DVec3,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rider {
    pub frame: FrameId,
    /// The last tick left it exactly as it was, so the next may be skipped unless something changes around it.
    pub resting: bool,
    pub crushed: bool,
    /// The game has put it somewhere, and it has not been stepped since.
    pub placed: bool,
    /// It has been upright since it was placed.
    pub righted: bool,
    pub now: Place,
    /// At the start of the last tick, in the same frame as it was then.
    pub before: Place,
    /// On the ground it is level, as long as the speed along the ground, and relative to a conveyor.
    pub velocity: DVec3,
    /// The part of the velocity in the air that came from the frame or conveyor that it left.
    pub drift: DVec3,
    pub ground: Option<Support>,
    pub carry: Option<Carry>,
    #[serde(default)]
    pub stairs: Stairs,
    pub interior: Option<VolumeId>,
    /// The gravity of the last ground that had its own.
    pub held_field: Option<FieldId>,
    /// In the rider's frame.
    pub contacts: ArrayVec<Contact, MAX_CONTACTS>,
    /// Counts teleports, so that a peer knows not to blend.
    pub teleports: u32,
    /// Added to the drawn position at the start and the end of the tick, to hide a correction.
    #[serde(skip)]
    pub smoothing: [DVec3; 2],
    /// If it has just changed frame: its velocity against the new one, less its own doing. A body takes the momentum of
    /// that before the tick ends.
    #[serde(skip)]
    pub arrival: DVec3,
}

impl Rider {
    /// Whether its interior, or the `source` of its gravity, is on `body`.
    pub fn is_passenger_of(&self, body: FrameId, source: FrameId, stage: &Stage) -> bool {
        let interior = self.interior.and_then(|id| stage.volumes.get(id)).map(|it| it.volume.placement.frame);
        interior.into_iter().chain([source]).any(|frame| stage.frames.is_within(frame, body))
    }

    pub fn new(frame: FrameId, place: Place) -> Self {
        Self {
            frame,
            resting: false,
            crushed: false,
            placed: true,
            righted: false,
            now: place,
            before: place,
            velocity: DVec3::ZERO,
            drift: DVec3::ZERO,
            ground: None,
            carry: None,
            stairs: Stairs::default(),
            interior: None,
            held_field: None,
            contacts: ArrayVec::new(),
            teleports: 0,
            smoothing: [DVec3::ZERO; 2],
            arrival: DVec3::ZERO,
        }
    }

    /// Its gravity and up, if no field can reach a centre that is within `reach` of its position.
    #[inline]
    pub fn uniform_gravity(&self, summary: &FrameSummary, reach: f64) -> Option<(Gravity, DVec3)> {
        summary.uniform_gravity(self.now.position, reach, self.held_field)
    }

    /// Moves it as if it had been there all through the last tick.
    pub fn shift(&mut self, by: DVec3) {
        self.before.position += by;
        self.now.position += by;
    }

    /// The same for a move that may turn it too.
    pub fn carry_by(&mut self, by: Pose) {
        self.before = self.before.moved(by);
        self.now = self.now.moved(by);
    }

    /// A shift that the game makes. It keeps its velocity, and its ground unless it is lifted off that.
    pub fn nudge(&mut self, by: DVec3) {
        self.shift(by);
        if self.ground.is_some_and(|ground| by.dot(ground.surface).min(by.dot(self.now.up)) > TOUCH) {
            self.velocity = self.relative_velocity();
            self.ground = None;
        }
        self.resting = false;
        self.teleports = self.teleports.wrapping_add(1);
    }

    /// Forgets what it stood on and touched. In the next tick it takes any ground that it is on, without landing.
    pub fn lose_ground(&mut self) {
        self.ground = None;
        self.contacts.clear();
        self.placed = true;
        self.resting = false;
    }

    /// Turns it about its up as if it had faced this way all through the last tick, unless the way is along up.
    pub fn face(&mut self, direction: DVec3) {
        let flat = level(direction, self.now.up);
        if flat.length() > EPSILON {
            for place in [&mut self.before, &mut self.now] {
                place.heading = flat.normalize();
                place.gaze = flat.normalize();
            }
        }
    }

    pub fn teleport(&mut self, frame: FrameId, place: Place) {
        *self = Self { teleports: self.teleports.wrapping_add(1), ..Self::new(frame, place) };
    }

    /// Passes to another frame, keeping its pose and velocity in the world.
    pub fn change_frame(&mut self, to: FrameId, frames: &Frames) {
        self.change_frame_at(to, frames, Moment::END);
    }

    /// The same for one whose present place is that of `moment`.
    pub fn change_frame_at(&mut self, to: FrameId, frames: &Frames, moment: Moment) {
        let [start, end] = [Moment::START, moment].map(|moment| frames.pose_in(self.frame, to, moment));
        let velocity_of = |frame: FrameId, point| frames[frame].twist.at(frames.pose_at(frame, moment).vector(point));
        let old_velocity = velocity_of(self.frame, self.now.position);
        (self.before, self.now) = (self.before.moved(start), self.now.moved(end));
        let mut gained = DVec3::ZERO;
        if !frames.move_together(self.frame, to) {
            gained = frames.pose_at(to, moment).inverse_vector(old_velocity - velocity_of(to, self.now.position));
        }
        (self.velocity, self.drift) = (end.vector(self.velocity) + gained, end.vector(self.drift) + gained);
        if let Some(ground) = &mut self.ground {
            (ground.point, ground.normal) = (end.point(ground.point), end.vector(ground.normal));
            ground.surface = end.vector(ground.surface);
        }
        self.contacts.iter_mut().for_each(|contact| *contact = contact.placed(end));
        self.smoothing = self.smoothing.map(|offset| end.vector(offset));
        (self.frame, self.carry, self.resting) = (to, None, false);
    }

    /// Its velocity against what it stands on or is carried by, in its frame's axes.
    pub fn relative_velocity(&self) -> DVec3 {
        self.ground.map_or(self.velocity, |ground| along_slope(self.velocity, ground.surface, self.now.up))
    }

    pub fn world_velocity(&self, stage: &Stage) -> DVec3 {
        let (frame, belt) =
            (&stage.frames[self.frame], self.ground.map_or(DVec3::ZERO, |on| stage.belt(on.solid, self.frame)));
        frame.velocity_at(self.now.position) + frame.pose.vector(self.relative_velocity() + belt)
    }

    /// Its pose in its frame at a moment, by way of `pose`.
    pub fn local_pose_at(&self, moment: Moment, pose: impl Fn(&Place) -> Pose) -> Pose {
        let Moment::Tick(fraction) = moment else { return pose(&self.now) };
        let mut between = pose(&self.before).blend(pose(&self.now), fraction);
        between.position += self.smoothing[0].lerp(self.smoothing[1], fraction);
        between
    }

    pub fn public_ground<'a>(&self, stage: &'a Stage) -> Option<Ground<'a>> {
        let (Support { solid, frame, point, surface, .. }, pose) = (self.ground?, stage.frames[self.frame].pose);
        let tag = stage.solids.nodes.get(solid).and_then(|node| node.solid.tag.as_deref());
        Some(Ground { solid, frame, point: pose.point(point), normal: pose.vector(surface), tag })
    }

    pub fn public_contacts(&self, stage: &Stage) -> impl Iterator<Item = Contact> + use<'_> {
        let pose = stage.frames[self.frame].pose;
        self.contacts.iter().map(move |it| it.placed(pose))
    }

    /// Whether what a snapshot brought makes sense among these frames.
    pub fn check(&self, frames: &Frames) -> Result<(), Error> {
        frames.nodes.find(self.frame)?;
        for place in [self.before, self.now] {
            check::stored("position", &[place.position])?;
            check::stored_units("heading", &[place.up, place.heading, place.gaze])?;
        }
        let carry = self.carry.map_or([DVec3::ZERO; 2], |carry| [carry.take_off, DVec3::splat(carry.seconds)]);
        check::stored("carry", &carry)?;
        self.stairs.check()?;
        for velocity in [self.velocity, self.drift] {
            check::vector("velocity", velocity, 1e15)?;
        }
        if let Some(ground) = self.ground {
            frames.nodes.find(ground.frame)?;
            check::stored("ground", &[ground.point])
                .and(check::stored_units("ground", &[ground.normal, ground.surface]))?;
        }
        self.contacts.iter().try_for_each(|contact| check::stored("contact", &[contact.point, contact.normal]))
    }
}
