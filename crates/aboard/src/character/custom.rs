//! States that a game adds.

use std::sync::Arc;

use aboard_math::IntoVector;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Space;
use crate::Error;
use crate::space::check;

const MAX_DATA: usize = 64;

/// A state of the game's own, such as a dash or a glide. It is plain data, so it is saved, sent and rolled back like
/// the built-in states. In it a character collides, lands and rides frames as ever, but ignores input to walk and jump.
///
/// It needs no code in the tick, but only a [`Move`](crate::Move) can react there, and be predicted by a client.
///
/// Start it with [`CharacterMut::enter`](crate::CharacterMut::enter). To steer it, read it each tick with
/// [`CharacterRef::custom_state`](crate::CharacterRef::custom_state) and enter a changed one.
///
/// ```
/// # use aboard::{CustomState, Space};
/// let dash = CustomState::new("dash").moving([0.0, 0.0, -15.0], Space::Body).gravity_scale(0.0).lasting(0.2);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CustomState {
    /// What traces and animation call it.
    pub name: Arc<str>,
    /// Metres a second that it is held at, relative to the character's frame, and the axes that they are in. With
    /// gravity only the part across up is held. With none it coasts.
    pub velocity: Option<(DVec3, Space)>,
    /// What gravity is multiplied by.
    pub gravity_scale: f64,
    /// Seconds until it ends by itself; it counts down.
    pub seconds: Option<f64>,
    /// Up to 64 numbers for the game's own use.
    pub data: Vec<f64>,
}

impl CustomState {
    /// A state that coasts under gravity until the game [leaves](crate::CharacterMut::leave) it.
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), velocity: None, gravity_scale: 1.0, seconds: None, data: Vec::new() }
    }

    /// Holds a velocity, in metres a second.
    #[must_use]
    pub fn moving(self, velocity: impl IntoVector, space: Space) -> Self {
        Self { velocity: Some((velocity.into_vector(), space)), ..self }
    }

    /// What gravity is multiplied by.
    #[must_use]
    pub fn gravity_scale(self, gravity_scale: f64) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Ends it after this many seconds.
    #[must_use]
    pub fn lasting(self, seconds: f64) -> Self {
        Self { seconds: Some(seconds), ..self }
    }

    /// Numbers for the game's own use.
    #[must_use]
    pub fn with_data(self, data: impl Into<Vec<f64>>) -> Self {
        Self { data: data.into(), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check::text("name", &self.name).and(check::count("data", self.data.len(), 0, MAX_DATA))?;
        self.data.iter().try_for_each(|&number| check::range("data", number, f64::MIN, f64::MAX).map(drop))?;
        if let Some((velocity, space)) = self.velocity {
            check::vector("velocity", velocity, check::MAX_SPEED)?;
            space.checked()?;
        }
        check::range("gravity_scale", self.gravity_scale, -100.0, 100.0)?;
        check::range("seconds", self.seconds.unwrap_or(0.0), 0.0, check::MAX_SECONDS).map(drop)
    }
}
