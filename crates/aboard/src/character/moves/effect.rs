//! Short pushes that add on top of any move.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::kinematic::Rider;
use crate::space::check;
use crate::space::frame::{Frames, Moment};
use crate::space::tolerances::EPSILON;
use crate::{Error, FrameId, IntoVector, Pose, Space};

/// A velocity that is added to a character's for a while, whatever it is doing: a dash, a knock-back, a gust.
///
/// It collides like any other motion, and one that points up lifts the character. It is no part of the character's
/// [`velocity`](crate::CharacterRef::velocity), so nothing of it is left when it ends. Its direction is fixed when it is added,
/// and turns with the character's frame from then on.
///
/// ```
/// # use aboard::{Character, Effect, Space, World};
/// # let mut world = World::new();
/// # let player = world.add_character(Character::new())?;
/// let knock_back = Effect::new([0.0, 0.0, 8.0], Space::Body, 0.3).fading();
/// world.character_mut(player)?.add_effect(knock_back)?;
/// # Ok::<(), aboard::Error>(())
/// ```
#[doc(alias = "layered move", alias = "root motion source", alias = "knockback", alias = "dash")]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Effect {
    velocity: DVec3,
    space: Space,
    seconds: f64,
    fades: bool,
}

impl Effect {
    /// Metres a second in the axes of `space`, for so many seconds.
    pub fn new(velocity: impl IntoVector, space: Space, seconds: f64) -> Self {
        Self { velocity: velocity.into_vector(), space, seconds, fades: false }
    }

    /// Makes it fall evenly to nothing, so that it goes half as far.
    pub fn fading(self) -> Self {
        Self { fades: true, ..self }
    }

    /// For a rider whose frame has `pose`, and that looks up by `pitch` degrees.
    pub(crate) fn begin(self, rider: &Rider, pitch: f64, pose: &Pose) -> Result<ActiveEffect, Error> {
        let velocity = check::vector("velocity", self.velocity, check::MAX_SPEED)?;
        let velocity =
            self.space.checked()?.to_frame(velocity, &rider.now, pitch, pose).clamp_length_max(check::MAX_SPEED);
        let seconds = check::range("seconds", self.seconds, 0.0, check::MAX_SECONDS)?;
        Ok(ActiveEffect { frame: rider.frame, velocity, seconds, left: seconds, fades: self.fades })
    }
}

/// An effect that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveEffect {
    /// Whose axes the velocity is in.
    frame: FrameId,
    velocity: DVec3,
    seconds: f64,
    left: f64,
    fades: bool,
}

impl ActiveEffect {
    /// Takes it into the axes of the frame that its character has come to.
    pub fn follow(&mut self, frame: FrameId, frames: &Frames) {
        let old = std::mem::replace(&mut self.frame, frame);
        if old != frame && frames.nodes.get(old).is_some() {
            self.velocity = frames.pose_in(old, frame, Moment::START).vector(self.velocity);
        }
    }

    /// Its metres in the next `dt` seconds. They are exact, so that it goes as far at any tick rate.
    pub fn displacement(&self, dt: f64) -> DVec3 {
        let span = dt.min(self.left);
        let share = if self.fades && span > 0.0 { (self.left - span / 2.0) / self.seconds } else { 1.0 };
        self.velocity * (span * share)
    }

    /// False once it is over.
    pub fn advance(&mut self, dt: f64) -> bool {
        self.left -= dt;
        self.left > EPSILON
    }

    pub fn check(&self) -> Result<(), Error> {
        check::vector("velocity", self.velocity, 2.0 * check::MAX_SPEED)?;
        check::range("seconds", self.seconds, 0.0, check::MAX_SECONDS)?;
        check::range("seconds", self.left, 0.0, self.seconds).map(drop)
    }
}
