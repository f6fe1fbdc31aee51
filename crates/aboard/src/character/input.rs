//! What a player or a script asks of a character.

use aboard_math::{IntoRotation, IntoVector};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::kinematic::Place;
use crate::space::check;
use crate::{Error, Pose, rotation};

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

impl Space {
    pub(crate) fn checked(self) -> Result<Self, Error> {
        if let Self::Camera(camera) = self { check::rotation("camera", camera).map(Self::Camera) } else { Ok(self) }
    }

    /// A vector in the axes of a frame that has `pose`, for a rider there that looks up by `pitch` degrees.
    #[inline]
    pub(crate) fn to_frame(self, vector: DVec3, place: &Place, pitch: f64, pose: &Pose) -> DVec3 {
        match self {
            Self::World => pose.inverse_vector(vector),
            Self::Frame => vector,
            Self::Body => place.axes_facing(place.heading) * vector,
            Self::Look => place.axes_facing(place.gaze) * (rotation::about(DVec3::X, pitch) * vector),
            Self::Camera(camera) => pose.inverse_vector(camera * vector),
        }
    }
}

/// A set of up to 32 buttons that the game defines, one a bit, for its own [`Move`](crate::Move)s to read.
///
/// ```
/// # use aboard::{Buttons, Input};
/// const HOOK: Buttons = Buttons(1 << 0);
/// const DASH: Buttons = Buttons(1 << 1);
/// let input = Input::new().holding(HOOK, true).holding(DASH, false);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(pub u32);

impl Buttons {
    /// Whether the two sets share a button.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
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
    /// While it is held, it carries the nearest crate or body that is in reach and light enough.
    pub carry: bool,
    /// A press throws what it carries.
    pub throw: bool,
    /// The game's own buttons that are held.
    pub buttons: Buttons,
    /// The game's own axes: a throttle, or a direction to aim in. Any finite numbers.
    pub axes: [f32; 8],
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

    /// With carry held or not.
    #[must_use]
    pub fn carrying(self, carry: bool) -> Self {
        Self { carry, ..self }
    }

    /// With throw held or not.
    #[must_use]
    pub fn throwing(self, throw: bool) -> Self {
        Self { throw, ..self }
    }

    /// Whether some of the game's own buttons are held.
    #[must_use]
    pub fn holding(self, buttons: Buttons, held: bool) -> Self {
        let others = self.buttons.0 & !buttons.0;
        Self { buttons: Buttons(if held { others | buttons.0 } else { others }), ..self }
    }

    /// Sets the first of the game's own eight axes.
    #[must_use]
    pub fn with_axes<const N: usize>(mut self, axes: [f32; N]) -> Self {
        const { assert!(N <= 8, "input has eight axes") };
        self.axes[..N].copy_from_slice(&axes);
        self
    }

    pub(crate) fn checked(mut self) -> Result<Self, Error> {
        if check::vector("direction", self.direction, 1e100)?.length_squared() > 1.0 + 1e-12 {
            self.direction = self.direction.normalize();
        }
        self.space = self.space.checked()?;
        if !self.axes.iter().all(|axis| axis.is_finite()) {
            return Err(Error::invalid("axes", format!("{:?}", self.axes), "finite"));
        }
        for (name, degrees) in [("turn", self.turn), ("look_yaw", self.look_yaw), ("look_pitch", self.look_pitch)] {
            check::range(name, degrees, -check::MAX_SPEED, check::MAX_SPEED)?;
        }
        check::vector("root_motion", self.root_motion, 100.0)?;
        self.steer = check::vector("steer", self.steer, 1e100)?.clamp(DVec3::NEG_ONE, DVec3::ONE);
        Ok(self)
    }
}
