//! Comparing a client's prediction with the host's result.

use aboard::glam::{DVec3, Vec3};
use aboard::replica::{self, RiderState, Taken, Thing};
use aboard::{CharacterId, FrameId, State, World};
use serde::{Deserialize, Serialize};

/// How far a prediction may be off and still be right: metres, metres a second, and the length of a difference of unit
/// vectors.
const POSITION_TOLERANCE: f64 = 1e-3;
const VELOCITY_TOLERANCE: f32 = 0.02;
const DIRECTION_TOLERANCE: f32 = 2e-3;

/// The gist of a character's state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    frame: FrameId,
    position: DVec3,
    velocity: Vec3,
    heading: Vec3,
    /// With the pitch, in radians, added along up.
    gaze: Vec3,
    state: State,
    teleports: u32,
    taken: Option<Taken>,
    moves: u32,
}

impl Check {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let character = world.character(id).ok()?;
        let RiderState { frame, teleports, positions, up, heading, gaze, pitch, velocity, .. } =
            replica::rider(world, Thing::Character(id))?;
        Some(Self {
            frame,
            position: positions[1],
            velocity: velocity.as_vec3(),
            heading: heading.as_vec3(),
            gaze: (gaze + up * pitch.to_radians()).as_vec3(),
            state: character.state(),
            teleports,
            moves: replica::move_stamp(world, id),
            taken: replica::taken_by(world, id),
        })
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && [self.velocity, self.heading, self.gaze].iter().all(|it| it.is_finite())
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let exact = |it: &Self| (it.frame, it.state, it.teleports, it.taken, it.moves);
        exact(self) == exact(other)
            && self.position.distance(other.position) <= POSITION_TOLERANCE
            && self.velocity.distance(other.velocity) <= VELOCITY_TOLERANCE
            && self.heading.distance(other.heading).max(self.gaze.distance(other.gaze)) <= DIRECTION_TOLERANCE
    }
}
