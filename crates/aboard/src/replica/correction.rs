//! Comparing a client's prediction with the host's result, and overruling it.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Taken, taken_by};
use crate::character::Mode;
use crate::kinematic::Rider;
use crate::{CharacterId, CharacterSnapshot, Error, FrameId, State, World};

/// Metres, metres a second, and the length of a difference of unit vectors, within which a prediction is right.
const TOLERANCE: (f64, f32, f32) = (1e-3, 0.02, 2e-3);

/// The gist of a character's state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    frame: FrameId,
    position: DVec3,
    velocity: Vec3,
    heading: Vec3,
    /// With the pitch, in radians, added along up.
    gaze: Vec3,
    state: State,
    teleports: u32,
    taken: Option<Taken>,
}

impl Check {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let node = world.state.characters.get(id)?;
        let Rider { frame, now, velocity, teleports, .. } = node.rider;
        Some(Self {
            frame,
            position: now.position,
            velocity: velocity.as_vec3(),
            heading: now.heading.as_vec3(),
            gaze: (now.gaze + now.up * node.own.pitch[1].to_radians()).as_vec3(),
            state: node.state(),
            teleports,
            taken: taken_by(world, id),
        })
    }

    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && [self.velocity, self.heading, self.gaze].iter().all(|it| it.is_finite())
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let exact = |it: &Self| (it.frame, it.state, it.teleports, it.taken);
        exact(self) == exact(other)
            && self.position.distance(other.position) <= TOLERANCE.0
            && self.velocity.distance(other.velocity) <= TOLERANCE.1
            && self.heading.distance(other.heading).max(self.gaze.distance(other.gaze)) <= TOLERANCE.2
    }
}

/// What moving a character changes. Its settings and parameters travel by themselves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Correction {
    rider: Rider,
    held: Option<Rider>,
    mode: Mode,
    crouched: bool,
    timers: [f64; 3],
    pitch: f64,
}

impl Correction {
    pub fn of(world: &World, id: CharacterId) -> Option<Self> {
        let CharacterSnapshot { node, mut held } = world.character(id).ok()?.snapshot();
        let (mut rider, own) = (node.rider, node.own);
        held.iter_mut().chain([&mut rider]).for_each(|rider| rider.contacts.clear());
        let timers = [own.timers.coyote, own.timers.jump_buffer, own.timers.ladder];
        Some(Self { rider, held, mode: own.mode, crouched: own.crouched, timers, pitch: own.pitch[1] })
    }

    /// # Errors
    /// If it is damaged, or names something that is gone. Nothing is changed then.
    pub fn apply(self, world: &mut World, id: CharacterId) -> Result<(), Error> {
        let mut node = world.state.characters.find(id)?.clone();
        let own = &mut node.own;
        (own.mode, own.crouched, own.pitch) = (self.mode, self.crouched, [self.pitch; 2]);
        [own.timers.coyote, own.timers.jump_buffer, own.timers.ladder] = self.timers;
        node.rider = self.rider;
        let events = world.state.pending_events.len();
        world.character_mut(id)?.restore(&CharacterSnapshot { node, held: self.held })?;
        // The host has told of whoever lost a crate or seat by this.
        world.state.pending_events.truncate(events);
        Ok(())
    }
}
