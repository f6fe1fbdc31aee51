//! What a player or a script asks of a character.

use aboard_math::{IntoRotation, IntoVector};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::space::check;

/// The axes that a wished direction is given in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Space {
    /// The world's: a camera that does not turn with the platform.
    #[default]
    World,
    /// Those of the frame that the character is in.
    Frame,
    /// The body's: -Z is where it faces.
    Body,
    /// The eyes': -Z is where it looks. For first person.
    Look,
    /// A camera's, with this rotation in the world. However it is pitched, -Z walks away from it.
    Camera(DQuat),
}

/// What a character is asked to do. It holds until the next [`World::set_input`](crate::World::set_input), except for
/// [`looking`](Self::looking) and [`root_motion`](Self::root_motion), which add up until a tick spends them.
///
/// Buttons are given as held. A press between two ticks is never lost.
///
/// ```
/// # use aboard::{Input, Rotator};
/// # let (stick_x, stick_y, camera, space_held) = (0.0, 1.0, Rotator::from_yaw(30.0), false);
/// let input = Input::walk([stick_x, 0.0, -stick_y]).seen_from(camera).jumping(space_held);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// The wished direction, clamped to length 1. On the ground and in the air the part along up is dropped and the
    /// length restored; swimming, floating and piloting use all of it.
    pub direction: DVec3,
    /// The axes of `direction`.
    pub space: Space,
    /// Degrees a second about its up, positive to the left.
    pub turn: f64,
    /// Degrees to look to the left, once.
    pub look_yaw: f64,
    /// Degrees to look up, once.
    pub look_pitch: f64,
    /// Metres to move in its body's axes, once.
    pub root_motion: DVec3,
    /// For a pilot: how hard to turn the ship about the seat's axes, each from -1 to 1.
    pub steer: DVec3,
    /// One jump a press, full height while held. Swims and floats upward.
    pub jump: bool,
    /// Moves faster.
    pub sprint: bool,
    /// Crouches. Swims and floats downward.
    pub crouch: bool,
    /// Takes the nearest crate in reach and in front; one grip a press.
    pub grab: bool,
    /// A press sits down in the nearest free seat in reach, or gets up.
    pub interact: bool,
}

impl Input {
    /// No input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Walks along `direction`, in the world's axes unless [`in_space`](Self::in_space) or
    /// [`seen_from`](Self::seen_from) says otherwise.
    pub fn walk(direction: impl IntoVector) -> Self {
        Self { direction: direction.into_vector(), ..Self::default() }
    }

    /// The axes of the direction.
    #[must_use]
    pub fn in_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Takes the direction in the axes of a camera that has this rotation in the world.
    #[must_use]
    pub fn seen_from(self, camera: impl IntoRotation) -> Self {
        self.in_space(Space::Camera(camera.into_rotation()))
    }

    /// Turns by this many degrees a second, positive to the left.
    #[must_use]
    pub fn turning(self, turn: f64) -> Self {
        Self { turn, ..self }
    }

    /// Looks further left and up by these degrees: a mouse's motion.
    #[must_use]
    pub fn looking(self, yaw: f64, pitch: f64) -> Self {
        Self { look_yaw: yaw, look_pitch: pitch, ..self }
    }

    /// Moves by these metres in its body's axes, on top of any walking: an animation's root motion.
    #[must_use]
    pub fn root_motion(self, displacement: impl IntoVector) -> Self {
        Self { root_motion: displacement.into_vector(), ..self }
    }

    /// Turns a piloted ship about the seat's axes: +X pitches up, +Y yaws left, +Z rolls left.
    #[must_use]
    pub fn steering(self, steer: impl IntoVector) -> Self {
        Self { steer: steer.into_vector(), ..self }
    }

    /// Whether jump is held.
    #[must_use]
    pub fn jumping(self, jump: bool) -> Self {
        Self { jump, ..self }
    }

    /// Whether sprint is held.
    #[must_use]
    pub fn sprinting(self, sprint: bool) -> Self {
        Self { sprint, ..self }
    }

    /// Whether crouch is held.
    #[must_use]
    pub fn crouching(self, crouch: bool) -> Self {
        Self { crouch, ..self }
    }

    /// Whether grab is held.
    #[must_use]
    pub fn grabbing(self, grab: bool) -> Self {
        Self { grab, ..self }
    }

    /// Whether the button for seats is held.
    #[must_use]
    pub fn interacting(self, interact: bool) -> Self {
        Self { interact, ..self }
    }

    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        if check::vector("direction", self.direction, 1e100)?.length_squared() > 1.0 + 1e-12 {
            self.direction = self.direction.normalize();
        }
        if let Space::Camera(camera) = &mut self.space {
            *camera = check::rotation("camera", *camera)?;
        }
        for (name, degrees) in [("turn", self.turn), ("look_yaw", self.look_yaw), ("look_pitch", self.look_pitch)] {
            check::range(name, degrees, -check::MAX_SPEED, check::MAX_SPEED)?;
        }
        check::vector("root_motion", self.root_motion, 100.0)?;
        self.steer = check::vector("steer", self.steer, 1e100)?.clamp(DVec3::NEG_ONE, DVec3::ONE);
        Ok(self)
    }
}
