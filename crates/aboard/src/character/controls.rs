//! Input as it stands between ticks, and what it means in a character's frame.

use aboard_math::Pose;
use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::{Buttons, Input, Space};
use crate::Error;
use crate::kinematic::{Place, level};
use crate::space::check;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Controls {
    pub input: Input,
    /// Presses since the last tick, kept even if the button is up again.
    pub jump_pressed: bool,
    pub interact_pressed: bool,
    #[serde(default)]
    pub pressed: Buttons,
    /// Grab was pressed, and has not taken a crate yet.
    pub grab_wanted: bool,
    /// Carry has been held since it last had a load, so it takes no other.
    #[serde(default)]
    pub has_carried: bool,
    #[serde(default)]
    pub throw_pressed: bool,
    /// Its input has ever turned its eyes by themselves, so they say where a throw is aimed.
    #[serde(default)]
    pub uses_its_eyes: bool,
    /// Metres a second squared from the game's forces, in the world's axes, for the next tick.
    pub push: DVec3,
    /// The game has set the velocity of a remote character, whose owner has yet to be told.
    #[serde(skip)]
    pub velocity_set: bool,
    /// The game has turned it since the last tick, which a client must tell its host.
    #[serde(skip)]
    pub has_aimed: bool,
}

/// Where a character is turned to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Aim {
    /// In the axes of its frame.
    pub direction: DVec3,
    /// Degrees that its eyes look up.
    pub pitch: f64,
}

impl Controls {
    pub fn set(&mut self, new: Input) -> Result<(), Error> {
        let old = self.input;
        let (look_yaw, look_pitch) = (old.look_yaw + new.look_yaw, old.look_pitch + new.look_pitch);
        self.input = Input { look_yaw, look_pitch, root_motion: old.root_motion + new.root_motion, ..new }.checked()?;
        self.jump_pressed |= new.jump && !old.jump;
        self.interact_pressed |= new.interact && !old.interact;
        self.pressed.0 |= new.buttons.0 & !old.buttons.0;
        self.grab_wanted |= new.grab && !old.grab;
        self.throw_pressed |= new.throw && !old.throw;
        self.uses_its_eyes |= new.look_yaw != 0.0 || new.space == crate::Space::Look;
        Ok(())
    }

    /// Drops what lasts only one tick.
    #[inline]
    pub fn spend(&mut self) {
        let wants_to_grab = self.grab_wanted && self.input.grab;
        self.drop_presses();
        self.grab_wanted = wants_to_grab;
        self.push = DVec3::ZERO;
        self.velocity_set = false;
        self.has_aimed = false;
    }

    #[inline]
    pub fn drop_presses(&mut self) {
        self.input.look_yaw = 0.0;
        self.input.look_pitch = 0.0;
        self.input.root_motion = DVec3::ZERO;
        self.jump_pressed = false;
        self.interact_pressed = false;
        self.grab_wanted = false;
        self.throw_pressed = false;
        self.pressed = Buttons::default();
    }

    /// Whether it would leave a character that is at rest alone.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        let input = &self.input;
        (input.direction == DVec3::ZERO)
            & (input.root_motion == DVec3::ZERO)
            & (self.push == DVec3::ZERO)
            & ([input.turn, input.look_yaw, input.look_pitch] == [0.0; 3])
            & !self.jump_pressed
    }

    /// The wished direction in the axes of a frame that has `pose`, in all three dimensions.
    pub fn wish(&self, place: &Place, pitch: f64, pose: &Pose) -> DVec3 {
        self.input.space.to_frame(self.input.direction, place, pitch, pose)
    }

    /// The same across `up`, as long as it was.
    #[inline]
    pub fn level_wish(&self, place: &Place, pose: &Pose, up: DVec3) -> DVec3 {
        let direction = self.input.direction;
        if direction == DVec3::ZERO {
            return direction;
        }
        let wish = match self.input.space {
            Space::Camera(camera) => {
                // From its right, which a pitch does not shorten; or from its forward, if it lies on its side.
                let axes = DMat3::from_quat(pose.rotation.conjugate() * camera);
                let right = level(axes.x_axis, up);
                let right =
                    if right.length_squared() > 0.01 { right } else { up.cross(axes.z_axis) }.normalize_or_zero();
                DMat3::from_cols(right, up, right.cross(up)) * direction
            }
            _ => self.wish(place, 0.0, pose),
        };
        let flat = level(wish, up);
        let (was, is) = (direction.length_squared(), flat.length_squared());
        if is == was {
            flat
        } else if is > 1e-12 * was {
            flat * (was / is).sqrt()
        } else {
            DVec3::ZERO
        }
    }

    /// What jump and crouch ask for along up, where they mean rising and sinking.
    pub fn rise(&self) -> f64 {
        f64::from(i8::from(self.input.jump) - i8::from(self.input.crouch))
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.input.checked()? != self.input {
            return Err(Error::invalid("input", "too long", "clamped to length 1"));
        }
        check::vector("force", self.push, check::MAX_SPEED).map(drop)
    }
}
